// A workload, and where and when it runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/core/journal.hpp"
#include "model/core/tracked.hpp"
#include "model/workload/workload.hpp"

namespace weft::cluster {

struct Job {
  std::string name;  ///< Empty if it has the run to itself.
  /// Where the journal shows the phases of ranks in step. Without it, it shows their transfers.
  std::optional<Track> track;
  workload::Workload workload;
  /// Of each rank. If it is empty, rank r is GPU r.
  std::vector<std::uint32_t> gpus;
  Picoseconds start;
  Tracked<std::optional<BitsPerSecond>> flow_rate_cap;

  [[nodiscard]] std::uint32_t gpu_of(std::uint32_t rank) const {
    return gpus.empty() || rank == kStorage ? rank : gpus[rank];
  }
};

}  // namespace weft::cluster
