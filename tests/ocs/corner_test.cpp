// The schedules that the block streams out.
#include <gmock/gmock.h>

#include "model/circuits/spectra.hpp"
#include "tests/ocs/rig.hpp"

namespace weft::ocs_test {
namespace {

using ::testing::Each;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::SizeIs;

WEFT_OCS_SUITE(OcsCorner);

TEST_P(OcsCorner, AllZerosGiveNoSlotAndNothingToPlay) {
  const Answer answer = solve(problem(filled(config().ports, 0), 3, 5), true);
  EXPECT_FALSE(answer.refused);
  EXPECT_THAT(answer.schedule, Each(IsEmpty()));
  EXPECT_EQ(bus().read(reg::status::kOffset), 0);
  EXPECT_EQ(bus().read(reg::schedules::kOffset), 1);
  EXPECT_EQ(bus().read(reg::plays::kOffset), 0);
}

TEST_P(OcsCorner, OneEntryTakesOneSlot) {
  const UnitSchedule schedule = solve(problem({{0, 0, 0}, {0, 0, 9}, {0, 0, 0}}, 1, 2)).schedule;
  ASSERT_THAT(schedule[0], SizeIs(1));
  EXPECT_EQ(schedule[0][0].duration, Units(9));
  EXPECT_EQ(schedule[0][0].permutation[1], 2);
}

TEST_P(OcsCorner, OnePortIsSharedBetweenTheSwitches) {
  EXPECT_EQ(solve(problem({{10}}, 2, 2)).schedule, UnitSchedule({{slot(5, {0})}, {slot(5, {0})}}));
}

TEST_P(OcsCorner, SwitchesBeyondTheDegreeGetSplits) {
  // The loads go from 110, 0, 0 through 60, 60, 0 and 35, 60, 35 and 52, 53, 35 to 52, 49, 49.
  const Permutation swap{1, 0};
  EXPECT_EQ(
      solve(problem({{0, 100}, {100, 0}}, 3, 10)).schedule,
      UnitSchedule(
          {{slot(25, swap), slot(7, swap)}, {slot(39, swap)}, {slot(25, swap), slot(4, swap)}}));
}

TEST_P(OcsCorner, WithNoDeltaTwoSwitchesEndLevel) {
  EXPECT_EQ(solve(problem({{90, 30}, {30, 90}}, 2, 0)).schedule,
            UnitSchedule({{slot(60, {0, 1})}, {slot(30, {1, 0}), slot(30, {0, 1})}}));
}

TEST_P(OcsCorner, ADeltaFarAboveTheDemandSplitsNothing) {
  EXPECT_EQ(solve(problem({{3, 1}, {1, 3}}, 2, largest())).schedule,
            UnitSchedule({{slot(3, {0, 1})}, {slot(1, {1, 0})}}));
  EXPECT_EQ(solve(problem({{1}}, 3, largest())).schedule, UnitSchedule({{slot(1, {0})}, {}, {}}));
}

TEST_P(OcsCorner, EqualEntriesWasteNothing) {
  const unsigned ports = std::min(config().ports / 3 * 3, 9U);
  const UnitSchedule schedule = solve(problem(filled(ports, 7), 3, 1)).schedule;
  EXPECT_THAT(schedule, Each(SizeIs(ports / 3)));
  EXPECT_THAT(schedule, Each(Each(Field(&UnitSlot::duration, Units(7)))));
}

TEST_P(OcsCorner, TheLargestValuesDoNotWrap) {
  const unsigned ports = std::min(config().ports, 8U);
  EXPECT_THAT(solve(problem(filled(ports, largest()), 1, largest())).schedule[0], SizeIs(ports));
  EXPECT_EQ(bus().read(reg::last_makespan_low::kOffset), 2 * ports * largest());
}

TEST_P(OcsCorner, EmptyRowsCostNothing) {
  const UnitSchedule schedule = solve(problem({{0, 0, 0}, {5, 6, 7}, {0, 0, 0}}, 1, 1)).schedule;
  EXPECT_EQ(ocs::makespan_of(schedule, Units(1)), Units(21));
}

TEST_P(OcsCorner, ADiagonalOfEveryPortIsOnePermutation) {
  Rows rows = filled(config().ports, 0);
  Permutation identity;
  for (unsigned port = 0; port < config().ports; ++port) {
    rows[port][port] = 1 + port;
    identity.push_back(static_cast<std::int16_t>(port));
  }
  EXPECT_EQ(solve(problem(rows)).schedule, UnitSchedule({{slot(config().ports, identity)}}));
}

TEST_P(OcsCorner, EveryKindOfMatrixGetsSoftwareSpectrasScheduleAndWork) {
  tb::Rng rng(1);
  for (const tb::MatrixKind kind : tb::kMatrixKinds) {
    const unsigned ports = std::min(config().ports, kind == tb::MatrixKind::kChain ? 24U : 7U);
    const UnitProblem asked =
        random_problem(rng, kind, ports, config().switches, config().demand_bits);
    const auto [schedule, work] = ocs::spectra(asked, {config().demand_bits, config().slots});
    EXPECT_EQ(solve(asked).schedule, schedule);
    EXPECT_EQ(bus().read(reg::last_phases::kOffset), work.phases);
    EXPECT_EQ(bus().read(reg::last_scans::kOffset), work.scans);
    EXPECT_EQ(bus().read(reg::last_steps::kOffset), work.steps);
  }
}

WEFT_OCS_SUITE(OcsTable, {"tiny"});

TEST_P(OcsTable, EqualizingEndsWhenItIsFull) {
  // The loads end at 85, 86 and 84. With a fourth slot the last switch would take one more unit.
  const Answer answer = solve(problem({{255}}, 3, 0), true);
  EXPECT_EQ(answer.schedule, UnitSchedule({{slot(53, {0}), slot(31, {0}), slot(1, {0})},
                                           {slot(79, {0}), slot(7, {0})},
                                           {slot(64, {0}), slot(16, {0}), slot(4, {0})}}));
  knobs().ticks = 1;
  run(100);
  EXPECT_EQ(bus().read(reg::status::kOffset), 0);
  EXPECT_EQ(bus().read(reg::reconfigurations::kOffset), 8);
}

TEST(OcsSizes, UnusedLanesChangeNeitherScheduleNorCycles) {
  for (const Engine& engine : engines({"fpga", "paper"})) {
    Rig reference(Engine{"fpga"});
    Rig rig(engine);
    tb::Rng rng(2);
    for (const tb::MatrixKind kind : tb::kMatrixKinds) {
      const UnitProblem asked = random_problem(rng, kind, rng.between(2, 8), 4, 20);
      const Answer expected = reference.solve(asked);
      const Answer found = rig.solve(asked);
      EXPECT_EQ(found.schedule, expected.schedule) << engine;
      EXPECT_EQ(found.cycles(), expected.cycles()) << engine;
    }
  }
}

}  // namespace
}  // namespace weft::ocs_test
