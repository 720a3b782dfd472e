// What the block answers: table formats, isolation, faults and warm-up.
#include <array>
#include <string_view>

#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

constexpr std::array kModes{TableMode::kSv39x4, TableMode::kSv48x4, TableMode::kSv57x4};

WEFT_MMU_SUITE(Tables);

TEST_P(Tables, EveryPageSizeIsTranslatedInEveryMode) {
  for (const TableMode mode : kModes) {
    use_new_table(mode);
    for (unsigned index = 0; index <= mmu::root_level(mode) + 1; ++index) {
      const std::uint64_t bytes = mmu::page_bytes(mmu::kPageSizes[index]).value();
      const std::uint64_t target = (std::uint64_t{1} << mmu::kSystemAddressBits) - 3 * bytes;
      map(bytes, target, mmu::kPageSizes[index]);
      EXPECT_EQ(rig().ask(store(2 * bytes - 4)).address, target + bytes - 4);
      EXPECT_TRUE(hits_l1(load(bytes))) << "one entry covers all " << bytes << " bytes";
      EXPECT_EQ(rig().ask(load(bytes)).address, target);
      EXPECT_EQ(rig().ask(load(2 * bytes)).status, Status::kPageFault);
    }
  }
}

TEST_P(Tables, TheRootHasTwoMoreIndexBitsAndAnAddressAboveThemFaults) {
  for (const auto& [mode, bits] : {std::pair(kModes[0], 41), std::pair(kModes[1], 50)}) {
    use_new_table(mode);
    const std::uint64_t end = std::uint64_t{1} << bits;
    map(0, kMiB);
    map(end - 4 * kKiB, kGiB);
    EXPECT_EQ(rig().ask(load(end - 4 * kKiB)).address, kGiB);
    EXPECT_EQ(rig().ask(load(0)).address, kMiB);
    EXPECT_EQ(reads_for(load(end)), 0);
    EXPECT_EQ(rig().ask(load(end)).status, Status::kPageFault);
  }
}

struct Damage {
  std::string_view name;
  unsigned leaf_level;
  unsigned level;
  std::uint64_t flipped;
  bool readable = false;
  bool writable = false;
};

constexpr std::uint64_t bit(unsigned n) { return std::uint64_t{1} << n; }

constexpr std::array kDamages{
    Damage{"leaf without V", 0, 0, bit(0)},
    Damage{"pointer without V", 0, 2, bit(0)},
    Damage{"W without R", 0, 0, bit(1)},
    Damage{"W alone, above level 0", 0, 1, bit(2)},
    Damage{"X alone", 0, 0, bit(1) | bit(2) | bit(3)},
    Damage{"bit 54 in a leaf", 0, 0, bit(54)},
    Damage{"bit 62 in a leaf", 1, 1, bit(62)},
    Damage{"bit 58 in a pointer", 0, 3, bit(58)},
    Damage{"N in a superpage", 1, 1, bit(63)},
    Damage{"N in a pointer", 0, 1, bit(63)},
    Damage{"N with PPN[3:0] = 0", 0, 0, bit(63)},
    Damage{"N with PPN[3:0] = 12", 0, 0, bit(63) | bit(13) | bit(12)},
    Damage{"A in a pointer", 0, 1, bit(6)},
    Damage{"D in a pointer", 0, 2, bit(7)},
    Damage{"U in a pointer", 0, 4, bit(4)},
    Damage{"a pointer at level 0", 0, 0, bit(1) | bit(2) | bit(4) | bit(6) | bit(7)},
    Damage{"leaf without U", 0, 0, bit(4)},
    Damage{"leaf without A", 2, 2, bit(6)},
    Damage{"misaligned 2 MiB page", 1, 1, bit(10)},
    Damage{"misaligned 1 GiB page", 2, 2, bit(27)},
    Damage{"misaligned 256 TiB page", 4, 4, bit(45)},
    Damage{"leaf without W", 0, 0, bit(2), true},
    Damage{"leaf without D", 1, 1, bit(7), true},
    Damage{"X, G and software bits in a leaf", 0, 0, bit(3) | bit(5) | bit(8) | bit(9), true, true},
    Damage{"G and software bits in a pointer", 0, 1, bit(5) | bit(8) | bit(9), true, true},
};

TEST_P(Tables, EachRuleFaultsAlikeColdAndWarm) {
  constexpr std::uint64_t kTarget = bit(48);
  for (const Damage& damage : kDamages) {
    SCOPED_TRACE(damage.name);
    use_new_table(TableMode::kSv57x4);
    map(0, kTarget, mmu::kPageSizes[damage.leaf_level == 0 ? 0 : damage.leaf_level + 1]);
    const SystemAddress place = entry(0, damage.level);
    rig().write_word(place, rig().read_word(place) ^ damage.flipped);

    const auto check = [&](bool write, unsigned station) {
      const bool allowed = write ? damage.writable : damage.readable;
      const Trip& trip = rig().ask(write ? store(64) : load(64), station);
      EXPECT_EQ(trip.status, allowed ? Status::kOk : Status::kPageFault);
      EXPECT_EQ(trip.address, allowed ? kTarget + 64 : 0);
    };
    for (const bool first : {true, false}) {
      driver().invalidate_all();
      check(first, 0);   // From a walk,
      check(!first, 0);  // from the L1,
      check(first, 0);
      check(!first, 1);  // and from the L2.
    }
  }
}

