// Which entry makes room for a new one.
#include <algorithm>
#include <bit>

#include "tb/random/rng.hpp"
#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

/// Tree pseudo-LRU as the contract words it. Node n has the children 2n and 2n + 1.
class ReferenceCache {
 public:
  explicit ReferenceCache(unsigned entries)
      : entries_(entries), leaves_(std::bit_ceil(entries)), points_up_(leaves_) {}

  /// Returns whether it hit.
  bool access(unsigned key) {
    auto index = static_cast<unsigned>(std::ranges::find(keys_, key) - keys_.begin());
    const bool hit = index < keys_.size();
    if (!hit && keys_.size() < entries_) {
      keys_.push_back(key);
    } else if (!hit) {
      index = victim();
      keys_[index] = key;
    }
    for (unsigned node = leaves_ + index; node > 1; node /= 2) {
      points_up_[node / 2] = node % 2 == 0;
    }
    return hit;
  }

 private:
  [[nodiscard]] unsigned victim() const {
    unsigned node = 1;
    for (unsigned half = leaves_ / 2; half != 0; half /= 2) {
      const bool upper_has_entries = (2 * node + 1) * half - leaves_ < entries_;
      node = 2 * node + (points_up_[node] && upper_has_entries ? 1 : 0);
    }
    return node - leaves_;
  }

  unsigned entries_;
  unsigned leaves_;
  std::vector<bool> points_up_;
  std::vector<unsigned> keys_;
};

/// The addresses of the lowest 4 KiB pages that fall in set 0 in context 0.
std::vector<std::uint64_t> pages_of_one_set(const mmu::Config& config, unsigned count) {
  const unsigned sets = config.l2_entries / config.l2_ways;
  std::vector<std::uint64_t> addresses;
  for (unsigned page = 0; addresses.size() < count; ++page) {
    unsigned set = 0;
    for (unsigned rest = page; rest != 0; rest /= sets) {
      set ^= rest % sets;
    }
    if (set == 0) {
      addresses.push_back(4 * kKiB * page);
    }
  }
  return addresses;
}

WEFT_MMU_SUITE(Replacement);

TEST_P(Replacement, TheL1FollowsThePseudoLruTree) {
  const unsigned pages = config().l1_entries * 3 / 2 + 1;
  map_napot_pages(pages);
  ReferenceCache reference(config().l1_entries);
  tb::Rng rng(1);
  for (unsigned i = 0; i < 400; ++i) {
    const unsigned page = rng.below(pages);
    ASSERT_EQ(hits_l1(load(kNapot * page)), reference.access(page)) << "access " << i;
  }
}

TEST_P(Replacement, AWalkCacheFollowsThePseudoLruTree) {
  const unsigned blocks = config().walk_cache1_entries * 3 / 2 + 1;
  ReferenceCache reference(config().walk_cache1_entries);
  tb::Rng rng(2);
  for (unsigned page = 0; page < 512; ++page) {
    const unsigned block = rng.below(blocks);
    const std::uint64_t address = 2 * kMiB * block + 4 * kKiB * page;
    map(address, kGiB);
    ASSERT_EQ(reads_for(load(address)) == 1, reference.access(block)) << "access " << page;
  }
}

TEST_P(Replacement, TheL1EvictsNothingWhileAnEntryIsEmpty) {
  const unsigned entries = config().l1_entries;
  map_napot_pages(entries + 1);
  for (unsigned page = 0; page < entries; ++page) {
    rig().ask(load(kNapot * page));
  }
  // The hole is where the tree does not point.
  driver().invalidate_range(kContext, NetworkAddress(kNapot * (entries - 1)), Bytes(4 * kKiB));
  rig().ask(load(kNapot * entries));
  for (unsigned page = 0; page <= entries; ++page) {
    EXPECT_TRUE(page == entries - 1 || hits_l1(load(kNapot * page))) << "page " << page;
  }
}

TEST_P(Replacement, TheL2FillsAnEmptyWayAndThenTheOneAfterTheMostRecent) {
  const auto pages = pages_of_one_set(config(), 4);
  for (const std::uint64_t page : pages) {
    map(page, kGiB + page);
  }
  const auto was_in_l2 = [&](unsigned index) {
    const std::size_t before = rig().table_reads().size();
    driver().prefetch({kContext, NetworkAddress(pages[index]), Bytes(0), 1, 0});
    rig().settle();
    return rig().table_reads().size() == before;
  };
  EXPECT_FALSE(was_in_l2(0));
  EXPECT_FALSE(was_in_l2(1));
  driver().invalidate_range(kContext, NetworkAddress(pages[1]), Bytes(4 * kKiB));
  EXPECT_FALSE(was_in_l2(2));
  EXPECT_TRUE(was_in_l2(2));
  EXPECT_TRUE(was_in_l2(0));
  EXPECT_FALSE(was_in_l2(3));
  EXPECT_TRUE(was_in_l2(0));
  EXPECT_FALSE(was_in_l2(2));
}

TEST_P(Replacement, ALookupInAnyCycleOfAStoreToItsSetGetsItsOwnPage) {
  const auto pages = pages_of_one_set(config(), 3);
  for (const std::uint64_t page : pages) {
    map(page, kGiB + page);
  }
  rig().knobs().table_latency = 1;
  rig().knobs().most_beats = 1;
  for (unsigned delay = 0; delay < 40; ++delay) {
    // One station's walk evicts page 0 while the other asks for that, or for the new page.
    for (const std::uint64_t page : {pages[0], pages[2]}) {
      driver().invalidate_all();
      rig().ask(load(pages[0]));
      rig().ask(load(pages[1]));
      driver().invalidate_context(driver::ContextId{1});  // It empties only the line TLB.
      const Trip& walked = rig().send(load(pages[2]));
      const Trip& racing = rig().send(load(page), 1, delay);
      rig().settle();
      ASSERT_EQ(walked.address, kGiB + pages[2]) << "delay " << delay;
      ASSERT_EQ(racing.address, kGiB + page) << "delay " << delay;
    }
  }
}

TEST_P(Replacement, AHitInAnyCycleOfItsEntrysEvictionGetsItsOwnPage) {
  const unsigned entries = config().l1_entries;
  map_napot_pages(entries + 1);
  // A stream over every entry meets the fill, whichever entry that takes.
  std::vector<const Trip*> trips;
  trips.reserve(10'000);
  for (unsigned i = 0; i < 10'000; ++i) {
    trips.push_back(&rig().send(load(kNapot * (i % (entries + 1)))));
  }
  rig().settle();
  for (const Trip* trip : trips) {
    ASSERT_EQ(trip->address, kGiB + trip->request.address.value());
  }
  EXPECT_GT(count(Counter::kL1Misses), 2 * entries);
  EXPECT_GT(count(Counter::kL1Hits), 100);
}

}  // namespace
}  // namespace weft::test
