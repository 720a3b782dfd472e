// Central schedulers that MLCC is compared with.
#pragma once

#include <span>

#include "model/core/progress.hpp"
#include "model/workload/periodic/plan.hpp"

namespace weft::periodic {

/// In the style of Cassini: delays each job's start by up to one iteration,
/// so that its phases overlap least with those of the earlier jobs that share its links.
void plan_offsets(std::span<JobPlan> jobs, const Progress& progress = {});

/// In the style of Crux: the more a job computes for each byte, the higher its
/// priority. Of two equal jobs, the earlier is higher.
void plan_priorities(std::span<JobPlan> jobs);

}  // namespace weft::periodic
