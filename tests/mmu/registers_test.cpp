// The register map, as software sees it.
#include "model/mmu/registers.hpp"

#include <map>

#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

namespace reg = mmu::reg;

constexpr std::uint32_t kStart = reg::maintain::kStart.mask();

/// Gives the command, and clears the flag again.
bool is_refused(Rig& rig, std::uint32_t offset, std::uint32_t value) {
  rig.write(offset, kStart | value);
  const bool refused = reg::status::kCommandRefused.get(rig.read(reg::status::kOffset)) != 0;
  rig.write(reg::status::kOffset, reg::status::kCommandRefused.mask());
  return refused;
}

WEFT_MMU_SUITE(Registers);

TEST_P(Registers, TheBlockReportsItsTypeAndSizes) {
  EXPECT_EQ(rig().read(reg::block_type::kOffset), 0x574d'4d55);
  EXPECT_EQ(driver().config(), config());
}

TEST_P(Registers, OnlyTheListedBitsCanBeWritten) {
  const std::map<std::uint32_t, std::uint32_t> writable{
      {0x40, 0x3},         {0x48, 0x01ff'03ff}, {0x50, 0xffff'f000}, {0x54, 0x01ff'ffff},
      {0x58, 0x00ff'0373}, {0x60, 0xffff'f000}, {0x64, 0x01ff'ffff}, {0x68, 0xffff'ffff},
      {0x6c, 0xffff'ffff}, {0x70, 0x07ff'ffff}, {0x94, 0x1},         {0xa0, 0x00ff'03ff}};
  Rig fresh(make_port(GetParam()));
  for (std::uint32_t offset = 0; offset < 512; offset += 4) {
    const std::uint32_t before = fresh.read(offset);
    EXPECT_TRUE(offset < 0x28 || before == 0) << "offset " << offset << " after reset";
    fresh.write(offset, ~0U);
    EXPECT_EQ(fresh.read(offset), writable.contains(offset) ? writable.at(offset) : before)
        << "offset " << offset;
    fresh.write(reg::status::kOffset, ~0U);
  }
}

TEST_P(Registers, StrobesAreHonouredAndLowAddressBitsIgnored) {
  rig().write(reg::prefetch_stride::kOffset + 1, 0x1122'3344);
  rig().write(reg::prefetch_stride::kOffset + 2, 0xaabb'ccdd, 0b0101);
  EXPECT_EQ(rig().read(reg::prefetch_stride::kOffset + 3), 0x11bb'33dd);

  rig().write(reg::maintain::kOffset, kStart, 0b0111);
  EXPECT_EQ(rig().read(reg::status::kOffset), 0);
  rig().write(reg::maintain::kOffset, kStart, 0b1000);
  EXPECT_EQ(rig().read(reg::status::kOffset), reg::status::kMaintainBusy.mask());
}

TEST_P(Registers, ACommandForAContextOrSizeThatDoesNotExistIsRefusedAndDoesNothing) {
  map_pages(1);
  rig().ask(load(0));
  const std::uint32_t context = reg::maintain::kContextId.put(config().contexts);
  EXPECT_TRUE(is_refused(rig(), reg::source_map::kOffset,
                         context | reg::source_map::kEnable.mask() | kSource));
  EXPECT_TRUE(is_refused(rig(), reg::maintain::kOffset, context));
  EXPECT_TRUE(is_refused(rig(), reg::maintain::kOffset, reg::maintain::kSize.put(6)));
  EXPECT_TRUE(is_refused(rig(), reg::prefetch::kOffset, context | 1U));
  EXPECT_TRUE(is_refused(rig(), reg::prefetch::kOffset, reg::prefetch::kSize.put(7) | 1U));
  EXPECT_TRUE(is_refused(rig(), reg::prefetch::kOffset, 0));
  EXPECT_TRUE(is_refused(rig(), reg::inspect::kOffset, context | kSource));
  EXPECT_EQ(rig().read(reg::inspected::kOffset), 0);
  rig().settle();
  EXPECT_TRUE(hits_l1(load(0)));
  EXPECT_EQ(count(Counter::kPrefetches), 0);
  EXPECT_EQ(rig().read(reg::status::kOffset), 0);
}

TEST_P(Registers, ACommandIsRefusedWhileItsUnitHasNoRoom) {
  rig().knobs().hold_replies = true;
  rig().send(load(0));
  rig().run(300);
  EXPECT_FALSE(is_refused(rig(), reg::maintain::kOffset, 0));
  EXPECT_TRUE(is_refused(rig(), reg::maintain::kOffset, 0));

  for (unsigned i = 0; i < 5; ++i) {
    EXPECT_FALSE(is_refused(rig(), reg::prefetch::kOffset, 2)) << "one is active, and four wait";
  }
  EXPECT_TRUE(is_refused(rig(), reg::prefetch::kOffset, 2));
  EXPECT_EQ(rig().read(reg::status::kOffset), 0b111);

  rig().knobs().hold_replies = false;
  rig().settle();
  EXPECT_EQ(rig().read(reg::status::kOffset), 0);
  EXPECT_EQ(count(Counter::kPrefetches), 10);
}

TEST_P(Registers, ContextsAndSourcesReadBackAsTheyWereSet) {
  const auto id = [&](unsigned n) { return static_cast<driver::ContextId>(n % config().contexts); };
  const auto context_of = [](unsigned n) {
    return driver::Context{SystemAddress(std::uint64_t{1} << (14 + n)),
                           static_cast<TableMode>(n % 4), mmu::kPageSizes[n % 6]};
  };
  EXPECT_EQ(driver().context(id(1)), driver::Context{});
  for (unsigned n = 0; n < mmu::kSystemAddressBits - 14; ++n) {
    driver().set_context(id(n), context_of(n));
    EXPECT_EQ(driver().context(id(n)), context_of(n));
    EXPECT_TRUE(n == 0 || driver().context(id(n - 1)) == context_of(n - 1));
  }
  for (unsigned bit = 0; bit < 10; ++bit) {
    const auto source = static_cast<driver::SourceId>(1U << bit);
    EXPECT_EQ(driver().source(source), std::nullopt);
    driver().map_source(source, id(5 * bit + 1));
    EXPECT_EQ(driver().source(source), id(5 * bit + 1));
  }
  driver().unmap_source(driver::SourceId{kSource});
  EXPECT_EQ(driver().source(driver::SourceId{kSource}), std::nullopt);
}

TEST_P(Registers, AnInspectionHoldsAndShowsAContextThatIsStillBeingSet) {
  constexpr std::uint32_t kSetContext = reg::maintain::kOperation.put(3);
  rig().knobs().hold_replies = true;
  rig().send(load(0));
  rig().run(300);
  const driver::Context before = driver().context(kContext);
  const std::uint32_t shown = rig().read(reg::inspected::kOffset);
  EXPECT_EQ(before.root, table().root());

  rig().write(reg::maintain_address_low::kOffset, 0x7000);
  rig().write(reg::maintain_address_high::kOffset, 1U << 24U);
  EXPECT_FALSE(
      is_refused(rig(), reg::maintain::kOffset, kSetContext | reg::maintain::kMode.put(1)));
  EXPECT_TRUE(is_refused(rig(), reg::maintain::kOffset, kSetContext | reg::maintain::kMode.put(2)));
  rig().write(reg::inspect::kOffset, kSource);
  EXPECT_EQ(rig().read(reg::inspected::kOffset), shown);
  EXPECT_EQ(driver().context(kContext),
            (driver::Context{SystemAddress(0x4000), TableMode::kSv39x4}));
}

TEST_P(Registers, CapturingAndClearingUnderTrafficLosesNoEvent) {
  constexpr unsigned kRequests = 1000;
  map_napot_pages(1);
  for (unsigned station = 0; station < config().stations; ++station) {
    rig().ask(load(0), station);
  }
  for (unsigned i = 0; i < kRequests * config().stations; ++i) {
    rig().send(load(0), i % config().stations);
  }
  std::uint64_t hits = 0;
  for (unsigned i = 0; i < 4; ++i) {
    rig().run(60);
    const std::uint64_t more = driver().capture_and_clear_counters()[Counter::kL1Hits];
    EXPECT_GT(more, 0);
    hits += more;
  }
  const std::uint32_t shown = rig().read(reg::counter_low::kOffset);
  rig().settle();
  EXPECT_EQ(rig().read(reg::counter_low::kOffset), shown) << "it holds until the next capture";
  EXPECT_EQ(hits + count(Counter::kL1Hits), kRequests * config().stations);
}

}  // namespace
}  // namespace weft::test
