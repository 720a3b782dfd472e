// Turns the settings into hosts, flows and phases.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "model/core/amounts.hpp"
#include "model/topology/topology.hpp"
#include "model/transport/packet/settings.hpp"
#include "model/workload/periodic/settings.hpp"
#include "model/workload/workload.hpp"

namespace weft::periodic {

/// The streams of one seed's draws. The network has stream 0.
enum Stream : std::uint8_t { kPlacementStream = 1, kBackgroundStream, kFirstJobStream };

/// The job computes. Then each of some flows sends, and the job waits for all of them.
struct Phase {
  Picoseconds compute;
  Picoseconds communicate;  ///< If the job is alone, and its traffic is spread over all paths.
  std::uint32_t first_flow = 0;
  std::uint32_t flows = 0;
  Bytes bytes;  ///< Of each flow.
};

struct JobPlan {
  Picoseconds ideal_iteration;
  double duty = 0;
  std::uint32_t iterations = 0;
  Picoseconds start;
  unsigned priority = 0;
  std::vector<Phase> phases;
  /// The share of its communication time for which it needs each link.
  topology::LinkLoads loads;
};

struct Plan {
  /// The jobs' flows, in order, and then the background's.
  std::vector<Route> flows;
  std::vector<JobPlan> jobs;
  std::uint32_t first_background_flow = 0;
  /// The mean time between two background transfers.
  Picoseconds background_gap;
  Bytes background_size;
  double straggler_delay = 0;
};

/// One for each worker. Background traffic has as many hosts as a job.
std::uint32_t hosts_needed(const Settings& settings);

/// The shortest time for which any job computes between two phases.
Picoseconds shortest_computation(const Settings& settings);

/// The longest time for which any job communicates in an iteration, if it is alone.
Picoseconds longest_communication(const Settings& settings);

/// The settings are valid, and `topology` has the hosts that they need. Throws `BadInput` if a host
/// would have more than `flows_per_host`. Cassini's offsets take long, and are left to
/// `plan_offsets`.
Plan make_plan(const Settings& settings, const packet::Settings& network,
               const topology::Topology& topology, std::uint32_t flows_per_host);

/// One of the plan's jobs, whose ranks are the hosts. The settings and the plan outlive it.
workload::Workload workload_of(const Settings& settings, const Plan& plan, std::uint32_t job,
                               std::uint64_t seed);

}  // namespace weft::periodic
