// Once an invalidation reports done, no response carries an old translation.
#include <array>
#include <functional>

#include "model/mmu/registers.hpp"
#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

namespace reg = mmu::reg;

WEFT_MMU_SUITE(Invalidate);

/// Longer than the driver takes to give a command.
constexpr unsigned kLead = 30;

void start_invalidating_all(Rig& rig) {
  rig.write(reg::maintain::kOffset, reg::maintain::kStart.mask());
}

bool is_busy(Rig& rig) {
  return reg::status::kMaintainBusy.get(rig.read(reg::status::kOffset)) != 0;
}

/// Two tables for page 0 that share only their root, so that a pointer which survives shows as well
/// as a leaf does.
class TwoTrees {
 public:
  explicit TwoTrees(MmuTest& test) : rig_(test.rig()), root_(test.table().root()) {
    for (unsigned tree = 0; tree < 2; ++tree) {
      rig_.write_word(root_, 0);
      test.map(0, kTargets[tree]);
      entries_[tree] = rig_.read_word(root_);
    }
  }

  void flip() {
    current_ = 1 - current_;
    rig_.write_word(root_, entries_[current_]);
  }
  [[nodiscard]] std::uint64_t target() const { return kTargets[current_]; }

 private:
  static constexpr std::array kTargets{kMiB, kGiB};

  Rig& rig_;
  SystemAddress root_;
  std::array<std::uint64_t, 2> entries_{};
  unsigned current_ = 1;
};

/// Moves page 0 and invalidates it, each time one cycle later in the life of a cold miss: from
/// before the request until after the response.
void sweep(MmuTest& test, const std::function<const Trip*()>& start_miss) {
  Rig& rig = test.rig();
  TwoTrees trees(test);
  const std::array<std::function<void()>, 4> kinds{
      [&] { test.driver().invalidate_all(); }, [&] { test.driver().invalidate_context(kContext); },
      [&] { test.driver().invalidate_range(kContext, NetworkAddress(0), Bytes(4 * kKiB)); },
      [&] {
        test.driver().set_context(kContext, {test.table().root(), TableMode::kSv57x4});
      }};
  rig.knobs().table_latency = 1;
  const std::uint64_t life = rig.ask(load(0)).latency() + kLead + 8;

  for (unsigned delay = 0; delay < life; ++delay) {
    for (unsigned kind = 0; kind < kinds.size(); ++kind) {
      test.driver().invalidate_all();
      const Trip* const trip = start_miss();
      rig.run(delay);
      trees.flip();
      kinds[kind]();
      if (trip != nullptr && trip->answered == 0) {
        rig.wait_for(*trip);
        ASSERT_EQ(trip->address, trees.target()) << "delay " << delay << ", kind " << kind;
      }
      const Trip& other = rig.send(load(0), 1);
      ASSERT_EQ(rig.ask(load(0)).address, trees.target()) << "delay " << delay << ", kind " << kind;
      ASSERT_EQ(other.address, trees.target()) << "delay " << delay << ", kind " << kind;
    }
  }
}

TEST_P(Invalidate, DropsTheFillOfAWalkInFlightInEveryCycle) {
  sweep(*this, [this] { return &rig().send(load(0), 0, kLead); });
}

TEST_P(Invalidate, DropsAPretranslationInFlightInEveryCycle) {
  sweep(*this, [this] {
    rig().send(pretranslate(0), 0, kLead);
    return nullptr;
  });
}

TEST_P(Invalidate, DropsAPrefetchInFlightInEveryCycle) {
  sweep(*this, [this] {
    driver().prefetch({kContext, NetworkAddress(0), Bytes(0), 2, 0b11});
    return nullptr;
  });
}

TEST_P(Invalidate, WaitsForALateReplyAndGivesItToNoOtherWalk) {
  map_pages(9);
  rig().ask(load(32 * kKiB), 1);
  rig().knobs().hold_replies = true;
  const Trip& early = rig().send(load(0));
  rig().run(300);
  ASSERT_EQ(rig().table_reads().back(), entry(0, 0).value());

  remap(0, kMiB);
  map(64 * kKiB, 2 * kMiB);
  start_invalidating_all(rig());
  const Trip& late = rig().send(load(64 * kKiB));
  rig().run(2000);
  EXPECT_TRUE(is_busy(rig()));

  rig().knobs().hold_replies = false;
  rig().wait_for(early);
  EXPECT_EQ(early.address, kGiB) << "the old reply is the old walk's";
  rig().settle();
  EXPECT_EQ(rig().ask(load(0)).address, kMiB);
  EXPECT_EQ(late.address, 2 * kMiB);
}

