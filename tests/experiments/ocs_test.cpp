#include "sw/experiments/ocs.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <random>

#include "model/circuits/workloads.hpp"
#include "model/ocs/model.hpp"
#include "model/ocs/registers.hpp"
#include "tests/refusal.hpp"

namespace weft::experiments {
namespace {

using ocs::Inputs;
using ocs::Outputs;
using ocs::Units;
using testing::HasSubstr;

constexpr ocs::Config kConfig{
    .ports = 6, .switches = 3, .slots = 8, .demand_bits = 12, .link_bits = 2};

struct Fault {
  std::function<void(Inputs&)> on_inputs = [](Inputs&) {};
  std::function<void(Outputs&)> on_outputs = [](Outputs&) {};
};

/// The model, with a fault on its wires. It asks for every cycle.
class FaultyBlock : public ocs::Port {
 public:
  explicit FaultyBlock(Fault fault, const ocs::Config& sizes = kConfig)
      : Port(sizes), fault_(std::move(fault)) {
    show();
  }

  void step(Cycle now) override {
    model_->inputs() = inputs();
    fault_.on_inputs(model_->inputs());
    model_->step(now);
    show();
    set_next_event(now + Cycles(1));
  }

 private:
  void show() {
    driven_outputs() = model_->outputs();
    fault_.on_outputs(driven_outputs());
  }

  std::unique_ptr<ocs::Port> model_ = ocs::make_model(config());
  Fault fault_;
};

ocs::Problem sample() { return {ocs::generate(ocs::Workload::kMoe, 1, 5), 2, 0.01}; }

OcsResult on_model(const ocs::Problem& problem, const ocs::Config& config) {
  sysc::Simulator simulator({});
  return run_ocs(problem, config, simulator);
}

std::string outcome_with(Fault fault, const ocs::Config& config = kConfig) {
  FaultyBlock block(std::move(fault), config);
  Timeline timeline;
  return refusal<CheckFailed>([&] { run_ocs(sample(), block, timeline); });
}

std::string outcome_with_outputs(std::function<void(Outputs&)> change) {
  return outcome_with({.on_outputs = std::move(change)});
}

/// The block reads `value` in place of what the driver wrote.
Fault on_write(std::uint32_t offset, std::uint32_t value) {
  return {[=](Inputs& in) {
    in.registers.wdata = in.registers.awaddr == offset ? value : in.registers.wdata;
  }};
}

TEST(OcsRun, PlaysSoftwareSpectrasScheduleOnRandomProblems) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto up_to = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    ocs::Problem problem{ocs::Demand(up_to(9)), up_to(5), (up_to(4) - 1) * 3.7};
    const unsigned sparseness = up_to(4);
    for (double& entry : problem.demand.entries()) {
      entry = up_to(sparseness) == 1 ? up_to(1000) / 7.0 : 0;
    }
    const ocs::Config config = grown_for(
        problem, {up_to(9), up_to(5), 9, 1 + up_to(30), up_to(32), up_to(16), up_to(2) - 1});
    const OcsResult result = on_model(problem, config);
    EXPECT_EQ(result.schedule, run_ocs_software(problem, {config.demand_bits, config.slots},
                                                ocs::Algorithm::kSpectra)
                                   .schedule);
    const OcsPlaying playing =
        result.block.value_or(OcsBlockResult{.playing = {.demand = Units(1)}}).playing;
    EXPECT_EQ(playing.delivered, playing.demand);
    EXPECT_GE(result.makespan, result.lower_bound);
  }
}

TEST(OcsRun, SkippingCyclesChangesNothing) {
  FaultyBlock stepped({});
  Timeline timeline;
  const OcsResult slow = run_ocs(sample(), stepped, timeline);
  const OcsResult quick = on_model(sample(), kConfig);
  EXPECT_EQ(slow.schedule, quick.schedule);
  EXPECT_EQ(slow.block.value_or(OcsBlockResult()).solve.cycles,
            quick.block.value_or(OcsBlockResult{.solve = {.cycles = Cycles(1)}}).solve.cycles);
}

TEST(OcsRun, RefusesAProblemThatDoesNotFit) {
  EXPECT_THAT(refusal([] { on_model({ocs::Demand(7)}, kConfig); }), HasSubstr("allowed: 1 to 6"));
  EXPECT_THAT(refusal([] {
                on_model({ocs::Demand(2), 4}, kConfig);
              }),
              HasSubstr("allowed: 1 to 3"));
}

