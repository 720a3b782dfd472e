// What each of a job's MLCC modes does, beside the same job without it.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

using ::testing::ElementsAre;

constexpr std::array kWithoutOwnPace{Protocol::kReno, Protocol::kCubic, Protocol::kDctcp};

class NicModes : public NicTest {
 protected:
  /// Flow 0 is new, in a job that has learnt nothing, and has sent what it may of `bytes`.
  void start(Protocol protocol, const driver::JobSettings& settings, std::uint32_t bytes = kPlenty,
             const driver::FlowLimit& limit = {}) {
    if (std::exchange(started_, true)) {
      driver().close_flow(FlowId{0});
      jump(10 * kMs);  // A wait outlasts the flow.
    }
    driver().clear_job(JobId{0});
    driver().set_job(JobId{0}, settings);
    static_cast<void>(driver().capture_and_clear_counters());
    open(0, protocol, limit);
    grants().clear();
    ring(0, bytes);
    settle();
  }

  driver::FlowState after(FeedbackKind kind, std::uint32_t bytes = 0) {
    feed(0, kind, bytes);
    settle();
    return flow(0);
  }

 private:
  bool started_ = false;
};

INSTANTIATE_TEST_SUITE_P(Nic, NicModes, ::testing::ValuesIn(engines()),
                         ::testing::PrintToStringParamName());

double gigabits(BitsPerSecond rate) { return static_cast<double>(rate.value()) / 1e9; }

TEST_P(NicModes, TheIncreaseIsSharedByTheFlowsThatAreActiveAfterTheEvent) {
  driver().apply({.window_threshold = 1});
  const auto gain = [this](const driver::JobSettings& settings, std::uint32_t bytes = kPlenty) {
    start(Protocol::kReno, settings, bytes);
    return after(FeedbackKind::kAck, 10 * kPacket).window - 10;
  };
  const driver::JobSettings shared{
      .intercept = 2, .scales_increase = true, .shares_increase = true};
  for (unsigned others = 0; others < 3; ++others) {
    if (others > 0) {
      open(others, Protocol::kHoma);
      ring(others, 1);
    }
    EXPECT_NEAR(gain(shared), 2.0 / (others + 1), 0.003);
    EXPECT_NEAR(gain(shared, 10 * kPacket), 2.0 / std::max(others, 1U), 0.003) << "its last ACK";
    EXPECT_NEAR(gain({.intercept = 2, .shares_increase = true}), 1.0 / (others + 1), 0.003);
    EXPECT_NEAR(gain({.intercept = 2, .scales_increase = true}), 2, 0.003);
  }
  // The least F is not divided down to nothing.
  EXPECT_NEAR(gain({.intercept = 1.0 / 4096, .scales_increase = true, .shares_increase = true}),
              1.0 / 4096, 2e-5);
}

TEST_P(NicModes, AnEasedCutGetsShallowerAsThePhaseGoesOn) {
  const auto window_after = [this](unsigned packets, bool eases) {
    start(Protocol::kReno, {.intercept = 0.5,
                            .scales_decrease = true,
                            .max_bytes = Bytes(20 * kPacket),
                            .eases_cut = eases});
    after(FeedbackKind::kAck, packets * kPacket);
    return after(FeedbackKind::kLoss).window;
  };
  driver::NicProfile profile{.window_initial = 40, .window_maximum = 40};
  profile.mlcc_cut_depth = 1.25;
  driver().apply(profile);
  EXPECT_EQ(window_after(0, true), 15);
  EXPECT_EQ(window_after(10, true), 25);
  EXPECT_EQ(window_after(20, true), 35);
  EXPECT_EQ(window_after(30, true), 35);
  EXPECT_EQ(window_after(10, false), 10);

  profile.mlcc_cut_depth = 3;
  driver().apply(profile);
  EXPECT_EQ(window_after(10, true), profile.window_minimum) << "a cut of more than all";
}

