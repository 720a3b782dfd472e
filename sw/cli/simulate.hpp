// What every command does around its experiment.
#pragma once

#include <cstdint>
#include <functional>

#include "sw/cli/commands.hpp"
#include "sw/experiments/progress.hpp"
#include "sw/report/report.hpp"

namespace weft::cli {

using Experiment = std::function<void(sysc::Simulator&, const experiments::Progress&)>;

/// Gives `experiment` a simulator for `blocks` blocks and a progress bar, and looks after the
/// waves.
report::RunFacts simulate(const Scenario& scenario, const RunOptions& options, std::uint32_t blocks,
                          const Experiment& experiment);

}  // namespace weft::cli
