#include "sw/experiments/mlcc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "model/core/errors.hpp"
#include "model/workload/periodic/baselines.hpp"
#include "sw/experiments/network_defaults.hpp"
#include "sw/experiments/nic_setup.hpp"
#include "sw/experiments/simulation.hpp"

namespace weft::experiments {
namespace {

using nic::Protocol;

/// A host runs one worker, so its block has one job.
constexpr driver::JobId kJob{0};

driver::FlowSettings flow_of(const MlccSettings& settings, unsigned priority) {
  driver::FlowSettings flow = flow_settings(settings, kJob, settings.network.links.link_rate);
  flow.limit.priority = priority;
  return flow;
}

periodic::Plan checked_plan(const MlccSettings& settings) {
  periodic::validate(settings.training);
  validate_blocks_and_network(settings);
  driver::validate(flow_of(settings, 0), settings.nic);
  check_range("annealing.period", settings.annealing.peek().period, driver::kAnnealingPeriodRange);
  check_range("annealing.cooling", settings.annealing.peek().cooling, driver::kCoolingRange);
  if (settings.protocol == Protocol::kFixed) {
    throw BadInput("the protocol is fixed; allowed: reno, cubic, dctcp, dcqcn, swift, homa");
  }
  if (settings.protocol == Protocol::kHoma &&
      settings.training.baseline == periodic::Baseline::kCrux) {
    throw BadInput("baseline is crux, but Homa sets its own priorities; allowed: none, cassini");
  }

  const std::uint32_t hosts = periodic::hosts_needed(settings.training);
  check_range("the number of hosts (job.workers for each job, and for any background traffic)",
              hosts, {2, settings.flows_only ? topology::kMostHosts : packet::kHostsRange.max});
  if (settings.flows_only && settings.anneal) {
    throw BadInput("annealing reads the block's registers; allowed with it: --fidelity packet");
  }
  return periodic::make_plan(settings.training, settings.network, {settings.network.links, {hosts}},
                             settings.nic.flows);
}

/// Other traffic, which comes at random for as long as the jobs run.
class Background {
 public:
  Background(const periodic::Plan& plan, Simulation& simulation, std::uint64_t seed)
      : plan_(plan),
        flows_(std::span(plan.flows).subspan(plan.first_background_flow)),
        simulation_(simulation),
        events_(simulation.kernel().events()),
        draws_(seed, periodic::kBackgroundStream) {
    if (!flows_.empty()) {
      plan_next();
    }
  }

  [[nodiscard]] bool waiting() const { return waiting_ > 0; }
  std::vector<Picoseconds> take_times() { return std::move(times_); }

 private:
  static constexpr std::uint64_t kMostWaiting = 100'000;

  void plan_next() {
    events_.at(events_.now() + share_of(plan_.background_gap, draws_.exponential()),
               [this] { send(); });
  }

  void send() {
    if (simulation_.jobs_have_ended()) {
      return;
    }
    if (++waiting_ > kMostWaiting) {
      throw CheckFailed(fmt::format(
          "{} background transfers are waiting: the network cannot carry that load", kMostWaiting));
    }
    simulation_.fabric().send({.route = flows_[draws_.below(flows_.size())],
                               .size = plan_.background_size,
                               .on_landed = [this, start = events_.now()] {
                                 times_.push_back(events_.now() - start);
                                 --waiting_;
                               }});
    plan_next();
  }

