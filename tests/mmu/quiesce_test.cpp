// A block that reports quiet has nothing in flight.
#include "model/mmu/registers.hpp"
#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

void request_quiet(Rig& rig) {
  rig.write(mmu::reg::quiesce::kOffset, mmu::reg::quiesce::kRequested.mask());
}

bool is_quiet(Rig& rig) {
  return mmu::reg::quiesce::kQuiet.get(rig.read(mmu::reg::quiesce::kOffset)) != 0;
}

WEFT_MMU_SUITE(Quiesce);

TEST_P(Quiesce, QuietFollowsSixteenCalmCyclesAndEndsWithTheRequest) {
  // The write executes in its second cycle and takes five, and the read executes in its second.
  for (unsigned wait = 10; wait < 17; ++wait) {
    request_quiet(rig());
    rig().run(wait);
    EXPECT_EQ(is_quiet(rig()), 5 + wait + 1 >= 3 + 16) << wait;
    driver().resume();
    EXPECT_EQ(rig().read(mmu::reg::quiesce::kOffset), 0);
  }
}

TEST_P(Quiesce, RequestsAndPrefetchesWaitUntilItResumes) {
  map_pages(1);
  driver().quiesce();
  rig().settle();
  const Trip& trip = rig().send(load(0), 1);
  rig().run(1);
  EXPECT_FALSE(rig().port().outputs().idle) << "an offer wakes it";
  driver().prefetch({kContext, NetworkAddress(kGiB), Bytes(0), 2, 0});
  driver().invalidate_all();
  rig().run(500);
  EXPECT_TRUE(is_quiet(rig()));
  EXPECT_EQ(trip.accepted, 0);
  EXPECT_TRUE(rig().table_reads().empty());

  driver().resume();
  rig().settle();
  EXPECT_EQ(trip.address, kGiB);
  EXPECT_EQ(count(Counter::kPrefetches), 2);
}

TEST_P(Quiesce, ItWaitsForRepliesAndResponses) {
  map_pages(1);
  rig().knobs().hold_replies = true;
  rig().wait_for(rig().send(pretranslate(0)));
  request_quiet(rig());
  rig().run(500);
  EXPECT_FALSE(is_quiet(rig())) << "only a hint's walk is left";
  rig().knobs().hold_replies = false;
  driver().quiesce();
  driver().resume();

  for (unsigned station = 0; station < config().stations; ++station) {
    rig().knobs().response_ready = 0;
    const Trip& trip = rig().send(load(0, 9), station);
    request_quiet(rig());
    rig().run(200);
    EXPECT_FALSE(is_quiet(rig()));
    rig().knobs().response_ready = ~mmu::StationMask{0};
    driver().quiesce();
    EXPECT_NE(trip.answered, 0);
    driver().resume();
  }
}

TEST_P(Quiesce, AMissIsStillGrantedIfThePrefetchThatWasNextIsWithdrawn) {
  constexpr unsigned kLongestStreak = 16;
  constexpr std::uint64_t kBeyondTheMode = std::uint64_t{1} << 41U;  // It faults with no walk.
  use_new_table(TableMode::kSv39x4);
  for (unsigned delay = 0; delay < config().l1_latency_cycles + 8; ++delay) {
    // Under the load of the held walks, only a streak of misses lets the last prefetch through.
    rig().knobs().hold_replies = true;
    driver().prefetch({kContext, NetworkAddress(0), Bytes(kGiB), config().walkers / 2 + 1, 0});
    rig().run(8 * config().walkers);
    for (unsigned miss = 1; miss < kLongestStreak; ++miss) {
      rig().wait_for(rig().send(load(kBeyondTheMode)));
    }
    rig().send(load(kBeyondTheMode));
    const Trip& last = rig().send(load(kBeyondTheMode + kGiB));
    rig().run(delay);
    request_quiet(rig());
    rig().wait_for(last);
    ASSERT_EQ(last.status, Status::kPageFault) << delay;
    rig().knobs().hold_replies = false;
    driver().resume();
    rig().settle();
  }
}

TEST_P(Quiesce, NothingIsInFlightInWhicheverCycleItIsAskedFor) {
  map_pages(64);
  rig().knobs().beat_gap = 9;
  const unsigned life = config().l1_latency_cycles + config().l2_latency_cycles + 120;
  for (unsigned delay = 0; delay < life; delay += GetParam().config == "paper" ? 7 : 1) {
    driver().invalidate_all();
    driver().prefetch({kContext, NetworkAddress(128 * kKiB), Bytes(32 * kKiB), 3, 0b10});
    std::vector<const Trip*> trips;
    trips.reserve(12);
    for (unsigned i = 0; i < 12; ++i) {
      trips.push_back(&rig().send(load(4 * kKiB * i), i % 2, 12 * i));
    }
    rig().run(delay);
    driver().quiesce();
    ASSERT_EQ(rig().reads_in_flight(), 0) << delay;
    const std::size_t reads = rig().table_reads().size();
    rig().run(60);
    ASSERT_EQ(rig().table_reads().size(), reads) << delay;
    for (const Trip* trip : trips) {
      ASSERT_EQ(trip->accepted != 0, trip->answered != 0) << delay;
    }
    driver().resume();
    rig().settle();
  }
}

}  // namespace
}  // namespace weft::test
