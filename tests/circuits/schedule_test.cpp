#include "model/circuits/schedule.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "model/circuits/bounds.hpp"
#include "model/circuits/checker.hpp"
#include "model/circuits/scale.hpp"
#include "tests/circuits/oracles.hpp"
#include "tests/refusal.hpp"

namespace weft::ocs {
namespace {

/// Of a schedule that must be legal, cover the demand and respect the bound.
double checked_makespan(const Problem& problem, Algorithm algorithm, Datapath datapath = {}) {
  const Schedule found = schedule(problem, algorithm, datapath);
  EXPECT_EQ(refusal<CheckFailed>([&] { check_schedule(problem, found); }), "accepted");
  const double makespan = makespan_of(found, problem.delta);
  EXPECT_GE(makespan, lower_bound(problem) * (1 - 1e-12));
  return makespan;
}

Demand filled(unsigned ports, double entry) {
  Demand demand(ports);
  std::ranges::fill(demand.entries(), entry);
  return demand;
}

/// Sparse or dense, with entries of one size or of very many, and delta from none to huge.
Problem random_problem(Draws& draws) {
  const unsigned ports = 1 + draws.below(7);
  const double density = draws.uniform();
  Problem problem{random_demand(ports, density, draws.below(2) == 0 ? 3 : 1000, draws)};
  const unsigned spread = draws.below(3) * 20;
  for (double& entry : problem.demand.entries()) {
    entry = std::ldexp(entry / 3, -static_cast<int>(draws.below(spread)));
  }
  problem.switches = 1 + draws.below(9);
  const int exponent = static_cast<int>(draws.below(16)) - 12;
  problem.delta = exponent == -12 ? 0 : std::ldexp(heaviest_line(problem.demand), exponent);
  return problem;
}

class EveryAlgorithm : public testing::TestWithParam<Algorithm> {
 protected:
  static double makespan(const Problem& problem) { return checked_makespan(problem, GetParam()); }
};

TEST_P(EveryAlgorithm, PlaysNothingForAllZeros) {
  EXPECT_EQ(schedule({Demand(5), 3, 2}, GetParam()), Schedule(3));
  EXPECT_EQ(schedule({Demand(1), 1, 0}, GetParam()), Schedule(1));
}

TEST_P(EveryAlgorithm, SharesOneEntryBetweenTheSwitches) {
  EXPECT_EQ(makespan({matrix({{0, 12}, {0, 0}}), 1, 1}), 13);
  EXPECT_EQ(makespan({matrix({{0, 12}, {0, 0}}), 2, 1}), 7);
}

TEST_P(EveryAlgorithm, TakesOnePort) { EXPECT_EQ(makespan({matrix({{12}}), 4, 1}), 4); }

TEST_P(EveryAlgorithm, PlaysADiagonalInOneSlot) {
  EXPECT_EQ(makespan({matrix({{8, 0, 0}, {0, 8, 0}, {0, 0, 8}}), 1, 2}), 10);
}

TEST_P(EveryAlgorithm, UsesMoreSwitchesThanTheDegree) {
  EXPECT_LT(makespan({matrix({{64, 32}, {32, 64}}), kMostSwitches, 0.125}), 4);
}

TEST_P(EveryAlgorithm, SkipsEmptyRows) {
  EXPECT_EQ(makespan({matrix({{0, 0, 0}, {3, 5, 4}, {0, 0, 0}}), 1, 1}), 15);
}

TEST_P(EveryAlgorithm, MeetsTheBoundWithEqualEntries) {
  EXPECT_EQ(makespan({filled(6, 5), 1, 1}), 36);
  EXPECT_LE(makespan({filled(8, 5), 4, 1}), GetParam() == Algorithm::kLess ? 24 : 12);
}

TEST_P(EveryAlgorithm, BalancesTheSwitchesWithNoDelta) {
  EXPECT_NEAR(makespan({matrix({{9, 1}, {1, 9}}), 3, 0}), 10.0 / 3, 1e-4);
}

TEST_P(EveryAlgorithm, PaysNoSpareDeltaWhenItIsFarAboveTheDemand) {
  for (const double delta : {1e9, kMostDelta}) {
    EXPECT_NEAR(makespan({matrix({{1, 2}, {3, 4}}), 1, delta}) / delta, 2, 1e-5);
    EXPECT_LT(makespan({matrix({{1, 2, 9}, {3, 4, 1}, {7, 7, 2}}), 2, delta}) / delta, 3.01);
  }
}

TEST_P(EveryAlgorithm, CoversTheLargestAndTheSmallestEntries) {
  constexpr double kLeast = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(makespan({filled(4, kMostDemand), 1, 0}), 4 * kMostDemand);
  EXPECT_EQ(makespan({filled(4, kLeast), 1, 0}), 4 * kLeast);
  EXPECT_LT(makespan({filled(2, kLeast), 1, 1}), 2.001);
  EXPECT_LT(makespan({matrix({{kMostDemand - 1, kLeast}, {1, 0.1}}), 3, 1}), 0.34 * kMostDemand);
}

TEST_P(EveryAlgorithm, RefusesABadProblem) {
  EXPECT_THAT(refusal([] {
                schedule({matrix({{-1}}), 1, 0}, GetParam());
              }),
              testing::HasSubstr("is -1"));
}

TEST_P(EveryAlgorithm, CoversRandomProblemsAndRepeatsItself) {
  Draws draws(1, 0);
  for (unsigned trial = 0; trial < (GetParam() == Algorithm::kBest ? 40 : 1000); ++trial) {
    SCOPED_TRACE(trial);
    const Problem problem = random_problem(draws);
    makespan(problem);
    if (trial % 10 == 0) {
      EXPECT_EQ(schedule(problem, GetParam()), schedule(problem, GetParam()));
    }
  }
}

TEST_P(EveryAlgorithm, TakesTheMostPorts) {
  Draws draws(2, 0);
  Problem problem{Demand(kMostPorts), 2, 50};
  for (unsigned input = 0; input < kMostPorts; ++input) {
    problem.demand.at(input, kMostPorts - 1 - input) = 100 + draws.below(10);
    problem.demand.at(input, input) = 100 + draws.below(10);
  }
  EXPECT_LT(makespan(problem), 2 * lower_bound(problem));
}

INSTANTIATE_TEST_SUITE_P(, EveryAlgorithm, testing::ValuesIn(kAlgorithms), [](const auto& test) {
  return std::string(kAlgorithmNames.at(test.index));
});

TEST(Spectra, StopsEqualizingWhenASwitchIsFull) {
  const Problem problem{matrix({{1000}}), 3, 0};
  EXPECT_EQ(checked_makespan(problem, Algorithm::kSpectra, {.slots = 1}), 500);
  EXPECT_LT(checked_makespan(problem, Algorithm::kSpectra), 334);
}

TEST(Spectra, RoundsToTheDatapath) {
  EXPECT_EQ(checked_makespan({matrix({{97}}), 1, 1}, Algorithm::kSpectra, {.demand_bits = 4}), 105);
}

TEST(Best, IsNeverWorseThanSpectraOnAnyDatapath) {
  Draws draws(3, 0);
  for (unsigned trial = 0; trial < 40; ++trial) {
    const Problem problem = random_problem(draws);
    const Datapath datapath{4 + draws.below(17), problem.demand.ports() + draws.below(4)};
    EXPECT_LE(checked_makespan(problem, Algorithm::kBest, datapath),
              checked_makespan(problem, Algorithm::kSpectra, datapath))
        << "trial " << trial;
  }
}

TEST(Best, MatchesBruteForceOnSmallMatrices) {
  Draws draws(4, 0);
  for (unsigned trial = 0; trial < 60; ++trial) {
    const unsigned ports = 2 + trial % 2;
    const Problem problem{random_demand(ports, 0.7, ports == 3 ? 4 : 12, draws), 1 + draws.below(3),
                          static_cast<double>(draws.below(3))};
    EXPECT_LE(checked_makespan(problem, Algorithm::kBest), shortest_whole_makespan(problem) * 1.001)
        << "trial " << trial;
  }
}

}  // namespace
}  // namespace weft::ocs
