#include "model/workload/periodic/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "model/core/draws.hpp"
#include "model/core/errors.hpp"
#include "model/core/event_queue.hpp"
#include "model/workload/periodic/baselines.hpp"

namespace weft::periodic {
namespace {

using topology::HostIndex;

/// They then take about 160 MB.
constexpr std::uint64_t kMostFlows = 1U << 18U;
/// From each background host, so that its transfers overlap.
constexpr std::uint32_t kBackgroundFlows = 8;

template <typename Value>
Value dealt(const std::vector<Value>& list, std::uint32_t job,
            const Tracked<Value>& otherwise = {}) {
  return list.empty() ? *otherwise : list[job % list.size()];
}

std::uint32_t phases_of(const Settings& settings, Parallelism kind) {
  if (kind == Parallelism::kSingle || kind == Parallelism::kData) {
    return 1;
  }
  return *settings.layers + (kind == Parallelism::kHybrid ? 1 : 0);
}

/// An iteration's first computation is twice as long as each of the others, which marks its start.
Picoseconds computation(const Settings& settings, std::uint32_t job, bool first) {
  const std::uint32_t phases = phases_of(settings, dealt(settings.parallelism, job));
  return share_of(
      dealt(settings.job_iteration, job, settings.iteration),
      (1 - dealt(settings.job_duty, job, settings.duty)) * (first ? 2 : 1) / (phases + 1));
}

void check_flows(const Settings& settings, std::uint32_t flows_per_host) {
  std::uint64_t total = 0;
  for (std::uint32_t job = 0; job < settings.jobs; ++job) {
    const Parallelism kind = dealt(settings.parallelism, job);
    const std::uint64_t peers = kind == Parallelism::kExpert   ? settings.workers - 1
                                : kind == Parallelism::kHybrid ? 2
                                                               : 1;
    if (peers * settings.flows > flows_per_host) {
      throw BadInput(
          fmt::format("a worker needs {} flows, job.flows to each of {} peers; allowed: 1 to "
                      "nic.flows, which is {}",
                      peers * settings.flows, peers, flows_per_host));
    }
    total += peers * settings.flows * (kind == Parallelism::kSingle ? 1 : settings.workers);
  }
  check_range("the number of all jobs' flows", total, {1, kMostFlows});
}

/// Worker w of job j gets element j × workers + w.
std::vector<HostIndex> place(const Settings& settings, std::uint64_t seed) {
  std::vector<HostIndex> hosts(hosts_needed(settings));
  std::iota(hosts.begin(), hosts.end(), 0);
  if (settings.placement == Placement::kSpread) {
    const auto jobs = static_cast<std::uint32_t>(hosts.size() / settings.workers);
    for (HostIndex& host : hosts) {
      host = host % settings.workers * jobs + host / settings.workers;
    }
  } else if (settings.placement == Placement::kRandom) {
    Draws draws(seed, kPlacementStream);
    for (std::size_t left = hosts.size(); left > 1; --left) {
      std::swap(hosts[left - 1], hosts[draws.below(left)]);
    }
  }
  return hosts;
}

class Planner {
 public:
  Planner(const Settings& settings, const packet::Settings& network,
          const topology::Topology& topology)
      : settings_(settings),
        topology_(topology),
        packet_(network.links.packet_size),
        packet_time_(topology.wire_time(static_cast<std::uint32_t>(packet_.value()))),
        hosts_(place(settings, network.seed)),
        paths_(network.seed, 0) {}

  void add_job(std::uint32_t index) {
    JobPlan job{.ideal_iteration = dealt(settings_.job_iteration, index, settings_.iteration),
                .duty = dealt(settings_.job_duty, index, settings_.duty),
                .iterations = dealt(settings_.job_iterations, index, settings_.iterations),
                .start = dealt(settings_.job_arrival, index)};
    if (settings_.baseline != Baseline::kCassini && index > 0) {
      job.start += share_of(job.ideal_iteration, job.duty * *settings_.stagger * index);
    }

    const Parallelism kind = dealt(settings_.parallelism, index);
    const std::uint32_t first = flows();
    if (kind == Parallelism::kHybrid) {
      connect_rings(index, *settings_.tensor_group, 1, settings_.flows);
      add_phases(job, first, *settings_.layers, 0.5);
      const std::uint32_t across = flows();
      connect_rings(index, settings_.workers, *settings_.tensor_group, settings_.flows);
      add_phases(job, across, 1, 0.5);
    } else {
      connect(index, kind, settings_.flows);
      add_phases(job, first, phases_of(settings_, kind), 1);
    }
    for (Phase& phase : job.phases) {
      phase.compute = computation(settings_, index, &phase == job.phases.data());
    }
    plan_.jobs.push_back(std::move(job));
  }

