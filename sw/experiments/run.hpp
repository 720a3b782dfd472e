// Takes a plan through all that its result needs: proofs, measures, the run itself and a zoom.
#pragma once

#include "sw/experiments/plan.hpp"

namespace weft::experiments {

/// For a workload that has the cluster to itself. Rank r is GPU r.
Plan plan_alone(const ClusterSetup& setup, workload::Workload workload);

/// Its time with free translation, from a run aside.
Picoseconds ideal_time(const ClusterSetup& setup, Plan plan, const Platform& platform);

/// These throw `CheckFailed`, or `BadInput` for a zoom before anything runs.
ClusterResult run_jobs(const ClusterSetup& setup, Plan plan, const Platform& platform,
                       const Progress& progress);
/// For one job, with its ideal time.
CollectiveResult run_alone(const ClusterSetup& setup, Plan plan, const Platform& platform,
                           const Progress& progress);

}  // namespace weft::experiments
