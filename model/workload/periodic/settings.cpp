#include "model/workload/periodic/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::periodic {

void validate(const Settings& settings) {
  check_declared(settings);
  for (const auto& [setting, values] : {std::pair("job.iteration", settings.job_iteration.size()),
                                        {"job.duty", settings.job_duty.size()},
                                        {"job.iterations", settings.job_iterations.size()},
                                        {"job.arrival", settings.job_arrival.size()}}) {
    if (values > settings.jobs) {
      throw BadInput(fmt::format("{} has {} values; allowed: at most one for each of the {} jobs",
                                 setting, values, settings.jobs));
    }
  }
  check_range("the number of values of job.parallelism", settings.parallelism.size(),
              {1, settings.jobs});
  if (std::ranges::count(settings.parallelism, Parallelism::kHybrid) > 0 &&
      (settings.workers % *settings.tensor_group != 0 ||
       settings.workers == *settings.tensor_group)) {
    throw BadInput(fmt::format(
        "job.workers is {} in a hybrid job; allowed: a multiple of "
        "job.tensor_group, which is {}, that makes two groups or more, such as job.workers={}",
        settings.workers, *settings.tensor_group, 2 * *settings.tensor_group));
  }
}

}  // namespace weft::periodic
