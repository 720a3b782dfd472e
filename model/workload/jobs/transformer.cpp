// A job that trains a model, a step in each iteration.

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/workload/training.hpp"
#include "model/workload/transformer/step.hpp"

namespace weft::workload {

std::optional<Workload> transformer_job(const JobRequest& job) {
  const JobSettings& own = job.settings;
  if (!own.transformer) {
    return std::nullopt;
  }
  job.check_has_no_phases("model");
  try {
    if (!own.layout.batch || !own.layout.sequence || own.traces) {
      throw BadInput("a model needs a batch and a sequence, and takes no trace");
    }
    check_divides(own.layout, *own.transformer, job.ranks());
    Stages stages =
        TrainingStep(*own.transformer, own.layout, job.gpu, job.ranks(), job.seed).stages();
    return job.repeating(job.has_packets ? traced(for_each_gpu(stages), job.alignment)
                                         : folded(std::move(stages), job.alignment));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("job {}: {}", job.name, error.what()));
  }
}

}  // namespace weft::workload