  const periodic::Plan& plan_;
  std::span<const Route> flows_;
  Simulation& simulation_;
  EventQueue& events_;
  Draws draws_;
  std::vector<Picoseconds> times_;
  std::uint64_t waiting_ = 0;
};

void open_flows(const MlccSettings& settings, const periodic::Plan& jobs, std::uint32_t hosts,
                Simulation& simulation) {
  for (std::uint32_t host = 0; !settings.flows_only && host < hosts; ++host) {
    static_cast<void>(simulation.nic(host));  // Each driver first identifies its block.
  }
  const driver::JobSettings with_factor = NicSetup(settings).job;
  std::size_t next = 0;
  for (const periodic::JobPlan& job : jobs.jobs) {
    for (; next < job.phases.back().first_flow + job.phases.back().flows; ++next) {
      simulation.open_flow(jobs.flows[next], flow_of(settings, job.priority), with_factor);
    }
  }
  for (; next < jobs.flows.size(); ++next) {
    simulation.open_flow(jobs.flows[next], flow_of(settings, 0), {});
  }
}

/// Before each later iteration the driver may make the job wait, which counts as computation.
void anneal(const MlccSettings& settings, const periodic::Plan& jobs, std::uint32_t number,
            workload::Workload& workload, Simulation& simulation, std::uint64_t& waits) {
  const periodic::JobPlan& job = jobs.jobs[number];
  // The seed's low streams belong to the network and the jobs.
  driver::Annealer annealer(*settings.annealing, job.ideal_iteration,
                            split_mix(settings.network.seed, ~std::uint64_t{number}));
  driver::NicDriver& block = simulation.nic(jobs.flows[job.phases[0].first_flow].source);
  workload.duration = [annealer, &block, &waits, computes = std::move(workload.duration)](
                          std::uint32_t node, std::uint32_t iteration) mutable {
    const Picoseconds wait =
        node == 0 && iteration > 0 ? annealer.wait(block.read_job(kJob)) : Picoseconds(0);
    waits += wait > Picoseconds(0) ? 1 : 0;
    return wait + computes(node, iteration);
  };
}

}  // namespace

void derive_defaults(MlccSettings& settings) {
  const periodic::Settings& jobs = settings.training;
  periodic::validate(jobs);
  follow_network(settings, {jobs.job_iteration.empty() ? *jobs.iteration
                                                       : std::ranges::min(jobs.job_iteration),
                            shortest_computation(jobs), longest_communication(jobs)});
}

void validate_blocks_and_network(const MlccSettings& settings) {
  nic::validate(settings.nic);
  check_range("nic.clock", settings.clock, kNicClockRange);
  packet::validate(settings.network);
  driver::validate(settings.profile.peek());
  driver::validate(settings.mlcc.peek());
}

void check_grants(const driver::NicCounters& counters, const packet::Totals& totals) {
  if (counters.grants != totals.packets) {
    throw CheckFailed(fmt::format("the blocks counted {} grants, and the network {} packets",
                                  counters.grants, totals.packets));
  }
}

std::uint32_t hosts(const MlccSettings& settings) {
  checked_plan(settings);
  driver::validate(NicSetup(settings).job);
  return periodic::hosts_needed(settings.training);
}

MlccResult run_mlcc(const MlccSettings& settings, const Platform& platform,
                    const Progress& progress) {
  periodic::Plan jobs = checked_plan(settings);
  const ClusterSetup setup{.nics = settings};
  Plan plan{.gpus = periodic::hosts_needed(settings.training),
            .has_racks = false,
            .flows_only = settings.flows_only};
  plan.topology = std::make_shared<const topology::Topology>(settings.network.links,
                                                             topology::Hosts{plan.gpus});
  for (std::uint32_t job = 0; job < jobs.jobs.size(); ++job) {
    plan.jobs.push_back(
        {.track = Track{"job", job},
         .workload = periodic::workload_of(settings.training, jobs, job, settings.network.seed)});
  }
  Meter meter(setup, plan, false, progress);
  MlccResult result{.flows_only = settings.flows_only};
  platform.run(blocks_for(setup, plan), [&](const Blocks& blocks, Timeline& timeline) {
    Simulation simulation(setup, plan, blocks, timeline, meter);
    open_flows(settings, jobs, plan.gpus, simulation);
    for (std::uint32_t job = 0; settings.anneal && job < jobs.jobs.size(); ++job) {
      anneal(settings, jobs, job, plan.jobs[job].workload, simulation, result.annealing_waits);
    }
    if (settings.training.baseline == periodic::Baseline::kCassini) {
      periodic::plan_offsets(jobs.jobs, progress);
    }
    for (std::size_t job = 0; job < jobs.jobs.size(); ++job) {
      plan.jobs[job].start = jobs.jobs[job].start;
    }
    simulation.start();
    Background background(jobs, simulation, settings.network.seed);
    ClusterResult run = simulation.finish([&] { return background.waiting(); });

    std::vector<periodic::JobResult> times;
    times.reserve(jobs.jobs.size());
    for (cluster::JobResult& job : run.jobs) {
      times.push_back(
          {jobs.jobs[times.size()].ideal_iteration, job.start, std::move(job.iterations)});
    }
    result.training = periodic::summarize(std::move(times), background.take_times());
    result.network = run.network;
    result.link_use = run.link_use;
    result.counters = run.nic;
  });
  meter.end();
  return result;
}

}  // namespace weft::experiments
