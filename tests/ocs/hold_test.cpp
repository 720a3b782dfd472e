// Circuits that stay lit.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

/// From the cycle after a closing beat: four cycles to prepare, the start, and two of lag.
constexpr unsigned kCloseToHeldOutputs = 7;

/// Slots of 3 ticks for 0 1 2, and of 1 for 1 0 2.
const Rows kKeepsInput2{{3, 1, 0}, {1, 3, 0}, {0, 0, 4}};

/// With `hold` and a tick in every cycle, up to the outputs that show its first interval.
void start_held(Rig& rig, const UnitProblem& asked) {
  rig.knobs().ticks = 1;
  rig.hold(true);
  rig.solve(asked, true);
  rig.run(kCloseToHeldOutputs);
}

std::uint32_t reconfigurations(Rig& rig) { return rig.bus().read(reg::reconfigurations::kOffset); }

WEFT_OCS_SUITE(OcsHold);

TEST_P(OcsHold, TheLastCircuitsStayLitUntilItFalls) {
  start_held(*this, problem({{2}}, 1, 1));
  EXPECT_EQ(watch(*this, 4), "1 2:0-- 1:0-- 0:0--");
  knobs().ticks = 0;
  run(1000);
  EXPECT_TRUE(out().idle);
  EXPECT_EQ(bus().read(reg::status::kOffset), 0);
  hold(false);
  run(kWriteToAct);
  EXPECT_EQ(watch(*this, 4), "0:0-- 0:0-- 0:0-- 0");
  hold(true);
  run(10);
  EXPECT_EQ(watch(*this, 1), "0");
}

TEST_P(OcsHold, TheSameCircuitsPayDeltaOnce) {
  start_held(*this, problem({{0, 2}, {2, 0}}, 1, 3));
  EXPECT_EQ(watch(*this, 6), "3 2 1 2:10- 1:10- 0:10-");
  for (unsigned again = 0; again < 3; ++again) {
    solve(problem({{0, 3}, {1, 0}}, 1, largest()), true);
    run(kCloseToHeldOutputs - 1);
    EXPECT_EQ(watch(*this, 5), "0:10- 3:10- 2:10- 1:10- 0:10-");
  }
  EXPECT_EQ(bus().read(reg::plays::kOffset), 4);
  EXPECT_EQ(reconfigurations(*this), 1);
}

