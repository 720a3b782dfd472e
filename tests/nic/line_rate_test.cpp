// How fast the block grants packets and takes arrivals, in cycles.
#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>
#include <string_view>

#include "model/nic/model.hpp"
#include "tb/random/rng.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

struct Step {
  unsigned flow = 0;
  Arrival kind = Arrival::kAck;
};
using Pattern = std::vector<Step>;

/// Each word is a flow, and the initial of a kind.
Pattern pattern_of(const char* words) {
  std::istringstream text(words);
  Pattern pattern;
  unsigned flow = 0;
  for (char kind = 0; text >> flow >> kind;) {
    pattern.push_back({flow, static_cast<Arrival>(std::string_view("damclt").find(kind))});
  }
  return pattern;
}

/// Offers the pattern `periods` times, on each stream as fast as it is taken. Returns the cycles
/// from the first transfer to the last.
std::uint64_t cycles_to_take(Rig& rig, const Pattern& pattern, std::size_t periods) {
  const std::uint64_t start = rig.now();
  rig.doorbell_cycles() = rig.feedback_cycles() = {start};
  for (std::size_t i = 0; i < periods; ++i) {
    for (const Step& step : pattern) {
      rig.offer(step.flow, step.kind, 0);
    }
  }
  rig.settle();
  return std::max(rig.doorbell_cycles().back(), rig.feedback_cycles().back()) - start;
}

double cycles_an_arrival(Rig& rig, const Pattern& pattern, std::size_t arrivals) {
  const std::size_t periods = (arrivals + pattern.size() - 1) / pattern.size();
  return static_cast<double>(cycles_to_take(rig, pattern, periods)) /
         static_cast<double>(periods * pattern.size());
}

WEFT_NIC_SUITE(NicLineRate);

