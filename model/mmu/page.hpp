// Page sizes and table modes, numbered as in the registers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "model/core/units.hpp"

namespace weft::mmu {

inline constexpr unsigned kNetworkAddressBits = 57;
inline constexpr unsigned kSystemAddressBits = 56;
inline constexpr unsigned kSources = 1024;
inline constexpr unsigned kTags = 2048;
inline constexpr unsigned kChannels = 4;
/// A line is this many aligned pages of 4 KiB, whose table entries one burst reads.
inline constexpr unsigned kPagesInLine = 8;

enum class PageSize : std::uint8_t { k4KiB, k64KiB, k2MiB, k1GiB, k512GiB, k256TiB };

inline constexpr std::array kPageSizes{PageSize::k4KiB, PageSize::k64KiB,  PageSize::k2MiB,
                                       PageSize::k1GiB, PageSize::k512GiB, PageSize::k256TiB};

/// The number of address bits that lie inside a page.
constexpr unsigned offset_bits(PageSize size) {
  constexpr std::array<unsigned, kPageSizes.size()> kBits{12, 16, 21, 30, 39, 48};
  return kBits[static_cast<std::size_t>(size)];
}

constexpr Bytes page_bytes(PageSize size) { return Bytes(std::uint64_t{1} << offset_bits(size)); }

/// RISC-V G-stage formats. A context that is off refuses every request.
enum class TableMode : std::uint8_t { kOff, kSv39x4, kSv48x4, kSv57x4 };

/// The root's level; the smallest pages are at level 0.
constexpr unsigned root_level(TableMode mode) { return static_cast<unsigned>(mode) + 1; }

}  // namespace weft::mmu
