// Chooses among algorithms and their forms, by their time at step fidelity.
#pragma once

#include <span>
#include <vector>

#include "model/collective/torus/step_model.hpp"

namespace weft::torus {

struct Candidate {
  Algorithm algorithm;
  Form form;
  Plan plan;
  StepModel model;
};

/// One for each form. Empty if the algorithm cannot do this collective on this shape.
std::vector<Candidate> candidates(Algorithm algorithm, const Shape& shape,
                                  collective::Collective collective);

/// The first of the fastest. There must be one.
const Candidate& fastest(std::span<const Candidate> candidates, Bytes size,
                         const StepSettings& settings);

}  // namespace weft::torus
