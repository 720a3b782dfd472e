// Central schedulers that MLCC is compared with.
#pragma once

#include <span>

#include "model/training/plan.hpp"

namespace weft::training {

/// After Cassini (Rajasekaran et al., NSDI 2024): delays each job's start by up to one iteration,
/// so that its phases overlap least with those of the earlier jobs that share its links.
void plan_offsets(std::span<JobPlan> jobs);

/// After Crux (Cao et al., SIGCOMM 2024): the more a job computes for each byte, the higher its
/// priority. Of two equal jobs, the earlier is higher.
void plan_priorities(std::span<JobPlan> jobs);

}  // namespace weft::training
