// Frames that are short, malformed or foreign; and the scoreboard itself.
#include <gtest/gtest.h>

#include "tests/roce/host.hpp"
#include "tests/seeds.hpp"

namespace weft::roce {
namespace {

/// Gives the top each frame in both directions, and compares its counters with our reading.
class RoceFrames : public testing::Test {
 protected:
  RoceFrames() {
    for (unsigned id = 0; id < 4; ++id) {
      node.open(id, connection(id).pair, {});
    }
  }

  void give(const Frame& out, const Frame& in) {
    node.send(out);
    too_long_ += out.size() > kLongestFrame ? 1 : 0;
    malformed_sent_ += out.size() <= kLongestFrame && parse(out).malformed ? 1 : 0;
    node.receive(in);
    const Reading reading = parse(in);
    malformed_received_ += reading.malformed ? 1 : 0;
    if (reading.packet && (has_aeth(reading.packet->opcode) || reading.packet->opcode == kCnp)) {
      ++news_;
    }
    for (unsigned cycle = 0; node.unsent() > 40; ++cycle) {
      if (cycle == 10'000) {
        throw CheckFailed("the top takes no more frames");
      }
      node.step();
    }
  }

  void check() {
    node.drain();
    node.run(8000);  // For the 512 frames that may wait to be looked up.
    const driver::RoceCounters got = node.roce().counters();
    EXPECT_EQ(got.paced + got.passed, node.sent.size());
    EXPECT_EQ(got.too_long, too_long_);
    EXPECT_EQ(got.malformed_sent, malformed_sent_);
    EXPECT_EQ(got.malformed_received, malformed_received_);
    EXPECT_EQ(got.acks + got.sequence_naks + got.other_naks + got.cnps + got.unknown + got.missed,
              news_);
    EXPECT_GT(std::min({got.paced, got.passed, malformed_sent_, malformed_received_, news_}), 0);
  }

  Node node;

 private:
  unsigned too_long_ = 0;
  unsigned malformed_sent_ = 0;
  unsigned malformed_received_ = 0;
  unsigned news_ = 0;
};

TEST_F(RoceFrames, CutOrPaddedToEveryLength) {
  for (unsigned id = 0; id < 4; ++id) {
    for (unsigned length = 0; length < 140; ++length) {
      Frame out = build(connection(id).outgoing(kSendOnly, length, 8));
      Frame in = build(connection(id).incoming(kAcknowledge, length));
      out.resize(length);
      in.resize(length);
      give(out, in);
    }
    Frame without_aeth = build(connection(id).incoming(kSendOnly, 0));
    without_aeth[without_aeth.size() - 16] = kAcknowledge;
    give(without_aeth, without_aeth);
  }
  check();
}

TEST_F(RoceFrames, OfStrangersWhoShareABucket) {
  // There are 512 buckets, and the hash is linear.
  for (const unsigned byte : {1, 6, 11, 14}) {
    for (unsigned change = 1; change < 1024; ++change) {
      Packet packet = connection(1).outgoing(kSendOnly, 0);
      packet.destination[byte] ^= static_cast<std::uint8_t>(change >> 8U);
      packet.destination[byte + 1] ^= static_cast<std::uint8_t>(change);
      node.send(build(packet));
    }
  }
  node.drain();
  // One is queue pair 3's.
  EXPECT_EQ(node.roce().counters(), (driver::RoceCounters{.paced = 1, .passed = 4 * 1023 - 1}));
}

TEST_F(RoceFrames, WithEachBitOfTheHeadersFlipped) {
  for (unsigned id = 0; id < 4; ++id) {
    Frame out = build(connection(id).outgoing(kSendOnly, 0, 4));
    Frame in = build(connection(id).incoming(kAcknowledge, 0));
    for (unsigned bit = 0; bit < 8 * in.size(); ++bit) {
      const auto flip = [&](Frame frame) {
        frame[bit / 8] ^= 1U << bit % 8;
        return frame;
      };
      give(flip(out), flip(in));
    }
  }
  check();
}

TEST_F(RoceFrames, OfEveryOpcodeAndSizeAmongNoiseAndStalls) {
  for (const std::uint64_t seed : seeds(1)) {
    SCOPED_TRACE(seed);
    tb::Rng rng(seed);
    for (unsigned round = 0; round < 1500; ++round) {
      if (round % 100 == 0) {
        node.idle_percent = rng.one_of({0, 0, 50});
        node.stall_percent = rng.one_of({0, 20, 70});
      }
      const Connection own = connection(rng.below(5));
      const auto opcode = static_cast<std::uint8_t>(round % 2 == 0 ? round / 2 : rng.below(20));
      const unsigned payload = rng.magnitude(11) / 4 * 4;
      Frame out = build(own.outgoing(opcode, round, payload));
      Frame in = build(own.incoming(opcode, round, payload));
      if (rng.percent(20)) {
        out = in = random_bytes(rng.magnitude(11), seed + round);
      } else if (rng.percent(15)) {
        const std::size_t length =
            rng.one_of({out.size() - 1, out.size() - 1, out.size() + 4, out.size() + 4,
                        kLongestFrame + rng.below(2), std::size_t{20'000}});
        out.resize(length);
        in.resize(length);
      }
      give(out, in);
    }
    check();
  }
}

TEST_F(RoceFrames, ThatAreLongerThanTheBuffer) {
  const Frame good = build(connection(0).outgoing(kSendOnly, 0));
  Frame endless = good;
  endless.resize(300'000);
  node.send(endless);
  node.send(good);
  node.drain();
  EXPECT_EQ(node.roce().counters(), (driver::RoceCounters{.paced = 1, .too_long = 1}));
}

TEST(RoceScoreboard, CatchesPlantedFaults) {
  const Connection own = connection(0);
  const std::vector<Frame> frames{build(own.outgoing(kSendOnly, 0, 100)),
                                  build(own.outgoing(kAcknowledge, 0)),
                                  build(own.outgoing(kReadOnly, 1, 100)),
                                  build(own.outgoing(kAcknowledge, 2)),
                                  random_bytes(60, 0),
                                  random_bytes(60, 1)};
  Frame flipped = frames[0];
  flipped[90] ^= 1U;
  const Frame cut(frames[0].begin(), frames[0].end() - 1);

  using Departures = std::vector<std::pair<Frame, bool>>;
  const auto owed_after = [&](const Departures& departures) {
    Scoreboard scoreboard;
    scoreboard.open(0, own.pair);
    for (const Frame& frame : frames) {
      scoreboard.enter(frame);
    }
    for (const auto& [frame, paced] : departures) {
      scoreboard.leave(frame, paced);
    }
    return scoreboard.owed();
  };
  Departures right{{frames[1], false}, {frames[4], false}, {frames[0], true},
                   {frames[5], false}, {frames[2], true},  {frames[3], true}};
  EXPECT_EQ(owed_after(right), 0);
  right.pop_back();
  EXPECT_EQ(owed_after(right), 1);
  for (const Departures& wrong : std::vector<Departures>{{{flipped, true}},
                                                         {{cut, true}},
                                                         {{frames[0], true}, {frames[0], true}},
                                                         {{frames[0], false}},
                                                         {{frames[4], true}},
                                                         {{frames[2], true}},
                                                         {{frames[5], false}},
                                                         {{frames[0], true}, {frames[1], true}},
                                                         {{frames[3], false}}}) {
    EXPECT_THROW(owed_after(wrong), CheckFailed);
  }
}

}  // namespace
}  // namespace weft::roce
