#include "model/collective/torus/choice.hpp"

#include <algorithm>

namespace weft::torus {

std::vector<Candidate> candidates(Algorithm algorithm, const Shape& shape,
                                  collective::Collective collective) {
  std::vector<Candidate> found;
  for (const Form form : forms(algorithm, shape, collective)) {
    const Plan plan(algorithm, form, shape, collective);
    found.push_back({algorithm, form, plan, StepModel(plan)});
  }
  return found;
}

const Candidate& fastest(std::span<const Candidate> candidates, Bytes size,
                         const StepSettings& settings) {
  return *std::ranges::min_element(candidates, {}, [&](const Candidate& candidate) {
    return candidate.model.time(size, settings);
  });
}

}  // namespace weft::torus
