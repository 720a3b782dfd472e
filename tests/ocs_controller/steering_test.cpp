// The steps of a dark interval, in cycles worked by hand from the contract. Delta is 5, the guard 3
// and the timeout 10.
#include <gmock/gmock.h>

#include "tests/ocs_controller/rig.hpp"

namespace weft::controller_test {
namespace {

const Permutation kDark{kNoOutput, kNoOutput, kNoOutput};
const Permutation kRing{1, 2, 0};
const Rows kRingRows{{0, 40, 0}, {0, 0, 40}, {40, 0, 0}};
/// It has the ring's circuit from input 0, and no other.
const Rows kSwapRows{{0, 40, 0}, {40, 0, 0}, {0, 0, 40}};

class ControllerSteering : public Rig {
 protected:
  /// Table 0 gets the ring, and table 1 the swap.
  void prepare() {
    host = &set_up();
    host->load(matrix_of(kRingRows), 0, false);
    host->load(matrix_of(kSwapRows), 1, false);
    until([this] { return !host->scheduler().status().solving; });
  }

  /// Returns the first cycle of its one slot. A replay begins 1 cycle after the command, its two
  /// beats come 13 and 18 after that, and it starts in its fifth cycle of waiting.
  Time play(unsigned table) {
    bus().write(scheduler_reg::setup::kOffset, scheduler_reg::setup::kSwitches.put(1) |
                                                   scheduler_reg::setup::kPlay.put(1) |
                                                   scheduler_reg::setup::kTable.put(table));
    return write_soon(scheduler_reg::command::kOffset, scheduler_reg::command::kReplay.mask()) + 25;
  }

  /// Switch 0 is ready in that cycle only, and unlocked from the next.
  void take_offer_in(Time cycle) {
    at(cycle, [this] { in().switches[0].ready = true; });
    at(cycle + 1, [this] { in().switches[0] = {}; });
  }
  void set_locked_from(Time cycle, bool locked) {
    at(cycle, [this, locked] { in().switches[0].locked = locked; });
  }
  /// Plays the ring up to the transfer of its offer, and returns that cycle.
  Time transfer_ring() {
    prepare();
    const Time transfer = play(0) + 8;
    take_offer_in(transfer);
    return transfer;
  }
  /// Leaves the ring lit on an idle switch.
  void light_ring() {
    set_locked_from(transfer_ring() + 2, true);
    first_lit();
    until([this] { return remaining() == 0; });
  }
  void abort_in(Time cycle) {
    write_at(cycle, scheduler_reg::command::kOffset, scheduler_reg::command::kAbort.mask());
  }

  [[nodiscard]] const Offer& offer() const { return out().offers[0]; }
  [[nodiscard]] const Permutation& grants() const { return out().switches[0].destinations; }
  [[nodiscard]] std::uint64_t remaining() const { return out().switches[0].remaining.value(); }
  Time first_offer() {
    return until([this] { return offer().valid; });
  }
  /// When the outputs first show a lit interval.
  Time first_lit() {
    return until([this] { return remaining() != 0; });
  }
  Time next_grants() {
    return until([this, before = grants()] { return grants() != before; });
  }

