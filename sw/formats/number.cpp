#include "sw/formats/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kDigitsAndMarks = "0123456789.,_' ";
constexpr std::size_t kMostDigits = 38;
constexpr std::size_t kLongestNumber = 400;
constexpr std::size_t kNone = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::string_view take_while(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<Decimal> take_hex(std::string_view& text) {
  text.remove_prefix(2);
  std::string digits(take_while(text, "0123456789abcdefABCDEF_"));
  std::erase(digits, '_');
  std::uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, 16).ec != std::errc{}) {
    return std::nullopt;
  }
  return Decimal{value, 0};
}

/// Whether `text` is one to three digits, and then groups of three that each follow the same mark.
bool is_grouped(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kDigits);
  if (first < 1 || first > 3 || text[0] == '0' || (text.size() - first) % 4 != 0) {
    return false;
  }
  for (std::size_t i = first; i < text.size(); ++i) {
    if ((i - first) % 4 == 0 ? text[i] != text[first] : !is_digit(text[i])) {
      return false;
    }
  }
  return true;
}

/// The place of the decimal mark, or `kNone`.
std::size_t find_decimal_mark(std::string_view what, std::string_view number, Notation notation) {
  const std::size_t last = number.find_last_of(".,");
  if (last == kNone || !is_grouped(number)) {
    return last;
  }
  const bool comma = number[last] == ',';
  if (last > 3 || (comma && notation == Notation::kDecimalPoint)) {
    return kNone;
  }
  if (comma != (notation == Notation::kDecimalComma)) {
    throw BadInput(fmt::format(
        "{} is {}, in which '{}' may mark decimals or thousands; write thousands without a mark, "
        "and decimals after '{}'",
        what, shown(number), number[last], comma ? '.' : ','));
  }
  return last;
}

int take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) {
    return 0;
  }
  const std::string_view number = text.substr(text.substr(1).starts_with('+') ? 2 : 1);
  std::int16_t exponent = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), exponent);
  if (error == std::errc{}) {
    text.remove_prefix(end - text.data());
  }
  return exponent;
}

std::optional<Decimal> from_digits(std::string_view digits, int exponent) {
  take_while(digits, "0");
  for (; digits.ends_with('0'); digits.remove_suffix(1)) {
    ++exponent;
  }
  if (digits.size() > kMostDigits) {
    return std::nullopt;
  }
  Decimal number{0, digits.empty() ? 0 : exponent};
  for (const char digit : digits) {
    number.digits = number.digits * 10 + static_cast<unsigned>(digit - '0');
  }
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
  number = trimmed(number.substr(0, number.find_first_not_of(kDigitsAndMarks)));
  const std::size_t last = number.find_last_of(".,");
  const bool grouped = last != kNone && is_grouped(number);
  if (last == kNone || (grouped && last <= 3)) {
    return Notation::kUnknown;
  }
  return (number[last] == ',') == grouped ? Notation::kDecimalPoint : Notation::kDecimalComma;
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
  const std::string_view number = trimmed(text.substr(0, text.find_first_not_of(kDigitsAndMarks)));
  text.remove_prefix(number.size());

  const std::size_t mark = find_decimal_mark(what, number, notation);
  std::string digits(number.substr(0, mark));
  const std::string_view fraction = mark == kNone ? "" : number.substr(mark + 1);
  if (is_grouped(digits) && (mark == kNone || digits.find(number[mark]) == kNone)) {
    std::erase_if(digits, [](char c) { return !is_digit(c); });
  }
  digits += fraction;
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) {
    return std::nullopt;
  }
  return from_digits(digits, take_exponent(text) - static_cast<int>(fraction.size()));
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
