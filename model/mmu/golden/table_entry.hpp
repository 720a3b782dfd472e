// What one RISC-V G-stage table entry means to a walk.
#pragma once

#include <array>
#include <cstdint>

#include "model/mmu/page.hpp"

namespace weft::mmu::golden {

inline constexpr unsigned kLevels = 5;

/// The size of the block that an entry at `level` maps.
constexpr PageSize level_size(unsigned level) {
  constexpr std::array<PageSize, kLevels> kSizes{PageSize::k4KiB, PageSize::k2MiB, PageSize::k1GiB,
                                                 PageSize::k512GiB, PageSize::k256TiB};
  return kSizes[level];
}

/// A table has 512 entries, but the root has 2048.
inline constexpr unsigned kIndexBits = 9;
inline constexpr unsigned kRootIndexBits = 11;

constexpr unsigned address_bits(TableMode mode) {
  return offset_bits(level_size(root_level(mode))) + kRootIndexBits;
}

struct TableEntry {
  enum class Kind : std::uint8_t { kPageFault, kAccessFault, kPointer, kLeaf };

  Kind kind = Kind::kPageFault;
  PageSize size = PageSize::k4KiB;
  bool writable = false;
  SystemAddress target;  ///< The next table, or the start of the page.
};

constexpr TableEntry decode_entry(std::uint64_t word, unsigned level, unsigned spa_bits) {
  constexpr std::uint64_t kValid = 0x01;
  constexpr std::uint64_t kRead = 0x02;
  constexpr std::uint64_t kWrite = 0x04;
  constexpr std::uint64_t kExecute = 0x08;
  constexpr std::uint64_t kUser = 0x10;
  constexpr std::uint64_t kAccessed = 0x40;
  constexpr std::uint64_t kDirty = 0x80;
  constexpr std::uint64_t kPageNumber = 0x003f'ffff'ffff'fc00;
  constexpr std::uint64_t kReserved = 0x7fc0'0000'0000'0000;
  constexpr std::uint64_t kNapot = 0x8000'0000'0000'0000;

  const auto exactly = [word](std::uint64_t set, std::uint64_t clear) {
    return (word & (set | clear)) == set;
  };
  const PageSize size = level_size(level);
  const std::uint64_t target = (word & kPageNumber) << 2U;
  const auto within_reach = [&](const TableEntry& entry, Bytes length) {
    const bool beyond = ((entry.target + length).value() - 1) >> spa_bits != 0;
    return beyond ? TableEntry{TableEntry::Kind::kAccessFault, size} : entry;
  };

  if (level != 0 && exactly(kValid, kRead | kWrite | kExecute | kUser | kAccessed | kDirty |
                                        kReserved | kNapot)) {
    return within_reach({TableEntry::Kind::kPointer, size, false, SystemAddress(target)},
                        page_bytes(PageSize::k4KiB));
  }
  // A Svnapot leaf names the middle of its page.
  const bool napot = (word & kNapot) != 0;
  const PageSize leaf_size = napot ? PageSize::k64KiB : size;
  const std::uint64_t bytes = page_bytes(leaf_size).value();
  const std::uint64_t offset = napot ? bytes / 2 : 0;
  if (exactly(kValid | kRead | kUser | kAccessed, kReserved | (level != 0 ? kNapot : 0)) &&
      target % bytes == offset) {
    return within_reach({TableEntry::Kind::kLeaf, leaf_size, exactly(kWrite | kDirty, 0),
                         SystemAddress(target - offset)},
                        Bytes(bytes));
  }
  return {TableEntry::Kind::kPageFault, size};
}

}  // namespace weft::mmu::golden
