// One top's buffer, table and commands.
#include <gtest/gtest.h>

#include "model/nic/roce_registers.hpp"
#include "tests/roce/host.hpp"
#include "tests/seeds.hpp"

namespace weft::roce {
namespace {

driver::FlowSettings limited_to(BitsPerSecond rate) {
  return {.packet = Bytes(4154), .limit = {.rate = rate}};
}

void send_requests(Node& node, const Connection& own, unsigned first, unsigned count) {
  for (unsigned psn = first; psn < first + count; ++psn) {
    node.send(build(own.outgoing(kSendOnly, psn, 4096)));
  }
}

TEST(RoceQueue, HoldsTheRateWhateverThePacketSize) {
  for (const unsigned packet : {256, 1500, 4154, 9216}) {
    Node node;
    node.open(0, connection(0).pair,
              {.packet = Bytes(packet), .limit = {.rate = driver::kGigabit * 5, .priority = 6}});
    send_requests(node, connection(0), 0, 40);
    node.drain();
    const double bytes =
        static_cast<double>(node.sent[39].cycle - node.sent[3].cycle) * kNsPerCycle * 5 / 8;
    EXPECT_NEAR(bytes, 36 * 4154, packet + 500) << packet;
    EXPECT_EQ(node.sent.back().priority, 6);
  }
}

TEST(RoceQueue, StopsAtItsShareAndGoesOnBelowIt) {
  Node node;
  Connection own = connection(0);
  own.pair.share = Bytes(3 * 17 * 256);
  node.open(200, own.pair, limited_to(driver::kGigabit));
  send_requests(node, own, 0, 3);  // The first leaves at once.
  node.run(600);
  EXPECT_FALSE(node.stopped(200));
  send_requests(node, own, 3, 1);
  node.run(65 + 40);
  for (unsigned id = 0; id < 256; ++id) {
    EXPECT_EQ(node.stopped(id), id == 200);
  }
  node.run(4000);
  EXPECT_EQ(node.sent.size(), 2);
  EXPECT_FALSE(node.stopped(200));
}

TEST(RoceQueue, AFullBufferHoldsBackItsSenderAndLosesNothing) {
  Node node;
  node.open(0, connection(0).pair, limited_to(driver::kGigabit * 10));
  send_requests(node, connection(0), 0, 100);
  node.run(6000);
  EXPECT_TRUE(node.full());
  EXPECT_GT(node.refusals, 0);
  node.drain();
  EXPECT_EQ(node.sent.size(), 100);
  EXPECT_FALSE(node.full() || node.stopped(0));
}

TEST(RoceQueue, AcksAndCnpsOvertakeRequestsButNoReadResponse) {
  Node node;
  const Connection own = connection(1);
  node.open(0, own.pair, limited_to(driver::kGigabit * 2));
  send_requests(node, own, 0, 3);
  const std::array<std::uint8_t, 4> opcodes{kAcknowledge, kReadOnly, kAcknowledge, kCnp};
  for (unsigned i = 0; i < opcodes.size(); ++i) {
    node.send(build(own.outgoing(opcodes[i], 10 + i)));
  }
  node.drain();
  node.send(build(own.outgoing(kAcknowledge, 14)));
  node.drain();

  std::vector<std::pair<std::uint32_t, bool>> order;
  order.reserve(node.sent.size());
  for (const Sent& sent : node.sent) {
    order.emplace_back(parse(sent.frame).packet->psn, sent.paced);
  }
  std::erase(order, std::pair(0U, true));  // It races those that pass.
  EXPECT_EQ(
      order,
      (decltype(order){
          {10, false}, {13, false}, {1, true}, {2, true}, {11, true}, {12, true}, {14, false}}));
}

TEST(RoceQueue, NoAckOvertakesAnAtomicAckThatStillWaitsBehindRequests) {
  Node node;
  const Connection own = connection(1);
  node.open(0, own.pair, limited_to(driver::kGigabit * 2));
  send_requests(node, own, 0, 2);
  node.send(build(own.outgoing(kReadOnly, 10)));
  send_requests(node, own, 2, 2);
  node.send(build(own.outgoing(kAtomicAcknowledge, 11)));
  while (node.sent.size() < 3) {
    node.run(1);
  }
  node.send(build(own.outgoing(kAcknowledge, 12)));
  node.drain();

  std::vector<std::uint32_t> order;
  order.reserve(node.sent.size());
  for (const Sent& sent : node.sent) {
    order.push_back(parse(sent.frame).packet->psn);
  }
  EXPECT_EQ(order, (decltype(order){0, 1, 10, 2, 3, 11, 12}));
}

TEST(RoceQueue, ACloseDropsWhatWaitsAndFreesItsCells) {
  Node node;
  const Connection own = connection(2);
  for (unsigned round = 0; round < 3; ++round) {  // Together they would overfill the buffer.
    node.open(7, own.pair, limited_to(driver::kMegabit));
    send_requests(node, own, 50 * round, 40);
    node.run(3000);
    EXPECT_TRUE(node.stopped(7));
    node.close(7);
    EXPECT_FALSE(node.stopped(7));
    node.run(3000);
  }
  send_requests(node, own, 200, 1);
  node.drain();
  EXPECT_EQ(node.refusals, 0);
  EXPECT_EQ(node.roce().counters(),
            (driver::RoceCounters{.paced = 1, .passed = 1, .flushed = 119}));
}

TEST(RoceQueue, GrantsFromBeforeACloseLeaveNoCreditAndNothingInFlight) {
  Node node;
  driver::FlowSettings flow{.protocol = nic::Protocol::kReno, .packet = Bytes(4154)};
  const Connection own = connection(0);
  node.open(0, own.pair, flow);
  node.stall_percent = 100;
  send_requests(node, own, 0, 10);
  node.run(2000);
  node.close(0);
  flow.limit.rate = driver::kGigabit;
  node.open(0, own.pair, flow);
  send_requests(node, own, 100, 2);
  node.run(500);
  node.stall_percent = 0;
  node.drain();
  node.receive(build(own.incoming(kAcknowledge, 101)));  // Before the second's own grant.
  node.run(8000);
  const driver::FlowState state = node.nic().read_flow({});
  EXPECT_EQ(state.flight + state.backlog, Bytes(0));
  EXPECT_EQ(node.roce().counters().flushed, 7);

  node.sent.clear();
  send_requests(node, own, 102, 3);
  node.run(1000);
  EXPECT_EQ(node.sent.size(), 1);
}

TEST(RoceQueue, ClosesWhileTheLineIsStalled) {
  Node node;
  node.open(0, connection(0).pair, {});
  node.stall_percent = 100;
  send_requests(node, connection(0), 0, 40);
  for (unsigned i = 0; i < 30; ++i) {
    node.send(random_bytes(60, i));
  }
  node.run(4000);
  node.close(0);
  node.stall_percent = 0;
  node.open(0, connection(0).pair, {});
  node.drain();
  EXPECT_EQ(node.roce().counters(),
            (driver::RoceCounters{.paced = 3, .passed = 30, .flushed = 37}));
}

TEST(RoceQueue, ACommandGetsItsTurnUnderAFlood) {
  Node node;
  const Connection own = connection(0);
  node.open(0, own.pair, {});
  for (unsigned psn = 0; psn < 500; ++psn) {
    node.send(build(own.outgoing(kSendOnly, psn)));
    node.receive(build(own.incoming(kAcknowledge, 0)));
  }
  node.run(500);
  const std::uint64_t start = node.now();
  node.open(1, connection(1).pair, {});
  EXPECT_LT(node.now() - start, 800);
  node.drain();
}

void open_and_close_under_traffic(std::uint64_t seed) {
  Node node(seed);
  tb::Rng rng(seed);
  std::array<bool, 256> open{};
  driver::RoceCounters expected;
  std::array<unsigned, 3> probed{};
  std::ptrdiff_t may_be_flushed = 0;
  const auto probe = [&](unsigned id, std::uint32_t psn) {
    node.send(build(connection(id).outgoing(kUcSendOnly, psn)));
    node.receive(build(connection(id).incoming(kAcknowledge, psn)));
    ++(open[id] ? expected.paced : expected.passed);
    ++(open[id] ? expected.acks : expected.unknown);
  };
  for (unsigned round = 0; round < 400; ++round) {
    const unsigned id = round < 200 ? round : rng.below(256);
    // A frame of the last round may still wait for its grant, and a close then drops it.
    may_be_flushed += open[id] ? std::ranges::count(probed, id) : 0;
    for (unsigned i = 0; i < 3; ++i) {
      probed[i] = (id + rng.between(1, 255)) % 256;
      probe(probed[i], 3 * round + i);
    }
    open[id] ? node.close(id) : node.open(id, connection(id).pair, {});
    open[id] = !open[id];
    node.run(round < 200 ? 0 : 100);
  }
  for (unsigned id = 0; id < 256; ++id) {
    probe(id, 5000);
  }
  node.drain();
  const driver::RoceCounters got = node.roce().counters();
  EXPECT_LE(got.flushed, may_be_flushed);
  expected.flushed = got.flushed;
  expected.paced -= got.flushed;
  EXPECT_EQ(got, expected);
}

TEST(RoceQueue, TheTablesFollowOpensAndClosesUnderTraffic) {
  for (const std::uint64_t seed : seeds(1)) {
    SCOPED_TRACE(seed);
    open_and_close_under_traffic(seed);
  }
}

TEST(RoceDriver, RefusesWhatTheTopCannotTake) {
  Node node;
  EXPECT_EQ(node.roce().queue_pairs(), 256);
  EXPECT_EQ(node.roce().buffer(), Bytes(256 * 1024));
  const driver::QueuePair taken = connection(0).pair;
  const driver::IpAddress address = taken.remote_address;
  node.open(0, taken, {});
  EXPECT_THROW(node.open(0, {address, 1, 2}, {}), BadInput);
  EXPECT_THROW(node.open(256, {address, 1, 2}, {}), BadInput);
  EXPECT_THROW(node.open(1, {address, taken.remote_number, 2}, {}), BadInput);
  EXPECT_THROW(node.open(1, {address, 1, taken.local_number}, {}), BadInput);
  EXPECT_THROW(node.open(1, {address, 1U << 24U, 2}, {}), BadInput);
  EXPECT_THROW(node.open(1, {address, 1, 2, Bytes(0)}, {}), BadInput);
  EXPECT_THROW(node.close(1), BadInput);
  EXPECT_THROW(node.roce().set_timeout(driver::kMillisecond * 135), BadInput);
  node.open(1, {address, taken.local_number, taken.remote_number}, {});

  node.roce().reset();
  node.open(1, taken, {});
}

TEST(RoceDriver, TheTopRefusesBadCommandsAndReportsAnOverrun) {
  namespace reg = nic::roce::reg;
  Node node;
  RegisterBus& bus = node.queue_pair_bus();
  const auto start = [&](unsigned operation, unsigned index) {
    bus.write(reg::command::kOffset, reg::command::kStart.mask() |
                                         reg::command::kOperation.put(operation) |
                                         reg::command::kIndex.put(index));
  };
  const auto status = [&] {
    node.run(200);
    return bus.read(reg::status::kOffset);
  };
  start(0, 256);
  EXPECT_EQ(status(), reg::status::kRefused.mask());
  start(0, 1);
  start(0, 2);
  EXPECT_EQ(status(), reg::status::kOverrun.mask());
  bus.write(reg::status::kOffset, reg::status::kOverrun.mask());
  bus.write(reg::remote_address::kOffset, 1);
  for (const auto& [operation, index] : {std::pair(0, 1), {2, 1}, {1, 2}}) {
    start(operation, index);
    EXPECT_EQ(status(), reg::status::kRefused.mask());
  }
  start(1, 1);
  EXPECT_EQ(status(), 0);
}

}  // namespace
}  // namespace weft::roce
