// What a run of training jobs measured.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/core/units.hpp"

namespace weft::periodic {

struct JobResult {
  Picoseconds ideal_iteration;
  Picoseconds start;  ///< From the start of the run.
  std::vector<Picoseconds> iterations;
};

/// Of some times. All 0 if there is none.
struct Summary {
  std::uint64_t count = 0;
  Picoseconds mean;
  Picoseconds p99;
};

struct Result {
  std::vector<JobResult> jobs;
  /// Until the last job ended.
  Picoseconds time;
  /// Over all iterations of all jobs.
  Summary iteration;
  /// The mean of iteration time over ideal: in all iterations, and in each job's last ten.
  double slowdown = 0;
  double final_slowdown = 0;
  /// Counted from 1: the first iteration from which the jobs' mean slowdown stays within 1.05.
  /// None unless `final_slowdown` is within that too.
  std::optional<std::uint32_t> settled_iteration;
  /// The background transfers' completion times.
  Summary background;
};

/// There is a job, and each has an iteration.
Result summarize(std::vector<JobResult> jobs, std::vector<Picoseconds> background);

}  // namespace weft::periodic
