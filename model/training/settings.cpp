#include "model/training/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::training {
namespace {

template <typename Value>
void check_list(std::string_view setting, const std::vector<Value>& list, Range<Value> range,
                std::uint32_t jobs) {
  if (list.size() > jobs) {
    throw BadInput(fmt::format("{} has {} values; allowed: at most one for each of the {} jobs",
                               setting, list.size(), jobs));
  }
  for (const Value value : list) {
    check_range(setting, value, range);
  }
}

}  // namespace

void validate(const Settings& settings) {
  check_range("jobs", settings.jobs, kJobsRange);
  check_range("iteration", settings.iteration.peek(), kIterationRange);
  check_range("duty", settings.duty.peek(), kDutyRange);
  check_range("iterations", settings.iterations.peek(), kIterationsRange);
  check_list("job.iteration", settings.job_iteration, kIterationRange, settings.jobs);
  check_list("job.duty", settings.job_duty, kDutyRange, settings.jobs);
  check_list("job.iterations", settings.job_iterations, kIterationsRange, settings.jobs);
  check_list("job.arrival", settings.job_arrival, kArrivalRange, settings.jobs);
  check_range("the number of values of job.parallelism", settings.parallelism.size(),
              {1, settings.jobs});
  check_range("job.workers", settings.workers, kWorkersRange);
  check_range("job.layers", settings.layers.peek(), kLayersRange);
  check_range("job.tensor_group", settings.tensor_group.peek(), kWorkersRange);
  check_range("job.flows", settings.flows, kFlowsRange);
  check_range("job.stagger", settings.stagger.peek(), kShareRange);
  check_range("job.jitter", settings.jitter, kShareRange);
  check_range("straggler.chance", settings.straggler_chance, kShareRange);
  check_range("straggler.delay", settings.straggler_delay.peek(), kShareRange);
  check_range("background.load", settings.background_load, kShareRange);
  check_range("background.size", settings.background_size.peek(), kBackgroundSizeRange);

  if (std::ranges::count(settings.parallelism, Parallelism::kHybrid) > 0 &&
      (settings.workers % *settings.tensor_group != 0 ||
       settings.workers == *settings.tensor_group)) {
    throw BadInput(fmt::format(
        "job.workers is {} in a hybrid job; allowed: a multiple of "
        "job.tensor_group, which is {}, that makes two groups or more, such as job.workers={}",
        settings.workers, *settings.tensor_group, 2 * *settings.tensor_group));
  }
}

}  // namespace weft::training
