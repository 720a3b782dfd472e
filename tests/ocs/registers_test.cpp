// What each register holds, bit by bit.
#include <gmock/gmock.h>

#include <map>

#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

/// Those that are not 0.
std::map<std::uint32_t, std::uint32_t> read_window(Rig& rig) {
  std::map<std::uint32_t, std::uint32_t> words;
  for (std::uint32_t offset = 0; offset < 512; offset += 4) {
    if (const std::uint32_t word = rig.bus().read(offset); word != 0) {
      words[offset] = word;
    }
  }
  return words;
}

WEFT_OCS_SUITE(OcsRegisters);

TEST_P(OcsRegisters, AfterResetOnlyTheBlocksIdentityIsSet) {
  const ocs::Config& sizes = config();
  EXPECT_EQ(read_window(*this),
            (std::map<std::uint32_t, std::uint32_t>{
                {0x00, 0x574f'4353},
                {0x04, 0x0001'0001},
                {0x08, sizes.switches << 16U | sizes.ports},
                {0x0c, sizes.link_bits << 24U | sizes.demand_bits << 16U | sizes.slots},
                {0x10, sizes.crossbar << 8U | sizes.schedules}}));
}

TEST_P(OcsRegisters, EachBitOfTheSetupAndOfDeltaHoldsItsOwnValue) {
  for (unsigned bit = 0; bit < 32; ++bit) {
    bus().write(reg::setup::kOffset, 1U << bit);
    bus().write(reg::delta::kOffset, ~(1U << bit));
    EXPECT_EQ(bus().read(reg::setup::kOffset), 1U << bit & 0x0f03'ffffU);
    EXPECT_EQ(bus().read(reg::delta::kOffset), ~(1U << bit));
  }
}

TEST_P(OcsRegisters, OtherWritesChangeNothing) {
  solve(problem(Rows(3, {9, 9, 1}), 2, 1), true);
  tick();
  replay(1, true);
  const auto before = read_window(*this);
  for (std::uint32_t offset = 0; offset < 512; offset += 4) {
    if (offset != reg::setup::kOffset && offset != reg::delta::kOffset) {
      bus().write(offset, offset == reg::command::kOffset ? ~3U : ~0U);
    }
  }
  EXPECT_EQ(read_window(*this), before);
}

}  // namespace
}  // namespace weft::ocs_test
