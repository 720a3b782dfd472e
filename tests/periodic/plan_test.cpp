// Jobs' plans, the baselines, and the summary of a run.

#include "model/workload/periodic/plan.hpp"
#include "model/workload/periodic/baselines.hpp"

#include <gmock/gmock.h>

#include <set>

#include "model/workload/periodic/result.hpp"
#include "tests/refusal.hpp"

namespace weft::periodic {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Picoseconds kMs{1'000'000'000};
/// What a link carries in the default job's 9 ms.
constexpr std::uint64_t kPhaseBytes = 56'250'000;

Plan plan_of(const Settings& settings, const packet::Settings& network = {}) {
  validate(settings);
  return make_plan(settings, network, {network.links, {hosts_needed(settings)}}, 8);
}

/// Each as ten times its source plus its destination.
std::vector<unsigned> flows_of(const Plan& plan) {
  std::vector<unsigned> flows;
  flows.reserve(plan.flows.size());
  for (const Route& flow : plan.flows) {
    flows.push_back(10 * flow.source + flow.destination);
  }
  return flows;
}

Plan alone(Parallelism kind) { return plan_of({.jobs = 1, .parallelism = {kind}, .workers = 4}); }

TEST(Plan, TheDefaultJobsShareADumbbell) {
  const Plan plan = plan_of({});
  EXPECT_THAT(flows_of(plan), ElementsAre(2, 13));
  EXPECT_EQ(plan.jobs[1].start, Picoseconds(135'000'000));
  ASSERT_EQ(plan.jobs[1].phases.size(), 1);
  EXPECT_EQ(plan.jobs[1].phases[0].compute, kMs * 11);
  EXPECT_EQ(plan.jobs[1].phases[0].bytes, Bytes(kPhaseBytes));
}

TEST(Plan, EachParallelismHasItsFlowsAndPhases) {
  const Plan data = alone(Parallelism::kData);
  EXPECT_THAT(flows_of(data), ElementsAre(1, 12, 23, 30));
  EXPECT_EQ(data.jobs[0].phases.size(), 1);

  const Plan tensor = alone(Parallelism::kTensor);
  EXPECT_EQ(flows_of(tensor), flows_of(data));
  ASSERT_EQ(tensor.jobs[0].phases.size(), 4);
  EXPECT_EQ(tensor.jobs[0].phases[3].bytes, Bytes(kPhaseBytes / 4));
  EXPECT_EQ(tensor.jobs[0].phases[0].compute, tensor.jobs[0].phases[3].compute * 2);

  // Four of its flows cross the middle link each way.
  const Plan expert = alone(Parallelism::kExpert);
  EXPECT_THAT(flows_of(expert), ElementsAre(1, 12, 23, 30, 2, 13, 20, 31, 3, 10, 21, 32));
  EXPECT_EQ(expert.jobs[0].phases[0].bytes, Bytes(kPhaseBytes / 4 / 4));

  const Plan hybrid = alone(Parallelism::kHybrid);
  EXPECT_THAT(flows_of(hybrid), ElementsAre(1, 10, 23, 32, 2, 13, 20, 31));
  ASSERT_EQ(hybrid.jobs[0].phases.size(), 5);
  EXPECT_EQ(hybrid.jobs[0].phases[3].bytes, Bytes(kPhaseBytes / 2 / 4));
  EXPECT_EQ(hybrid.jobs[0].phases[4].first_flow, 4);
  EXPECT_EQ(hybrid.jobs[0].phases[4].bytes, Bytes(kPhaseBytes / 2 / 2));
}

TEST(Plan, PlacementGivesEveryWorkerItsOwnHost) {
  EXPECT_THAT(flows_of(plan_of({.placement = Placement::kPacked})), ElementsAre(1, 23));
  const Settings random{.jobs = 5, .placement = Placement::kRandom};
  std::set<unsigned> hosts;
  for (const Route& flow : plan_of(random).flows) {
    hosts.insert({flow.source, flow.destination});
  }
  EXPECT_EQ(hosts.size(), 10);
  EXPECT_NE(flows_of(plan_of(random)), flows_of(plan_of(random, {.seed = 2})));
}

TEST(Plan, ListsAreDealtInTurn) {
  const Plan plan = plan_of({.jobs = 3, .job_iteration = {kMs * 10, kMs * 30}});
  EXPECT_EQ(plan.jobs[1].ideal_iteration, kMs * 30);
  EXPECT_EQ(plan.jobs[2].ideal_iteration, kMs * 10);
}

TEST(Cassini, SpacesEqualJobsEvenlyAndLeavesUnrelatedJobsAlone) {
  Settings settings{.jobs = 6, .duty = 0.15, .baseline = Baseline::kCassini};
  Plan plan = plan_of(settings);
  plan_offsets(plan.jobs);
  for (unsigned job = 0; job < 6; ++job) {
    EXPECT_NEAR(ratio(plan.jobs[job].start, kMs * 20), job / 6.0, 0.003);
  }
  settings.placement = Placement::kPacked;
  plan = plan_of(settings);
  plan_offsets(plan.jobs);
  EXPECT_EQ(plan.jobs[5].start, Picoseconds(0));
}

TEST(Crux, FavoursTheJobThatComputesMostForEachByte) {
  const Plan plan = plan_of({.jobs = 4, .job_duty = {0.3, 0.1, 0.2}, .baseline = Baseline::kCrux});
  std::vector<unsigned> priorities;
  priorities.reserve(plan.jobs.size());
  for (const JobPlan& job : plan.jobs) {
    priorities.push_back(job.priority);
  }
  EXPECT_THAT(priorities, ElementsAre(5, 7, 6, 4));
  EXPECT_EQ(plan_of({.jobs = 36, .baseline = Baseline::kCrux}).jobs[35].priority, 0);
}

TEST(Plan, RefusesWhatCannotRun) {
  const auto refused = [](const Settings& settings) { return refusal([&] { plan_of(settings); }); };
  EXPECT_EQ(refused({.jobs = 0}), "jobs is 0; allowed: 1 to 1024");
  EXPECT_THAT(refused({.duty = 1.5}), HasSubstr("duty is 1.5"));
  EXPECT_THAT(refused({.job_duty = {0.1, 0}}), HasSubstr("job.duty is 0"));
  EXPECT_THAT(refused({.job_iterations = {1, 2, 3}}), HasSubstr("has 3 values"));
  EXPECT_THAT(refused({.parallelism = {}}), HasSubstr("job.parallelism"));
  EXPECT_THAT(refused({.parallelism = {Parallelism::kHybrid}}), HasSubstr("job.tensor_group"));
  EXPECT_THAT(refused({.parallelism = {Parallelism::kExpert}, .workers = 10}),
              HasSubstr("needs 9 flows"));
  EXPECT_THAT(refused({.iteration = kIterationRange.min,
                       .duty = 0.001,
                       .parallelism = {Parallelism::kTensor},
                       .layers = 128}),
              HasSubstr("less than a byte"));
}

TEST(Summary, GivesTheMeanThePercentileAndWhenTheJobsSettled) {
  JobResult job{
      .ideal_iteration = kMs * 10, .start = kMs, .iterations = std::vector(200, kMs * 10)};
  job.iterations[0] = kMs * 40;
  job.iterations[1] = kMs * 30;
  job.iterations[4] = kMs * 20;
  const Result result = summarize({job}, {});
  EXPECT_EQ(result.time, kMs * 2061);
  EXPECT_EQ(result.iteration.mean, Picoseconds(10'300'000'000));
  EXPECT_EQ(result.iteration.p99, kMs * 20);
  EXPECT_NEAR(result.slowdown, 1.03, 1e-9);
  EXPECT_EQ(result.final_slowdown, 1);
  EXPECT_EQ(result.settled_iteration, 6);

  job.iterations.back() = kMs * 11;
  EXPECT_EQ(summarize({job}, {}).settled_iteration, std::nullopt);
  EXPECT_NEAR(summarize({job}, {}).final_slowdown, 1.01, 1e-9);
}

TEST(Summary, AFastLastIterationAloneIsNotSettling) {
  JobResult job{.ideal_iteration = kMs * 10, .iterations = std::vector(20, kMs * 15)};
  job.iterations.back() = kMs * 10;
  EXPECT_EQ(summarize({job}, {}).settled_iteration, std::nullopt);
}

}  // namespace
}  // namespace weft::periodic
