#include "sysc/simulator.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "model/core/errors.hpp"
#include "tb/mmu_rtl.hpp"

namespace weft::sysc {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Picoseconds kPeriod{2500};

class Engines : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!tb::mmu_rtl_is_built(config)) {
      GTEST_SKIP() << "the RTL of tiny is not built";
    }
  }

  /// The time at which a block answers a request that is offered from reset.
  [[nodiscard]] Picoseconds first_response(Simulator& simulator) const {
    mmu::Port& port = simulator.add_mmu(config, kPeriod);
    Picoseconds time;
    simulator.run([&](Timeline& timeline) {
      port.inputs().request_valid = 1;
      for (Cycle now; port.outputs().response_valid == 0 && now < Cycle(2000); now += Cycles(1)) {
        timeline.advance_to(kPeriod * now.value());
        port.step(now);
      }
      time = timeline.now() + kPeriod;
    });
    return time;
  }

  const mmu::Config& config = mmu::named_config("tiny");
};

TEST_F(Engines, AllKeepTheSameTimeAndCanFollowEachOtherInOneProcess) {
  for (const Engine engine : {Engine::kRtl, Engine::kModel, Engine::kLockstep, Engine::kRtl}) {
    Simulator simulator({.engine = engine});
    EXPECT_EQ(first_response(simulator), kPeriod * (1032 + config.l1_latency_cycles));
    EXPECT_EQ(simulator.cycles_compared(),
              engine == Engine::kLockstep ? config.l1_latency_cycles : 0);
  }
}

TEST_F(Engines, AnExceptionLeavesTheKernelAsItWasThrown) {
  for (int run = 0; run < 2; ++run) {
    Simulator simulator({.engine = Engine::kRtl});
    const auto body = [](Timeline& timeline) {
      timeline.advance_to(kPeriod);
      throw BadInput("as thrown");
    };
    EXPECT_THAT([&] { simulator.run(body); },
                ThrowsMessage<BadInput>(::testing::StrEq("as thrown")));
  }
}

TEST_F(Engines, TheKernelRefusesAnEdgeAtTheWrongTime) {
  Simulator simulator({.engine = Engine::kRtl});
  mmu::Port& port = simulator.add_mmu(config, kPeriod);
  const auto body = [&](Timeline& timeline) {
    timeline.advance_to(Picoseconds(1));
    port.step(Cycle(0));
  };
  EXPECT_THAT([&] { simulator.run(body); }, ThrowsMessage<CheckFailed>(HasSubstr("out of turn")));
}

TEST_F(Engines, TheKernelRefusesToSkipACycleOfBusyRtl) {
  Simulator simulator({.engine = Engine::kRtl});
  mmu::Port& port = simulator.add_mmu(config, kPeriod);
  const auto body = [&](Timeline& timeline) {
    port.step(Cycle(0));
    timeline.advance_to(kPeriod * 2);
    port.step(Cycle(2));
  };
  EXPECT_THAT([&] { simulator.run(body); }, ThrowsMessage<CheckFailed>(HasSubstr("out of turn")));
}

TEST_F(Engines, OnlyOneOwnsTheKernel) {
  Simulator first({.engine = Engine::kRtl});
  first.add_mmu(config, kPeriod);
  EXPECT_THROW(Simulator({.engine = Engine::kLockstep}).add_mmu(config, kPeriod), std::logic_error);
  EXPECT_NO_THROW(Simulator({.engine = Engine::kModel}).add_mmu(config, kPeriod));
}

TEST_F(Engines, ARunAsideIsOnTheSameEngineAndCounts) {
  Simulator simulator({.engine = Engine::kLockstep});
  Picoseconds time;
  simulator.aside([&](Simulator& other) { time = first_response(other); });
  EXPECT_EQ(first_response(simulator), time);
  EXPECT_EQ(simulator.cycles_compared(), 2 * config.l1_latency_cycles);
}

TEST(Simulator, TheModelHasNoWaves) {
  EXPECT_THROW(Simulator({.engine = Engine::kModel, .waves = "waves.fst"}), BadInput);
}

}  // namespace
}  // namespace weft::sysc
