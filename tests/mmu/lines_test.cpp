// Lines of table entries, the line TLB, and the hints that follow a stream.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

using mmu::kPagesInLine;

constexpr std::uint64_t kPage = 4 * kKiB;
constexpr std::uint64_t kLine = kPage * kPagesInLine;

/// A load that gives no stream hint, since it is not for the start of its page.
mmu::Request inside(std::uint64_t page, std::uint16_t source = kSource) {
  return load(kPage * page + 0x100, source);
}

std::vector<Engine> engines_with_lines() {
  std::vector<Engine> all = engines();
  std::erase_if(all,
                [](const Engine& one) { return mmu::named_config(one.config).line_pages == 0; });
  return all;
}

/// Station 0 causes the walks. Station 1 looks on, so that its hits are the line TLB's.
class Lines : public MmuTest {
 protected:
  /// It walks for the page if not.
  bool held(std::uint64_t page) { return hits_l1(inside(page), 1); }

  std::uint64_t looked_up(const Trip& trip) {
    return trip.accepted + config().l1_latency_cycles - 4;
  }

  /// Gives `kOther` a context of its own, with an empty table.
  void use_other_context() {
    const auto last = static_cast<driver::ContextId>(config().contexts - 1);
    use_new_table(TableMode::kSv57x4, PageSize::k4KiB, last);
    driver().map_source(driver::SourceId{kOther}, last);
  }

  static constexpr std::uint16_t kOther = 9;
};
class Streams : public Lines {};
INSTANTIATE_TEST_SUITE_P(Mmu, Lines, ::testing::ValuesIn(engines_with_lines()),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Mmu, Streams, ::testing::ValuesIn(engines_with_lines()),
                         ::testing::PrintToStringParamName());

TEST_P(Lines, OneBurstFromAnyPageServesItsLineAsFastAsTheL1) {
  map_pages(3 * kPagesInLine);
  for (unsigned first = kPagesInLine; first < 2 * kPagesInLine; ++first) {
    driver().invalidate_all();
    driver().clear_counters();
    const std::size_t beats = rig().beat_cycles().size();
    EXPECT_EQ(reads_for(inside(first)), 5);
    EXPECT_EQ(rig().table_reads().back(), entry(kPage * first, 0).value());
    EXPECT_EQ(rig().beat_cycles().size() - beats, 4 + kPagesInLine) << "only level 0 is a burst";
    for (unsigned page = kPagesInLine; page < 2 * kPagesInLine; ++page) {
      const Trip& trip = rig().ask(store(kPage * page + 0xffc), 1);
      EXPECT_EQ(trip.address, kGiB + kPage * page + 0xffc);
      EXPECT_EQ(trip.latency(), config().l1_latency_cycles);
    }
    EXPECT_EQ(rig().ask(pretranslate(kLine), 1).address, kGiB + kLine);
    EXPECT_EQ(count(Counter::kL1Hits), kPagesInLine);
    EXPECT_FALSE(held(kPagesInLine - 1));
    EXPECT_FALSE(held(2 * kPagesInLine));
  }
}

TEST_P(Lines, ABurstThatEndsEarlyGivesThePagesOfItsBeats) {
  map_pages(kPagesInLine);
  for (unsigned beats = 1; beats < kPagesInLine; ++beats) {
    rig().knobs().most_beats = beats;
    driver().invalidate_all();
    EXPECT_EQ(rig().ask(inside(5)).address, kGiB + 5 * kPage + 0x100);
    for (unsigned beat = 0; beat <= beats; ++beat) {
      EXPECT_EQ(held((5 + beat) % kPagesInLine), beat < beats) << beat << " of " << beats;
    }
  }
}

