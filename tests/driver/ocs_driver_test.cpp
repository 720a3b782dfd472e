#include "sw/driver/ocs_driver.hpp"

#include <gmock/gmock.h>

#include <map>

#include "model/ocs/model.hpp"
#include "model/ocs/registers.hpp"
#include "sw/experiments/ocs_host.hpp"
#include "tests/refusal.hpp"

namespace weft::driver {
namespace {

using ocs::Units;
using testing::HasSubstr;
namespace reg = ocs::reg;

constexpr ocs::Config kConfig{.ports = 5,
                              .switches = 3,
                              .slots = 7,
                              .demand_bits = 31,
                              .link_bits = 4,
                              .schedules = 6,
                              .crossbar = 0};

struct PlainRegisters : RegisterBus {
  std::uint32_t read(std::uint32_t offset) override { return words[offset]; }
  void write(std::uint32_t offset, std::uint32_t value) override { words[offset] = value; }

  std::map<std::uint32_t, std::uint32_t> words{{reg::block_type::kOffset, reg::block_type::kFixed},
                                               {reg::version::kOffset, reg::version::kFixed}};
};

ocs::Matrix<Units> filled(unsigned ports, std::uint64_t entry) {
  ocs::Matrix<Units> demand(ports);
  std::ranges::fill(demand.entries(), Units(entry));
  return demand;
}

class OcsDriverTest : public testing::Test {
 protected:
  std::unique_ptr<ocs::Port> block_ = ocs::make_model(kConfig);
  Timeline timeline_;
  experiments::OcsHost host_{*block_, timeline_};
  OcsDriver& driver_ = host_.driver();
};

TEST(OcsDriver, RefusesAnotherBlockOrVersion) {
  PlainRegisters bus;
  const auto outcome = [&] { return refusal<CheckFailed>([&] { const OcsDriver driver(bus); }); };
  bus.words[reg::version::kOffset] += 1;
  EXPECT_EQ(outcome(), "accepted");
  bus.words[reg::version::kOffset] += 1U << 16U;
  EXPECT_THAT(outcome(), HasSubstr("major version is 2"));
  bus.words[reg::block_type::kOffset] = 0;
  EXPECT_THAT(outcome(), HasSubstr("type word"));
}

TEST(OcsDriver, ClearsOnlyTheErrorsThatItSaw) {
  PlainRegisters bus;
  bus.words[reg::status::kOffset] = masks(reg::status::kBadShape, reg::status::kPlaying);
  EXPECT_EQ(OcsDriver(bus).take_errors(), OcsErrors{.bad_shape = true});
  EXPECT_EQ(bus.words[reg::status::kOffset], reg::status::kBadShape.mask());
}

TEST_F(OcsDriverTest, ReadsTheSizes) { EXPECT_EQ(driver_.config(), kConfig); }

TEST_F(OcsDriverTest, RefusesASetupThatDoesNotFitAndKeepsTheOldOne) {
  driver_.set_up({.switches = 1, .delta = Units(3)});
  EXPECT_THAT(refusal([&] { driver_.set_up({.switches = 0}); }), HasSubstr("allowed: 1 to 3"));
  EXPECT_THAT(refusal([&] { driver_.set_up({.switches = 4}); }), HasSubstr("allowed: 1 to 3"));
  EXPECT_THAT(refusal([&] { driver_.set_up({.switches = 2, .delta = Units(1U << 31U)}); }),
              HasSubstr("allowed: 0 to 2147483647"));
  EXPECT_THAT(refusal([&] { driver_.set_up({.switches = 2, .table = 6}); }),
              HasSubstr("the table is 6; allowed: 0 to 5"));
  host_.solve(filled(2, 10), 1);
  EXPECT_EQ(driver_.last_solve().makespan, Units(26));
}

TEST_F(OcsDriverTest, ReadsWhatTheLastSolveTook) {
  constexpr std::uint64_t kLargest = (1U << 31U) - 1;
  driver_.set_up({.switches = 1, .delta = Units(kLargest)});
  const Cycles cycles = host_.solve(filled(5, kLargest), 1).cycles;
  const OcsSolve solve = driver_.last_solve();
  EXPECT_EQ(solve.makespan, Units(10 * kLargest));
  EXPECT_EQ(solve.cycles, cycles);
  EXPECT_EQ(solve.rounds, 5);
  EXPECT_EQ(solve.splits, 0);

  // `OcsTiming.APhaseEndsAPriceWar` works this one out.
  ocs::Matrix<Units> war = filled(3, 9);
  war.at(0, 2) = war.at(1, 2) = war.at(2, 2) = Units(1);
  host_.solve(war, 1);
  EXPECT_EQ(driver_.last_solve().phases, 1);
  EXPECT_EQ(driver_.last_solve().scans, 16);
  EXPECT_EQ(driver_.last_solve().steps, 1);

  driver_.set_up({.switches = 2, .delta = Units(1)});
  host_.solve(filled(1, 99), 2);
  EXPECT_EQ(driver_.last_solve().splits, 1);
  EXPECT_EQ(driver_.counters().schedules, 3);
  EXPECT_EQ(driver_.counters().plays, 0);
}

TEST_F(OcsDriverTest, ShowsOneSchedulePlayingAndOneWaiting) {
  driver_.set_up({.switches = 1, .play = true});
  host_.solve(filled(2, 10), 1);
  EXPECT_TRUE(driver_.status().waiting);
  block_->inputs().ticks = Units(1);
  host_.step();
  block_->inputs().ticks = Units();
  host_.step(Cycles(4));
  EXPECT_TRUE(driver_.status().playing);
  EXPECT_FALSE(driver_.status().waiting);
  host_.solve(filled(2, 10), 1);
  EXPECT_TRUE(driver_.status().waiting);
  EXPECT_FALSE(driver_.status().solving);
  EXPECT_EQ(driver_.counters().plays, 1);
  EXPECT_EQ(driver_.counters().reconfigurations, 1);
}

TEST_F(OcsDriverTest, ReplaysTheTableOfItsSetup) {
  for (const unsigned table : {0, 5}) {
    driver_.set_up({.table = table});
    host_.solve(filled(1, 10 + table), 1);
  }
  for (const unsigned table : {5, 0}) {
    driver_.set_up({.table = table});
    host_.ask_again(1, 1);
    EXPECT_EQ(host_.take_answer().schedule.at(0).at(0).duration, Units(10 + table));
  }
  EXPECT_EQ(driver_.counters().replays, 2);
  EXPECT_EQ(driver_.counters().schedules, 2);
}

TEST_F(OcsDriverTest, AnAbortDropsWhatPlaysAndWhatIsAsked) {
  driver_.set_up({.play = true});
  host_.solve(filled(1, 10), 1);
  host_.give_ticks(Units(1));
  driver_.replay();
  driver_.replay();
  EXPECT_TRUE(driver_.status().asked);
  driver_.abort();
  const OcsStatus status = driver_.status();
  EXPECT_FALSE(status.waiting || status.playing || status.asked);
  EXPECT_TRUE(status.solving) << "the first replay has begun, and still offers its beats";
}

TEST_F(OcsDriverTest, HoldKeepsCircuitsLitUntilASetupDropsIt) {
  driver_.set_up({.play = true, .hold = true});
  host_.solve(filled(1, 10), 1);
  host_.step(Cycles(4));
  host_.give_ticks(Units(1));
  host_.give_ticks(Units(10));
  EXPECT_FALSE(driver_.status().playing);
  EXPECT_EQ(block_->outputs().switches[0].destinations[0], 0);
  driver_.set_up({});
  EXPECT_EQ(block_->outputs().switches[0].destinations[0], ocs::kNoOutput);
}

TEST(OcsDriver, ReportsAndClearsABadTable) {
  PlainRegisters bus;
  bus.words[reg::status::kOffset] = masks(reg::status::kBadTable, reg::status::kAsked);
  const OcsErrors errors = OcsDriver(bus).take_errors();
  EXPECT_TRUE(errors.any());
  EXPECT_EQ(describe(errors), "there is no such table");
  EXPECT_EQ(bus.words[reg::status::kOffset], reg::status::kBadTable.mask());
}

TEST_F(OcsDriverTest, ReportsAndClearsAnOverflow) {
  driver_.set_up({.switches = 1, .play = true});
  EXPECT_EQ(refusal<CheckFailed>([&] { host_.solve(filled(2, 1U << 31U), 1); }),
            "the OCS scheduler refused the matrix: an entry or delta is too wide");
  EXPECT_FALSE(driver_.status().errors.any());
  EXPECT_FALSE(driver_.status().playing);
  EXPECT_EQ(driver_.counters().refusals, 1);
}

}  // namespace
}  // namespace weft::driver
