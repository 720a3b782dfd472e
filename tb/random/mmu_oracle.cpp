#include "tb/random/mmu_oracle.hpp"

namespace weft::tb {
namespace {

using mmu::Status;

constexpr std::uint64_t field(std::uint64_t word, unsigned low, unsigned width) {
  return (word >> low) & ((std::uint64_t{1} << width) - 1);
}

struct Walk {
  const RandomTables& tables;
  Cycle since;
  std::uint64_t npa;
  bool write;
  std::vector<Outcome>& outcomes;

  void from(std::uint64_t table, unsigned level, unsigned index_bits) const {
    if (table >> tables.spa_bits() != 0) {
      return outcomes.push_back({Status::kAccessFault});
    }
    const SystemAddress entry(table + 8 * field(npa, 12 + 9 * level, index_bits));
    tables.for_each_value(entry, since, [&](TableWord word) { follow(word, level); });
  }

  void follow(TableWord word, unsigned level) const {
    const auto bit = [&](unsigned n) { return field(word.data, n, 1) != 0; };
    const auto fail = [&](Status status) { outcomes.push_back({status}); };
    const bool v = bit(0), r = bit(1), w = bit(2), x = bit(3);
    const bool u = bit(4), a = bit(6), d = bit(7), n = bit(63);
    const std::uint64_t ppn = field(word.data, 10, 44);

    if (word.bus_error) {
      return fail(Status::kAccessFault);
    }
    if (!v || (w && !r) || field(word.data, 54, 9) != 0 || (n && (level > 0 || ppn % 16 != 8))) {
      return fail(Status::kPageFault);
    }
    if (!r && !x) {
      return level == 0 || a || d || u ? fail(Status::kPageFault) : from(ppn << 12U, level - 1, 9);
    }
    if (!u || !a || field(ppn, 0, 9 * level) != 0 || !r) {
      return fail(Status::kPageFault);
    }
    const unsigned kept = n ? 16 : 12 + 9 * level;
    if (kept > tables.spa_bits() || ppn << 12U >> tables.spa_bits() != 0) {
      return fail(Status::kAccessFault);
    }
    if (write && !(w && d)) {
      return fail(Status::kPageFault);
    }
    const SystemAddress spa((ppn << 12U >> kept << kept) | field(npa, 0, kept));
    outcomes.push_back({Status::kOk, spa});
  }
};

}  // namespace

void oracle_walk(const RandomTables& tables, Cycle since, const TableRoot& root,
                 const mmu::Request& request, std::vector<Outcome>& outcomes) {
  const unsigned level = mmu::root_level(root.mode);
  if (root.mode == mmu::TableMode::kOff) {
    outcomes.push_back({Status::kRefused});
  } else if (request.address.value() >> (12 + 9 * level + 11) != 0) {
    outcomes.push_back({Status::kPageFault});
  } else {
    Walk{tables, since, request.address.value(), request.write, outcomes}.from(root.address.value(),
                                                                               level, 11);
  }
}

}  // namespace weft::tb
