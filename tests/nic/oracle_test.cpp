// The error of the block's arithmetic, measured against the equations in `double`.
#include "tests/nic/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tb/random/rng.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

using driver::DcqcnProfile;

constexpr std::uint32_t kLargePacket = 4096;

/// The largest errors. Those of the window or the rate are relative, and that of α is absolute.
struct Errors {
  double one_event = 0;  ///< Against an oracle that takes the block's state before each event.
  double whole_run = 0;  ///< Against one that never does.
  double alpha = 0;
};

void note(double& largest, double found, double expected) {
  largest = std::max(largest, std::abs(found / expected - 1));
}

void expect_within(std::string_view name, const Errors& found, const Errors& bound) {
  fmt::print("{}: {:.4f}% in one event, {:.4f}% over the run, {:.5f} in alpha\n", name,
             100 * found.one_event, 100 * found.whole_run, found.alpha);
  EXPECT_LE(found.one_event, bound.one_event) << name;
  EXPECT_LE(found.whole_run, bound.whole_run) << name;
  EXPECT_LE(found.alpha, bound.alpha) << name;
}

/// One flow with MLCC that always has bytes to send. Its phase lasts for most of the run.
class Subject {
 public:
  Subject(const Engine& engine, Protocol protocol, const driver::NicProfile& profile,
          unsigned packets)
      : rig_(engine), job_(driver::mlcc_job(protocol)) {
    job_.shares_increase = job_.paces_window = job_.eases_cut = job_.adapts_dcqcn = false;
    job_.max_bytes = Bytes(kLargePacket) * (packets * 3 / 4);
    rig_.driver().apply(profile);
    rig_.driver().set_job(JobId{0}, job_);
    rig_.open(0, protocol, {}, kLargePacket);
  }

  [[nodiscard]] Rig& rig() { return rig_; }

  /// Gives the event to the block at once, and fills in what the oracle needs to know.
  void give(OracleEvent& event) {
    const auto bytes = static_cast<std::uint32_t>(event.packets * kLargePacket);
    acknowledged_ += event.kind == FeedbackKind::kAck ? bytes : 0;
    const double progress =
        acknowledged_ / static_cast<double>(job_.max_bytes.value_or(Bytes(1)).value());
    event.factor = job_.intercept + job_.slope * std::min(1.0, progress);
    event.time = static_cast<double>(rig_.ns());
    rig_.feed({bytes, static_cast<std::uint32_t>(event.delay), 0, event.kind, event.ecn});
    rig_.settle();
  }

 private:
  Rig rig_;
  driver::JobSettings job_;
  double acknowledged_ = 0;
};

/// ACKs, a spell of congestion about once in 400, and now and then a loss or a timeout.
Errors window_errors(const Engine& engine, Protocol protocol, const driver::NicProfile& profile,
                     std::uint64_t ack_ns, const driver::NicProfile* oracles_profile = nullptr) {
  const unsigned events = engine.lockstep ? 500 : 20'000;
  Subject subject(engine, protocol, profile, events);
  Rig& rig = subject.rig();
  WindowOracle free(protocol, oracles_profile != nullptr ? *oracles_profile : profile);
  WindowOracle led = free;
  tb::Rng rng(1);
  rig.ring(0, kPlenty);
  rig.settle();

  Errors errors;
  unsigned congested = 0;
  driver::FlowState state = rig.flow(0);
  for (unsigned i = 0; i < events; ++i) {
    congested = congested > 0 ? congested - 1 : rng.below(400) == 0 ? rng.magnitude(6) : 0;
    const unsigned trouble = rng.below(4000);
    OracleEvent event{.kind = trouble == 0  ? FeedbackKind::kTimeout
                              : trouble < 4 ? FeedbackKind::kLoss
                                            : FeedbackKind::kAck,
                      .packets = 1,
                      .flight = static_cast<double>(state.flight.value()) / kLargePacket,
                      .delay = congested > 0 ? 30e3 + rng.magnitude(16) : 12e3,
                      .ecn = congested > 0};
    rig.jump(ack_ns);
    if (event.flight == 0) {  // Swift is pacing.
      rig.run(20 * kMs);
      state = rig.flow(0);
      continue;
    }
    subject.give(event);
    free.take(event);
    led.take(event);

    state = rig.flow(0);
    note(errors.one_event, state.window, led.window);
    note(errors.whole_run, state.window, free.window);
    if (protocol == Protocol::kDctcp) {
      errors.alpha = std::max(errors.alpha, std::abs(state.alpha - free.alpha));
    }
    led.window = state.window;
    led.threshold = state.threshold;
    led.alpha = state.alpha;
  }
  return errors;
}

