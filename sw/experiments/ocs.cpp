#include "sw/experiments/ocs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/circuits/bounds.hpp"
#include "model/circuits/checker.hpp"
#include "model/circuits/scale.hpp"

namespace weft::experiments {
namespace {

OcsResult checked(const ocs::Problem& problem, ocs::Algorithm algorithm, ocs::Schedule schedule) {
  ocs::check_schedule(problem, schedule);
  const double makespan = ocs::makespan_of(schedule, problem.delta);
  // A bound that is met exactly can round to just above the makespan.
  const double bound = ocs::lower_bound(problem);
  const bool met = bound > makespan && bound - makespan <= 1e-12 * bound;
  return {algorithm, std::move(schedule), makespan, met ? makespan : bound};
}

void check_register(std::string_view name, std::uint64_t held, std::uint64_t measured) {
  if (held != measured) {
    throw CheckFailed(fmt::format("the OCS scheduler's register {} holds {}; its ports showed {}",
                                  name, held, measured));
  }
}

}  // namespace

std::size_t OcsResult::slots() const {
  std::size_t count = 0;
  for (const std::vector<ocs::Slot>& of_one_switch : schedule) {
    count += of_one_switch.size();
  }
  return count;
}

bool fits(const ocs::Problem& problem, const ocs::Config& config) {
  return problem.demand.ports() <= config.ports && problem.switches <= config.switches;
}

ocs::Config grown_for(const ocs::Problem& problem, ocs::Config config) {
  config.ports = std::max(config.ports, problem.demand.ports());
  config.switches = std::max(config.switches, problem.switches);
  config.slots = std::max(config.slots, config.ports);
  return config;
}

OcsResult run_ocs(const ocs::Problem& problem, const ocs::Config& config,
                  sysc::Simulator& simulator, const Progress& progress) {
  if (progress) {
    progress(0);
  }
  ocs::Port& block = simulator.add_ocs(config, kOcsPeriod);
  OcsResult result;
  simulator.run([&](Timeline& timeline) { result = run_ocs(problem, block, timeline, progress); });
  return result;
}

OcsResult run_ocs(const ocs::Problem& problem, ocs::Port& block, Timeline& timeline,
                  const Progress& progress) {
  OcsHost host(block, timeline);
  driver::OcsDriver& driver = host.driver();
  const auto [scaled, scale] = ocs::scale_to_fit(problem, driver.config().demand_bits);
  driver.set_up({.switches = scaled.switches, .delta = scaled.delta, .play = true});
  const OcsHost::Answer answer = host.solve(scaled.demand, scaled.switches);
  const OcsPlaying playing = play(host, scaled, answer.schedule, progress);

  OcsResult result =
      checked(problem, ocs::Algorithm::kSpectra, ocs::unscale(answer.schedule, scale));
  OcsBlockResult& own =
      result.block.emplace(OcsBlockResult{driver.last_solve(), driver.counters(), playing});
  check_register("last_makespan", own.solve.makespan.value(), playing.ticks.value());
  check_register("last_cycles", own.solve.cycles.value(),
                 static_cast<std::uint32_t>(answer.cycles.value()));
  check_register("reconfigurations", own.counters.reconfigurations, result.slots());
  own.solve.cycles = answer.cycles;
  return result;
}

OcsResult run_ocs_software(const ocs::Problem& problem, const ocs::Datapath& datapath,
                           ocs::Algorithm algorithm, const Progress& progress) {
  return checked(problem, algorithm, ocs::schedule(problem, algorithm, datapath, progress));
}

}  // namespace weft::experiments
