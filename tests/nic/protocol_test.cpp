// What feedback does, and where F enters.
#include <gmock/gmock.h>

#include <array>

#include "model/nic/model.hpp"
#include "model/nic/registers.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

namespace reg = nic::reg;

WEFT_NIC_SUITE(NicProtocol, {"tiny"});

TEST_P(NicProtocol, FeedbackForAFlowThatIsNotOpenIsCountedAndIgnored) {
  open(0, Protocol::kReno);
  open(1, Protocol::kReno);
  ring(0, kPlenty);
  settle();
  driver().close_flow(FlowId{1});
  // Closed, never opened, beyond the table, and flow 0 but for a high bit.
  for (const unsigned id : {1, 2, 3, 4, 0x8000}) {
    for (const auto kind :
         {FeedbackKind::kAck, FeedbackKind::kCnp, FeedbackKind::kLoss, FeedbackKind::kTimeout}) {
      feed(id, kind, kPacket);
    }
    ring(id, kPacket);
  }
  settle();
  EXPECT_EQ(driver().capture_counters(), (driver::NicCounters{.grants = 10,
                                                              .granted_bytes = 10 * kPacket,
                                                              .doorbells = 1,
                                                              .refused_doorbells = 5,
                                                              .ignored_feedback = 20}));
  EXPECT_EQ(flow(0).window, 10);
  EXPECT_EQ(flow(0).flight, Bytes(10 * kPacket));
}

TEST_P(NicProtocol, ADoorbellThatWouldOverflowIsRefused) {
  open(0, Protocol::kReno);
  for (int i = 0; i < 8; ++i) {
    ring(0, ~0U);
  }
  for (const std::uint32_t bytes : {8, 7}) {
    settle();
    ring(0, bytes);
  }
  settle();
  const driver::NicCounters counters = driver().capture_counters();
  EXPECT_EQ(counters.doorbells, 9);
  EXPECT_EQ(counters.refused_doorbells, 1);
}

TEST_P(NicProtocol, AWindowIsCutOnceInARoundTripAndToOnePacketByATimeout) {
  driver().apply({.window_initial = 40});
  open(0, Protocol::kReno);
  ring(0, kPlenty);
  settle();
  for (int i = 0; i < 40; ++i) {
    feed(0, FeedbackKind::kLoss, kPacket);
  }
  settle();
  EXPECT_EQ(flow(0).window, 20);
  ack(0, kPacket, true);
  settle();
  EXPECT_EQ(flow(0).window, 10);
  feed(0, FeedbackKind::kTimeout, kPlenty);
  settle();
  EXPECT_EQ(flow(0).window, 1);
  EXPECT_EQ(flow(0).threshold, 5);
  EXPECT_EQ(flow(0).flight, Bytes(kPacket));
  EXPECT_EQ(driver().capture_counters().cuts, 3);
}

TEST_P(NicProtocol, ADoorbellOfNoBytesGetsOnePacketPastAShutWindow) {
  for (const auto& [id, protocol] : {std::pair{0U, Protocol::kReno}, {1U, Protocol::kHoma}}) {
    open(id, protocol);
    ring(id, kPlenty);
    settle();
    const std::uint64_t window = granted(id);
    for (const std::uint32_t bytes : {0, 0, 1}) {
      ring(id, bytes);
      settle();
    }
    EXPECT_EQ(granted(id), window + 2 * kPacket);
  }
}

TEST_P(NicProtocol, ATimeoutAtOnePacketLeavesTheThreshold) {
  driver().apply({.window_initial = 40});
  open(0, Protocol::kReno);
  ring(0, kPlenty);
  for (int i = 0; i < 3; ++i) {
    settle();
    feed(0, FeedbackKind::kTimeout, kPlenty);
    settle();
    EXPECT_EQ(flow(0).window, 1);
    EXPECT_EQ(flow(0).threshold, 20);
  }
}

TEST_P(NicProtocol, AWindowGrowsOnlyWhileItLimitsAndRestartsOnlyIfAskedTo) {
  for (const bool restart : {false, true}) {
    driver().apply({.window_restart = restart});
    open(0, Protocol::kReno);
    for (const unsigned packets : {1, 1, 10}) {
      EXPECT_EQ(flow(0).window, 10);
      ring(0, packets * kPacket);
      settle();
      ack(0, packets * kPacket);
      settle();
    }
    EXPECT_NEAR(flow(0).window, 20, 0.02);
    jump(kWrap + kMs);
    ring(0, 1);
    settle();
    EXPECT_NEAR(flow(0).window, restart ? 10 : 20, 0.02);
    driver().close_flow(FlowId{0});
  }
}

TEST_P(NicProtocol, SwiftPacesAWindowBelowOnePacket) {
  constexpr std::uint32_t kRoundTrip = 100 * kUs;
  driver().apply({.window_initial = 1, .swift_minimum = 0.25});
  open(0, Protocol::kSwift);
  ring(0, kPlenty);
  for (int i = 0; i < 40; ++i) {
    for (const std::size_t before = grants().size(); grants().size() == before;) {
      run(10 * kUs);
    }
    ack(0, kPacket, false, kRoundTrip);
  }
  EXPECT_EQ(flow(0).window, 0.25);
  EXPECT_NEAR(static_cast<double>(grants()[39].ns - grants()[9].ns) / 30 / kRoundTrip, 4, 0.03);
}

