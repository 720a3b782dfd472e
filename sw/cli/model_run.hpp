// What `weft train` and `weft decode` share.
#pragma once

#include "sw/cli/run_options.hpp"
#include "sw/cli/scenario.hpp"
#include "sw/experiments/train.hpp"

namespace weft::cli {

/// The model and the scenario outlive it. Throws `BadInput`.
experiments::ModelRun model_run(const workload::Transformer& model, Scenario& scenario,
                                const RunOptions& options);

void warn_unless_it_fits(double memory, Bytes capacity, std::string_view remedy,
                         Warnings& warnings);

}  // namespace weft::cli
