// Sizes, times, rates and frequencies, with their units.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sw/formats/number.hpp"

namespace weft::formats {

/// Each is counted in the unit of its type in model/core/units.hpp: `Bytes`, `Picoseconds`,
/// `BitsPerSecond` and `Hertz`.
enum class Dimension : std::uint8_t { kSize, kTime, kRate, kFrequency };

/// Reads 1MiB, 1 MB, 400 Gb/s, 10µs, 1e-5s and the like. Only a size may come without a unit.
/// Throws `BadInput` rather than round, or guess what 1M or 1Mb means.
std::uint64_t parse_quantity(std::string_view what, std::string_view text, Dimension dimension,
                             Notation notation = Notation::kUnknown);

/// In the largest unit that leaves a whole number, so that `parse_quantity` gives `value` back.
std::string format_quantity(std::uint64_t value, Dimension dimension);

}  // namespace weft::formats
