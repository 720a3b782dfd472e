// A tighter bound than `lower_bound`, to tell that bound's slack from a scheduler's.
#pragma once

#include "model/circuits/problem.hpp"

namespace weft::ocs {

/// No schedule is shorter. docs/reference/ocs-algorithms.md gives the argument.
double floor_of(const Problem& problem);

}  // namespace weft::ocs
