#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/mmu_axi/rig.hpp"

namespace weft::mmu_axi {
namespace {

using mmu::Status;
using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::IsEmpty;

constexpr unsigned kGood = 5;
constexpr unsigned kOther = 0x306;
constexpr unsigned kStranger = 7;
constexpr unsigned kTurnedOff = 8;
constexpr unsigned kContext = 2;
constexpr std::uint64_t kBase = 0x7000'0000;
constexpr std::uint64_t kFrame = 0x9'0000'0000;
constexpr std::uint64_t kHole = kBase + 0x10'0000;
constexpr std::uint64_t kCold = kBase + 0x8'0000;
constexpr unsigned kWarmPages = 2;

void set_latency(Subordinate& memory, unsigned cycles) {
  memory.habits.least_latency = memory.habits.most_latency = cycles;
}

/// Two sources share a table of five levels. Its entries are 100 cycles away, and the data 20.
class WarmRig : public Rig {
 public:
  explicit WarmRig(const Size& top_size) : Rig(top_size) {
    map_source(kGood, kContext);
    map_source(kOther, kContext);
    set_page(kContext, kCold, Target{kFrame - kPageBytes});
    for (unsigned page = 0; page < kWarmPages; ++page) {
      set_page(kContext, kBase + page * kPageBytes, Target{kFrame + page * kPageBytes});
    }
    for (unsigned station = 0; station < size.stations; ++station) {
      set_latency(subordinates[station], 20);
      for (unsigned page = 0; page < kWarmPages; ++page) {
        // Not at the start of a page, which would look like a stream.
        serves(kRead, {.address = kBase + page * kPageBytes + 256, .source = kGood}, station);
      }
    }
    set_latency(table_subordinate, 100);
  }

  bool serves(Direction direction, const Burst& burst, unsigned station = 0) {
    submit(station, direction, burst);
    drain();
    return scoreboard.outcomes.back().reached_memory;
  }

