// The operations of a run at flow fidelity, and one of them alone at packet fidelity.
#pragma once

#include <vector>

#include "sw/experiments/plan.hpp"

namespace weft::experiments {

/// The first exchange of each name, in order. With the jobs' results they have their times.
std::vector<Operation> operations_of(const Plan& plan,
                                     std::span<const cluster::JobResult> results = {});

/// For the operation that `setup.zoom` names: only its GPUs have blocks, each where it is in the
/// whole run. Throws `BadInput` if there is none, or it is too large.
Plan plan_zoom(const ClusterSetup& setup, const Plan& whole);

}  // namespace weft::experiments
