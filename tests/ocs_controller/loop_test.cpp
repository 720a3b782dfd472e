// Queues, controller and switches in a closed loop. No check here uses the golden model.
#include "tests/ocs_controller/loop.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "tests/ocs_controller/altered.hpp"
#include "tests/refusal.hpp"

namespace weft::controller_test {
namespace {

using ::testing::HasSubstr;

constexpr Bytes kPerTick{16};
constexpr Bytes kBurst{100};
constexpr Units kLongestSlot{250};
constexpr Cycles kDrain{20'000};

/// The guard is as short as the fibres allow, and some mirrors take longer than delta.
Loop::Plan usual_plan(const Config& config) {
  return {.fabric = {.ports = config.ports,
                     .switches = config.switches,
                     .bytes_per_tick = kPerTick,
                     .delta = Units(20),
                     .guard = Units(6),
                     .timeout = Units(100)},
          .buffer = kPerTick * kLongestSlot.value(),
          .habits = {.move_cycles = {5, 30}, .ready_percent = 50, .flight = Cycles(10)}};
}

/// A byte that just misses a survey waits for the schedule that plays, for the one from that
/// survey, and for its own. In each, a switch has its share of the n slots and at most one more.
Cycles wait_bound(const Loop::Plan& plan) {
  const unsigned ports = plan.fabric.ports;
  const Cycles dark(plan.fabric.guard.value() + plan.habits.move_cycles.max + 20);
  const Cycles schedule =
      (Cycles(kLongestSlot.value()) + dark) * (ports / plan.fabric.switches + 1);
  const Cycles survey_and_solve(150 * ports);
  return (schedule + survey_and_solve) * 3 + Cycles(plan.fabric.patience.value());
}

/// Every pair has more than the switches can carry, but for the one from rack 0 to the last.
std::vector<Source> light_beside_saturating(const Loop::Plan& plan) {
  const unsigned last = plan.fabric.ports - 1;
  std::vector<Source> sources = all_to_all(plan.fabric.ports, 1.2 * plan.fabric.switches, kBurst);
  sources[0].destinations.pop_back();
  sources.push_back({.input = 0, .destinations = {last}, .circuits = 0.00003, .mean = Bytes(1)});
  return sources;
}

class ControllerLoop : public ::testing::TestWithParam<Engine> {
 protected:
  Loop& start(double load) {
    loop_.emplace(make_port(GetParam(), plan.seed), plan);
    loop_->set_sources(all_to_all(plan.fabric.ports, load * plan.fabric.switches, kBurst));
    loop_->host().follow_queues();
    return *loop_;
  }

  /// As a share of what the switches could carry if they were never dark.
  double carried(Loop& loop) const {
    loop.run(Cycles(5'000));
    const Bytes before = loop.racks().received();
    const Cycles length(20'000);
    loop.run(length);
    const Bytes capacity = kPerTick * plan.fabric.ports * plan.fabric.switches * length.value();
    return static_cast<double>((loop.racks().received() - before).value()) /
           static_cast<double>(capacity.value());
  }

  /// Every byte has been received, and the controller agrees.
  void expect_nothing_lost() {
    loop_->drain(kDrain * plan.tick_period);
    loop_->run(Cycles(50));
    EXPECT_GT(loop_->racks().arrived().value(), 10 * kBurst.value());
    for (unsigned source = 0; source < plan.fabric.ports; ++source) {
      for (unsigned destination = 0; destination < plan.fabric.ports; ++destination) {
        const Racks::Stream& stream = loop_->racks().stream(source, destination);
        EXPECT_EQ(stream.received.value(), stream.arrived.value());
        EXPECT_EQ(loop_->host().backlog(source, destination).value(), 0U);
      }
    }
  }

  Loop::Plan plan = usual_plan(sizes_of(GetParam().config));

 private:
  std::optional<Loop> loop_;
};
INSTANTIATE_TEST_SUITE_P(Ocs, ControllerLoop, ::testing::ValuesIn(engines({"tiny", "odd"})),
                         ::testing::PrintToStringParamName());

TEST_P(ControllerLoop, EveryByteArrivesOnceAndInOrder) {
  const unsigned switches = plan.fabric.switches;
  tb::Rng rng(1);
  for (plan.seed = 1; plan.seed <= 8; ++plan.seed) {
    SCOPED_TRACE(plan.seed);
    plan.fabric.switches = rng.between(1, switches);
    plan.fabric.first_switch = rng.below(switches);
    plan.fabric.delta = Units(rng.one_of({0U, 20U, 60U}));
    plan.fabric.keep_lit = plan.seed % 4 != 0;
    plan.fabric.patience = Units(rng.one_of({0U, 2000U}));
    plan.tick_period = rng.one_of({1U, 1U, 3U});
    Loop& loop = start(rng.one_of({0.02, 0.4, 0.8, 1.2}));
    loop.run(Cycles(10'000));
    expect_nothing_lost();
    EXPECT_FALSE(loop.host().take_faults().any());
  }
}

TEST_P(ControllerLoop, ALightPairDoesNotStarveBesideSaturatingOnes) {
  for (const unsigned switches : {1U, plan.fabric.switches}) {
    plan.fabric.switches = switches;
    Loop& loop = start(0);
    loop.set_sources(light_beside_saturating(plan));
    loop.run(Cycles(40'000));
    EXPECT_GE(loop.racks().stream(0, plan.fabric.ports - 1).received.value(), 10U);
    EXPECT_LE(loop.racks().longest_wait(loop.now()).value(), wait_bound(plan).value());
  }
}

TEST_P(ControllerLoop, CarriesAllOfAModerateLoadAndMostOfAnOverload) {
  plan.fabric.switches = 1;
  EXPECT_NEAR(carried(start(0.5)), 0.5, 0.03);
  // Two schedules share a queue of 250 ticks, and each has a dark interval of about 45.
  EXPECT_GT(carried(start(1.2)), 250.0 / (250 + 2 * 45) - 0.03);
}

TEST_P(ControllerLoop, WithPatienceATrickleLeavesTheCircuitsToAHeavyFlowAndDoesNotStarve) {
  plan.fabric.switches = 1;
  plan.fabric.delta = Units(60);
  plan.habits.move_cycles = {30, 60};
  const auto carried_with = [&](Units patience) {
    plan.fabric.patience = patience;
    std::vector<Source> sources = all_to_all(plan.fabric.ports, 0.001, Bytes(1));
    for (unsigned input = 0; input < plan.fabric.ports; ++input) {
      sources.push_back({input, {(input + 1) % plan.fabric.ports}, 0.8, kBurst});
    }
    Loop& loop = start(0);
    loop.set_sources(sources);
    const double share = carried(loop);
    EXPECT_LE(loop.racks().longest_wait(loop.now()).value(), wait_bound(plan).value());
    expect_nothing_lost();
    return share;
  };
  EXPECT_LT(carried_with(Units(0)), 0.8 * 0.85);
  EXPECT_GT(carried_with(plan.fabric.delta * 128), 0.8 * 0.9);
}

TEST_P(ControllerLoop, ASwitchThatLocksLateIsWaitedFor) {
  plan.habits.move_cycles = {60, 115};
  Loop& loop = start(0.3);
  loop.run(Cycles(10'000));
  expect_nothing_lost();
  EXPECT_EQ(loop.host().timeouts(), 0U);
}

TEST_P(ControllerLoop, ASwitchThatIsOftenTooLateTimesOutAndLosesNothing) {
  plan.habits.move_cycles = {5, 135};
  plan.habits.ready_percent = 2;
  Loop& loop = start(0.3);
  loop.run(Cycles(20'000));
  expect_nothing_lost();
  EXPECT_TRUE(loop.out().interrupt);
  EXPECT_GT(loop.host().timeouts(), 0U);
  const driver::OcsFaults faults = loop.host().take_faults();
  EXPECT_EQ(faults, driver::OcsFaults{.timed_out = faults.timed_out});
}

TEST_P(ControllerLoop, ADeadSwitchIsReportedAndLeftOutAndNothingIsLost) {
  for (const bool is_ready : {true, false}) {
    for (const unsigned dead : {0U, plan.fabric.switches - 1}) {
      Loop& loop = start(0.4);
      loop.optics(dead).habits().locks = false;
      loop.optics(dead).habits().ready_percent = is_ready ? 100 : 0;
      loop.run(Cycles(4'000));
      ASSERT_TRUE(loop.out().interrupt);
      loop.host().leave_out(dead);
      EXPECT_EQ(loop.host().take_faults(), driver::OcsFaults{.timed_out = 1U << dead});
      loop.run(Cycles(4'000));
      expect_nothing_lost();
      EXPECT_FALSE(loop.out().interrupt);
    }
  }
}

TEST_P(ControllerLoop, TheOnlySwitchRecoversWithNoHelpFromTheHost) {
  plan.fabric.switches = 1;
  Loop& loop = start(0.4);
  loop.optics(0).habits().locks = false;
  loop.run(Cycles(5'000));
  EXPECT_EQ(loop.racks().received().value(), 0U);
  EXPECT_GE(loop.host().timeouts(), 5U);
  loop.optics(0).habits().locks = true;
  expect_nothing_lost();
}

TEST_P(ControllerLoop, LostLocksAndAbortsLoseNothing) {
  Loop& loop = start(0.5);
  tb::Rng rng(2);
  std::uint32_t lost = 0;
  for (unsigned round = 0; round < 100; ++round) {
    loop.run(Cycles(rng.between(1, 600)));
    const unsigned index = rng.below(plan.fabric.switches);
    if (rng.percent(30)) {
      loop.host().scheduler().abort();
    } else if (loop.out().switches[index].remaining != Units() &&
               loop.out().switches[index].destinations[0] != kNoOutput) {
      loop.optics(index).lose_lock(loop.now());
      lost |= 1U << index;
    }
  }
  expect_nothing_lost();
  EXPECT_NE(lost, 0U);
  EXPECT_EQ(loop.host().take_faults().lost_lock, lost);
}

TEST_P(ControllerLoop, TwoRacksPayDeltaOnceForAWholeRun) {
  plan.fabric.ports = 2;
  plan.fabric.delta = Units(50);
  for (const unsigned switches : {1U, plan.fabric.switches}) {
    plan.fabric.switches = switches;
    Loop& loop = start(0);
    loop.racks().arrive(loop.now(), 0, 1, kBurst * 10);
    // Bursts, overload and silence, so that schedules come and go.
    for (const double load : {0.3, 1.5, 0.0, 0.9, 0.0, 1.5}) {
      loop.set_sources(all_to_all(2, load * switches, kBurst));
      loop.run(Cycles(3'000));
    }
    expect_nothing_lost();
    EXPECT_GT(loop.host().scheduler().counters().plays, 1U);
    EXPECT_EQ(loop.host().scheduler().counters().reconfigurations, switches);
    for (unsigned index = 0; index < switches; ++index) {
      EXPECT_EQ(loop.optics(index).configurations(), 1U);
    }
  }
}

TEST_P(ControllerLoop, TheNextMatrixIsSolvedWhileOnePlays) {
  plan.fabric.switches = 1;
  plan.tick_period = 4;
  Loop& loop = start(0.8);
  loop.run(Cycles(10'000));
  const std::uint32_t plays = loop.host().scheduler().counters().plays;
  unsigned overlaps = 0;
  unsigned waits_for_solver = 0;
  for (unsigned look = 0; look < 10'000; ++look) {
    const driver::OcsStatus status = loop.host().scheduler().status();
    overlaps += status.solving && status.playing ? 1 : 0;
    waits_for_solver += !status.playing && !status.waiting ? 1 : 0;
  }
  EXPECT_GE(loop.host().scheduler().counters().plays, plays + 5);
  EXPECT_GT(overlaps, 0U);
  EXPECT_EQ(waits_for_solver, 0U);
}

/// What a run on `tiny` ends with, with this fault in the controller.
std::string verdict_on(
    const Altered::Change& change, const std::function<void(Loop&)>& prepare = [](Loop&) {}) {
  const Config& config = sizes_of("tiny");
  Loop::Plan plan = usual_plan(config);
  plan.fabric.switches = 2;
  return refusal<CheckFailed>([&] {
    Loop loop(std::make_unique<Altered>(config, change), plan);
    loop.set_sources(all_to_all(config.ports, 1.5, kBurst));
    prepare(loop);
    loop.host().follow_queues();
    loop.run(Cycles(20'000));
    loop.drain(kDrain);
  });
}

TEST(ControllerLoopChecks, PassWithNoFault) { EXPECT_EQ(verdict_on({}), "accepted"); }

TEST(ControllerLoopChecks, CatchAGrantBeforeTheLock) {
  Cycle offered;
  const auto imagines_lock = [&](Inputs& in, Cycle now) {
    offered = in.switches[0].ready ? now : offered;
    in.switches[0].locked = now != offered + Cycles(1);
  };
  EXPECT_THAT(verdict_on({.on_inputs = imagines_lock}), HasSubstr("has not locked"));
}

TEST(ControllerLoopChecks, CatchAGrantThatOutlastsALostLock) {
  const auto sees_it_late = [was_locked = false](Inputs& in, Cycle) mutable {
    in.switches[0].locked |= std::exchange(was_locked, in.switches[0].locked);
  };
  const auto lose_lock = [](Loop& loop) {
    loop.host().follow_queues();
    while (loop.out().switches[0].remaining < Units(10) && loop.now() < Cycle() + kDrain) {
      loop.run(Cycles(1));
    }
    loop.optics(0).lose_lock(loop.now());
  };
  EXPECT_EQ(verdict_on({}, lose_lock), "accepted");
  EXPECT_THAT(verdict_on({.on_inputs = sees_it_late}, lose_lock), HasSubstr("has not locked"));
}

TEST(ControllerLoopChecks, CatchAGuardThatIsOneTickShort) {
  const auto shorten_guard = [](Loop& loop) {
    driver::OcsFabric fabric = loop.host().fabric();
    fabric.guard -= Units(1);
    loop.host().set_up(fabric);
  };
  EXPECT_THAT(verdict_on({}, shorten_guard), HasSubstr("meet a moving mirror"));
}

TEST(ControllerLoopChecks, CatchWrongConfigurations) {
  const auto with_offer = [](const std::function<void(Offer&)>& fault) {
    return verdict_on({.on_outputs = [&](Outputs& out) { fault(out.offers[1]); }});
  };
  EXPECT_THAT(with_offer([](Offer& offer) { std::ranges::reverse(offer.permutation); }),
              HasSubstr("the wrong output"));
  EXPECT_THAT(with_offer([](Offer& offer) { offer.permutation[0] = offer.permutation[1]; }),
              HasSubstr("two inputs for one output"));
  EXPECT_THAT(with_offer([](Offer& offer) { offer.change.reset(2); }),
              HasSubstr("may not move input 2"));
}

TEST(ControllerLoopChecks, CatchBytesThatAreReorderedRepeatedOrLeftBehind) {
  EXPECT_THAT(verdict_on({}, [](Loop& loop) { loop.optics(1).habits().flight = Cycles(1); }),
              HasSubstr("before an earlier one"));

  Racks racks(sizes_of("tiny"), kBurst);
  racks.arrive(Cycle(), 0, 1, kBurst);
  const Chunk chunk = racks.send(Cycle(), 0, 1, kPerTick);
  racks.receive(Cycle(), 1, chunk);
  EXPECT_THAT(refusal<CheckFailed>([&] { racks.receive(Cycle(), 1, chunk); }), HasSubstr("twice"));

  const auto never_grants = [](Outputs& out) {
    for (ocs::Circuits& circuits : out.switches) {
      circuits.destinations[2] = kNoOutput;
    }
  };
  EXPECT_THAT(verdict_on({.on_outputs = never_grants}), HasSubstr("have not been received"));
}

TEST(ControllerLoopChecks, CatchAPairThatStarves) {
  const Config& config = sizes_of("tiny");
  Loop::Plan plan = usual_plan(config);
  plan.fabric.switches = 1;
  const auto longest_wait = [&](const Altered::Change& change) {
    Loop loop(std::make_unique<Altered>(config, change), plan);
    loop.set_sources({{.input = 0, .destinations = {1}, .circuits = 1.2, .mean = kBurst}});
    loop.racks().arrive(loop.now(), 0, 2, Bytes(1));
    loop.host().follow_queues();
    loop.run(Cycles(10'000));
    return loop.racks().longest_wait(loop.now());
  };
  const auto ignores_it = [](Inputs& in, Cycle) {
    in.events[0].valid &= in.events[0].destination != 2;
  };
  EXPECT_LE(longest_wait({}), wait_bound(plan));
  EXPECT_GT(longest_wait({.on_inputs = ignores_it}), wait_bound(plan));
}

}  // namespace
}  // namespace weft::controller_test