TEST_P(NicLineRate, OneFlowGetsTwoPacketsEvery11Cycles) {
  for (const Picoseconds period : {Picoseconds(1000), Picoseconds(10'000)}) {
    for (const Picoseconds credit : {Picoseconds(0), kMillisecond}) {
      for (const unsigned packet : {64, 1500, 4096, 9216}) {
        Rig rig(GetParam(), {period});
        rig.driver().apply({.pacer_credit = credit});
        rig.open(0, Protocol::kFixed, {}, packet);
        rig.ring(0, 40 * packet);
        rig.settle();
        ASSERT_EQ(rig.grants().size(), 40);
        for (unsigned i = 0; i < 40; ++i) {
          EXPECT_EQ(rig.grants()[i].cycle - rig.doorbell_cycles()[0], 98 + i / 2 * 11 + i % 2);
        }
      }
    }
  }
}

// The credit must cover a wait of one slot and the way back to a pick.
TEST_P(NicLineRate, OneFlowHoldsAPaceOfAPacketIn6Cycles) {
  for (const unsigned period_ns : {1, 4, 10}) {
    for (const unsigned credit : {100, 1'000'000}) {
      Rig rig(GetParam(), {Picoseconds(1000) * period_ns});
      rig.driver().apply({.pacer_credit = Picoseconds(1000) * credit});
      rig.open(0, Protocol::kFixed, {kGigabit * (800 / period_ns)}, 600);
      rig.ring(0, kPlenty);
      rig.run(1000);
      rig.grants().clear();
      rig.run(6 * 500);
      EXPECT_NEAR(static_cast<double>(rig.grants().size()), 500, 1) << period_ns << ", " << credit;
    }
  }
}

TEST_P(NicLineRate, OneFlowKeepsItsSpeedWithAnAckForEachPacket) {
  driver().apply({.window_initial = 64, .window_maximum = 64});
  open(0, Protocol::kDctcp, {}, 4096);
  ring(0, kPlenty);
  while (grants().size() <= 600) {
    const std::size_t before = grants().size();
    run(1);
    if (grants().size() > before) {
      ack(0, 4096);
    }
  }
  EXPECT_EQ(grants()[600].cycle - grants()[0].cycle, 300 * 11);
}

TEST_P(NicLineRate, OneFlowsArrivalsTake3CyclesAndOneMoreIn29) {
  for (const Arrival kind : {Arrival::kDoorbell, Arrival::kAck, Arrival::kMarkedAck}) {
    cycles_to_take(*this, {{0, kind}}, 200);
    const auto& cycles = kind == Arrival::kDoorbell ? doorbell_cycles() : feedback_cycles();
    EXPECT_EQ(cycles[50 + 5 * 29] - cycles[50], 5 * (3 * 29 + 1));
  }
}

TEST_P(NicLineRate, RoundRobinsAreTakenAt4CyclesAnArrivalOrBetter) {
  using enum Arrival;
  const std::vector<std::vector<Arrival>> turns{{kDoorbell},       {kAck},
                                                {kAck, kAck},      {kAck, kMarkedAck},
                                                {kDoorbell, kAck}, {kDoorbell, kAck, kMarkedAck}};
  const bool lockstep = GetParam().lockstep;
  for (unsigned flows = 1; flows <= 40; flows += lockstep ? 5 : 1) {
    for (const std::vector<Arrival>& turn : turns) {
      // A flow's arrivals come together, or one in each round.
      Pattern together;
      Pattern apart;
      for (unsigned i = 0; i < flows * turn.size(); ++i) {
        together.push_back({static_cast<unsigned>(i / turn.size()), turn[i % turn.size()]});
        apart.push_back({i % flows, turn[i / flows]});
      }
      for (const Pattern& pattern : {together, apart}) {
        EXPECT_LE(cycles_an_arrival(*this, pattern, lockstep ? 150 : 2000), 4)
            << flows << " flows, " << ::testing::PrintToString(turn);
      }
    }
  }
}

TEST_P(NicLineRate, RandomPeriodicPatternsAreTakenAt4CyclesAnArrivalOrBetter) {
  tb::Rng rng(1);
  double worst = 0;
  for (unsigned tries = GetParam().lockstep ? 5 : 500; tries != 0; --tries) {
    const unsigned flows = rng.between(2, 60);
    const unsigned first_kind = rng.below(2);
    const unsigned last_kind = rng.between(first_kind, 2);
    Pattern pattern(rng.between(2, 80));
    for (Step& step : pattern) {
      step = {rng.below(flows), static_cast<Arrival>(rng.between(first_kind, last_kind))};
    }
    worst = std::max(worst, cycles_an_arrival(*this, pattern, 2000));
  }
  EXPECT_LE(worst, 4);
}

// With 16 seats this would take 4.32 cycles an ACK. Nothing in it merges then: a few flows get both
// kinds of ACK while no event starts, and their returns and new flows take every seat.
TEST_P(NicLineRate, APatternThatWasBuiltAgainstTheSeatsIsTakenAt4CyclesOrBetter) {
  const Pattern pattern = pattern_of(
      "30a 2a 17a 26a 28a 14a 29a 47a 55a 44a 60m 38m 36a 22m 0m 9m 28a 33m 8m 36a 38a 36m 22a 9m "
      "9a 33m 33a 0m 38m 28m 8a 0a 16a 8m 22a 16a 26a 14a");
  EXPECT_LE(cycles_an_arrival(*this, pattern, 2000), 4);
}

// The same search, with five kinds.
TEST_P(NicLineRate, TheWorstKnownPatternOfAnyFeedbackTakes240CyclesFor59Arrivals) {
  const Pattern pattern = pattern_of(
      "53c 29m 58l 37c 58m 29m 44m 63c 37l 1t 14t 40m 31l 16a 16m 53c 57c 14l 23a 34l 40a 20l 29l "
      "3t 26m 48c 35t 31t 10l 28l 50c 41a 60t 28t 36c 22m 0a 50l 41m 9l 28m 38l 36t 8c 9m 60l 38a "
      "22t 0t 41t 9t 60a 38t 8a 8l 36a 22c 50t 0l");
  EXPECT_EQ(cycles_to_take(*this, pattern, 20) - cycles_to_take(*this, pattern, 10), 10 * 240);
}

TEST_P(NicLineRate, AFlowThatFloodsBothStreamsDoesNotHoldUpAnother) {
  open(0, Protocol::kDctcp);
  open(1, Protocol::kFixed);
  constexpr unsigned kEvery = 13;
  for (unsigned i = 0; i < 50 * kEvery; ++i) {
    ring(i % kEvery == 0 ? 1 : 0, i % kEvery == 0 ? 1 : 0);
    offer(0, static_cast<Arrival>(1 + i % 5), 0);
  }
  settle();
  ASSERT_EQ(grants().size(), 50);
  std::uint64_t longest = 0;
  for (std::size_t i = 0; i < 50; ++i) {
    longest = std::max(longest, grants()[i].cycle - doorbell_cycles()[i * kEvery]);
  }
  // Against 98 in an empty block.
  EXPECT_EQ(longest, 102);
  EXPECT_EQ(std::ranges::max(gaps(doorbell_cycles())), 5);
}

WEFT_NIC_SUITE(NicManyFlows, {"tiny", "fpga"});

TEST_P(NicManyFlows, EachAddsTwoGrantsIn11CyclesUpToOneInEveryCycle) {
  for (const unsigned flows : {2, 3, 5, 6, 7, 20}) {
    // Three packets count in the lead, or two once there is a pick in every other cycle.
    for (const unsigned packet : {64, 1500, flows < 6 ? 4095 : 6143}) {
      if (flows > driver().config().flows) {
        continue;
      }
      Rig rig(GetParam());
      for (unsigned id = 0; id < flows; ++id) {
        rig.open(id, Protocol::kFixed, {}, packet);
      }
      for (unsigned id = 0; id < flows; ++id) {
        rig.ring(id, kPlenty);
      }
      rig.run(400);
      rig.grants().clear();
      rig.run(11 * 20);
      EXPECT_EQ(rig.grants().size(), std::min(2 * flows, 11U) * 20) << flows << ", " << packet;
    }
  }
}

TEST(NicLargestBlock, Serves65536FlowsOfItsLastJob) {
  const nic::Config config{.flows = 65'536, .jobs = 65'536, .protocols = 127};
  Rig rig(nic::make_model(config, {}), {});
  EXPECT_EQ(rig.driver().config(), config);
  for (unsigned id = 0; id < config.flows; ++id) {
    rig.open(id, Protocol::kReno, {}, kPacket, config.jobs - 1);
  }
  // All flows are in the ready list at once.
  rig.knobs().takes_grants = false;
  for (unsigned id = 0; id < config.flows; ++id) {
    rig.ring(id, 3 * kPacket + id % kPacket);
  }
  rig.settle();
  rig.knobs().takes_grants = true;
  rig.settle();
  std::vector<unsigned> bytes(config.flows);
  for (const Taken& taken : rig.grants()) {
    bytes[taken.grant.flow] += taken.grant.bytes;
  }
  for (unsigned id = 0; id < config.flows; ++id) {
    ASSERT_EQ(bytes[id], 3 * kPacket + id % kPacket) << id;
  }
  // What is shown saturates.
  for (const unsigned id : {65'535, 65'534, 65'533}) {
    EXPECT_EQ(rig.job(65'535).active_flows, std::min(id + 1, 65'535U));
    rig.ack(id, kPlenty);
    rig.settle();
  }
  EXPECT_EQ(rig.job(0).active_flows, 0);
}

}  // namespace
}  // namespace weft::nic_test
