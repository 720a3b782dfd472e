// Builds and reads the RISC-V G-stage tables that a Link MMU walks.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "model/core/units.hpp"
#include "model/mmu/page.hpp"

namespace weft::driver {

/// The memory that holds the tables, as aligned 64-bit words.
class TableMemory {
 public:
  TableMemory() = default;
  TableMemory(const TableMemory&) = delete;
  TableMemory& operator=(const TableMemory&) = delete;
  virtual ~TableMemory() = default;

  [[nodiscard]] virtual std::uint64_t read_word(SystemAddress address) const = 0;
  virtual void write_word(SystemAddress address, std::uint64_t value) = 0;
};

enum class Permission : std::uint8_t { kRead, kReadWrite };

struct Translation {
  SystemAddress address;  ///< Of the byte that was looked up.
  mmu::PageSize page_size = mmu::PageSize::k4KiB;
  Permission permission = Permission::kRead;

  friend bool operator==(const Translation&, const Translation&) = default;
};

using ReadWord = std::function<std::uint64_t(SystemAddress)>;

/// What a Link MMU finds for `address` in any table, however malformed. Nothing means that even a
/// read gets a page fault.
std::optional<Translation> look_up(const ReadWord& read, SystemAddress root, mmu::TableMode mode,
                                   NetworkAddress address);

/// One table. It may be changed while a block walks it: a new table is cleared before it is linked
/// in, and no table's memory is used twice. Invalidate the range after `unmap`.
///
/// A call that throws `BadInput` has changed no translation.
class PageTable {
 public:
  /// The tables are put in the `arena_size` bytes at `arena`, which is aligned to 16 KiB. The root
  /// takes 16 KiB and every other table 4 KiB.
  PageTable(TableMemory& memory, mmu::TableMode mode, SystemAddress arena, Bytes arena_size);

  [[nodiscard]] SystemAddress root() const { return root_; }
  [[nodiscard]] mmu::TableMode mode() const { return mode_; }

  /// Maps one page. Both addresses are aligned to its size, and no part of it is mapped yet.
  void map(NetworkAddress from, SystemAddress to, mmu::PageSize size,
           Permission permission = Permission::kReadWrite);

  /// Removes the page that contains `address`, and returns its size.
  mmu::PageSize unmap(NetworkAddress address);

  [[nodiscard]] std::optional<Translation> look_up(NetworkAddress address) const {
    return driver::look_up(read_, root_, mode_, address);
  }

 private:
  SystemAddress new_table(Bytes size);
  SystemAddress make_path(NetworkAddress address, unsigned leaf_level);
  [[nodiscard]] bool maps_anything(std::uint64_t entry) const;

  TableMemory& memory_;
  ReadWord read_;
  mmu::TableMode mode_;
  SystemAddress root_;
  SystemAddress next_table_;
  SystemAddress arena_end_;
};

}  // namespace weft::driver