/// ACKs, and CNPs for one event in `cnp_odds`, up to `longest_us` apart. Times are whole
/// microseconds, so that no event falls between a timer's true expiry and its rounded one.
Errors dcqcn_errors(const Engine& engine, const driver::NicProfile& profile, unsigned longest_us,
                    unsigned cnp_odds) {
  const unsigned events = engine.lockstep ? 300 : 10'000;
  constexpr unsigned kPacketsPerAck = 5;
  Subject subject(engine, Protocol::kDcqcn, profile, events * kPacketsPerAck);
  Rig& rig = subject.rig();
  const auto wait_us = [&](std::uint64_t us) {
    rig.jump(us * kUs);
    rig.run(kUs - rig.ns() % kUs);
  };

  // All is sent before the first feedback. That is a CNP, which sets the timers.
  rig.ring(0, (events + 1) * kPacketsPerAck * kLargePacket);
  rig.settle();
  wait_us(kSecond / kUs);
  DcqcnOracle free(profile, static_cast<double>(rig.ns() - kSecond), kLargePacket);
  DcqcnOracle led = free;
  tb::Rng rng(1);

  Errors errors;
  for (unsigned i = 0; i < events; ++i) {
    const bool cnp = i == 0 || rng.below(cnp_odds) == 0;
    OracleEvent event{.kind = cnp ? FeedbackKind::kCnp : FeedbackKind::kAck,
                      .packets = cnp ? 0.0 : kPacketsPerAck};
    subject.give(event);
    free.take(event);
    led.take(event);

    const driver::FlowState state = rig.flow(0);
    const auto rate = static_cast<double>(state.rate.value());
    note(errors.one_event, rate, led.rate);
    note(errors.whole_run, rate, free.rate);
    errors.alpha = std::max(errors.alpha, std::abs(state.alpha - free.alpha));
    led.rate = rate;
    led.target = static_cast<double>(state.target_rate.value());
    led.alpha = state.alpha;
    wait_us(rng.below(longest_us));
  }
  return errors;
}

driver::NicProfile datacenter() {
  driver::NicProfile profile = driver::short_iteration_profile(kMillisecond * 20, kGigabit * 50);
  profile.window_threshold = 30;
  profile.window_maximum = 1000;
  return profile;
}

driver::NicProfile dcqcn(DcqcnProfile named) {
  driver::NicProfile profile = datacenter();
  driver::set_dcqcn(profile, named);
  return profile;
}

class NicOracle : public ::testing::TestWithParam<Engine> {};
INSTANTIATE_TEST_SUITE_P(Nic, NicOracle, ::testing::ValuesIn(engines()),
                         ::testing::PrintToStringParamName());

TEST_P(NicOracle, WindowsFollowTheirEquations) {
  const auto check = [](const char* name, Protocol protocol, const driver::NicProfile& profile,
                        std::uint64_t ack_ns, const Errors& bound) {
    expect_within(name, window_errors(GetParam(), protocol, profile, ack_ns), bound);
  };
  driver::NicProfile slow = datacenter();
  slow.cubic_c = 0.4;
  check("Reno", Protocol::kReno, datacenter(), 0, {5e-4, 1e-3, 0});
  check("DCTCP", Protocol::kDctcp, datacenter(), 0, {5e-4, 1e-3, 5e-4});
  check("Swift", Protocol::kSwift, datacenter(), 0, {1e-3, 2e-3, 0});
  // The estimate may reach W_max one ACK apart from the oracle's. That is 0.47 / w of a packet, or
  // 0.18% at a window of 16.
  check("Cubic, C = 4e13", Protocol::kCubic, datacenter(), 0, {2e-3, 5e-3, 0});
  check("Cubic, C = 0.4", Protocol::kCubic, slow, 20 * kMs, {1e-3, 5e-3, 0});
}

void check_dcqcn(const Engine& engine, const char* name, const driver::NicProfile& profile,
                 unsigned longest_us, unsigned cnp_odds, double one_event, double whole_run) {
  expect_within(name, dcqcn_errors(engine, profile, longest_us, cnp_odds),
                {one_event, whole_run, 5e-4});
}

TEST_P(NicOracle, DcqcnTouchedInEveryPeriodFollowsItsEquations) {
  driver::NicProfile other_order = dcqcn(DcqcnProfile::kShortIterations);
  other_order.dcqcn_alpha_first = true;
  other_order.dcqcn_always_sets_target = false;
  check_dcqcn(GetParam(), "sigcomm", dcqcn(DcqcnProfile::kSigcomm), 50, 100, 2e-4, 1e-3);
  // Here α stays near 2^-9, so its rounding makes each of a thousand cuts a little shallower.
  check_dcqcn(GetParam(), "connectx", dcqcn(DcqcnProfile::kConnectX), 50, 10, 2e-4, 0.02);
  check_dcqcn(GetParam(), "short", dcqcn(DcqcnProfile::kShortIterations), 14, 10, 2e-4, 1e-3);
  check_dcqcn(GetParam(), "short, with both bits flipped", other_order, 14, 10, 2e-4, 1e-3);
}

/// One gain stands for all the expiries of a catch-up, and the line rate caps only the last.
TEST_P(NicOracle, DcqcnCatchesUpOverAsManyAs20Periods) {
  driver::NicProfile hyper = dcqcn(DcqcnProfile::kShortIterations);
  hyper.dcqcn_bytes = Bytes(100'000);
  check_dcqcn(GetParam(), "sigcomm", dcqcn(DcqcnProfile::kSigcomm), 1100, 3, 1e-3, 2e-3);
  check_dcqcn(GetParam(), "connectx", dcqcn(DcqcnProfile::kConnectX), 6000, 3, 1e-3, 2e-3);
  check_dcqcn(GetParam(), "short", dcqcn(DcqcnProfile::kShortIterations), 300, 2, 0.025, 0.025);
  check_dcqcn(GetParam(), "hyper increase, 1 period", hyper, 14, 10, 0.05, 0.1);
  check_dcqcn(GetParam(), "hyper increase, 4 periods", hyper, 60, 10, 0.05, 0.1);
}

TEST(NicOracles, NoticeAConstantThatIsOnePercentOut) {
  driver::NicProfile wrong = datacenter();
  wrong.reno_keep *= 1.01;
  EXPECT_GT(window_errors({}, Protocol::kReno, datacenter(), 0, &wrong).one_event, 0.009);
}

}  // namespace
}  // namespace weft::nic_test
