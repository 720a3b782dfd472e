#include "model/workload/periodic/baselines.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace weft::periodic {
namespace {

constexpr std::size_t kSlotsPerIteration = 360;
/// Unequal jobs drift, so overlap is judged over this many of the longest iteration.
constexpr std::size_t kIterationsPlanned = 4;

using Slots = std::vector<double>;

double shared_load(const JobPlan& job, const JobPlan& other) {
  double shared = 0;
  for (const auto& [link, load] : job.loads) {
    if (const auto found = other.loads.find(link); found != other.loads.end()) {
      shared += load * found->second;
    }
  }
  return shared;
}

/// The factor by which all phases could grow before the busiest link is full. Planning with phases
/// that long leaves an even margin between the real ones.
double slack(std::span<const JobPlan> jobs) {
  topology::LinkLoads use;
  double busiest = 0;
  for (const JobPlan& job : jobs) {
    for (const auto& [link, load] : job.loads) {
      busiest = std::max(busiest, use[link] += load * job.duty);
    }
  }
  return std::max(1.0, 1 / busiest);
}

/// 1 for each slot in whose middle the job communicates, if it had always been running.
Slots activity(const JobPlan& job, Picoseconds start, Picoseconds slot, double stretch) {
  const std::uint64_t period = job.ideal_iteration.value();
  Slots active(kSlotsPerIteration * kIterationsPlanned);
  for (const Phase& phase : job.phases) {
    start += phase.compute;
    const std::uint64_t length = share_of(phase.communicate, stretch).value();
    const std::uint64_t shift = slot.value() / 2 + period - start.value() % period;
    for (std::size_t i = 0; i < active.size(); ++i) {
      if ((i * slot.value() + shift) % period < length) {
        active[i] = 1;
      }
    }
    start += phase.communicate;
  }
  return active;
}

}  // namespace

void plan_offsets(std::span<JobPlan> jobs, const Progress& progress) {
  const Picoseconds longest =
      std::ranges::max_element(jobs, {}, &JobPlan::ideal_iteration)->ideal_iteration;
  const Picoseconds slot(longest.value() / kSlotsPerIteration);
  const double stretch = slack(jobs);

  std::vector<Slots> placed;
  for (JobPlan& job : jobs) {
    if (progress) {
      progress(static_cast<double>(placed.size()) / static_cast<double>(jobs.size()));
    }
    Slots cost(kSlotsPerIteration * kIterationsPlanned);
    for (std::size_t other = 0; other < placed.size(); ++other) {
      const double shared = shared_load(job, jobs[other]);
      std::ranges::transform(cost, placed[other], cost.begin(),
                             [&](double sum, double active) { return sum + shared * active; });
    }
    std::vector<double> overlaps;
    const Picoseconds step(job.ideal_iteration.value() / kSlotsPerIteration);
    for (std::size_t steps = 0; steps < kSlotsPerIteration; ++steps) {
      const Slots active = activity(job, job.start + step * steps, slot, stretch);
      overlaps.push_back(std::inner_product(cost.begin(), cost.end(), active.begin(), 0.0));
    }
    job.start += step * (std::ranges::min_element(overlaps) - overlaps.begin());
    placed.push_back(activity(job, job.start, slot, stretch));
  }
}

void plan_priorities(std::span<JobPlan> jobs) {
  std::vector<std::pair<double, std::size_t>> ranking;
  for (const JobPlan& job : jobs) {
    double bytes = 0;
    double compute = 0;
    for (const Phase& phase : job.phases) {
      bytes += static_cast<double>(phase.bytes.value()) * phase.flows;
      compute += static_cast<double>(phase.compute.value());
    }
    ranking.emplace_back(-compute / bytes, ranking.size());
  }
  std::ranges::sort(ranking);
  const std::size_t levels = std::min<std::size_t>(jobs.size(), packet::kPriorities);
  for (std::size_t rank = 0; rank < jobs.size(); ++rank) {
    jobs[ranking[rank].second].priority =
        packet::kPriorities - 1 - static_cast<unsigned>(rank * levels / jobs.size());
  }
}

}  // namespace weft::periodic
