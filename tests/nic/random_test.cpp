// Random lockstep, and planted faults that show that each of the scoreboard's checks can fail.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "model/core/errors.hpp"
#include "model/nic/model.hpp"
#include "model/nic/registers.hpp"
#include "tb/nic_lockstep.hpp"
#include "tb/nic_rtl.hpp"
#include "tb/random/nic_scoreboard.hpp"
#include "tb/random/soak.hpp"

namespace weft::nic_test {
namespace {

namespace reg = nic::reg;
using ::testing::HasSubstr;

void soak(const std::string& config, std::uint64_t cycles) {
  if (!tb::nic_rtl_is_built(nic::named_config(config))) {
    GTEST_SKIP() << "the RTL of " << config << " is not built";
  }
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    EXPECT_GE(tb::run_nic_soak({config, seed, cycles}).cycles_compared, cycles);
  }
}

TEST(NicRandom, TinyPassesInLockstep) { soak("tiny", 200'000); }
TEST(NicRandom, FpgaPassesInLockstep) { soak("fpga", 200'000); }
TEST(NicRandom, PaperPassesInLockstep) { soak("paper", 100'000); }

tb::NicRandomSummary run(nic::Port& port, const nic::Config& config, std::uint64_t seed) {
  return tb::run_random(port, config, seed, [](std::uint64_t driven) { return driven >= 400'000; });
}

tb::NicRandomSummary run_model(const nic::Config& config, std::uint64_t seed) {
  return run(*nic::make_model(config, tb::random_nic_clock(seed)), config, seed);
}

TEST(NicRandom, TheStimulusMovesEveryCounterAndCrossesTheLongWrap) {
  for (const nic::Config& config : {nic::named_config("tiny"), nic::named_config("paper"),
                                    nic::Config{.flows = 37, .jobs = 5, .protocols = 0b1010101}}) {
    std::uint64_t longest_ns = 0;
    // Only some seeds leap so far.
    for (std::uint64_t seed = 1; seed <= (longest_ns >> 48U != 0 ? 8 : 24); ++seed) {
      const tb::NicRandomSummary summary = run_model(config, seed);
      EXPECT_THAT(summary.counters, ::testing::Each(::testing::Gt(5))) << config.flows;
      longest_ns = std::max(longest_ns, summary.end_ns);
    }
    EXPECT_GT(longest_ns, std::uint64_t{1} << 48U) << config.flows;
  }
}

/// The model, with something else on the wires in front of it.
class Altered final : public nic::Port {
 public:
  struct Change {
    std::function<void(nic::Inputs&)> on_inputs;
    /// Also gets the offset of the latest register read.
    std::function<void(nic::Outputs&, std::uint32_t)> on_outputs;
    bool never_idle = false;
    bool never_skips = false;
  };

  Altered(const nic::Config& config, std::uint64_t seed, Change change)
      : model_(nic::make_model(config, tb::random_nic_clock(seed))), change_(std::move(change)) {}

  void step(Cycle now) override {
    if (inputs().registers.arvalid && outputs().registers.arready) {
      read_offset_ = inputs().registers.araddr & 0x1fcU;
    }
    model_->inputs() = inputs();
    if (change_.on_inputs) {
      change_.on_inputs(model_->inputs());
    }
    model_->step(now);
    driven_outputs() = model_->outputs();
    if (change_.on_outputs) {
      change_.on_outputs(driven_outputs(), read_offset_);
    }
    set_next_event(change_.never_skips ? now + Cycles(1) : model_->next_event());
  }

  [[nodiscard]] nic::Rest rest(Cycle cycle) const override {
    return change_.never_idle ? nic::Rest{} : model_->rest(cycle);
  }

 private:
  std::unique_ptr<nic::Port> model_;
  Change change_;
  std::uint32_t read_offset_ = 0;
};

TEST(NicRandom, AModelThatSkipsEqualsOneThatIsSteppedInEveryCycle) {
  const nic::Config& config = nic::named_config("fpga");
  for (const std::uint64_t seed : {1, 2}) {
    tb::NicLockstep both(
        nic::make_model(config, tb::random_nic_clock(seed)),
        std::make_unique<Altered>(config, seed, Altered::Change{.never_skips = true}));
    EXPECT_EQ(run(both, config, seed), run_model(config, seed));
  }
}

std::string complaint_about(const Altered::Change& change, std::uint64_t first_seed = 1) {
  const nic::Config& config = nic::named_config("tiny");
  try {
    for (std::uint64_t seed = first_seed; seed < first_seed + 3; ++seed) {
      Altered block(config, seed, change);
      run(block, config, seed);
    }
  } catch (const CheckFailed& failure) {
    return failure.what();
  }
  return "no complaint";
}

std::string complaint_about_grants(const std::function<void(nic::Grant&)>& change) {
  return complaint_about({.on_outputs = [&](nic::Outputs& out, auto) { change(out.grant); }});
}

std::string complaint_about_reads(std::uint32_t offset, std::uint32_t flipped) {
  return complaint_about({.on_outputs = [=](nic::Outputs& out, std::uint32_t read) {
    out.registers.rdata ^= read == offset ? flipped : 0;
  }});
}

std::string complaint_about_writes(std::uint32_t offset,
                                   const std::function<void(std::uint32_t&)>& change,
                                   std::uint64_t first_seed = 1) {
  return complaint_about(
      {.on_inputs =
           [&](nic::Inputs& in) {
             if (in.registers.awvalid && (in.registers.awaddr & 0x1fcU) == offset) {
               change(in.registers.wdata);
             }
           }},
      first_seed);
}

TEST(NicScoreboard, CatchesWrongGrants) {
  EXPECT_EQ(complaint_about({}), "no complaint");
  EXPECT_THAT(complaint_about_grants([](nic::Grant& grant) { grant.flow += 4; }),
              HasSubstr("never open"));
  EXPECT_THAT(complaint_about_grants([](nic::Grant& grant) { grant.bytes = 0; }),
              HasSubstr("its packet size is"));
  EXPECT_THAT(complaint_about_grants([](nic::Grant& grant) { grant.priority = 0; }),
              HasSubstr("granted priority"));
}

TEST(NicScoreboard, CatchesAGrantThatIsWithdrawn) {
  tb::NicScoreboard scoreboard(nic::named_config("tiny"));
  scoreboard.observe({Cycle(1)}, {}, {.grant_valid = true});
  EXPECT_THAT([&] { scoreboard.observe({Cycle(2)}, {}, {}); },
              ::testing::ThrowsMessage<CheckFailed>(HasSubstr("changed before it was taken")));
}

TEST(NicScoreboard, CatchesBytesThatAreInventedOrLost) {
  EXPECT_THAT(complaint_about({.on_inputs = [](nic::Inputs& in) { in.doorbell.bytes |= 1U; }}),
              HasSubstr("were rung"));
  EXPECT_THAT(complaint_about({.on_inputs = [](nic::Inputs& in) { in.doorbell.bytes &= ~1U; }}),
              HasSubstr("never granted"));
}

TEST(NicScoreboard, CatchesAFlowBeyondItsRateBurstOrCredit) {
  EXPECT_THAT(complaint_about_writes(reg::flow_pace_low::kOffset,
                                     [](std::uint32_t& pace) { pace -= pace / 8; }),
              HasSubstr("ahead of its rate"));
  for (const std::uint32_t offset : {reg::flow_burst::kOffset, reg::pacer::kOffset}) {
    EXPECT_THAT(complaint_about_writes(offset, [](std::uint32_t& value) { value |= 1U << 20U; }),
                HasSubstr("ahead of its rate"));
  }
}

TEST(NicScoreboard, CatchesAPriorityThatItsJobDoesNotAskFor) {
  EXPECT_THAT(complaint_about_writes(
                  reg::job_mode::kOffset,
                  [](std::uint32_t& mode) { mode |= reg::job_mode::kPriorities.mask(); }),
              HasSubstr("granted priority"));
}

TEST(NicScoreboard, CatchesACloseThatDoesNothing) {
  const auto read_instead = [](std::uint32_t& word) {
    if (reg::command::kOperation.get(word) == static_cast<unsigned>(nic::Operation::kCloseFlow)) {
      word += reg::command::kOperation.put(1);
    }
  };
  // A seed may first try to open the flow again, which is another complaint.
  std::vector<std::string> complaints;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    complaints.push_back(complaint_about_writes(reg::command::kOffset, read_instead, seed));
  }
  EXPECT_THAT(complaints, ::testing::Each(::testing::Ne("no complaint")));
  EXPECT_THAT(complaints, ::testing::Contains(HasSubstr("long after it was closed")));
}

TEST(NicScoreboard, CatchesEachWrongCounter) {
  for (std::uint32_t i = 0; i < nic::kCounterNames.size(); ++i) {
    EXPECT_THAT(complaint_about_reads(reg::counter_low::kOffset + i * reg::counter_low::kStride,
                                      i == nic::kCuts ? 1U << 20U : 1),
                HasSubstr(std::string(nic::kCounterNames[i]) + " is"));
  }
}

TEST(NicScoreboard, CatchesAWrongStatusAndABlockThatNeverFinishes) {
  EXPECT_THAT(complaint_about_reads(reg::status::kOffset, reg::status::kRefused.mask()),
              HasSubstr("wrongly refused"));
  EXPECT_THAT(complaint_about_reads(reg::status::kOffset, reg::status::kOverrun.mask()),
              HasSubstr("status.overrun"));
  EXPECT_THAT(
      complaint_about({.on_outputs = [](nic::Outputs& out, auto) { out.registers.rdata |= 1U; }}),
      HasSubstr("status.busy"));
  EXPECT_THAT(complaint_about({.never_idle = true}), HasSubstr("does not become idle"));
}

}  // namespace
}  // namespace weft::nic_test
