// Checks on addresses that the driver and the page-table builder share.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "model/core/errors.hpp"
#include "model/core/units.hpp"

namespace weft::driver {

/// A root table has 2,048 entries, and is aligned to its size.
inline constexpr Bytes kRootBytes{16384};

inline void check_aligned(std::string_view what, std::uint64_t value, Bytes alignment) {
  if (value % alignment.value() != 0) {
    throw BadInput(
        fmt::format("{} is {:#x}; allowed: a multiple of {:#x}", what, value, alignment.value()));
  }
}

/// Throws unless `length` bytes from `base` fit in an address of `bits` bits.
inline void check_inside(std::string_view what, std::uint64_t base, Bytes length, unsigned bits) {
  const std::uint64_t limit = std::uint64_t{1} << bits;
  if (base >= limit) {
    throw BadInput(fmt::format("{} is {:#x}; allowed: below 2^{}", what, base, bits));
  }
  if (length.value() > limit - base) {
    throw BadInput(fmt::format("{} is {:#x} bytes from {:#x}; it must end by 2^{}", what,
                               length.value(), base, bits));
  }
}

}  // namespace weft::driver
