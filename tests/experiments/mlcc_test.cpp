#include "sw/experiments/mlcc.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "model/workload/periodic/plan.hpp"
#include "tb/nic_rtl.hpp"
#include "tests/refusal.hpp"

namespace weft::experiments {
namespace {

using driver::kMicrosecond;
using driver::kMillisecond;
using nic::Protocol;
using periodic::Parallelism;
using testing::HasSubstr;

MlccSettings scenario(Protocol protocol, const periodic::Settings& jobs,
                      const topology::LinkSettings& links = {}) {
  MlccSettings settings{.protocol = protocol, .training = jobs, .network = {.links = links}};
  derive_defaults(settings);
  return settings;
}

MlccResult run(const MlccSettings& settings, sysc::Engine engine = sysc::Engine::kModel) {
  sysc::Simulator simulator({.engine = engine});
  return run_mlcc(settings, simulator);
}

MlccSettings plain(MlccSettings settings) {
  settings.plain = true;
  return settings;
}

class EachProtocol : public testing::TestWithParam<Protocol> {};

INSTANTIATE_TEST_SUITE_P(Mlcc, EachProtocol,
                         testing::Values(Protocol::kReno, Protocol::kCubic, Protocol::kDctcp,
                                         Protocol::kDcqcn, Protocol::kSwift, Protocol::kHoma),
                         [](const auto& named) {
                           return std::string(
                               driver::kProtocolNames.at(static_cast<std::size_t>(named.param)));
                         });

TEST_P(EachProtocol, InterleavesTwoJobsButNotWithTheFactorReversed) {
  MlccSettings settings = scenario(GetParam(), {});
  const MlccResult with = run(settings);
  EXPECT_LT(with.training.final_slowdown, 1.05);

  const MlccResult without = run(plain(settings));
  EXPECT_GT(without.training.slowdown, 1.1 * with.training.slowdown);
  EXPECT_LE(2 * (with.network.marks + with.network.drops),
            without.network.marks + without.network.drops);
  EXPECT_GT(with.link_use, without.link_use);

  settings.training.iterations = 20;
  settings.mlcc = driver::reversed_job(GetParam());
  EXPECT_GT(run(settings).training.final_slowdown, 1.3);
}

TEST(Mlcc, InterleavesJobsWhoseAcksTheBlockMerges) {
  MlccSettings settings =
      scenario(Protocol::kDctcp, {.iterations = 25}, {.packet_size = Bytes(1500)});
  settings.clock = Hertz(100'000'000);
  const MlccResult result = run(settings);
  EXPECT_LT(result.training.final_slowdown, 1.05);
}

TEST_P(EachProtocol, InterleavesSixJobsOfFourFlows) {
  const MlccResult result =
      run(scenario(GetParam(), {.jobs = 6, .duty = 0.15, .iterations = 30, .flows = 4}));
  EXPECT_LT(result.training.final_slowdown, 1.05);
}

TEST(Mlcc, InterleavesSixteenDctcpJobsOnlyWithWindowsBelowOnePacket) {
  MlccSettings settings = scenario(Protocol::kDctcp, {.jobs = 16, .duty = 0.05, .iterations = 25});
  EXPECT_LT(run(settings).training.final_slowdown, 1.1);
  settings.mlcc.edit().paces_window = false;
  EXPECT_GT(run(settings).training.final_slowdown, 1.4);
}

TEST(MlDcqcn, NeedsAnIncreaseThatFollowsItsRateAmongManyJobs) {
  MlccSettings settings =
      scenario(Protocol::kDcqcn,
               {.jobs = 32, .iteration = kMillisecond * 40, .duty = 0.028, .iterations = 20});
  EXPECT_EQ(settings.network.switches.ecn_max, Bytes(200'000));
  EXPECT_EQ(*settings.network.transport.cnp_spacing, kMicrosecond * 50);
  const double adapting = run(settings).training.final_slowdown;
  EXPECT_LT(adapting, 1.25);
  settings.profile.edit().mlcc_least_increase = settings.profile.peek().mlcc_most_increase;
  EXPECT_GT(run(settings).training.final_slowdown, adapting + 0.1);
}

MlccSettings with_priorities(Protocol protocol, const periodic::Settings& jobs) {
  MlccSettings settings{.protocol = protocol, .priorities = true, .training = jobs};
  derive_defaults(settings);
  return settings;
}

TEST_P(EachProtocol, InterleavesSixteenJobsAtOnceWithPrioritiesAndLosesNothing) {
  const MlccResult result =
      run(with_priorities(GetParam(), {.jobs = 16, .duty = 0.05, .iterations = 16}));
  EXPECT_LT(result.training.final_slowdown, 1.05);
  EXPECT_EQ(result.network.drops, 0);
}

// Three small jobs alone ask for 1.2 times the link.
TEST(Priorities, AgeingKeepsALargeJobFromStarving) {
  MlccSettings settings = with_priorities(
      Protocol::kDctcp,
      {.jobs = 4,
       .duty = 0.4,
       .job_iteration = {kMillisecond, kMillisecond, kMillisecond, kMillisecond * 8},
       .job_iterations = {150, 150, 150, 5}});
  const auto longest = [](const MlccSettings& chosen) {
    return std::ranges::max(run(chosen).training.jobs[3].iterations);
  };
  EXPECT_LT(longest(settings), kMillisecond * 8 * 6);
  settings.profile.edit().mlcc_patience = driver::kMegabit;
  EXPECT_GT(longest(settings), kMillisecond * 8 * 12);
}

TEST(Priorities, HelpUnequalJobsAtBothFidelities) {
  const periodic::Settings jobs{
      .jobs = 3,
      .duty = 0.25,
      .job_iteration = {kMillisecond * 7, kMillisecond * 10, kMillisecond * 13},
      .job_iterations = {57, 40, 31}};
  for (const bool flows : {false, true}) {
    const auto slowdown = [&](MlccSettings settings) {
      settings.flows_only = flows;
      return run(settings).training.slowdown;
    };
    EXPECT_LT(slowdown(with_priorities(Protocol::kDctcp, jobs)) + 0.02,
              slowdown(scenario(Protocol::kDctcp, jobs)));
  }
}

TEST(StockDcqcn, InterleavesTwoJobsWithTheTimerFactorButNotWithThePapers) {
  MlccSettings settings{.protocol = Protocol::kDcqcn, .training = {.iterations = 25}};
  derive_defaults(settings);
  settings.mlcc.edit() = {.slope = 1.067, .intercept = 0.267, .scales_increase = true};
  EXPECT_GT(run(settings).training.final_slowdown, 1.2);
  settings.mlcc = driver::dcqcn_timer_job();
  EXPECT_LT(run(settings).training.final_slowdown, 1.05);
}

TEST_P(EachProtocol, GivesTheModelsResultInLockstep) {
  MlccSettings settings = scenario(
      GetParam(), {.iteration = kMicrosecond * 400, .iterations = 3, .background_load = 0.1});
  settings.training.background_size = Bytes(20'000);
  settings.network.switches.buffer = Bytes(40'000);
  settings.nic = nic::named_config("tiny");
  settings.clock = Hertz(100'000'000);
  settings.anneal = true;
  settings.annealing.edit().period = 1;
  if (!tb::nic_rtl_is_built(settings.nic)) {
    GTEST_SKIP() << "the RTL of tiny is not built";
  }
  const MlccResult model = run(settings);
  const MlccResult lockstep = run(settings, sysc::Engine::kLockstep);
  EXPECT_GT(model.network.marks + model.network.drops, 0);
  for (std::size_t job = 0; job < 2; ++job) {
    EXPECT_EQ(lockstep.training.jobs[job].iterations, model.training.jobs[job].iterations);
  }
  EXPECT_EQ(lockstep.training.background.mean, model.training.background.mean);
  EXPECT_EQ(lockstep.link_use, model.link_use);
  EXPECT_EQ(lockstep.counters, model.counters);
}

// The fluid model shares the link exactly in proportion to F. Swift favours the larger F a little
// more, which adds up when the jobs start close together.
TEST(Mlcc, MovesTwoJobsApartAsTheFluidModelSays) {
  constexpr double kPhase = 90;
  for (const unsigned apart : {45, 70}) {
    MlccSettings settings = scenario(Protocol::kSwift, {.iteration = kMillisecond * 200,
                                                        .iterations = 1,
                                                        .job_arrival = {{}, kMillisecond * apart},
                                                        .stagger = 0,
                                                        .jitter = 0});
    settings.mlcc.edit() = {
        .slope = 1.75, .intercept = 0.25, .scales_increase = true, .max_bytes = Bytes(562'500'000)};
    const auto shift = [](const MlccSettings& chosen) {
      const std::vector<periodic::JobResult> jobs = run(chosen).training.jobs;
      return ratio(jobs[1].iterations[0], kMillisecond) -
             ratio(jobs[0].iterations[0], kMillisecond);
    };
    const double fluid = 1.75 * apart * (kPhase - apart) / (0.25 * kPhase + 1.75 * apart);
    EXPECT_NEAR(shift(settings), fluid, 0.15 * fluid) << apart;
    EXPECT_NEAR(shift(plain(settings)), 0, 0.2 * fluid) << apart;
  }
}

// Homa's ACKs pass the queues. Those of the others wait behind the job's own data.
TEST(Jobs, OneAloneTakesItsIdealIterationInEveryParallelism) {
  for (const Parallelism kind : {Parallelism::kSingle, Parallelism::kData, Parallelism::kTensor,
                                 Parallelism::kExpert, Parallelism::kHybrid}) {
    const MlccResult result = run(scenario(Protocol::kHoma, {.jobs = 1,
                                                             .iterations = 2,
                                                             .parallelism = {kind},
                                                             .workers = 4,
                                                             .flows = 2,
                                                             .jitter = 0}));
    EXPECT_GT(result.training.slowdown, 1);
    EXPECT_EQ(result.training.settled_iteration, 1);
  }
}

TEST(Jobs, UnequalOnesArriveAndLeave) {
  const MlccResult result =
      run(scenario(Protocol::kDctcp, {.job_iteration = {kMillisecond * 4, kMillisecond * 2},
                                      .job_duty = {0.25, 0.5},
                                      .job_iterations = {3, 5},
                                      .job_arrival = {{}, kMillisecond * 20},
                                      .stagger = 0}));
  EXPECT_EQ(result.training.jobs[0].iterations.size(), 3);
  EXPECT_EQ(result.training.jobs[1].iterations.size(), 5);
  EXPECT_NEAR(ratio(result.training.time, kMillisecond), 30, 0.1);
  EXPECT_NEAR(result.link_use, 8.0 / 30, 0.002);
}

TEST(Jobs, StragglersLoseTheirShareOfSomeIterations) {
  const MlccResult result = run(scenario(
      Protocol::kHoma, {.jobs = 1, .duty = 0.001, .iterations = 1000, .straggler_chance = 0.25}));
  int late = 0;
  for (const Picoseconds time : result.training.jobs[0].iterations) {
    const double lost = ratio(time, kMillisecond * 20) - 1;
    EXPECT_TRUE(lost < 0.002 || (lost > 0.049 && lost < 0.102)) << lost;
    late += lost > 0.002 ? 1 : 0;
  }
  EXPECT_NEAR(late, 250, 45);
}

TEST(Jobs, BackgroundTransfersOfferTheirLoadAndAreTimed) {
  const MlccResult result = run(scenario(Protocol::kHoma, {.jobs = 1,
                                                           .duty = 0.001,
                                                           .iterations = 10,
                                                           .background_load = 0.02,
                                                           .background_size = Bytes(40'960)}));
  EXPECT_NEAR(static_cast<double>(result.training.background.count), 0.02 * 0.2 * 6.25e9 / 40'960,
              80);
  // A round trip, nine more packet times, and some jitter.
  EXPECT_NEAR(ratio(result.training.background.mean, kMicrosecond), 18.6, 0.5);
}

TEST(Jobs, AnnealingShakesOnlyJobsThatAreSlow) {
  const auto waits = [](std::uint32_t jobs) {
    MlccSettings settings = plain(scenario(
        Protocol::kSwift, {.jobs = jobs, .iteration = kMillisecond * 4, .iterations = 40}));
    settings.anneal = true;
    settings.annealing.edit().period = 2;
    return run(settings).annealing_waits;
  };
  EXPECT_EQ(waits(1), 0);
  EXPECT_GT(waits(3), 5);
}

TEST(Baselines, BothInterleaveJobsWithoutMlcc) {
  const auto slowdown = [](periodic::Baseline baseline) {
    return run(plain(scenario(Protocol::kSwift,
                              {.jobs = 3, .duty = 0.3, .iterations = 4, .baseline = baseline})))
        .training.slowdown;
  };
  EXPECT_GT(slowdown(periodic::Baseline::kNone), 1.25);
  EXPECT_LT(slowdown(periodic::Baseline::kCassini), 1.005);
  EXPECT_LT(slowdown(periodic::Baseline::kCrux), 1.15);
}

TEST(Mlcc, RunsOnAFatTreeAndRepeatsItselfForASeed) {
  MlccSettings settings = scenario(Protocol::kDcqcn,
                                   {.jobs = 36,
                                    .iteration = kMillisecond,
                                    .duty = 0.2,
                                    .iterations = 1,
                                    .parallelism = {Parallelism::kData},
                                    .workers = 8},
                                   {.shape = "fat-tree", .oversubscription = 4});
  const MlccResult result = run(settings);
  EXPECT_EQ(result.network.packets, 288 * 306);
  EXPECT_GT(result.training.slowdown, 1.5);
  EXPECT_EQ(run(settings).training.iteration.mean, result.training.iteration.mean);
  ++settings.network.seed;
  EXPECT_NE(run(settings).training.iteration.mean, result.training.iteration.mean);
}

TEST(Mlcc, ReportsProgressWithoutChangingTheResult) {
  const MlccSettings settings = scenario(Protocol::kReno, {.iterations = 2});
  std::vector<double> shares;
  sysc::Simulator simulator({});
  const MlccResult result =
      run_mlcc(settings, simulator, [&](double share) { shares.push_back(share); });
  ASSERT_GT(shares.size(), 20);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
  EXPECT_EQ(result.training.time, run(settings).training.time);
}

TEST(Mlcc, RefusesWhatCannotRun) {
  const auto refused = [](const MlccSettings& settings) { return refusal([&] { run(settings); }); };
  EXPECT_THAT(refused({.protocol = Protocol::kFixed}), HasSubstr("allowed: reno"));
  EXPECT_THAT(refused({.nic = {.flows = 4, .jobs = 2, .protocols = 1}}), HasSubstr("leaves out"));
  EXPECT_THAT(refused({.clock = Hertz(0)}), HasSubstr("nic.clock"));
  EXPECT_THAT(refused({.training = {.workers = 1024, .background_load = 0.1}}),
              HasSubstr("allowed: 2 to 2048"));
  EXPECT_THAT(refused({.nic = nic::named_config("tiny"), .training = {.flows = 4}}),
              HasSubstr("nic.flows, which is 3"));
  EXPECT_THAT(
      refused({.protocol = Protocol::kHoma, .training = {.baseline = periodic::Baseline::kCrux}}),
      HasSubstr("its own priorities"));
}

}  // namespace
}  // namespace weft::experiments
