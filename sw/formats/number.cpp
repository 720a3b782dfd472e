#include "sw/formats/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/grammar.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kMostDigits = 38;
constexpr std::size_t kLongestNumber = 400;
constexpr std::size_t kNone = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<Decimal> take_hex(std::string_view& text) {
  std::uint64_t value = 0;
  bool fits = true;
  const auto digit = x3::uint_parser<unsigned, 16, 1, 1>()[([&](auto& context) {
    fits = fits && value >> 60U == 0;
    value = value << 4U | x3::_attr(context);
  })];
  text.remove_prefix(2);
  return take(text, *x3::lit('_') >> +(digit >> *x3::lit('_'))) && fits
             ? std::optional(Decimal{value, 0})
             : std::nullopt;
}

/// A decimal number as it was written.
struct Written {
  std::string_view digits;  ///< With their marks.
  char group = 0;           ///< The mark between groups of three, if there are any.
  char point = 0;
  std::size_t decimals = 0;
  int exponent = 0;

  /// As in 1,024 and 1.024.
  [[nodiscard]] bool has_lone_mark() const {
    return (group == ',' || group == '.') && point == 0 && std::ranges::count(digits, group) == 1;
  }
};

Written take_written(std::string_view& text) {
  Written number;
  const auto* const first_mark = std::ranges::find_if_not(text, is_digit);
  const bool may_group =
      first_mark != text.end() && std::string_view(".,_' ").find(*first_mark) != kNone;
  const char mark = may_group ? *first_mark : ',';
  const auto digit = x3::char_('0', '9');
  const auto grouped = on(
      x3::char_('1', '9') >> x3::repeat(0, 2)[digit] >> +(mark >> x3::repeat(3)[digit] >> !digit),
      [&](std::string_view) { number.group = mark; });
  const auto fraction = on((x3::lit('.') | ',') >> *digit, [&](std::string_view own) {
    number.point = own[0];
    number.decimals = own.size() - 1;
  });
  const auto exponent = x3::int16[([&](auto& context) { number.exponent = x3::_attr(context); })];
  take(text, on((grouped >> -(!x3::lit(mark) >> fraction)) | (*digit >> -fraction),
                [&](std::string_view own) { number.digits = own; }) >>
                 -((x3::lit('e') | 'E') >> exponent));
  return number;
}

std::optional<std::uint64_t> whole_number(std::string_view what, std::string_view text,
                                          Notation notation) {
  text = trimmed(text);
  // Most are plain digits, and a table may have millions.
  std::uint64_t plain = 0;
  if (const auto read = std::from_chars(text.data(), text.data() + text.size(), plain);
      read.ec == std::errc{} && read.ptr == text.data() + text.size() &&
      text.size() <= kLongestNumber) {
    return plain;
  }
  const std::optional<Decimal> number = take_number(what, text, notation);
  return number && text.empty() ? number->times(1) : std::nullopt;
}

/// A spreadsheet shows numbers from 10^11 with an exponent and a few digits, and a double holds
/// every whole number only up to 2^53.
bool may_be_rounded(std::string_view text, std::uint64_t value) {
  const std::size_t exponent = value < 100'000'000'000 ? kNone : text.find_first_of("eE");
  if (exponent == kNone) {
    return false;
  }
  const auto written = std::ranges::count_if(text.substr(0, exponent), is_digit);
  return value > std::uint64_t{1} << 53U || written < std::ssize(std::to_string(value));
}

std::optional<double> take_real(std::string_view what, std::string_view& text) {
  std::optional<Decimal> number = take_number(what, text);
  if (!number) {
    return std::nullopt;
  }
  text = trimmed(text);
  if (text.starts_with('%')) {
    text.remove_prefix(1);
    number->exponent -= 2;
  }
  return number->rounded();
}

}  // namespace

std::optional<std::uint64_t> Decimal::times(std::uint64_t factor) const {
  constexpr std::uint64_t kMax = std::numeric_limits<std::uint64_t>::max();
  Digits value = 0;
  if (__builtin_mul_overflow(digits, factor, &value)) {
    return std::nullopt;
  }
  for (int i = exponent; i < 0; ++i, value /= 10) {
    if (value % 10 != 0) {
      return std::nullopt;
    }
  }
  for (int i = 0; i < exponent && value <= kMax; ++i) {
    value *= 10;
  }
  return value <= kMax ? std::optional(static_cast<std::uint64_t>(value)) : std::nullopt;
}

