// Faults that other stacks have shipped.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

/// Acknowledges what flow 0 has in flight, in `pieces`.
void round_trip(Rig& rig, unsigned pieces = 1, bool ecn = false) {
  rig.settle();
  const std::uint64_t flight = rig.flow(0).flight.value();
  for (unsigned i = 0; i < pieces; ++i) {
    rig.ack(0, static_cast<std::uint32_t>(flight / pieces), ecn);
    rig.settle();
  }
}

/// Leaves flow 0 idle just after `ns`, with a new epoch, a window of 70 and a peak of 100.
void start_cubic(Rig& rig, std::uint64_t ns, const driver::NicProfile& base = {}) {
  driver::NicProfile profile = base;
  profile.window_initial = 100;
  profile.window_restart = false;
  profile.cubic_friendly = 0;
  rig.driver().apply(profile);
  rig.jump(ns);
  rig.open(0, Protocol::kCubic);
  rig.ring(0, 100 * kPacket);
  rig.settle();
  rig.feed(0, FeedbackKind::kLoss, 100 * kPacket);
  rig.settle();
  rig.ring(0, 69 * kPacket);
  round_trip(rig);
}

/// The window after a round trip at each multiple of `interval`, for a flow with plenty to send.
std::vector<double> cubic_windows(Rig& rig, std::uint64_t interval, unsigned count) {
  std::vector<double> windows;
  rig.ring(0, kPlenty);
  rig.settle();
  for (unsigned i = 0; i < count; ++i) {
    rig.jump(interval);
    round_trip(rig);
    windows.push_back(rig.flow(0).window);
  }
  return windows;
}

WEFT_NIC_SUITE(NicFault, {"tiny"});

TEST_P(NicFault, DctcpsAlphaDecaysToZero) {
  driver().apply({.window_initial = 2, .window_maximum = 2});
  open(0, Protocol::kDctcp);
  ring(0, kPlenty);
  for (int i = 0; i < 160; ++i) {
    round_trip(*this);
  }
  EXPECT_EQ(flow(0).alpha, 0);
  for (int i = 0; i < 160; ++i) {
    round_trip(*this, 1, true);
  }
  EXPECT_NEAR(flow(0).alpha, 1, 1e-3);
}

TEST_P(NicFault, CubicIsTheSameWhenATopBitOfTheClockFlips) {
  const auto windows = [](std::uint64_t flip) {
    Rig rig(GetParam());
    start_cubic(rig, flip - 500 * kMs);
    return cubic_windows(rig, 100 * kMs, 10);
  };
  const std::vector<double> far_from_a_flip = windows(kSecond);
  EXPECT_GT(far_from_a_flip.back(), 85);
  for (const std::uint64_t flip : {kWrap / 2, kWrap, kWrap << 15U, kWrap << 16U}) {
    EXPECT_EQ(windows(flip), far_from_a_flip) << flip;
  }
}

TEST_P(NicFault, CubicFollowsItsCurveForMinutes) {
  constexpr double kC = 0.001;
  start_cubic(*this, kSecond, {.cubic_c = kC});
  const std::vector<double> windows = cubic_windows(*this, 2 * kSecond, 60);
  for (unsigned i = 0; i < windows.size(); ++i) {
    const double curve = 100 + kC * std::pow(2.0 * (i + 1) - std::cbrt(30 / kC), 3);
    EXPECT_NEAR(windows[i] / curve, 1, 0.01) << 2 * (i + 1) << " s";
  }
}

TEST_P(NicFault, CubicNeitherLeapsNorStallsAfterIdling) {
  const auto windows = [](std::uint64_t idle) {
    Rig rig(GetParam());
    start_cubic(rig, kSecond);
    rig.jump(idle);
    return cubic_windows(rig, 100 * kMs, 10);
  };
  const std::vector<double> never_idle = windows(0);
  EXPECT_GT(never_idle.back(), 85);
  for (const std::uint64_t idle : {3 * kSecond, 3600 * kSecond}) {
    EXPECT_EQ(windows(idle), never_idle) << idle;
  }
}

TEST_P(NicFault, RenoGainsAPacketInARoundTripAtAnyWindow) {
  for (const unsigned window : {10U, 1000U, GetParam().lockstep ? 3000U : 60'000U}) {
    driver().apply({.window_initial = window, .window_threshold = 1});
    open(0, Protocol::kReno);
    ring(0, kPlenty);
    round_trip(*this, window);
    const double gain = flow(0).window - window;
    fmt::print("a window of {} gains {:.4f} in a round trip\n", window, gain);
    // Each ACK's share is rounded down to 2^-20 packet.
    EXPECT_NEAR(gain, std::sqrt(window * (window + 2.0)) - window, 0.006 + std::ldexp(window, -20));
    driver().close_flow(FlowId{0});
  }
}

TEST_P(NicFault, FractionsOfANanosecondAreKept) {
  // A packet costs 12.49 ns, so to round each would be 4% out.
  open(0, Protocol::kFixed, {kGigabit * 41}, 64);
  ring(0, kPlenty);
  run(200 * kUs);
  EXPECT_NEAR(static_cast<double>(granted(0)) / (41.0 / 8 * 200 * kUs), 1, 1e-3);
}

TEST_P(NicFault, TheSlowestRateHasNoFloorUnderIt) {
  open(0, Protocol::kFixed, {kMegabit}, 64);
  open(1, Protocol::kFixed, {kMegabit}, 9216);
  ring(0, kPlenty);
  ring(1, kPlenty);
  run(kSecond);
  EXPECT_NEAR(static_cast<double>(granted(0)), 125'000, 64);
  EXPECT_NEAR(static_cast<double>(granted(1)), 125'000, 9216);
}

TEST_P(NicFault, ThePacerStillLimitsAfterDays) {
  open(0, Protocol::kFixed, {kGigabit});
  ring(0, kPlenty);
  for (const unsigned hours : {1, 5, 40, 40}) {
    jump(3600 * kSecond * hours);
    run(200 * kUs);
    grants().clear();
    run(800 * kUs);
    EXPECT_NEAR(static_cast<double>(grants().size()), 100, 1) << hours;
  }
}

TEST_P(NicFault, TheFirstBurstAfterResetIsWhole) {
  // The burst takes longer to earn than the block has been out of reset.
  open(0, Protocol::kFixed, {kMegabit * 10, Bytes(20 * kPacket)});
  ring(0, kPlenty);
  run(100 * kUs);
  EXPECT_EQ(grants().size(), 20);
}

TEST(NicFaults, TheByteCountsSurviveTheirWrap) {
  Rig rig{Engine{}};
  rig.open(0, Protocol::kHoma, {}, 9216);
  rig.driver().apply({.homa_window = 65535});
  // 18 times this is just over 2^36 bytes.
  constexpr std::uint32_t kPackets = 420'000;
  for (int i = 0; i < 18; ++i) {
    rig.ring(0, kPackets * 9216);
    for (unsigned window = 0; window < 7; ++window) {
      rig.settle();
      ASSERT_EQ(rig.grants().size(), std::min(65535U, kPackets - 65535 * window)) << i;
      rig.grants().clear();
      rig.ack(0, kPlenty);
    }
  }
  rig.settle();
  EXPECT_EQ(rig.driver().capture_counters().granted_bytes, std::uint64_t{18} * kPackets * 9216);
}

}  // namespace
}  // namespace weft::nic_test
