// Runs one workload that has the cluster to itself, and measures what translation costs it.
#pragma once

#include "sw/experiments/plan.hpp"

namespace weft::experiments {

struct AloneResult {
  CollectiveResult fabric;
  cluster::JobResult job;
};

/// Rank r is GPU r.
Plan plan_alone(const ClusterSetup& setup, workload::Workload workload);

/// Its time with free translation, from a run aside.
Picoseconds ideal_time(const ClusterSetup& setup, const Plan& plan, const Platform& platform);

/// Proves its programs, and runs it with free translation and then through the Link MMUs.
/// Throws `CheckFailed`.
AloneResult run_alone(const ClusterSetup& setup, const Plan& plan, const Platform& platform,
                      const Progress& progress);

}  // namespace weft::experiments
