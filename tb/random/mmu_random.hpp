// Seeded random stimulus for any Link MMU, with a scoreboard that checks what it answers.
#pragma once

#include <cstdint>
#include <functional>

#include "model/mmu/config.hpp"
#include "model/mmu/counters.hpp"
#include "model/mmu/port.hpp"

namespace weft::tb {

struct RandomSummary {
  Cycle end;
  std::uint64_t cycles_stepped = 0;
  std::uint64_t requests = 0;
  std::uint64_t table_reads = 0;
  std::uint64_t invalidations = 0;
  /// As read from the block, less the few that were cleared without being read.
  mmu::Counters counters;
};

/// Drives a block that is just out of reset until `enough`, given the number of cycles stepped so
/// far, is true. It then drains the block and checks all counters. Until then the inputs depend
/// only on the seed, the sizes and the block's outputs.
///
/// Throws `CheckFailed` on a wrong, stale, repeated, missing or misordered response, on counters
/// that do not add up, on a command that is wrongly refused or accepted, on a wrong inspection, on
/// a block that is not as quiet as it reports, and on lack of progress.
RandomSummary run_random(mmu::Port& port, const mmu::Config& config, std::uint64_t seed,
                         const std::function<bool(std::uint64_t)>& enough);

}  // namespace weft::tb
