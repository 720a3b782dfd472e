// The error of the block's arithmetic, measured against the equations in `double`.
#include "tests/nic/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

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
  double least_window = 1;  ///< Not an error: how far down the run went.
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

/// MLCC as its paper has it: F scales the increase, and nothing else changes.
driver::JobSettings paper_job(Protocol protocol) {
  const driver::JobSettings usual = protocol == Protocol::kDcqcn
                                        ? driver::JobSettings{.slope = 1.067, .intercept = 0.267}
                                        : driver::mlcc_job(protocol);
  return {.slope = usual.slope, .intercept = usual.intercept, .scales_increase = true};
}

/// One flow with MLCC that always has bytes to send. Its phase lasts for most of the run, and two
/// more flows of its job stay active.
class Subject {
 public:
  Subject(const Engine& engine, Protocol protocol, const driver::NicProfile& profile,
          driver::JobSettings job, unsigned packets)
      : rig_(engine), phase_(Bytes(kLargePacket) * (packets * 3 / 4)) {
    job.max_bytes = phase_;
    rig_.driver().apply(profile);
    rig_.driver().set_job(JobId{0}, job);
    rig_.open(0, protocol, {}, kLargePacket);
    for (unsigned id = 1; id < kActiveFlows; ++id) {
      rig_.open(id, Protocol::kHoma);
      rig_.ring(id, 1);
    }
  }

  [[nodiscard]] Rig& rig() { return rig_; }

  /// Gives the event to the block at once, and fills in what the oracle needs to know.
  void give(OracleEvent& event) {
    const auto bytes = static_cast<std::uint32_t>(event.packets * kLargePacket);
    acknowledged_ += event.kind == FeedbackKind::kAck ? bytes : 0;
    event.progress = std::min(1.0, acknowledged_ / static_cast<double>(phase_.value()));
    event.active_flows = kActiveFlows;
    event.time = static_cast<double>(rig_.ns());
    rig_.feed({bytes, static_cast<std::uint32_t>(event.delay), 0, event.kind, event.ecn});
    rig_.settle();
  }

 private:
  static constexpr unsigned kActiveFlows = 3;

  Rig rig_;
  Bytes phase_;
  double acknowledged_ = 0;
};

struct WindowRun {
  Protocol protocol{};
  driver::NicProfile profile;
  driver::JobSettings job = paper_job(protocol);
  std::uint64_t ack_ns = 0;
  unsigned congestion_odds = 400;
};