TEST_P(Lines, AMemoryThatAnswersEachReadOnceStillServesAStream) {
  constexpr unsigned kPages = 80;
  map_pages(kPages);
  rig().knobs().most_beats = 1;
  std::vector<const Trip*> trips;
  for (std::uint64_t address = 0; address < kPage * kPages; address += 256) {
    trips.push_back(&rig().send(store(address)));
  }
  rig().settle();
  for (const Trip* trip : trips) {
    ASSERT_EQ(trip->address, kGiB + trip->request.address.value());
  }
  EXPECT_EQ(rig().beat_cycles().size(), rig().table_reads().size());
}

TEST_P(Lines, ALookupSeesABeatEightCyclesLater) {
  map_pages(kPagesInLine);
  const auto walk = static_cast<unsigned>(rig().ask(inside(0)).latency());
  unsigned hits = 0;
  for (unsigned delay = walk - 24; delay < walk + 8; ++delay) {
    driver().invalidate_all();
    const std::size_t beat = rig().beat_cycles().size() + 4 + 3;
    rig().send(inside(0));
    const Trip& trip = rig().send(inside(3), 1, delay);
    rig().settle();
    const bool hit = trip.latency() == config().l1_latency_cycles;
    ASSERT_EQ(hit, looked_up(trip) >= rig().beat_cycles().at(beat) + 8) << "delay " << delay;
    ASSERT_EQ(trip.address, kGiB + 3 * kPage + 0x100);
    hits += hit ? 1 : 0;
  }
  EXPECT_THAT(hits, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(32)));
}

TEST_P(Lines, APlaceIsEmptyOnlyInTheCycleThatMeetsItsChange) {
  map_pages(kPagesInLine - 1);
  unsigned misses = 0;
  for (unsigned delay = 20; delay < 70; ++delay) {
    driver().invalidate_all();
    rig().ask(inside(0));
    const std::size_t beat = rig().beat_cycles().size() + 4;
    rig().send(inside(kPagesInLine - 1));  // It faults, and reads the line again.
    const Trip& trip = rig().send(inside(3), 1, delay);
    rig().settle();
    const bool missed = trip.latency() != config().l1_latency_cycles;
    ASSERT_EQ(missed, looked_up(trip) == rig().beat_cycles().at(beat) + 7) << "delay " << delay;
    ASSERT_EQ(trip.address, kGiB + 3 * kPage + 0x100);
    misses += missed ? 1 : 0;
  }
  EXPECT_EQ(misses, 1);
}

TEST_P(Lines, ANeighbourIsStoredOnlyIfItsOwnWalkWouldBeOk) {
  constexpr std::uint64_t kWritable = 0x04;
  constexpr std::uint64_t kUser = 0x10;
  constexpr std::uint64_t kAccessed = 0x40;
  constexpr std::uint64_t kDirty = 0x80;
  map_pages(kPagesInLine);
  const auto flip = [&](unsigned page, std::uint64_t bits) {
    const SystemAddress place = entry(kPage * page, 0);
    rig().write_word(place, rig().read_word(place) ^ bits);
  };
  flip(1, kUser);
  flip(2, kAccessed);
  flip(3, kWritable);
  flip(4, kDirty);
  rig().knobs().bus_errors = {entry(5 * kPage, 0).value()};
  flip(6, std::uint64_t{1} << 54U);

  EXPECT_EQ(rig().ask(inside(0)).status, Status::kOk);
  EXPECT_EQ(count(Counter::kFaults), 0);
  EXPECT_TRUE(held(7));
  for (const unsigned page : {3U, 4U}) {
    EXPECT_TRUE(held(page));
    EXPECT_EQ(rig().ask(store(kPage * page + 0x100), 1).status, Status::kPageFault);
  }
  for (const unsigned page : {1U, 2U, 5U, 6U}) {
    EXPECT_EQ(rig().ask(inside(page), 1).status,
              page == 5 ? Status::kAccessFault : Status::kPageFault);
  }
}

TEST_P(Lines, ASvnapotLeafIsNotStored) {
  map(0, kGiB, PageSize::k64KiB);
  rig().ask(inside(1));
  EXPECT_FALSE(held(2));
  EXPECT_EQ(rig().ask(inside(2), 1).address, kGiB + 2 * kPage + 0x100);
}

