// The cycle counts of docs/blocks/nic-timing.md, and the block's throughput.
#include <gmock/gmock.h>

#include <set>

#include "model/nic/commands.hpp"
#include "model/nic/registers.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

namespace reg = nic::reg;
using ::testing::Each;
using ::testing::ElementsAre;

WEFT_NIC_SUITE(NicTiming, {"tiny", "fpga", "paper"});

TEST_P(NicTiming, IsReadyOnceItHasClearedItsRams) {
  const auto block = make_port(GetParam());
  for (Cycle cycle; cycle < Cycle(driver().config().flows); cycle += Cycles(1)) {
    const nic::Outputs& out = block->outputs();
    ASSERT_FALSE(out.doorbell_ready || out.feedback_ready || out.registers.arready);
    block->step(cycle);
  }
  const nic::Outputs& out = block->outputs();
  EXPECT_TRUE(out.doorbell_ready && out.feedback_ready && out.registers.arready);
}

TEST_P(NicTiming, GrantsAfter98CyclesAndThenVisitsEvery11) {
  open(1, Protocol::kFixed, {.priority = 5});
  ring(1, 3 * kPacket + 1);
  settle();
  ASSERT_THAT(gaps(grants()), ElementsAre(1, 10, 11));
  EXPECT_EQ(grants().front().cycle - doorbell_cycles().front(), 98);
  EXPECT_EQ(grants().front().grant, (nic::Grant{1, kPacket, 5}));
  EXPECT_EQ(grants().back().grant, (nic::Grant{1, 1, 5}));
}

TEST_P(NicTiming, TheTwoStreamsTakeTurns) {
  for (unsigned i = 0; i < 20; ++i) {
    ack(0, 0);
    ring(1, 0);
  }
  settle();
  // From its second arrival on, a transfer follows the admission of the one before.
  EXPECT_EQ(doorbell_cycles()[1] - feedback_cycles()[1], 2);
  // Each flow's return, 44 cycles after its first event, takes the cycle of an admission.
  EXPECT_THAT(gaps(feedback_cycles()),
              ElementsAre(3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 4, 4, 4, 4, 4, 4, 4));
}

TEST_P(NicTiming, ACommandWaitsForEventsToDrainAndThenHoldsThemBack) {
  ack(0, 0);
  bus().write(reg::command::kOffset,
              reg::command::kStart.mask() |
                  reg::command::kOperation.put(static_cast<unsigned>(nic::Operation::kCapture)));
  run(10);
  ack(1, 0);
  ack(2, 0);
  settle();
  EXPECT_EQ(feedback_cycles()[2] - feedback_cycles()[0], 2 + 88 + 88 + 2);
  EXPECT_EQ(
      bus().read(reg::counter_low::kOffset + nic::kIgnoredFeedback * reg::counter_low::kStride), 1);
}

TEST_P(NicTiming, StopsAtALeadOf24576Bytes) {
  open(0, Protocol::kFixed, {}, 1024);
  knobs().takes_grants = false;
  ring(0, 40 * 1024);
  settle();
  EXPECT_EQ(flow(0).backlog, Bytes(16 * 1024));
  knobs().takes_grants = true;
  run(24);
  EXPECT_EQ(grants().size(), 24);
}

TEST_P(NicTiming, Keeps512SmallGrantsWhileNoneIsTaken) {
  open(0, Protocol::kFixed);
  knobs().takes_grants = false;
  for (int i = 0; i < 520; ++i) {
    ring(0, 1);
    run(44);
  }
  settle();
  EXPECT_EQ(flow(0).backlog, Bytes(8));
  knobs().takes_grants = true;
  settle();
  ASSERT_EQ(grants().size(), 513);
  EXPECT_EQ(grants().back().grant.bytes, 8);
}

TEST_P(NicTiming, IdlesAfter16QuietCyclesAndSaysWhenToWake) {
  ack(0, 0);
  run(2 + 80 + 16);
  EXPECT_FALSE(port().rest(Cycle(now())).idle);
  run(1);
  EXPECT_EQ(port().rest(Cycle(now())), (nic::Rest{true, 1U << 30U}));

  // A packet costs 8 ms, so the flow waits in slots of 2^20 ns.
  open(0, Protocol::kFixed, {.rate = kMegabit});
  ring(0, 2 * kPacket);
  settle();
  EXPECT_EQ(port().rest(Cycle(now())), (nic::Rest{true, 1U << 20U}));
}

WEFT_NIC_SUITE(NicThroughput, {"fpga", "paper"});

TEST_P(NicThroughput, WithAllFlowsActiveGrantsInEveryCycleAndTakesFeedbackEvery4) {
  const unsigned flows = driver().config().flows;
  driver().apply({.window_initial = 100, .homa_window = 100});
  for (unsigned id = 0; id < flows; ++id) {
    open(id, static_cast<Protocol>(id % 7), {}, kPacket, id % driver().config().jobs);
  }
  for (unsigned id = 0; id < flows; ++id) {
    ring(id, kPlenty);
  }
  run(8 * flows + 200);
  grants().clear();
  for (unsigned i = 0; i < 2 * flows; ++i) {
    ack(i % flows, 2 * kPacket);
  }
  run(8 * flows);

  EXPECT_EQ(grants().size(), 8 * flows);
  EXPECT_THAT(gaps(grants()), Each(1));
  std::set<unsigned> served;
  for (const Taken& taken : grants()) {
    served.insert(taken.grant.flow);
  }
  EXPECT_EQ(served.size(), flows);
  EXPECT_EQ(feedback_cycles().size(), 2 * flows);
  EXPECT_THAT(gaps(feedback_cycles()), Each(::testing::Le(4)));
}

}  // namespace
}  // namespace weft::nic_test