TEST_P(Tables, ACyclicTableFaultsAfterOneReadForEachLevel) {
  rig().write_word(table().root(), table().root().value() >> 2U | 1U);
  EXPECT_EQ(rig().ask(load(0)).status, Status::kPageFault);
  EXPECT_EQ(rig().table_reads(), std::vector(5, table().root().value()));
}

TEST_P(Tables, ABusErrorAtAnyLevelIsAnAccessFault) {
  map_pages(1);
  for (unsigned level = 0; level < 5; ++level) {
    rig().knobs().bus_errors = {entry(0, level).value()};
    const Trip& trip = rig().ask(load(0));
    EXPECT_EQ(trip.status, Status::kAccessFault);
    EXPECT_EQ(trip.address, 0);
  }
}

TEST_P(Tables, AFaultingWalkFillsNoTlbAndNoWalkCache) {
  map_pages(1);
  EXPECT_EQ(rig().ask(load(4 * kKiB)).status, Status::kPageFault);
  rig().knobs().bus_errors = {entry(4 * kKiB, 0).value()};
  EXPECT_EQ(rig().ask(load(4 * kKiB)).status, Status::kAccessFault);

  rig().knobs().bus_errors = {};
  map(4 * kKiB, kMiB);
  EXPECT_EQ(reads_for(load(4 * kKiB)), 5);
  EXPECT_EQ(rig().ask(load(4 * kKiB)).address, kMiB);
}

TEST_P(Tables, TheDeepestCachedPointerShortensTheWalk) {
  map_pages(1);
  rig().ask(load(0));
  for (unsigned reads = 1; reads <= 5; ++reads) {
    map(bit(3 + 9 * reads), kMiB);
    driver().clear_counters();
    EXPECT_EQ(reads_for(load(bit(3 + 9 * reads))), reads);
    EXPECT_EQ(count(Counter{static_cast<std::uint8_t>(5 + reads)}), 1);
  }
}

WEFT_MMU_SUITE(Isolation);

TEST_P(Isolation, ASourceWithNoContextIsRefusedEvenIfItsPageIsCached) {
  map_pages(1);
  rig().ask(load(0));
  EXPECT_EQ(rig().ask(load(0, kSource + 512)).status, Status::kRefused);
  driver().unmap_source(driver::SourceId{kSource});
  const Trip& trip = rig().ask(load(0));
  EXPECT_EQ(trip.status, Status::kRefused);
  EXPECT_EQ(trip.address, 0);
}

TEST_P(Isolation, AContextIsOffAfterResetAndRefusesAsFastAsAHit) {
  driver().map_source(driver::SourceId{9}, driver::ContextId{1});
  const Trip& trip = rig().ask(load(0, 9));
  EXPECT_EQ(trip.status, Status::kRefused);
  EXPECT_EQ(trip.latency(), config().l1_latency_cycles);
  EXPECT_EQ(count(Counter::kL1Misses), 1);
  EXPECT_TRUE(rig().table_reads().empty());
}

TEST_P(Isolation, ContextsShareNoEntryNoMshrAndNoWalk) {
  const auto last = static_cast<driver::ContextId>(config().contexts - 1);
  map(0, kMiB, PageSize::k64KiB);
  use_new_table(TableMode::kSv57x4, PageSize::k4KiB, last);
  map(0, kGiB, PageSize::k64KiB);
  driver().map_source(driver::SourceId{9}, last);
  for (const unsigned station : {0U, 0U, 1U}) {
    const Trip& mine = rig().send(load(0), station);
    const Trip& theirs = rig().ask(load(0, 9), station);
    EXPECT_EQ(mine.address, kMiB);
    EXPECT_EQ(theirs.address, kGiB);
  }
  EXPECT_EQ(rig().table_reads().size(), 10);
}

WEFT_MMU_SUITE(Faults);

TEST_P(Faults, TheFirstIsLatchedAndLaterOnesAreCounted) {
  constexpr std::uint64_t kAddress = 0x123'4567'89ab'cdec;
  rig().ask(store(kAddress), 1);
  rig().ask(load(0, 9));
  EXPECT_EQ(driver().latched_fault(), (driver::Fault{NetworkAddress(kAddress), Status::kPageFault,
                                                     driver::SourceId{kSource}, 1, true}));
  EXPECT_EQ(count(Counter::kFaults), 2);

  driver().clear_fault();
  EXPECT_EQ(driver().latched_fault(), std::nullopt);
  rig().send(load(4, 10), 1);
  rig().ask(load(8, 11), 0);
  EXPECT_EQ(driver().latched_fault(),
            (driver::Fault{NetworkAddress(8), Status::kRefused, driver::SourceId{11}, 0, false}))
      << "of two in one cycle, the lower station's";
  EXPECT_EQ(count(Counter::kFaults), 4);
}

