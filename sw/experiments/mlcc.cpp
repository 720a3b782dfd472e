#include "sw/experiments/mlcc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "model/core/errors.hpp"
#include "model/network/network.hpp"
#include "model/training/baselines.hpp"
#include "model/training/run.hpp"
#include "sw/experiments/network_defaults.hpp"
#include "sw/experiments/nic_setup.hpp"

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

training::Plan checked_plan(const MlccSettings& settings) {
  training::validate(settings.training);
  validate_blocks_and_network(settings);
  driver::validate(flow_of(settings, 0), settings.nic);
  check_range("annealing.period", settings.annealing.peek().period, driver::kAnnealingPeriodRange);
  check_range("annealing.cooling", settings.annealing.peek().cooling, driver::kCoolingRange);
  if (settings.protocol == Protocol::kFixed) {
    throw BadInput("the protocol is fixed; allowed: reno, cubic, dctcp, dcqcn, swift, homa");
  }
  if (settings.protocol == Protocol::kHoma &&
      settings.training.baseline == training::Baseline::kCrux) {
    throw BadInput("baseline is crux, but Homa sets its own priorities; allowed: none, cassini");
  }

  const std::uint32_t hosts = training::hosts_needed(settings.training);
  check_range("the number of hosts (job.workers for each job, and for any background traffic)",
              hosts, network::kHostsRange);
  return training::make_plan(settings.training, settings.network, {settings.network.links, hosts},
                             settings.nic.flows);
}

class MlccRun {
 public:
  MlccRun(const MlccSettings& settings, training::Plan plan, network::Network& network)
      : settings_(settings),
        setup_(settings),
        plan_(std::move(plan)),
        network_(network),
        flows_of_(network.topology().hosts()) {
    for (network::HostIndex host = 0; host < flows_of_.size(); ++host) {
      drivers_.emplace_back(network.registers(host));
    }
    for (const training::JobPlan& job : plan_.jobs) {
      const training::Phase& last = job.phases.back();
      open_flows(last.first_flow + last.flows, setup_.job, job.priority);
      if (settings.anneal) {  // The seed's low streams belong to the network and the jobs.
        annealers_.emplace_back(*settings.annealing, job.ideal_iteration,
                                split_mix(settings.network.seed, ~annealers_.size()));
      }
    }
    open_flows(plan_.flows.size(), {}, 0);
  }

  MlccResult run(const Progress& progress, Journal* journal) {
    if (settings_.training.baseline == training::Baseline::kCassini) {
      training::plan_offsets(plan_.jobs, progress);
    }
    MlccResult result;
    training::Hooks hooks{.progress = progress, .journal = journal};
    if (settings_.anneal) {
      hooks.between_iterations = [&](std::uint32_t job) {
        const network::HostIndex first = plan_.flows[plan_.jobs[job].phases[0].first_flow].source;
        const Picoseconds wait = annealers_[job].wait(drivers_[first].read_job(kJob));
        result.annealing_waits += wait > Picoseconds(0) ? 1 : 0;
        return wait;
      };
    }
    const Picoseconds start = network_.now();
    result.training = training::run(settings_.training, plan_, network_, hooks);
    result.network = network_.totals();
    result.link_use = training::ratio(network_.longest_busy(), network_.now() - start);

    network_.drain_feedback();
    for (driver::NicDriver& block : drivers_) {
      result.counters += block.capture_counters();
    }
    check_grants(result.counters, result.network);
    return result;
  }

 private:
  /// Opens the plan's flows up to `end`, and programs each sender before its first.
  void open_flows(std::size_t end, const driver::JobSettings& job, unsigned priority) {
    for (; opened_ < end; ++opened_) {
      const auto [source, destination] = plan_.flows[opened_];
      const std::uint32_t slot = flows_of_[source]++;
      if (slot == 0) {
        drivers_[source].apply(setup_.profile);
        drivers_[source].set_job(kJob, job);
      }
      drivers_[source].open_flow(driver::FlowId{slot}, flow_of(settings_, priority));
      network_.open_flow(
          {source, destination, static_cast<std::uint16_t>(slot), settings_.protocol});
    }
  }

  const MlccSettings& settings_;
  NicSetup setup_;
  training::Plan plan_;
  network::Network& network_;
  std::deque<driver::NicDriver> drivers_;
  std::vector<driver::Annealer> annealers_;
  std::vector<std::uint32_t> flows_of_;  ///< For each host, how many are open.
  std::size_t opened_ = 0;
};

}  // namespace

void derive_defaults(MlccSettings& settings) {
  const training::Settings& jobs = settings.training;
  training::validate(jobs);
  follow_network(settings, {jobs.job_iteration.empty() ? *jobs.iteration
                                                       : std::ranges::min(jobs.job_iteration),
                            shortest_computation(jobs)});
}

void validate_blocks_and_network(const MlccSettings& settings) {
  nic::validate(settings.nic);
  check_range("nic.clock", settings.clock, kNicClockRange);
  network::validate(settings.network);
  driver::validate(settings.profile.peek());
  driver::validate(settings.mlcc.peek());
}

void check_grants(const driver::NicCounters& counters, const network::Totals& totals) {
  if (counters.grants != totals.packets) {
    throw CheckFailed(fmt::format("the blocks counted {} grants, and the network {} packets",
                                  counters.grants, totals.packets));
  }
}

std::uint32_t hosts(const MlccSettings& settings) {
  checked_plan(settings);
  driver::validate(NicSetup(settings).job);
  return training::hosts_needed(settings.training);
}

MlccResult run_mlcc(const MlccSettings& settings, sysc::Simulator& simulator,
                    const Progress& progress) {
  training::Plan plan = checked_plan(settings);
  const Picoseconds period = period_of(settings.clock);
  std::vector<nic::Port*> blocks(training::hosts_needed(settings.training));
  for (nic::Port*& block : blocks) {
    block = &simulator.add_nic(settings.nic, {.period = period});
  }
  MlccResult result;
  simulator.run([&](Timeline& timeline) {
    network::Network network(settings.network, blocks, period, timeline);
    result = MlccRun(settings, std::move(plan), network).run(progress, timeline.journal());
  });
  return result;
}

}  // namespace weft::experiments
