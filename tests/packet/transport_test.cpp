// Senders, receivers, and the network's interface.

#include <gmock/gmock.h>

#include <cmath>

#include "tests/packet/rig.hpp"
#include "tests/refusal.hpp"

namespace weft::packet {
namespace {

using nic::Protocol;
using testing::HasSubstr;

constexpr std::array kProtocols{Protocol::kReno,  Protocol::kCubic, Protocol::kDctcp,
                                Protocol::kDcqcn, Protocol::kSwift, Protocol::kHoma};

/// Asks for edges that its block does not need, as the RTL does, and can spoil the grants.
class Meddler final : public nic::Port {
 public:
  explicit Meddler(Rig::Block block, std::function<void(nic::Grant&)> spoil = {})
      : block_(std::move(block)), spoil_(std::move(spoil)) {}

  void step(Cycle now) override {
    block_->inputs() = inputs();
    block_->step(now);
    driven_outputs() = block_->outputs();
    if (spoil_) {
      spoil_(driven_outputs().grant);
    }
    const unsigned scale = draws_.below(8);
    set_next_event(std::min(block_->next_event(), now + Cycles(1 + draws_.below(1U << scale))));
  }
  [[nodiscard]] nic::Rest rest(Cycle cycle) const override { return block_->rest(cycle); }

