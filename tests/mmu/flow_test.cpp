// When the block answers: latency, throughput, merging, order and fairness.
#include <algorithm>
#include <bit>

#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

using Trips = std::vector<const Trip*>;

bool answered_in_order(const Trips& trips) {
  return std::ranges::is_sorted(trips, {}, &Trip::answered);
}

/// For pages that were mapped `kGiB` above their own address.
bool all_translated(const Trips& trips) {
  return std::ranges::all_of(trips, [](const Trip* trip) {
    return trip->address == trip->request.address.value() + kGiB;
  });
}

WEFT_MMU_SUITE(Latency);

TEST_P(Latency, HitsTakeTheConfiguredCycles) {
  map_napot_pages(1);
  rig().ask(load(0));
  EXPECT_EQ(rig().ask(load(0), 0).latency(), config().l1_latency_cycles);
  EXPECT_EQ(rig().ask(load(0), 1).latency(),
            config().l1_latency_cycles + config().l2_latency_cycles);
  EXPECT_EQ(count(Counter::kL1Hits), 1);
  EXPECT_EQ(count(Counter::kL2Hits), 1);
}

TEST_P(Latency, AWalkFollowsTheFormula) {
  for (unsigned reads = 1; reads <= 5; ++reads) {
    use_new_table(TableMode::kSv57x4);
    map(0, 0, mmu::kPageSizes[6 - reads]);
    for (const unsigned memory : {1U, 2U, 270U}) {
      driver().invalidate_all();
      rig().settle();
      rig().knobs().table_latency = memory;
      EXPECT_EQ(rig().ask(load(0)).latency(),
                config().l1_latency_cycles + config().l2_latency_cycles + reads * (memory + 5) + 7);
    }
  }
}

TEST_P(Latency, TheFirstRequestIsTakenWhenTheRamsAreClear) {
  Rig fresh(make_port(GetParam()));
  EXPECT_EQ(fresh.ask(load(0)).accepted, 1032);
}

TEST_P(Latency, IdleRisesAfterSixteenQuietCyclesAndThenNothingIsDue) {
  const Trip& trip = rig().ask(load(0, 9));
  EXPECT_EQ(rig().now(), trip.answered + 17);
  EXPECT_EQ(rig().port().next_event(), kNever);
}

WEFT_MMU_SUITE(Throughput);

TEST_P(Throughput, AStationTranslatesOneRequestInEveryCycle) {
  const unsigned requests = GetParam().config == "fpga" ? 100'000 : 3000;
  const unsigned pages = config().l1_entries;
  map_napot_pages(pages);
  for (unsigned page = 0; page < pages; ++page) {
    rig().ask(load(kNapot * page));
  }
  Trips trips;
  for (unsigned i = 0; i < requests; ++i) {
    trips.push_back(&rig().send(store(kNapot * (i * 7 % pages))));
  }
  rig().settle();
  EXPECT_EQ(trips.back()->answered - trips.front()->accepted,
            requests - 1 + config().l1_latency_cycles);
  EXPECT_TRUE(all_translated(trips));
}

TEST_P(Throughput, HitsFlowAtFullRateWhileEveryMshrWaits) {
  map_napot_pages(config().mshrs + 1);
  rig().ask(load(0));
  rig().knobs().hold_replies = true;
  Trips misses;
  for (unsigned page = 1; page <= config().mshrs; ++page) {
    misses.push_back(&rig().send(load(kNapot * page)));
  }
  Trips hits;
  for (unsigned i = 0; i < 1000; ++i) {
    hits.push_back(&rig().send(load(4 * i)));
  }
  rig().wait_for(*hits.back());
  EXPECT_EQ(hits.back()->answered - hits.front()->answered, 999);
  EXPECT_EQ(misses.front()->answered, 0);

  rig().knobs().hold_replies = false;
  rig().settle();
  EXPECT_TRUE(all_translated(hits));
  EXPECT_TRUE(all_translated(misses));
}

TEST_P(Throughput, FullStructuresPushBackAndLoseNothing) {
  map_pages(2);
  rig().knobs().hold_replies = true;
  rig().knobs().response_ready = 0;
  const unsigned input_places = std::bit_ceil(config().l1_latency_cycles);
  Trips trips;
  for (unsigned i = 0; i < config().parked_requests + input_places + 20; ++i) {
    trips.push_back(&rig().send(load(4 * i)));
  }
  const auto accepted = [&] {
    rig().run(1500);
    return std::ranges::count_if(trips, [](const Trip* trip) { return trip->accepted != 0; });
  };
  EXPECT_EQ(accepted(), config().parked_requests + input_places);
  rig().knobs().hold_replies = false;
  EXPECT_EQ(accepted(), config().parked_requests + input_places +
                            (config().parked_requests < 8 ? 8 - config().parked_requests : 0));

  rig().knobs().response_ready = 1;
  rig().settle();
  EXPECT_TRUE(all_translated(trips));
  EXPECT_TRUE(answered_in_order(trips));
}

TEST_P(Throughput, AStationWhoseResponsesAreNotTakenHoldsUpNoOther) {
  map_pages(40);
  rig().knobs().response_ready = 0b10;
  Trips others;
  for (unsigned page = 0; page < 40; ++page) {
    rig().send(load(4 * kKiB * page), 0);
    others.push_back(&rig().send(load(4 * kKiB * page), 1));
  }
  for (const Trip* trip : others) {
    rig().wait_for(*trip);
  }
  EXPECT_TRUE(all_translated(others));
}

