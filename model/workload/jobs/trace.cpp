// A job that replays Chakra traces in each iteration.

#include "model/workload/training.hpp"

namespace weft::workload {

std::optional<Workload> trace_job(const JobRequest& job) {
  const JobSettings& own = job.settings;
  if (!own.traces || own.transformer) {
    return std::nullopt;
  }
  job.check_has_no_phases("trace");
  if (own.traces->size() > 1) {
    job.check_ranks("trace", own.traces->size());
  }
  Workload workload = traced(*own.traces, job.ranks(), job.alignment);
  workload.owner = own.traces;
  return job.repeating(std::move(workload));
}

}  // namespace weft::workload
