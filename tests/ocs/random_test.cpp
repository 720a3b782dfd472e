// Random stimulus on the model, and in lockstep.
#include <gmock/gmock.h>

#include <string>

#include "tb/ocs_lockstep.hpp"
#include "tb/ocs_rtl.hpp"
#include "tb/random/soak.hpp"
#include "tests/ocs/altered.hpp"

namespace weft::ocs_test {
namespace {

void soak(const std::string& config, std::uint64_t cycles) {
  if (!tb::ocs_rtl_is_built(ocs::named_config(config))) {
    GTEST_SKIP() << "the RTL of " << config << " is not built";
  }
  for (const std::uint64_t seed : {1, 2, 3}) {
    EXPECT_GE(tb::run_ocs_soak({config, seed, cycles}).cycles_compared, cycles);
  }
}

TEST(OcsRandom, TinyPassesInLockstep) { soak("tiny", 300'000); }
TEST(OcsRandom, FpgaPassesInLockstep) { soak("fpga", 150'000); }
TEST(OcsRandom, PaperPassesInLockstep) { soak("paper", 30'000); }

tb::OcsRandomSummary run(ocs::Port& port, std::uint64_t seed, std::uint64_t cycles = 300'000) {
  return tb::run_random(port, port.config(), seed, [=](auto driven) { return driven >= cycles; });
}

TEST(OcsRandom, TheStimulusReachesEveryEvent) {
  for (const ocs::Config& config : {ocs::named_config("tiny"), ocs::Config{5, 7, 5, 31, 32, 5}}) {
    const tb::OcsEvents events = run(*ocs::make_model(config), 1, 1'000'000).events;
    for (std::size_t event = 0; event < events.size(); ++event) {
      EXPECT_GT(events[event], 2) << tb::kOcsEventNames[event] << ", " << config.ports << " ports";
    }
  }
}

TEST(OcsRandom, TheModelPassesTheScoreboardAtAnySize) {
  for (const ocs::Config& config :
       {ocs::Config{1, 1, 1, 2, 1}, ocs::named_config("fpga"), ocs::named_config("paper"),
        ocs::Config{67, 2, 67, 27, 3, 16, 0}}) {
    EXPECT_GT(run(*ocs::make_model(config), 2).events[tb::kPlays], 10) << config.ports;
  }
}

TEST(OcsRandom, AModelThatSkipsEqualsOneThatIsSteppedInEveryCycle) {
  for (const char* name : {"tiny", "fpga"}) {
    const ocs::Config& config = ocs::named_config(name);
    tb::OcsLockstep both(ocs::make_model(config),
                         std::make_unique<Altered>(config, Altered::Change{}));
    EXPECT_EQ(run(both, 2), run(*ocs::make_model(config), 2));
  }
}

}  // namespace
}  // namespace weft::ocs_test
