// What `auto` takes with packets or flows, where the step model is only a guide.
#pragma once

#include "sw/cli/collective_choice.hpp"

namespace weft::cli {

/// Revises the step model's choice: by runs with free translation if those are quick, and so alike
/// on every engine. `scenario.run` must hold the network.
void choose_auto(Scenario& scenario, const RunOptions& options, CollectiveChoice& choice);

}  // namespace weft::cli
