// How arrivals wait in the seats and merge into events, to the cycle.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

#include "model/nic/commands.hpp"
#include "model/nic/registers.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

using ::testing::ElementsAre;

class NicSeats : public NicTest {
 protected:
  static constexpr unsigned kSeats = 24;

  /// Runs until an arrival that is offered next would be admitted in `cycle`.
  void aim_at(std::uint64_t cycle) { run(cycle - 2 - now()); }
  /// Settles and forgets all. Returns the cycle in which the next arrival can start its event.
  std::uint64_t start_afresh() {
    settle();
    grants().clear();
    doorbell_cycles().clear();
    feedback_cycles().clear();
    return now() + 2;
  }
  /// The start of the event that woke the flow of the last grant.
  std::uint64_t last_doorbell_event() { return grants().back().cycle - 96; }

  std::vector<unsigned> granted_sizes() {
    std::vector<unsigned> sizes;
    for (const Taken& taken : grants()) {
      sizes.push_back(taken.grant.bytes);
    }
    return sizes;
  }

  /// Whatever else comes for flow 0 in the next 130 cycles waits, and merges.
  void keep_flow_0_busy() {
    for (const Arrival kind : {Arrival::kCnp, Arrival::kLoss, Arrival::kTimeout}) {
      offer(0, kind, 0);
    }
    run(10);
  }

  void start_capture() {
    namespace command = nic::reg::command;
    bus().write(command::kOffset,
                command::kStart.mask() |
                    command::kOperation.put(static_cast<unsigned>(nic::Operation::kCapture)));
  }
  std::uint32_t captured(nic::Counter counter) {
    return bus().read(nic::reg::counter_low::kOffset + counter * nic::reg::counter_low::kStride);
  }
};

INSTANTIATE_TEST_SUITE_P(Nic, NicSeats, ::testing::ValuesIn(engines()),
                         ::testing::PrintToStringParamName());

TEST_P(NicSeats, WhatComesDuringAnEventMergesIntoTheNext44CyclesLater) {
  open(0, Protocol::kFixed);
  for (unsigned i = 0; i < 20; ++i) {
    ring(0, 1);
  }
  settle();
  EXPECT_THAT(granted_sizes(), ElementsAre(1, 14, 5));
  EXPECT_THAT(gaps(grants()), ElementsAre(44, 44));
}

TEST_P(NicSeats, ASeatIsFree40CyclesAfterItsLastEvent) {
  open(0, Protocol::kFixed);
  for (unsigned later = 3; later < 48; ++later) {
    const std::uint64_t start = start_afresh();
    ring(0, 1);
    aim_at(start + later);
    ring(0, 2);
    settle();
    EXPECT_EQ(last_doorbell_event() - start, later < 40 ? 44 : later) << later;
  }
}

TEST_P(NicSeats, AnEventTakesWhatIsAdmittedInItsFirstCycle) {
  open(0, Protocol::kFixed);
  for (const unsigned later : {9, 10, 11, 12, 13, 14}) {
    const std::uint64_t start = start_afresh();
    // Flow 0 is the fourth in the queue, so its event starts 12 cycles after the first.
    ack(10, 0);
    run(1);
    ring(11, 0);
    ack(12, 0);
    ring(0, 1);
    aim_at(start + later);
    ring(0, 2);
    settle();
    const std::vector<unsigned> merged{3};
    const std::vector<unsigned> apart{1, 2};
    EXPECT_EQ(granted_sizes(), later <= 12 ? merged : apart) << later;
    EXPECT_EQ(last_doorbell_event() - start, later <= 12 ? 12 : 12 + 44) << later;
  }
}

TEST_P(NicSeats, KindsTakeTurnsInTheirCyclicOrder) {
  open(0, Protocol::kFixed);
  for (unsigned first = 0; first < kArrivals; ++first) {
    // Each set of waiting kinds that has the doorbell.
    for (unsigned waiting = 1; waiting < 1U << kArrivals; waiting += 2) {
      const std::uint64_t start = start_afresh();
      offer(0, static_cast<Arrival>(first), 1);
      run(3);
      for (unsigned kind = kArrivals; kind-- > 0;) {
        if ((waiting >> kind & 1U) != 0) {
          offer(0, static_cast<Arrival>(kind), 1);
        }
      }
      settle();
      const int before_the_doorbell = std::popcount(waiting >> (first + 1));
      EXPECT_EQ(last_doorbell_event() - start, 44 * (1 + before_the_doorbell))
          << first << ", " << waiting;
    }
  }
}

