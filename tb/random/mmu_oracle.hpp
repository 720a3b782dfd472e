// The right answer to a request, with no timing, no caches and no code of the model.
#pragma once

#include <vector>

#include "model/mmu/port.hpp"
#include "tb/random/mmu_tables.hpp"

namespace weft::tb {

struct Outcome {
  mmu::Status status = mmu::Status::kOk;
  SystemAddress address;
};

/// Appends the outcome of every walk whose reads return values that the words have had after cycle
/// `since`. The first is that of the tables as they stand; with `kNever` it is the only one.
void oracle_walk(const RandomTables& tables, Cycle since, const TableRoot& root,
                 const mmu::Request& request, std::vector<Outcome>& outcomes);

}  // namespace weft::tb