  Plan finish(std::uint32_t flows_per_host) {
    plan_.first_background_flow = flows();
    if (settings_.straggler_chance > 0) {
      plan_.straggler_delay = *settings_.straggler_delay;
    }
    if (settings_.background_load > 0) {
      const bool single = settings_.parallelism.front() == Parallelism::kSingle;
      connect(settings_.jobs, single ? Parallelism::kSingle : Parallelism::kData,
              std::min(kBackgroundFlows, flows_per_host));
      plan_.background_size = *settings_.background_size;
      const double packets =
          static_cast<double>(plan_.background_size.value()) / static_cast<double>(packet_.value());
      const double gap = packets / settings_.background_load / (single ? 1 : settings_.workers);
      // The lightest loads would leave a gap that no time can hold.
      plan_.background_gap =
          share_of(packet_time_, std::min(gap, ratio(kArrivalRange.max, packet_time_)));
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] std::uint32_t flows() const {
    return static_cast<std::uint32_t>(plan_.flows.size());
  }

  void join(std::uint32_t job, std::uint32_t from, std::uint32_t to, std::uint32_t count) {
    const std::uint32_t first = job * settings_.workers;
    for (std::uint32_t n = 0; n < count; ++n) {
      plan_.flows.push_back({hosts_[first + from], hosts_[first + to], {}, paths_.word()});
    }
  }

  /// In each group of workers, each sends to the one `step` further on.
  void connect_rings(std::uint32_t job, std::uint32_t group, std::uint32_t step,
                     std::uint32_t count) {
    for (std::uint32_t worker = 0; worker < settings_.workers; ++worker) {
      join(job, worker, worker / group * group + (worker + step) % group, count);
    }
  }

  void connect(std::uint32_t job, Parallelism kind, std::uint32_t count) {
    if (kind == Parallelism::kSingle) {
      join(job, 0, settings_.workers - 1, count);
      return;
    }
    const std::uint32_t peers = kind == Parallelism::kExpert ? settings_.workers - 1 : 1;
    for (std::uint32_t step = 1; step <= peers; ++step) {
      connect_rings(job, settings_.workers, step, count);
    }
  }

  /// `count` phases on the flows from `first` on, which take `share` of the job's communication.
  void add_phases(JobPlan& job, std::uint32_t first, std::uint32_t count, double share) const {
    topology::LinkLoads loads;
    for (const Route& flow : std::span(plan_.flows).subspan(first)) {
      topology_.spread(flow.source, flow.destination, 1,
                       [&](topology::LinkIndex link, double part) { loads[link] += part; });
    }
    const double busiest =
        std::ranges::max_element(loads, {}, &topology::LinkLoads::value_type::second)->second;
    for (const auto& [link, load] : loads) {
      job.loads[link] += share * load / busiest;
    }

    const Picoseconds time = share_of(job.ideal_iteration, job.duty * share / count);
    const double bytes = ratio(time, packet_time_) / busiest * static_cast<double>(packet_.value());
    if (bytes < 1) {
      throw BadInput(fmt::format(
          "a phase of {} leaves a flow less than a byte; allowed: a longer iteration, a higher "
          "duty, or fewer flows or layers",
          to_text(time)));
    }
    job.phases.insert(job.phases.end(), count,
                      {.communicate = time,
                       .first_flow = first,
                       .flows = flows() - first,
                       .bytes = Bytes(std::llround(bytes))});
  }

  const Settings& settings_;
  const topology::Topology& topology_;
  Bytes packet_;
  Picoseconds packet_time_;
  std::vector<HostIndex> hosts_;
  Draws paths_;
  Plan plan_;
};

}  // namespace

std::uint32_t hosts_needed(const Settings& settings) {
  return (settings.jobs + (settings.background_load > 0 ? 1 : 0)) * settings.workers;
}

Picoseconds longest_communication(const Settings& settings) {
  Picoseconds longest;
  for (std::uint32_t job = 0; job < settings.jobs; ++job) {
    longest = std::max(longest, share_of(dealt(settings.job_iteration, job, settings.iteration),
                                         dealt(settings.job_duty, job, settings.duty)));
  }
  return longest;
}

Picoseconds shortest_computation(const Settings& settings) {
  Picoseconds shortest = kEndOfTime;
  for (std::uint32_t job = 0; job < settings.jobs; ++job) {
    const bool only = phases_of(settings, dealt(settings.parallelism, job)) == 1;
    shortest = std::min(shortest, computation(settings, job, only));
  }
  return shortest;
}

Plan make_plan(const Settings& settings, const packet::Settings& network,
               const topology::Topology& topology, std::uint32_t flows_per_host) {
  check_flows(settings, flows_per_host);
  Planner planner(settings, network, topology);
  for (std::uint32_t job = 0; job < settings.jobs; ++job) {
    planner.add_job(job);
  }
  Plan plan = planner.finish(flows_per_host);
  if (settings.baseline == Baseline::kCrux) {
    plan_priorities(plan.jobs);
  }
  return plan;
}

workload::Workload workload_of(const Settings& settings, const Plan& plan, std::uint32_t job,
                               std::uint64_t seed) {
  const JobPlan& own = plan.jobs[job];
  workload::Phases phases(hosts_needed(settings));
  for (const Phase& phase : own.phases) {
    const auto first = plan.flows.begin() + phase.first_flow;
    phases.compute("computing", phase.compute);
    phases.exchange("communicating", {.size = phase.bytes, .writes = {first, first + phase.flows}});
  }
  workload::Workload workload = phases.finish(own.iterations);
  // Its own draws, so that it computes for the same times whatever the network does.
  workload.duration = [&, draws = Draws(seed, kFirstJobStream + job)](
                          std::uint32_t node, std::uint32_t /*iteration*/) mutable {
    Picoseconds time =
        share_of(own.phases[node / 2].compute, 1 + settings.jitter * (2 * draws.uniform() - 1));
    if (node == 0 && draws.uniform() < settings.straggler_chance) {
      time += share_of(own.ideal_iteration, plan.straggler_delay * (1 + draws.uniform()) / 2);
    }
    return time;
  };
  return workload;
}

}  // namespace weft::periodic