TEST_P(Throughput, NeitherAStationNorThePrefetcherStarvesWhenAllMiss) {
  constexpr unsigned kEach = 80;
  map_napot_pages(kEach * config().stations);
  std::vector<Trips> trips(config().stations);
  for (unsigned page = 0; page < kEach * config().stations; ++page) {
    const unsigned station = page / kEach;
    trips[station].push_back(&rig().send(load(kNapot * page), station));
  }
  rig().wait_for(*trips[0][0]);
  driver().prefetch({kContext, NetworkAddress(kGiB), Bytes(4 * kKiB), 3, 0});
  driver().wait_for_prefetches();
  const std::uint64_t prefetched = rig().now();
  rig().settle();

  std::uint64_t first_finish = rig().now();
  for (const Trips& station : trips) {
    first_finish = std::min(first_finish, station.back()->answered);
  }
  EXPECT_LT(prefetched, first_finish);
  for (const Trips& station : trips) {
    EXPECT_LT(station[kEach * 9 / 10]->answered, first_finish);
    EXPECT_TRUE(all_translated(station));
  }
}

WEFT_MMU_SUITE(Merging);

TEST_P(Merging, MissesToOnePageShareAnMshrAndStationsShareAWalk) {
  use_new_table(TableMode::kSv57x4, PageSize::k2MiB);
  map(0, kGiB, PageSize::k2MiB);
  rig().knobs().table_latency = 100;
  Trips trips;
  for (unsigned i = 0; i < 3 * config().stations; ++i) {
    trips.push_back(&rig().send(load(20 * kKiB * i), i % config().stations));
  }
  rig().settle();
  EXPECT_TRUE(all_translated(trips));

  mmu::Counters expected;
  expected[Counter::kL1Misses] = config().stations;
  expected[Counter::kL1Merges] = 2 * std::uint64_t{config().stations};
  expected[Counter::kL2Merges] = config().stations - 1;
  expected[Counter::kWalksOf4Reads] = 1;
  EXPECT_EQ(driver().capture_counters().values, expected.values);
}

TEST_P(Merging, AMergeSizeLargerThanThePagesCostsRetriesButNoWrongAnswer) {
  use_new_table(TableMode::kSv57x4, PageSize::k1GiB);
  map(0, kMiB);
  map(4 * kKiB, kGiB);
  const Trip& first = rig().send(load(0));
  const Trip& unmapped = rig().send(load(8 * kKiB));
  const Trip& second = rig().ask(load(4 * kKiB));
  EXPECT_EQ(first.address, kMiB);
  EXPECT_EQ(unmapped.status, Status::kPageFault);
  EXPECT_EQ(second.address, kGiB);
  EXPECT_EQ(count(Counter::kRetries), 2);
}

TEST_P(Merging, MissesAtManyOffsetsOfOneHugePageAllFinish) {
  map(0, kGiB, PageSize::k1GiB);
  // Twice, because a count that the first round corrupted would hang the second.
  for (const unsigned memory : {60U, 1U}) {
    rig().knobs().table_latency = memory;
    Trips trips;
    for (unsigned i = 0; i < 3 * config().mshrs * config().stations; ++i) {
      trips.push_back(&rig().send(load(i * 611 * kKiB), i % config().stations));
    }
    rig().settle();
    EXPECT_TRUE(all_translated(trips));
    driver().invalidate_all();
  }
}

TEST_P(Merging, TableRepliesMayComeInAnyOrder) {
  map_pages(2);
  rig().knobs().hold_replies = true;
  rig().knobs().newest_reply_first = true;
  const Trips trips{&rig().send(load(0)), &rig().send(load(4 * kKiB))};
  rig().run(300);
  ASSERT_EQ(rig().table_reads().size(), 2);
  rig().knobs().hold_replies = false;
  rig().settle();
  EXPECT_TRUE(all_translated(trips));
  EXPECT_FALSE(answered_in_order(trips));
}

WEFT_MMU_SUITE(Order);

TEST_P(Order, AHitNeverPassesAParkedMissToItsRegion) {
  map_pages(1);
  for (const unsigned gap : {1U, 2U, 3U, 7U}) {
    driver().invalidate_all();
    Trips trips;
    for (unsigned delay = 0; delay < 400; delay += gap) {
      trips.push_back(&rig().send(delay % 5 == 4 ? pretranslate(0) : store(0), 0, delay));
    }
    rig().settle();
    EXPECT_TRUE(answered_in_order(trips));
  }
  EXPECT_GT(count(Counter::kL1Hits), 0);
  EXPECT_GT(count(Counter::kL1Merges), 0);
}

TEST_P(Order, TheOrderedBitKeepsHitsAndRefusalsBehindMisses) {
  map_napot_pages(5);
  rig().ask(load(0));
  for (const bool ordered : {false, true}) {
    driver().set_ordered(ordered);
    const std::uint64_t cold = ordered ? 3 * kNapot : kNapot;
    const Trips trips{&rig().send(load(cold)), &rig().send(load(0)), &rig().send(load(0, 9)),
                      &rig().send(load(cold + kNapot)), &rig().send(pretranslate(kGiB))};
    rig().settle();
    EXPECT_EQ(answered_in_order(trips), ordered);
  }
}

}  // namespace
}  // namespace weft::test
