// Where each job runs, and what it sends.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/cluster/settings.hpp"
#include "model/fabric/layout.hpp"

namespace weft::cluster {

struct CollectivePlan {
  std::unique_ptr<workloads::Program> program;
  fabric::Layout layout;
};

struct JobPlan {
  std::string name;
  JobSettings settings;
  /// Of each rank. Ranks count through one rack and then the next.
  std::vector<std::uint16_t> gpus;
  std::optional<CollectivePlan> alltoall;
  std::optional<CollectivePlan> allreduce;
  /// Of both collectives' buffers, from `Layout::kBase`.
  Bytes extent;
  /// The GPUs in different racks between which it sends.
  std::set<std::pair<std::uint16_t, std::uint16_t>> far_pairs;

  [[nodiscard]] bool writes_checkpoints() const {
    return settings.checkpoint_size > Bytes(0) && *settings.checkpoint_every <= settings.iterations;
  }
};

/// Throws `BadInput`, naming the setting and what is allowed.
std::vector<JobPlan> make_plans(const Settings& settings, Bytes page_size, std::uint64_t seed);

}  // namespace weft::cluster
