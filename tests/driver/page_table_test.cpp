#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <vector>

#include "tests/driver/test_memory.hpp"
#include "tests/refusal.hpp"

namespace weft::driver {
namespace {

using mmu::PageSize;
using mmu::TableMode;
using testing::HasSubstr;

constexpr SystemAddress kArena{0x80000000};

class Sv39Table : public testing::Test {
 protected:
  std::string map(std::uint64_t from, std::uint64_t to, PageSize size) {
    return refusal([&] { table.map(NetworkAddress(from), SystemAddress(to), size); });
  }
  [[nodiscard]] std::uint64_t word(std::uint64_t offset) const {
    return memory.read_word(kArena + Bytes(offset));
  }

  TestMemory memory;
  PageTable table{memory, TableMode::kSv39x4, kArena, Bytes(0x6000)};
};

TEST_F(Sv39Table, WritesTheEntriesThatRiscVDefines) {
  table.map(NetworkAddress(0x1ffc0202000), SystemAddress(0x7000), PageSize::k4KiB,
            Permission::kRead);
  table.map(NetworkAddress(0x1ffc0210000), SystemAddress(0x30000), PageSize::k64KiB);
  EXPECT_EQ(word(0x3ff8), 0x20001001);  // The last of the root's 2,048 entries.
  EXPECT_EQ(word(0x4008), 0x20001401);
  EXPECT_EQ(word(0x5010), 0x1c53);
  EXPECT_EQ(word(0x5080), 0x800000000000e0d7);
  EXPECT_EQ(word(0x50f8), 0x800000000000e0d7);
  EXPECT_EQ(word(0x5100), 0);
}

TEST_F(Sv39Table, ClearsWhatItsArenaHeldBefore) {
  memory.write_word(kArena + Bytes(0x4008), 0xd7);
  ASSERT_EQ(map(0, 0, PageSize::k2MiB), "accepted");
  EXPECT_EQ(table.look_up(NetworkAddress(0x200000)), std::nullopt);
}

TEST_F(Sv39Table, RefusesAPageThatCannotExist) {
  EXPECT_THAT(map(0x1000, 0, PageSize::k64KiB), HasSubstr("network address is 0x1000"));
  EXPECT_THAT(map(0, 0x1000, PageSize::k2MiB), HasSubstr("system address is 0x1000"));
  EXPECT_THAT(map(1ULL << 41U, 0, PageSize::k4KiB), HasSubstr("below 2^41"));
  EXPECT_THAT(map(0, 1ULL << 56U, PageSize::k4KiB), HasSubstr("below 2^56"));
  EXPECT_THAT(map(0, 0, PageSize::k512GiB), HasSubstr("up to 2^30"));
  EXPECT_THAT(refusal([&] { table.unmap(NetworkAddress(0)); }), HasSubstr("no page is mapped"));
}

TEST_F(Sv39Table, StaysInItsArena) {
  ASSERT_EQ(map(0, 0, PageSize::k4KiB), "accepted");
  EXPECT_THAT(map(0x200000, 0, PageSize::k4KiB), HasSubstr("more than its arena"));
  EXPECT_EQ(word(0x4008), 0);
}

struct Page {
  NetworkAddress from;
  Translation to;

  [[nodiscard]] NetworkAddress end() const { return from + mmu::page_bytes(to.page_size); }
  [[nodiscard]] bool overlaps(const Page& other) const {
    return from < other.end() && other.from < end();
  }
};

/// Only a few address bits vary, so that pages of all sizes collide.
Page random_page(std::mt19937_64& random, TableMode mode) {
  constexpr std::uint64_t kVaryingBits = 0x0101'0080'4021'9000;
  const PageSize size = mmu::kPageSizes.at(random() % (root_level(mode) + 2));
  const std::uint64_t page_mask = ~(mmu::page_bytes(size).value() - 1);
  const std::uint64_t mode_mask = (std::uint64_t{1} << (23 + 9 * root_level(mode))) - 1;
  return {NetworkAddress(random() & kVaryingBits & mode_mask & page_mask),
          {SystemAddress(random() >> 8U & page_mask), size, static_cast<Permission>(random() % 2)}};
}

class EveryMode : public testing::TestWithParam<TableMode> {};

TEST_P(EveryMode, AgreesWithAListOfPages) {
  TestMemory memory;
  PageTable table(memory, GetParam(), kArena, Bytes(1U << 30U));
  std::vector<Page> pages;
  std::seed_seq seed{4};
  std::mt19937_64 random(seed);
  for (int i = 0; i < 2000; ++i) {
    const Page page = random_page(random, GetParam());
    const auto other = std::ranges::find_if(pages, [&](auto& p) { return p.overlaps(page); });
    const std::string outcome = refusal(
        [&] { table.map(page.from, page.to.address, page.to.page_size, page.to.permission); });
    if (other == pages.end()) {
      ASSERT_EQ(outcome, "accepted");
      pages.push_back(page);
    } else {
      ASSERT_THAT(outcome, HasSubstr("overlaps"));
      ASSERT_EQ(table.unmap(other->end() - Bytes(1)), other->to.page_size);
      ASSERT_EQ(table.look_up(other->from), std::nullopt);
      pages.erase(other);
    }
    for (const Page& mapped : pages) {
      const Bytes offset(random() % (mapped.end() - mapped.from).value());
      Translation expected = mapped.to;
      expected.address += offset;
      ASSERT_EQ(table.look_up(mapped.from + offset), expected);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(PageTable, EveryMode,
                         testing::Values(TableMode::kSv39x4, TableMode::kSv48x4,
                                         TableMode::kSv57x4));

}  // namespace
}  // namespace weft::driver
