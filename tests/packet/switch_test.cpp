// Links and switches, under flows that send at the line rate.

#include <gmock/gmock.h>

#include "tests/packet/rig.hpp"
#include "tests/refusal.hpp"

namespace weft::packet {
namespace {

using testing::HasSubstr;

/// From a send to the first grant's transfer.
constexpr double kBlockUs = 0.099;

double sending_us(std::uint64_t count) { return in_us(kPacketTime * count); }

/// Two flows that share a dumbbell's middle link. Its queue gains a packet in each packet time.
Totals collide(const SwitchSettings& switches, std::uint64_t count) {
  Settings settings = steady();
  settings.switches = switches;
  settings.transport.timeout = kUs * 100'000;
  Rig rig(settings, 4);
  rig.open(0, 2);
  rig.open(1, 3);
  rig.send_on_all(packets(count));
  return rig->totals();
}

TEST(Link, OnePacketTakesTheRoundTripOnTheLongestPath) {
  for (const char* shape : {"dumbbell", "leaf-spine", "fat-tree", "ring"}) {
    Rig rig({.links = {.shape = shape, .jitter = 0, .hosts_per_leaf = 2, .leaves_per_pod = 2}}, 8);
    rig.open(0, 7);
    EXPECT_NEAR(rig.send_on_all(packets(1))[0], 12 + kBlockUs, 0.0011);
  }
}

TEST(Link, AnAckWaitsBehindTheDataOnItsWayBack) {
  const auto one_packet_us = [](std::uint64_t against) {
    Settings settings = steady();
    settings.switches.pfc_threshold = Bytes(16'000'000);
    Rig rig(settings, 6);
    const FlowIndex lone = rig.open(0, 3);
    rig.send(rig.open(4, 1), packets(against));
    rig.send(rig.open(5, 2), packets(against));
    rig.run_until(rig->now() + kUs * 30);
    while (rig.take_delivery()) {
    }
    rig.send(lone, packets(1));
    return rig.finish()[lone];
  };
  EXPECT_NEAR(one_packet_us(1), 12 + kBlockUs, 0.01);
  // Two hosts fill the middle link's queue at its own rate, from when their first packets are at
  // the leaf. The ACK is there three links and a latency after it was sent.
  const double latency = (12 - sending_us(3)) / 6;
  const double queued = 30 + sending_us(3) + 4 * latency - (sending_us(1) + latency);
  EXPECT_NEAR(one_packet_us(1000), 12 + kBlockUs + queued, sending_us(2));
}

TEST(Link, AcksTakeTheirOverheadFromTheDataThatGoesTheirWay) {
  Rig rig({.links = {.overhead = Bytes(128), .jitter = 0}}, 2);
  rig.open(0, 1);
  rig.open(1, 0);
  EXPECT_NEAR(rig.send_on_all(packets(5000))[0], 12 + sending_us(5000) * (4096 + 2 * 128) / 4096,
              3);
}

TEST(Link, AFlowFillsItAndPaysForTheOverhead) {
  for (const unsigned overhead : {0, 128}) {
    Rig rig({.links = {.overhead = Bytes(overhead), .jitter = 0}}, 2);
    rig.open(0, 1);
    const double stretch = (4096.0 + overhead) / 4096;
    EXPECT_NEAR(rig.send_on_all(packets(1001))[0], 12 + kBlockUs + sending_us(1000) * stretch, 0.3);
    EXPECT_NEAR(in_us(rig->longest_busy()), sending_us(1001) * stretch, 0.001);
  }
}

TEST(Link, TheLineHoldsBackFlowsThatOverbookIt) {
  Rig rig(steady(), 4);
  rig.open(0, 2);
  rig.open(0, 1);
  rig.open(0, 3);
  EXPECT_NEAR(std::ranges::max(rig.send_on_all(packets(300))), 12 + sending_us(899), 4);
  EXPECT_EQ(rig->totals().drops, 0);
}

TEST(Link, JitterDelaysByUpToAPacketTimeAndReordersNothing) {
  Rig rig({}, 2);
  rig.open(0, 1);
  std::vector<double> times(200);
  std::ranges::generate(times, [&] { return rig.send_on_all(packets(1))[0] - 12 - kBlockUs; });
  EXPECT_NEAR(std::ranges::min(times), 0, 0.03);
  EXPECT_NEAR(std::ranges::max(times), sending_us(1), 0.03);
  for (int i = 0; i < 200; ++i) {
    rig.send_on_all(packets(3) + Bytes(1));
  }
  EXPECT_EQ(rig->totals().resent, 0);
}

TEST(Switch, DropsOnlyWhatItsQueueCannotHold) {
  EXPECT_EQ(collide({.buffer = packets(31)}, 30).drops, 0);
  const Totals totals = collide({.buffer = packets(20)}, 30);
  EXPECT_NEAR(real(totals.drops), 10, 1);
  EXPECT_EQ(totals.packets, 60 + totals.drops);
}

TEST(Switch, MarksAboveAStep) {
  const Bytes step = packets(40);
  const Totals totals = collide({.buffer = packets(999), .ecn_min = step, .ecn_max = step}, 100);
  EXPECT_NEAR(real(totals.marks), 2 * 59, 2);
  EXPECT_EQ(collide({.buffer = packets(999)}, 100).marks, 0);
}

TEST(Switch, MarksWithARisingChanceBetweenItsThresholds) {
  const Totals totals = collide({.buffer = packets(9999),
                                 .ecn_min = packets(500),
                                 .ecn_max = packets(4500),
                                 .ecn_chance = 0.2},
                                5000);
  EXPECT_NEAR(real(totals.marks), 2 * (4000 * 0.1 + 500), 80);
}

TEST(Switch, SimultaneousArrivalsFavourNoPort) {
  Rig rig(steady(), 6);
  for (HostIndex host = 0; host < 3; ++host) {
    rig.open(host, host + 3);
  }
  std::array<int, 3> wins{};
  for (int round = 0; round < 600; ++round) {
    const std::vector<double> times = rig.send_on_all(packets(1));
    ASSERT_NEAR(std::ranges::max(times) - std::ranges::min(times), sending_us(2), 1e-6);
    ++wins.at(std::ranges::min_element(times) - times.begin());
  }
  EXPECT_THAT(wins, testing::Each(testing::AllOf(testing::Gt(160), testing::Lt(240))));
}

TEST(Switch, ServesItsEightPrioritiesInOrder) {
  Rig rig({.links = {.jitter = 0},
           .switches = {.buffer = packets(999)},
           .transport = {.timeout = kUs * 100'000}},
          16);
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    rig.open(priority, priority + 8, nic::Protocol::kFixed, priority);
  }
  const std::vector<double> times = rig.send_on_all(packets(100));
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    EXPECT_NEAR(times[priority], 12 + sending_us(100 * (8 - priority)), 2) << priority;
  }
}

TEST(Switch, SprayingUsesEveryUplinkAndEcmpOneForEachFlow) {
  const auto time = [](Routing routing) {
    Rig rig({.links = {.shape = "leaf-spine", .routing = routing},
             .switches = {.pfc_threshold = packets(100)}},
            16);
    for (HostIndex host = 0; host < 8; ++host) {
      rig.open(host, host + 8);
    }
    return std::ranges::max(rig.send_on_all(packets(2000))) / sending_us(2000);
  };
  EXPECT_LT(time(Routing::kSpray), 1.1);
  EXPECT_GT(time(Routing::kEcmp), 2);
}

TEST(Pfc, LosesNothingAndKeepsTheLinkFull) {
  Rig rig({.switches = {.buffer = Bytes(0), .pfc_threshold = packets(12)}}, 8);
  for (HostIndex host = 0; host < 4; ++host) {
    rig.open(host, 4);
  }
  EXPECT_NEAR(std::ranges::max(rig.send_on_all(packets(2000))), 12 + sending_us(8000), 2);
  EXPECT_EQ(rig->totals().packets, 8000);
  EXPECT_GT(rig->totals().pauses, 100);
}

TEST(Pfc, HoldsUpABystanderOnlyInThePausedPriority) {
  const auto bystander = [](unsigned priority) {
    Rig rig({.switches = {.pfc_threshold = packets(12)}}, 10);
    rig.open(0, 9, nic::Protocol::kFixed, priority);
    rig.open(1, 5, nic::Protocol::kFixed, 1);
    for (HostIndex host = 6; host < 9; ++host) {
      rig.open(host, 5, nic::Protocol::kFixed, 1);
    }
    return rig.send_on_all(packets(2000))[0] / sending_us(2000);
  };
  EXPECT_GT(bystander(1), 3);
  EXPECT_LT(bystander(0), 1.5);
}

std::string round_a_ring(HostIndex senders) {
  Rig rig(
      {.links = {.shape = "ring", .hosts_per_leaf = 1}, .switches = {.pfc_threshold = packets(4)}},
      4);
  for (HostIndex host = 0; host < senders; ++host) {
    rig.open(host, (host + 3) % 4);
  }
  return refusal<CheckFailed>([&] { rig.send_on_all(packets(5000)); });
}

TEST(Pfc, ADeadlockEndsTheRunWithTheCycleOfWaits) {
  const std::string message = round_a_ring(4);
  EXPECT_THAT(message, testing::StartsWith("deadlock: PFC has paused a cycle of links"));
  EXPECT_THAT(message, HasSubstr("(leaf 1 -> leaf 2), which waits for (leaf 2 -> leaf 3)"));
  EXPECT_THAT(message, HasSubstr("(leaf 3 -> leaf 0)"));
  EXPECT_THAT(message, testing::Not(HasSubstr("host")));
}

TEST(Pfc, AChainOfPausesIsNoDeadlock) { EXPECT_EQ(round_a_ring(2), "accepted"); }

}  // namespace
}  // namespace weft::packet
