// Sizes, times, rates and frequencies, with their units.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/core/limits.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/number.hpp"

namespace weft::formats {

/// Each is counted in the unit of its type in model/core/units.hpp: `Bytes`, `Picoseconds`,
/// `BitsPerSecond` and `Hertz`.
enum class Dimension : std::uint8_t { kSize, kTime, kRate, kFrequency };

/// Reads 1MiB, 1 MB, 400 Gb/s, 10µs, 1e-5s and the like. Only a size may come without a unit.
/// Throws `BadInput` rather than round, or guess what 1M or 1Mb means.
std::uint64_t parse_quantity(std::string_view what, std::string_view text, Dimension dimension,
                             Notation notation = Notation::kUnknown);

/// What one of this unit comes to, if it is a unit of the dimension.
std::optional<std::uint64_t> unit_factor(std::string_view unit, Dimension dimension);

/// Throws `BadInput` if `unit`, which `text` ends with, has two usual meanings.
void check_unit(std::string_view what, std::string_view text, std::string_view unit,
                Dimension dimension);

/// In the largest unit that leaves a whole number, so that `parse_quantity` gives `value` back.
std::string format_quantity(std::uint64_t value, Dimension dimension);

constexpr Dimension dimension_of(Bytes /*size*/) { return Dimension::kSize; }
constexpr Dimension dimension_of(Picoseconds /*time*/) { return Dimension::kTime; }
constexpr Dimension dimension_of(BitsPerSecond /*rate*/) { return Dimension::kRate; }
constexpr Dimension dimension_of(Hertz /*clock*/) { return Dimension::kFrequency; }

template <typename Tag>
std::string format_quantity(Amount<Tag> value) {
  return format_quantity(value.value(), dimension_of(value));
}

template <typename Tag>
std::string format_range(Range<Amount<Tag>> range) {
  // Packets are known by their bytes: 9216, not 9KiB.
  if constexpr (std::is_same_v<Amount<Tag>, Bytes>) {
    if (range.max < Bytes(1U << 16U) && !std::has_single_bit(range.max.value())) {
      return to_text(range.min.value()) + " to " + to_text(range.max);
    }
  }
  return format_quantity(range.min) + " to " + format_quantity(range.max);
}

/// Also refuses a value outside the range.
template <typename Tag>
Amount<Tag> parse_quantity(std::string_view what, std::string_view text, Range<Amount<Tag>> range,
                           Notation notation = Notation::kUnknown) {
  const Amount<Tag> value(parse_quantity(what, text, dimension_of(range.min), notation));
  if (value < range.min || value > range.max) {
    refuse(what, text, format_range(range));
  }
  return value;
}

}  // namespace weft::formats