TEST_P(NicSeats, AKindThatComesAfterTheHoldMissesItsTurn) {
  open(0, Protocol::kFixed);
  for (unsigned later = 37; later < 47; ++later) {
    const std::uint64_t start = start_afresh();
    feed(0, FeedbackKind::kLoss);
    ack(0, 0);
    aim_at(start + later);
    ring(0, 1);
    settle();
    EXPECT_EQ(last_doorbell_event() - start, later < 40 ? 44 : 88) << later;
  }
}

TEST_P(NicSeats, AnAckHasTheDelayOfTheLastAckOfEitherKind) {
  constexpr std::uint32_t kShort = 10 * kUs;
  constexpr std::uint32_t kLong = 60 * kUs;
  for (const bool marked_last : {false, true}) {
    for (const bool long_last : {false, true}) {
      const std::uint32_t other = long_last ? kShort : kLong;
      open(0, Protocol::kSwift);
      feed(0, FeedbackKind::kCnp);
      ack(0, 0, marked_last, other);
      ack(0, 0, !marked_last, other);
      ack(0, 0, marked_last, long_last ? kLong : kShort);
      feed({.delay_ns = other, .kind = FeedbackKind::kCnp});
      ring(0, 0);
      settle();
      // With nothing in flight there is no recovery, so both events cut.
      EXPECT_EQ(driver().capture_and_clear_counters().cuts, long_last ? 2 : 0);
      driver().close_flow(FlowId{0});
    }
  }
}

TEST_P(NicSeats, NewFlowsAreAdmittedEvery3CyclesUntilEverySeatIsTaken) {
  const std::uint64_t start = start_afresh();
  for (unsigned id = 0; id < 100; ++id) {
    ack(id, 0);
  }
  settle();
  for (unsigned id = 0; id + 1 < 100; ++id) {
    const unsigned after_a_free_seat = id < kSeats ? 0 : 4 * (id - kSeats) + 40 + 1;
    EXPECT_EQ(feedback_cycles()[id + 1] - 1 - start, std::max(3 * id, after_a_free_seat)) << id;
  }
}

TEST_P(NicSeats, EvenASeatedFlowWaitsForAFreeSeat) {
  // Four seats are free again by the time that so many flows have come, and the fifth in cycle 56.
  constexpr unsigned kFlows = kSeats + 4;
  for (const unsigned last_flow : {kFlows - 2, kFlows - 1}) {
    Rig rig(GetParam());
    const std::uint64_t start = rig.now() + 2;
    for (unsigned id = 0; id < kFlows; id += 2) {
      rig.ack(id, 0);
      rig.ring(std::min(id + 1, last_flow), 0);
    }
    rig.ack(last_flow, 0);
    rig.ack(last_flow, 0);
    rig.settle();
    EXPECT_EQ(rig.feedback_cycles().back() - 1 - start, last_flow + 1 < kFlows ? 56 : 57);
  }
}

TEST_P(NicSeats, FlowNumbersThatDifferInOneBitDoNotMerge) {
  open(0, Protocol::kFixed);
  for (unsigned bit = 0; bit < 16; ++bit) {
    const std::uint64_t start = start_afresh();
    ring(1U << bit, 1);
    ring(0, 2);
    settle();
    EXPECT_THAT(granted_sizes(), ElementsAre(2));
    EXPECT_EQ(last_doorbell_event() - start, 4) << bit;
  }
}

TEST_P(NicSeats, TheCountersCountArrivals) {
  open(0, Protocol::kHoma);
  for (const unsigned id : {0, 1}) {
    for (unsigned kind = 0; kind < kArrivals; ++kind) {
      // The other kinds go first, so one event takes more than 64.
      for (unsigned other = 0; other < kArrivals; ++other) {
        offer(id, static_cast<Arrival>((kind + other) % kArrivals), 0);
        run(3);
      }
      for (unsigned i = 0; i < 90 + kind; ++i) {
        offer(id, static_cast<Arrival>(kind), 0);
      }
      settle();
    }
  }
  EXPECT_EQ(driver().capture_counters(),
            (driver::NicCounters{.doorbells = 96,
                                 .refused_doorbells = 96,
                                 .acks = 97 + 98,
                                 .marked_acks = 98,
                                 .cnps = 99,
                                 .losses = 100,
                                 .timeouts = 101,
                                 .ignored_feedback = 97 + 98 + 99 + 100 + 101}));
}