TEST_P(Faults, TheInterruptFollowsTheLatchWhileEnabled) {
  const bool& interrupt = rig().port().outputs().interrupt;
  rig().ask(load(0));
  EXPECT_FALSE(interrupt);
  driver().enable_interrupt(true);
  EXPECT_TRUE(interrupt);
  driver().clear_fault();
  EXPECT_FALSE(interrupt);
}

WEFT_MMU_SUITE(WarmUp);

TEST_P(WarmUp, APretranslationIsAnsweredAtOnceAndFillsItsStation) {
  map_napot_pages(1);
  const Trip& cold = rig().ask(pretranslate(0));
  EXPECT_EQ(cold.status, Status::kWarming);
  EXPECT_EQ(cold.latency(), config().l1_latency_cycles);
  EXPECT_EQ(rig().ask(pretranslate(0)).address, kGiB);
  EXPECT_TRUE(hits_l1(store(0), 0));
  EXPECT_FALSE(hits_l1(store(0), 1));
  EXPECT_EQ(count(Counter::kPretranslations), 2);
  EXPECT_EQ(count(Counter::kWarmWalks), 1);
}

TEST_P(WarmUp, APrefetchFillsTheNamedStationsAtEachStride) {
  map_napot_pages(8);
  driver().prefetch({kContext, NetworkAddress(kNapot), Bytes(2 * kNapot), 3, 0b10});
  rig().settle();
  for (const unsigned page : {1U, 3U, 5U}) {
    EXPECT_TRUE(hits_l1(load(kNapot * page), 1));
  }
  EXPECT_FALSE(hits_l1(load(kNapot), 0));
  EXPECT_EQ(reads_for(load(2 * kNapot)), 1);
  EXPECT_EQ(reads_for(load(7 * kNapot)), 1);
  EXPECT_EQ(count(Counter::kPrefetches), 3);
}

TEST_P(WarmUp, APrefetchForNoStationFillsOnlyTheL2) {
  map_napot_pages(1);
  driver().prefetch({kContext, NetworkAddress(0), Bytes(0), 1, 0});
  rig().settle();
  EXPECT_EQ(rig().ask(load(0)).latency(), config().l1_latency_cycles + config().l2_latency_cycles);
}

TEST_P(WarmUp, TheLongestPrefetchAsksForEveryAddress) {
  if (GetParam().lockstep && GetParam().config != "tiny") {
    GTEST_SKIP() << "the count has one width at all sizes";
  }
  constexpr std::uint32_t kMost = 0xffff;
  map_pages(1);
  driver().prefetch({kContext, NetworkAddress(0), Bytes(0), kMost, 0});
  rig().settle();
  EXPECT_EQ(count(Counter::kPrefetches), kMost);
}

// The prefetch hits in the L2 faster than one station takes results, so their queue stays full.
TEST_P(WarmUp, WalksEndWhileAPrefetchFillsTheQueueOfResults) {
  constexpr unsigned kPages = 40;
  map_napot_pages(kPages);
  driver().prefetch({kContext, NetworkAddress(0), Bytes(0), 600, 0b01});
  for (unsigned page = 1; page < kPages; ++page) {
    rig().knobs().table_latency = page;
    const Trip& trip = rig().send(load(kNapot * page), 1);
    rig().wait_for(trip);
    EXPECT_EQ(trip.address, kGiB + kNapot * page);
  }
  rig().settle();
  EXPECT_EQ(count(Counter::kPrefetches), 600);
}

TEST_P(WarmUp, AWrongHintRaisesNoFault) {
  map_pages(1);
  rig().knobs().bus_errors = {entry(0, 0).value()};
  driver().prefetch({kContext, NetworkAddress(0), Bytes(4 * kKiB), 4, 0b11});
  rig().send(pretranslate(0));
  rig().ask(pretranslate(kGiB));
  driver().unmap_source(driver::SourceId{kSource});
  EXPECT_EQ(rig().ask(pretranslate(0)).status, Status::kRefused);
  EXPECT_GT(count(Counter::kWarmWalks), 0);
  EXPECT_EQ(count(Counter::kFaults), 0);
  EXPECT_EQ(driver().latched_fault(), std::nullopt);
}

TEST_P(WarmUp, HintsLeaveHalfOfTheWalkersToDemandMisses) {
  map_pages(300);
  rig().knobs().hold_replies = true;
  driver().prefetch({kContext, NetworkAddress(4 * kKiB), Bytes(4 * kKiB), 299, 0});
  rig().run(1000);
  const std::size_t warm_walks = rig().table_reads().size();
  EXPECT_EQ(warm_walks, config().walkers / 2);

  const Trip& demand = rig().send(load(0));
  rig().run(config().l1_latency_cycles + config().l2_latency_cycles);
  EXPECT_EQ(rig().table_reads().size(), warm_walks + 1);
  rig().knobs().hold_replies = false;
  rig().wait_for(demand);
  EXPECT_LT(count(Counter::kPrefetches), 299);
}

}  // namespace
}  // namespace weft::test
