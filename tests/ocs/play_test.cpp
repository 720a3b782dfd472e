// The sequencers and the crossbar.
#include <gmock/gmock.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/ocs/model.hpp"
#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using reg::status::kPlaying;
using reg::status::kSolving;
using reg::status::kWaiting;
using ::testing::Each;
using ::testing::ElementsAre;

WEFT_OCS_SUITE(OcsPlay);

TEST_P(OcsPlay, EachSlotIsDarkForDeltaAndThenLit) {
  knobs().ticks = 1;
  solve(problem({{3, 1}, {1, 3}}, 1, 2), true);
  EXPECT_EQ(watch(*this, 12), "0 0 0 2 1 3:01- 2:01- 1:01- 2 1 1:10- 0");
  EXPECT_EQ(bus().read(reg::plays::kOffset), 1);
  EXPECT_EQ(bus().read(reg::reconfigurations::kOffset), 2);
}

TEST_P(OcsPlay, WithNoDeltaItIsNeverDark) {
  knobs().ticks = 1;
  solve(problem({{2, 1}, {1, 2}}, 1, 0), true);
  EXPECT_EQ(watch(*this, 7), "0 0 0 2:01- 1:01- 1:10- 0");
}

TEST_P(OcsPlay, TicksBeyondTheEndOfASpellAreLost) {
  knobs().ticks = 4;
  solve(problem({{9}}, 1, 5), true);
  EXPECT_EQ(watch(*this, 9), "0 0 0 5 1 9:0-- 5:0-- 1:0-- 0");
}

TEST_P(OcsPlay, AScheduleWaitsForATickWhichItDoesNotCount) {
  solve(problem({{9}}, 1, 5), true);
  run(50);
  EXPECT_EQ(bus().read(reg::status::kOffset), masks(kWaiting));
  EXPECT_EQ(bus().read(reg::plays::kOffset), 0);
  knobs().ticks = 3;
  EXPECT_EQ(watch(*this, 6), "0 0 0 5 2 9:0--");
}

/// The cycles of each dark, lit or idle spell of switch 0, from the start of a play until `count`.
std::vector<std::uint64_t> spells(Rig& rig, std::size_t count) {
  const auto state = [&] {
    const ocs::Circuits& circuits = rig.out().switches[0];
    return std::pair(circuits.remaining != Units(), circuits.destinations[0]);
  };
  rig.run_until([&] { return state().first; });
  std::vector<std::uint64_t> cycles;
  while (cycles.size() < count) {
    const std::uint64_t began = rig.now();
    rig.run_until([&, before = state()] { return state() != before; });
    cycles.push_back(rig.now() - began);
  }
  return cycles;
}

TEST_P(OcsPlay, WithATickDividerEverySpellIsWholeWheneverTheScheduleArrives) {
  knobs().ticks = 1;
  for (const std::uint64_t n : {2, 3, 7}) {
    knobs().tick_period = n;
    for (std::uint64_t phase = 0; phase < n; ++phase) {
      for (const unsigned delta : {0, 2}) {
        run(n - now() % n + phase);
        solve(problem({{3, 1}, {1, 3}}, 1, delta), true);
        const auto expected =
            delta == 0 ? std::vector{3 * n, n} : std::vector{2 * n, 3 * n, 2 * n, n};
        EXPECT_EQ(spells(*this, expected.size()), expected) << "phase " << phase;
      }
    }
  }
}

TEST_P(OcsPlay, WithATickDividerOneIdleTickLiesBetweenTwoSchedules) {
  knobs() = {.ticks = 1, .tick_period = 5};
  solve(problem({{100}}), true);
  solve(problem({{3}}, 1, 2), true);
  EXPECT_THAT(spells(*this, 4), ElementsAre(testing::_, 5, 10, 15));
}

TEST_P(OcsPlay, NothingPlaysUnlessItIsAsked) {
  solve(problem({{9}}, 1, 5), false);
  EXPECT_EQ(watch(*this, 6), "0 0 0 0 0 0");
  EXPECT_EQ(bus().read(reg::status::kOffset), 0);
}

TEST_P(OcsPlay, TheCrossbarCarriesGrantedInputsInTwoCycles) {
  solve(problem({{0, 5}, {5, 0}}, 1, 0), true);
  tick();
  run(100);
  for (std::vector<std::uint32_t>& words : links()) {
    std::ranges::fill(words, 1);
  }
  links()[0][1] = 0;
  run(1);
  EXPECT_THAT(out().links, Each(Each(0)));
  run(1);
  ocs::Links expected(config().switches, std::vector<std::uint32_t>(config().ports));
  expected[0][1] = 1;
  EXPECT_EQ(out().links, expected);
}

TEST(OcsNoCrossbar, GrantsAsUsualAndCarriesNothing) {
  ocs::Config config = ocs::named_config("tiny");
  config.crossbar = 0;
  Rig rig(ocs::make_model(config));
  EXPECT_EQ(rig.bus().read(reg::features::kOffset), 3);
  std::ranges::fill(rig.links()[0], 3);
  rig.knobs().ticks = 1;
  rig.solve(problem({{0, 9}, {9, 0}}, 1, 1), true);
  EXPECT_EQ(watch(rig, 8), "0 0 0 1 9:10- 8:10- 7:10- 6:10-");
  EXPECT_THAT(rig.out().links, Each(Each(0)));
}