TEST_P(NicSeats, AnEventInACrowdTakesMoreThan128Arrivals) {
  open(0, Protocol::kFixed);
  // Other flows keep the queue long, and flow 0 goes through it once for each kind.
  constexpr unsigned kOthers = kSeats - 2;
  for (unsigned i = 0; i < 400; ++i) {
    ring(i < kOthers ? 1 + i : 0, 1);
    offer(1 + i % kOthers, static_cast<Arrival>(1 + i / kOthers % 5), 0);
    for (unsigned kind = 1; i == kOthers && kind < kArrivals; ++kind) {
      offer(0, static_cast<Arrival>(kind), 0);
    }
  }
  settle();
  EXPECT_GT(std::ranges::max(granted_sizes()), 128);
  EXPECT_EQ(driver().capture_counters().doorbells, 400 - kOthers);
}

TEST_P(NicSeats, MergedDoorbellsAreTakenOrRefusedTogether) {
  struct Case {
    unsigned largest;
    std::uint32_t rest;
    bool taken;
  };
  // 2^35 - 1, 2^35, 2^35 + 1 and 2^36 + 1 bytes.
  for (const Case& sum :
       {Case{8, 7, true}, Case{8, 8, false}, Case{8, 9, false}, Case{16, 17, false}}) {
    open(0, Protocol::kReno);
    keep_flow_0_busy();
    for (unsigned i = 0; i < sum.largest; ++i) {
      ring(0, ~0U);
    }
    ring(0, sum.rest);
    settle();
    ring(0, 1);
    settle();
    const driver::NicCounters counters = driver().capture_and_clear_counters();
    EXPECT_EQ(counters.doorbells, sum.taken ? sum.largest + 1 : 1) << sum.rest;
    EXPECT_EQ(counters.refused_doorbells, sum.taken ? 1 : sum.largest + 1) << sum.rest;
    driver().close_flow(FlowId{0});
  }
}

TEST_P(NicSeats, TheBytesOfMergedAcksDoNotWrap) {
  open(0, Protocol::kHoma);
  for (const unsigned halves : {2, 4, 8, 16, 32}) {
    ring(0, 3 * kPacket);
    settle();
    ASSERT_EQ(flow(0).flight, Bytes(3 * kPacket));
    keep_flow_0_busy();
    for (unsigned i = 0; i < halves; ++i) {
      ack(0, 1U << 31U);
    }
    settle();
    EXPECT_EQ(flow(0).flight, Bytes(0)) << halves;
  }
}

TEST_P(NicSeats, ACommandWaitsForTheLastEventOfASeat) {
  for (unsigned kinds = 1; kinds <= kArrivals; ++kinds) {
    const std::uint64_t start = start_afresh();
    for (unsigned kind = 0; kind < kinds; ++kind) {
      offer(0, static_cast<Arrival>(kind), 0);
      run(3);
    }
    start_capture();
    run(10);
    ack(1, 0);
    ack(1, 0);
    settle();
    EXPECT_EQ(feedback_cycles().back() - 1 - start, 44 * (kinds - 1) + 88 + 88 + 1) << kinds;
  }
}

TEST_P(NicSeats, ACommandFollowsEveryAdmittedArrivalAndNoOther) {
  for (const unsigned flows : {1, 7, 23, 60}) {
    for (unsigned delay = 100; delay < 108; ++delay) {
      static_cast<void>(driver().capture_and_clear_counters());
      start_afresh();
      for (unsigned i = 0; i < 60; ++i) {
        ring(i % flows, 0);
        offer(i % flows, static_cast<Arrival>(1 + i / flows % 5), 0);
      }
      run(delay);
      start_capture();
      run(80);
      // The last of each stream is still in its holder.
      const std::size_t doorbells = doorbell_cycles().size() - 1;
      const std::size_t feedback = feedback_cycles().size() - 1;
      settle();
      EXPECT_EQ(captured(nic::kRefusedDoorbells), doorbells) << flows << ", " << delay;
      EXPECT_EQ(captured(nic::kIgnoredFeedback), feedback) << flows << ", " << delay;
    }
  }
}

// The RTL would take too long to send so much.
TEST(NicSeat, AnEventLandsMoreThan4GibAndTellsItsJobOf4) {
  constexpr std::uint32_t kHalf = 240'000U * 9216;
  Rig rig{Engine{}};
  rig.open(0, Protocol::kDcqcn, {}, 9216);
  rig.ring(0, kHalf);
  rig.ring(0, kHalf);
  while (rig.grants().size() < 2 * 240'000) {
    rig.run(10'000);
  }
  rig.ack(0, 0);
  rig.ack(0, kHalf);
  rig.ack(0, kHalf - 5);
  rig.settle();
  EXPECT_EQ(rig.flow(0).flight, Bytes(5));
  EXPECT_EQ(rig.job(0).bytes, Bytes(kWrap - 1));
}

}  // namespace
}  // namespace weft::nic_test