TEST_P(Lines, AWalkThatFaultsStillStoresItsNeighbours) {
  map_pages(2);
  rig().knobs().bus_errors = {entry(0, 0).value()};
  EXPECT_EQ(rig().ask(inside(0)).status, Status::kAccessFault);
  EXPECT_TRUE(held(1));
}

TEST_P(Lines, ANeighbourThatIsMappedLaterNeedsNoInvalidation) {
  map_pages(1);
  rig().ask(inside(0));
  EXPECT_EQ(rig().ask(inside(1)).status, Status::kPageFault);
  map(kPage, kMiB);
  map(2 * kPage, 2 * kMiB);
  EXPECT_EQ(rig().ask(inside(2), 1).address, 2 * kMiB + 0x100);
  EXPECT_EQ(rig().ask(inside(1)).address, kMiB + 0x100);
}

TEST_P(Lines, APageReplacesOnlyTheOneInItsPlace) {
  // Above 64 places, every bit of the page's number counts.
  const unsigned places = config().line_pages;
  const auto place_of = [&](std::uint64_t page) {
    std::uint64_t high = 0;
    for (std::uint64_t rest = page / 64; places > 64 && rest != 0; rest /= places / 64) {
      high ^= rest % (places / 64);
    }
    return high * 64 + page % std::min(places, 64U);
  };
  map_pages(1);
  for (unsigned bit = 3; bit < mmu::kNetworkAddressBits - 12; ++bit) {
    for (const std::uint64_t low : {0, 1, 64, 128, 256}) {
      const std::uint64_t page = (std::uint64_t{1} << bit) + (low >> bit == 0 ? low : 0);
      if (table().look_up(NetworkAddress(kPage * page))) {
        continue;
      }
      map(kPage * page, kMiB);
      driver().invalidate_all();
      rig().ask(inside(0));
      ASSERT_EQ(rig().ask(inside(page)).address, kMiB + 0x100) << page;
      ASSERT_TRUE(held(page));
      ASSERT_EQ(held(0), place_of(page) != 0) << page;
      table().unmap(NetworkAddress(kPage * page));
    }
  }
}

TEST_P(Lines, ALineServesOnlyItsOwnContext) {
  map_pages(2);
  rig().ask(inside(0));
  use_other_context();
  map(kPage, kMiB);
  rig().ask(inside(7));
  ASSERT_TRUE(held(1));
  EXPECT_EQ(rig().ask(inside(1, kOther + 1), 1).status, Status::kRefused);
  EXPECT_EQ(rig().ask(inside(0, kOther), 1).status, Status::kPageFault);
  EXPECT_EQ(rig().ask(inside(1, kOther), 1).address, kMiB + 0x100);
  EXPECT_EQ(rig().ask(inside(1), 1).address, kGiB + kPage + 0x100);
}

TEST_P(Lines, AHeldPageNeverPassesItsParkedMiss) {
  map_pages(kPagesInLine);
  rig().knobs().hold_replies = true;
  rig().send(inside(0));
  rig().run(5);
  std::vector<const Trip*> trips;
  trips.reserve(300);
  for (unsigned i = 0; i < 300; ++i) {
    trips.push_back(&rig().send(inside(1), 1));
  }
  rig().run(60);
  rig().knobs().hold_replies = false;
  rig().settle();
  EXPECT_TRUE(std::ranges::is_sorted(trips, {}, &Trip::answered));
}

