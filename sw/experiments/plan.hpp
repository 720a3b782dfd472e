// Checks a run's jobs against its settings, and works out what it needs.
#pragma once

#include <optional>
#include <vector>

#include "model/cluster/job.hpp"
#include "model/topology/topology.hpp"
#include "sw/experiments/cluster.hpp"

namespace weft::experiments {

struct Plan {
  std::vector<cluster::Job> jobs;
  std::uint32_t gpus = 0;
  std::uint32_t gpus_per_rack = 1;
  /// Without racks, each GPU is only a host of the fabric.
  bool has_racks = true;
  std::optional<topology::Topology> topology;
  /// Of each job, in order: the GPUs between which it sends over the fabric.
  std::vector<std::vector<Route>> flows;
  CircuitClock clock;
  Check check = Check::kAddresses;

  [[nodiscard]] bool has_circuits() const { return topology && topology->circuit_ports() > 0; }
};

/// The jobs run on these many racks of `setup`, and a fabric joins them if there are any.
/// Throws `BadInput`, naming the setting and what is allowed, before it takes much memory.
Plan make_plan(const ClusterSetup& setup, std::vector<cluster::Job> jobs, std::uint32_t gpus,
               std::uint32_t racks);

/// What all ranks send in one iteration, on average.
double bytes_sent(const workload::Workload& workload);

driver::FlowSettings flow_settings(const ClusterSetup& setup, const cluster::Job& job,
                                   driver::JobId kind);

}  // namespace weft::experiments
