// Random lockstep, and planted faults that show that each of the scoreboard's checks can fail.
#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <utility>

#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "model/mmu/registers.hpp"
#include "tb/mmu_rtl.hpp"
#include "tb/random/mmu_scoreboard.hpp"
#include "tb/random/soak.hpp"
#include "tests/mmu/rig.hpp"

namespace weft::test {
namespace {

namespace reg = mmu::reg;
using ::testing::HasSubstr;

void soak(const std::string& config, std::uint64_t cycles) {
  if (!tb::mmu_rtl_is_built(mmu::named_config(config))) {
    GTEST_SKIP() << "the RTL of " << config << " is not built";
  }
  for (const std::uint64_t seed : {1, 2}) {
    EXPECT_GE(tb::run_mmu_soak({config, seed, cycles}).cycles_compared, cycles);
  }
}

TEST(MmuRandom, TinyPassesInLockstep) { soak("tiny", 1'000'000); }
TEST(MmuRandom, FpgaPassesInLockstep) { soak("fpga", 400'000); }
TEST(MmuRandom, PaperPassesInLockstep) { soak("paper", 60'000); }

tb::RandomSummary run(mmu::Port& port, const char* config, std::uint64_t seed) {
  return tb::run_random(port, mmu::named_config(config), seed,
                        [](std::uint64_t stepped) { return stepped >= 500'000; });
}

TEST(MmuRandom, TheStimulusMovesEveryCounterAndFollowsItsSeed) {
  for (const char* config : {"tiny", "fpga", "paper"}) {
    const auto counters = [&](std::uint64_t seed) {
      return run(*mmu::make_model(mmu::named_config(config)), config, seed).counters.values;
    };
    const auto first = counters(1);
    EXPECT_THAT(first, ::testing::Each(::testing::Gt(20))) << config;
    EXPECT_EQ(counters(1), first);
    EXPECT_NE(counters(2), first);
  }
}

/// The model, with something wrong on the wires in front of it.
class FaultyBlock final : public mmu::Port {
 public:
  struct Fault {
    std::function<void(mmu::Inputs&)> on_inputs;
    /// Also gets the offset of the latest register read.
    std::function<void(mmu::Outputs&, std::uint32_t)> on_outputs;
  };

  explicit FaultyBlock(Fault fault) : fault_(std::move(fault)) { publish(); }

  void step(Cycle now) override {
    if (inputs().registers.arvalid && outputs().registers.arready) {
      read_offset_ = inputs().registers.araddr & 0x1fcU;
    }
    model_->inputs() = inputs();
    if (fault_.on_inputs) {
      fault_.on_inputs(model_->inputs());
    }
    model_->step(now);
    publish();
  }

 private:
  void publish() {
    driven_outputs() = model_->outputs();
    if (fault_.on_outputs) {
      fault_.on_outputs(driven_outputs(), read_offset_);
    }
    set_next_event(model_->next_event());
  }

  Fault fault_;
  std::unique_ptr<mmu::Port> model_ = mmu::make_model(mmu::named_config("tiny"));
  std::uint32_t read_offset_ = 0;
};

std::string complaint_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const CheckFailed& failure) {
    return failure.what();
  }
  return "no complaint";
}

std::string complaint_about(FaultyBlock::Fault fault) {
  FaultyBlock block(std::move(fault));
  return complaint_of([&] { run(block, "tiny", 1); });
}

std::string complaint_about_outputs(const std::function<void(mmu::Outputs&)>& spoil) {
  return complaint_about(
      {nullptr, [&](mmu::Outputs& outputs, std::uint32_t /*offset*/) { spoil(outputs); }});
}

/// Changes what is written to one register, whenever address and data come together.
std::string complaint_about_writes(std::uint32_t offset,
                                   const std::function<void(std::uint32_t&)>& spoil) {
  return complaint_about({[&](mmu::Inputs& inputs) {
    if (inputs.registers.awvalid && (inputs.registers.awaddr & 0x1fcU) == offset) {
      spoil(inputs.registers.wdata);
    }
  }});
}

std::string complaint_about_reads(std::uint32_t offset,
                                  const std::function<void(std::uint32_t&)>& spoil) {
  return complaint_about({nullptr, [&](mmu::Outputs& outputs, std::uint32_t read_offset) {
                            if (read_offset == offset) {
                              spoil(outputs.registers.rdata);
                            }
                          }});
}

TEST(MmuScoreboard, AcceptsABlockWithNoFault) { EXPECT_EQ(complaint_about({}), "no complaint"); }

TEST(MmuScoreboard, CatchesAWrongAddressOrStatus) {
  EXPECT_THAT(complaint_about_outputs([](mmu::Outputs& outputs) {
                mmu::Response& response = outputs.response[1];
                response.address += Bytes(response.status == Status::kOk ? 4 * kKiB : 0);
              }),
              HasSubstr("the oracle gives OK"));
  EXPECT_THAT(complaint_about_outputs([](mmu::Outputs& outputs) {
                Status& status = outputs.response[0].status;
                status = status == Status::kAccessFault ? Status::kPageFault : status;
              }),
              HasSubstr("the oracle gives access fault"));
}

TEST(MmuScoreboard, CatchesARepeatedOrLostResponse) {
  EXPECT_THAT(complaint_about({[](mmu::Inputs& inputs) { inputs.response_ready &= ~1U; }}),
              HasSubstr("no request waits"));
  EXPECT_THAT(complaint_about({[](mmu::Inputs& inputs) { inputs.response_ready |= 1U; }}),
              ::testing::AnyOf(HasSubstr("no progress"), HasSubstr("overtook")));
  EXPECT_THAT(complaint_about({nullptr,
                               [](mmu::Outputs& outputs, std::uint32_t offset) {
                                 outputs.response_valid = 0;
                                 // Its quiet would give the loss away sooner.
                                 outputs.registers.rdata =
                                     offset == reg::quiesce::kOffset ? 0 : outputs.registers.rdata;
                               }}),
              HasSubstr("requests wait, and the oldest is"));
}

TEST(MmuScoreboard, CatchesAnInvalidationThatIsTooNarrow) {
  EXPECT_THAT(complaint_about_writes(reg::maintain::kOffset,
                                     [](std::uint32_t& value) {
                                       const bool good = reg::maintain::kSize.get(value) < 6;
                                       if (good && reg::maintain::kOperation.get(value) == 2) {
                                         value &= ~reg::maintain::kSize.mask();
                                       }
                                     }),
              HasSubstr("right only before an invalidation"));
}

TEST(MmuScoreboard, CatchesANeighbourThatIsStoredDespiteItsError) {
  // A beat that follows one of its own ID with no `last` is never a walk's reply.
  mmu::TableReply previous;
  mmu::TableReply current;
  EXPECT_THAT(complaint_about({[&](mmu::Inputs& inputs) {
                if (inputs.table_reply.data != current.data) {
                  previous = std::exchange(current, inputs.table_reply);
                }
                inputs.table_reply.error &=
                    previous.last || current.last || previous.id != current.id;
              }}),
              HasSubstr("the oracle gives OK"));
}

TEST(MmuScoreboard, CatchesAWalkerThatIsFreeBeforeItsLineEnds) {
  const tb::RandomTables tables(1);
  tb::MmuScoreboard scoreboard(mmu::named_config("tiny"), tables);
  const auto read = [&] { scoreboard.table_read(Cycle(1), {.id = 2}); };
  read();
  scoreboard.table_read_ended(2);
  EXPECT_EQ(complaint_of(read), "no complaint");
  EXPECT_THAT(complaint_of(read), HasSubstr("before the last one has ended"));
}

TEST(MmuScoreboard, CatchesABlockThatIsNotAsQuietAsItReports) {
  constexpr std::uint32_t kQuiet = reg::quiesce::kQuiet.mask();
  EXPECT_THAT(complaint_about_reads(reg::quiesce::kOffset, [](std::uint32_t& v) { v |= kQuiet; }),
              HasSubstr("reports quiet"));

  const tb::RandomTables tables(1);
  tb::MmuScoreboard scoreboard(mmu::named_config("tiny"), tables);
  const auto read = [&] { scoreboard.table_read(Cycle(1), {}); };
  const auto quiet = [&] { scoreboard.quiet(Cycle(2)); };
  read();
  EXPECT_THAT(complaint_of(quiet), HasSubstr("1 table reads are in flight"));
  scoreboard.table_read_ended(0);
  quiet();
  EXPECT_THAT(complaint_of(read), HasSubstr("reports quiet"));
  EXPECT_THAT(complaint_of([&] { scoreboard.accepted(Cycle(3), 0, {}); }),
              HasSubstr("reports quiet"));
}

TEST(MmuScoreboard, CatchesAWrongInspection) {
  for (const std::uint32_t offset : {reg::inspected::kOffset, reg::inspected_root_low::kOffset,
                                     reg::inspected_root_high::kOffset}) {
    EXPECT_THAT(complaint_about_reads(offset, [](std::uint32_t& v) { v &= ~(1U << 16U); }),
                HasSubstr("was set"));
  }
}

TEST(MmuScoreboard, CatchesABlockThatIgnoresAnAddressWidth) {
  for (const auto width : {&mmu::Config::npa_bits, &mmu::Config::spa_bits}) {
    mmu::Config promised = mmu::named_config("tiny");
    promised.*width = 40;
    mmu::Config built = promised;
    ++(built.*width);
    EXPECT_THAT(complaint_of([&] {
                  tb::run_random(*mmu::make_model(built), promised, 1,
                                 [](std::uint64_t stepped) { return stepped >= 500'000; });
                }),
                ::testing::AnyOf(HasSubstr("the oracle gives"), HasSubstr("wrongly accepted")));
  }
}

TEST(MmuScoreboard, CatchesAnIgnoredOrderedBit) {
  EXPECT_THAT(
      complaint_about_writes(reg::control::kOffset, [](std::uint32_t& value) { value = 0; }),
      HasSubstr("in ordered mode"));
}

TEST(MmuScoreboard, CatchesAResponseThatOvertakesInItsRegion) {
  const tb::RandomTables tables(1);
  tb::MmuScoreboard scoreboard(mmu::named_config("tiny"), tables);
  std::uint16_t tag = 0;
  for (const std::uint64_t address : {0, 255, 256}) {
    scoreboard.accepted(Cycle(1), 0, {NetworkAddress(address), kSource, tag++});
  }
  const auto answer = [&](std::uint16_t which) {
    scoreboard.answered(Cycle(2), 0, {SystemAddress(), kSource, which, 0, Status::kRefused});
  };
  EXPECT_EQ(complaint_of([&] { answer(2); }), "no complaint");
  EXPECT_THAT(complaint_of([&] { answer(1); }), HasSubstr("in one region"));
}

TEST(MmuScoreboard, CatchesCountersThatDoNotAddUp) {
  for (const auto& [counter, name] :
       {std::pair(Counter::kL1Merges, "l1_merges"), std::pair(Counter::kFaults, "faults is"),
        std::pair(Counter::kPretranslations, "pretranslations is"),
        std::pair(Counter::kPrefetches, "prefetches is"),
        std::pair(Counter::kWarmWalks, "warm_walks is"),
        std::pair(Counter::kWalksOf3Reads, "table reads is")}) {
    const std::uint32_t offset =
        reg::counter_low::kOffset + static_cast<unsigned>(counter) * reg::counter_low::kStride;
    const unsigned error = counter == Counter::kWarmWalks ? 100'000 : 1;
    EXPECT_THAT(complaint_about_reads(offset, [=](std::uint32_t& value) { value += error; }),
                HasSubstr(name));
  }
}

TEST(MmuScoreboard, CatchesAWrongVerdictOnACommand) {
  constexpr std::uint32_t kFlag = reg::status::kCommandRefused.mask();
  EXPECT_THAT(complaint_about_reads(reg::status::kOffset, [](std::uint32_t& v) { v |= kFlag; }),
              HasSubstr("wrongly refused"));
  EXPECT_THAT(complaint_about_writes(reg::prefetch::kOffset,
                                     [](std::uint32_t& v) { v += v % 65536 == 0 ? 1 : 0; }),
              HasSubstr("wrongly accepted"));
}

TEST(MmuScoreboard, CatchesABlockThatNeverFinishes) {
  EXPECT_THAT(complaint_about_reads(reg::status::kOffset, [](std::uint32_t& v) { v |= 1U; }),
              HasSubstr("the host waits for an invalidation"));
  EXPECT_THAT(complaint_about_outputs([](mmu::Outputs& outputs) { outputs.idle = false; }),
              HasSubstr("the block is not idle"));
}

}  // namespace
}  // namespace weft::test
