// The best interval, against Young, Daly and a plain simulation.

#include "model/checkpoint/goodput.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "model/core/draws.hpp"

namespace weft::checkpoint {
namespace {

TEST(Goodput, OneJobAgreesWithYoungAndDaly) {
  for (const double write : {1.0, 60.0, 600.0, 6000.0}) {
    const double mtbf = 86'400;
    const double root = std::sqrt(write / (2 * mtbf));
    const double young = std::sqrt(2 * write * mtbf);
    const double daly = young * (1 + root / 3 + root * root / 9) - write;
    const double found = best_goodput({write, mtbf, 300}).interval;
    EXPECT_NEAR(found / daly, 1, 1e-3) << write;
    EXPECT_NEAR(found / young, 1, root) << write;
  }
}

/// Steps through time. The work between two checkpoints varies a little, as real work does.
double simulated_goodput(const Failures& failures, double interval) {
  constexpr double kTick = 1;
  constexpr unsigned kTicks = 2'000'000;
  struct Job {
    double until_write;
    double to_write;
  };
  std::vector<Job> jobs(failures.jobs, {interval, failures.write});
  Draws draws(1, 0);
  double kept = 0;
  for (unsigned tick = 0; tick < kTicks; ++tick) {
    const auto writers = std::ranges::count_if(jobs, [](Job job) { return job.until_write <= 0; });
    for (Job& job : jobs) {
      if (draws.uniform() < kTick / failures.mtbf) {
        job = {failures.restart + interval, failures.write};
      } else if (job.until_write > 0) {
        job.until_write -= kTick;
      } else if (job.to_write -= kTick / static_cast<double>(writers); job.to_write <= 0) {
        kept += interval;
        job = {interval * (0.8 + 0.4 * draws.uniform()), failures.write};
      }
    }
  }
  return kept / (kTick * kTicks * failures.jobs);
}

TEST(Goodput, JobsThatShareStorageKeepWhatASimulationKeeps) {
  const Failures alone{60, 20'000, 200};
  const Failures many{60, 20'000, 200, 24};
  const Goodput best = best_goodput(many);
  EXPECT_NEAR(best.share, simulated_goodput(many, best.interval), 0.01);
  EXPECT_GT(best.interval, 1.3 * best_goodput(alone).interval);
  // A model without contention would be caught.
  EXPECT_GT(goodput_at(alone, best.interval).share, best.share + 0.015);
  EXPECT_LT(simulated_goodput(many, best_goodput(alone).interval), best.share - 0.02);
}

}  // namespace
}  // namespace weft::checkpoint
