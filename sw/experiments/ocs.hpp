// Schedules a demand matrix, on the OCS scheduler or in software, and checks the schedule.
#pragma once

#include <cstddef>
#include <optional>

#include "model/circuits/schedule.hpp"
#include "model/core/progress.hpp"
#include "model/ocs/config.hpp"
#include "sw/experiments/ocs_playing.hpp"
#include "sysc/simulator.hpp"

namespace weft::experiments {

/// In the block's units.
struct OcsBlockResult {
  driver::OcsSolve solve;
  driver::OcsCounters counters;
  OcsPlaying playing;
};

/// In the problem's units, and with its own delta.
struct OcsResult {
  ocs::Algorithm algorithm = ocs::Algorithm::kSpectra;
  ocs::Schedule schedule;
  double makespan = 0;
  double lower_bound = 0;
  /// If the block made the schedule.
  std::optional<OcsBlockResult> block;

  /// 1 for a matrix of zeros.
  [[nodiscard]] double ratio() const { return lower_bound > 0 ? makespan / lower_bound : 1; }
  [[nodiscard]] std::size_t slots() const;
};

bool fits(const ocs::Problem& problem, const ocs::Config& config);

/// `config` itself if the problem fits.
ocs::Config grown_for(const ocs::Problem& problem, ocs::Config config);

/// SPECTRA, solved and then played by the block. Throws `BadInput` unless the problem fits, and
/// `CheckFailed` if the schedule or its playing is wrong.
OcsResult run_ocs(const ocs::Problem& problem, const ocs::Config& config,
                  sysc::Simulator& simulator, const Progress& progress = {});

/// The same on a block that is just out of reset.
OcsResult run_ocs(const ocs::Problem& problem, ocs::Port& block, Timeline& timeline,
                  const Progress& progress = {});

/// `best` is never worse than a block with this datapath.
OcsResult run_ocs_software(const ocs::Problem& problem, const ocs::Datapath& datapath,
                           ocs::Algorithm algorithm, const Progress& progress = {});

}  // namespace weft::experiments
