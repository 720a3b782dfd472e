// Replays execution traces, and measures where each rank's time goes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/cluster/ledger.hpp"
#include "sw/experiments/cluster.hpp"

namespace weft::experiments {

struct ReplaySettings {
  /// Its racks' size, warm-up and torus are not used.
  ClusterSetup setup;
  /// One for each trace, or any number for a lone trace.
  std::uint32_t gpus = 1;
  workload::Turns turns = workload::Turns::kStreams;
  /// Of the ranks, for collectives that span only some dimensions.
  std::optional<torus::Shape> shape;
  /// Without it, data moves if all exchanges together are within the limit.
  std::optional<Check> check;
};

struct ReplayResult {
  /// Its times run from the first node until all are done and every store is acknowledged.
  CollectiveResult fabric;
  std::uint64_t nodes = 0;  ///< On all GPUs.
  std::uint64_t collectives = 0;
  std::uint64_t messages = 0;
  Bytes stored;
  std::vector<cluster::Ledger> ranks;
  /// As `workload::Groups` says.
  bool groups_cut_short = false;
  /// The first collective that has one rank, and so moves no data. Empty if there is none.
  std::string lone_collective;
};

/// Throws `BadInput` before it takes the racks' memory, or `CheckFailed`.
ReplayResult run_replay(std::span<const workload::Trace> traces, const ReplaySettings& settings,
                        const Platform& platform, const Progress& progress = {});

}  // namespace weft::experiments
