// The search behind `Algorithm::kBest`.
#pragma once

#include "model/circuits/problem.hpp"
#include "model/core/progress.hpp"

namespace weft::ocs::search {

/// The demand is in whole numbers below 2^40, and the result's durations are whole too.
Schedule best(const Problem& problem, const Progress& progress = {});

}  // namespace weft::ocs::search