std::optional<double> Decimal::rounded() const {
  const std::string plain = fmt::format("{}e{}", digits, exponent);
  double value = 0;
  const std::errc error = std::from_chars(plain.data(), plain.data() + plain.size(), value).ec;
  return error == std::errc{} ? std::optional(value) : std::nullopt;
}

Notation notation_shown_by(std::string_view number) {
  const Written written = take_written(number);
  if (written.point == ',' || (written.group == '.' && !written.has_lone_mark())) {
    return Notation::kDecimalComma;
  }
  return written.point == '.' || (written.group == ',' && !written.has_lone_mark())
             ? Notation::kDecimalPoint
             : Notation::kUnknown;
}

std::optional<Decimal> take_number(std::string_view what, std::string_view& text,
                                   Notation notation) {
  if (text.size() > kLongestNumber) {
    return std::nullopt;
  }
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  if (has_hex_prefix(text)) {
    return take_hex(text);
  }
  Written written = take_written(text);
  const bool comma = written.group == ',';
  if (written.has_lone_mark() && !(comma && notation == Notation::kDecimalPoint)) {
    if (comma != (notation == Notation::kDecimalComma)) {
      throw BadInput(fmt::format(
          "{} is {}, in which '{}' may mark decimals or thousands; write thousands without a mark, "
          "and decimals after '{}'",
          what, shown(written.digits), written.group, comma ? '.' : ','));
    }
    written.decimals = 3;
  }
  // Zeros at the end go into the exponent.
  Decimal number;
  std::size_t length = 0;
  for (const char digit : written.digits) {
    if (digit == '0') {
      number.exponent += length > 0 ? 1 : 0;
    } else if (is_digit(digit)) {
      for (++length; number.exponent > 0; --number.exponent, ++length) {
        number.digits *= 10;
      }
      number.digits = number.digits * 10 + static_cast<unsigned>(digit - '0');
    }
  }
  number.exponent += length > 0 ? written.exponent - static_cast<int>(written.decimals) : 0;
  return length <= kMostDigits && std::ranges::any_of(written.digits, is_digit)
             ? std::optional(number)
             : std::nullopt;
}

std::uint64_t parse_count(std::string_view what, std::string_view text, std::uint64_t min,
                          std::uint64_t max, Notation notation) {
  const std::optional<std::uint64_t> value = whole_number(what, text, notation);
  if (!value || *value < min || *value > max) {
    refuse(what, text, fmt::format("a whole number from {} to {}", min, max));
  }
  return *value;
}

double parse_real(std::string_view what, std::string_view text, double min, double max) {
  const std::string plain = with_plain_punctuation(std::string(text));
  std::string_view rest = trimmed(plain);
  const bool negative = rest.starts_with('-');
  rest.remove_prefix(negative ? 1 : 0);
  const std::optional<double> numerator = take_real(what, rest);
  std::optional<double> denominator = 1;
  if (rest.starts_with('/')) {
    rest = trimmed(rest.substr(1));
    denominator = take_real(what, rest);
  }
  if (numerator && denominator && *denominator > 0 && rest.empty()) {
    const double value = (negative ? 0 - *numerator : *numerator) / *denominator;
    if (value >= min && value <= max) {
      return value;
    }
  }
  refuse(what, text, fmt::format("a number from {} to {}", min, max));
}

std::uint64_t parse_word(std::string_view what, std::string_view text, unsigned bits,
                         Notation notation) {
  text = trimmed(text);
  const std::optional<std::uint64_t> value = whole_number(what, text, notation);
  if (!value || (bits < 64 && *value >> bits != 0)) {
    refuse(what, text,
           fmt::format("a whole number from 0 to 2^{} - 1, in decimal or after 0x in hexadecimal",
                       bits));
  }
  if (has_hex_prefix(text.substr(text.starts_with('+') ? 1 : 0))) {
    return *value;
  }
  if (may_be_rounded(text, *value)) {
    throw BadInput(
        fmt::format("{} is {}, which may have been rounded; write every digit", what, shown(text)));
  }
  if (*value != 0 && text.starts_with('0') && is_digit(text[1])) {
    throw BadInput(fmt::format(
        "{} is {}, which may be decimal or hexadecimal; drop the leading zeros, or put 0x first",
        what, shown(text)));
  }
  return *value;
}

}  // namespace weft::formats