TEST_P(OcsHold, OnlyTheCircuitsThatMoveGoDark) {
  start_held(*this, problem(kKeepsInput2, 1, 2));
  EXPECT_EQ(watch(*this, 9), "2 1 3:012 2:012 1:012 2:--2 1:--2 1:102 0:102");
  start_held(*this, problem({{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, 1, 2));
  EXPECT_EQ(watch(*this, 4), "2:-0- 1:-0- 1:201 0:201");
  start_held(*this, problem({{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}, 1, 1));
  EXPECT_EQ(watch(*this, 3), "1:2-- 1:210 0:210");
  EXPECT_EQ(reconfigurations(*this), 4);
}

// The schedule is that of `OcsCorner.SwitchesBeyondTheDegreeGetSplits`: five slots, all the same.
TEST_P(OcsHold, AnUnchangedSlotOfTheSameScheduleHasNoDarkInterval) {
  knobs().ticks = 25;
  hold(true);
  solve(problem({{0, 100}, {100, 0}}, 3, 10), true);
  EXPECT_EQ(watch(*this, 11), "0 0 0 0 0 0 0 10 25:10- 7:10- 0:10-");
  EXPECT_EQ(reconfigurations(*this), 3);
}

TEST_P(OcsHold, SlotsOfOneCycleAreEachComparedWithTheOneBefore) {
  knobs().ticks = largest();
  hold(true);
  // Equal entries give 0 1 2, then 1 2 0, then 2 0 1.
  solve(problem(filled(3, 1), 1, 0), true);
  run(kCloseToHeldOutputs);
  EXPECT_EQ(watch(*this, 4), "1:012 1:120 1:201 0:201");
  solve(problem({{1, 0, 2}, {2, 1, 0}, {0, 2, 1}}, 1, 5), true);
  run(kCloseToHeldOutputs);
  EXPECT_EQ(watch(*this, 4), "2:201 5 1:012 0:012");
  EXPECT_EQ(reconfigurations(*this), 4);
}

TEST_P(OcsHold, WithNoDeltaOnlyAChangedSlotIsCounted) {
  for (const bool held : {true, true, false, false}) {
    knobs().ticks = 1;
    hold(held);
    solve(problem({{1}}), true);
    run(10);
  }
  EXPECT_EQ(reconfigurations(*this), 3);
}

TEST_P(OcsHold, ASmallerMatrixIsUnchangedAndALargerIsNot) {
  const Rows diagonal{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  start_held(*this, problem(diagonal, 1, 2));
  EXPECT_EQ(watch(*this, 4), "2 1 1:012 0:012");
  start_held(*this, problem({{1}}, 1, 2));
  EXPECT_EQ(watch(*this, 2), "1:0-- 0:0--");
  start_held(*this, problem(diagonal, 1, 2));
  EXPECT_EQ(watch(*this, 4), "2:0-- 1:0-- 1:012 0:012");
  start_held(*this, problem({{0, 1}, {1, 0}}, 1, 2));
  EXPECT_EQ(watch(*this, 4), "2 1 1:10- 0:10-");
  EXPECT_EQ(reconfigurations(*this), 3);
}

TEST_P(OcsHold, ASwitchWithNoSlotKeepsItsCircuits) {
  start_held(*this, problem({{3, 1}, {1, 3}}, 2, 9));
  start_held(*this, problem({{1}}, 1, 9));
  run(30);
  EXPECT_EQ(out().switches[0].destinations[1], ocs::kNoOutput);
  EXPECT_EQ(out().switches[1].destinations[1], 0);
}

TEST_P(OcsHold, WhatWentDarkWhileItWasLowIsNotLitAgain) {
  start_held(*this, problem({{1, 0}, {0, 1}}));
  start_held(*this, problem({{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, 1, 20));
  hold(false);
  hold(true);
  run(kWriteToAct);
  EXPECT_EQ(watch(*this, 4), "18:0-- 17:0-- 16:0-- 15");
  run(12);
  EXPECT_EQ(watch(*this, 3), "2 1 1:021");
}

// The outputs lag, so the slot's last lit cycle is the one in which they show 3 ticks.
TEST_P(OcsHold, ItCountsInTheCycleBeforeASlot) {
  for (const unsigned late : {0, 1}) {
    knobs().ticks = 1;
    hold(false);
    solve(problem({{30, 1, 0}, {1, 30, 0}, {0, 0, 31}}, 1, 2), true);
    run_until([&] {
      return out().switches[0].remaining == Units(3 + kWriteToAct - late) &&
             out().switches[0].destinations[0] == 0;
    });
    hold(true);
    run(kWriteToAct + 2 - late);
    EXPECT_EQ(watch(*this, 4), late == 0 ? "1:012 2:--2 1:--2 1:102" : "1:012 2 1 1:102");
  }
}

TEST_P(OcsHold, AStartWaitsFourCyclesFromItsRise) {
  solve(problem({{1}}, 1, 9), true);
  run(50);
  hold(true);
  run(kWriteToAct);
  knobs().ticks = 1;
  EXPECT_EQ(watch(*this, 8), "0 0 0 0 0 0 0 9");
}

TEST_P(OcsHold, AStartWaitsNoLongerOnceItFalls) {
  knobs().ticks = 1;
  hold(true);
  solve(problem({{1}}, 1, 9), true);
  hold(false);
  run(kWriteToAct);
  EXPECT_EQ(watch(*this, 4), "0 0 0 9");
}

TEST_P(OcsHold, TheCyclesBeforeAStartNeedNoTicks) {
  hold(true);
  solve(problem({{1}}, 1, 9), true);
  run(3);
  tick();
  tick();
  EXPECT_EQ(watch(*this, 4), "0 0 9 9");
}

TEST_P(OcsHold, FiveIdleCyclesLieBetweenTwoSchedules) {
  start_held(*this, problem({{250}}));
  solve(problem({{2}}, 1, 9), true);
  run_until([this] { return out().switches[0].remaining == Units(1); });
  EXPECT_EQ(watch(*this, 8), "1:0-- 0:0-- 0:0-- 0:0-- 0:0-- 0:0-- 2:0-- 1:0--");
}

TEST_P(OcsHold, TheCrossbarCarriesWhatIsHeld) {
  std::ranges::fill(links()[0], 1);
  start_held(*this, problem(kKeepsInput2, 1, 20));
  run_until([this] { return out().switches[0].destinations[0] == 0; });
  run_until([this] { return out().switches[0].destinations[0] == ocs::kNoOutput; });
  knobs().ticks = 0;
  run(100);
  for (const std::uint32_t word : {0, 1}) {
    links()[0][2] = word;
    run(2);
    EXPECT_EQ(out().links[0][2], word);
    EXPECT_EQ(out().links[0][0], 0);
  }
}

TEST_P(OcsHold, AResetLeavesNothingLit) {
  start_held(*this, problem({{1}}, 1, 1));
  run(10);
  reset();
  start_held(*this, problem({{1}}, 1, 1));
  EXPECT_EQ(watch(*this, 2), "1 1:0--");
}

}  // namespace
}  // namespace weft::ocs_test
