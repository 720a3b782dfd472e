// The sizes of an uneven All-to-All, from a traffic matrix.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/core/units.hpp"

namespace weft::collective {

/// The most that one GPU may send or receive.
inline constexpr Bytes kHeaviestUnevenLine{std::uint64_t{1} << 36U};

/// `square` holds the matrix row by row, and no entry is negative. With a `size` it is scaled so
/// that its heaviest row or column has that size, and each entry is rounded to a byte. Without one
/// it is in bytes. Throws `BadInput`, which calls the matrix `name`, for a fraction of a byte or
/// too heavy a line.
std::vector<Bytes> uneven_sizes(std::string_view name, std::span<const double> square,
                                std::optional<Bytes> size);

}  // namespace weft::collective
