#include "sw/experiments/cluster.hpp"

#include "sw/experiments/run.hpp"

namespace weft::experiments {
namespace {

/// The scheduler takes about this many cycles for each entry of a dense matrix.
constexpr std::uint64_t kSolvingCycles = 20;
/// Of a workload whose computation is not known beforehand.
constexpr Picoseconds kUsualComputation = driver::kMillisecond;

}  // namespace

PodPaths pod_paths(const ClusterSettings& cluster, const topology::LinkSettings& links) {
  const std::uint64_t racks = cluster.pod.racks;
  PodPaths paths{.senders = cluster.pod.gpus_per_rack, .storage_rate = cluster.storage_rate.peek()};
  if (racks > 1 && links.shape == "ocs") {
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
  Picoseconds shortest = cluster.pod.jobs.empty() ? kUsualComputation : workload::kSpanRange.max;
  for (const auto& [name, job] : cluster.pod.jobs) {
    shortest = std::min(shortest, job.compute);
  }
  follow_network(nics, {shortest, shortest}, pod_paths(cluster, nics.network.links));
}

ClusterResult run_cluster(const ClusterSetup& setup, const Platform& platform,
                          const Progress& progress) {
  const cluster::Settings& pod = setup.cluster.pod;
  validate(setup.racks);
  const workload::Alignment alignment{page_bytes(setup.racks.page_size),
                                      setup.racks.pod.burst_size};
  std::vector<cluster::Job> jobs = cluster::place_jobs(pod, alignment, setup.racks.seed);
  Plan plan = make_plan(setup, std::move(jobs), pod.gpus(), pod.racks);
  if (!plan.flows_only) {
    plan.check = check_within_limit(setup.racks, plan);
  }
  return run_jobs(setup, std::move(plan), platform, progress);
}

}  // namespace weft::experiments