  driver::OcsControllerDriver* host = nullptr;
};
INSTANTIATE_TEST_SUITE_P(Ocs, ControllerSteering, ::testing::ValuesIn(engines({"tiny"})),
                         ::testing::PrintToStringParamName());

TEST_P(ControllerSteering, OffersAfterTheGuardAndGrantsDeltaAfterTheTransfer) {
  prepare();
  const Time dark = play(0);
  // Withdraw has 2 cycles, the guard 5 and the queue 1.
  EXPECT_EQ(first_offer(), dark + 8);
  EXPECT_EQ(offer(), (Offer{true, kRing, 0b111}));

  const Time transfer = dark + 12;
  take_offer_in(transfer);
  set_locked_from(transfer + 2, true);
  EXPECT_EQ(until([&] { return !offer().valid; }), transfer + 1);
  // Settle has 7 cycles, lock 1 and light 1. The outputs are 2 behind.
  EXPECT_EQ(next_grants(), transfer + 12);
  EXPECT_EQ(grants(), kRing);
  EXPECT_EQ(remaining(), 40U);
  EXPECT_EQ(offer(), (Offer{false, kRing, 0b111}));
}

TEST_P(ControllerSteering, CountsTicksAndNotCycles) {
  prepare();
  const Time dark = play(0);
  at(dark, [this] { in().ticks = Units(0); });
  at(dark + 50, [this] { in().ticks = Units(2); });
  // Two cycles have more than 3 ticks, and three have more than 5.
  EXPECT_EQ(first_offer(), dark + 54);
  const Time transfer = now();
  take_offer_in(transfer);
  set_locked_from(transfer + 2, true);
  at(transfer + 4, [this] { in().ticks = Units(0); });
  at(transfer + 30, [this] { in().ticks = Units(1); });
  EXPECT_EQ(next_grants(), transfer + 33);
}

TEST_P(ControllerSteering, AGuardAndADeltaOfZeroStillTakeEveryStep) {
  prepare();
  bus().write(reg::guard::kOffset, 0);
  bus().write(scheduler_reg::delta::kOffset, 0);
  use_prompt_switches();
  const Time dark = play(0);
  EXPECT_EQ(first_offer(), dark + 5);
  EXPECT_EQ(next_grants(), dark + 12);
}

TEST_P(ControllerSteering, WaitsForALockInTheLastCycleThatIsAllowed) {
  const Time transfer = transfer_ring();
  set_locked_from(transfer + 19, true);
  EXPECT_EQ(next_grants(), transfer + 23);
  EXPECT_EQ(host->timeouts(), 0U);
}

TEST_P(ControllerSteering, ALockOneCycleLaterIsATimeoutAndTheSlotPassesWithNoGrant) {
  const Time transfer = transfer_ring();
  set_locked_from(transfer + 20, true);
  EXPECT_EQ(until([&] { return out().interrupt; }), transfer + 22);
  EXPECT_EQ(first_lit(), transfer + 23);
  EXPECT_EQ(until([&] { return remaining() == 0 || grants() != kDark; }), transfer + 63);
  EXPECT_EQ(grants(), kDark);

  for (const std::uint32_t offset : {reg::timed_out::kOffset, reg::timeouts::kOffset}) {
    expect_change(offset, ~0U, 0, 1, [this] { return transfer_ring() + 21; });
  }
}

TEST_P(ControllerSteering, ALockThatNeverFellIsTheOldOne) {
  prepare();
  in().switches[0] = {.ready = true, .locked = true};
  const Time transfer = play(0) + 8;
  set_locked_from(transfer, false);
  set_locked_from(transfer + 1, true);
  EXPECT_EQ(first_lit(), transfer + 23);
  EXPECT_EQ(grants(), kDark);
}

TEST_P(ControllerSteering, AnOfferThatIsNotTakenTimesOutAndHoldsUpTheNext) {
  prepare();
  const Time first = play(0);
  EXPECT_EQ(first_lit(), first + 8 + 11 + 4);
  until([this] { return remaining() == 0; });
  const Time second = play(1);
  EXPECT_EQ(first_lit(), second + 7 + 11 + 4);
  EXPECT_EQ(offer(), (Offer{true, kRing, 0b111}));
  EXPECT_EQ(host->timeouts(), 2U);
}

TEST_P(ControllerSteering, ACircuitThatIsNeededAgainStaysLitAndItsMirrorStill) {
  light_ring();
  const Time dark = play(1);
  EXPECT_EQ(next_grants(), dark + 2);
  EXPECT_EQ(grants(), (Permutation{1, kNoOutput, kNoOutput}));
  take_offer_in(dark + 8);
  set_locked_from(dark + 10, true);
  EXPECT_EQ(next_grants(), dark + 20);
  EXPECT_EQ(grants(), (Permutation{1, 0, 2}));
  EXPECT_EQ(offer().change, 0b110);
}

TEST_P(ControllerSteering, AnUnchangedSlotHasNoDarkInterval) {
  light_ring();
  const Time slot = play(0);
  EXPECT_EQ(first_lit(), slot + 2);
  EXPECT_EQ(grants(), kRing);
  EXPECT_EQ(host->scheduler().counters().reconfigurations, 1U);
}

TEST_P(ControllerSteering, ClearingKeepLitDarkensAnIdleSwitch) {
  light_ring();
  const Time cleared = write_soon(reg::control::kOffset, 0);
  EXPECT_EQ(next_grants(), cleared + 3);
  EXPECT_EQ(grants(), kDark);
}

TEST_P(ControllerSteering, ATimeoutAlsoDarkensWhatStayedLit) {
  light_ring();
  const Time dark = play(1);
  take_offer_in(dark + 8);
  next_grants();
  EXPECT_EQ(next_grants(), dark + 8 + 19 + 3);
  EXPECT_EQ(grants(), kDark);
}

TEST_P(ControllerSteering, ALostLockEndsTheGrantsAndFreesEveryMirror) {
  const auto lose_lock = [this] {
    light_ring();
    in().switches[0].locked = false;
    set_locked_from(now() + 1, true);
    return now();
  };
  const Time lost = lose_lock();
  EXPECT_EQ(next_grants(), lost + 3);
  EXPECT_EQ(grants(), kDark);
  const Time dark = play(0);
  EXPECT_EQ(first_offer(), dark + 8);
  EXPECT_EQ(offer().change, 0b111);

  expect_change(reg::lost_lock::kOffset, ~0U, 0, 1, [&] { return lose_lock() + 2; });
}

TEST_P(ControllerSteering, AnAbortInTheQueuesCycleMakesNoOffer) {
  light_ring();
  const Time dark = play(1);
  abort_in(dark + 7);
  next_grants();
  EXPECT_EQ(next_grants(), dark + 10);
  run_to(dark + 100);
  EXPECT_EQ(offer(), (Offer{false, kRing, 0b111}));
  EXPECT_EQ(grants(), kDark);
}

TEST_P(ControllerSteering, AnAbortLeavesAnOfferStandingAndItsLockCountsForNothing) {
  prepare();
  const Time first = play(0);
  abort_in(first + 8);
  run_to(first + 100);
  EXPECT_EQ(offer(), (Offer{true, kRing, 0b111}));
  EXPECT_FALSE(host->scheduler().status().playing);

  const Time dark = play(1);
  take_offer_in(dark + 10);
  set_locked_from(dark + 12, true);
  run_to(dark + 11);
  EXPECT_EQ(first_offer(), dark + 12);
  EXPECT_EQ(offer().permutation, (Permutation{1, 0, 2}));
  take_offer_in(dark + 14);
  set_locked_from(dark + 25, true);
  EXPECT_EQ(next_grants(), dark + 29);
  EXPECT_EQ(host->timeouts(), 0U);
}

TEST_P(ControllerSteering, AnAbortInAnyStepGrantsNothingAndReportsNothing) {
  // From the first cycle of withdraw to that of light.
  for (Time cycles = 0; cycles <= 18; ++cycles) {
    reset();
    const Time transfer = transfer_ring();
    set_locked_from(transfer + 2, true);
    abort_in(transfer - 8 + cycles);
    run_to(transfer + 50);
    EXPECT_EQ(grants(), cycles <= 17 ? kDark : kRing) << cycles;
    EXPECT_FALSE(out().interrupt) << cycles;
  }
}

TEST_P(ControllerSteering, AnAbortInTheCycleOfATimeoutPreventsIt) {
  for (const Time cycles : {19, 20}) {
    reset();
    const Time transfer = transfer_ring();
    abort_in(transfer + cycles);
    EXPECT_EQ(read_at(transfer + 50, reg::timeouts::kOffset), cycles - 19);
  }
}

TEST_P(ControllerSteering, TheFirstSwitchPlaysASmallMatrixAndOtherInputsKeepTheirNumbers) {
  use_prompt_switches();
  host = &set_up();
  host->set_up({.ports = 2, .first_switch = 2, .guard = Units(3)});
  host->load(matrix_of({{0, 9}, {9, 0}}), 0, true);
  until([this] { return out().switches[2].remaining == Units(9); });
  EXPECT_EQ(out().offers[2], (Offer{false, {1, 0, 2}, 0b111}));
  EXPECT_EQ(out().switches[2].destinations, (Permutation{1, 0, kNoOutput}));
  EXPECT_EQ(offer(), (Offer{false, {0, 0, 0}, 0}));
}

}  // namespace
}  // namespace weft::controller_test
