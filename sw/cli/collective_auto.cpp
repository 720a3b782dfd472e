#include "sw/cli/collective_auto.hpp"

#include <fmt/format.h>

#include "sw/cli/collective_work.hpp"
#include "sw/cli/fabric_settings.hpp"

namespace weft::cli {
namespace {

/// Of all contenders together: about two seconds. All-pairs costs about as much as one more.
constexpr double kMostWorkInTrials = 10e6;

/// Flows try them on a fabric. On circuits every step needs a schedule.
constexpr std::uint32_t kMostGpusInTrials = 4096;
constexpr std::uint32_t kMostCircuitPortsInTrials = 16;

bool tries_with_flows(const Scenario& scenario) {
  return has_fabric(scenario) || scenario.fidelity == Fidelity::kFlow;
}

bool trials_are_quick(const Scenario& scenario, const CollectiveChoice& choice) {
  if (tries_with_flows(scenario)) {
    return !scenario.torus.shape && scenario.gpus <= kMostGpusInTrials &&
           (!has_fabric(scenario) || scenario.mlcc.network.links.shape != "ocs" ||
            scenario.cluster.pod.racks <= kMostCircuitPortsInTrials);
  }
  double work = 0;
  for (const torus::Candidate& contender : choice.contenders) {
    work += packet_work(contender.plan, scenario.fabric()).ideal;
  }
  return work <= kMostWorkInTrials;
}

Picoseconds ideal_time_of(const collective::AlgorithmPointer& algorithm, Scenario& scenario,
                          const RunOptions& options) {
  experiments::ClusterSetup setup = setup_of(scenario, options);
  setup.flows_only = tries_with_flows(scenario);
  setup.fall_back = {};
  sysc::Simulator simulator({.engine = options.engine});
  return experiments::ideal_time(algorithm, setup, simulator);
}

/// Takes the fastest contender, and returns its time. The step model decides between equals.
Picoseconds take_fastest(Scenario& scenario, const RunOptions& options, CollectiveChoice& choice) {
  std::vector<std::pair<Picoseconds, torus::Nanoseconds>> times;
  times.reserve(choice.contenders.size());
  for (const torus::Candidate& contender : choice.contenders) {
    times.emplace_back(ideal_time_of(collective::on_torus(contender.plan), scenario, options),
                       contender.model.time(scenario.size, choice.network));
  }
  const auto best = std::ranges::min_element(times);
  choice.stepped = choice.contenders.at(static_cast<std::size_t>(best - times.begin()));
  return best->first;
}

void take_all_pairs(Scenario& scenario, CollectiveChoice& choice, std::string_view reason) {
  scenario.algorithm = Algorithm::kAllPairs;
  choice.program = std::move(choice.all_pairs);
  choice.stepped.reset();
  choice.notes.push_back(fmt::format("auto took all-pairs, {}.", reason));
}

}  // namespace

void choose_auto(Scenario& scenario, const RunOptions& options, CollectiveChoice& choice) {
  const bool on_pod = !scenario.torus.shape;
  if (!trials_are_quick(scenario, choice)) {
    if (on_pod && choice.all_pairs) {
      take_all_pairs(scenario, choice, "as the run is too large to try each algorithm");
    } else {
      choice.notes.emplace_back(
          "auto took the fastest at step fidelity, as the run is too large to try each algorithm.");
    }
    return;
  }
  const Picoseconds stepped = take_fastest(scenario, options, choice);
  const Picoseconds direct =
      choice.all_pairs ? ideal_time_of(choice.all_pairs, scenario, options) : stepped;
  if (direct >= stepped) {
    return;
  }
  if (on_pod) {
    take_all_pairs(scenario, choice, "the fastest with free translation");
  } else {
    choice.notes.push_back(fmt::format(
        "--algorithm all-pairs is faster here: {:.0f} ns against {:.0f} with free translation.",
        torus::in_nanoseconds(direct).count(), torus::in_nanoseconds(stepped).count()));
  }
}

}  // namespace weft::cli