TEST_P(Lines, AnOpenLineKeepsItsWalkerAndTheBlockBusy) {
  const unsigned walkers = config().walkers;
  map_pages((walkers + 1) * kPagesInLine);
  rig().knobs().hold_later_beats = true;
  for (unsigned line = 0; line < walkers; ++line) {
    rig().wait_for(rig().send(inside(std::uint64_t{line} * kPagesInLine)));
  }
  rig().run(100);
  EXPECT_FALSE(rig().port().outputs().idle);
  const Trip& waiting = rig().send(inside(std::uint64_t{walkers} * kPagesInLine));
  rig().run(500);
  EXPECT_EQ(rig().reads_in_flight(), walkers);
  EXPECT_EQ(waiting.answered, 0);

  rig().knobs().hold_later_beats = false;
  rig().settle();
  EXPECT_EQ(waiting.address, kGiB + walkers * kLine + 0x100);
}

TEST_P(Lines, IdleRisesNineteenCyclesAfterTheLastBeat) {
  map_pages(1);
  rig().knobs().beat_gap = 20;
  rig().ask(inside(0));
  EXPECT_EQ(rig().now(), rig().beat_cycles().back() + 19);
}

TEST_P(Lines, NoOldNeighbourSurvivesAnInvalidationInAnyCycleOfItsBurst) {
  constexpr unsigned kHeadStart = 30;  // Longer than the driver takes to give a command.
  map_pages(kPagesInLine);
  std::uint64_t frame = 2 * kGiB;
  rig().knobs().table_latency = 1;
  for (const unsigned gap : {1U, 6U}) {
    rig().knobs().beat_gap = gap;
    driver().invalidate_all();
    const std::uint64_t start = rig().now();
    rig().ask(inside(1));
    const std::uint64_t life = rig().beat_cycles().back() - start + kHeadStart + 12;
    for (unsigned delay = 0; delay < life; ++delay) {
      driver().invalidate_all();
      rig().send(inside(1), 0, kHeadStart);
      rig().run(delay);
      // The last beat is page 0's, whose place is the first to be emptied.
      remap(0, frame += kPage);
      driver().invalidate_range(kContext, NetworkAddress(0), Bytes(kPage));
      ASSERT_EQ(rig().ask(inside(0), 1).address, frame + 0x100) << delay << ", gap " << gap;
    }
  }
}

TEST_P(Lines, AnyInvalidationEmptiesEveryPlace) {
  const unsigned pages = config().line_pages;
  map_pages(pages);
  for (unsigned page = 0; page < pages; page += kPagesInLine) {
    rig().ask(inside(page));
  }
  for (unsigned page = 0; page < pages; ++page) {
    ASSERT_TRUE(held(page)) << page;
  }
  driver().invalidate_context(driver::ContextId{1});
  rig().knobs().most_beats = 1;
  for (unsigned page = 0; page < pages; ++page) {
    ASSERT_FALSE(held(page)) << page;
  }
}

TEST_P(Streams, EachPageOfALineAsksForOneOfTheNextLines) {
  map_pages(12 * kPagesInLine);
  for (unsigned page = 0; page < kPagesInLine; ++page) {
    driver().invalidate_all();
    rig().ask(inside(kPagesInLine));
    driver().clear_counters();
    const std::uint64_t ahead = kLine * (2 + page % config().stream_lines);
    const mmu::Request start = store(kLine + kPage * page + 0xfc);
    EXPECT_EQ(reads_for(start), 1);
    EXPECT_EQ(rig().table_reads().back(), entry(ahead, 0).value());
    EXPECT_TRUE(held(ahead / kPage + 7));

    mmu::Counters expected;
    expected[Counter::kL1Hits] = 2;
    expected[Counter::kWarmWalks] = 1;
    EXPECT_EQ(driver().capture_counters().values, expected.values);
  }
}

TEST_P(Streams, OnlyADemandForTheStartOfAHeldPageGivesAHint) {
  map_pages(2 * kPagesInLine);
  EXPECT_EQ(reads_for(load(0)), 5) << "its page is not held yet";
  for (const std::uint64_t offset : {0x100, 0x200, 0x400, 0x800}) {
    EXPECT_EQ(reads_for(load(offset)), 0);
  }
  EXPECT_EQ(reads_for(pretranslate(0)), 0);
  EXPECT_EQ(reads_for(load(0, kOther)), 0);
  EXPECT_EQ(reads_for(load(0)), 1);
  EXPECT_EQ(reads_for(load(0)), 0) << "the next line is held";
}

