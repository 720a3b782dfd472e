// Replays execution traces on a pod, and measures where each rank's time goes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/replay/player.hpp"
#include "sw/experiments/collective.hpp"

namespace weft::experiments {

struct ReplaySettings {
  /// Its size, warm-up and torus are not used.
  CollectiveSettings fabric;
  /// One for each trace, or any number for a lone trace.
  std::uint32_t gpus = 1;
  replay::Turns turns = replay::Turns::kStreams;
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
  std::vector<replay::Ledger> ranks;
  /// As `replay::Groups` says.
  bool groups_cut_short = false;
  /// The first collective that has one rank, and so moves no data. Empty if there is none.
  std::string lone_collective;
};

/// Checks the settings and the traces, adds a block for each GPU to a new simulator, and runs it.
/// Throws `BadInput` before it takes the pod's memory, or `CheckFailed`.
ReplayResult run_replay(std::span<const workloads::Trace> traces, const ReplaySettings& settings,
                        sysc::Simulator& simulator, const Progress& progress = {});

/// The same on the caller's own blocks: one for each GPU, just out of reset.
ReplayResult run_replay(std::span<const workloads::Trace> traces, const ReplaySettings& settings,
                        std::span<mmu::Port* const> blocks, Timeline& timeline);

}  // namespace weft::experiments
