#include <gmock/gmock.h>

#include <filesystem>
#include <vector>

#include "model/core/errors.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/mmu_rtl.hpp"
#include "tb/random/mmu_random.hpp"

namespace weft::tb {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Also clocks the block through the cycles that its caller leaves out.
class NeverSkips final : public mmu::Port {
 public:
  explicit NeverSkips(std::unique_ptr<mmu::Port> block) : block_(std::move(block)) {
    driven_outputs() = block_->outputs();
  }

  void step(Cycle now) override {
    block_->inputs() = {};
    for (; next_ < now; next_ += Cycles(1), ++filled_in_) {
      block_->step(next_);
    }
    block_->inputs() = inputs();
    block_->step(now);
    next_ = now + Cycles(1);
    driven_outputs() = block_->outputs();
    set_next_event(block_->next_event());
  }

  [[nodiscard]] std::uint64_t filled_in() const { return filled_in_; }

 private:
  std::unique_ptr<mmu::Port> block_;
  Cycle next_;
  std::uint64_t filled_in_ = 0;
};

class Rtl : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!mmu_rtl_is_built(config)) {
      GTEST_SKIP() << "the RTL of tiny is not built";
    }
  }

  RandomSummary run(mmu::Port& port, std::uint64_t cycles) const {
    return run_random(port, config, 3, [=](std::uint64_t stepped) { return stepped > cycles; });
  }

  const mmu::Config& config = mmu::named_config("tiny");
};

TEST_F(Rtl, SkippingIdleCyclesChangesNoOutput) {
  auto never_skips = std::make_unique<NeverSkips>(make_mmu_rtl(config));
  const NeverSkips& clocked = *never_skips;
  MmuLockstep both(make_mmu_rtl(config), std::move(never_skips));
  EXPECT_NO_THROW(run(both, 200'000));
  EXPECT_GT(clocked.filled_in(), 1000);
}

TEST_F(Rtl, NoOutputDependsOnTheStateBeforeReset) {
  for (std::uint64_t seed = 0; seed < 100; seed += 2) {
    MmuLockstep both(make_mmu_rtl(config, {.seed = seed}),
                     make_mmu_rtl(config, {.seed = seed + 1}));
    EXPECT_NO_THROW(run(both, 4000)) << "seeds " << seed << " and " << seed + 1;
  }
}

TEST_F(Rtl, AFailedAssertionEndsTheRun) {
  const auto rtl = make_mmu_rtl(config);
  rtl->inputs().table_reply_valid = true;  // Nothing was read.
  ::testing::internal::CaptureStderr();
  EXPECT_THAT([&] { rtl->step(Cycle(0)); },
              ThrowsMessage<CheckFailed>(HasSubstr("assertion in the RTL failed in cycle 0")));
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("reply_answers_a_read"));
}

TEST_F(Rtl, WritesWavesThatGrowWithTheRun) {
  const std::filesystem::path file = ::testing::TempDir() + "weft_rtl_test.fst";
  std::vector<std::uintmax_t> sizes;
  for (const std::uint64_t cycles : {2000, 20'000}) {
    run(*make_mmu_rtl(config, {.waves = file}), cycles);
    sizes.push_back(std::filesystem::file_size(file));
  }
  std::filesystem::remove(file);
  EXPECT_GT(sizes[1], 2 * sizes[0]);
}

TEST_F(Rtl, RefusesWavesThatCannotBeWritten) {
  EXPECT_THAT([&] { make_mmu_rtl(config, {.waves = "no/such/folder/waves.fst"}); },
              ThrowsMessage<BadInput>(HasSubstr("no/such/folder/waves.fst")));
}

TEST(RtlOfOtherSizes, IsRefusedWithTheCommandThatBuildsIt) {
  mmu::Config other = mmu::named_config("tiny");
  other.l1_entries = 777;
  EXPECT_FALSE(mmu_rtl_is_built(other));
  EXPECT_THAT([&] { make_mmu_rtl(other); },
              ThrowsMessage<BadInput>(AllOf(HasSubstr("Stations=2 L1Entries=777 "),
                                            HasSubstr("./run build -DWEFT_MMU_CONFIGS="))));
}

}  // namespace
}  // namespace weft::tb
