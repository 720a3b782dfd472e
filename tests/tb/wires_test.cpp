#include "tb/wires.hpp"

#include <gtest/gtest.h>

#include <array>

namespace weft::tb {
namespace {

TEST(Wires, AnElementSpansUpToThreeWordsAndLeavesItsNeighbours) {
  std::array<std::uint32_t, 6> words{};
  set_element<57>(words, 1, ~std::uint64_t{0});  // Bits 57 to 113.
  EXPECT_EQ(words, (std::array<std::uint32_t, 6>{0, 0xfe000000, 0xffffffff, 0x3ffff, 0, 0}));

  set_element<57>(words, 1, 0x123456789abcdef);
  EXPECT_EQ(element<57>(words, 0), 0);
  EXPECT_EQ(element<57>(words, 1), 0x123456789abcdef);
  EXPECT_EQ(element<57>(words, 2), 0);
}

TEST(Wires, ANarrowArrayIsOneInteger) {
  std::uint8_t wires = 0xff;
  set_element<2>(wires, 2, 1);
  EXPECT_EQ(wires, 0b11'01'11'11);
  EXPECT_EQ(element<2>(wires, 2), 1);
}

}  // namespace
}  // namespace weft::tb
