#include "sw/experiments/pace.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "model/nic/model.hpp"
#include "sw/experiments/pace_line.hpp"
#include "tb/random/rng.hpp"
#include "tests/refusal.hpp"

namespace weft::experiments {
namespace {

using driver::FlowSettings;
using driver::kGigabit;
using driver::kMegabit;
using driver::kMillisecond;
using testing::HasSubstr;
using Flows = std::vector<FlowSettings>;

FlowSettings flow_of(BitsPerSecond rate, unsigned packet) {
  return {.packet = Bytes(packet), .limit = {.rate = rate}};
}

PaceSettings on(std::string_view config, Picoseconds duration = kMillisecond * 10) {
  return {.nic = nic::named_config(config),
          .clock = {.period = Picoseconds(config == "paper" ? 1000 : 10'000)},
          .duration = duration};
}

PaceResult paced(const Flows& flows, const PaceSettings& settings) {
  Timeline timeline;
  return run_pace(flows, settings, *nic::make_model(settings.nic, settings.clock), timeline);
}

double bytes_in(Picoseconds time, BitsPerSecond rate) {
  return static_cast<double>(time.value()) * static_cast<double>(rate.value()) / 8e12;
}

double sum_of(const PaceResult& result) {
  return static_cast<double>(
      std::accumulate(result.bytes.begin(), result.bytes.end(), Bytes()).value());
}

/// The flows that are further from their rate than 0.1% and one packet.
std::vector<std::string> misses(const Flows& flows, const PaceSettings& settings) {
  const PaceResult result = paced(flows, settings);
  std::vector<std::string> found;
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const BitsPerSecond rate = flows[i].limit.rate.value_or(settings.line_rate);
    const double due = bytes_in(settings.duration, rate);
    const auto packet = static_cast<double>(flows[i].packet.value());
    const double packets = (static_cast<double>(result.bytes[i].value()) - due) / packet;
    if (std::abs(packets) > 1 + 0.001 * due / packet) {
      found.push_back(fmt::format("flow {}, {}, {}: {:+.2f} of {:.1f} packets", i, to_text(rate),
                                  to_text(flows[i].packet), packets, due / packet));
    }
  }
  return found;
}

enum class Rates : std::uint8_t { kEven, kEveryMagnitude, kFewLarge };

struct Mix {
  std::string_view name;
  Rates rates;
  std::vector<unsigned> sizes;  ///< Empty for any.
};

const std::array kMixes{
    Mix{"even rates, any size", Rates::kEven, {}},
    Mix{"every magnitude, any size", Rates::kEveryMagnitude, {}},
    Mix{"every magnitude, usual sizes", Rates::kEveryMagnitude, {64, 256, 1500, 4096, 9000}},
    Mix{"even rates, both extremes", Rates::kEven, {64, 9216}},
    Mix{"a few large", Rates::kFewLarge, {512, 1500, 9216}}};

/// 1,000 flows from 1 Mb/s up that book `load` of the line.
Flows thousand(const Mix& mix, double load, BitsPerSecond line, std::uint64_t seed) {
  tb::Rng rng(seed);
  Flows flows(1000);
  std::vector<double> weights;
  for (FlowSettings& flow : flows) {
    flow.packet = Bytes(mix.sizes.empty() ? rng.between(64, 9216) : rng.among(mix.sizes));
    const unsigned most = mix.rates == Rates::kFewLarge && rng.percent(1) ? 1'000'000 : 1000;
    weights.push_back(mix.rates == Rates::kEveryMagnitude ? rng.magnitude(14) - 1
                                                          : rng.below(most));
  }
  const double spare = load * static_cast<double>(line.value()) - 1e9;
  const double unit = spare / std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t i = 0; i < flows.size(); ++i) {
    flows[i].limit.rate = kMegabit + BitsPerSecond(static_cast<std::uint64_t>(weights[i] * unit));
  }
  return flows;
}

void expect_rates_hold(std::string_view config, unsigned milliseconds, BitsPerSecond line,
                       std::initializer_list<double> loads) {
  PaceSettings settings = on(config, kMillisecond * milliseconds);
  settings.line_rate = line;
  std::uint64_t seed = milliseconds;
  for (const Mix& mix : kMixes) {
    for (const double load : loads) {
      EXPECT_THAT(misses(thousand(mix, load, line, ++seed), settings), testing::IsEmpty())
          << mix.name << " at " << load;
    }
  }
}

// All flows start with a packet at once, and only the line's spare time makes up for that. So a
// longer run holds at a higher load.
TEST(Pace, AThousandFlowsGetTheirRatesOver10Ms) {
  expect_rates_hold("paper", 10, kGigabit * 100, {0.5, 0.9, 0.95});
}
TEST(Pace, AThousandFlowsGetTheirRatesOver100Ms) {
  expect_rates_hold("paper", 100, kGigabit * 100, {0.99});
}
// At 100 MHz the block makes 50 million decisions a second, which is 25.6 Gb/s of small packets.
TEST(Pace, AThousandFlowsGetTheirRatesOver10MsOnFpga) {
  expect_rates_hold("fpga", 10, kGigabit * 25, {0.5, 0.9});
}
TEST(Pace, AThousandFlowsGetTheirRatesOver100MsOnFpga) {
  expect_rates_hold("fpga", 100, kGigabit * 25, {0.95, 0.99});
}

TEST(Pace, AThousandFlowsOfLargePacketsFill100GbpsOnFpga) {
  const PaceSettings settings = on("fpga");
  for (const Mix& mix : std::span(kMixes).first(2)) {
    EXPECT_THAT(misses(thousand(mix, 0.95, settings.line_rate, 7), settings), testing::IsEmpty())
        << mix.name;
  }
}

TEST(Pace, SmallPacketsKeepTheirRateBesideLargeOnes) {
  EXPECT_THAT(misses({flow_of(kGigabit * 30, 64), flow_of(kGigabit * 60, 9216)}, on("paper")),
              testing::IsEmpty());
  Flows flows(9, flow_of(kGigabit * 10, 9216));
  flows[0].packet = Bytes(64);
  EXPECT_THAT(misses(flows, on("paper")), testing::IsEmpty());
}

TEST(Pace, AThousandFlowsOfUsualSizesGet80GbpsOnFpga) {
  const PaceSettings settings = on("fpga");
  unsigned tried = 0;
  for (std::uint64_t seed = 1; seed <= 16; ++seed) {
    const Flows flows = thousand(kMixes[2], 0.8, settings.line_rate, seed);
    double packets_a_second = 0;
    for (const FlowSettings& flow : flows) {
      packets_a_second += bytes_in(kMillisecond * 1000, flow.limit.rate.value_or(kMegabit)) /
                          static_cast<double>(flow.packet.value());
    }
    if (packets_a_second <= 40e6) {  // 80% of what the block can decide.
      ++tried;
      EXPECT_THAT(misses(flows, settings), testing::IsEmpty()) << "seed " << seed;
    }
  }
  EXPECT_GE(tried, 4);
}

TEST(Pace, SmallPacketsKeepTheirRateOnALineThatLargeOnesOverBook) {
  EXPECT_THAT(misses({flow_of(kGigabit * 10, 64), flow_of(kGigabit * 100, 9216)}, on("paper")),
              testing::ElementsAre(HasSubstr("flow 1,")));
}

TEST(Pace, OneFlowReachesLineRate) {
  for (const std::string_view config : {"paper", "fpga", "tiny"}) {
    EXPECT_THAT(misses({flow_of(kGigabit * 100, 1500)}, on(config)), testing::IsEmpty()) << config;
  }
}

TEST(Pace, AFlowThatTheLineHoldsBackMissesItsRate) {
  PaceSettings settings = on("paper");
  settings.line_rate = kMegabit * 9980;
  EXPECT_THAT(misses({flow_of(kGigabit * 10, 1500)}, settings), testing::SizeIs(1));
}

TEST(Pace, AFlowStaysBackloggedPastEveryWrap) {
  PaceSettings settings = on("paper", kMillisecond * 600);  // 75 GB, so `sent` wraps.
  settings.line_rate = kGigabit * 1000;
  EXPECT_THAT(misses({flow_of(kGigabit * 1000, 9215)}, settings), testing::IsEmpty());
  EXPECT_THAT(misses({flow_of(kMegabit, 9216)}, on("fpga", kMillisecond * 7'200'000)),
              testing::IsEmpty());
}

TEST(Pace, AnOverBookedLineIsFullAndStarvesNobody) {
  for (const std::string_view config : {"paper", "fpga"}) {
    const PaceSettings settings = on(config);
    const Flows flows = thousand(kMixes[1], 3, settings.line_rate, 3);
    const PaceResult result = paced(flows, settings);
    EXPECT_NEAR(sum_of(result) / bytes_in(settings.duration, settings.line_rate), 1, 0.005);
    for (std::size_t i = 0; i < flows.size(); ++i) {
      const double due = bytes_in(settings.duration, flows[i].limit.rate.value_or(kMegabit));
      const auto got = static_cast<double>(result.bytes[i].value());
      const auto packet = static_cast<double>(flows[i].packet.value());
      EXPECT_GE(got, std::max(packet, due / 20)) << config << " flow " << i;
      EXPECT_LE(got, 1.001 * due + packet) << config << " flow " << i;
    }
  }
}

TEST(Pace, ABurstComesOnTopAndOverheadComesOff) {
  Flows flows(3, flow_of(kMegabit * 100, 1000));
  flows[1].limit.burst = Bytes(20'000);
  flows[2].overhead = Bytes(250);
  // 125.5 packets' time, of which the first is free.
  EXPECT_THAT(paced(flows, on("paper", driver::kMicrosecond * 10'040)).bytes,
              testing::ElementsAre(Bytes(126'000), Bytes(145'000), Bytes(101'000)));
}

TEST(Pace, TheLineCarriesFractionsOfACycleOver) {
  Line line(kGigabit * 100, Picoseconds(10'000));
  for (int i = 0; i < 1000; ++i) {
    line.send(line.free_from(), Bytes(65));
  }
  EXPECT_EQ(line.free_from(), Cycle(520));
  line.send(Cycle(1000), Bytes(1500));
  EXPECT_EQ(line.free_from(), Cycle(1012));
}

TEST(Pace, RefusesWhatIsOutOfRange) {
  const auto refused = [](const Flows& flows, const PaceSettings& settings) {
    return refusal([&] { paced(flows, settings); });
  };
  const FlowSettings good = flow_of(kGigabit, 1500);
  EXPECT_EQ(refused(Flows(4, good), on("tiny")), "the number of flows is 4; allowed: 1 to 3");
  EXPECT_THAT(refused({}, on("tiny")), HasSubstr("allowed: 1 to 3"));
  EXPECT_THAT(refused({flow_of(kGigabit, 9217)}, on("tiny")), HasSubstr("64 bytes to 9216 bytes"));
  EXPECT_THAT(refused({good}, on("tiny", Picoseconds(0))), HasSubstr("duration is 0 ps"));
}

/// A block whose grants are changed on their way out.
class Tampered final : public nic::Port {
 public:
  explicit Tampered(std::function<void(nic::Outputs&)> change)
      : block_(nic::make_model(nic::named_config("tiny"), on("tiny").clock)),
        change_(std::move(change)) {}

  void step(Cycle now) override {
    block_->inputs() = inputs();
    block_->step(now);
    driven_outputs() = block_->outputs();
    change_(driven_outputs());
    set_next_event(block_->next_event());
  }
  [[nodiscard]] nic::Rest rest(Cycle cycle) const override { return block_->rest(cycle); }

 private:
  std::unique_ptr<nic::Port> block_;
  std::function<void(nic::Outputs&)> change_;
};

TEST(Pace, CatchesABlockThatMisbehaves) {
  const auto failure = [](const std::function<void(nic::Outputs&)>& change) {
    Tampered block(change);
    Timeline timeline;
    return refusal<CheckFailed>([&] {
      run_pace(Flows{flow_of(kGigabit, 1500)}, on("tiny", driver::kMicrosecond * 50), block,
               timeline);
    });
  };
  EXPECT_EQ(failure([](nic::Outputs&) {}), "accepted");
  EXPECT_THAT(failure([](nic::Outputs& out) { out.grant.flow = 1; }), HasSubstr("to flow 1"));
  EXPECT_THAT(failure([](nic::Outputs& out) { out.grant.bytes = 9; }),
              HasSubstr("granted 9 bytes"));
  EXPECT_THAT(failure([](nic::Outputs& out) { out.doorbell_ready = false; }),
              HasSubstr("its doorbell"));
  EXPECT_THAT(failure([](nic::Outputs& out) { out.registers.bvalid = false; }),
              HasSubstr("write to register 0x80"));
  EXPECT_THAT(failure([](nic::Outputs& out) {
                out.grant_valid = true;
                out.grant = {.bytes = 1500};
              }),
              HasSubstr("the line took"));
}

}  // namespace
}  // namespace weft::experiments
