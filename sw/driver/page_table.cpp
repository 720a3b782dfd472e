#include "sw/driver/page_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/core/errors.hpp"
#include "sw/driver/address_checks.hpp"

namespace weft::driver {
namespace {

using mmu::PageSize;

constexpr std::uint64_t kValid = 1U << 0U;
constexpr std::uint64_t kReadable = 1U << 1U;
constexpr std::uint64_t kWritable = 1U << 2U;
constexpr std::uint64_t kExecutable = 1U << 3U;
constexpr std::uint64_t kUser = 1U << 4U;
constexpr std::uint64_t kAccessed = 1U << 6U;
constexpr std::uint64_t kDirty = 1U << 7U;
constexpr std::uint64_t kReserved = std::uint64_t{0x1ff} << 54U;
constexpr std::uint64_t kNapot = std::uint64_t{1} << 63U;
constexpr std::uint64_t kPageNumber = ((std::uint64_t{1} << 44U) - 1) << 10U;
constexpr std::uint64_t kReadableLeaf = kValid | kReadable | kUser | kAccessed;
constexpr std::uint64_t kWritableLeaf = kReadableLeaf | kWritable | kDirty;

/// A 64 KiB page is 16 equal entries, whose address has this offset into the page.
constexpr Bytes kNapotMark{0x8000};
constexpr Bytes kEntryBytes{8};
constexpr Bytes kTableBytes{4096};
constexpr std::array kLevelSizes{PageSize::k4KiB, PageSize::k2MiB, PageSize::k1GiB,
                                 PageSize::k512GiB, PageSize::k256TiB};

constexpr unsigned level_shift(unsigned level) { return 12 + 9 * level; }
constexpr unsigned address_bits(mmu::TableMode mode) { return level_shift(root_level(mode)) + 11; }
constexpr unsigned level_of(PageSize size) { return (mmu::offset_bits(size) - 12) / 9; }
constexpr unsigned entries_of(PageSize size) { return size == PageSize::k64KiB ? 16 : 1; }

constexpr bool has_all(std::uint64_t entry, std::uint64_t bits) { return (entry & bits) == bits; }
constexpr SystemAddress target(std::uint64_t entry) {
  return SystemAddress((entry & kPageNumber) << 2U);
}
constexpr std::uint64_t entry_for(SystemAddress address, std::uint64_t flags) {
  return address.value() >> 2U | flags;
}
constexpr bool is_pointer(std::uint64_t entry) {
  constexpr std::uint64_t kForbidden =
      kReadable | kWritable | kExecutable | kUser | kAccessed | kDirty | kReserved | kNapot;
  return (entry & (kValid | kForbidden)) == kValid;
}

SystemAddress slot_in(SystemAddress table, mmu::TableMode mode, unsigned level,
                      NetworkAddress address) {
  const std::uint64_t entries =
      (level == root_level(mode) ? kRootBytes : kTableBytes) / kEntryBytes;
  return table + kEntryBytes * ((address.value() >> level_shift(level)) % entries);
}

struct WalkEnd {
  SystemAddress slot;
  std::uint64_t entry;
  unsigned level;
};

/// Follows pointers, down to `last_level` at most.
WalkEnd walk(const ReadWord& read, SystemAddress root, mmu::TableMode mode, NetworkAddress address,
             unsigned last_level = 0) {
  SystemAddress table = root;
  for (unsigned level = root_level(mode);; --level) {
    const SystemAddress slot = slot_in(table, mode, level, address);
    const std::uint64_t entry = read(slot);
    if (level == last_level || !is_pointer(entry)) {
      return {slot, entry, level};
    }
    table = target(entry);
  }
}

}  // namespace

std::optional<Translation> look_up(const ReadWord& read, SystemAddress root, mmu::TableMode mode,
                                   NetworkAddress address) {
  if (mode == mmu::TableMode::kOff || address.value() >> address_bits(mode) != 0) {
    return std::nullopt;
  }
  const WalkEnd end = walk(read, root, mode, address);
  const bool napot = has_all(end.entry, kNapot);
  if (!has_all(end.entry, kReadableLeaf) || (end.entry & kReserved) != 0 ||
      (napot && end.level != 0)) {
    return std::nullopt;
  }
  const PageSize size = napot ? PageSize::k64KiB : kLevelSizes.at(end.level);
  const std::uint64_t page_bytes = mmu::page_bytes(size).value();
  const Bytes mark = napot ? kNapotMark : Bytes(0);
  if (target(end.entry).value() % page_bytes != mark.value()) {
    return std::nullopt;
  }
  return Translation{
      target(end.entry) - mark + Bytes(address.value() % page_bytes), size,
      has_all(end.entry, kWritableLeaf) ? Permission::kReadWrite : Permission::kRead};
}

PageTable::PageTable(TableMemory& memory, mmu::TableMode mode, SystemAddress arena,
                     Bytes arena_size)
    : memory_(memory),
      read_([&memory](SystemAddress address) { return memory.read_word(address); }),
      mode_(mode),
      root_(arena),
      next_table_(arena),
      arena_end_(arena + arena_size) {
  if (mode == mmu::TableMode::kOff) {
    throw BadInput("a page table's mode is off; allowed: Sv39x4, Sv48x4, Sv57x4");
  }
  check_aligned("the page table's arena", arena.value(), kRootBytes);
  check_inside("the page table's arena", arena.value(), arena_size, mmu::kSystemAddressBits);
  new_table(kRootBytes);
}

void PageTable::map(NetworkAddress from, SystemAddress to, PageSize size, Permission permission) {
  const Bytes bytes = mmu::page_bytes(size);
  const unsigned level = level_of(size);
  if (level > root_level(mode_)) {
    throw BadInput(fmt::format("the page has 2^{} bytes; allowed in this mode: up to 2^{}",
                               mmu::offset_bits(size), level_shift(root_level(mode_))));
  }
  check_aligned("the page's network address", from.value(), bytes);
  check_aligned("the page's system address", to.value(), bytes);
  check_inside("the page's network address", from.value(), bytes,
               std::min(address_bits(mode_), mmu::kNetworkAddressBits));
  check_inside("the page's system address", to.value(), bytes, mmu::kSystemAddressBits);
  for (unsigned i = 0; i < entries_of(size); ++i) {
    if (maps_anything(walk(read_, root_, mode_, from + kTableBytes * i, level).entry)) {
      throw BadInput(fmt::format("the page at {:#x} overlaps one that is mapped", from.value()));
    }
  }

  const std::uint64_t flags = permission == Permission::kReadWrite ? kWritableLeaf : kReadableLeaf;
  const std::uint64_t leaf =
      size == PageSize::k64KiB ? entry_for(to + kNapotMark, flags | kNapot) : entry_for(to, flags);
  const SystemAddress slot = make_path(from, level);
  for (unsigned i = 0; i < entries_of(size); ++i) {
    memory_.write_word(slot + kEntryBytes * i, leaf);
  }
}

PageSize PageTable::unmap(NetworkAddress address) {
  const std::optional<Translation> found = look_up(address);
  if (!found) {
    throw BadInput(fmt::format("no page is mapped at {:#x}", address.value()));
  }
  const Bytes offset(address.value() % mmu::page_bytes(found->page_size).value());
  const SystemAddress slot = walk(read_, root_, mode_, address - offset).slot;
  for (unsigned i = 0; i < entries_of(found->page_size); ++i) {
    memory_.write_word(slot + kEntryBytes * i, 0);
  }
  return found->page_size;
}

SystemAddress PageTable::new_table(Bytes size) {
  if (size > arena_end_ - next_table_) {
    throw BadInput(fmt::format("the page table needs more than its arena of {} bytes",
                               (arena_end_ - root_).value()));
  }
  const SystemAddress table = next_table_;
  for (; next_table_ < table + size; next_table_ += kEntryBytes) {
    memory_.write_word(next_table_, 0);
  }
  return table;
}

/// Adds the tables that are missing above `leaf_level`, and returns the address's slot there.
SystemAddress PageTable::make_path(NetworkAddress address, unsigned leaf_level) {
  const WalkEnd end = walk(read_, root_, mode_, address, leaf_level);
  SystemAddress slot = end.slot;
  for (unsigned level = end.level; level > leaf_level; --level) {
    const SystemAddress table = new_table(kTableBytes);
    memory_.write_word(slot, entry_for(table, kValid));
    slot = slot_in(table, mode_, level - 1, address);
  }
  return slot;
}

/// A pointer to tables whose pages have all been unmapped maps nothing.
bool PageTable::maps_anything(std::uint64_t entry) const {
  if (!is_pointer(entry)) {
    return entry != 0;
  }
  for (Bytes offset; offset < kTableBytes; offset += kEntryBytes) {
    if (maps_anything(memory_.read_word(target(entry) + offset))) {
      return true;
    }
  }
  return false;
}

}  // namespace weft::driver
