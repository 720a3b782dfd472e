// From what `weft ocs` was told to the problem that it solves.
#pragma once

#include "model/circuits/problem.hpp"
#include "sw/cli/ocs_scenario.hpp"
#include "sw/cli/run_options.hpp"

namespace weft::cli {

/// Reads or generates the matrix, and writes its ports into `scenario`. Throws `BadInput`.
ocs::Problem load_problem(OcsScenario& scenario, const Tracked<std::uint64_t>& seed,
                          const RunOptions& options);

/// The name of the file or the workload.
std::string source_of(const OcsScenario& scenario);

}  // namespace weft::cli
