// Plays a schedule on an OCS scheduler, and judges it by what comes out.
#pragma once

#include "model/core/progress.hpp"
#include "sw/experiments/ocs_host.hpp"

namespace weft::experiments {

struct OcsPlaying {
  ocs::Units ticks;
  ocs::Units demand;
  /// Of the demand. What a circuit could have carried beyond that does not count.
  ocs::Units delivered;
};

/// Call it right after the closing beat of a schedule that is to be played.
///
/// Every input sends its own number, and a circuit is credited with the ticks for which that number
/// arrives; with no crossbar, it arrives where the grants say. Throws `CheckFailed` unless all
/// demand arrives, each switch takes exactly its load in `promised`, it is dark for delta before it
/// changes, and the crossbar does what the grants say.
OcsPlaying play(OcsHost& host, const ocs::UnitProblem& problem, const ocs::UnitSchedule& promised,
                const Progress& progress);

}  // namespace weft::experiments