  std::vector<Status> take_statuses() {
    std::vector<Status> statuses;
    for (const driver::Fault& record : mmu().take_faults().records) {
      statuses.push_back(record.status);
    }
    return statuses;
  }
};

TEST(MmuAxiBursts, RefusesEachIllegalKindAndServesItsLegalNeighbour) {
  WarmRig rig(kSmall);
  const std::vector<std::pair<Burst, Burst>> cases{
      {{.address = 4088, .beats = 2, .size = 3}, {.address = 4087, .beats = 2, .size = 3}},
      {{.address = 3841, .beats = 256}, {.address = 3840, .beats = 256}},
      {{.size = 4}, {.size = 3}},
      {{.beats = 3, .kind = Kind::kWrap}, {.beats = 4, .kind = Kind::kWrap}},
      {{.beats = 1, .kind = Kind::kWrap}, {.beats = 2, .kind = Kind::kWrap}},
      {{.beats = 32, .kind = Kind::kWrap}, {.beats = 16, .kind = Kind::kWrap}},
      {{.address = 4094, .beats = 2, .size = 2, .kind = Kind::kWrap},
       {.address = 4092, .beats = 2, .size = 2, .kind = Kind::kWrap}},
      {{.beats = 17, .kind = Kind::kFixed}, {.address = 4095, .beats = 16, .kind = Kind::kFixed}},
      {{.kind = Kind::kReserved}, {}},
      {{.lock = true}, {}}};
  for (const Direction direction : kDirections) {
    for (auto [illegal, legal] : cases) {
      for (Burst* burst : {&illegal, &legal}) {
        burst->address += kBase;
        burst->source = kGood;
      }
      EXPECT_FALSE(rig.serves(direction, illegal));
      EXPECT_TRUE(rig.serves(direction, legal));
      EXPECT_THAT(rig.take_statuses(), ElementsAre(Status::kIllegal));
    }
  }
  for (unsigned wrong = 0; wrong < 3; ++wrong) {
    rig.submit(0, kWrite, {.address = kBase, .beats = 3, .source = kGood});
    rig.managers[0].beats[wrong].last = wrong != 2;
    rig.drain();
    EXPECT_THAT(rig.take_statuses(), ElementsAre(Status::kIllegal));
  }
}

TEST(MmuAxiBursts, WritesOnlyABeatsBytesWhateverTheStrobes) {
  WarmRig rig(kSmall);
  rig.memory.write_word(SystemAddress(kFrame), 0);
  rig.submit(0, kWrite, {.address = kBase + 3, .beats = 2, .size = 1, .source = kGood});
  rig.managers[0].beats[0].data.fill(0x11);
  rig.managers[0].beats[1].data.fill(0x22);
  rig.drain();
  EXPECT_EQ(rig.memory.read_word(SystemAddress(kFrame)), 0x0000'2222'1100'0000);
}

TEST(MmuAxiSpeed, WarmBurstsFillBothDataChannelsAtOnce) {
  constexpr unsigned kBeats = 16'384;
  for (const unsigned beats : {64U, 4U}) {
    WarmRig rig(kWide);
    for (unsigned index = 0; index < kBeats / beats; ++index) {
      for (const Direction direction : kDirections) {
        rig.submit(0, direction,
                   {.address = kBase + index * beats * 64 % (kWarmPages * kPageBytes),
                    .beats = beats,
                    .size = 6,
                    .source = kGood});
      }
    }
    const std::uint64_t cycles = rig.drain();
    RecordProperty("cycles_" + std::to_string(beats), std::to_string(cycles));
    EXPECT_GE(100 * kBeats, 95 * cycles);
  }
}

TEST(MmuAxiSpeed, AddsFixedLatencyAndTakesABurstInTwoCycles) {
  for (const Direction direction : kDirections) {
    WarmRig rig(kWide);
    set_latency(rig.subordinates[0], 1);
    const auto cycles_for = [&](unsigned bursts) {
      for (unsigned index = 0; index < bursts; ++index) {
        rig.submit(0, direction, {.address = kBase + 256, .source = kGood});
      }
      return rig.drain();
    };
    const std::uint64_t one = cycles_for(1);
    // Without the memory's cycle, and the one in which the manager takes the answer.
    EXPECT_EQ(one - 2, direction == kRead ? 21 : 24);
    EXPECT_EQ(cycles_for(101), one + 200);
  }
}

TEST(MmuAxiOrder, AMissDelaysOnlyItsId) {
  for (const Direction direction : kDirections) {
    WarmRig rig(kWide);
    set_latency(rig.table_subordinate, 2'000);
    const std::size_t first = rig.scoreboard.outcomes.size();
    const std::uint64_t start = rig.now();
    rig.submit(0, direction, {.address = kCold, .id = 1, .beats = 64, .size = 6, .source = kGood});
    rig.submit(0, direction, {.address = kBase, .id = 1, .source = kGood});
    for (unsigned index = 0; index < 100; ++index) {
      rig.submit(0, direction,
                 {.address = kBase + 1024, .id = 2, .beats = 16, .size = 6, .source = kGood});
    }
    rig.drain();

    const Outcome* outcomes = &rig.scoreboard.outcomes[first];
    EXPECT_LT(outcomes[99].answered - start, 100 * 16 + 150);
    EXPECT_EQ(outcomes[100].burst.address, kCold);
    EXPECT_EQ(outcomes[101].burst.address, kBase);
  }
}

TEST(MmuAxiOrder, TheLongestWritePassesAnotherThatMissed) {
  WarmRig rig(kSmall);
  set_latency(rig.table_subordinate, 2'000);
  rig.submit(0, kWrite, {.address = kCold, .id = 1, .beats = 256, .source = kGood});
  for (unsigned index = 0; index < 2; ++index) {
    rig.submit(0, kWrite, {.address = kBase + 256, .id = 2, .beats = 256, .source = kGood});
  }
  rig.drain();
  EXPECT_EQ(rig.scoreboard.outcomes.back().burst.id, 1);
}

TEST(MmuAxiInvalidate, WaitsForMemoryInWhicheverCycleItLands) {
  WarmRig rig(kSmall);
  set_latency(rig.table_subordinate, 1);
  set_latency(rig.subordinates[1], 150);
  unsigned round = 0;
  for (const Direction direction : kDirections) {
    for (unsigned delay = 0; delay < 70; ++delay, ++round) {
      const Burst burst{.address = kBase + 256, .source = kGood};
      rig.serves(direction, burst, 1);
      rig.set_page(kContext, kBase, Target{kFrame + (round + 8) * kPageBytes});
      rig.in_each_cycle = [&, due = rig.now() + delay](Wires&) {
        if (rig.now() == due) {
          rig.submit(1, direction, burst);
        }
      };
      rig.mmu().invalidate_all();
      rig.scoreboard.invalidated();
      rig.run(70);
      rig.in_each_cycle = nullptr;
      rig.drain();
    }
  }
  // The sweep passes from bursts with the old translation to bursts with the new.
  EXPECT_GT(rig.scoreboard.outdated, 10);
  EXPECT_LT(rig.scoreboard.outdated, round - 10);
}

TEST(MmuAxiInvalidate, DoesNotWaitForDataThatIsWithheld) {
  WarmRig rig(kSmall);
  rig.submit(0, kWrite, {.address = kBase, .beats = 4, .source = kGood});
  const Beat withheld = rig.managers[0].beats.back();
  rig.managers[0].beats.pop_back();
  rig.run(100);
  rig.set_page(kContext, kBase, std::nullopt);
  rig.mmu().invalidate_all();
  rig.scoreboard.invalidated();
  EXPECT_TRUE(rig.memories_are_empty());

  rig.managers[0].beats.push_back(withheld);
  rig.drain();
  EXPECT_THAT(rig.take_statuses(), ElementsAre(Status::kPageFault));
}

TEST(MmuAxiQuiesce, TakesTheReadThatAnAcceptedWriteNeedsForItsData) {
  for (const unsigned reads_at : {0U, 1U}) {
    WarmRig rig(kSmall);
    rig.submit(0, kWrite, {.address = kBase, .beats = 4, .source = kGood});
    std::deque<Beat> withheld = std::exchange(rig.managers[0].beats, {});
    rig.run(10);
    const std::uint64_t read_from = rig.now() + 50;
    const std::size_t answered = rig.scoreboard.outcomes.size();
    rig.in_each_cycle = [&](Wires& /*wires*/) {
      if (rig.now() == read_from) {
        rig.submit(reads_at, kRead, {.address = kBase + kPageBytes, .source = kGood});
      } else if (rig.scoreboard.outcomes.size() > answered && !withheld.empty()) {
        rig.managers[0].beats = std::exchange(withheld, {});
      }
    };
    rig.mmu().quiesce();
    EXPECT_EQ(rig.scoreboard.outcomes.size(), answered + 2);
  }
}

TEST(MmuAxiFaults, StationsTakeTurnsAtTheRegister) {
  WarmRig rig(kSmall);
  for (const unsigned station : {0U, 0U, 0U, 1U, 1U}) {
    rig.serves(kRead, {.address = kBase, .source = kStranger}, station);
  }
  std::vector<unsigned> stations;
  std::ranges::transform(rig.mmu().take_faults().records, std::back_inserter(stations),
                         &driver::Fault::station);
  EXPECT_THAT(stations, ElementsAre(0, 1, 0, 1, 0));
}

TEST(MmuAxiFaults, QueuesRecordsInOrderAndReportsOverflow) {
  for (const Size& size : {kSmall, kWide}) {
    WarmRig rig(size);
    const unsigned station = size.stations - 1;
    rig.mmu().enable_interrupt(true);
    // The register holds one more than the queue.
    for (const unsigned count : {size.fault_records + 1, size.fault_records + 2, 1U}) {
      std::vector<driver::Fault> wanted;
      for (unsigned index = 0; index < count; ++index) {
        const Direction direction = kDirections[index % 2];
        rig.serves(direction, {.address = kBase + index, .source = kStranger}, station);
        wanted.push_back({NetworkAddress(kBase + index), Status::kRefused,
                          driver::SourceId{kStranger}, station, direction == kWrite});
      }
      EXPECT_TRUE(rig.wires().interrupt);
      wanted.resize(std::min(count, size.fault_records + 1));
      const driver::Faults faults = rig.mmu().take_faults();
      EXPECT_THAT(faults.records, ElementsAreArray(wanted));
      EXPECT_EQ(faults.lost, count > wanted.size());
      EXPECT_FALSE(rig.wires().interrupt);
    }
  }
}

TEST(MmuAxiFaults, BarsASourceAfterItsLimitInARowUntilItIsMappedAgain) {
  WarmRig rig(kSmall);
  set_latency(rig.table_subordinate, 1);
  rig.set_page(kContext, kHole, Target{kFrame, false});
  const Burst good{.address = kBase, .source = kOther};
  // Writes to a page that is cached and read-only fault back to back, and the others walk.
  const auto fault = [&](unsigned count, std::uint64_t page) {
    for (unsigned index = 0; index < count; ++index) {
      rig.submit(0, kWrite, {.address = page, .source = kOther});
    }
    rig.drain();
  };
  for (const std::uint64_t page : {kHole, kHole + kPageBytes}) {
    for (unsigned round = 0; round < 2; ++round) {
      fault(kSmall.fault_limit - 1, page);
      EXPECT_FALSE(rig.serves(kRead, {.address = kBase, .source = kOther, .lock = true}));
      EXPECT_TRUE(rig.serves(kRead, good));
    }
    fault(kSmall.fault_limit, page);
    rig.take_statuses();
    for (const Direction direction : kDirections) {
      EXPECT_FALSE(rig.serves(direction, good));
      EXPECT_TRUE(rig.serves(direction, good, 1));
      EXPECT_TRUE(rig.serves(direction, {.address = kBase, .source = kGood}));
    }
    EXPECT_THAT(rig.take_statuses(), ElementsAre(Status::kBarred, Status::kBarred));
    rig.map_source(kOther, kContext);
    EXPECT_TRUE(rig.serves(kWrite, good));
    EXPECT_THAT(rig.take_statuses(), IsEmpty());
  }
}

/// One burst in `period` is of `source`, with an ID of its own, and that percentage of them is for
/// a random unmapped page, whose walk is five reads of 270 cycles. Returns the cycles of 4,096
/// bursts of 256 bytes, and of the next 4,096.
std::array<std::uint64_t, 2> cycles_beside(Direction direction, unsigned period, unsigned source,
                                           unsigned unmapped_percent, unsigned runs = 2) {
  constexpr std::uint64_t kFar = std::uint64_t{1} << 50;
  WarmRig rig(kWide);
  rig.set_page(kContext, kFar, Target{kFrame});
  rig.mmu().map_source(driver::SourceId{kTurnedOff}, driver::ContextId{Rig::kContexts});
  set_latency(rig.table_subordinate, 270);
  std::array<std::uint64_t, 2> cycles{};
  for (unsigned run = 0; run < runs; ++run) {
    for (unsigned index = 0; index < 4096; ++index) {
      Burst burst{.address = kBase + 256, .beats = 4, .size = 6, .source = kGood};
      if (index % period == 0) {
        burst.id = 1;
        burst.source = source;
        if (rig.rng.percent(unmapped_percent)) {
          burst.address = kFar + rig.rng.between(1, 511) * kPageBytes;
        }
      }
      rig.submit(0, direction, burst);
    }
    cycles[run] = rig.drain();
  }
  return cycles;
}

constexpr std::uint64_t kWalkCycles = 1'420;

TEST(MmuAxiFaults, ASourceThatOnlyFaultsCostsTheOthersItsShare) {
  for (const Direction direction : kDirections) {
    for (const unsigned period : {2U, 8U}) {
      const std::string name = (direction == kRead ? "read_" : "write_") + std::to_string(period);
      const std::uint64_t served = cycles_beside(direction, period, kOther, 0, 1)[0];
      const std::uint64_t unmapped = cycles_beside(direction, period, kStranger, 0, 1)[0];
      const std::uint64_t off = cycles_beside(direction, period, kTurnedOff, 100, 1)[0];
      const auto [at_first, barred] = cycles_beside(direction, period, kOther, 100);
      RecordProperty(name, fmt::format("{} {} {} {} {}", served, unmapped, off, at_first, barred));
      EXPECT_LE(unmapped, served) << name;
      EXPECT_LE(off, served) << name;
      EXPECT_LE(barred, served) << name;
      EXPECT_LE(at_first, served + kWide.fault_limit * kWalkCycles / 2) << name;
    }
  }
}

/// It is not barred. The test holds its cost to what the docs give as a limit.
TEST(MmuAxiFaults, ASourceThatMixesGoodAndBadCostsMore) {
  for (const Direction direction : kDirections) {
    const std::uint64_t mixed = cycles_beside(direction, 8, kOther, 50, 1)[0];
    RecordProperty(direction == kRead ? "read" : "write", std::to_string(mixed));
    EXPECT_LE(mixed, 57'000);
  }
}

}  // namespace
}  // namespace weft::mmu_axi
