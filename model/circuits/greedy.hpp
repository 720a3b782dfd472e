// Eclipse's decomposition.
#pragma once

#include <cstdint>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/core/progress.hpp"

namespace weft::ocs {

struct GreedySlots {
  std::vector<Slot> slots;
  Demand unserved;
};

/// Each slot in turn serves the most for its duration and delta, until all is served or a limit is
/// reached. The demand is in whole numbers, and work counts the entries looked at.
GreedySlots greedy_slots(const Demand& demand, double delta, std::size_t most_slots,
                         std::uint64_t most_work, const Progress& progress = {});

}  // namespace weft::ocs