TEST_P(Streams, AHintFillsNoL1AndIsNotServedByTheL2) {
  map_pages(2 * kPagesInLine);
  const auto give_hint = [&] {
    driver().invalidate_context(driver::ContextId{1});
    rig().ask(inside(0));
    rig().ask(inside(kPagesInLine - 1 - count(Counter::kWarmWalks)));  // It reads line 0 again.
    return reads_for(load(0));
  };
  EXPECT_EQ(give_hint(), 1);
  EXPECT_EQ(give_hint(), 1);
  driver().invalidate_context(driver::ContextId{1});
  EXPECT_EQ(rig().ask(inside(kPagesInLine)).latency(),
            config().l1_latency_cycles + config().l2_latency_cycles);
}

TEST_P(Streams, AHintCrossesTablesAndWrapsWithinItsGiB) {
  constexpr std::uint64_t kBase = (std::uint64_t{1} << 56U) + 5 * kGiB;
  for (unsigned bit = 15; bit <= 30; ++bit) {
    const std::uint64_t end = std::uint64_t{1} << bit;
    use_new_table(TableMode::kSv57x4);
    map(kBase + end - kLine, kMiB);
    map(kBase + end % kGiB, 2 * kMiB);
    rig().ask(load(kBase + end - kLine));
    rig().ask(load(kBase + end - kLine));
    EXPECT_EQ(rig().table_reads().back(), entry(kBase + end % kGiB, 0).value()) << bit;
  }
}

TEST_P(Streams, AWrongHintRaisesNoFault) {
  map_pages(kPagesInLine);
  map(2 * kMiB - kLine, kMiB);
  rig().knobs().bus_errors = {entry(2 * kLine, 0).value()};
  // The next line is not mapped, or cannot be read, or has no table.
  for (const std::uint64_t address : {std::uint64_t{0}, kPage, 2 * kMiB - kLine}) {
    rig().ask(load(address + 0x100));
    EXPECT_EQ(rig().ask(load(address)).status, Status::kOk);
  }
  EXPECT_EQ(count(Counter::kWarmWalks), 3);
  EXPECT_EQ(count(Counter::kFaults), 0);
  EXPECT_EQ(driver().latched_fault(), std::nullopt);
}

TEST_P(Streams, NoHintCrossesAContext) {
  map_pages(2 * kPagesInLine);
  use_other_context();
  map(0, kMiB);
  map(kLine, 2 * kMiB);
  rig().ask(inside(0, kOther));
  EXPECT_EQ(reads_for(load(0, kOther)), 1);
  EXPECT_EQ(rig().table_reads().back(), entry(kLine, 0).value());
  EXPECT_TRUE(hits_l1(inside(kPagesInLine, kOther), 1));
  const Trip& mine = rig().ask(inside(kPagesInLine), 1);
  EXPECT_EQ(mine.address, kGiB + kLine + 0x100);
  EXPECT_GT(mine.latency(), config().l1_latency_cycles);
}

TEST_P(Streams, AMissJoinsTheWalkOfAHint) {
  map_pages(2 * kPagesInLine);
  rig().ask(inside(0));
  rig().knobs().hold_replies = true;
  rig().send(load(0));
  rig().run(100);
  rig().send(load(0));
  const Trip& joined = rig().send(inside(kPagesInLine), 1);
  rig().run(100);
  rig().knobs().hold_replies = false;
  rig().settle();
  EXPECT_EQ(joined.address, kGiB + kLine + 0x100);
  EXPECT_EQ(rig().table_reads().size(), 6);
  EXPECT_EQ(count(Counter::kL2Merges), 1);
}

}  // namespace
}  // namespace weft::test
