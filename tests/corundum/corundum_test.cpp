#include <gmock/gmock.h>

#include <vector>

#include "tests/corundum/rig.hpp"
#include "tests/refusal.hpp"
#include "tests/seeds.hpp"

namespace weft::corundum {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Sizes kSmall{64, 64};
constexpr Sizes kMixed{60, 1514};
constexpr Sizes kJumbo{60, 9014};

struct Load {
  unsigned mbps = 0;
  Sizes sizes;
};

/// Queue i gets load i, without end.
void offer(Rig& rig, const std::vector<Load>& loads) {
  rig.start(loads.size());
  for (unsigned queue = 0; queue < loads.size(); ++queue) {
    rig.set_rate(queue, loads[queue].mbps);
    rig.post(queue, kEndless, loads[queue].sizes);
  }
}

/// Each capped queue must be within 0.1% of its rate, a grant and two packets.
void expect_rates(Rig& rig, const std::vector<Load>& loads, std::uint64_t cycles) {
  rig.run(20'000);
  const std::vector<Engine::Queue> before = rig.engine.queues;
  rig.run(cycles);
  for (unsigned queue = 0; queue < loads.size(); ++queue) {
    if (const auto [mbps, sizes] = loads[queue]; mbps != 0) {
      const double due = bytes_in(mbps, cycles);
      const auto sent = static_cast<double>(rig.engine.queues[queue].bytes - before[queue].bytes);
      EXPECT_NEAR(sent, due, 0.001 * due + 1024 + 2 * sizes.largest) << "queue " << queue;
    }
  }
}

TEST(Corundum, TheStockDriverFindsItsBlocks) {
  Rig rig;
  const auto block = [&](std::uint32_t address, unsigned words) {
    std::vector<std::uint32_t> found(words);
    for (unsigned word = 0; word < words; ++word) {
      found[word] = rig.read_block(address + 4 * word).value_or(0xdead);
    }
    return found;
  };
  EXPECT_THAT(block(kBlocks, 4), ElementsAre(0xc004, 0x300, kNextBlock, kBlocks + 0x10));
  EXPECT_THAT(block(kBlocks + 0x10, 8),
              ElementsAre(0xc040, 0x100, kBlocks + 0x30, kControls, kQueues, 4, 0, 0x10));
  EXPECT_THAT(block(kBlocks + 0x30, 6), ElementsAre(0x5746'0001, 0x100, 0, kRates, kQueues, 4));
  for (const std::uint32_t foreign : {kBlocks - 4, kBlocks + 0x48, kNextBlock + 0x28}) {
    EXPECT_EQ(rig.read_block(foreign), std::nullopt);
    EXPECT_FALSE(rig.write_block(foreign, 1));
  }
}

TEST(Corundum, AsksOnlyWhileTheSchedulerIsEnabledAndForItsDestination) {
  Rig rig;
  rig.enable(7);
  rig.post(7, 100);
  EXPECT_TRUE(rig.write_block(kEnable, 1, 0xe));
  rig.run(1000);
  EXPECT_EQ(rig.engine.queues[7].requests, 0);

  rig.write_block(kEnable, 1);
  rig.run(100);
  EXPECT_EQ(rig.last_request.dest, 0x10);
  rig.write_block(kEnable, 0);
  const std::uint64_t before = rig.engine.queues[7].requests;
  rig.run(1000);
  EXPECT_LE(rig.engine.queues[7].requests, before + 1);

  EXPECT_TRUE(rig.write_block(kDest, 3));
  rig.write_block(kEnable, 1);
  rig.drain(10'000);
  EXPECT_EQ(rig.last_request.dest, 3);
  EXPECT_EQ(rig.read_block(kEnable), 1);
  EXPECT_EQ(rig.read_block(kDest), 3);
}

TEST(Corundum, AQueuesWordsReadBack) {
  Rig rig;
  const std::uint32_t last = 4 * (kQueues - 1);
  EXPECT_EQ(rig.read(kControls + last), 0);
  EXPECT_EQ(rig.read(kRates + last), 0);
  rig.post(kQueues - 1, 1);
  rig.run(20);
  EXPECT_EQ(rig.read(kControls + last), 0x1'0000);
  rig.enable(kQueues - 1);
  rig.set_rate(kQueues - 1, 1'048'575);
  EXPECT_EQ(rig.read(kControls + last), 0x101'0001);
  EXPECT_EQ(rig.read(kRates + last), 1'048'575);
  rig.start(0);
  rig.drain(2000);
  EXPECT_EQ(rig.read(kControls + last), 1);
}

TEST(Corundum, RefusesAWriteThatItCannotHonour) {
  Rig rig;
  rig.enable(0);
  rig.set_rate(0, 100);
  EXPECT_FALSE(rig.write(kRates, 1'048'576));
  EXPECT_FALSE(rig.write(kRates, 7, 0x1));
  EXPECT_FALSE(rig.write(kControls + 8 * kQueues, 0));
  EXPECT_FALSE(rig.write(kRates + 8 * kQueues, 7));
  EXPECT_TRUE(rig.write(kControls, 0, 0xe));
  EXPECT_EQ(rig.read(kRates), 100);
  EXPECT_EQ(rig.read(kControls), 1);
  EXPECT_EQ(rig.read(kRates + 8 * kQueues), 0);
}

TEST(Corundum, OneQueueFillsTheLineUnlessItsCapIsLower) {
  for (const Load load : {Load{0, {}}, Load{0, {1000, 9014}}, Load{100'000, {}}}) {
    Rig rig({.mtu = load.sizes.largest});
    offer(rig, {load});
    rig.run(2000);
    const std::uint64_t idle = rig.engine.line_idle();
    const std::uint64_t bytes = rig.engine.queues[0].bytes;
    rig.run(20'000);
    EXPECT_EQ(rig.engine.line_idle(), idle) << load.mbps;
    EXPECT_GT(rig.engine.queues[0].bytes - bytes, 0.97 * 64 * 20'000) << load.mbps;
  }
}

TEST(Corundum, AsksEveryEightCyclesForOneQueue) {
  Rig rig({.engine = {.fetch = 1000}});  // No status comes, which would take its turn too.
  offer(rig, {{0, kSmall}});
  rig.run(30);
  const std::uint64_t before = rig.engine.queues[0].requests;
  rig.run(20 * 8);
  EXPECT_EQ(rig.engine.queues[0].requests - before, 20);
}

TEST(Corundum, AsksEveryFourCyclesForManyQueuesInTurn) {
  Rig rig({.engine = {.fetch = 10, .completion = 10}});
  offer(rig, std::vector<Load>(8, {0, kSmall}));
  rig.run(1000);
  const std::vector<Engine::Queue> before = rig.engine.queues;
  rig.run(100 * 8 * 4);
  for (unsigned queue = 0; queue < 8; ++queue) {
    EXPECT_EQ(rig.engine.queues[queue].packets - before[queue].packets, 100) << queue;
  }
}

TEST(Corundum, Asks23Or24CyclesAfterADoorbell) {
  Rig rig;
  rig.start(2);
  std::vector<std::uint64_t> delays;
  for (const unsigned queue : {0U, 1U}) {
    rig.run(1000 + (rig.now + queue) % 2);
    const std::uint64_t rung = rig.now;
    rig.post(queue, 1);
    while (rig.engine.queues[queue].requests == 0 && rig.now < rung + 100) {
      rig.run(1);
    }
    delays.push_back(rig.now - 1 - rung);
  }
  EXPECT_THAT(delays, testing::UnorderedElementsAre(23, 24));
}

TEST(Corundum, HoldsEachQueuesRateWithMixedSizes) {
  const std::vector<Load> loads{{50, kSmall},   {100, kMixed},    {1000, kSmall},
                                {3333, kMixed}, {10'000, kMixed}, {25'000, {}}};
  Rig rig;
  offer(rig, loads);
  expect_rates(rig, loads, 400'000);
}

TEST(Corundum, HoldsRatesWhenStatusesAreLateAndOutOfOrder) {
  const std::vector<Load> loads{{200, kSmall}, {1000, kMixed}, {2000, kMixed}, {10'000, {}}};
  Rig rig({.engine = {.lateness = 1500, .stall_percent = 50}});
  offer(rig, loads);
  rig.run(100'000);  // The small packets' queue first saves up an MTU for each request in flight.
  expect_rates(rig, loads, 300'000);
}

TEST(Corundum, HoldsRatesWithJumboFrames) {
  const std::vector<Load> loads{{1000, kJumbo}, {5000, kJumbo}, {40'000, kJumbo}};
  Rig rig({.engine = {.lateness = 100}, .mtu = 9014});
  offer(rig, loads);
  expect_rates(rig, loads, 200'000);
}

TEST(Corundum, HoldsRatesWhileOtherQueuesFillTheLine) {
  const std::vector<Load> loads{{0, {}}, {0, {}}, {500, kMixed}, {10'000, kMixed}};
  Rig rig;
  offer(rig, loads);
  rig.run(2000);
  const std::uint64_t idle = rig.engine.line_idle();
  expect_rates(rig, loads, 100'000);
  EXPECT_EQ(rig.engine.line_idle(), idle);
}

TEST(Corundum, HoldsRatesUnderADoorbellInEveryCycle) {
  const std::vector<Load> loads{{1000, kMixed}, {10'000, {}}};
  Rig rig;
  rig.start(16);
  offer(rig, loads);
  tb::Rng rng(1);
  for (unsigned i = 0; i < 120'000; ++i) {
    const unsigned queue = rng.below(16);
    rig.post(queue, 0, queue < loads.size() ? loads[queue].sizes : Sizes{});
  }
  expect_rates(rig, loads, 100'000);
}

TEST(Corundum, HoldsTheRatesOfAllItsQueuesAtOnce) {
  const std::vector<Load> loads(kQueues, {100, {}});
  Rig rig;
  offer(rig, loads);
  expect_rates(rig, loads, 300'000);
}

TEST(Corundum, ChargesAPacketInFullThatIsLongerThanTheMtu) {
  const std::vector<Load> loads{{2000, {1518, 1518}}};
  Rig rig({.mtu = 1000});
  offer(rig, loads);
  expect_rates(rig, loads, 100'000);
}

TEST(Corundum, ARateCanChangeWhileTheQueueSends) {
  Rig rig;
  offer(rig, {{0, {}}});
  for (const unsigned mbps : {40'000U, 1000U, 20'000U, 0U, 500U}) {
    rig.set_rate(0, mbps);
    expect_rates(rig, {{mbps, {}}}, 30'000);
  }
}

TEST(Corundum, RequestsFromBeforeACapGiveNothingBack) {
  Rig rig;
  offer(rig, {{0, kSmall}});
  rig.run(1000);
  rig.set_rate(0, 10);
  const std::uint64_t before = rig.engine.queues[0].bytes;
  rig.run(20'000);
  EXPECT_LE(rig.engine.queues[0].bytes - before, burst_bytes(10));
}

TEST(Corundum, TheSlowestRateHolds) {
  Rig rig;
  offer(rig, {{1, kSmall}});
  rig.run(1'279'000);  // A grant lasts 1,280,000 cycles, and may be a quarter of that late.
  const std::uint64_t first = rig.engine.queues[0].bytes;
  rig.run(330'000);
  EXPECT_EQ(first, 1024 + 64);
  EXPECT_EQ(rig.engine.queues[0].bytes, first + 1024);
}

/// Requests that find the queue empty reserve bytes too, and must not pile them up.
TEST(Corundum, AnIdleQueueSavesUpOnlyItsBurst) {
  Rig rig;
  rig.start(1);
  rig.set_rate(0, 1000);
  for (unsigned i = 0; i < 30; ++i) {
    rig.post(0, i % 2, kSmall);
    rig.run(5000);
  }
  const std::uint64_t before = rig.engine.queues[0].bytes;
  rig.post(0, kEndless);
  rig.run(1000);
  EXPECT_GE(rig.engine.queues[0].bytes - before, 2048 + 1000);
  EXPECT_LE(rig.engine.queues[0].bytes - before, burst_bytes(1000) + 1514 + bytes_in(1000, 1000));
}

void ring_every_queue(Rig& rig) {
  rig.start(kQueues);
  for (const unsigned repeats : {1U, 2U, 3U}) {
    for (unsigned i = 0; i < repeats * kQueues; ++i) {
      rig.post(i / repeats * 37 % kQueues, 1, kSmall);
    }
    rig.drain(100'000);
  }
}

TEST(Corundum, LosesNoDoorbellOfABurst) {
  Rig rig;
  ring_every_queue(rig);
  EXPECT_THAT(rig.engine.queues, testing::Each(testing::Field(&Engine::Queue::packets, 6)));
}

/// Every distance at which a doorbell can meet the last one, or its request, or that one's "empty".
TEST(Corundum, LosesNoDoorbellThatFollowsAnother) {
  for (const unsigned lateness : {0U, 60U}) {
    Rig rig({.engine = {.fetch = 1, .completion = 1, .lateness = lateness}});
    rig.start(2);
    for (unsigned i = 0; i < 200; ++i) {
      rig.post(1, 0);
      rig.post(i % 2, 0);
      rig.run(i / 2);
      rig.post(1, 1 + i % 3, kSmall);
      rig.drain(5000);
    }
    EXPECT_EQ(rig.engine.queues[1].packets, 399);
  }
}

/// The queue is disabled so that no request follows the last status.
TEST(Corundum, LeavesNoPacketBehindWhenAnOldEmptyComesLast) {
  Rig rig({.engine = {.fetch = 1, .completion = 1, .lateness = 1000}});
  rig.start(1);
  for (unsigned i = 0; i < 10; ++i) {
    rig.post(0, 0);
    rig.run(80);
    rig.post(0, 30, kSmall);
    rig.run(40);
    rig.disable(0);
    rig.run(1100);
    rig.enable(0);
    rig.drain(20'000);
  }
  EXPECT_EQ(rig.engine.queues[0].packets, 300);
}

TEST(Corundum, KeepsADoorbellThatComesRightAfterReset) {
  Rig rig;
  rig.post(5, 3);
  rig.start(8);
  rig.drain(5000);
  EXPECT_EQ(rig.engine.queues[5].packets, 3);
}

/// Returns the packets that it posted.
std::uint64_t do_anything(Rig& rig, tb::Rng& rng, unsigned queues, const Sizes& sizes) {
  std::uint64_t posted = 0;
  rig.start(queues);
  for (unsigned i = 0; i < 200; ++i) {
    const unsigned queue = rng.below(queues);
    const unsigned action = rng.below(10);
    if (action == 0) {
      rig.disable(queue);
    } else if (action == 1) {
      rig.enable(queue);
    } else if (action == 2) {
      rig.set_rate(queue, rng.one_of({0U, 5000U, 20'000U, 1'000'000U}));
    } else {
      const unsigned packets = rng.magnitude(4) - 1;
      rig.post(queue, packets, sizes);
      posted += packets;
    }
    rig.run(rng.magnitude(9) - 1);
  }
  rig.start(queues);
  rig.drain(1'000'000);
  return posted;
}

TEST(Corundum, LeavesNoPacketBehindWhateverTheHostDoes) {
  for (const std::uint64_t seed : seeds(12)) {
    SCOPED_TRACE(seed);
    tb::Rng rng(seed);
    const Sizes sizes = rng.one_of({kSmall, kMixed, kJumbo});
    Rig rig({.engine = {.fetch = rng.magnitude(8),
                        .completion = rng.magnitude(8),
                        .lateness = rng.one_of({0U, 30U, 1000U}),
                        .stall_percent = rng.one_of({0U, 50U, 95U})},
             .mtu = std::max(1514U, sizes.largest),
             .seed = seed});
    const std::uint64_t posted = do_anything(rig, rng, rng.one_of({1U, 3U, 40U}), sizes);
    std::uint64_t sent = 0;
    for (const Engine::Queue& queue : rig.engine.queues) {
      sent += queue.packets;
    }
    EXPECT_EQ(sent, posted);
  }
}

TEST(Corundum, ADisabledQueueKeepsItsPackets) {
  Rig rig;
  rig.start(2);
  rig.post(0, 200);
  rig.run(500);
  rig.disable(0);
  rig.post(1, 100);
  rig.run(10'000);
  EXPECT_GT(rig.engine.queues[0].waiting, 100);
  EXPECT_EQ(rig.engine.queues[1].waiting, 0);
  rig.enable(0);
  rig.drain(10'000);
}

TEST(Corundum, TheCheckerCatchesPlantedFaults) {
  const auto found = [](Fault fault) {
    return refusal<CheckFailed>([&] {
      Rig rig({.engine = {.stall_percent = 50}, .fault = fault});
      if (fault == Fault::kLosesDoorbells) {
        ring_every_queue(rig);
      }
      offer(rig, {{10'000, {}}, {0, {}}});
      rig.run(20'000);
      rig.disable(1);
      rig.run(2000);
    });
  };
  EXPECT_EQ(found(Fault::kNone), "accepted");
  EXPECT_THAT(found(Fault::kHalvesLengths), HasSubstr("keeps to its rate"));
  EXPECT_THAT(found(Fault::kLosesDoorbells), HasSubstr("no packet is left behind"));
  EXPECT_THAT(found(Fault::kRepeatsTags), HasSubstr("a free tag"));
  EXPECT_THAT(found(Fault::kStaysEnabled), HasSubstr("a disabled queue"));
  EXPECT_THAT(found(Fault::kWavers), HasSubstr("stays until it is taken"));
}

}  // namespace
}  // namespace weft::corundum
