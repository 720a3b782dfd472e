// Planted faults, which show that each check of the scoreboard and of lockstep can fail.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "model/ocs/registers.hpp"
#include "tb/ocs_lockstep.hpp"
#include "tb/random/ocs_random.hpp"
#include "tests/ocs/altered.hpp"
#include "tests/ocs/rig.hpp"
#include "tests/refusal.hpp"

namespace weft::ocs_test {
namespace {

using ocs::kNoOutput;
using ocs::Outputs;
using ::testing::HasSubstr;

struct Fault {
  const char* complaint;
  void (*change)(Outputs&);
};

const ocs::Config& tiny() { return ocs::named_config("tiny"); }

std::string complaint_about(ocs::Port& port) {
  return refusal<CheckFailed>([&] {
    tb::run_random(port, port.config(), 1, [](auto driven) { return driven >= 30'000; });
  });
}

std::string complaint_about(const Altered::Change& change) {
  Altered block(tiny(), change);
  return complaint_about(block);
}

void expect_complaints(const std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    EXPECT_THAT(complaint_about({.on_outputs = fault.change}), HasSubstr(fault.complaint));
  }
}

/// Whether the switch grants two inputs or more.
bool lit(const Outputs& out) { return out.switches[0].destinations[1] != kNoOutput; }
bool is_slot(const Outputs& out) { return !out.beat.last; }

TEST(OcsScoreboard, AcceptsTheModel) { EXPECT_EQ(complaint_about(Altered::Change{}), "accepted"); }

TEST(OcsScoreboard, CatchesAScheduleThatIsNotLegalOrDoesNotCover) {
  expect_complaints({
      {"the schedule serves",
       [](Outputs& out) { out.beat.duration = std::min(out.beat.duration, Units(1)); }},
      {"both go to output", [](Outputs& out) { std::ranges::fill(out.beat.permutation, 0); }},
      {"has no duration", [](Outputs& out) { out.beat.duration = Units(); }},
      {"not in use", [](Outputs& out) { out.beat.switch_index += is_slot(out) ? 3 : 0; }},
      {"out of order", [](Outputs& out) { out.beat.switch_index %= 2; }},
      {"closing beat carries", [](Outputs& out) { out.beat.switch_index |= is_slot(out) ? 0 : 1; }},
  });
}

TEST(OcsScoreboard, CatchesWrongRefusals) {
  expect_complaints({
      {"wrongly accepted", [](Outputs& out) { out.beat.refused = false; }},
      {"wrongly refused", [](Outputs& out) { out.beat.refused = out.beat.last; }},
      {"refused matrix has a slot", [](Outputs& out) { out.beat.last &= !out.beat.refused; }},
  });
}

TEST(OcsScoreboard, CatchesABrokenHandshake) {
  expect_complaints({
      {"whether there is room", [](Outputs& out) { out.demand_ready |= out.schedule_valid; }},
      {"for no matrix", [](Outputs& out) { out.schedule_valid = true; }},
  });
}

TEST(OcsScoreboard, CatchesAHangAndAWrongIdle) {
  expect_complaints({
      {"idle_o is high", [](Outputs& out) { out.idle = true; }},
      {"does not become idle", [](Outputs& out) { out.idle = false; }},
      {"does not finish", [](Outputs& out) { out.registers.bvalid = false; }},
  });
  EXPECT_THAT(complaint_about({.on_inputs = [](ocs::Inputs& in) { in.schedule_ready = false; },
                               .on_outputs = [](Outputs& out) { out.schedule_valid = false; }}),
              HasSubstr("does not finish a schedule"));
}

TEST(OcsScoreboard, CatchesWrongCircuits) {
  expect_complaints({
      {"grants while it is dark",
       [](Outputs& out) {
         std::int16_t& destination = out.switches[0].destinations[0];
         destination = std::max<std::int16_t>(destination, 0);
       }},
      {"gives an output two inputs",
       [](Outputs& out) {
         ocs::Permutation& destinations = out.switches[0].destinations;
         destinations[1] = lit(out) ? destinations[0] : kNoOutput;
       }},
      {"was not streamed",
       [](Outputs& out) {
         ocs::Permutation& destinations = out.switches[0].destinations;
         std::swap(destinations[0], destinations[lit(out) ? 1 : 0]);
       }},
      {"plays what it was not given", [](Outputs& out) { out.switches[2].remaining += Units(1); }},
      {"does not start",
       [](Outputs& out) {
         out.switches.assign(3, {Units(), ocs::Permutation(3, kNoOutput)});
       }},
      {"wrong data", [](Outputs& out) { std::swap(out.links[1][0], out.links[1][1]); }},
  });
}

/// For a fault that random stimulus would first meet as another.
std::string complaint_in_play(const Altered::Change& change, const Rig::Knobs& knobs) {
  Rig rig(std::make_unique<Altered>(tiny(), change));
  rig.knobs() = knobs;
  return refusal<CheckFailed>([&] {
    rig.submit(problem({{255}}, 3), true);
    rig.run(1000);
  });
}

TEST(OcsScoreboard, CatchesASpellOfTheWrongLength) {
  const auto complaint = [](unsigned ticks) {
    return complaint_in_play({.on_inputs = [=](ocs::Inputs& in) { in.ticks = Units(ticks); }},
                             {.ticks = 2});
  };
  EXPECT_THAT(complaint(1), HasSubstr("draws a spell out"));
  EXPECT_EQ(complaint(2), "accepted");
  EXPECT_THAT(complaint(3), HasSubstr("cuts a spell short"));
}

TEST(OcsScoreboard, CatchesAStartThatIsNotOnTheFirstTick) {
  EXPECT_THAT(complaint_in_play({.on_inputs = [](ocs::Inputs& in) { in.ticks = Units(1); }}, {}),
              HasSubstr("starts between ticks"));
  bool closed = false;
  const auto note_close = [&](Outputs& out) { closed |= out.schedule_valid && out.beat.last; };
  unsigned since = 0;
  const auto hide_first = [&](ocs::Inputs& in) { in.ticks = Units(closed && ++since > 2 ? 1 : 0); };
  EXPECT_THAT(complaint_in_play({hide_first, note_close}, {.ticks = 1}),
              HasSubstr("does not start on a tick"));
  closed = false;
  const auto show_at_once = [&](Outputs& out) {
    out.switches[0].remaining += Units(closed ? 1 : 0);
    note_close(out);
  };
  EXPECT_THAT(complaint_in_play({.on_outputs = show_at_once}, {.ticks = 1}),
              HasSubstr("starts before it is waiting"));
}

TEST(OcsScoreboard, CatchesAnOutputForAnUnusedInput) {
  EXPECT_THAT(
      complaint_in_play({.on_outputs = [](Outputs& out) { out.beat.permutation[2] = 2; }}, {}),
      HasSubstr("unused input"));
}

TEST(OcsScoreboard, CatchesAnOverfullTable) {
  EXPECT_THAT(
      complaint_in_play({.on_outputs = [](Outputs& out) { out.beat.switch_index = 0; }}, {}),
      HasSubstr("more slots than"));
}

TEST(OcsScoreboard, CatchesABeatThatDoesNotWait) {
  EXPECT_THAT(complaint_in_play({.on_inputs = [](ocs::Inputs& in) { in.schedule_ready = true; }},
                                {.takes_beats = false}),
              HasSubstr("changed before it was taken"));
}

TEST(OcsScoreboard, CatchesAScheduleThatOverwritesOneThatWaits) {
  // The block is told not to play the third, so it does not hold it back.
  bool hides_play = false;
  const auto hide = [&](ocs::Inputs& in) { in.registers.wdata &= hides_play ? 0xffffU : ~0U; };
  Rig rig(std::make_unique<Altered>(tiny(), Altered::Change{.on_inputs = hide}));
  rig.solve(problem({{1}}), true);
  rig.tick();
  rig.solve(problem({{2}}), true);
  hides_play = true;
  EXPECT_THAT(refusal<CheckFailed>([&] { rig.solve(problem({{3}}), true); }),
              HasSubstr("over one that waits"));
}

/// The block sees these bits of a register's writes as `forced` says, and the host reads nothing.
std::string complaint_with_bits(std::uint32_t offset, std::uint32_t bits, bool forced,
                                const std::function<void(Rig&)>& work) {
  const auto force = [=](ocs::Inputs& in) {
    std::uint32_t& data = in.registers.wdata;
    data = in.registers.awaddr != offset ? data : forced ? data | bits : data & ~bits;
  };
  Rig rig(std::make_unique<Altered>(tiny(), Altered::Change{.on_inputs = force}));
  return refusal<CheckFailed>([&] {
    work(rig);
    rig.run(100);
  });
}

TEST(OcsScoreboard, CatchesAHoldThatIsIgnoredOrNotAsked) {
  const auto complaint = [](bool asked, bool seen, bool from_the_start) {
    return complaint_with_bits(reg::setup::kOffset, reg::setup::kHold.mask(), seen, [=](Rig& rig) {
      rig.hold(asked && from_the_start);
      rig.solve(problem({{9}}), true);
      rig.run(from_the_start ? 0 : 10);
      rig.knobs().ticks = 1;
      rig.hold(asked);
    });
  };
  EXPECT_THAT(complaint(true, false, true), HasSubstr("starts before `hold` allows it"));
  EXPECT_THAT(complaint(true, false, false), HasSubstr("drops a circuit that it should hold"));
  EXPECT_THAT(complaint(false, true, true), HasSubstr("does not start on a tick"));
  EXPECT_THAT(complaint(false, true, false), HasSubstr("grants while it is dark"));
  EXPECT_EQ(complaint(true, true, true), "accepted");
}

TEST(OcsScoreboard, CatchesACircuitThatIsHeldThoughTheNextSlotMovesIt) {
  std::int16_t last = kNoOutput;
  const auto keep = [&](Outputs& out) {
    std::int16_t& destination = out.switches[0].destinations[0];
    last = destination = destination == kNoOutput ? last : destination;
  };
  Rig rig(std::make_unique<Altered>(tiny(), Altered::Change{.on_outputs = keep}));
  rig.knobs().ticks = 1;
  rig.hold(true);
  rig.solve(problem({{3, 1}, {1, 3}}, 1, 2), true);
  EXPECT_THAT(refusal<CheckFailed>([&] { rig.run(20); }), HasSubstr("grants while it is dark"));
}

TEST(OcsScoreboard, CatchesAnAbortThatIsIgnored) {
  const auto complaint = [](unsigned ticks) {
    const std::uint32_t abort = reg::command::kAbort.mask();
    return complaint_with_bits(reg::command::kOffset, abort, false, [=](Rig& rig) {
      rig.knobs().ticks = ticks;
      rig.solve(problem({{200}}), true);
      rig.command(abort);
      rig.run(10);
      rig.tick();
    });
  };
  EXPECT_THAT(complaint(1), HasSubstr("plays on after an abort"));
  EXPECT_THAT(complaint(0), HasSubstr("plays what it was not given"));
}

TEST(OcsScoreboard, CatchesAReplayThatIsIgnoredOrOvertaken) {
  const std::uint32_t replay = reg::command::kReplay.mask();
  EXPECT_THAT(complaint_with_bits(reg::command::kOffset, replay, false,
                                  [](Rig& rig) { rig.replay(0, false); }),
              HasSubstr("whether there is room"));
  EXPECT_THAT(complaint_with_bits(reg::command::kOffset, replay, false,
                                  [=](Rig& rig) {
                                    rig.submit(problem({{1}}));
                                    rig.command(replay);
                                  }),
              HasSubstr("may overtake a replay"));
}

TEST(OcsScoreboard, CatchesAReplayOfTheWrongTable) {
  const auto complaint = [](unsigned table) {
    return complaint_with_bits(reg::setup::kOffset, reg::setup::kTable.mask(), false,
                               [=](Rig& rig) {
                                 rig.knobs().table = 1;
                                 rig.solve(problem({{1}}));
                                 rig.knobs().table = 0;
                                 rig.solve(problem({{2}}));
                                 rig.knobs().table = table;
                                 rig.replay(0, false);
                               });
  };
  EXPECT_EQ(complaint(0), "accepted");
  EXPECT_THAT(complaint(1), HasSubstr("a replay differs from its table"));
  EXPECT_THAT(complaint(2), HasSubstr("a switch that is not in use"));
  EXPECT_THAT(complaint(3), HasSubstr("a refused matrix has a slot"));
}

TEST(OcsScoreboard, CatchesIdleWithAReplayAsked) {
  // The cycle after a closing beat is the only one with a replay asked and no solve.
  bool closing = false;
  const auto idle_after_close = [&](Outputs& out) {
    out.idle |= std::exchange(closing, out.schedule_valid && out.beat.last) && !out.schedule_valid;
  };
  EXPECT_THAT(complaint_about({.on_outputs = idle_after_close}), HasSubstr("with a replay asked"));
}

TEST(OcsScoreboard, CatchesDataThroughABlockWithNoCrossbar) {
  ocs::Config config = tiny();
  config.crossbar = 0;
  const auto carry = [](Outputs& out) { out.links[0][0] = lit(out) ? 1 : 0; };
  Altered block(config, {.on_outputs = carry});
  EXPECT_THAT(complaint_about(block), HasSubstr("wrong data"));
}

TEST(OcsScoreboard, CatchesEachWrongRegister) {
  using namespace reg;
  for (const std::uint32_t offset : {block_type::kOffset,
                                     version::kOffset,
                                     block_size::kOffset,
                                     table_size::kOffset,
                                     status::kOffset,
                                     setup::kOffset,
                                     delta::kOffset,
                                     last_makespan_low::kOffset,
                                     last_makespan_high::kOffset,
                                     last_cycles::kOffset,
                                     last_rounds::kOffset,
                                     last_phases::kOffset,
                                     last_scans::kOffset,
                                     last_steps::kOffset,
                                     last_splits::kOffset,
                                     schedules::kOffset,
                                     refusals::kOffset,
                                     plays::kOffset,
                                     reconfigurations::kOffset,
                                     features::kOffset,
                                     command::kOffset,
                                     replays::kOffset}) {
    EXPECT_THAT(complaint_about({.misread = offset}),
                HasSubstr(fmt::format("register {:#x} reads", offset)));
  }
}

TEST(OcsLockstep, CatchesADifferenceOnEachOutput) {
  const std::vector<Fault> faults{
      {"demand_ready_o", [](Outputs& out) { out.demand_ready = true; }},
      {"schedule_valid_o", [](Outputs& out) { out.schedule_valid = false; }},
      {"schedule_last_o", [](Outputs& out) { out.beat.last = false; }},
      {"schedule_refused_o", [](Outputs& out) { out.beat.refused = false; }},
      {"schedule_switch_o", [](Outputs& out) { out.beat.switch_index ^= 1U; }},
      {"schedule_duration_o", [](Outputs& out) { out.beat.duration += Units(1); }},
      {"schedule_permutation_o[2]", [](Outputs& out) { out.beat.permutation[2] ^= 1; }},
      {"remaining_o[2]", [](Outputs& out) { out.switches[2].remaining = Units(); }},
      {"grant_o[1][2]", [](Outputs& out) { out.switches[1].destinations[2] = kNoOutput; }},
      {"destination_o[0][1]", [](Outputs& out) { out.switches[0].destinations[1] |= 1; }},
      {"link_o[2][1]", [](Outputs& out) { out.links[2][1] = 0; }},
      {"idle_o", [](Outputs& out) { out.idle = false; }},
      {"csr_awready_o", [](Outputs& out) { out.registers.awready = true; }},
      {"csr_wready_o", [](Outputs& out) { out.registers.wready = true; }},
      {"csr_bvalid_o", [](Outputs& out) { out.registers.bvalid = false; }},
      {"csr_arready_o", [](Outputs& out) { out.registers.arready = true; }},
      {"csr_rvalid_o", [](Outputs& out) { out.registers.rvalid = false; }},
      {"csr_rdata_o", [](Outputs& out) { out.registers.rdata ^= 1U; }},
  };
  for (const Fault& fault : faults) {
    tb::OcsLockstep both(
        ocs::make_model(tiny()),
        std::make_unique<Altered>(tiny(), Altered::Change{.on_outputs = fault.change}));
    EXPECT_THAT(complaint_about(both), HasSubstr(std::string(": ") + fault.complaint + " is"));
  }
}

}  // namespace
}  // namespace weft::ocs_test
