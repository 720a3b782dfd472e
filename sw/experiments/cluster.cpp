#include "sw/experiments/cluster.hpp"

#include <fmt/format.h>

#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"
#include "sw/experiments/collective_memory.hpp"
#include "sw/experiments/simulation.hpp"

namespace weft::experiments {
namespace {

/// The scheduler takes about this many cycles for each entry of a dense matrix.
constexpr std::uint64_t kSolvingCycles = 20;
/// Hours of simulation.
constexpr double kMostPackets = 1e10;

void check_work(std::span<const cluster::Job> jobs, Bytes packet_size) {
  double packets = 0;
  for (const cluster::Job& job : jobs) {
    packets += bytes_sent(job.workload) * job.workload.iterations / real(packet_size);
  }
  if (packets > kMostPackets) {
    throw BadInput(fmt::format(
        "the jobs move about {:.0f} packets' worth of data; allowed: up to {:.0f}, so lower their "
        "iterations or sizes",
        packets, kMostPackets));
  }
}

Bytes footprint_of(std::span<const cluster::Job> jobs) {
  Bytes footprint;
  for (const cluster::Job& job : jobs) {
    for (const workload::Exchange& exchange : job.workload.exchanges) {
      if (exchange.algorithm) {
        footprint += exchange.layout().footprint() * exchange.algorithm->ranks();
      } else if (exchange.is_message()) {
        footprint += exchange.size;
      }
    }
  }
  return footprint;
}

}  // namespace

PodPaths pod_paths(const ClusterSettings& cluster) {
  const std::uint64_t racks = cluster.pod.racks;
  PodPaths paths{.senders = cluster.pod.gpus_per_rack, .storage_rate = cluster.storage_rate.peek()};
  if (racks > 1) {
    const Picoseconds solving = period_of(cluster.ocs_clock) * (kSolvingCycles * racks * racks);
    paths.least_wait = cluster.delta;
    // A packet may just miss one schedule, and come last in the next.
    paths.longest_wait = (solving + cluster.delta * racks) * 2;
    for (const auto& [name, job] : cluster.pod.jobs) {
      paths.scheduled +=
          std::max(job.alltoall_size.value_or(Bytes()), job.allreduce_size) * job.gpus_per_rack;
    }
  }
  return paths;
}

void derive_defaults(const ClusterSettings& cluster, MlccSettings& nics) {
  Picoseconds shortest = workload::kSpanRange.max;
  for (const auto& [name, job] : cluster.pod.jobs) {
    shortest = std::min(shortest, job.compute);
  }
  follow_network(nics, {shortest, shortest}, pod_paths(cluster));
}

ClusterResult run_cluster(const ClusterSetup& setup, const Platform& platform,
                          const Progress& progress) {
  const cluster::Settings& pod = setup.cluster.pod;
  validate(setup.racks);
  std::vector<cluster::Job> jobs =
      cluster::place_jobs(pod, page_bytes(setup.racks.page_size), setup.racks.seed);
  Plan plan = make_plan(setup, std::move(jobs), pod.gpus(), pod.racks);
  check_work(plan.jobs, setup.nics.network.links.packet_size);
  if (footprint_of(plan.jobs) <= setup.racks.data_limit * kFootprintsInLimit) {
    plan.check = Check::kData;
  }
  Meter meter(setup, plan, false, progress);
  prove(plan, meter);
  ClusterResult result;
  platform.run(blocks_for(setup, plan), [&](const Blocks& blocks, Timeline& timeline) {
    Simulation simulation(setup, plan, blocks, timeline, meter);
    simulation.program_blocks();
    simulation.start();
    result = simulation.finish();
  });
  return result;
}

}  // namespace weft::experiments