TEST_P(Invalidate, IsNotDoneWhileAnOldAnswerIsQueuedOrParked) {
  map_pages(1);
  // Eight refusals fill the response queue, so that the miss stays parked until after the fence.
  for (const unsigned refusals : {0U, 8U}) {
    rig().knobs().response_ready = 0;
    for (unsigned i = 0; i < refusals; ++i) {
      rig().send(load(0, 9), 1);
    }
    const Trip& old = rig().send(load(0), 1);
    rig().run(500);
    start_invalidating_all(rig());
    while (old.answered == 0) {
      rig().run(600);
      ASSERT_TRUE(is_busy(rig()));
      rig().knobs().response_ready = 0b10;
      rig().run(1);
      rig().knobs().response_ready = 0;
    }
    EXPECT_FALSE(is_busy(rig()));
  }
}

TEST_P(Invalidate, FinishesUnderAStreamOfHitsThatItBarelyDelays) {
  map_pages(1);
  rig().ask(load(0));
  const Trip& first = rig().send(load(0));
  const Trip* last = nullptr;
  for (unsigned i = 0; i < 1000; ++i) {
    last = &rig().send(load(0));
  }
  driver().invalidate_range(kContext, NetworkAddress(kGiB), Bytes(4 * kKiB));
  EXPECT_EQ(last->answered, 0);
  rig().settle();
  EXPECT_EQ(last->answered - first.answered, 1000 + 5) << "the fence is one restart";
}

TEST_P(Invalidate, KeepsWhatIsOutsideItsScope) {
  map_napot_pages(2);
  use_new_table(TableMode::kSv39x4, PageSize::k4KiB, driver::ContextId{1});
  map_napot_pages(1);
  driver().map_source(driver::SourceId{9}, driver::ContextId{1});
  const std::array requests{load(0), load(kNapot), load(0, 9)};
  const auto cached = [&] {
    std::vector<bool> hits;
    hits.reserve(requests.size());
    for (const mmu::Request& request : requests) {
      hits.push_back(reads_for(request) == 0);
    }
    return hits;
  };
  EXPECT_EQ(cached(), std::vector({false, false, false}));
  driver().invalidate_range(kContext, NetworkAddress(0), Bytes(4 * kKiB));
  EXPECT_EQ(cached(), std::vector({false, true, true}));
  driver().invalidate_range(kContext, NetworkAddress(0), Bytes(2 * kMiB));
  EXPECT_EQ(cached(), std::vector({false, false, true}));
  driver().invalidate_context(driver::ContextId{1});
  EXPECT_EQ(cached(), std::vector({true, true, false}));
  driver().invalidate_all();
  EXPECT_EQ(cached(), std::vector({false, false, false}));
}

TEST_P(Invalidate, OneSmallRangeDropsEveryCopyOfASuperpage) {
  for (const PageSize size : {PageSize::k64KiB, PageSize::k2MiB, PageSize::k1GiB}) {
    use_new_table(TableMode::kSv48x4);
    const std::uint64_t step = mmu::page_bytes(size).value() / 16;
    map(0, kGiB, size);
    // Many walks find the page at once, from addresses that would index different sets.
    const auto translate_all = [&](std::uint64_t target) {
      std::vector<const Trip*> trips;
      trips.reserve(16);
      for (unsigned i = 0; i < 16; ++i) {
        trips.push_back(&rig().send(load(i * step), i % 2));
      }
      rig().settle();
      for (const Trip* trip : trips) {
        EXPECT_EQ(trip->address, target + trip->request.address.value());
      }
    };
    translate_all(kGiB);
    remap(0, 2 * kGiB);
    driver().invalidate_range(kContext, NetworkAddress(15 * step), Bytes(4 * kKiB));
    translate_all(2 * kGiB);
  }
}

}  // namespace
}  // namespace weft::test
