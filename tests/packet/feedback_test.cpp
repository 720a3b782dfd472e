// Feedback that comes faster than the block takes it.

#include <gmock/gmock.h>

#include <algorithm>
#include <tuple>

#include "model/transport/packet/feedback_queue.hpp"
#include "tests/packet/rig.hpp"

namespace weft::packet {
namespace {

using enum nic::FeedbackKind;
using testing::ElementsAre;

/// Bytes, delay, flow, kind and mark.
using Taken = std::tuple<std::uint32_t, std::uint32_t, unsigned, nic::FeedbackKind, bool>;

std::vector<Taken> through_queue(std::initializer_list<nic::Feedback> events) {
  FeedbackQueue queue;
  for (const nic::Feedback event : events) {
    queue.push(event);
  }
  std::vector<Taken> taken;
  for (; !queue.empty(); queue.pop()) {
    const nic::Feedback& event = queue.front();
    taken.emplace_back(event.bytes, event.delay_ns, event.flow, event.kind, event.ecn);
  }
  return taken;
}

TEST(FeedbackQueue, MergesAcksOfOneFlowAndMarkBehindTheFront) {
  EXPECT_THAT(through_queue({{1, 10},
                             {2, 20},
                             {4, 30, 0, kAck, true},
                             {8, 40, 1},
                             {16, 15},
                             {32, 60, 0, kAck, true}}),
              ElementsAre(Taken{1, 10, 0, kAck, false}, Taken{18, 15, 0, kAck, false},
                          Taken{36, 60, 0, kAck, true}, Taken{8, 40, 1, kAck, false}));
}

TEST(FeedbackQueue, LeavesAnAckAloneOnceItIsTheFront) {
  FeedbackQueue queue;
  queue.push({1});
  queue.push({2});
  queue.pop();
  queue.push({4});
  EXPECT_EQ(queue.front().bytes, 2);
}

TEST(FeedbackQueue, KeepsOrderAgainstItsOwnFlowsLossesAndTimeouts) {
  for (const nic::FeedbackKind kind : {kLoss, kTimeout}) {
    EXPECT_THAT(through_queue({{1}, {2}, {4, 0, 0, kind}, {8}, {16, 0, 1, kind}, {32}}),
                ElementsAre(Taken{1, 0, 0, kAck, false}, Taken{2, 0, 0, kAck, false},
                            Taken{4, 0, 0, kind, false}, Taken{40, 0, 0, kAck, false},
                            Taken{16, 0, 1, kind, false}));
  }
}

TEST(FeedbackQueue, HoldsOneCnpForAFlow) {
  EXPECT_THAT(through_queue({{1}, {.kind = kCnp}, {.flow = 1, .kind = kCnp}, {.kind = kCnp}}),
              ElementsAre(Taken{1, 0, 0, kAck, false}, Taken{0, 0, 0, kCnp, false},
                          Taken{0, 0, 1, kCnp, false}));
}

TEST(FeedbackQueue, NeverOverflowsTheBytes) {
  EXPECT_EQ(through_queue({{1}, {1U << 31U}, {1U << 31U}}).size(), 3);
}

TEST(Feedback, AFlowKeepsTheLineFullThoughTheBlockMergesItsAcks) {
  // A packet takes 20 ns, and the block takes an event for the flow in 44.
  Settings settings = steady();
  settings.links.packet_size = Bytes(125);
  settings.links.round_trip = kUs;
  Rig rig(settings, 2);
  rig.open(0, 1, nic::Protocol::kDctcp);
  EXPECT_NEAR(rig.send_on_all(Bytes(125) * 20'000)[0], 400, 20);

  rig->drain_feedback();
  EXPECT_EQ(rig.block(0).capture_counters().acks, 20'000);
}

TEST(Feedback, FlowsKeepTheLineFullThoughTheirAcksOutrunTheBlock) {
  // A packet takes 2 ns, and the block takes feedback every 3 at best.
  Settings settings = steady();
  settings.links.link_rate = driver::kGigabit * 500;
  settings.links.packet_size = Bytes(125);
  settings.links.round_trip = kUs;
  Rig rig(settings, 2);
  for (int i = 0; i < 8; ++i) {
    rig.open(0, 1, nic::Protocol::kDctcp);
  }
  EXPECT_NEAR(std::ranges::max(rig.send_on_all(Bytes(125) * 5000)), 80, 8);

  rig->drain_feedback();
  const std::uint64_t acks = rig.block(0).capture_counters().acks;
  EXPECT_LT(acks, 30'000);
  EXPECT_EQ(acks, rig.settled(0).capture_counters().acks);
}

}  // namespace
}  // namespace weft::packet
