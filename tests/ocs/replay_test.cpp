// Schedules that are kept, and given again.
#include <gmock/gmock.h>

#include <vector>

#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using reg::command::kReplay;
using reg::status::kAsked;
using ::testing::ElementsAre;

WEFT_OCS_SUITE(OcsReplay);

TEST_P(OcsReplay, GivesTheSameBeatsWithNoSolve) {
  const Answer solved = solve(problem({{9, 30, 2}, {0, 7, 41}, {25, 3, 0}}, 3, 4));
  for (const unsigned replays : {1, 2}) {
    const Answer again = replay(0, false);
    EXPECT_EQ(again.schedule, solved.schedule);
    EXPECT_EQ(again.beats.front(), again.first_row + 8 + 5);
    EXPECT_EQ(again.cycles(), 8 + 5 * solved.beats.size() + 1);
    EXPECT_EQ(bus().read(reg::last_cycles::kOffset), again.cycles());
    EXPECT_EQ(bus().read(reg::replays::kOffset), replays);
  }
  EXPECT_EQ(bus().read(reg::schedules::kOffset), 1);
  for (const std::uint32_t offset :
       {reg::last_makespan_low::kOffset, reg::last_rounds::kOffset, reg::last_phases::kOffset,
        reg::last_scans::kOffset, reg::last_steps::kOffset, reg::last_splits::kOffset,
        reg::refusals::kOffset, reg::status::kOffset}) {
    EXPECT_EQ(bus().read(offset), 0) << offset;
  }
}

TEST_P(OcsReplay, EachTableKeepsItsOwnScheduleAndPorts) {
  tb::Rng rng(1);
  for (unsigned pass = 0; pass < 3; ++pass) {
    std::vector<UnitSchedule> kept;
    for (knobs().table = 0; knobs().table < config().schedules; ++knobs().table) {
      const unsigned ports = 1 + (knobs().table + pass) % 3;
      const UnitProblem asked{
          tb::random_matrix(rng, tb::MatrixKind::kLargest, ports, config().demand_bits),
          config().switches - pass, Units(pass)};
      kept.push_back(solve(asked).schedule);
    }
    // The scoreboard checks the grants, and so the number of ports.
    knobs().ticks = largest();
    for (knobs().table = 0; knobs().table < config().schedules; ++knobs().table) {
      EXPECT_EQ(replay(1, true).schedule, kept[knobs().table]);
    }
  }
}

TEST_P(OcsReplay, TakesItsOwnDeltaAndPlay) {
  knobs().ticks = 1;
  solve(problem({{0, 2}, {2, 0}}, 1, 9));
  replay(1, true);
  EXPECT_EQ(watch(*this, 7), "0 0 0 1 2:10- 1:10- 0");
  replay(1, false);
  EXPECT_EQ(watch(*this, 7), "0 0 0 0 0 0 0");
}

TEST_P(OcsReplay, AnEmptyTableGivesOnlyAClosingBeat) {
  const auto expect_empty = [this] {
    const Answer answer = replay(0, true);
    EXPECT_FALSE(answer.refused);
    EXPECT_THAT(answer.beats, ElementsAre(answer.first_row + 13));
    EXPECT_EQ(bus().read(reg::status::kOffset), 0);
  };
  expect_empty();
  solve(problem({{5}}, 3));
  solve(problem({{0}}));
  expect_empty();
  for (knobs().table = 0; knobs().table < config().schedules; ++knobs().table) {
    solve(problem({{5}}, 3));
  }
  reset();
  for (knobs().table = 0; knobs().table < config().schedules; ++knobs().table) {
    expect_empty();
  }
  EXPECT_EQ(bus().read(reg::replays::kOffset), config().schedules);
}

TEST_P(OcsReplay, IsRefusedForItsTableAndItsDeltaOnly) {
  using namespace reg::status;
  const auto refusals = [this](unsigned table, std::uint64_t delta) {
    knobs().table = table;
    const Answer answer = replay(delta, true);
    const std::uint32_t status = bus().read(kOffset);
    EXPECT_EQ(answer.refused, answer.beats.size() == 1);
    bus().write(kOffset, status);
    return status;
  };
  solve(problem({{5}}));
  EXPECT_EQ(refusals(config().schedules, 0), kBadTable.mask());
  EXPECT_EQ(refusals(0, largest() + 1), kOverflow.mask());
  EXPECT_EQ(refusals(15, 1U << 31U), masks(kOverflow, kBadTable));
  EXPECT_EQ(refusals(0, largest()), kWaiting.mask());
  EXPECT_EQ(bus().read(reg::refusals::kOffset), 3);
  EXPECT_EQ(bus().read(reg::replays::kOffset), 1);
}

