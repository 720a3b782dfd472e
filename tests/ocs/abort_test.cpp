// The abort command, in each cycle in which it can act.
#include <gmock/gmock.h>

#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using reg::command::kAbort;

std::uint32_t status_of(Rig& rig) { return rig.bus().read(reg::status::kOffset); }

WEFT_OCS_SUITE(OcsAbort);

TEST_P(OcsAbort, StopsTheScheduleThatPlaysAndDropsTheOneThatWaits) {
  solve(problem({{90}}, 3), true);
  tick();
  solve(problem({{2}}), true);
  command(kAbort.mask());
  run(kWriteToAct + 2);
  knobs().ticks = 1;
  EXPECT_NE(out().switches[2].remaining, Units());
  run(1);
  EXPECT_EQ(out().switches[2].remaining, Units());
  EXPECT_EQ(watch(*this, 5), "0 0 0 0 0");
  EXPECT_EQ(status_of(*this), 0);
  EXPECT_EQ(bus().read(reg::plays::kOffset), 1);

  solve(problem({{0, 1}, {1, 0}}, 1, 1), true);
  EXPECT_EQ(watch(*this, 6), "0 0 0 1 1:10- 0");
}

TEST_P(OcsAbort, WithHoldWhatIsLitStaysLit) {
  knobs().ticks = 1;
  hold(true);
  solve(problem({{30, 1, 0}, {1, 30, 0}, {0, 0, 31}}, 1, 20), true);
  run_until([this] { return out().switches[0].destinations[0] == 0; });
  run_until([this] { return out().switches[0].destinations[0] == ocs::kNoOutput; });
  command(kAbort.mask());
  run(kWriteToAct + 2);
  EXPECT_EQ(watch(*this, 3), "16:--2 0:--2 0:--2");
  solve(problem({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 1, 1), true);
  run(6);
  EXPECT_EQ(watch(*this, 3), "0:--2 1:--2 1:012");
}

TEST_P(OcsAbort, ALitIntervalThatWouldBeginIsNotCounted) {
  for (const unsigned late : {0, 1}) {
    solve(problem({{9}}, 1, 1), true);
    tick();
    command(kAbort.mask());
    run(kWriteToAct - late);
    tick();
    EXPECT_EQ(watch(*this, 4), late == 0 ? "1 1 0 0" : "1 1 9:0-- 0");
    EXPECT_EQ(bus().read(reg::reconfigurations::kOffset), late);
  }
}

TEST_P(OcsAbort, NoScheduleStartsInItsCycle) {
  for (const unsigned late : {0, 1}) {
    solve(problem({{9}}), true);
    command(kAbort.mask());
    run(kWriteToAct - late);
    tick();
    EXPECT_EQ(watch(*this, 4), late == 0 ? "0 0 0 0" : "0 0 9:0-- 0");
    EXPECT_EQ(bus().read(reg::plays::kOffset), late);
  }
}

// From the cycle after the first row, over every beat, to after the closing beat.
TEST_P(OcsAbort, AScheduleThatIsBeingSolvedIsGivenAndKeptButNotPlayed) {
  const Rows rows{{10, 0}, {0, 10}};
  const Answer plain = solve(problem(rows, 2, 2));
  for (unsigned ahead = 0; ahead < plain.cycles(); ahead += ahead < 3 || ahead > 80 ? 1 : 13) {
    set_up(2, 2, true);
    if (ahead == 0) {
      command(kAbort.mask());
      run(1);
    }
    offer(rows);
    if (ahead != 0) {
      run(ahead - 1);
      command(kAbort.mask());
    }
    const Answer answer = collect();
    EXPECT_EQ(answer.schedule, plain.schedule);
    EXPECT_EQ(answer.cycles(), plain.cycles());
    EXPECT_EQ(status_of(*this), 0) << ahead;
  }
  knobs().ticks = 1;
  EXPECT_EQ(replay(1, true).schedule, plain.schedule);
  EXPECT_EQ(watch(*this, 5), "0 0 0 1 5:01-");
  EXPECT_EQ(bus().read(reg::plays::kOffset), 1);
}

TEST_P(OcsAbort, AMatrixWhoseFirstRowComesWithItIsPlayed) {
  set_up(1, 0, true);
  command(kAbort.mask());
  run(kWriteToAct);
  send({{5, 0}, {0, 5}});
  collect();
  EXPECT_EQ(status_of(*this), reg::status::kWaiting.mask());
}

TEST_P(OcsAbort, AScheduleThatStaysGoesOn) {
  solve(problem({{1}}), true);
  submit(problem({{2}}), true);
  run(200);
  command(kAbort.mask());
  const std::uint64_t acts = now() + kWriteToAct;
  EXPECT_THAT(collect().beats, ::testing::ElementsAre(acts + 6, acts + 11));
  EXPECT_EQ(status_of(*this), 0);
}

// It acts with the closing beat, in the cycle that is kept for the replay, or once that has begun.
TEST_P(OcsAbort, DropsAReplayUntilItBegins) {
  for (const unsigned late : {0, 1, 2}) {
    submit(problem({{5}}), true);
    command(reg::command::kReplay.mask());
    run_to_closing_beat();
    command(kAbort.mask());
    run(kWriteToAct - late);
    knobs().takes_beats = true;
    run(1);
    EXPECT_FALSE(out().demand_ready);
    run(1);
    EXPECT_EQ(out().demand_ready, late < 2);
    run(100);
    EXPECT_EQ(bus().read(reg::replays::kOffset), late / 2);
    EXPECT_EQ(status_of(*this), 0);
  }
}

TEST_P(OcsAbort, WithAReplayItStartsTheScheduleAgain) {
  knobs().ticks = 1;
  solve(problem({{200}}, 1, 1), true);
  run(20);
  command(masks(kAbort, reg::command::kReplay));
  const std::uint64_t acts = now() + kWriteToAct;
  EXPECT_THAT(collect().beats, ::testing::ElementsAre(acts + 14, acts + 19));
  EXPECT_EQ(watch(*this, 5), "0 0 0 1 200:0--");
}

}  // namespace
}  // namespace weft::ocs_test
