// What every command does around its experiment.
#pragma once

#include <cstdint>
#include <functional>

#include "model/core/progress.hpp"
#include "sw/cli/commands.hpp"
#include "sw/report/report.hpp"

namespace weft::cli {

using Experiment = std::function<void(sysc::Simulator&, const Progress&)>;

/// Gives `experiment` a simulator for `blocks` blocks and the run's progress, and looks after the
/// waves.
report::RunFacts simulate(const Scenario& scenario, const RunOptions& options, std::uint32_t blocks,
                          const Experiment& experiment);

/// Times work that has no block, once its settings are read.
report::RunFacts in_software(const RunOptions& options, const std::function<void()>& work);

/// For one of several runs that a command makes, between two shares of its progress.
RunOptions for_part(RunOptions options, double from, double to);

}  // namespace weft::cli