TEST_P(OcsReplay, ARefusedMatrixLeavesEveryTableAlone) {
  const UnitSchedule kept = solve(problem({{0, 5}, {6, 0}})).schedule;
  EXPECT_TRUE(solve(problem({{1, 1}, {1, largest() + 1}})).refused);
  // Its low bits name table 0.
  knobs().table = 8;
  EXPECT_TRUE(solve(problem({{7}})).refused);
  knobs().table = 0;
  EXPECT_EQ(replay(0, false).schedule, kept);
}

TEST_P(OcsReplay, GoesBeforeTheNextMatrixAndOnlyOnce) {
  submit(problem({{5}}));
  command(kReplay.mask());
  command(kReplay.mask());
  EXPECT_EQ(bus().read(reg::status::kOffset), masks(reg::status::kSolving, kAsked));
  offer({{7}});
  const std::uint64_t closed = collect().beats.back();
  EXPECT_FALSE(out().demand_ready);
  const Answer again = collect();
  EXPECT_EQ(again.schedule, UnitSchedule({{slot(5, {0})}}));
  EXPECT_THAT(again.beats, ElementsAre(closed + 14, closed + 19));
  const Answer next = collect();
  EXPECT_EQ(next.first_row, closed + 20);
  EXPECT_EQ(next.schedule, UnitSchedule({{slot(7, {0})}}));
}

TEST_P(OcsReplay, ARowGoesFirstInTheCycleInWhichItWouldBegin) {
  for (const unsigned late : {0, 1}) {
    solve(problem({{5}}));
    command(kReplay.mask());
    run(kWriteToAct + 1 + late);
    offer({{7}});
    EXPECT_EQ(collect().schedule, UnitSchedule({{slot(late == 0 ? 7 : 5, {0})}}));
    EXPECT_EQ(collect().schedule, UnitSchedule({{slot(7, {0})}}));
  }
}

TEST_P(OcsReplay, ACommandInTheCycleInWhichOneBeginsAsksForAnother) {
  std::uint32_t replays = 0;
  for (const unsigned late : {0, 1}) {
    submit(problem({{5}}));
    command(kReplay.mask());
    run_to_closing_beat();
    command(kReplay.mask());
    run(kWriteToAct - late);
    knobs().takes_beats = true;
    run(100);
    replays += 1 + late;
    EXPECT_EQ(bus().read(reg::replays::kOffset), replays);
  }
}

TEST_P(OcsReplay, StaysWhileAScheduleWaits) {
  solve(problem({{1}}), true);
  command(kReplay.mask());
  run(100);
  EXPECT_EQ(bus().read(reg::status::kOffset), masks(reg::status::kSolving, reg::status::kWaiting));
  tick();
  const std::uint64_t none_waits = now();
  EXPECT_THAT(collect().beats, ElementsAre(none_waits + 5, none_waits + 10));
}

TEST_P(OcsReplay, ATableMayBeRewrittenWhileItsSchedulePlaysAndWaits) {
  solve(problem({{2, 1}, {1, 2}}), true);
  tick();
  replay(0, true);
  solve(problem(filled(3, 9), 3));
  knobs().ticks = 1;
  run(2);
  EXPECT_EQ(watch(*this, 8), "2:01- 1:01- 1:10- 0 2:01- 1:01- 1:10- 0");
}

TEST_P(OcsReplay, WithHoldItPaysNoDelta) {
  knobs().ticks = 1;
  hold(true);
  solve(problem({{0, 2}, {2, 0}}, 1, 3), true);
  replay(3, true);
  run(6);
  EXPECT_EQ(watch(*this, 4), "0:10- 2:10- 1:10- 0:10-");
  EXPECT_EQ(bus().read(reg::reconfigurations::kOffset), 1);
}

}  // namespace
}  // namespace weft::ocs_test
