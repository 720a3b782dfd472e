#include "sw/driver/nic_driver.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "model/nic/registers.hpp"
#include "sw/driver/nic_encoding.hpp"
#include "tests/driver/nic_bench.hpp"
#include "tests/refusal.hpp"

namespace weft::driver {
namespace {

namespace reg = nic::reg;
using nic::Protocol;
using testing::HasSubstr;

/// Registers that hold what was written, in a block that finishes every command at once.
class Memory final : public RegisterBus {
 public:
  std::uint32_t read(std::uint32_t offset) override { return words[offset]; }
  void write(std::uint32_t offset, std::uint32_t value) override {
    words[offset] = value;
    ++writes;
  }

  std::map<std::uint32_t, std::uint32_t> words{{reg::block_type::kOffset, reg::block_type::kFixed},
                                               {reg::version::kOffset, reg::version::kFixed},
                                               {reg::block_size::kOffset, 0x0002'0003},
                                               {reg::protocols::kOffset, 0b11}};
  unsigned writes = 0;
};

std::map<std::uint32_t, std::uint32_t> registers_of(const NicProfile& profile) {
  Memory memory;
  NicDriver(memory).apply(profile);
  return memory.words;
}

TEST(NicDriver, RefusesAnotherBlockOrVersion) {
  Memory memory;
  const auto failure = [&] { return refusal<CheckFailed>([&] { NicDriver driver(memory); }); };
  memory.words[reg::version::kOffset] = reg::version::kFixed + 5;
  EXPECT_EQ(failure(), "accepted");
  memory.words[reg::version::kOffset] = 0x2'0000;
  EXPECT_THAT(failure(), HasSubstr("major version is 2"));
  memory.words[reg::block_type::kOffset] = 0;
  EXPECT_THAT(failure(), HasSubstr("type word is 0x00000000"));
}

TEST(NicDriver, ReportsABlockThatHangsDropsOrRefuses) {
  for (const auto& [flag, message] : {std::pair{reg::status::kBusy, "after 10 polls"},
                                      {reg::status::kOverrun, "dropped a command"},
                                      {reg::status::kRefused, "refused operation 5 on index 1"}}) {
    Memory memory;
    NicDriver driver(memory, 10);
    memory.words[reg::status::kOffset] = flag.mask();
    EXPECT_THAT(refusal<CheckFailed>([&] { driver.clear_job(JobId{1}); }), HasSubstr(message));
  }
}

TEST(NicDriver, RoundsEveryRateByLessThanATenThousandth) {
  for (std::uint64_t rate = kRateRange.max.value(); rate >= kRateRange.min.value();
       rate -= rate / 997) {
    const std::uint64_t pace = to_pace(BitsPerSecond(rate));
    ASSERT_LT(pace, std::uint64_t{1} << 36U);
    ASSERT_NEAR(std::ldexp(8e9, 22) / static_cast<double>(pace) / static_cast<double>(rate), 1,
                2e-5);
  }
}

TEST(NicDriver, RefusesWithTheRangeAndWritesNothing) {
  Memory memory;
  NicDriver driver(memory);
  const auto opening = [&](const FlowSettings& flow, FlowId id = {}) {
    return refusal([&] { driver.open_flow(id, flow); });
  };
  const auto applying = [&](const NicProfile& profile) {
    return refusal([&] { driver.apply(profile); });
  };
  EXPECT_EQ(opening({}, FlowId{3}), "the flow is 3; allowed: 0 to 2");
  EXPECT_EQ(opening({.job = JobId{2}}), "the job is 2; allowed: 0 to 1");
  EXPECT_THAT(opening({.protocol = Protocol::kHoma}), HasSubstr("allowed: fixed, reno"));
  EXPECT_THAT(opening({.packet = Bytes(63)}), HasSubstr("allowed: 64 bytes to 9216 bytes"));
  EXPECT_THAT(opening({.overhead = Bytes(256)}), HasSubstr("to 255 bytes"));
  EXPECT_THAT(opening({.limit = {.rate = BitsPerSecond(999'999)}}),
              HasSubstr("1000000 b/s to 1000000000000 b/s"));
  EXPECT_THAT(opening({.limit = {.burst = Bytes(1499)}}),
              HasSubstr("1500 bytes to 16778715 bytes"));
  EXPECT_THAT(opening({.limit = {.rate = kMegabit, .burst = Bytes(62'501)}}),
              HasSubstr("to 62500 bytes"));
  EXPECT_THAT(opening({.limit = {.priority = 8}}), HasSubstr("0 to 7"));
  EXPECT_THAT(refusal([&] { driver.close_flow(FlowId{1}); }), HasSubstr("flow 1 is closed"));
  EXPECT_THAT(refusal([&] { driver.set_job({}, {.slope = 8}); }), HasSubstr("-7.999 to 7.999"));
  EXPECT_EQ(applying({.reno_keep = 1}), "reno.keep is 1; allowed: 0 to 0.9999");
  EXPECT_THAT(applying({.cubic_c = std::nan("")}), HasSubstr("cubic.c is nan"));
  EXPECT_EQ(applying({.window_maximum = 5}), "window.initial is 10; allowed: 1 to 5");
  EXPECT_EQ(memory.writes, 0);
}

TEST(NicDriver, EncodesAProfile) {
  auto words = registers_of(short_iteration_profile(kMillisecond * 20, kGigabit * 50));
  EXPECT_EQ(words[reg::phase_time::kOffset], 1953);
  EXPECT_EQ(words[reg::cubic::kOffset], 0x8878'b333);
  EXPECT_EQ(words[reg::cubic_curve::kOffset], 12807);
  EXPECT_EQ(words[reg::dcqcn::kOffset], 0x0200'1000);
  EXPECT_EQ(words[reg::dcqcn_decay::kOffset], 97632);
  EXPECT_EQ(words[reg::dcqcn_timer::kOffset], 286332);
  EXPECT_EQ(words[reg::dcqcn_increase::kOffset], 1U << 22U);
  EXPECT_EQ(words[reg::dcqcn_ceiling::kOffset], 104'857'600);
  EXPECT_EQ(words[reg::swift_decrease::kOffset], 0x8000'cccd);
  // 1024 log2 of 0.32 ns a byte in 2^-22, and of 64 MB.
  EXPECT_EQ(words[reg::mlcc_priority::kOffset], 20845U << 16U | 26554U);
  EXPECT_EQ(words[reg::mlcc_cut::kOffset], 0x1400'1000);
  EXPECT_EQ(words[reg::mlcc_timer::kOffset], 3U << 24U | 78091U);
  EXPECT_EQ(words[reg::mlcc_cnp::kOffset], 45'000);
  EXPECT_EQ(words[reg::mlcc_floor::kOffset], 209'715);
  EXPECT_EQ(words[reg::mlcc_ceiling::kOffset], 1U << 23U);
}

/// A value too wide for its field would wrap, and break the order.
TEST(NicDriver, EveryConstantReachesItsRegisterOverItsWholeRange) {
  for (const NicConstant& constant : nic_constants()) {
    std::visit(
        [&](const auto& place) {
          const auto at = [&](auto value) {
            NicProfile profile{.window_initial = 1,
                               .window_minimum = 1,
                               .dcqcn_minimum = kRateRange.min,
                               .dcqcn_maximum = kRateRange.max};
            profile.*place.member = value;
            return registers_of(profile);
          };
          const auto low = at(place.range.min);
          const auto high = at(place.range.max);
          EXPECT_NE(low, high) << constant.name;
          if constexpr (std::is_same_v<decltype(place.range.min), double>) {
            const auto middle = at((place.range.min + place.range.max) / 2);
            EXPECT_TRUE(middle != low && middle != high && (low < middle) == (middle < high))
                << constant.name;
          }
        },
        constant.place);
  }
}

class NicDriverOnModel : public testing::Test, public NicBench {
 protected:
  NicDriverOnModel() : NicBench(nic::named_config("tiny")) {
    driver.apply(short_iteration_profile(kMillisecond, kGigabit * 50));
    port->inputs().grant_ready = true;
  }

  /// Offers an event to the empty block, and lets it take effect.
  void offer(bool& valid) {
    valid = true;
    step();
    valid = false;
    wait(1000);
  }
  void ring(std::uint32_t bytes) {
    port->inputs().doorbell = {bytes, 0};
    offer(port->inputs().doorbell_valid);
  }
  void feed(const nic::Feedback& feedback) {
    port->inputs().feedback = feedback;
    offer(port->inputs().feedback_valid);
  }
  void wait(unsigned cycles) {
    for (unsigned i = 0; i < cycles; ++i) {
      step();
    }
  }
};

TEST_F(NicDriverOnModel, ReadsAWindowAndCountsEvents) {
  EXPECT_EQ(driver.config(), nic::named_config("tiny"));
  driver.open_flow({},
                   {.protocol = Protocol::kReno, .packet = Bytes(1000), .limit = {.priority = 5}});
  ring(50'000);
  feed({.bytes = 1000, .kind = nic::FeedbackKind::kLoss});
  feed({.flow = 2});
  const FlowState state = driver.read_flow({});
  EXPECT_EQ(state.protocol, Protocol::kReno);
  EXPECT_EQ(state.priority, 5);
  EXPECT_EQ(state.window, 5);
  EXPECT_EQ(state.threshold, 5);
  EXPECT_EQ(state.backlog, Bytes(40'000));
  EXPECT_EQ(state.flight, Bytes(9000));
  EXPECT_EQ(driver.capture_and_clear_counters(), (NicCounters{.grants = 10,
                                                              .granted_bytes = 10'000,
                                                              .doorbells = 1,
                                                              .losses = 1,
                                                              .ignored_feedback = 1,
                                                              .cuts = 1}));
  EXPECT_EQ(driver.capture_counters(), NicCounters{});
}

TEST_F(NicDriverOnModel, ReadsDcqcnsRates) {
  driver.open_flow({}, {.protocol = Protocol::kDcqcn});
  feed({.kind = nic::FeedbackKind::kCnp});
  const FlowState state = driver.read_flow({});
  EXPECT_EQ(state.rate, kGigabit * 25);
  EXPECT_EQ(state.target_rate, kGigabit * 50);
  EXPECT_EQ(state.alpha, 1);
}

TEST_F(NicDriverOnModel, ChangesARateUnderTraffic) {
  driver.open_flow({}, {.packet = Bytes(1000), .limit = {.rate = kGigabit * 8}});
  ring(10'000'000);
  const auto grants_in_100_us = [&] {
    const std::uint64_t before = driver.capture_counters().grants;
    wait(100'000);
    return static_cast<double>(driver.capture_counters().grants - before);
  };
  EXPECT_NEAR(grants_in_100_us(), 100, 1);
  driver.limit_flow({}, {.rate = kGigabit * 2});
  EXPECT_NEAR(grants_in_100_us(), 25, 1);
  driver.close_flow({});
  EXPECT_EQ(grants_in_100_us(), 0);
}

TEST_F(NicDriverOnModel, SetsReadsAndClearsAJob) {
  JobSettings job = reversed_job(Protocol::kReno);
  job.max_bytes = Bytes(4000);
  driver.set_job(JobId{1}, job);
  driver.open_flow({}, {.protocol = Protocol::kReno, .job = JobId{1}});
  ring(4000);
  feed({.bytes = 2000});
  JobState state = driver.read_job(JobId{1});
  EXPECT_EQ(state.factor, 2 - 1.75 / 2);
  EXPECT_EQ(state.bytes, Bytes(2000));
  EXPECT_EQ(state.active_flows, 1);
  EXPECT_EQ(state.iterations, 1);

  driver.set_job(JobId{1}, {.max_bytes = kPhaseBytesRange.max, .max_gap = kJobTick * 77});
  state = driver.read_job(JobId{1});
  EXPECT_EQ(state.max_bytes, kPhaseBytesRange.max);
  EXPECT_EQ(state.max_gap, kJobTick * 77);
  driver.clear_job(JobId{1});
  EXPECT_EQ(driver.read_job(JobId{1}).phases, 0);
}

TEST_F(NicDriverOnModel, ResetTakesOverFromAnotherDriver) {
  driver.open_flow({}, {.protocol = Protocol::kReno});
  ring(100);
  NicDriver second(bus);
  EXPECT_THAT(refusal<CheckFailed>([&] { second.open_flow({}, {}); }), HasSubstr("refused"));
  second.reset();
  EXPECT_EQ(second.capture_counters(), NicCounters{});
  EXPECT_EQ(second.read_job({}).phases, 0);
  second.open_flow({}, {});
}

}  // namespace
}  // namespace weft::driver
