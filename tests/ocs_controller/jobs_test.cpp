// The loader and the survey, in cycles worked by hand from the contract. Delta is 5 and the
// guard 3.
#include "tests/ocs_controller/rig.hpp"

namespace weft::controller_test {
namespace {

constexpr std::uint32_t kSolving = scheduler_reg::status::kSolving.mask();
constexpr std::uint32_t kFollow = masks(reg::control::kAutomatic, reg::control::kKeepLit);

class ControllerJobs : public Rig {
 protected:
  void store(unsigned source, unsigned destination, std::uint32_t units) {
    bus().write(reg::pair::kOffset,
                reg::pair::kSource.put(source) | reg::pair::kDestination.put(destination));
    bus().write(reg::entry::kOffset, units | reg::entry::kStore.mask());
  }
  /// Returns the cycle in which it begins, if nothing holds it up.
  Time ask(RegisterField job) { return write_soon(reg::job::kOffset, job.mask()) + 1; }
  void set_play() {
    bus().write(scheduler_reg::setup::kOffset,
                scheduler_reg::setup::kSwitches.put(1) | scheduler_reg::setup::kPlay.put(1));
  }
  /// Of the last matrix, once there has been time to solve it.
  std::uint32_t makespan() {
    return read_at(now() + 300, scheduler_reg::last_makespan_low::kOffset);
  }
  std::uint32_t schedules() { return read_at(now() + 300, scheduler_reg::schedules::kOffset); }
  std::uint32_t plays() { return read_at(now() + 300, scheduler_reg::plays::kOffset); }
};
INSTANTIATE_TEST_SUITE_P(Ocs, ControllerJobs, ::testing::ValuesIn(engines({"tiny"})),
                         ::testing::PrintToStringParamName());

TEST_P(ControllerJobs, AFeedGivesARowEverySixCycles) {
  const auto load = [this] {
    set_up();
    return ask(reg::job::kLoad);
  };
  expect_change(scheduler_reg::status::kOffset, kSolving, 0, kSolving, [&] { return load() + 7; });
  expect_change(reg::job_status::kOffset, ~0U, 1, 0, [&] { return load() + 19; });
}

TEST_P(ControllerJobs, TheHostsMatrixStaysUntilItIsCleared) {
  set_up();
  store(0, 1, 30);
  store(2, 1, 12);
  ask(reg::job::kLoad);
  EXPECT_EQ(makespan(), 5U + 30 + 5 + 12);
  store(0, 1, 20);
  ask(reg::job::kLoad);
  EXPECT_EQ(makespan(), 5U + 20 + 5 + 12);
  run_to(ask(reg::job::kClear) + 10);
  ask(reg::job::kLoad);
  EXPECT_EQ(makespan(), 0U);

  expect_change(reg::job_status::kOffset, ~0U, 1, 0, [this] {
    set_up();
    return ask(reg::job::kClear) + 10;
  });
}

TEST_P(ControllerJobs, AnEntryThatIsTooWideIsRefusedUnlessItIsBeyondN) {
  driver::OcsControllerDriver& host = set_up();
  store(0, 2, 1U << 30U);
  ask(reg::job::kLoad);
  EXPECT_EQ(schedules(), 0U);
  EXPECT_EQ(host.take_faults(), driver::OcsFaults{.refused = true});
  EXPECT_EQ(host.scheduler().take_errors(), driver::OcsErrors{.overflow = true});
  bus().write(reg::fabric::kOffset, reg::fabric::kPorts.put(2));
  ask(reg::job::kLoad);
  EXPECT_EQ(schedules(), 1U);
}

TEST_P(ControllerJobs, EachBadCommandIsDroppedAndReported) {
  driver::OcsControllerDriver& host = set_up();
  const std::vector<std::function<void()>> commands{
      [this] { store(3, 0, 9); },
      [this] { store(0, 3, 9); },
      [this] { ask(reg::job::kPeek); },  // of that pair
      [this] { bus().write(reg::job::kOffset, masks(reg::job::kClear, reg::job::kLoad)); },
      [this] {
        ask(reg::job::kClear);
        ask(reg::job::kLoad);
      },
      [this] {
        ask(reg::job::kLoad);
        store(0, 0, 9);
      }};
  for (const auto& command : commands) {
    command();
    run_to(now() + 200);
    EXPECT_EQ(host.take_faults(), driver::OcsFaults{.bad_command = true});
  }
  EXPECT_EQ(schedules(), 1U);
  ask(reg::job::kLoad);
  EXPECT_EQ(makespan(), 0U);
}

TEST_P(ControllerJobs, ALoadThatMeetsAnAbortIsSolvedButNotPlayed) {
  // Before its first row, with it, and with its last.
  for (const Time cycles : {4, 6, 18}) {
    reset();
    set_up();
    set_play();
    store(0, 1, 30);
    write_at(ask(reg::job::kLoad) + cycles, scheduler_reg::command::kOffset,
             scheduler_reg::command::kAbort.mask());
    EXPECT_EQ(makespan(), 35U);
    EXPECT_EQ(plays(), 0U);
    ask(reg::job::kLoad);
    EXPECT_EQ(plays(), 1U);
  }
}

TEST_P(ControllerJobs, ASurveyReadsTheInputsInTurnAndTheNextFollowsIt) {
  set_up();
  const Time begins = write_soon(reg::control::kOffset, kFollow);
  for (Time read = 0; read < 9; ++read) {
    run_to(begins + 2 + read);
    EXPECT_EQ(out().event_ready, 0b111U & ~(1U << read % 3));
  }
  run_to(begins + 11);
  EXPECT_EQ(until([this] { return out().event_ready != 0b111; }), begins + 23 + 2);
  EXPECT_EQ(bus().read(reg::job_status::kOffset), 0U);
  EXPECT_EQ(schedules(), 0U);
}

TEST_P(ControllerJobs, AnEventJustBeforeItsReadIsInThatSurveysMatrix) {
  // The backlog of input 1 for destination 2 is read in cycle 9 of a survey, whose last is 22.
  for (const Time cycles : {8, 10}) {
    expect_change(scheduler_reg::status::kOffset, kSolving, 0, kSolving, [&] {
      set_up();
      const Time begins = write_soon(reg::control::kOffset, kFollow);
      run_to(begins + cycles);
      enqueue(1, 2, 1);
      return begins + (cycles == 8 ? 0 : 23) + 22 + 7;
    });
  }
}

TEST_P(ControllerJobs, AnEntryIsRoundedUpAndStopsAtItsWidth) {
  struct Case {
    unsigned shift, bytes, units;
  };
  for (const Case& one : {Case{4, 32, 2}, Case{4, 33, 3}, Case{0, 1000, 255}, Case{31, 1, 1}}) {
    reset();
    set_up();
    bus().write(reg::timeout::kOffset, 10'000);
    bus().write(reg::fabric::kOffset, reg::fabric::kUnitShift.put(one.shift));
    enqueue(0, 1, one.bytes);
    bus().write(reg::control::kOffset, kFollow);
    EXPECT_EQ(makespan(), 5 + one.units);
  }
}

TEST_P(ControllerJobs, WhatIsPromisedIsNotScheduledTwice) {
  set_up();
  bus().write(reg::timeout::kOffset, 10'000);  // so the first schedule plays all through the test
  enqueue(0, 1, 100);
  bus().write(reg::control::kOffset, kFollow);
  EXPECT_EQ(makespan(), 105U);
  enqueue(0, 1, 2);
  EXPECT_EQ(schedules(), 1U);
  enqueue(0, 2, 7);
  EXPECT_EQ(makespan(), 5U + 7 + 5 + 2);
  EXPECT_EQ(schedules(), 2U);
}

TEST_P(ControllerJobs, AHeldPairCallsOnlyForMoreThanFourReconfigurations) {
  use_prompt_switches();
  driver::OcsControllerDriver& host = set_up();
  host.load(matrix_of({{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}), 0, true);
  EXPECT_EQ(plays(), 1U);
  host.follow_queues();
  enqueue(0, 1, 4 * (5 + 3));
  EXPECT_EQ(schedules(), 1U);
  enqueue(0, 1, 1);
  EXPECT_EQ(makespan(), 5U + 33);
}

TEST_P(ControllerJobs, ASmallNeedWaitsForTheFirstSurveyAfterThePatience) {
  struct Case {
    unsigned patience, units;
    Time surveys;  ///< That find no call, from cycle 500 on.
  };
  // The first survey ends in cycle 22, so the timer is 0 from cycle 23 + patience.
  for (const Case& one : {Case{500, 2, 1}, Case{501, 2, 2}, Case{501, 3, 0}}) {
    expect_change(scheduler_reg::status::kOffset, kSolving, 0, kSolving, [&] {
      set_up();
      bus().write(reg::timeout::kOffset, 10'000);
      bus().write(reg::patience::kOffset, one.patience);
      enqueue(0, 1, 1);
      const Time first = write_soon(reg::control::kOffset, kFollow);
      write_at(first + 30, reg::control::kOffset, reg::control::kKeepLit.mask());
      write_at(first + 500, reg::control::kOffset, kFollow);
      run_to(first + 100);
      enqueue(0, 2, one.units);
      return first + 500 + one.surveys * 23 + 22 + 7;
    });
  }
}

TEST_P(ControllerJobs, NoSurveyRunsWhileTheHostsSchedulePlays) {
  driver::OcsControllerDriver& host = set_up();
  bus().write(reg::timeout::kOffset, 10'000);
  host.load(matrix_of({{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}), 0, true);
  host.follow_queues();
  enqueue(0, 2, 50);
  EXPECT_EQ(schedules(), 1U);
  host.scheduler().abort();
  EXPECT_EQ(makespan(), 55U);

  // It is in the last table, and the host's is still in the first.
  host.stop();
  use_prompt_switches();
  for (const auto& [table, duration] : {std::pair(2U, 50U), std::pair(0U, 1U)}) {
    host.replay(table);
    until([this] { return out().switches[0].remaining != Units(); });
    EXPECT_EQ(out().switches[0].remaining.value(), duration);
    run_to(now() + duration);
  }
}

}  // namespace
}  // namespace weft::controller_test
