#include <Vgate_odd.h>
#include <Vgate_usual.h>
#include <gmock/gmock.h>

#include "tests/gate/gate_rig.hpp"
#include "tests/refusal.hpp"

namespace weft::gate {
namespace {

using driver::kGigabit;
using driver::kMegabit;
using Usual = Rig<Lane<Vgate_usual, 32, 512>>;
using Odd = Rig<Lane<Vgate_odd, 12, 37>>;

template <typename AnyRig>
void expect_nothing_lost(unsigned largest_packet) {
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    tb::Rng rng(seed);
    AnyRig rig;
    rig.grant_stall_percent = rng.one_of({0U, 50U, 95U});
    for (unsigned lanes = rng.between(1, 3); lanes > 0; --lanes) {
      const driver::FlowSettings flow{.packet = Bytes(rng.one_of({64U, 100U, 1500U, 9216U})),
                                      .limit = {.rate = kGigabit * rng.magnitude(6)}};
      rig.add(flow,
              {.smallest = 1,
               .largest = rng.one_of({8U, 200U, largest_packet}),
               .idle_percent = rng.one_of({0U, 30U, 90U}),
               .stall_percent = rng.one_of({0U, 30U, 90U}),
               .holes = rng.percent(30)},
              seed);
    }
    rig.run(20'000);
    EXPECT_TRUE(rig.drain()) << "seed " << seed;
    for (const auto& lane : rig.lanes) {
      EXPECT_GT(lane.bytes_out, 100) << "seed " << seed;
    }
  }
}

TEST(Gate, LosesNoByteAndSendsNoneBeforeItsGrant) { expect_nothing_lost<Usual>(9216); }

TEST(Gate, SendsAPacketLargerThanItsBufferInPieces) { expect_nothing_lost<Odd>(2000); }

TEST(Gate, HoldsEachFlowsRate) {
  Usual rig;
  const std::array rates{kMegabit * 100, kGigabit * 3, kGigabit * 10};
  for (const BitsPerSecond rate : rates) {
    rig.add({.limit = {.rate = rate}}, {.smallest = 64, .idle_percent = 20, .stall_percent = 20});
  }
  rig.run(500'000);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const double due = static_cast<double>(rates.at(i).value()) / 8 * 5e-3;
    EXPECT_NEAR(static_cast<double>(rig.lanes[i].bytes_out), due, 0.001 * due + 1500) << i;
  }
}

/// With the smallest grants and the largest packets that docs/blocks/nic-gate.md allows for this.
TEST(Gate, SendsABeatInEveryCycle) {
  for (const unsigned packet : {32U, 64U, 1500U, 5632U}) {
    Usual rig;
    const auto& lane = rig.add({.packet = Bytes(11 * 32)}, {.smallest = packet, .largest = packet});
    rig.run(1000);
    const std::uint64_t before = lane.beats_out;
    rig.run(20'000);
    EXPECT_EQ(lane.beats_out - before, 20'000) << packet;
    EXPECT_LE(lane.doorbells, 21'000 / 40 + 1);
  }
}

TEST(Gate, OffersAPacketFourCyclesAfterItsGrant) {
  Usual rig;
  auto& gate = rig.add({}, {}).gate;
  for (int i = 0; i < 1000 && !rig.port->outputs().grant_valid; ++i) {
    rig.run(1);
  }
  rig.run(3);
  EXPECT_EQ(gate->out_tvalid_o, 0);
  rig.run(1);
  EXPECT_EQ(gate->out_tvalid_o, 1);
}

TEST(Gate, MarksAPacketWithItsGrantsPriority) {
  Usual rig;
  const auto& lane =
      rig.add({.limit = {.rate = kGigabit * 12, .priority = 5}}, {.stall_percent = 99});
  rig.run(650);  // Five packets are granted, and the first is still leaving.
  rig.driver.limit_flow({}, {.rate = kGigabit * 12, .priority = 2});
  EXPECT_TRUE(rig.drain());
  ASSERT_GE(lane.priorities.size(), 10);
  EXPECT_THAT(std::span(lane.priorities).first(5), testing::Each(5));
  EXPECT_EQ(lane.priorities.back(), 2);
}

TEST(Gate, KeepsThePriorityThroughAPacketsPieces) {
  Odd rig;
  const auto& lane = rig.add({.limit = {.priority = 5}}, {.smallest = 9000, .largest = 9000});
  rig.run(1000);
  rig.driver.limit_flow({}, {.priority = 2});
  rig.run(4000);
  EXPECT_TRUE(rig.drain());
  EXPECT_THAT(lane.priorities, testing::ElementsAre(5, 2));
}

TEST(Gate, TheScoreboardCatchesBytesWithoutAGrant) {
  Usual rig;
  rig.add({}, {}).hide_grants = true;
  EXPECT_THAT(refusal<CheckFailed>([&] { rig.run(1000); }), testing::HasSubstr("before its grant"));
}

}  // namespace
}  // namespace weft::gate
