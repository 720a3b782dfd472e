// Cycle counts that are worked out from docs/blocks/ocs-timing.md, with T = 7.
#include <gmock/gmock.h>

#include "model/ocs/model.hpp"
#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using ::testing::ElementsAre;

constexpr unsigned kRoundEnd = 7 + 5;
constexpr unsigned kRefine = 7 + 12;

constexpr unsigned load(unsigned rows, unsigned rounds) { return rows + 7 + rows - rounds; }
/// A phase whose steps end before its offsets are found.
constexpr unsigned phase(unsigned last_scan, unsigned free_rows) {
  return last_scan + 9 + free_rows + 7 + 4 + 1;
}
constexpr unsigned place(unsigned switches) { return switches + 2; }
constexpr unsigned try_split(unsigned switches, unsigned slots) { return switches + 6 + slots; }
constexpr unsigned output(unsigned beats) { return 5 * beats + 1; }

WEFT_OCS_SUITE(OcsTiming);

TEST_P(OcsTiming, NoDemandTakesOneTry) {
  EXPECT_EQ(solve(problem(filled(3, 0), 2)).cycles(), load(3, 0) + try_split(2, 0) + output(1));
}

TEST_P(OcsTiming, ARefusalGoesStraightToTheOutput) {
  EXPECT_EQ(solve(problem(filled(3, 1), 0)).cycles(), 3 + 7 + output(1));
}

TEST_P(OcsTiming, OneEntryTakes83Cycles) {
  static_assert(load(1, 1) + phase(0, 1) + kRoundEnd + kRefine + place(1) + try_split(1, 1) +
                    output(2) ==
                83);
  EXPECT_EQ(solve(problem({{5}})).cycles(), 83);
  EXPECT_EQ(bus().read(reg::last_cycles::kOffset), 83);
}

TEST_P(OcsTiming, ASplitCostsATryAndABeat) {
  EXPECT_EQ(solve(problem({{10}}, 2, 2)).cycles(), load(1, 1) + phase(0, 1) + kRoundEnd + kRefine +
                                                       place(2) + 2 * try_split(2, 1) + output(3));
  EXPECT_EQ(bus().read(reg::last_splits::kOffset), 1);
}

TEST_P(OcsTiming, ADiagonalIsMatchedInOnePhase) {
  EXPECT_EQ(
      solve(problem({{5, 0, 0}, {0, 3, 0}, {0, 0, 4}})).cycles(),
      load(3, 1) + phase(2, 3) + kRoundEnd + kRefine + place(1) + try_split(1, 1) + output(2));
}

// Both columns first lead to row 0, and column 0 wins. In the second phase row 1 makes column 0
// dirty from cycle 7, and the scan of row 0 then finds a path of two steps.
TEST_P(OcsTiming, ALostClaimCostsAPhase) {
  const Answer answer = solve(problem({{4, 3}, {2, 0}}, 2, 1));
  EXPECT_EQ(answer.schedule, UnitSchedule({{slot(4, {0, 1})}, {slot(3, {1, 0})}}));
  EXPECT_EQ(answer.cycles(), load(2, 2) + phase(1, 2) + phase(7, 1) + kRoundEnd + phase(1, 2) +
                                 kRoundEnd + kRefine + kRefine + 1 + 2 * place(2) +
                                 try_split(2, 1) + output(3));
  EXPECT_EQ(bus().read(reg::last_rounds::kOffset), 2);
  EXPECT_EQ(bus().read(reg::last_phases::kOffset), 3);
  EXPECT_EQ(bus().read(reg::last_scans::kOffset), 6);
  EXPECT_EQ(bus().read(reg::last_steps::kOffset), 5);
}

TEST_P(OcsTiming, EachBeatComesFiveCyclesAfterTheLastWasTaken) {
  knobs().takes_beats = false;
  submit(problem({{10}}, 2, 2));
  run_until([this] { return out().schedule_valid; });
  const std::uint64_t offered = now();
  run(30);
  knobs().takes_beats = true;
  EXPECT_THAT(collect().beats, ElementsAre(offered + 30, offered + 35, offered + 40));
  EXPECT_TRUE(out().demand_ready);
}

TEST_P(OcsTiming, IdleRisesAfterEightQuietCycles) {
  const auto wait_for_idle = [this] {
    const std::uint64_t first_quiet = now();
    run_until([this] { return out().idle; });
    return now() - first_quiet;
  };
  EXPECT_EQ(wait_for_idle(), 8);
  solve(problem({{5}}));
  EXPECT_EQ(wait_for_idle(), 8);
  bus().read(reg::status::kOffset);
  EXPECT_EQ(wait_for_idle(), 8);
  knobs().ticks = 1;
  run(1);
  knobs().ticks = 0;
  EXPECT_EQ(wait_for_idle(), 8);
  reset();
  EXPECT_EQ(wait_for_idle(), 8);
}

TEST(OcsTreeDepth, GrowsBeyond128Ports) {
  const auto cycles = [](unsigned ports) {
    return Rig(ocs::make_model({ports, 1, ports, 8, 1})).solve(problem({{5}})).cycles();
  };
  // The tree is passed in the phase, at the round's end, and in refining.
  EXPECT_THAT((std::array{cycles(128), cycles(129), cycles(256), cycles(257)}),
              ElementsAre(83, 86, 86, 89));
}

}  // namespace
}  // namespace weft::ocs_test