TEST_P(OcsPlay, EveryBitOfDeltaAndOfADurationIsCounted) {
  for (unsigned bit = 0; bit < config().demand_bits; ++bit) {
    const std::uint32_t ticks = 1U << bit;
    solve(problem({{ticks}}, 1, ticks), true);
    for (unsigned interval = 0; interval < 2; ++interval) {
      tick();
      run(2);
      EXPECT_EQ(out().switches[0].remaining, Units(ticks));
      knobs().ticks = ticks - 1;
      run(1);
      knobs().ticks = 0;
      run(2);
      EXPECT_EQ(watch(*this, 1), interval == 0 ? "1" : "1:0--");
    }
    tick();
  }
}

TEST_P(OcsPlay, EveryDemandIsMetWithinTheMakespan) {
  const UnitProblem asked = problem({{9, 30, 2}, {0, 7, 41}, {25, 3, 0}}, 3, 4);
  knobs().ticks = 1;
  const Units makespan = ocs::makespan_of(solve(asked, true).schedule, asked.delta);
  run(3);
  Matrix<Units> owed = asked.demand;
  for (Units passed; passed < makespan; passed += Units(1), run(1)) {
    EXPECT_NE(std::ranges::max(out().switches, {}, &ocs::Circuits::remaining).remaining, Units());
    for (const ocs::Circuits& circuits : out().switches) {
      for (unsigned input = 0; input < 3 && circuits.destinations[0] != ocs::kNoOutput; ++input) {
        Units& entry = owed.at(input, circuits.destinations[input]);
        entry -= std::min(entry, Units(1));
      }
    }
  }
  EXPECT_EQ(owed, Matrix<Units>(3));
  EXPECT_EQ(std::ranges::max(out().switches, {}, &ocs::Circuits::remaining).remaining, Units());
}

TEST_P(OcsPlay, TheNextScheduleIsComputedWhileOnePlays) {
  knobs().ticks = 1;
  const Answer first = solve(problem({{250}}), true);
  const Answer second = solve(problem({{0, 2}, {2, 0}}), true);
  EXPECT_EQ(bus().read(reg::status::kOffset), masks(kWaiting, kPlaying));
  EXPECT_EQ(second.cycles(), Rig(Engine{}).solve(problem({{0, 2}, {2, 0}})).cycles());
  // The first is lit from 4 cycles after its closing beat.
  run(first.beats.back() + 4 + 248 - now());
  EXPECT_EQ(watch(*this, 6), "2:0-- 1:0-- 0 2:10- 1:10- 0");
}

TEST_P(OcsPlay, AThirdScheduleStaysUntilTheSecondStarts) {
  solve(problem({{1}}), true);
  tick();
  solve(problem({{2}}), true);
  EXPECT_EQ(solve(problem({{5}}), false).cycles(), 86);
  submit(problem({{3}}), true);
  run(300);
  EXPECT_EQ(bus().read(reg::status::kOffset), masks(kSolving, kWaiting, kPlaying));

  tick();
  run(300);
  EXPECT_EQ(bus().read(reg::status::kOffset), masks(kSolving, kWaiting));

  tick();
  const std::uint64_t none_waits = now();
  EXPECT_THAT(collect().beats, ElementsAre(none_waits + 5, none_waits + 10));
  knobs().ticks = 1;
  EXPECT_EQ(watch(*this, 9), "2:0-- 2:0-- 2:0-- 1:0-- 0 3:0-- 2:0-- 1:0-- 0");
}

TEST_P(OcsPlay, AMatrixKeepsTheSetupOfItsFirstRow) {
  submit(problem({{10}}, 2, 2), true);
  bus().write(reg::setup::kOffset, 0);
  bus().write(reg::delta::kOffset, 7);
  EXPECT_EQ(collect().schedule, UnitSchedule({{slot(5, {0})}, {slot(5, {0})}}));
  tick();
  EXPECT_EQ(watch(*this, 3), "0 0 2");
}

TEST_P(OcsPlay, AResetDropsTheMatrixAndEverySchedule) {
  const UnitProblem asked = problem({{9, 30, 2}, {0, 7, 41}, {25, 3, 0}}, 2, 0);
  const Answer fresh = solve(asked);
  for (const unsigned into_solve : {1, 20, 45, 110, 200}) {
    solve(problem({{1}}), true);
    tick();
    solve(problem({{2}}), true);
    submit(problem({{200, 1, 1}, {200, 100, 1}, {1, 100, 3}}, 3, 1), true);
    run(into_solve);
    reset();
    EXPECT_EQ(watch(*this, 5), "0 0 0 0 0");
    for (const std::uint32_t offset : {reg::status::kOffset, reg::setup::kOffset,
                                       reg::last_cycles::kOffset, reg::plays::kOffset}) {
      EXPECT_EQ(bus().read(offset), 0);
    }
    const Answer again = solve(asked);
    EXPECT_EQ(again.schedule, fresh.schedule);
    EXPECT_EQ(again.cycles(), fresh.cycles());
  }
}

}  // namespace
}  // namespace weft::ocs_test