TEST(OcsRun, FindsDemandThatIsNotDelivered) {
  EXPECT_THAT(outcome_with({[](Inputs& in) { std::ranges::fill(in.demand_row, 0); }}),
              HasSubstr("units from input 0 to output 1 are not delivered"));
  const auto lose_one_unit = [](Inputs& in) {
    for (std::uint32_t& entry : in.demand_row) {
      entry -= entry > 1 ? 1 : 0;
    }
  };
  EXPECT_THAT(outcome_with({lose_one_unit}), HasSubstr("and 1 units from input"));
  EXPECT_THAT(outcome_with(on_write(ocs::reg::setup::kOffset, 2)), HasSubstr("does not start"));
}

TEST(OcsRun, FindsAFaultInTheCrossbar) {
  EXPECT_THAT(
      outcome_with_outputs([](Outputs& out) { std::swap(out.links[1][0], out.links[1][4]); }),
      HasSubstr("whose data does not arrive there"));
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.links[0][2] = 0; }),
              HasSubstr("switch 0 grants output 2"));
  EXPECT_THAT(outcome_with({[](Inputs& in) { in.links[1] = in.links[0]; }}),
              HasSubstr("switch 1 grants output"));
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.links[2][5] = 1; }),
              HasSubstr("switch 2 lets data through that has no grant"));
}

TEST(OcsRun, WithNoCrossbarJudgesByTheGrants) {
  ocs::Config config = kConfig;
  config.crossbar = 0;
  const auto outcome = [&](void (*change)(ocs::Permutation&)) {
    return outcome_with({.on_outputs = [=](Outputs& out) { change(out.switches[1].destinations); }},
                        config);
  };
  EXPECT_EQ(outcome([](ocs::Permutation&) {}), "accepted");
  EXPECT_THAT(outcome([](ocs::Permutation& granted) { granted[3] = ocs::kNoOutput; }),
              HasSubstr("units from input 3 to output"));
  EXPECT_THAT(outcome([](ocs::Permutation& granted) { std::swap(granted[0], granted[1]); }),
              HasSubstr("are not delivered"));
  EXPECT_THAT(outcome([](ocs::Permutation& granted) { granted[5] = granted[2]; }),
              HasSubstr("to input 2, whose data does not arrive there"));
}

TEST(OcsRun, FindsAScheduleThatTakesAnotherTimeThanPromised) {
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.beat.duration += Units(1); }),
              HasSubstr("ticks, and its schedule promised"));
  EXPECT_THAT(outcome_with(on_write(ocs::reg::delta::kOffset, 4000)),
              HasSubstr("it has not ended"));
  EXPECT_THAT(outcome_with(on_write(ocs::reg::delta::kOffset, 1)), HasSubstr("after 1 dark ticks"));
  EXPECT_THAT(outcome_with({[](Inputs& in) { in.ticks = Units(); }}),
              HasSubstr("it does not start"));
  EXPECT_THAT(outcome_with({[](Inputs& in) { in.ticks = std::min(in.ticks, Units(1)); }}),
              HasSubstr("it has not ended"));
}

TEST(OcsRun, FindsAWrongScheduleThatPlaysWell) {
  EXPECT_THAT(
      outcome_with_outputs([](Outputs& out) { out.beat.permutation[0] = out.beat.permutation[1]; }),
      HasSubstr("output"));
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.beat.switch_index = 2; }),
              HasSubstr("a slot too many to switch 2"));
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.schedule_valid = true; }),
              HasSubstr("a slot too many to switch 0"));
}

TEST(OcsRun, FindsARegisterThatDisagreesWithThePorts) {
  for (const auto& [offset, name] : {std::pair{ocs::reg::last_cycles::kOffset, "last_cycles"},
                                     {ocs::reg::last_makespan_low::kOffset, "last_makespan"},
                                     {ocs::reg::reconfigurations::kOffset, "reconfigurations"}}) {
    EXPECT_THAT(outcome_with({[wrong = offset](Inputs& in) {
                  if (in.registers.araddr == wrong) {
                    in.registers.araddr = ocs::reg::refusals::kOffset;
                  }
                }}),
                HasSubstr(std::string(name) + " holds 0"));
  }
}

TEST(OcsRun, SaysWhoWaitsForWhatInsteadOfHanging) {
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.demand_ready = false; }),
              HasSubstr("for the OCS scheduler to take row 0"));
  EXPECT_THAT(outcome_with({[](Inputs& in) { in.demand_last = false; }}),
              HasSubstr("for the OCS scheduler to give a schedule"));
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.schedule_valid &= !out.beat.last; }),
              HasSubstr("to give the schedule's next beat"));
  EXPECT_THAT(outcome_with_outputs([](Outputs& out) { out.registers.rvalid = false; }),
              HasSubstr("to answer a read"));
  EXPECT_THAT(outcome_with(on_write(ocs::reg::setup::kOffset, 9)),
              HasSubstr("refused the matrix: the number of switches"));
}

}  // namespace
}  // namespace weft::experiments
