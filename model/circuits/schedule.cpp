#include "model/circuits/schedule.hpp"

#include <algorithm>

#include "model/circuits/baselines.hpp"
#include "model/circuits/scale.hpp"
#include "model/circuits/search/best.hpp"
#include "model/circuits/spectra.hpp"

namespace weft::ocs {
namespace {

/// Rounds the demand up to whole numbers of 40 bits. Sums of such numbers are exact in a `double`,
/// in any order, so rounding can never leave an entry short.
Schedule in_whole_numbers(const Problem& problem,
                          Schedule (*scheduler)(const Problem&, const Progress&),
                          const Progress& progress) {
  const double scale = scale_for(std::ranges::max(problem.demand.entries()), 40);
  // From 2^52 on, one delta outweighs all durations together, so a larger one changes no choice.
  Problem whole{problem.demand, problem.switches, std::min(problem.delta / scale, 0x1p52)};
  for (double& entry : whole.demand.entries()) {
    entry = static_cast<double>(to_units(entry, scale).value());
  }
  Schedule schedule = scheduler(whole, progress);
  for (std::vector<Slot>& played : schedule) {
    for (Slot& slot : played) {
      slot.duration *= scale;
    }
  }
  return schedule;
}

Schedule on_datapath(const Problem& problem, const Datapath& datapath) {
  const ScaledProblem scaled = scale_to_fit(problem, datapath.demand_bits);
  const unsigned slots = datapath.slots.value_or(std::max(256U, problem.demand.ports()));
  return unscale(spectra(scaled.problem, {datapath.demand_bits, slots}).schedule, scaled.scale);
}

Schedule best(const Problem& problem, const Datapath& datapath, const Progress& progress) {
  Schedule hardware = on_datapath(problem, datapath);
  Schedule found = in_whole_numbers(problem, search::best, progress);
  if (makespan_of(found, problem.delta) < makespan_of(hardware, problem.delta)) {
    return found;
  }
  return hardware;
}

}  // namespace

Schedule schedule(const Problem& problem, Algorithm algorithm, const Datapath& datapath,
                  const Progress& progress) {
  validate(problem);
  switch (algorithm) {
    case Algorithm::kSpectra:
      break;
    case Algorithm::kBest:
      return best(problem, datapath, progress);
    case Algorithm::kLess:
      return in_whole_numbers(problem, less, progress);
    case Algorithm::kEclipse:
      return in_whole_numbers(problem, eclipse, progress);
  }
  return on_datapath(problem, datapath);
}

}  // namespace weft::ocs
