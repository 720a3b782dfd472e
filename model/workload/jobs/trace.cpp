// A job that replays Chakra traces in each iteration.

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/workload/training.hpp"

namespace weft::workload {

std::optional<Workload> trace_job(const JobRequest& job) {
  const JobSettings& own = job.settings;
  if (!own.traces) {
    return std::nullopt;
  }
  if (own.compute != JobSettings().compute || own.alltoall_size || own.shares || own.written ||
      own.allreduce_size + own.checkpoint_size > Bytes(0)) {
    throw BadInput(fmt::format(
        "job.{}.trace is the whole of an iteration; allowed beside it: no compute, collective, "
        "program or checkpoint",
        job.name));
  }
  if (own.traces->size() > 1) {
    job.check_ranks("trace", own.traces->size());
  }
  Workload workload = traced(*own.traces, job.ranks(), job.alignment);
  workload.owner = own.traces;
  workload.iterations = own.iterations;
  return workload;
}

}  // namespace weft::workload
