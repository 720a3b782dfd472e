// How often jobs that fail should write a checkpoint.
#pragma once

#include <cstdint>
#include <vector>

namespace weft::checkpoint {

/// Equal jobs, whose failures come at random. All times have one unit.
struct Failures {
  double write = 0;    ///< Of a checkpoint, at a throughput of 1.
  double mtbf = 0;     ///< Of each job.
  double restart = 0;  ///< Before it goes on from its last checkpoint.
  std::uint32_t jobs = 1;
  std::vector<double> throughput{1};  ///< As `Fleet::throughput`.
};

struct Goodput {
  double interval = 0;    ///< The work between two checkpoints.
  double write_time = 0;  ///< Its mean, among the other jobs' writes.
  double share = 0;       ///< Of a job's time, that is work which it keeps.
};

Goodput goodput_at(const Failures& failures, double interval);
Goodput best_goodput(const Failures& failures);

}  // namespace weft::checkpoint
