// Random, partly malformed page tables that change over time.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "model/mmu/page.hpp"
#include "tb/random/rng.hpp"

namespace weft::tb {

struct TableWord {
  std::uint64_t data = 0;
  bool bus_error = false;
};

struct TableRoot {
  mmu::TableMode mode = mmu::TableMode::kOff;
  SystemAddress address;
};

/// Nothing is built or stored: a word is a hash of its address, so every NPA has a path and a run
/// of any length takes little memory. A table's address says which level it is meant for and what
/// kind of entries it mostly has.
///
/// The 16 words of a Svnapot group are always alike and change together, as the format demands.
class RandomTables {
 public:
  /// All but a few entries point below 2^`spa_bits`.
  explicit RandomTables(std::uint64_t seed, unsigned spa_bits = mmu::kSystemAddressBits)
      : seed_(Rng(seed).next()), spa_bits_(spa_bits) {}

  [[nodiscard]] unsigned spa_bits() const { return spa_bits_; }

  /// A table in which most pages have the size `usual`, if the mode has pages so large.
  TableRoot random_root(Rng& rng, mmu::TableMode mode, mmu::PageSize usual) const;

  [[nodiscard]] TableWord read(SystemAddress address) const;

  /// Calls `visit` with each value that the word has had after cycle `since`.
  template <typename Visit>
  void for_each_value(SystemAddress address, Cycle since, Visit visit) const {
    const std::vector<Cycle>& changes = changes_at(address);
    std::size_t version = changes.size();
    visit(word(address, version));
    while (version != 0 && changes[version - 1] > since) {
      visit(word(address, --version));
    }
  }

  /// The root's entry for `address`, and those below it for as long as they look like pointers.
  [[nodiscard]] std::vector<SystemAddress> path(const TableRoot& root,
                                                NetworkAddress address) const;

  /// Gives new values to the word and to the rest of its group.
  void change(Cycle now, SystemAddress address);

 private:
  [[nodiscard]] const std::vector<Cycle>& changes_at(SystemAddress address) const;
  [[nodiscard]] TableWord word(SystemAddress address, std::size_t version) const;

  std::uint64_t seed_;
  unsigned spa_bits_;
  std::unordered_map<std::uint64_t, std::vector<Cycle>> changes_;  ///< By group.
};

}  // namespace weft::tb
