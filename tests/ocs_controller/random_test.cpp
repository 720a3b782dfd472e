// The RTL beside the model, under random inputs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "tb/mismatch.hpp"
#include "tests/ocs_controller/altered.hpp"
#include "tests/ocs_controller/lockstep.hpp"
#include "tests/ocs_controller/stimulus.hpp"
#include "tests/refusal.hpp"
#include "tests/seeds.hpp"

namespace weft::controller_test {
namespace {

constexpr Cycles kRandomRun{100'000};

class ControllerRandom : public ::testing::TestWithParam<Engine> {};
INSTANTIATE_TEST_SUITE_P(Ocs, ControllerRandom,
                         ::testing::ValuesIn(engines({"tiny", "odd", "least", "fpga"})),
                         ::testing::PrintToStringParamName());

TEST_P(ControllerRandom, ReachesEveryReportWithNoMismatch) {
  Seen seen;
  for (const std::uint64_t seed : seeds(GetParam().config == "tiny" ? 12 : 3)) {
    ASSERT_EQ(refusal<CheckFailed>(
                  [&] { run_random(*make_port(GetParam(), seed), seed, kRandomRun, seen); }),
              "accepted")
        << "WEFT_FIRST_SEED=" << seed;
  }
  fmt::print("{} cycles, {} resets, {} events, {} configurations ({} beside lit circuits)\n",
             seen.cycles, seen.resets, seen.events, seen.configurations,
             seen.partial_configurations);

  const Config& config = sizes_of(GetParam().config);
  // No run is long enough to fill a backlog that is far wider than an event.
  const std::uint32_t unreachable =
      reg::errors::kSaturated.put(config.count_bits > config.amount_bits + 2);
  EXPECT_EQ(seen.errors | unreachable, 0x1fU);
  EXPECT_EQ(seen.timed_out, (1U << config.switches) - 1);
  EXPECT_EQ(seen.lost_lock, (1U << config.switches) - 1);
  EXPECT_NE(seen.replays, 0U);
  EXPECT_GT(seen.resets, 0U);
  EXPECT_GT(seen.lit_cycles, seen.cycles / 20);
  EXPECT_EQ(seen.partial_configurations > 0, config.ports > 1);
}

TEST(ControllerLockstep, NamesEachOutputThatDiffers) {
  const std::vector<std::pair<std::string, std::function<void(Outputs&)>>> faults{
      {"event_ready_o[2]", [](Outputs& out) { out.event_ready.reset(2); }},
      {"remaining_o[1]", [](Outputs& out) { out.switches[1].remaining = Units(); }},
      {"grant_o[2][1]", [](Outputs& out) { out.switches[2].destinations[1] = kNoOutput; }},
      {"destination_o[0][1]",
       [](Outputs& out) {
         std::int16_t& output = out.switches[0].destinations[1];
         output = std::min<std::int16_t>(output, 1);
       }},
      {"config_valid_o[1]", [](Outputs& out) { out.offers[1].valid = false; }},
      {"config_permutation_o[2][0]", [](Outputs& out) { out.offers[2].permutation[0] = 0; }},
      {"config_change_o[0][2]", [](Outputs& out) { out.offers[0].change.reset(2); }},
      {"csr_rdata_o", [](Outputs& out) { out.registers.rdata &= ~4U; }},
      {"interrupt_o", [](Outputs& out) { out.interrupt = false; }}};
  const Config& config = sizes_of("tiny");
  for (const auto& [name, fault] : faults) {
    Lockstep lockstep(make_model(config),
                      std::make_unique<Altered>(config, Altered::Change{.on_outputs = fault}));
    Seen seen;
    EXPECT_THAT(refusal<tb::Mismatch>([&] { run_random(lockstep, 1, kRandomRun, seen); }),
                ::testing::HasSubstr(name + " is"));
  }
}

}  // namespace
}  // namespace weft::controller_test