TEST_P(NicModes, APacedWindowFallsBelowOnePacketToItsLeast) {
  driver::NicProfile profile{.window_initial = 4, .cubic_keep = 0.5};
  profile.mlcc_least_window = 3.0 / 16;
  driver().apply(profile);
  const auto windows = [this](Protocol protocol, FeedbackKind kind, bool paces) {
    start(protocol, {.paces_window = paces}, 0);
    std::vector<double> seen(6);
    std::ranges::generate(seen, [&] { return after(kind).window; });
    return seen;
  };
  for (const Protocol protocol : kWithoutOwnPace) {
    EXPECT_THAT(windows(protocol, FeedbackKind::kLoss, true),
                ElementsAre(2, 1, 0.5, 0.25, 0.1875, 0.1875));
    EXPECT_THAT(windows(protocol, FeedbackKind::kTimeout, true),
                ElementsAre(1, 0.5, 0.25, 0.1875, 0.1875, 0.1875));
    EXPECT_THAT(windows(protocol, FeedbackKind::kLoss, false), ::testing::Each(2));
    EXPECT_THAT(windows(protocol, FeedbackKind::kTimeout, false), ::testing::Each(1));
  }
}

TEST_P(NicModes, APacedWindowOfAQuarterSendsAPacketInFourRoundTrips) {
  constexpr std::uint32_t kRoundTrip = 2 * kUs;
  driver::NicProfile profile{.pacer_credit = Picoseconds(0), .window_initial = 1};
  profile.mlcc_least_window = 0.25;
  driver().apply(profile);
  for (const Protocol protocol : kWithoutOwnPace) {
    start(protocol, {.paces_window = true});
    for (unsigned packets = 1; packets <= 40; ++packets) {
      for (unsigned waits = 0; grants().size() < packets && waits < 100; ++waits) {
        run(500);
      }
      ack(0, kPacket, true, kRoundTrip);
    }
    ASSERT_GE(grants().size(), 40);
    EXPECT_EQ(flow(0).window, 0.25);
    EXPECT_NEAR(static_cast<double>(grants()[39].ns - grants()[9].ns) / 30 / kRoundTrip, 4, 0.03);
  }
}

TEST_P(NicModes, MlDcqcnCutsOnceInAHoldoff) {
  driver::NicProfile profile;
  profile.mlcc_holdoff = kMicrosecond * 3;
  driver().apply(profile);
  for (const bool adapts : {false, true}) {
    for (const std::uint64_t later : {3 * kUs - 1, 3 * kUs}) {
      start(Protocol::kDcqcn, {.adapts_dcqcn = adapts}, kPacket);
      // The first comes at once after the wake, and one in between does not renew the holdoff.
      for (const std::uint64_t wait : {kUs, later - kUs, kUs}) {
        feed(0, FeedbackKind::kCnp);
        run(wait);
      }
      const driver::NicCounters counters = driver().capture_counters();
      const unsigned cuts = adapts ? (later < 3 * kUs ? 1 : 2) : 3;
      EXPECT_EQ(counters.cnps, 3);
      EXPECT_EQ(counters.cuts, cuts);
      EXPECT_NEAR(gigabits(flow(0).rate), std::ldexp(100, -static_cast<int>(cuts)), 1e-3);
    }
  }
}

TEST_P(NicModes, MlDcqcnWakesWithAnAlphaOfOne) {
  for (const bool adapts : {false, true}) {
    start(Protocol::kDcqcn, {.adapts_dcqcn = adapts}, 0);
    jump(kSecond);
    after(FeedbackKind::kCnp);
    ASSERT_LT(flow(0).alpha, 0.01);
    jump(kSecond);
    ring(0, kPacket);
    settle();
    EXPECT_NEAR(gigabits(after(FeedbackKind::kCnp).rate), adapts ? 50 : 100, 0.01);
  }
}

