// What the OCS scheduler and its switches did in a run.
#pragma once

#include "sw/driver/ocs_driver.hpp"

namespace weft::experiments {

struct CircuitTotals {
  driver::OcsCounters counters;
  Cycles solving_cycles;  ///< Without replays.
  Picoseconds solving;
  Picoseconds playing;
  /// Summed over the switches. One with some of its circuits lit counts as lit for their share.
  Picoseconds dark;
  Picoseconds lit;
};

}  // namespace weft::experiments
