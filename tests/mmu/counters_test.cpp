// The RTL's counters, beyond the values that a run can reach.
#include "tb/mmu_rtl.hpp"
#include "tests/mmu/rig.hpp"
#include "tests/preset.hpp"

namespace weft::test {
namespace {

/// Each page has a root entry of its own, so that its walk finds no pointer cached.
constexpr std::uint64_t kRootEntry = std::uint64_t{1} << 48U;
constexpr std::array kSizes{PageSize::k4KiB, PageSize::k2MiB, PageSize::k1GiB, PageSize::k512GiB,
                            PageSize::k256TiB};

void cause_every_event(Rig& rig, driver::MmuDriver& driver) {
  driver.invalidate_all();
  rig.send(load(0x100));
  rig.send(load(0x100), 1);
  rig.ask(load(kNapot));
  rig.ask(load(kNapot), 1);
  rig.ask(load(0x100));
  for (std::size_t page = 1; page < kSizes.size(); ++page) {
    rig.ask(load(page * kRootEntry));
  }
  rig.ask(load(8 * kKiB));
  rig.ask(pretranslate(12 * kKiB));
  driver.prefetch({.context = kContext, .base = NetworkAddress(16 * kKiB)});
  driver.wait_for_prefetches();
  rig.settle();
}

TEST(MmuCounters, EachCountsTo48BitsAndWraps) {
  const mmu::Config& config = mmu::named_config("tiny");
  if (!tb::mmu_rtl_is_built(config)) {
    GTEST_SKIP() << "the RTL of tiny is not built";
  }
  Rig rig(tb::make_mmu_rtl(config));
  driver::MmuDriver driver(rig);
  driver::PageTable table(rig, TableMode::kSv57x4, SystemAddress(kGiB), Bytes(kGiB));
  for (std::size_t page = 0; page < kSizes.size(); ++page) {
    table.map(NetworkAddress(page * kRootEntry), SystemAddress(0), kSizes[page]);
  }
  table.map(NetworkAddress(kNapot), SystemAddress(0), PageSize::k64KiB);
  driver.set_context(kContext, {table.root(), TableMode::kSv57x4, PageSize::k2MiB});
  driver.map_source(driver::SourceId{kSource}, kContext);

  expect_counters_of_width(48, {"u_counter_total_q"}, [&] {
    cause_every_event(rig, driver);
    const mmu::Counters counted = driver.capture_and_clear_counters();
    EXPECT_EQ(driver.capture_counters(), mmu::Counters{});
    return Counts(counted.values.begin(), counted.values.end());
  });
}

}  // namespace
}  // namespace weft::test
