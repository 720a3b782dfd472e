#include "sw/formats/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {
namespace {

struct Prefix {
  std::string_view symbol;
  std::string_view word;
  std::uint64_t factor;
};

constexpr std::uint64_t kKilo = 1000;
constexpr std::uint64_t kMega = kKilo * kKilo;

// In each list the smallest comes first.
constexpr std::array kDecimalPrefixes{Prefix{"", "", 1}, Prefix{"k", "kilo", kKilo},
                                      Prefix{"M", "mega", kMega}, Prefix{"G", "giga", kKilo* kMega},
                                      Prefix{"T", "tera", kMega* kMega}};
constexpr std::array kBinaryPrefixes{
    Prefix{"", "", 1}, Prefix{"Ki", "kibi", 1ULL << 10U}, Prefix{"Mi", "mebi", 1ULL << 20U},
    Prefix{"Gi", "gibi", 1ULL << 30U}, Prefix{"Ti", "tebi", 1ULL << 40U}};
constexpr std::array kTimePrefixes{
    Prefix{"p", "pico", 1},      Prefix{"n", "nano", kKilo},         Prefix{"µ", "μ", kMega},
    Prefix{"u", "micro", kMega}, Prefix{"m", "milli", kKilo* kMega}, Prefix{"", "", kMega* kMega}};

struct Description {
  std::string_view base;
  std::span<const Prefix> prefixes;
  std::string_view allowed;
};

constexpr std::array kDescriptions{
    Description{"B", kBinaryPrefixes, "a whole number of bytes, such as 4096, 64KiB or 1.5MB"},
    Description{"s", kTimePrefixes, "a time with its unit, such as 300ns or 1.5us, in whole ps"},
    Description{"bps", kDecimalPrefixes, "a rate with its unit, such as 400Gbps or 50GB/s"},
    Description{"Hz", kDecimalPrefixes, "a frequency with its unit, such as 1GHz or 250MHz"}};

/// The factor of `unit`, if it is one of `prefixes` followed by one of `bases`.
std::optional<std::uint64_t> factor_of(std::string_view unit, std::span<const Prefix> prefixes,
                                       std::initializer_list<std::string_view> bases) {
  const std::string typed = folded(unit);
  for (const Prefix& prefix : prefixes) {
    for (const std::string_view base : bases) {
      const std::string_view first = std::string_view(typed).substr(0, typed.size() - base.size());
      if (typed.ends_with(base) && (first == prefix.word || first == folded(prefix.symbol))) {
        return prefix.factor;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> data_factor(std::string_view unit,
                                         std::initializer_list<std::string_view> bases) {
  const std::optional<std::uint64_t> decimal = factor_of(unit, kDecimalPrefixes, bases);
  return decimal ? decimal : factor_of(unit, kBinaryPrefixes, bases);
}

std::optional<std::uint64_t> rate_factor(std::string_view unit) {
  for (const std::string_view per_second :
       {"/s", "/S", "/sec", "/second", " per second", "ps", "PS"}) {
    if (!unit.ends_with(per_second)) {
      continue;
    }
    const std::string_view amount = trimmed(unit.substr(0, unit.size() - per_second.size()));
    const bool capital = amount.ends_with('B');
    if (const auto bytes = data_factor(amount, {capital ? "b" : "byte", "bytes"})) {
      return *bytes * 8;
    }
    return data_factor(amount, {"b", "bit", "bits"});
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> unit_factor(std::string_view unit, Dimension dimension) {
  switch (dimension) {
    case Dimension::kSize: {
      const std::optional<std::uint64_t> bytes = data_factor(unit, {"b", "byte", "bytes"});
      return bytes ? bytes : factor_of(unit, kBinaryPrefixes, {""});
    }
    case Dimension::kTime:
      return factor_of(unit, kTimePrefixes, {"s", "sec", "secs", "second", "seconds"});
    case Dimension::kRate:
      return rate_factor(unit);
    case Dimension::kFrequency:
      return factor_of(unit, kDecimalPrefixes, {"hz", "hertz"});
  }
  return std::nullopt;
}

void check_unit(std::string_view what, std::string_view text, std::string_view unit,
                Dimension dimension) {
  const auto refuse_if = [&](bool ambiguous, std::string_view meanings) {
    if (ambiguous) {
      throw BadInput(fmt::format("{} is {}, which may mean {}", what, shown(text), meanings));
    }
  };
  const bool size = dimension == Dimension::kSize;
  refuse_if(size && unit.size() == 1 && factor_of(unit, kDecimalPrefixes, {""}) > 1,
            "a power of 1000 or of 1024; write a unit such as MB or MiB");
  refuse_if(size && unit.ends_with('b') && unit[0] >= 'A' && unit[0] <= 'Z',
            "bits or bytes; write bytes with a capital B");
  refuse_if(dimension == Dimension::kRate && unit.ends_with("BPS"),
            "bits or bytes; write a unit such as Gbps or GB/s");
}

std::uint64_t parse_quantity(std::string_view what, std::string_view text, Dimension dimension,
                             Notation notation) {
  const std::string plain = with_plain_punctuation(std::string(text));
  std::string_view rest = trimmed(plain);
  const std::optional<Decimal> number = take_number(what, rest, notation);
  const std::string_view unit = trimmed(rest);
  // A hexadecimal number would swallow the B of a unit.
  const bool hex_with_unit = !unit.empty() && folded(plain).starts_with("0x") && unit == rest;
  if (number && !hex_with_unit && unit.find_first_of("-_") == std::string_view::npos) {
    check_unit(what, text, unit, dimension);
    const std::optional<std::uint64_t> factor = unit_factor(unit, dimension);
    if (const std::optional<std::uint64_t> value = factor ? number->times(*factor) : std::nullopt) {
      return *value;
    }
  }
  refuse(what, text, kDescriptions.at(static_cast<std::size_t>(dimension)).allowed);
}

std::string format_quantity(std::uint64_t value, Dimension dimension) {
  const Description& description = kDescriptions.at(static_cast<std::size_t>(dimension));
  Prefix best{"", "", 1};
  for (const Prefix& prefix : description.prefixes) {
    if (value != 0 && value % prefix.factor == 0) {
      best = prefix;
    }
  }
  if (dimension == Dimension::kSize && value != 0) {  // 200kB has no exact form in KiB.
    for (const Prefix& prefix : kDecimalPrefixes) {
      if (best.factor * 2 <= prefix.factor && value % prefix.factor == 0) {
        best = prefix;
      }
    }
  }
  return fmt::format("{}{}{}", value / best.factor, best.symbol, description.base);
}

}  // namespace weft::formats