 private:
  Rig::Block block_;
  std::function<void(nic::Grant&)> spoil_;
  Draws draws_{7, 0};
};

void open_incast(Rig& rig, Protocol protocol) {
  for (HostIndex host = 0; host < 4; ++host) {
    rig.open(host, 7, protocol);
  }
}

TEST(Transport, EveryProtocolDeliversThroughHeavyLossAndLeavesNothingInFlight) {
  for (const Protocol protocol : kProtocols) {
    for (const Routing routing : {Routing::kEcmp, Routing::kSpray}) {
      SCOPED_TRACE(driver::kProtocolNames.at(static_cast<std::size_t>(protocol)));
      Rig rig({.links = {.shape = "leaf-spine", .routing = routing, .planes = 2},
               .switches = {.buffer = packets(2)},
               .transport = {.overcommit = 3}},
              8);
      open_incast(rig, protocol);
      const Bytes size = packets(500) + Bytes(7);
      rig.send_on_all(size);
      const Totals totals = rig->totals();
      EXPECT_GT(totals.drops, 10);
      EXPECT_NEAR(real(totals.resent) / real(totals.drops), 1, 0.05);

      driver::NicCounters counters;
      for (HostIndex host = 0; host < 4; ++host) {
        counters += rig.settled(host).capture_counters();
        const driver::FlowState flow = rig.settled(host).read_flow({});
        EXPECT_EQ(flow.flight + flow.backlog, Bytes(0));
      }
      EXPECT_EQ(counters.grants, totals.packets);
      EXPECT_EQ(counters.timeouts, totals.timeouts);
      EXPECT_GT(counters.losses, 0);
      EXPECT_GT(counters.granted_bytes, 4 * size.value());
    }
  }
}

TEST(Transport, ALostLastPacketIsSentAgainAfterTheTimeout) {
  for (const Protocol protocol : {Protocol::kReno, Protocol::kHoma}) {
    Rig rig({.links = {.jitter = 0}, .switches = {.buffer = Bytes(0)}}, 4);
    rig.open(0, 2, protocol);
    rig.open(1, 3, protocol);
    const double probe = protocol == Protocol::kHoma ? 10 : 0;
    EXPECT_NEAR(std::ranges::max(rig.send_on_all(packets(1))), 200 + probe + 12, 0.5);
    EXPECT_EQ(rig->totals().timeouts, 1);
  }
}

TEST(Transport, TheTimeoutBacksOffWhileAFlowIsStarved) {
  Rig rig({.switches = {.buffer = packets(999)}}, 6);
  rig.send(rig.open(0, 3, Protocol::kFixed, 1), packets(4900));
  rig.send(rig.open(1, 4, Protocol::kFixed, 1), packets(100));
  rig.run_until(rig->now() + kUs * 50);
  rig.send(rig.open(2, 5, Protocol::kReno), packets(1));
  rig.finish();
  // After 0.2, 0.6, 1.4 and 3 of the 3.2 ms.
  EXPECT_EQ(rig->totals().timeouts, 4);
}

TEST(Transport, ReorderingUnderSprayingIsNotTakenForLoss) {
  Rig rig({.links = {.shape = "leaf-spine", .routing = Routing::kSpray},
           .switches = {.buffer = packets(999)}},
          16);
  for (HostIndex host = 0; host < 8; ++host) {
    rig.open(host, host + 8, Protocol::kSwift);
  }
  rig.send_on_all(packets(5000));
  EXPECT_LT(rig->totals().resent, 40);
}

TEST(Receiver, SendsCnpsNoCloserThanTheirSpacing) {
  Rig rig({.switches = {.ecn_min = Bytes(1), .ecn_max = Bytes(1), .pfc_threshold = packets(50)},
           .transport = {.cnp_spacing = kUs * 50}},
          4);
  rig.send(rig.open(0, 2), packets(9000));
  rig.send(rig.open(1, 3, Protocol::kDcqcn), packets(1000));
  const double time = rig.finish()[1];
  EXPECT_LE(rig->totals().cnps, time / 50 + 1);
  EXPECT_GT(rig->totals().cnps, time / 100);
  EXPECT_EQ(rig.settled(1).capture_counters().cnps, rig->totals().cnps);
  EXPECT_EQ(rig.settled(0).capture_counters().cnps, 0);
}

TEST(Receiver, GrantsToTheMessagesWithFewestBytesLeft) {
  const auto times = [](std::uint32_t overcommit) {
    Rig rig({.switches = {.buffer = packets(999)},
             .transport = {.message_size = packets(4000), .overcommit = overcommit}},
            4);
    rig.send(rig.open(0, 3, Protocol::kHoma), packets(2000));
    rig.send(rig.open(1, 3, Protocol::kHoma), packets(1000));
    return rig.finish();
  };
  const double thousand = in_us(kPacketTime * 1000);
  EXPECT_NEAR(times(1)[1], thousand, 40);
  EXPECT_NEAR(times(1)[0], 3 * thousand, 40);
  EXPECT_NEAR(times(2)[1], 2 * thousand, 60);
}

TEST(Homa, PacketsThatWaitInALowPriorityAreNotSentAgain) {
  Rig rig({.switches = {.buffer = packets(999)}}, 4);
  rig.send(rig.open(0, 2, Protocol::kFixed, 7), packets(5000));
  rig.send(rig.open(1, 3, Protocol::kHoma), packets(200));
  EXPECT_GT(rig.finish()[1], in_us(kPacketTime * 5000));
  EXPECT_EQ(rig->totals().resent, 0);
  // One for each message.
  EXPECT_EQ(rig.settled(1).capture_counters().doorbells, 4);
}

// Nothing is marked, so the caps alone set the rates. They share one link's rate as the two F do.
TEST(Fluid, RatesInProportionToFMoveTwoJobsApartByTheKnownShift) {
  constexpr double kPhase = 9000;
  const Bytes bytes(56'250'000);
  for (const unsigned apart : {1000, 2500, 4500, 7000}) {
    Rig rig(steady(), 4);
    for (HostIndex host = 0; host < 2; ++host) {
      rig.open(2 * host, 2 * host + 1, Protocol::kDcqcn);
      rig.block(2 * host).set_job({}, {.slope = 1.75, .intercept = 0.25, .max_bytes = bytes});
    }
    rig.send(0, bytes);
    rig.run_until(rig->now() + kUs * apart);
    rig.send(1, bytes);
    while (!rig.take_delivery()) {
      const std::array factors{rig.block(0).read_job({}).factor, rig.block(2).read_job({}).factor};
      for (HostIndex job = 0; job < 2; ++job) {
        const double rate = 50e9 * factors.at(job) / (factors[0] + factors[1]);
        rig.block(2 * job).limit_flow({}, {.rate = BitsPerSecond(std::llround(rate))});
      }
      rig.run_until(rig->now() + kUs * 20);
    }
    rig.block(2).limit_flow({}, {.rate = rig->settings().links.link_rate});
    const double fluid = 1.75 * apart * (kPhase - apart) / (0.25 * kPhase + 1.75 * apart);
    EXPECT_NEAR(rig.finish()[1] - apart, fluid, 0.01 * fluid) << apart;
  }
}

TEST(Network, StopsAtEachDeliveryAndAtTheTimeGiven) {
  Rig rig(steady(), 2);
  const FlowIndex flow = rig.open(0, 1);
  const Picoseconds start = rig->now();
  rig.send(flow, packets(10));
  rig.send(flow, packets(100));
  rig.run_until(start + kUs);
  EXPECT_EQ(rig.timeline.now(), start + kUs);
  EXPECT_FALSE(rig.take_delivery());
  for (const std::uint64_t sent : {10, 110}) {
    rig.run_until(start + kUs * 1000);
    EXPECT_NEAR(in_us(rig->now() - start), 12 + in_us(kPacketTime * (sent - 1)), 0.3);
    EXPECT_EQ(rig.take_delivery().value_or(Delivery{}).time, rig->now());
    EXPECT_FALSE(rig.take_delivery());
  }
  EXPECT_FALSE(rig->busy());
}

TEST(Network, SendsMoreThanOneDoorbellHolds) {
  Rig rig({.links = {.packet_size = Bytes(8192)}}, 2);
  rig.open(0, 1);
  rig.send_on_all(Bytes((std::uint64_t{1} << 32U) + 1));
  EXPECT_EQ(rig->totals().packets, (1U << 19U) + 1);
}

TEST(Network, EdgesThatABlockDoesNotNeedChangeNothing) {
  for (const Protocol protocol : kProtocols) {
    const auto run = [&](const std::function<Rig::Block(Rig::Block)>& wrap) {
      // Packets arrive exactly at clock edges, and at the same instants.
      Rig rig({.links = {.routing = Routing::kSpray,
                         .round_trip = kUs * 9 + Picoseconds(1'920'000),
                         .packet_size = Bytes(4000),
                         .jitter = 0},
               .switches = {.buffer = packets(10),
                            .ecn_max = packets(8),
                            .pfc_threshold = packets(protocol == Protocol::kDcqcn ? 4 : 0)}},
              8, wrap);
      open_incast(rig, protocol);
      rig.send_on_all(packets(100));
      std::vector<double> times = rig.send_on_all(packets(100));
      times.push_back(in_us(rig->now()));
      return times;
    };
    EXPECT_EQ(run({}),
              run([](Rig::Block block) { return std::make_unique<Meddler>(std::move(block)); }));
  }
}

TEST(Network, CatchesAGrantThatWasNotRungFor) {
  const auto failure = [](const std::function<void(nic::Grant&)>& spoil) {
    Rig rig({}, 2,
            [&](Rig::Block block) { return std::make_unique<Meddler>(std::move(block), spoil); });
    rig.open(0, 1);
    return refusal<CheckFailed>([&] { rig.send_on_all(Bytes(100)); });
  };
  EXPECT_EQ(failure([](nic::Grant& grant) { ++grant.bytes; }),
            "host 0: flow 0 was granted 101 bytes, and had rung for 100");
  EXPECT_EQ(failure([](nic::Grant& grant) { ++grant.flow; }),
            "host 0: flow 1 got a grant, and is not open");
}

TEST(Network, AFlowThatGetsNoGrantEndsTheRun) {
  Rig rig({}, 2);
  rig.send(rig->open_flow({.source = 1, .destination = 0, .slot = 5}), Bytes(100));
  EXPECT_THAT(refusal<CheckFailed>([&] { rig.finish(); }),
              HasSubstr("flow 5 of host 1 waits for a grant"));
}

TEST(Network, RefusesFlowsAndSendsThatMakeNoSense) {
  Rig rig({}, 2);
  const FlowIndex flow = rig.open(0, 1);
  EXPECT_THAT(refusal([&] { rig->open_flow({0, 2, 1}); }), HasSubstr("allowed: 0 to 1"));
  EXPECT_THAT(refusal([&] { rig->open_flow({1, 1, 1}); }), HasSubstr("ends there"));
  EXPECT_THAT(refusal([&] { rig->open_flow({0, 1, 0}); }), HasSubstr("open already"));
  EXPECT_THAT(refusal([&] { rig.send(flow, Bytes(0)); }), HasSubstr("allowed: 1 bytes"));
}

}  // namespace
}  // namespace weft::packet
