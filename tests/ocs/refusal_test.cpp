// Matrices that the block refuses.
#include <gmock/gmock.h>

#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using reg::status::kBadShape;
using reg::status::kBadSwitches;
using reg::status::kBadTable;
using reg::status::kOverflow;

/// Also that nothing plays, that the bits stay until they are cleared, and that the block goes on.
void expect_refusal(Rig& rig, unsigned switches, std::uint64_t delta, const Rows& rows,
                    std::uint32_t bits) {
  const std::uint32_t before = rig.bus().read(reg::refusals::kOffset);
  rig.knobs().ticks = 1;
  rig.set_up(switches, delta, true);
  rig.send(rows);
  const Answer answer = rig.collect();
  EXPECT_TRUE(answer.refused);
  EXPECT_EQ(answer.beats.size(), 1);
  rig.run(10);
  EXPECT_EQ(rig.bus().read(reg::plays::kOffset), 0);
  EXPECT_EQ(rig.bus().read(reg::refusals::kOffset), before + 1);
  EXPECT_EQ(rig.bus().read(reg::last_makespan_low::kOffset), 0);

  rig.knobs().table = 0;
  EXPECT_EQ(rig.solve(problem({{7}})).schedule, UnitSchedule({{slot(7, {0})}}));
  rig.bus().write(reg::status::kOffset, ~bits);
  EXPECT_EQ(rig.bus().read(reg::status::kOffset), bits);
  rig.bus().write(reg::status::kOffset, bits);
  EXPECT_EQ(rig.bus().read(reg::status::kOffset), 0);
}

WEFT_OCS_SUITE(OcsRefusal);

TEST_P(OcsRefusal, AnEntryThatDoesNotFitOverflows) {
  expect_refusal(*this, 1, 0, {{1, largest() + 1}, {1, 1}}, kOverflow.mask());
  expect_refusal(*this, 1, 0, {{1, 1}, {1, 1U << 31U}}, kOverflow.mask());
}

TEST_P(OcsRefusal, ADeltaThatDoesNotFitOverflows) {
  expect_refusal(*this, 1, largest() + 1, {{1}}, kOverflow.mask());
}

TEST_P(OcsRefusal, TooManyRowsAreABadShape) {
  for (const unsigned rows : {config().ports + 1, 4 * std::bit_ceil(config().ports) + 1}) {
    expect_refusal(*this, 1, 0, Rows(rows, {1}), kBadShape.mask());
  }
}

TEST_P(OcsRefusal, DemandBeyondTheLastRowsColumnIsABadShape) {
  expect_refusal(*this, 1, 0, {{1, 1, 1}, {1, 1}}, kBadShape.mask());
  Rows rows{std::vector<std::uint32_t>(config().ports)};
  rows[0].back() = 1;
  expect_refusal(*this, 1, 0, rows, kBadShape.mask());
}

TEST_P(OcsRefusal, NoSwitchOrTooManyAreBad) {
  for (const unsigned switches : {0U, config().switches + 1, 0x8001U}) {
    expect_refusal(*this, switches, 0, {{1}}, kBadSwitches.mask());
  }
}

TEST_P(OcsRefusal, ATableBeyondTheLastIsBad) {
  for (unsigned table = config().schedules; table < 16; ++table) {
    knobs().table = table;
    expect_refusal(*this, 1, 0, {{1}}, kBadTable.mask());
  }
}

TEST_P(OcsRefusal, EveryReasonIsReported) {
  knobs().table = config().schedules;
  expect_refusal(*this, 0, 0, {{1, largest() + 1}},
                 masks(kOverflow, kBadShape, kBadSwitches, kBadTable));
}

TEST_P(OcsRefusal, ARefusalOutlastsAClearInItsCycleButNoLaterOne) {
  // A write that is offered in one cycle executes in the next.
  for (const unsigned head_start : {1, 0}) {
    knobs().takes_beats = false;
    submit(problem({{1}}, 0));
    run_until([this] { return out().schedule_valid; });
    bus().write(reg::status::kOffset, kBadSwitches.mask());
    run(head_start);
    knobs().takes_beats = true;
    collect();
    EXPECT_EQ(kBadSwitches.get(bus().read(reg::status::kOffset)), head_start);
  }
}

TEST_P(OcsRefusal, ItLeavesTheScheduleThatWaitsAlone) {
  solve(problem({{4}}), true);
  tick();
  solve(problem({{0, 6}, {6, 0}}), true);
  EXPECT_TRUE(solve(problem({{1, 1}, {1, largest() + 1}}), true).refused);
  knobs().ticks = 1;
  run_until([this] { return out().switches[0].destinations[0] == 1; });
  EXPECT_EQ(out().switches[0].remaining, Units(6));
}

}  // namespace
}  // namespace weft::ocs_test
