// The vectors and claims of docs/studies/checkpoint.md.
#include <gtest/gtest.h>

#include <algorithm>

#include "bench/checkpoint/measures.hpp"
#include "model/checkpoint/phases.hpp"
#include "tests/checkpoint/fleets.hpp"

namespace weft::checkpoint {
namespace {

using Rows = std::vector<Fractions>;

Fleet ten_and_two(Fractions starts, std::uint32_t cycles) {
  return {.starts = std::move(starts), .compute = {10}, .write = {2}, .cycles = cycles};
}

Fractions pair(const Fraction& first, const Fraction& second) { return {first, second}; }

Rows starts_by_cycle(const Fleet& fleet) {
  const Outcome outcome = run_exact(fleet);
  Rows rows;
  for (std::uint32_t cycle = 0; cycle < fleet.cycles; ++cycle) {
    rows.push_back(exact_starts(outcome, cycle));
  }
  return rows;
}

TEST(CheckpointVectors, APair) {
  EXPECT_EQ(starts_by_cycle(ten_and_two(pair(0, {1, 2}), 3)),
            (Rows{pair(0, {1, 2}), pair({27, 2}, 14), pair(27, {55, 2})}));
}

TEST(CheckpointVectors, APairUnderACap) {
  Fleet fleet = ten_and_two(pair(0, {1, 2}), 3);
  fleet.cap = Fraction(3, 2);
  EXPECT_EQ(starts_by_cycle(fleet),
            (Rows{pair(0, {1, 2}), pair({50, 3}, {103, 6}), pair({100, 3}, {203, 6})}));
}

TEST(CheckpointVectors, ThreeJobs) {
  const Outcome outcome = run_exact(ten_and_two({0, {1, 4}, {1, 2}}, 5));
  EXPECT_EQ(exact_starts(outcome, 1), (Fractions{{123, 8}, {127, 8}, 16}));
  EXPECT_EQ(exact_gaps(outcome), (Rows{pair({1, 4}, {1, 4}), pair({1, 2}, {1, 8}), pair(1, {1, 16}),
                                       pair(2, {1, 32}), pair({127, 32}, {1, 32})}));
}

TEST(CheckpointVectors, ThreeJobsOnStorageThatGrows) {
  Fleet fleet = ten_and_two({0, {1, 4}, {1, 2}}, 3);
  fleet.throughput = {1, {3, 2}, 2};
  EXPECT_EQ(exact_gaps(run_exact(fleet)),
            (Rows{pair({1, 4}, {1, 4}), pair({1, 3}, {3, 16}), pair({4, 9}, {9, 64})}));
}

TEST(CheckpointVectors, ThreeJobsUnderACap) {
  Fleet fleet = ten_and_two({0, {1, 8}, {1, 4}}, 2);
  fleet.cap = 1;
  EXPECT_EQ(starts_by_cycle(fleet),
            (Rows{{0, {1, 4}, {3, 8}}, {{1101, 32}, {1133, 32}, {567, 16}}}));
}

TEST(CheckpointVectors, UnequalDrawsUnderACapHalveTheGap) {
  Fleet fleet = ten_and_two(pair(0, 1), 40);
  fleet.compute = pair(10, 5);
  fleet.draw = pair(1, 2);
  fleet.cap = 2;
  Fraction gap = 1;
  for (const Fractions& gaps : exact_gaps(run_exact(fleet))) {
    EXPECT_EQ(gaps.front(), gap);
    gap = gap / 2;
  }
}

TEST(CheckpointClaims, TheGapOfTwoIdenticalJobsNeverChanges) {
  Draws draws(1, 0);
  for (int i = 0; i < 300; ++i) {
    const Rows gaps = exact_gaps(run_exact(identical_fleet(draws, 2, 12)));
    EXPECT_EQ(gaps, Rows(12, gaps.front())) << "fleet " << i;
  }
}

/// What each gap is multiplied by in the first cycle, from starts so close that all writes overlap.
Fractions gap_factors(Draws& draws, Fleet fleet) {
  Fraction start = 0;
  for (Fraction& next : fleet.starts) {
    next = start = start + twelfths(draws, 1) / 1'000'000;
  }
  const Rows gaps = exact_gaps(run_exact(fleet));
  Fractions factors;
  std::ranges::transform(gaps.at(1), gaps.at(0), std::back_inserter(factors), std::divides());
  return factors;
}

TEST(CheckpointClaims, WhileAllWritesOverlapEachGapHasItsFactorAndTheirProductIsOne) {
  Draws draws(2, 0);
  for (int i = 0; i < 200; ++i) {
    const std::uint32_t jobs = 2 + draws.below(9);
    const Fleet fleet = identical_fleet(draws, jobs, 2);
    const auto f = [&](std::uint32_t n) { return for_writers(fleet.throughput, n); };
    const auto g = [&](std::uint32_t n) {
      return std::min<Fraction>(1, fleet.cap.value_or(n) / n);
    };
    const Fractions factors = gap_factors(draws, fleet);
    Fraction product = 1;
    for (std::uint32_t j = 1; j < jobs; ++j) {
      EXPECT_EQ(factors[j - 1], Fraction(jobs - j, j) * f(j) / f(jobs - j) * g(j) / g(jobs - j))
          << "fleet " << i << ", gap " << j;
      product = product * factors[j - 1];
    }
    EXPECT_EQ(product, 1);
  }
}

TEST(CheckpointClaims, SynchronyIsUnstableInAlmostHalfOfItsDirections) {
  Draws draws(3, 0);
  for (std::uint32_t jobs = 2; jobs <= 33; ++jobs) {
    Fleet fleet = identical_fleet(draws, jobs, 2);
    fleet.throughput.resize(1);
    fleet.cap.reset();
    const auto grows = [](const Fraction& factor) { return factor > 1; };
    EXPECT_EQ(std::ranges::count_if(gap_factors(draws, fleet), grows), (jobs + 1) / 2 - 1);
  }
}

TEST(CheckpointClaims, TheFiringOrderOfIdenticalJobsIsFrozen) {
  Draws draws(4, 0);
  for (int i = 0; i < 100; ++i) {
    const Fleet fleet = identical_fleet(draws, 3 + draws.below(8), 30);
    EXPECT_EQ(phases_of(run_exact(fleet)).order_changes, 0) << "fleet " << i;
  }
  Fleet overtaken = ten_and_two(pair(0, 3), 30);
  overtaken.compute = pair(10, 9);
  EXPECT_EQ(phases_of(run_exact(overtaken)).order_changes, 1);
}

TEST(CheckpointClaims, AStaggerWithoutCollisionsLastsAndNeedsRoomForAllOtherWrites) {
  Draws draws(5, 0);
  for (int i = 0; i < 100; ++i) {
    const std::uint32_t jobs = 2 + draws.below(10);
    const Fraction write = twelfths(draws, 3);
    Fleet fleet{.write = {write}, .cycles = 30};
    Fraction period = 0;
    while (fleet.jobs() < jobs) {
      fleet.starts.push_back(period);
      period = period + write + Fraction(draws.below(3), 7);
    }
    fleet.compute = {period - write};
    const Outcome outcome = run_exact(fleet);
    EXPECT_FALSE(outcome.first_collision) << "fleet " << i;
    EXPECT_EQ(exact_gaps(outcome).back(), exact_gaps(outcome).front());

    fleet.compute = {write * (jobs - 1) - Fraction(1, 1000)};
    EXPECT_TRUE(run_exact(fleet).first_collision) << "fleet " << i;
  }
}

TEST(CheckpointClaims, AFleetThatCollidesNeverReachesAStagger) {
  int collided = 0;
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    const Fleet fleet = random_fleet(3 + seed % 5, {1, 2}, 60, seed);
    const Outcome outcome = run_exact(fleet);
    if (!outcome.first_collision) {
      continue;
    }
    ++collided;
    Fractions last = exact_starts(outcome, 58);
    std::ranges::copy(exact_starts(outcome, 59), std::back_inserter(last));
    std::ranges::sort(last);
    const auto overlap = [&](const Fraction& a, const Fraction& b) {
      return b - a < fleet.write.front();
    };
    EXPECT_NE(std::ranges::adjacent_find(last, overlap), last.end()) << "seed " << seed;
  }
  EXPECT_GT(collided, 50);
}

TEST(CheckpointClaims, BurstsAreHeavierThanWithIndependentPhases) {
  const Bursts shares = bursts(16, {64, 100}, 6, 100);
  EXPECT_NEAR(shares.measured, 0.014, 0.004);
  EXPECT_NEAR(shares.independent, 0.0009, 0.0004);
}

TEST(CheckpointClaims, UnequalComputeOrWriteAloneDoesNotLockAPairUnderACap) {
  // In a single cycle a nudge can move both starts alike.
  const auto late_separation = [](const Fleet& fleet) {
    const std::vector<double> distances = separation(fleet);
    return mean({distances.end() - 500, distances.end()});
  };
  Draws draws(6, 0);
  for (int i = 0; i < 100; ++i) {
    Fleet fleet = ten_and_two(pair(0, twelfths(draws, 10) - Fraction(1, 101)), 3000);
    Fractions& unequal = i % 2 == 0 ? fleet.compute : fleet.write;
    unequal.push_back(unequal.front() * (1 + twelfths(draws, 1) / 7));
    fleet.cap = 1 + Fraction(draws.below(4), 4);
    EXPECT_GT(late_separation(fleet), 0.1) << "fleet " << i;
  }
  Fleet locked = ten_and_two(pair(0, 1), 3000);
  locked.compute = pair(10, 5);
  locked.draw = pair(1, 2);
  locked.cap = 2;
  EXPECT_LT(late_separation(locked), 0.001);
}

}  // namespace
}  // namespace weft::checkpoint