/// ACKs, a stretch of congestion once in `congestion_odds`, and now and then a loss or a timeout.
/// The oracle believes that the block was set up as `believed`.
Errors window_errors(const Engine& engine, const WindowRun& run, const WindowRun& believed) {
  const Protocol protocol = run.protocol;
  const unsigned events = engine.lockstep ? 500 : 20'000;
  Subject subject(engine, protocol, run.profile, run.job, events);
  Rig& rig = subject.rig();
  WindowOracle free(protocol, believed.profile, believed.job);
  WindowOracle led = free;
  tb::Rng rng(1);
  rig.ring(0, kPlenty);
  rig.settle();

  Errors errors;
  unsigned congested = 0;
  driver::FlowState state = rig.flow(0);
  for (unsigned i = 0; i < events; ++i) {
    congested = congested > 0                         ? congested - 1
                : rng.below(run.congestion_odds) == 0 ? rng.magnitude(6)
                                                      : 0;
    const unsigned trouble = rng.below(4000);
    OracleEvent event{.kind = trouble == 0  ? FeedbackKind::kTimeout
                              : trouble < 4 ? FeedbackKind::kLoss
                                            : FeedbackKind::kAck,
                      .packets = 1,
                      .flight = static_cast<double>(state.flight.value()) / kLargePacket,
                      .delay = congested > 0 ? 30e3 + rng.magnitude(16) : 12e3,
                      .ecn = congested > 0};
    rig.jump(run.ack_ns);
    if (event.flight == 0) {  // A window below one packet is being paced.
      rig.jump(20 * kMs);
      rig.run(200);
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
    errors.least_window = std::min(errors.least_window, state.window);
    led.window = state.window;
    led.threshold = state.threshold;
    led.alpha = state.alpha;
  }
  return errors;
}

/// ACKs, and CNPs for one event in `cnp_odds`, up to `longest_us` apart. Times are whole
/// microseconds, so that no event falls between a timer's true expiry and its rounded one.
Errors dcqcn_errors(const Engine& engine, const driver::NicProfile& profile,
                    const driver::JobSettings& job, unsigned longest_us, unsigned cnp_odds,
                    const driver::NicProfile& believed) {
  const unsigned events = engine.lockstep ? 300 : 10'000;
  constexpr unsigned kPacketsPerAck = 5;
  Subject subject(engine, Protocol::kDcqcn, profile, job, events * kPacketsPerAck);
  Rig& rig = subject.rig();
  const auto wait_us = [&](std::uint64_t us) {
    rig.jump(us * kUs);
    rig.run(kUs - rig.ns() % kUs);
  };

  // All is sent before the first feedback. That is a CNP, which sets the timers.
  rig.ring(0, (events + 1) * kPacketsPerAck * kLargePacket);
  rig.settle();
  wait_us(kSecond / kUs);
  DcqcnOracle free(believed, job, static_cast<double>(rig.ns() - kSecond), kLargePacket);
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

Errors check_window(const Engine& engine, const char* name, const WindowRun& run,
                    const Errors& bound) {
  const Errors found = window_errors(engine, run, run);
  expect_within(name, found, bound);
  return found;
}

driver::NicProfile slow_cubic() {
  driver::NicProfile profile = datacenter();
  profile.cubic_c = 0.4;
  return profile;
}

TEST_P(NicOracle, WindowsFollowTheirEquations) {
  using enum Protocol;
  check_window(GetParam(), "Reno", {kReno, datacenter()}, {5e-4, 1e-3, 0});
  check_window(GetParam(), "DCTCP", {kDctcp, datacenter()}, {5e-4, 1e-3, 5e-4});
  check_window(GetParam(), "Swift", {kSwift, datacenter()}, {1e-3, 2e-3, 0});
  // The estimate may reach W_max one ACK apart from the oracle's. That is 0.47 / w of a packet, or
  // 0.18% at a window of 16.
  check_window(GetParam(), "Cubic, C = 4e13", {kCubic, datacenter()}, {2e-3, 5e-3, 0});
  check_window(GetParam(), "Cubic, C = 0.4", {kCubic, slow_cubic(), paper_job(kCubic), 20 * kMs},
               {1e-3, 5e-3, 0});
}

WindowRun with_default_mlcc(Protocol protocol, unsigned congestion_odds = 400) {
  return {protocol, datacenter(), driver::mlcc_job(protocol), 0, congestion_odds};
}

// An eased cut carries the error of r, which is a quotient.
TEST_P(NicOracle, WindowsFollowThemWithASharedFAndEasedCuts) {
  using enum Protocol;
  check_window(GetParam(), "Reno", with_default_mlcc(kReno), {3e-3, 5e-3, 0});
  check_window(GetParam(), "DCTCP", with_default_mlcc(kDctcp), {5e-4, 2e-3, 5e-4});
  check_window(GetParam(), "Swift", with_default_mlcc(kSwift), {1e-3, 3e-3, 0});
  check_window(GetParam(), "Cubic", with_default_mlcc(kCubic), {2e-3, 5e-3, 0});
}

// Here one ACK's increase may be most of the window.
TEST_P(NicOracle, WindowsFollowThemBelowOnePacket) {
  using enum Protocol;
  const auto check = [](const char* name, Protocol protocol, const Errors& bound) {
    const Errors found = check_window(GetParam(), name, with_default_mlcc(protocol, 20), bound);
    EXPECT_LE(found.least_window, GetParam().lockstep ? 0.5 : datacenter().mlcc_least_window)
        << name;
  };
  check("Reno", kReno, {5e-3, 0.01, 0});
  check("DCTCP", kDctcp, {5e-3, 0.01, 5e-4});
  check("Cubic", kCubic, {0.01, 0.01, 0});
}

void check_dcqcn(const Engine& engine, const char* name, const driver::NicProfile& profile,
                 unsigned longest_us, unsigned cnp_odds, double one_event, double whole_run) {
  const driver::JobSettings job = paper_job(Protocol::kDcqcn);
  expect_within(name, dcqcn_errors(engine, profile, job, longest_us, cnp_odds, profile),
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

TEST_P(NicOracle, MlDcqcnFollowsItsEquations) {
  const driver::NicProfile stock = dcqcn(DcqcnProfile::kSigcomm);
  const driver::JobSettings job = driver::mlcc_job(Protocol::kDcqcn);
  driver::JobSettings eased = job;
  eased.eases_cut = true;
  // α stays high over many cuts, and each rounds its decay to a 1,024th of an octave.
  expect_within("1 period", dcqcn_errors(GetParam(), stock, job, 50, 8, stock), {2e-4, 6e-3, 4e-3});
  expect_within("1 period, eased cuts", dcqcn_errors(GetParam(), stock, eased, 50, 8, stock),
                {3e-4, 6e-3, 4e-3});
  // The gain of the first expiry stands for all, though R_T has risen meanwhile.
  expect_within("4 periods", dcqcn_errors(GetParam(), stock, job, 220, 3, stock),
                {0.08, 0.08, 4e-3});
}

/// How far the oracle's rank lies outside the class that the block gives, at most. The phases are
/// of 16 KiB to 1 GiB, and last from 1 ms to a minute.
double rank_error(const Engine& engine, double believed_patience = 1) {
  Rig rig(engine);
  tb::Rng rng(1);
  double error = 0;
  std::set<unsigned> classes;
  for (unsigned phase = engine.lockstep ? 40 : 1500; phase != 0; --phase) {
    const std::uint64_t size = (std::uint64_t{1} << 14U) * rng.magnitude(16);
    driver::NicProfile profile{.homa_window = 100};
    profile.mlcc_reference = Bytes(size * rng.magnitude(12) / 128 + 1000);
    profile.mlcc_patience = kMegabit * rng.magnitude(10);
    rig.driver().apply(profile);
    rig.driver().clear_job(JobId{0});
    rig.driver().set_job(JobId{0}, {.max_bytes = Bytes(size), .priorities = true});
    rig.open(0, Protocol::kHoma, {}, 9216);
    const std::uint64_t start = rig.ns();
    rig.ring(0, 100 * 9216);
    rig.settle();
    const std::uint32_t bytes = rng.below(std::min<std::uint64_t>(2 * size, 800'000));
    rig.ack(0, bytes);
    rig.settle();
    profile.mlcc_patience = BitsPerSecond(static_cast<std::uint64_t>(
        believed_patience * static_cast<double>(profile.mlcc_patience.value())));
    for (unsigned step = 0; step < 8; ++step) {
      rig.jump(kMs + rng.below(kMs) * std::uint64_t{rng.magnitude(2 * step)});
      const double rank = oracle_rank(profile, static_cast<double>(size), bytes,
                                      static_cast<double>(rig.ns() - start));
      const unsigned priority = rig.flow(0).priority;
      classes.insert(priority);
      const double kept = std::clamp(rank, 0.0, 8.0);
      error = std::max({error, priority - kept, kept - (priority + 1)});
    }
    rig.driver().close_flow(FlowId{0});
  }
  EXPECT_EQ(classes.size(), 8);
  return error;
}

TEST_P(NicOracle, PrioritiesFollowTheBytesLeftAndTheAge) {
  const double error = rank_error(GetParam());
  fmt::print("a priority changes within {:.4f} of a class of where it should\n", error);
  EXPECT_LE(error, 0.01);
}

TEST(NicOracles, NoticeAConstantThatIsOnePercentOut) {
  const WindowRun reno{Protocol::kReno, datacenter()};
  WindowRun wrong = reno;
  wrong.profile.reno_keep *= 1.01;
  EXPECT_GT(window_errors({}, reno, wrong).one_event, 0.009);

  wrong = with_default_mlcc(Protocol::kReno);
  wrong.profile.mlcc_cut_depth *= 1.01;
  EXPECT_GT(window_errors({}, with_default_mlcc(Protocol::kReno), wrong).one_event, 0.009);

  const driver::NicProfile stock = dcqcn(DcqcnProfile::kSigcomm);
  driver::NicProfile keen = stock;
  keen.mlcc_most_increase += BitsPerSecond(stock.mlcc_most_increase.value() / 100);
  EXPECT_GT(dcqcn_errors({}, stock, driver::mlcc_job(Protocol::kDcqcn), 50, 8, keen).one_event,
            5e-4);

  EXPECT_GT(rank_error({}, 1.01), 0.02);
}

}  // namespace
}  // namespace weft::nic_test
