// The golden model's own duties: its sizes, and the port's contract.
#include "model/ocs/model.hpp"

#include <gmock/gmock.h>

#include "tests/ocs/rig.hpp"
#include "tests/refusal.hpp"

namespace weft::ocs_test {
namespace {

using ::testing::HasSubstr;

TEST(OcsModel, RefusesSizesThatCannotBeBuilt) {
  EXPECT_THAT(refusal([] { ocs::make_model({4, 1, 3, 8, 1}); }), HasSubstr("ocs.slots is 3"));
  EXPECT_THAT(refusal([] { ocs::make_model({513, 1, 1024, 8, 1}); }), HasSubstr("ocs.ports"));
}

TEST(OcsModel, RefusesACallerThatBreaksThePortsContract) {
  const auto complaint = [](unsigned cycle, void (*change)(ocs::Inputs&)) {
    const auto model = ocs::make_model(ocs::named_config("tiny"));
    model->step(Cycle(2));
    change(model->inputs());
    return refusal<CheckFailed>([&] { model->step(Cycle(cycle)); });
  };
  EXPECT_EQ(complaint(7, [](ocs::Inputs& in) { in.ticks = Units(255); }), "accepted");
  EXPECT_THAT(complaint(2, [](ocs::Inputs&) {}), HasSubstr("after cycle 2"));
  EXPECT_THAT(complaint(8, [](ocs::Inputs&) {}), HasSubstr("past its next event in cycle 7"));
  EXPECT_THAT(complaint(3, [](ocs::Inputs& in) { in.ticks = Units(256); }), HasSubstr("256 ticks"));
  EXPECT_THAT(complaint(3, [](ocs::Inputs& in) { in.demand_row.clear(); }), HasSubstr("resized"));
  EXPECT_THAT(complaint(3, [](ocs::Inputs& in) { in.links[2].clear(); }), HasSubstr("resized"));
}

TEST(OcsModel, JumpsOverTheSolve) {
  auto model = ocs::make_model(ocs::named_config("paper"));
  const ocs::Port& port = *model;
  Rig rig(std::move(model));
  rig.submit(problem(filled(32, 1)));
  EXPECT_GT(port.next_event().value(), rig.now() + 2000);
  rig.collect();
  rig.run(8);
  EXPECT_EQ(port.next_event(), kNever);
}

TEST(OcsModel, TakesTheLargestSizes) {
  Rig rig(ocs::make_model({ocs::kMostPorts, ocs::kMostSwitches, 1024, 31, 32}));
  tb::Rng rng(1);
  const UnitProblem asked{tb::random_matrix(rng, tb::MatrixKind::kChain, ocs::kMostPorts, 31),
                          ocs::kMostSwitches, Units(1U << 22U)};
  const Answer answer = rig.solve(asked, true);
  rig.knobs().ticks = rig.largest();
  rig.run(2 * answer.beats.size());
  EXPECT_EQ(rig.bus().read(reg::reconfigurations::kOffset), answer.beats.size() - 1);
}

TEST(OcsModel, AMakespanMayTakeMoreThan32Bits) {
  Rig rig(ocs::make_model({3, 1, 3, 31, 1}));
  rig.solve(problem(filled(3, rig.largest()), 1, rig.largest()));
  EXPECT_EQ(rig.bus().read(reg::last_makespan_high::kOffset), 2);
  EXPECT_EQ(rig.bus().read(reg::last_makespan_low::kOffset), 0U - 6);
}

WEFT_OCS_SUITE(OcsSkipping, {"tiny"});

TEST_P(OcsSkipping, ChangesNothing) {
  Rig stepped(GetParam());
  stepped.knobs().skips_cycles = false;
  std::vector<Answer> answers;
  for (Rig* rig : std::array<Rig*, 2>{this, &stepped}) {
    rig->solve(problem({{40}}, 2, 3), true);
    rig->run(1000);
    rig->tick();
    rig->knobs().ticks = 2;
    rig->run(4);
    rig->knobs().ticks = 0;
    rig->run(1000);
    answers.push_back(rig->solve(problem({{9, 30, 2}, {0, 7, 41}, {25, 3, 0}}, 3, 4), true));
  }
  EXPECT_EQ(answers[0].schedule, answers[1].schedule);
  EXPECT_EQ(answers[0].beats, answers[1].beats);
  EXPECT_EQ(out().switches, stepped.out().switches);
  EXPECT_EQ(out().switches[0].remaining, Units(16));
}

}  // namespace
}  // namespace weft::ocs_test
