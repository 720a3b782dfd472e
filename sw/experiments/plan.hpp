// Checks a run's jobs against its settings, and works out what it needs.
#pragma once

#include <optional>
#include <vector>

#include "model/cluster/itinerary.hpp"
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
  std::shared_ptr<const topology::Topology> topology;
  /// Of each GPU. If it is empty, GPU n is host n.
  std::vector<std::uint32_t> hosts;
  bool flows_only = false;
  bool times_last_iteration = false;  ///< Of a lone workload.
  /// A lone workload's iteration is one of many, so its circuits are set as a rehearsal shows.
  bool is_steady = false;
  std::optional<cluster::Itinerary> rehearsed;
  flow::TranslationCost translation;  ///< For flows.
  /// Of each job, in order: the GPUs between which it sends over the fabric.
  std::vector<std::vector<Route>> flows;
  CircuitClock clock;
  Check check = Check::kAddresses;

  [[nodiscard]] std::uint32_t host_of(std::uint32_t gpu) const {
    return hosts.empty() ? gpu : hosts[gpu];
  }
  [[nodiscard]] bool has_circuits() const { return topology && topology->circuit_ports() > 0; }
};

/// Whether it is a collective whose program runs, and not its rounds.
inline bool runs_by_message(const Plan& plan, const workload::Exchange& exchange) {
  return exchange.algorithm && (!plan.flows_only || !exchange.flows_in_rounds());
}

/// The jobs run on these many racks of `setup`, and a fabric joins them if there are any.
/// Throws `BadInput`, naming the setting and what is allowed, before it takes much memory.
Plan make_plan(const ClusterSetup& setup, std::vector<cluster::Job> jobs, std::uint32_t gpus,
               std::uint32_t racks);

/// Adds what packet fidelity needs to a plan that has its jobs and topology. Throws `TooLarge`, or
/// `BadInput` if the blocks are too small.
void plan_packets(const ClusterSetup& setup, Plan& plan);

collective::Wires wires_of(const ClusterSetup& setup);

/// Real data moves if the buffers are within the limit, and all outputs are known.
Check check_within_limit(const CollectiveSettings& settings, const Plan& plan);

/// What all ranks send in one iteration, on average.
double bytes_sent(const workload::Workload& workload);

driver::FlowSettings flow_settings(const ClusterSetup& setup, const cluster::Job& job,
                                   driver::JobId kind);

}  // namespace weft::experiments