TEST_P(NicModes, MlDcqcnsIncreaseIsAShareOfItsTargetFromTheFirstPeriodOn) {
  struct Case {
    unsigned shift;
    unsigned most_gigabits;
    double increase;
  };
  for (const Case& expected :
       {Case{2, 20, 25.0 / 4 + 1}, Case{4, 20, 25.0 / 16 + 1}, Case{2, 5, 5}}) {
    driver::NicProfile profile;
    profile.mlcc_period = kMicrosecond * 20;
    profile.mlcc_holdoff = Picoseconds(0);
    profile.mlcc_increase_shift = expected.shift;
    profile.mlcc_least_increase = kGigabit;
    profile.mlcc_most_increase = kGigabit * expected.most_gigabits;
    driver().apply(profile);
    start(Protocol::kDcqcn, {.intercept = 2, .scales_increase = true, .adapts_dcqcn = true}, 0);
    for (int i = 0; i < 3; ++i) {
      after(FeedbackKind::kCnp);
    }
    jump(18 * kUs);
    EXPECT_NEAR(gigabits(after(FeedbackKind::kAck).target_rate), 25, 1e-3);
    jump(2 * kUs);
    const driver::FlowState state = after(FeedbackKind::kAck);
    EXPECT_NEAR(gigabits(state.target_rate), 25 + 2 * expected.increase, 1e-3);
    EXPECT_NEAR(gigabits(state.rate), (12.5 + gigabits(state.target_rate)) / 2, 1e-3);
  }
}

/// A phase of 256 packets, in which 288 left is priority 0.
driver::NicProfile ranking(BitsPerSecond patience) {
  driver::NicProfile profile{.window_initial = 1, .window_maximum = 2, .homa_window = 1};
  profile.mlcc_reference = Bytes(288 * kPacket + kPacket / 2);
  profile.mlcc_patience = patience;
  return profile;
}
const driver::JobSettings kRankedJob{.max_bytes = Bytes(256 * kPacket), .priorities = true};

TEST_P(NicModes, EachHalvingOfTheBytesLeftAddsAPriorityAndAnOverrunTakesItAway) {
  driver().apply(ranking(kMegabit));
  start(Protocol::kHoma, kRankedJob);
  std::vector<unsigned> changes;
  for (unsigned packets = 1; packets <= 400; ++packets) {
    const unsigned before = grants().back().grant.priority;
    ack(0, kPacket);
    settle();
    if (grants().back().grant.priority != before) {
      changes.push_back(packets);
    }
  }
  // Left are |256 - packets| + 16, and the edges are 144, 72, 36 and 18.
  EXPECT_THAT(changes, ElementsAre(128, 200, 236, 254, 259, 277, 313, 385));
  EXPECT_EQ(grants()[256].grant.priority, 4);
}

TEST_P(NicModes, APhaseThatOutlastsItsPatienceGainsTwoPrioritiesForEachDoubling) {
  constexpr double kPatienceNs = 256 * kPacket * 8;
  driver().apply(ranking(kGigabit));
  // The second and third phase cross the wraps of the phase's start and of the clock.
  for (const std::uint64_t begin : {kSecond, (kWrap << 10U) - kMs, (kWrap << 16U) - kMs}) {
    jump(begin - (begin > kSecond ? 10 * kMs : 0) - ns());
    start(Protocol::kReno, kRankedJob);
    for (unsigned halves = 0; halves < 10; ++halves) {
      const double due = kPatienceNs * std::exp2(halves / 2.0) * 1.1;
      jump(begin + static_cast<std::uint64_t>(due) - ns());
      EXPECT_EQ(flow(0).priority, std::min(halves, 7U)) << begin;
    }
  }
}

TEST_P(NicModes, AFlowKeepsItsOwnPriorityIfThatIsHigherOrItsRateIsFixed) {
  driver::NicProfile profile = ranking(kMegabit);
  profile.mlcc_reference = profile.mlcc_reference * 8;
  driver().apply(profile);
  for (unsigned number = 0; number < 7; ++number) {
    const auto protocol = static_cast<Protocol>(number);
    for (const unsigned own : {2, 4}) {
      start(protocol, kRankedJob, kPacket, {.priority = own});
      EXPECT_EQ(grants().at(0).grant.priority,
                protocol == Protocol::kFixed ? own : std::max(own, 3U));
    }
  }
  start(Protocol::kReno, {.max_bytes = kRankedJob.max_bytes}, kPacket, {.priority = 2});
  EXPECT_EQ(grants().at(0).grant.priority, 2);
}

}  // namespace
}  // namespace weft::nic_test
