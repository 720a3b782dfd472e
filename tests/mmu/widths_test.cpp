// Addresses that are narrower than the ports. The random runs of odd sizes hold the RTL to this.
#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "model/mmu/registers.hpp"
#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

class Widths : public ::testing::Test {
 protected:
  static constexpr std::uint64_t kNpaEnd = std::uint64_t{1} << 33U;
  static constexpr std::uint64_t kSpaEnd = std::uint64_t{1} << 40U;

  Widths() {
    driver.set_context(kContext, {table.root(), table.mode()});
    driver.map_source(driver::SourceId{kSource}, kContext);
  }

  static mmu::Config narrow() {
    mmu::Config config = mmu::named_config("tiny");
    config.npa_bits = 33;
    config.spa_bits = 40;
    return config;
  }
  void map(std::uint64_t from, std::uint64_t to, PageSize size = PageSize::k4KiB) {
    table.map(NetworkAddress(from), SystemAddress(to), size);
  }

  Rig rig{mmu::make_model(narrow())};
  driver::MmuDriver driver{rig};
  driver::PageTable table{rig, TableMode::kSv57x4, SystemAddress(kGiB), Bytes(kGiB)};
};

TEST_F(Widths, TheBlockReportsThemAndTheDriverKeepsToThem) {
  EXPECT_EQ(driver.config(), narrow());
  EXPECT_THROW(driver.set_context(kContext, {SystemAddress(kSpaEnd)}), BadInput);
  EXPECT_THROW(driver.invalidate_range(kContext, NetworkAddress(kNpaEnd - 1), Bytes(2)), BadInput);
  EXPECT_THROW(driver.prefetch({kContext, NetworkAddress(kNpaEnd)}), BadInput);
}

TEST_F(Widths, AnAddressThatIsTooWideFaultsEvenInsideACachedPage) {
  map(0, kSpaEnd / 2, PageSize::k512GiB);
  EXPECT_EQ(rig.ask(load(kNpaEnd - 4)).address, kSpaEnd / 2 + kNpaEnd - 4);
  const Trip& trip = rig.ask(load(kNpaEnd + 8));
  EXPECT_EQ(trip.status, Status::kPageFault);
  EXPECT_EQ(trip.latency(), narrow().l1_latency_cycles);
  EXPECT_EQ(driver.latched_fault(),
            (driver::Fault{NetworkAddress(8), Status::kPageFault, driver::SourceId{kSource}}));
  EXPECT_EQ(rig.ask(load(kNpaEnd, 9)).status, Status::kRefused);
}

TEST_F(Widths, AnEntryThatPointsBeyondThemIsAnAccessFault) {
  map(0, kSpaEnd - 4 * kKiB);
  map(4 * kKiB, kSpaEnd);
  EXPECT_EQ(rig.ask(load(0xffc)).address, kSpaEnd - 4);
  EXPECT_EQ(rig.ask(load(4 * kKiB)).status, Status::kAccessFault);

  const std::uint64_t pointer = rig.read_word(table.root());
  constexpr std::uint64_t kLeafAtZero = 0xd7;
  for (const std::uint64_t word : {pointer | kSpaEnd >> 2U, kLeafAtZero}) {
    rig.write_word(table.root(), word);
    driver.invalidate_all();
    EXPECT_EQ(rig.ask(load(0)).status, Status::kAccessFault);
    EXPECT_EQ(rig.table_reads().back(), table.root().value());
  }
}

TEST_F(Widths, APrefetchWrapsAndARangeIgnoresHighBits) {
  map(0, kMiB);
  driver.prefetch({kContext, NetworkAddress(kNpaEnd - 4 * kKiB), Bytes(4 * kKiB), 2, 0b1});
  rig.settle();
  table.unmap(NetworkAddress(0));
  EXPECT_EQ(rig.ask(load(0)).address, kMiB);

  rig.write(mmu::reg::maintain_address_low::kOffset, 0);
  rig.write(mmu::reg::maintain_address_high::kOffset, kNpaEnd >> 32U);
  rig.write(mmu::reg::maintain::kOffset,
            mmu::reg::maintain::kOperation.put(2) | mmu::reg::maintain::kStart.mask());
  rig.settle();
  EXPECT_EQ(rig.ask(load(0)).status, Status::kPageFault);
}

}  // namespace
}  // namespace weft::test
