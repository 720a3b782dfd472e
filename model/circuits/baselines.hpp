// The schedulers that SPECTRA is compared with. The demand is in whole numbers below 2^40, and the
// results' durations are whole too.
#pragma once

#include "model/circuits/problem.hpp"
#include "model/core/progress.hpp"

namespace weft::ocs {

/// Splits the demand into a sparse part for each switch, with an equal share of every line, and
/// decomposes each part alone.
Schedule less(const Problem& problem, const Progress& progress = {});

/// Greedily takes the slot that serves the most for its duration and delta, until all is served.
/// Then schedules and equalizes as SPECTRA does.
Schedule eclipse(const Problem& problem, const Progress& progress = {});

}  // namespace weft::ocs
