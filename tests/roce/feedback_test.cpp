// What one top tells its block, as the block's registers show it.
#include <gtest/gtest.h>

#include "tests/roce/host.hpp"

namespace weft::roce {
namespace {

class RoceFeedback : public testing::Test {
 protected:
  static constexpr driver::FlowId kFlow{5};

  void open(nic::Protocol protocol = nic::Protocol::kReno, unsigned packet = 4200) {
    node.open(5, own.pair, {.protocol = protocol, .packet = Bytes(packet)});
  }

  /// Packets are numbered from 0, and the PSN wraps after a few. Returns the frame's size.
  Bytes send(unsigned packet, unsigned payload = 1000, std::uint8_t opcode = kSendOnly) {
    const Frame frame = build(own.outgoing(opcode, own.first_psn + packet, payload));
    node.send(frame);
    return Bytes(frame.size());
  }

  void answer(unsigned packet, std::uint8_t syndrome = kAck, std::uint8_t opcode = kAcknowledge) {
    Packet ack = own.incoming(opcode, own.first_psn + packet);
    ack.syndrome = syndrome;
    node.receive(build(ack));
    node.run(400);
  }

  driver::FlowState flow() { return node.nic().read_flow(kFlow); }
  driver::NicCounters block() { return node.nic().capture_counters(); }
  Bytes acknowledged() { return node.nic().read_job({}).bytes; }

