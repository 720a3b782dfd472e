#include "sw/driver/nic_annealer.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "tests/refusal.hpp"

namespace weft::driver {
namespace {

constexpr std::uint32_t kIdealTicks = 1000;
constexpr Picoseconds kIdeal = kJobTick * kIdealTicks;

/// The waits that are not 0, by iteration. The block's clock wraps in the first period.
std::map<std::uint32_t, Picoseconds> waits(const Annealing& annealing, std::uint32_t ticks,
                                           std::uint32_t iterations, std::uint64_t seed) {
  Annealer annealer(annealing, kIdeal, seed);
  std::map<std::uint32_t, Picoseconds> found;
  for (std::uint32_t i = 0; i <= iterations; ++i) {
    const Picoseconds wait =
        annealer.wait({.iterations = i, .iteration_start_ticks = (i - 9) * ticks});
    if (wait > Picoseconds(0)) {
      found[i] = wait;
    }
  }
  return found;
}

TEST(Annealer, LeavesAJobAtItsIdealAlone) {
  EXPECT_THAT(waits({}, kIdealTicks, 10'000, 1), testing::IsEmpty());
}

TEST(Annealer, DrawsOnceAPeriodWithTheShareOfTimeLost) {
  const auto found = waits({.cooling = 0}, 4 * kIdealTicks, 160'001, 1);
  EXPECT_NEAR(static_cast<double>(found.size()) / 4000, 0.75, 0.02);
  Picoseconds sum;
  for (const auto& [iteration, wait] : found) {
    ASSERT_EQ(iteration % 40, 1);
    ASSERT_LT(wait, kIdeal);
    sum += wait;
  }
  EXPECT_NEAR(static_cast<double>(sum / kIdeal) / static_cast<double>(found.size()), 0.5, 0.02);
}

TEST(Annealer, Cools) {
  std::array<double, 2> chances{};
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    for (const auto& [iteration, wait] : waits({.cooling = 0.02}, 2 * kIdealTicks, 81, seed)) {
      chances.at(iteration / 40 - 1) += 1.0 / 4000;
    }
  }
  EXPECT_NEAR(chances[0], 0.5 * std::exp(-0.8), 0.02);
  EXPECT_NEAR(chances[1], 0.5 * std::exp(-1.6), 0.02);
}

TEST(Annealer, FollowsItsSeed) {
  EXPECT_EQ(waits({}, 2000, 1000, 5), waits({}, 2000, 1000, 5));
  EXPECT_NE(waits({}, 2000, 1000, 5), waits({}, 2000, 1000, 6));
}

TEST(Annealer, RefusesAPeriodOfZero) {
  EXPECT_EQ(refusal([] { waits({.period = 0}, 1, 1, 1); }),
            "annealing.period is 0; allowed: 1 to 1000");
}

}  // namespace
}  // namespace weft::driver
