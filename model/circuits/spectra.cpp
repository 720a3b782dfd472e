#include "model/circuits/spectra.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "model/circuits/spectra/stages.hpp"
#include "model/core/errors.hpp"
#include "model/core/limits.hpp"

namespace weft::ocs {
namespace {

void check_fit(const UnitProblem& problem, const SpectraSettings& settings) {
  const unsigned ports = problem.demand.ports();
  check_range("the number of ports", ports, {1, kMostPorts});
  check_range("the number of switches", problem.switches, {1, kMostSwitches});
  check_range("the number of demand bits", settings.demand_bits, {1, kMostSpectraBits});
  check_range("the number of slots", settings.slots, {ports, std::numeric_limits<unsigned>::max()});
  const std::uint64_t most = (std::uint64_t{1} << settings.demand_bits) - 1;
  check_range("the largest entry", std::ranges::max(problem.demand.entries()).value(), {0, most});
  check_range("delta", problem.delta.value(), {0, most});
  if (!is_supported(settings.vectors)) {
    throw BadInput("this processor has no " + std::string(name_of(settings.vectors)));
  }
}

}  // namespace

SpectraResult spectra(const UnitProblem& problem, const SpectraSettings& settings) {
  check_fit(problem, settings);
  SpectraResult result;
  Decomposition parts = decompose(problem.demand, settings, result.work);
  refine(parts, result.work);
  result.schedule = place(std::move(parts.slots), problem.switches, problem.delta, result.work);
  equalize(result.schedule, problem.delta, settings.slots, result.work);
  return result;
}

}  // namespace weft::ocs
