#include <gmock/gmock.h>

#include <bit>
#include <string>

#include "tests/mmu_axi/traffic.hpp"
#include "tests/seeds.hpp"

namespace weft::mmu_axi {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void run_random(const Size& size) {
  std::set<std::tuple<Direction, Kind, unsigned, bool>> shapes;
  std::map<std::string, std::uint64_t> totals;
  for (const std::uint64_t seed : seeds(4)) {
    Rig rig(size, seed);
    Traffic traffic(rig);
    ASSERT_NO_THROW((traffic.run(50'000), traffic.finish())) << "seed " << seed;
    for (const Outcome& outcome : rig.scoreboard.outcomes) {
      const Burst& burst = outcome.burst;
      ++totals[outcome.reached_memory        ? "served"
               : burst.legal(size.bus_bytes) ? "failed"
                                             : "illegal"];
      if (outcome.reached_memory) {
        shapes.emplace(outcome.direction, burst.kind, burst.size,
                       burst.address % (1U << burst.size) != 0);
        totals["longest"] += burst.beats == 256 ? 1 : 0;
      }
    }
    totals["cycles"] += rig.now();
    totals["invalidations"] += traffic.invalidations;
    totals["outdated"] += rig.scoreboard.outdated;
  }

  // Both directions; three kinds of each size, and two of them also unaligned above one byte.
  const unsigned sizes = std::bit_width(size.bus_bytes);
  EXPECT_EQ(shapes.size(), 2 * (3 * sizes + 2 * (sizes - 1)));
  EXPECT_EQ(totals.size(), 7);
  for (const auto& [name, total] : totals) {
    EXPECT_GT(total, 0) << name;
    ::testing::Test::RecordProperty(name, std::to_string(total));
  }
}

TEST(MmuAxiRandom, SmallPassesTheScoreboard) { run_random(kSmall); }
TEST(MmuAxiRandom, WidePassesTheScoreboard) { run_random(kWide); }

TEST(MmuAxiScoreboard, CatchesFaultsPlantedInTheOutputs) {
  struct Planted {
    const char* rule;
    void (*spoil)(Link& in, Link& out, Wires& wires);
  };
  const std::vector<Planted> faults{
      {"an address is translated",
       [](Link&, Link& out, Wires&) { out.address[kWrite].payload.address ^= kPageBytes; }},
      {"keeps its shape", [](Link&, Link& out, Wires&) { out.address[kRead].payload.size = 0; }},
      {"no privilege", [](Link&, Link& out, Wires&) { out.address[kRead].payload.prot |= 1U; }},
      {"write data is the source's",
       [](Link&, Link& out, Wires&) { out.data.payload.data[5] = 0; }},
      {"strobes are", [](Link&, Link& out, Wires&) { out.data.payload.strobes |= 0x80U; }},
      {"wlast marks", [](Link&, Link& out, Wires&) { out.data.payload.last = true; }},
      {"an offer stays",
       [](Link&, Link& out, Wires& wires) {
         out.data.payload.data.back() = wires.in[1].data.valid ? 1 : 0;
       }},
      {"read data is memory's",
       [](Link& in, Link&, Wires&) { in.reply[kRead].payload.data[2] &= 0x7fU; }},
      {"number of beats", [](Link& in, Link&, Wires&) { in.reply[kRead].payload.last = true; }},
      {"an error is SLVERR",
       [](Link& in, Link&, Wires&) {
         Reply& reply = in.reply[kRead].payload;
         reply.code = reply.data == Data{} ? kOkay : reply.code;
       }},
      {"the code is memory's",
       [](Link& in, Link&, Wires&) { in.reply[kWrite].payload.code = kSlvErr; }},
      {"a table read is on the walk",
       [](Link&, Link&, Wires& wires) { wires.table.address[kRead].payload.address ^= 0x800U; }},
      {"the block is idle", [](Link&, Link&, Wires& wires) { wires.idle = true; }},
  };
  for (const Planted& fault : faults) {
    Rig rig(kSmall);
    Traffic traffic(rig);
    rig.in_each_cycle = [&fault, submit = rig.in_each_cycle](Wires& wires) {
      submit(wires);
      fault.spoil(wires.in[0], wires.out[0], wires);
    };
    EXPECT_THAT([&] { traffic.run(50'000); }, ThrowsMessage<CheckFailed>(HasSubstr(fault.rule)));
  }
}

/// The scoreboard is told something that the top is not, so the top seems to be at fault.
TEST(MmuAxiScoreboard, CatchesOldTranslationsAndNeedlessErrors) {
  const auto catches = [](const char* rule, const auto& mislead) {
    Rig rig(kSmall);
    rig.map_source(0, 0);
    rig.set_page(0, 0, Target{kPageBytes});
    rig.subordinates[0].habits.least_latency = rig.subordinates[0].habits.most_latency = 500;
    rig.submit(0, kWrite, {});
    rig.run(200);
    const auto go_on = [&] {
      mislead(rig);
      rig.drain();
    };
    EXPECT_THAT(go_on, ThrowsMessage<CheckFailed>(HasSubstr(rule)));
  };
  const auto skip_invalidation = [](Rig& rig) {
    rig.set_page(0, 0, Target{2 * kPageBytes});
    rig.scoreboard.invalidated();
  };
  catches("an invalidation waits", skip_invalidation);
  catches("an address is translated", [&](Rig& rig) {
    rig.drain();
    skip_invalidation(rig);
    rig.submit(0, kWrite, {});
  });
  catches("a good burst reaches memory", [](Rig& rig) {
    rig.mmu().unmap_source(driver::SourceId{0});
    rig.submit(0, kRead, {});
  });
  catches("every burst is answered", [](Rig& rig) { rig.managers[0].habits.stall = 100; });
}

}  // namespace
}  // namespace weft::mmu_axi
