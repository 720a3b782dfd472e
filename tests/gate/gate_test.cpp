#include <Vgate_odd.h>
#include <Vgate_usual.h>
#include <gmock/gmock.h>

#include "tests/gate/gate_rig.hpp"
#include "tests/refusal.hpp"
#include "tests/seeds.hpp"

namespace weft::gate {
namespace {

using driver::kGigabit;
using driver::kMegabit;
using Usual = Rig<Lane<Vgate_usual, 32, 512>>;
using Odd = Rig<Lane<Vgate_odd, 12, 37>>;

template <typename AnyRig>
void expect_nothing_lost(unsigned largest_packet) {
  for (const std::uint64_t seed : seeds(24)) {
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
    const auto& lane = rig.add({.packet = Bytes(6 * 32)}, {.smallest = packet, .largest = packet});
    rig.run(1000);
    const std::uint64_t before = lane.beats_out;
    rig.run(20'000);
    EXPECT_EQ(lane.beats_out - before, 20'000) << packet;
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

constexpr driver::FlowSettings kReno{.protocol = nic::Protocol::kReno, .packet = Bytes(1500)};

/// Sends a packet, which times out, and 10 more. Returns whether all leave and are acknowledged.
template <typename AnyRig = Usual>
bool survives_a_timeout(unsigned bytes, const driver::NicProfile& profile, bool helped = true) {
  AnyRig rig;
  rig.driver.apply(profile);
  auto& lane = rig.add(kReno, {.smallest = bytes, .largest = bytes});
  lane.hide_empty_doorbells = !helped;
  lane.packets_left = 1;
  rig.run(20'000);
  rig.feed(nic::FeedbackKind::kTimeout);
  lane.packets_left = 10;
  rig.run_with_acks(20 * bytes);
  return lane.bytes_out == 11 * bytes && rig.driver.read_flow({}).flight == Bytes(0);
}

TEST(Gate, SendsAPacketThatIsLongerThanTheWindow) {
  const driver::NicProfile one_packet{
      .window_initial = 1, .window_minimum = 1, .window_maximum = 1};
  for (const unsigned bytes : {1514U, 3000U, 9014U}) {
    EXPECT_TRUE(survives_a_timeout(bytes, {})) << bytes;
    EXPECT_TRUE(survives_a_timeout(bytes, one_packet)) << bytes;
    EXPECT_TRUE(survives_a_timeout<Odd>(bytes, one_packet)) << bytes << " in pieces";
  }
  EXPECT_FALSE(survives_a_timeout(1514, {}, false));
}

/// No ACK comes. The block lets a grant start inside the window of 15,000 bytes.
TEST(Gate, KeepsToTheWindowButForOnePacket) {
  for (const unsigned bytes : {1400U, 1514U, 9014U}) {
    Usual rig;
    rig.grant_stall_percent = 50;
    const auto& lane = rig.add(kReno, {.smallest = bytes, .largest = bytes});
    rig.run(30'000);
    EXPECT_GT(lane.bytes_out, 15'000 - bytes);
    EXPECT_LT(lane.bytes_out, 15'000 + 1500 + (bytes > 1500 ? bytes : 0));
  }
}

TEST(Gate, HoldsASlowRateWithPacketsLongerThanItsGrants) {
  Usual rig;
  const auto& lane = rig.add({.packet = Bytes(500), .limit = {.rate = kMegabit * 100}},
                             {.smallest = 1514, .largest = 1514});
  rig.run(125'000);
  EXPECT_EQ(lane.bytes_out, 10 * 1514);
}

TEST(Gate, SendsPacketsThatCameBeforeItsFlowOpened) {
  for (const unsigned packets : {1U, 3U}) {
    for (unsigned early = 40; early < 1300; early += 61) {
      Usual rig;
      auto& lane = rig.add_unopened({});
      lane.packets_left = packets;
      rig.run(early);
      rig.driver.open_flow({}, kReno);
      rig.run_with_acks(1600);
      EXPECT_EQ(lane.bytes_out, packets * 1500) << early;
      const driver::FlowState flow = rig.driver.read_flow({});
      EXPECT_EQ(flow.flight + flow.backlog, Bytes(0)) << early;
    }
  }
}

/// The flow still waits from before the gate's reset, so the gate takes it for closed, and probes.
TEST(Gate, UsesTheGrantsOfADoorbellThatWasOnlyLate) {
  Usual rig;
  rig.add({.limit = {.rate = kMegabit * 400}}, {}).packets_left = 1;
  rig.run(400);
  rig.lanes.clear();
  auto& lane = rig.add_unopened({});
  lane.packets_left = 1;
  rig.run(10'000);
  EXPECT_GT(rig.driver.capture_counters().granted_bytes, 2 * 1500);
  lane.packets_left = 3;
  rig.run(15'000);
  EXPECT_EQ(lane.bytes_out, 4 * 1500);
  EXPECT_EQ(rig.driver.capture_counters().granted_bytes, 5 * 1500);
}

TEST(Gate, TheScoreboardCatchesBytesWithoutAGrant) {
  Usual rig;
  rig.add({}, {}).hide_grants = true;
  EXPECT_THAT(refusal<CheckFailed>([&] { rig.run(1000); }), testing::HasSubstr("before its grant"));
}

}  // namespace
}  // namespace weft::gate
