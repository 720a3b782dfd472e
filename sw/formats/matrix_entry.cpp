// A matrix's entries, their units, and the labels of its ports.

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "sw/formats/grammar.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kLongestTitles = 4096;

/// What programs write where they have no number.
bool is_missing_value(std::string_view text) {
  return text.size() < 16 && (is_one_of(text, "nan inf +inf infinity ∞ na n/a null none") ||
                              (text.starts_with('#') && !looks_numeric(text.substr(1))));
}

bool is_size_unit(std::string_view unit) {
  const std::string name = folded(unit);
  return unit.find_first_of("0123456789-_") == std::string_view::npos &&
         ((name.size() <= 3 && name.ends_with('b')) || name.ends_with("bytes") ||
          name.ends_with("byte"));
}

}  // namespace

double parse_entry(std::string_view what, std::string_view text, Notation notation) {
  const bool negative = text.starts_with('-');
  std::string_view unit = text.substr(negative ? 1 : 0);
  const std::optional<Decimal> number = take_number(what, unit, notation);
  unit = trimmed(unit);
  if (number && (!negative || number->digits == 0) && (unit.empty() || is_size_unit(unit))) {
    check_unit(what, text, unit, Dimension::kSize);
    const std::uint64_t factor = unit.empty() ? 1 : unit_factor(unit, Dimension::kSize).value_or(0);
    const std::optional<std::uint64_t> whole = number->times(factor);
    const std::optional<double> value = whole ? std::nullopt : number->rounded();
    if (!whole && !value && number->exponent < 0) {
      refuse(what, text, "0, or a number that is not too small for a double, such as 1e-300");
    }
    if (whole && factor > 0 && *whole <= kLargestEntry) {
      return static_cast<double>(*whole);
    }
    if (value && *value * static_cast<double>(factor) < static_cast<double>(kLargestEntry)) {
      return *value * static_cast<double>(factor);
    }
  }
  if (text == "..." || text == "…") {
    throw BadInput(
        "found '...', where the program that printed this left entries out; "
        "allowed: a whole matrix, as from numpy.save or numpy.savetxt");
  }
  refuse(what, text,
         text.empty() ? fmt::format("{}; write 0 for no demand", kAllowedEntry)
                      : std::string(kAllowedEntry));
}

bool is_entry(std::string_view text) {
  if (!looks_numeric(text)) {
    return is_missing_value(text);
  }
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  // This notation has no ambiguous numbers, so nothing is thrown.
  return !text.ends_with(',') && take_number("", text, Notation::kDecimalPoint) &&
         (text.empty() || is_size_unit(text));
}

std::string_view unit_named_in(std::string_view text) {
  std::string_view unit;
  if (text.empty()) {
    return unit;
  }
  const auto note = [&](std::string_view word) {
    if (unit.empty() && ((is_size_unit(word) && unit_factor(word, Dimension::kSize) > 1) ||
                         unit_factor(fmt::format("{}/s", word), Dimension::kRate) > 8 ||
                         unit_factor(word, Dimension::kRate) || is_one_of(word, "bits"))) {
      unit = word;
    }
  };
  const auto letters = +x3::char_("a-zA-Z") >> -x3::lit("/s");
  const auto with_digits =
      (+x3::char_('0', '9') >> *x3::lit(' ') >> -letters) | (letters >> &x3::char_('0', '9'));
  starts_as(text.substr(0, kLongestTitles), *(with_digits | on(letters, note) | x3::char_));
  return unit;
}

void warn_of_unit(const TextFile& file, std::string_view part, Warnings& warnings) {
  if (const std::string_view unit = unit_named_in(part); !unit.empty()) {
    warnings.add(file.at(
        file.offset_of(unit),
        fmt::format("{} here is not applied to the entries; a unit of size counts in an entry, a "
                    "column's heading or the table's corner",
                    shown(unit))));
  }
}

void warn_of_units_around(const TextFile& file, std::string_view first_row, Warnings& warnings) {
  std::string_view rest = file.text().substr(file.offset_of(first_row));
  std::string_view part = file.text().substr(0, file.offset_of(first_row));
  while (unit_named_in(part).empty() && !rest.empty()) {
    const std::string_view line = take_line(rest);
    part = line.substr(std::min({line.find('#'), line.find("//"), line.size()}));
  }
  warn_of_unit(file, part, warnings);
}

std::optional<std::uint64_t> number_of(std::string_view label) {
  const std::optional<Decimal> number = take_number("", label, Notation::kDecimalPoint);
  return number && label.empty() ? number->times(1) : std::nullopt;
}

std::string key_of(std::string_view label) {
  label.remove_suffix(unit_named_in(brackets_of(label)).empty() ? 0 : brackets_of(label).size());
  const std::optional<std::uint64_t> number = number_of(trimmed(label));
  // Its length before each run of digits puts gpu9 before gpu10, and keeps n1-11 from n11-1.
  std::string key;
  const auto digits = [&](std::string_view run) { key += fmt::format("{:03}{}", run.size(), run); };
  starts_as(number ? std::to_string(*number) : std::string(label),
            *(on(+x3::char_('0', '9'), digits) |
              on(+~x3::char_('0', '9'), [&](auto run) { key += run; })));
  return folded(key);
}

std::string entry_name(std::size_t input, std::size_t output) {
  return fmt::format("the demand from {} to {}", input, output);
}

std::string shape_problem(std::uint64_t rows, std::uint64_t columns) {
  if (rows == columns && rows >= 1 && rows <= ocs::kMostPorts) {
    return "";
  }
  return fmt::format("the matrix has {} row{} of {} entr{}; allowed: a square of 1 to {} ports",
                     rows, rows == 1 ? "" : "s", columns, columns == 1 ? "y" : "ies",
                     ocs::kMostPorts);
}

std::string too_many(std::string_view what) {
  return fmt::format("the matrix has more than {0} {1}; allowed: a square of 1 to {0} ports",
                     ocs::kMostPorts, what);
}

}  // namespace weft::formats
