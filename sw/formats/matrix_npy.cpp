// numpy's .npy, versions 1 to 3: a Python dictionary, and then the array's bytes.

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "model/core/errors.hpp"
#include "sw/formats/grammar.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

struct Type {
  bool big_endian = false;
  char kind = 'f';
  std::size_t bytes = 8;
};

std::uint64_t word_in(std::string_view bytes, bool big_endian) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word = word << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return word;
}

std::string_view take_bytes(std::string_view& bytes, std::uint64_t count, std::string_view what) {
  if (bytes.size() < count) {
    throw BadInput(fmt::format("the file is cut short: {} has {} bytes; allowed: {}", what,
                               bytes.size(), count));
  }
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::string_view take_header(std::string_view& bytes) {
  const auto version = static_cast<unsigned char>(take_bytes(bytes, 8, "its start")[kMagic.size()]);
  if (version < 1 || version > 3) {
    throw BadInput(fmt::format("the format's version is {}; allowed: 1 to 3", version));
  }
  const std::string_view length = take_bytes(bytes, version == 1 ? 2 : 4, "the header's length");
  return take_bytes(bytes, word_in(length, false), "the header");
}

/// What follows the key and its colon.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) {
    refuse("the header", trimmed(header), "one with descr, fortran_order and shape");
  }
  return trimmed(header.substr(colon + 1));
}

Type type_in(std::string_view header) {
  const std::string_view text = value_of(header, "descr");
  const auto quote = x3::char_("'\"");
  const auto known = (x3::char_("iu") >> x3::char_("1248")) | ('f' >> x3::char_("248")) | "b1";
  if (!starts_as(text, quote >> x3::char_("<>|") >> known >> quote)) {
    refuse("the array's type", split(text, ',').empty() ? text : split(text, ',')[0],
           "bool, or int, uint or float of up to 64 bits");
  }
  return {text[1] == '>', text[2], static_cast<std::size_t>(text[3] - '0')};
}

bool is_fortran_order(std::string_view header) {
  const std::string_view text = value_of(header, "fortran_order");
  if (!text.starts_with("True") && !text.starts_with("False")) {
    refuse("fortran_order", text.substr(0, text.find(',')), "True, False");
  }
  return text.starts_with("True");
}

unsigned ports_in(std::string_view header) {
  const std::string_view shape = value_of(header, "shape");
  std::vector<std::uint64_t> sizes;
  const auto size = x3::uint64 >> -x3::lit('L');  // Python 2 wrote 4L.
  if (!x3::phrase_parse(shape.begin(), shape.end(), '(' >> (size % ',') >> -x3::lit(',') >> ')',
                        x3::lit(' '), sizes) ||
      sizes.size() != 2) {
    refuse("the array's shape", shape.substr(0, shape.find(')') + 1), "two dimensions");
  }
  if (const std::string problem = shape_problem(sizes[0], sizes[1]); !problem.empty()) {
    throw BadInput(problem);
  }
  return static_cast<unsigned>(sizes[0]);
}

double real_in(std::uint64_t word, std::size_t bytes) {
  if (bytes > 2) {
    return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(word))
                      : std::bit_cast<double>(word);
  }
  // A half's bits, in a float's places, differ from its value by the two exponents' biases.
  const std::uint64_t infinite = (word & 0x7c00U) == 0x7c00U ? 0x7f800000U : 0;
  return real_in((word & 0x8000U) << 16U | (word & 0x7fffU) << 13U | infinite, 4) * 0x1p112;
}

double entry_in(std::string_view bytes, Type type, unsigned input, unsigned output) {
  const std::uint64_t word = word_in(bytes, type.big_endian);
  const auto checked = [&](auto value) {
    if (!(value >= 0 && value <= static_cast<decltype(value)>(kLargestEntry))) {
      refuse(entry_name(input, output), fmt::to_string(value), kAllowedEntry);
    }
    return std::abs(static_cast<double>(value));  // -0.0 is 0.
  };
  if (type.kind == 'f') {
    return checked(real_in(word, type.bytes));
  }
  const std::size_t spare_bits = 64 - 8 * type.bytes;
  return type.kind == 'i' ? checked(static_cast<std::int64_t>(word << spare_bits) >> spare_bits)
                          : checked(word);
}

ocs::Demand array_in(std::string_view bytes) {
  const std::string_view header = take_header(bytes);
  const Type type = type_in(header);
  const bool by_columns = is_fortran_order(header);
  const unsigned ports = ports_in(header);
  const std::string_view data = take_bytes(bytes, type.bytes * ports * ports, "the array");
  if (!bytes.empty()) {
    throw BadInput(fmt::format("{} bytes follow the array; allowed: one array", bytes.size()));
  }
  ocs::Demand demand(ports);
  for (unsigned input = 0; input < ports; ++input) {
    for (unsigned output = 0; output < ports; ++output) {
      const std::size_t place = by_columns ? output * ports + input : input * ports + output;
      demand.at(input, output) =
          entry_in(data.substr(place * type.bytes, type.bytes), type, input, output);
    }
  }
  return demand;
}

}  // namespace

std::optional<ocs::Demand> read_npy(std::string_view name, std::string_view bytes) {
  try {
    return bytes.starts_with(kMagic) ? std::optional(array_in(bytes)) : std::nullopt;
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace weft::formats
