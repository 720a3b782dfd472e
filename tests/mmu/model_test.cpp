// What the model promises beyond the timing contract.
#include "model/mmu/model.hpp"

#include <algorithm>

#include "model/core/errors.hpp"
#include "model/mmu/registers.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/random/mmu_random.hpp"
#include "tb/random/rng.hpp"
#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

class Model : public MmuTest {};
INSTANTIATE_TEST_SUITE_P(Mmu, Model,
                         ::testing::Values(Engine{"tiny"}, Engine{"fpga"}, Engine{"paper"}),
                         ::testing::PrintToStringParamName());

TEST_P(Model, HasNoEventWhileOnlyItsSurroundingsCanAct) {
  const unsigned requests = 200 * config().stations;
  map_pages(requests);
  rig().ask(load(0));
  const auto is_stuck = [&] {
    rig().run(30'000);
    return rig().port().next_event() == kNever && !rig().port().outputs().idle;
  };

  rig().knobs().hold_replies = true;
  rig().knobs().response_ready = 0;
  for (unsigned page = 0; page < requests; ++page) {
    rig().send(page % 5 == 0 ? pretranslate(4 * kKiB * page) : load(4 * kKiB * page),
               page % config().stations);
  }
  EXPECT_TRUE(is_stuck()) << "every walker waits for a reply";
  rig().knobs().hold_replies = false;
  rig().knobs().hold_later_beats = true;
  EXPECT_TRUE(is_stuck()) << "every line is open";
  rig().knobs().hold_later_beats = false;
  EXPECT_TRUE(is_stuck()) << "every response queue is full";
  rig().write(mmu::reg::maintain::kOffset, mmu::reg::maintain::kStart.mask());
  EXPECT_TRUE(is_stuck()) << "maintenance waits for the responses";
}

TEST_P(Model, RefusesARequestThatTheWiresCannotCarry) {
  EXPECT_THROW(rig().ask(load(std::uint64_t{1} << mmu::kNetworkAddressBits)), CheckFailed);
  Rig other(make_port(GetParam()));
  EXPECT_THROW(other.ask(load(0, mmu::kSources)), CheckFailed);
}

TEST(MmuModel, RefusesACallerThatBreaksThePortsContract) {
  const auto model = mmu::make_model(mmu::named_config("tiny"));
  model->step(Cycle(5));
  EXPECT_THROW(model->step(Cycle(5)), CheckFailed);
  EXPECT_THROW(model->step(model->next_event() + Cycles(1)), CheckFailed);
  model->inputs().table_reply_valid = true;
  EXPECT_THROW(model->step(Cycle(6)), CheckFailed);
}

TEST(MmuModel, RefusesSizesThatCannotBeBuilt) {
  EXPECT_THROW(mmu::make_model({}), BadInput);
  for (const auto& [pages, lines] : {std::pair(4U, 0U), {24U, 0U}, {0U, 1U}, {16U, 3U}}) {
    mmu::Config config = mmu::named_config("tiny");
    config.line_pages = pages;
    config.stream_lines = lines;
    EXPECT_THROW(mmu::make_model(config), BadInput) << pages << ", " << lines;
  }
}

mmu::Config random_config(tb::Rng& rng) {
  mmu::Config config;
  for (const mmu::Parameter& parameter : mmu::parameters()) {
    const unsigned above_least = rng.percent(8) ? 1023 : rng.magnitude(6) - 1;
    config.*parameter.member = std::min(parameter.max, parameter.min + above_least);
  }
  config.l2_entries = config.l2_ways << rng.below(12);
  config.line_pages = rng.percent(30) ? 0 : mmu::kPagesInLine << rng.below(8);
  config.stream_lines = config.line_pages == 0 ? 0 : rng.one_of({0U, 1U, 2U, 4U, 8U});
  return config;
}

/// Lockstep steps its first port only when that must be, and its second in every cycle.
void check_jumping_against_stepping(const mmu::Config& config, std::uint64_t seed,
                                    std::uint64_t cycles) {
  tb::MmuLockstep both(mmu::make_model(config), mmu::make_model(config));
  const tb::RandomSummary summary =
      tb::run_random(both, config, seed, [=](std::uint64_t stepped) { return stepped >= cycles; });
  EXPECT_GT(summary.requests, 100);
}

TEST_P(Model, GivesTheSameTraceWhetherItJumpsOrStepsEveryCycle) {
  check_jumping_against_stepping(config(), 1, 500'000);
}

TEST(MmuModel, PassesTheScoreboardAtOddSizes) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    tb::Rng rng(seed);
    check_jumping_against_stepping(random_config(rng), seed, 40'000);
  }
}

}  // namespace
}  // namespace weft::test
