// Decides what `weft collective` runs: the network, the algorithm, its form and the fidelity.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/collective/program.hpp"
#include "model/collective/torus/choice.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/scenario.hpp"
#include "sw/report/report.hpp"

namespace weft::cli {

/// Either a program or another algorithm, or a torus algorithm.
struct CollectiveChoice {
  collective::AlgorithmPointer program;  ///< A file's, or all-pairs.
  std::optional<torus::Candidate> stepped;
  /// With `auto`: all that it chose among, and all-pairs if that may run instead.
  std::vector<torus::Candidate> contenders;
  collective::AlgorithmPointer all_pairs;
  /// With `--compare`: each algorithm's forms.
  std::vector<std::vector<torus::Candidate>> compared;
  /// Of the torus. On the pod, of the ring that a torus algorithm takes it for.
  torus::StepSettings network;
  /// For the user: what was decided that may surprise.
  std::vector<std::string> notes;
};

/// Writes what it decides into the scenario. Throws `BadInput` if the settings do not fit together.
CollectiveChoice choose_collective(Scenario& scenario, const RunOptions& options);

/// Throws `BadInput`, saying that it is too large for `purpose`, unless the plan has a program.
void check_has_program(const torus::Candidate& candidate, std::string_view purpose);

/// Once all is decided: the settings that have an effect.
std::vector<report::UsedSetting> settings_in_effect(const Scenario& scenario);

}  // namespace weft::cli