TEST_P(NicProtocol, DcqcnSendsAtItsRate) {
  open(0, Protocol::kDcqcn);
  for (int i = 0; i < 3; ++i) {
    feed(0, FeedbackKind::kCnp);
    settle();
  }
  EXPECT_NEAR(static_cast<double>(flow(0).rate.value()), 12.5e9, 1e3);
  ring(0, kPlenty);
  run(640 * kUs);
  EXPECT_NEAR(static_cast<double>(grants().size()), 1000, 2);
}

TEST_P(NicProtocol, HomaFavoursTheShortestBacklogOrTheLargestF) {
  driver().apply({.homa_window = 1});
  open(0, Protocol::kHoma);
  const auto priorities = [this] {
    std::vector<unsigned> seen;
    ring(0, 250 * kPacket);
    for (int i = 0; i < 250; ++i) {
      settle();
      if (seen.empty() || seen.back() != grants().back().grant.priority) {
        seen.push_back(grants().back().grant.priority);
      }
      ack(0, kPacket);
    }
    settle();
    jump(kSecond);
    return seen;
  };
  EXPECT_THAT(priorities(), ::testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  driver().set_job(JobId{0}, driver::reversed_job(Protocol::kHoma));
  EXPECT_THAT(priorities(), ::testing::ElementsAre(7, 6, 5, 4, 3, 2, 1, 0));
}

TEST_P(NicProtocol, AScaledDecreaseNeverRaisesTheRate) {
  driver().set_job(JobId{0}, {.intercept = 3, .scales_decrease = true});
  driver().set_job(JobId{1}, {.intercept = 0.5, .scales_decrease = true});
  open(0, Protocol::kReno);
  open(1, Protocol::kReno, {}, kPacket, 1);
  feed(0, FeedbackKind::kLoss);
  feed(1, FeedbackKind::kLoss);
  settle();
  EXPECT_EQ(flow(0).window, 10);
  EXPECT_EQ(flow(1).window, 2.5);
}

/// Everything that can be seen of a flow that meets marks, delay, losses and CNPs.
std::vector<double> history(const Engine& engine, Protocol protocol,
                            const driver::JobSettings& job) {
  Rig rig(engine);
  driver::NicProfile profile = driver::short_iteration_profile(kMillisecond, kGigabit * 50);
  profile.window_threshold = 12;
  rig.driver().apply(profile);
  rig.driver().set_job(JobId{0}, job);
  rig.open(0, protocol, {kGigabit * 20});
  rig.ring(0, kPlenty);
  std::vector<double> seen;
  for (unsigned i = 1; i <= 90; ++i) {
    rig.run(2 * kUs);
    rig.ack(0, kPacket, i % 40 == 0, i % 40 == 0 ? 40 * kUs : 12 * kUs);
    if (i % 30 == 0) {
      rig.feed(0, protocol == Protocol::kDcqcn ? FeedbackKind::kCnp : FeedbackKind::kLoss);
    }
    const driver::FlowState state = rig.flow(0);
    seen.insert(seen.end(), {state.window, state.threshold, state.alpha,
                             static_cast<double>(state.rate.value())});
  }
  for (const Taken& taken : rig.grants()) {
    seen.push_back(static_cast<double>(taken.cycle));
  }
  return seen;
}

TEST_P(NicProtocol, MlccOffIsAFactorOfOneToTheBit) {
  for (const Protocol protocol :
       {Protocol::kReno, Protocol::kCubic, Protocol::kDctcp, Protocol::kDcqcn, Protocol::kSwift}) {
    SCOPED_TRACE(driver::kProtocolNames[static_cast<unsigned>(protocol)]);
    const auto off = history(GetParam(), protocol, {.slope = 1.75, .intercept = 0.25});
    EXPECT_EQ(history(GetParam(), protocol, {0, 1, true, true, true}), off);
    EXPECT_NE(history(GetParam(), protocol, {0, 1.01, true, true, true}), off);
  }
}

TEST(NicProtocols, ThoseThatAreLeftOutAreRefused) {
  constexpr unsigned kBuilt = 0b0010011;
  Rig rig(nic::make_model({.flows = 8, .jobs = 1, .protocols = kBuilt}, {}), {});
  rig.bus().write(reg::flow_packet::kOffset, kPacket);
  for (unsigned protocol = 0; protocol < 8; ++protocol) {
    rig.bus().write(reg::flow_setup::kOffset, reg::flow_setup::kProtocol.put(protocol));
    rig.bus().write(reg::command::kOffset, reg::command::kStart.mask() | protocol);
    rig.settle();
    const bool built = (kBuilt >> protocol & 1U) != 0;
    EXPECT_EQ(rig.bus().read(reg::status::kOffset), built ? 0 : reg::status::kRefused.mask());
    rig.ring(protocol, 1);
    rig.settle();
    EXPECT_EQ(rig.granted(protocol), built ? 1 : 0);
  }
}

}  // namespace
}  // namespace weft::nic_test
