// Cycle counts that are worked out from docs/blocks/ocs-timing.md.
#include <gmock/gmock.h>

#include <array>

#include "model/ocs/model.hpp"
#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using ::testing::ElementsAre;

constexpr unsigned kRoundEnd = 15;
constexpr unsigned kRefine = 19;

constexpr unsigned load(unsigned rows, unsigned rounds) { return rows + 7 + rows - rounds; }
constexpr unsigned auction(unsigned last_bid) { return last_bid + 22; }
/// With one free row, whose path has so many steps.
constexpr unsigned phase(unsigned last_scan, unsigned steps) {
  return last_scan + 9 + 8 + steps + 1;
}
constexpr unsigned place(unsigned switches) { return switches + 2; }
constexpr unsigned try_split(unsigned switches, unsigned slots) { return switches + 6 + slots; }
constexpr unsigned output(unsigned beats) { return 5 * beats + 1; }

/// Phases, scans and steps.
std::array<std::uint32_t, 3> work(Rig& rig) {
  return {rig.bus().read(reg::last_phases::kOffset), rig.bus().read(reg::last_scans::kOffset),
          rig.bus().read(reg::last_steps::kOffset)};
}

/// Three rounds on one switch, each as long as the first, without their auctions and phases.
constexpr unsigned kThreeRounds =
    load(3, 3) + 3 * (kRoundEnd + kRefine + place(1)) + try_split(1, 3) + output(4);

WEFT_OCS_SUITE(OcsTiming);

TEST_P(OcsTiming, NoDemandTakesOneTry) {
  EXPECT_EQ(solve(problem(filled(3, 0), 2)).cycles(), load(3, 0) + try_split(2, 0) + output(1));
}

TEST_P(OcsTiming, ARefusalGoesStraightToTheOutput) {
  EXPECT_EQ(solve(problem(filled(3, 1), 0)).cycles(), 3 + 7 + output(1));
}

TEST_P(OcsTiming, OneEntryTakes86Cycles) {
  static_assert(
      load(1, 1) + auction(0) + kRoundEnd + kRefine + place(1) + try_split(1, 1) + output(2) == 86);
  EXPECT_EQ(solve(problem({{5}})).cycles(), 86);
  EXPECT_EQ(bus().read(reg::last_cycles::kOffset), 86);
  EXPECT_THAT(work(*this), ElementsAre(0, 1, 0));
}

TEST_P(OcsTiming, ASplitCostsATryAndABeat) {
  EXPECT_EQ(solve(problem({{10}}, 2, 2)).cycles(), load(1, 1) + auction(0) + kRoundEnd + kRefine +
                                                       place(2) + 2 * try_split(2, 1) + output(3));
  EXPECT_EQ(bus().read(reg::last_splits::kOffset), 1);
}

TEST_P(OcsTiming, ADiagonalNeedsOneBidForEachRow) {
  EXPECT_EQ(solve(problem({{5, 0, 0}, {0, 3, 0}, {0, 0, 4}})).cycles(),
            load(3, 1) + auction(2) + kRoundEnd + kRefine + place(1) + try_split(1, 1) + output(2));
  EXPECT_THAT(work(*this), ElementsAre(0, 3, 0));
}

// Both rows bid for column 0, one with an amount of 1 and the other of 2. The first of them loses
// in the bid of cycle 1, whether it had the column or not, and takes column 1 in cycle 21.
TEST_P(OcsTiming, ALoserBidsAgainAfterTwentyCycles) {
  for (const Rows& rows : {Rows{{4, 3}, {2, 0}}, Rows{{2, 0}, {4, 3}}}) {
    const Answer answer = solve(problem(rows, 2, 1));
    const Permutation heaviest = rows[0][0] == 4 ? Permutation{1, 0} : Permutation{0, 1};
    EXPECT_EQ(answer.schedule,
              UnitSchedule({{slot(4, {heaviest[1], heaviest[0]})}, {slot(3, heaviest)}}));
    EXPECT_EQ(answer.cycles(), load(2, 2) + auction(21) + auction(1) + 2 * kRoundEnd + 2 * kRefine +
                                   1 + 2 * place(2) + try_split(2, 1) + output(3));
    EXPECT_EQ(bus().read(reg::last_rounds::kOffset), 2);
    EXPECT_THAT(work(*this), ElementsAre(0, 5, 0));
  }
}

// In the second round rows 1 and 2 both bid 0 for column 0. The later takes it, and in cycle 22
// row 1 prefers the free column 2, though 0 XOR 1 is less than 2 XOR 1.
TEST_P(OcsTiming, AnEqualAmountWinsAndThenAFreeColumnDoes) {
  for (const std::uint32_t entry : {1U, largest()}) {
    const Answer answer = solve(problem(filled(3, entry)));
    EXPECT_EQ(
        answer.schedule,
        UnitSchedule({{slot(entry, {0, 1, 2}), slot(entry, {1, 2, 0}), slot(entry, {2, 0, 1})}}));
    EXPECT_EQ(answer.cycles(), kThreeRounds + auction(2) + auction(22) + auction(2));
    EXPECT_THAT(work(*this), ElementsAre(0, 10, 0));
  }
}

// Rows 2, 0, 2 and 0 take column 0 in cycles 2, 22, 42 and 62, and no price moves. The auction has
// closed in cycle 49, so row 2 stays free. Its scan makes columns 0 and 1 dirty from cycle 7, and
// it then takes column 2 in one step. The other rounds go as those of equal entries.
TEST_P(OcsTiming, APhaseEndsAPriceWar) {
  const Answer answer = solve(problem(Rows(3, {9, 9, 1})));
  EXPECT_EQ(answer.schedule,
            UnitSchedule({{slot(9, {0, 1, 2}), slot(9, {1, 2, 0}), slot(9, {2, 0, 1})}}));
  EXPECT_EQ(answer.cycles(), kThreeRounds + auction(62) + phase(8, 1) + auction(22) + auction(2));
  EXPECT_THAT(work(*this), ElementsAre(1, 6 + 3 + 4 + 3, 1));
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

WEFT_OCS_SUITE(OcsWideTiming, {"fpga", "paper"});

TEST_P(OcsWideTiming, EqualEntriesGoByXorAndNoBidIsLost) {
  constexpr unsigned kPorts = 16;
  UnitSchedule expected(1);
  for (unsigned round = 0; round < kPorts; ++round) {
    Permutation& permutation = expected[0].emplace_back(slot(7, {})).permutation;
    for (unsigned row = 0; row < kPorts; ++row) {
      permutation.push_back(static_cast<std::int16_t>(row ^ round));
    }
  }
  const Answer answer = solve(problem(filled(kPorts, 7)));
  EXPECT_EQ(answer.schedule, expected);
  EXPECT_EQ(answer.cycles(), load(kPorts, kPorts) +
                                 kPorts * (auction(kPorts - 1) + kRoundEnd + kRefine + place(1)) +
                                 try_split(1, kPorts) + output(kPorts + 1));
  EXPECT_THAT(work(*this), ElementsAre(0, kPorts * kPorts, 0));
}

TEST(OcsSizes, NoCountOfCyclesDependsOnPorts) {
  for (const unsigned ports : {1, 128, 129, 512}) {
    EXPECT_EQ(Rig(ocs::make_model({ports, 1, ports, 8, 1})).solve(problem({{5}})).cycles(), 86);
  }
}

}  // namespace
}  // namespace weft::ocs_test
