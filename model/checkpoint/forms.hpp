// The exact and the fast form of a fleet's run. Both throw `BadInput` beyond their limits.
#pragma once

#include <cstdint>

#include "model/checkpoint/fleet.hpp"
#include "model/checkpoint/outcome.hpp"
#include "model/core/progress.hpp"

namespace weft::checkpoint {

/// Quick jobs write more than is reported while they wait for slow ones. Under a cap, a write
/// counts once for each different draw.
inline constexpr std::uint64_t kMostWrites = 250'000'000;

struct ExactLimits {
  /// Of the denominator that the run's times have in common.
  std::size_t bits = 80'000;
  /// Of the reported times.
  std::uint64_t bytes = std::uint64_t{1} << 30U;
  /// Each event costs each lane 16, and 1 for each 64 bits of the time.
  std::uint64_t effort = 400'000'000;
};

Outcome run_exact(const Fleet& fleet, const Progress& progress = {},
                  const ExactLimits& limits = {});

/// In whole ticks, of which the longest compute or write has 2^63 to 2^64. The time to an event is
/// rounded up and progress is rounded down, so two jobs may merge but never change places.
Outcome run_fast(const Fleet& fleet, const Progress& progress = {});

/// Throws `BadInput` if the jobs would pass `kMostWrites` even if none slowed another.
void check_writes(const Fleet& fleet);

}  // namespace weft::checkpoint
