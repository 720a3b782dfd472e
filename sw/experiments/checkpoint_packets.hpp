// The packet form of a fleet's run: each job writes through its NIC rate limiter to one storage
// link.
#pragma once

#include "model/checkpoint/fleet.hpp"
#include "model/checkpoint/outcome.hpp"
#include "sw/experiments/mlcc.hpp"

namespace weft::experiments {

inline constexpr Range kTimeScaleRange{Picoseconds(1000), Picoseconds(3'600'000'000'000'000)};
inline constexpr std::uint32_t kMostPacketJobs = packet::kHostsRange.max - 1;
inline constexpr std::uint64_t kMostCheckpointPackets = 1'000'000'000;

struct PacketSettings {
  /// Its `training` and its annealing are not used. With the fixed protocol the host driver gives
  /// each of n writers f(n)/n, and `plain` must be set.
  MlccSettings nics;
  Picoseconds unit;  ///< What the fleet's 1 is. `kTimeScaleRange`.
};

/// As the other `derive_defaults`, for a fleet's shortest compute and write.
void derive_defaults(MlccSettings& nics, double compute_seconds, double write_seconds);

struct PacketTotals {
  packet::Totals network;
  driver::NicCounters counters;  ///< Summed over the jobs.
};

struct PacketResult {
  checkpoint::Outcome outcome;
  /// With the writes that were under way at the outcome's end, which are run to theirs.
  PacketTotals totals;
};

/// Throws `BadInput` if `run_packets` would at its start.
void validate(const checkpoint::Fleet& fleet, const PacketSettings& settings);

/// Adds a block for each job to a new simulator, and runs it. Throws `BadInput` or `CheckFailed`.
PacketResult run_packets(const checkpoint::Fleet& fleet, const PacketSettings& settings,
                         sysc::Simulator& simulator, const Progress& progress = {});

}  // namespace weft::experiments
