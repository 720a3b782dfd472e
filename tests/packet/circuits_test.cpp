// Racks that only circuits join. A full packet takes 655.36 ns on a link.

#include <gmock/gmock.h>

#include "tests/packet/rig.hpp"

namespace weft::packet {
namespace {

using testing::ElementsAre;

constexpr Racks kTwoByTwo{2, 2, BitsPerSecond(50'000'000'000)};
constexpr HostIndex kStorage = 4;

Settings deep() {
  Settings settings = steady();
  settings.switches.pfc_threshold = Bytes(16'000'000);
  return settings;
}

void wait(Rig& rig, Picoseconds time) { rig.run_until(rig->now() + time); }

std::uint64_t crossed(Rig& rig) { return rig->totals().on_circuits / kPacketTime; }

TEST(Circuits, NothingCrossesInTheDark) {
  Rig rig(deep(), kTwoByTwo);
  const FlowIndex flow = rig.open(0, 2);
  rig.send(flow, packets(10) + Bytes(1));
  EXPECT_THAT(rig->circuit_demand(), ElementsAre(0, 11, 0, 0));
  for (const Picoseconds time : {kUs * 3, kUs * 100}) {
    wait(rig, time);
    EXPECT_THAT(rig->circuit_demand(), ElementsAre(0, 11, 0, 0));
  }
  rig->light(1, 0, kEndOfTime);
  wait(rig, kUs * 100);
  EXPECT_EQ(crossed(rig), 0);
}

TEST(Circuits, APacketCrossesOnlyIfItEndsBeforeTheLight) {
  Rig rig(deep(), kTwoByTwo);
  rig.send(rig.open(0, 2), packets(10));
  wait(rig, kUs * 100);
  rig->light(0, 1, rig->now() + kPacketTime * 3 - Picoseconds(1));
  wait(rig, kUs * 100);
  EXPECT_EQ(crossed(rig), 2);
  rig->light(0, 1, rig->now() + kPacketTime * 3);
  wait(rig, kUs * 100);
  EXPECT_EQ(crossed(rig), 5);
  EXPECT_THAT(rig->circuit_demand(), ElementsAre(0, 5, 0, 0));
}

TEST(Circuits, OneWithNoEndCarriesUntilItIsGivenOne) {
  Rig rig(deep(), kTwoByTwo);
  rig.send(rig.open(0, 2), packets(10));
  wait(rig, kUs * 100);
  rig->light(0, 1, kEndOfTime);
  wait(rig, kPacketTime * 2);
  rig->darken(0, 1, rig->now() + kPacketTime * 2 - Picoseconds(1));
  wait(rig, kUs * 100);
  EXPECT_EQ(crossed(rig), 3);
}

TEST(Circuits, TwoCarryTwiceAsMuchAndKeepPacketsInOrder) {
  Settings settings = steady();  // With drops, so an overtaken packet would be sent again.
  settings.transport.timeout = kUs * 1000;
  Rig rig(settings, kTwoByTwo);
  rig.send(rig.open(0, 2), packets(9) + Bytes(64));
  wait(rig, kUs * 100);
  rig->light(0, 1, rig->now() + kPacketTime * 5);
  rig->light(0, 1, rig->now() + kPacketTime * 5);
  rig.finish();
  EXPECT_EQ(rig->totals().packets, 10);
}

TEST(Circuits, ADroppedPacketAsksForNoCircuit) {
  Settings settings = steady();
  settings.switches.buffer = packets(4);
  Rig rig(settings, kTwoByTwo);
  rig.send(rig.open(3, 1), packets(10));
  wait(rig, kUs * 100);
  EXPECT_EQ(rig->totals().drops, 6);
  EXPECT_THAT(rig->circuit_demand(), ElementsAre(0, 0, 4, 0));
}

TEST(Circuits, TheStorageNeedsNoneAndAllWritersShareItsRate) {
  Rig rig(deep(), Racks{2, 2, BitsPerSecond(10'000'000'000)});
  rig.open(0, kStorage);
  rig.open(3, kStorage);
  const std::vector<double> times = rig.send_on_all(packets(100));
  EXPECT_THAT(rig->circuit_demand(), ElementsAre(0, 0, 0, 0));
  // The round trip includes one packet on that link at the full rate.
  EXPECT_NEAR(std::ranges::max(times), 12 + in_us(kPacketTime) * (200 * 5 - 1), 0.2);
}

}  // namespace
}  // namespace weft::packet
