#include "sw/experiments/cluster.hpp"

#include <cmath>
#include <numeric>

#include "sw/experiments/run.hpp"

namespace weft::experiments {
namespace {

/// The scheduler takes about this many cycles for each entry of a dense matrix.
constexpr std::uint64_t kSolvingCycles = 20;
/// Of a workload whose computation is not known beforehand.
constexpr Picoseconds kUsualComputation = driver::kMillisecond;
constexpr Picoseconds kUsualCommunication = driver::kMillisecond * 20;

/// What a GPU's phase needs of its link, if it all leaves the rack.
Picoseconds communication_of(const workload::JobSettings& job, BitsPerSecond link) {
  const Bytes sent = job.alltoall_size.value_or(Bytes()) + job.allreduce_size * 2;
  if (sent == Bytes(0)) {
    return kUsualCommunication;
  }
  return Picoseconds(
      std::llround(std::min(real(sent) * 8e12 / real(link), real(workload::kSpanRange.max))));
}

/// On the same GPUs. The engines agree, so the model will do.
Picoseconds time_alone(ClusterSetup setup, const Plan& whole, std::size_t job,
                       const Progress& progress) {
  Plan plan = whole;
  for (std::size_t other = 0; other < plan.jobs.size(); ++other) {
    if (other != job) {  // Its blocks are still programmed, so the job starts at the same instant.
      workload::Phases idle(plan.jobs[other].workload.ranks);
      idle.compute("", {});
      plan.jobs[other].workload = idle.finish(1);
      plan.jobs[other].workload.extents = whole.jobs[other].workload.extents;
    }
  }
  setup.zoom.reset();
  sysc::Simulator simulator({});
  const cluster::JobResult result = run_jobs(setup, std::move(plan), simulator, progress).jobs[job];
  return result.end - result.start;
}

}  // namespace

Picoseconds ClusterResult::solver_wait() const {
  Picoseconds sum;
  for (const cluster::JobResult& job : jobs) {
    sum = std::accumulate(job.solver_waits.begin(), job.solver_waits.end(), sum);
  }
  return sum;
}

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
  Picoseconds longest = cluster.pod.jobs.empty() ? kUsualCommunication : Picoseconds();
  for (const auto& [name, job] : cluster.pod.jobs) {
    shortest = std::min(shortest, job.model || job.trace ? kUsualComputation : job.compute);
    longest = std::max(longest, communication_of(job, nics.network.links.link_rate));
  }
  follow_network(nics, {shortest, shortest, longest}, pod_paths(cluster, nics.network.links));
  if (cluster.pod.jobs
          .empty()) {  // These only help jobs to part, and a lone workload has no rival.
    driver::JobSettings& job = nics.mlcc.edit();
    job.shares_increase = job.paces_window = job.eases_cut = false;
  }
}

ClusterResult run_cluster(const ClusterSetup& setup, const Platform& platform,
                          const Progress& progress) {
  const cluster::Settings& pod = setup.cluster.pod;
  validate(setup.racks);
  std::vector<cluster::Job> jobs = cluster::place_jobs(
      pod, {setup.racks.alignment(), setup.racks.seed, setup.gpu, !setup.flows_only});
  Plan plan = make_plan(setup, std::move(jobs), pod.gpus(), pod.racks);
  if (!plan.flows_only) {
    plan.check = check_within_limit(setup.racks, plan);
  }
  const bool has_graphs = std::ranges::any_of(
      plan.jobs, [](const cluster::Job& job) { return !job.workload.in_step(); });
  if (!has_graphs && !setup.library) {
    return run_jobs(setup, std::move(plan), platform, progress);
  }
  const auto count = static_cast<double>(plan.jobs.size());
  std::vector<Picoseconds> alone;
  for (std::size_t job = 0; count > 1 && job < plan.jobs.size(); ++job) {
    const double from = static_cast<double>(job) / count / 2;
    alone.push_back(time_alone(setup, plan, job, part_of(progress, from, from + 0.5 / count)));
  }
  ClusterResult result =
      run_jobs(setup, std::move(plan), platform, part_of(progress, count > 1 ? 0.5 : 0, 1));
  for (std::size_t job = 0; job < result.jobs.size(); ++job) {
    result.jobs[job].alone = count > 1 ? alone[job] : result.jobs[job].end - result.jobs[job].start;
  }
  return result;
}

}  // namespace weft::experiments