  Node node;
  Connection own = connection(3);
};

TEST_F(RoceFeedback, CoalescedAcksRetireTheirExactBytesAcrossTheWrap) {
  open();
  std::vector<Bytes> ends{Bytes(0)};
  for (unsigned packet = 0; packet < 12; ++packet) {
    ends.push_back(ends.back() + send(packet, packet * packet * 28));
  }
  node.drain();
  EXPECT_EQ(flow().flight, ends.back());
  for (const unsigned packet : {0, 3, 8, 9, 11}) {
    answer(packet);
    EXPECT_EQ(flow().flight, ends.back() - ends[packet + 1]) << packet;
  }
  EXPECT_EQ(block().acks, 5);
}

TEST_F(RoceFeedback, DuplicateOldAndStrangersAcksGiveNothing) {
  open();
  const Bytes frame = send(0);
  send(1);
  send(2);
  node.drain();
  for (const unsigned packet : {1U, 1U, 0U, -5U}) {
    answer(packet);
  }
  Packet ack = own.incoming(kAcknowledge, own.first_psn + 2);
  node.receive(build(ack), true);
  ack.source[5] = 1;
  node.receive(build(ack));
  ack = own.incoming(kAcknowledge, own.first_psn + 2);
  ack.number = own.pair.remote_number;
  node.receive(build(ack));
  node.drain();

  EXPECT_EQ(flow().flight, frame);
  EXPECT_EQ(block().acks, 1);
  EXPECT_EQ(node.roce().counters(),
            (driver::RoceCounters{.paced = 3, .acks = 4, .unknown = 2, .malformed_received = 1}));
}

TEST_F(RoceFeedback, TheDelayIsThatOfTheLastRequestAcknowledged) {
  open(nic::Protocol::kSwift);  // It cuts for a delay above 30 µs.
  const auto cuts_after = [&](unsigned first, std::uint64_t cycles) {
    send(first);
    node.run(5000);
    send(first + 1);
    node.drain();
    node.run(node.sent.back().cycle + cycles - node.now());
    answer(first + 1);
    return block().cuts;
  };
  // The frame's own 17 beats count, and about 45 cycles in the top.
  EXPECT_EQ(cuts_after(0, 2920), 0);
  EXPECT_EQ(cuts_after(2, 2960), 1);
}

TEST_F(RoceFeedback, ASequenceNakIsOneLossAndTheResendsAreNotHeldUp) {
  node.nic().apply({.window_initial = 4, .window_threshold = 4});
  open(nic::Protocol::kReno, 1082);
  for (unsigned packet = 0; packet < 10; ++packet) {
    ASSERT_EQ(send(packet), Bytes(1082));
  }
  node.run(1000);
  ASSERT_EQ(node.sent.size(), 4);
  answer(2, kSequenceNak);
  node.drain(5000);
  EXPECT_EQ(flow().flight, Bytes(0));

  send(2);
  send(3);
  node.drain(5000);
  EXPECT_EQ(flow().flight, Bytes(2 * 1082));
  answer(2);
  EXPECT_EQ(flow().flight, Bytes(1082));
  EXPECT_EQ(block().losses, 1);
  EXPECT_EQ(block().cuts, 1);
  EXPECT_EQ(node.roce().counters(),
            (driver::RoceCounters{.paced = 12, .rewinds = 1, .acks = 1, .sequence_naks = 1}));
}

TEST_F(RoceFeedback, ANakDoesNotAcknowledgeItsOwnPsn) {
  open();
  const Bytes first = send(0);
  send(1, 2000);
  node.drain();
  answer(1, kSequenceNak);
  EXPECT_EQ(acknowledged(), first);
  EXPECT_EQ(block().losses, 1);
}

TEST_F(RoceFeedback, RnrAndFatalNaksEmptyTheFlightWithoutACut) {
  open();
  for (const std::uint8_t syndrome : {kRnrNak, kAccessNak}) {
    send(0);
    send(1);
    node.drain();
    answer(0, syndrome);
    EXPECT_EQ(flow().flight, Bytes(0));
    send(2);  // The engine had begun it.
    node.drain();
  }
  EXPECT_EQ(block().cuts, 0);
  EXPECT_EQ(node.roce().counters().other_naks, 2);
}

TEST_F(RoceFeedback, AResendWithoutANakIsALoss) {
  open();
  const Bytes frame = send(0);
  send(1);
  node.drain();
  send(1);
  node.drain();
  EXPECT_EQ(flow().flight, frame);
  EXPECT_EQ(block().losses, 1);
  answer(1);
  EXPECT_EQ(acknowledged(), frame);
}

TEST_F(RoceFeedback, SilenceIsATimeoutAndProgressPutsItOff) {
  node.roce().set_timeout(driver::kMicrosecond * 80);
  open();
  const Bytes frame = send(0);
  send(1);
  node.run(6000);
  answer(0);
  node.run(7000);
  EXPECT_EQ(flow().flight, frame);
  node.run(2500);  // The timers of 256 queue pairs are visited in 1,536 cycles.
  EXPECT_EQ(flow().flight, Bytes(0));
  EXPECT_EQ(flow().window, 1);
  answer(1);
  node.run(10'000);
  EXPECT_EQ(block().timeouts, 1);
  EXPECT_EQ(node.roce().counters().timeouts, 1);
  EXPECT_EQ(acknowledged(), frame);
}

TEST_F(RoceFeedback, AFrameMayBeLargerThanTheWindow) {
  node.nic().apply({.window_initial = 1, .window_minimum = 1, .window_maximum = 1});
  open(nic::Protocol::kReno, 1500);
  for (unsigned packet = 0; packet < 3; ++packet) {
    send(packet, 4096);
  }
  for (unsigned packet = 0; packet < 3; ++packet) {
    node.run(1500);
    ASSERT_EQ(node.sent.size(), packet + 1);
    answer(packet);
  }
  node.run(1000);
  EXPECT_EQ(flow().flight + flow().backlog, Bytes(0));
  EXPECT_EQ(acknowledged(), Bytes(3 * node.sent[0].frame.size()));
}

TEST_F(RoceFeedback, AGrantThatEndsWithAFrameDoesNotReleaseTheNext) {
  node.nic().apply({.window_initial = 4});
  open(nic::Protocol::kReno, 1082 / 2);
  for (unsigned packet = 0; packet < 4; ++packet) {
    send(packet);
  }
  node.run(1000);
  EXPECT_EQ(node.sent.size(), 2);
}

TEST_F(RoceFeedback, AShutWindowLetsOutRequestsUntilOneAsksForAnAck) {
  node.nic().apply({.window_initial = 2});
  open(nic::Protocol::kReno, 1082);
  for (unsigned packet = 0; packet < 9; ++packet) {
    Packet request = own.outgoing(kSendOnly, packet, 1000);
    request.ack_request = packet == 5;
    node.send(build(request));
  }
  node.run(6000);  // A sixteenth of the timeout is 6,250 cycles.
  EXPECT_EQ(node.sent.size(), 2);
  node.run(3000);
  EXPECT_EQ(node.sent.size(), 6);
  node.run(10'000);
  EXPECT_EQ(node.sent.size(), 6);
}

TEST_F(RoceFeedback, ACnpCutsTheRateOrMarksTheNextAck) {
  open(nic::Protocol::kDcqcn);
  for (unsigned packet = 0; packet < 3; ++packet) {
    send(packet);
  }
  node.drain();
  const BitsPerSecond before = flow().rate;
  answer(0, kAck, kCnp);
  EXPECT_LT(flow().rate.value(), before.value() * 6 / 10);
  answer(0);
  answer(1);
  EXPECT_EQ(block().marked_acks, 1);
  Packet ack = own.incoming(kAcknowledge, own.first_psn + 2);
  ack.becn = true;
  node.receive(build(ack));
  node.drain();
  EXPECT_EQ(block().marked_acks, 2);
  EXPECT_EQ(block().cnps, 1);
}

TEST_F(RoceFeedback, ResponsesAcknowledgeReadsAndAtomics) {
  open();
  send(0);
  send(1, 16, kReadRequest);  // It takes three PSNs.
  const Bytes last = send(4, 28, kXrc + 0x14);
  node.drain();
  answer(1, kAck, kReadFirst);
  EXPECT_EQ(flow().flight, last);
  answer(2, kAck, kReadMiddle);
  answer(3, kAck, kReadLast);
  EXPECT_EQ(flow().flight, last);
  answer(4, kAck, kXrc + kAtomicAcknowledge);
  EXPECT_EQ(flow().flight, Bytes(0));
  EXPECT_EQ(node.roce().counters(), (driver::RoceCounters{.paced = 3, .acks = 3}));
}

TEST_F(RoceFeedback, NoAckIsAwaitedForResponsesAndDatagrams) {
  open();
  for (const std::uint8_t opcode : {kReadFirst, kReadMiddle, kReadLast, kUcSendOnly, kUdSendOnly}) {
    for (unsigned i = 0; i < 4; ++i) {
      send(77 - i, 4096, opcode);
    }
  }
  node.drain(5000);
  EXPECT_EQ(flow().flight, Bytes(0));

  Bytes both = send(0);
  both += send(900, 1000, kReadOnly);
  node.drain();
  EXPECT_EQ(flow().flight, both);
  answer(0);
  EXPECT_EQ(flow().flight, Bytes(0));
  EXPECT_EQ(node.roce().counters(), (driver::RoceCounters{.paced = 22, .acks = 1}));
}

TEST_F(RoceFeedback, RequestsBeyondTheRecordsAreRetiredLaterAndRecordsComeBack) {
  constexpr unsigned kRecords = 4096;
  node.roce().set_timeout(driver::kMillisecond * 100);
  open(nic::Protocol::kDcqcn);
  Bytes frame;
  for (unsigned packet = 0; packet < kRecords + 10; ++packet) {
    frame = send(packet, 0);
  }
  node.drain();
  answer(2);
  EXPECT_EQ(flow().flight, frame * (kRecords + 7));
  answer(kRecords + 5);
  node.run(13 * kRecords);
  EXPECT_EQ(flow().flight, frame * 10);
  send(kRecords + 10, 0);
  send(kRecords + 11, 0);
  node.drain();
  answer(kRecords + 10);
  EXPECT_EQ(flow().flight, frame);
  EXPECT_EQ(node.roce().counters().unrecorded, 10);
}

TEST_F(RoceFeedback, ATimeoutFreesItsRecords) {
  node.roce().set_timeout(driver::kMicrosecond * 100);
  open(nic::Protocol::kDcqcn);
  for (unsigned packet = 0; packet < 4200; ++packet) {
    send(packet, 0);
    if (packet == 3000) {
      node.drain();
      node.run(30'000);
    }
  }
  node.drain();
  EXPECT_GT(node.roce().counters().timeouts, 0);
  EXPECT_EQ(node.roce().counters().unrecorded, 0);
}

TEST_F(RoceFeedback, NoTimeoutRunsBeforeARequestAsksForAnAck) {
  node.roce().set_timeout(driver::kMicrosecond * 30);
  open();
  for (unsigned packet = 0; packet < 5; ++packet) {
    Packet request = own.outgoing(kSendOnly, packet);
    request.ack_request = false;
    node.send(build(request));
    node.run(2000);
  }
  EXPECT_EQ(block().timeouts, 0);
  node.run(3500);
  EXPECT_EQ(block().timeouts, 1);
}

TEST_F(RoceFeedback, NoneIsLostWhileCommandsHoldUpTheBlock) {
  own = connection(0);
  open(nic::Protocol::kDcqcn);
  for (unsigned i = 0; i < 400; ++i) {
    node.receive(build(own.incoming(kCnp, 0)));
    send(i, 0, kUcSendOnly);
  }
  for (unsigned i = 0; i < 40; ++i) {
    node.nic().clear_job({});
  }
  node.drain();
  node.run(2000);
  EXPECT_EQ(block().cnps, 400);
  EXPECT_EQ(block().doorbells, 400);
}

TEST_F(RoceFeedback, AFloodOfAcksIsCountedAndPasses) {
  own = connection(0);
  open();
  for (unsigned i = 0; i < 1000; ++i) {
    node.receive(build(own.incoming(kAcknowledge, i)));
  }
  node.run(1000);
  EXPECT_EQ(node.delivered.size(), 1000);
  node.run(7000);
  const driver::RoceCounters counters = node.roce().counters();
  EXPECT_GE(counters.acks, 512);
  EXPECT_GT(counters.missed, 0);
  EXPECT_EQ(counters.acks + counters.missed, 1000);
}

}  // namespace
}  // namespace weft::roce
