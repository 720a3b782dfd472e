#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "model/mmu/model.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/mmu_rtl.hpp"
#include "tb/random/mmu_random.hpp"

namespace weft::tb {
namespace {

using mmu::Outputs;
using ::testing::HasSubstr;

/// A block whose outputs pass through `tamper`, which says whether it changed them.
class Tampered final : public mmu::Port {
 public:
  Tampered(std::unique_ptr<mmu::Port> block, std::function<bool(Outputs&)> tamper, Cycle& planted)
      : block_(std::move(block)), tamper_(std::move(tamper)), planted_(planted) {
    driven_outputs() = block_->outputs();
  }

  void step(Cycle now) override {
    block_->inputs() = inputs();
    block_->step(now);
    driven_outputs() = block_->outputs();
    set_next_event(block_->next_event());
    if (planted_ == kNever && now >= Cycle(5000) && tamper_(driven_outputs())) {
      planted_ = now + Cycles(1);
    }
  }

 private:
  std::unique_ptr<mmu::Port> block_;
  std::function<bool(Outputs&)> tamper_;
  Cycle& planted_;
};

/// Flips the lowest bit of `value` if `valid`.
template <typename Value>
bool flip(Value& value, bool valid = true) {
  if constexpr (std::is_class_v<Value>) {
    value = Value(value.value() ^ (valid ? 1U : 0U));
  } else {
    value = static_cast<Value>(static_cast<unsigned>(value) ^ (valid ? 1U : 0U));
  }
  return valid;
}

bool responds(const Outputs& out) { return (out.response_valid & 2U) != 0; }

class Lockstep : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!mmu_rtl_is_built(config)) {
      GTEST_SKIP() << "the RTL of tiny is not built";
    }
  }

  static void run_until(mmu::Port& port, Cycle& now, const std::function<bool()>& done) {
    for (; !done(); now += Cycles(1)) {
      ASSERT_LT(now, Cycle(10'000));
      port.step(now);
    }
  }

  /// Offers one request on station 0 once the block is idle, and runs until it is idle again.
  static void one_request(mmu::Port& port, Cycle& now) {
    port.inputs().response_ready = 1;
    run_until(port, now, [&] { return port.outputs().idle; });
    port.inputs().request_valid = 1;
    port.step(now);
    now += Cycles(1);
    port.inputs().request_valid = 0;
    run_until(port, now, [&] { return port.outputs().idle; });
  }

  const mmu::Config& config = mmu::named_config("tiny");
};

TEST_F(Lockstep, ReportsAWrongBitOnEachOutputInTheCycleThatHasIt) {
  const std::vector<std::pair<std::string, std::function<bool(Outputs&)>>> faults{
      {"response_address_o[1]",
       [](Outputs& o) { return flip(o.response[1].address, responds(o)); }},
      {"response_source_o[1]", [](Outputs& o) { return flip(o.response[1].source, responds(o)); }},
      {"response_tag_o[1]", [](Outputs& o) { return flip(o.response[1].tag, responds(o)); }},
      {"response_channel_o[1]",
       [](Outputs& o) { return flip(o.response[1].channel, responds(o)); }},
      {"response_status_o[1]", [](Outputs& o) { return flip(o.response[1].status, responds(o)); }},
      {"response_valid_o", [](Outputs& o) { return flip(o.response_valid); }},
      {"request_ready_o", [](Outputs& o) { return flip(o.request_ready); }},
      {"table_arvalid_o", [](Outputs& o) { return flip(o.table_read_valid); }},
      {"table_arid_o", [](Outputs& o) { return flip(o.table_read.id, o.table_read_valid); }},
      {"table_araddr_o", [](Outputs& o) { return flip(o.table_read.address, o.table_read_valid); }},
      {"table_arlen_o", [](Outputs& o) { return flip(o.table_read.beats, o.table_read_valid); }},
      {"table_rready_o", [](Outputs& o) { return flip(o.table_reply_ready); }},
      {"csr_awready_o", [](Outputs& o) { return flip(o.registers.awready); }},
      {"csr_wready_o", [](Outputs& o) { return flip(o.registers.wready); }},
      {"csr_bvalid_o", [](Outputs& o) { return flip(o.registers.bvalid); }},
      {"csr_arready_o", [](Outputs& o) { return flip(o.registers.arready); }},
      {"csr_rvalid_o", [](Outputs& o) { return flip(o.registers.rvalid); }},
      {"csr_rdata_o", [](Outputs& o) { return flip(o.registers.rdata, o.registers.rvalid); }},
      {"interrupt_o", [](Outputs& o) { return flip(o.interrupt); }},
      {"idle_o", [](Outputs& o) { return flip(o.idle); }},
  };
  for (const auto& [port, tamper] : faults) {
    Cycle planted = kNever;
    MmuLockstep lockstep(mmu::make_model(config),
                         std::make_unique<Tampered>(make_mmu_rtl(config), tamper, planted), 7);
    try {
      run_random(lockstep, config, 1, [](std::uint64_t cycles) { return cycles > 50'000; });
      ADD_FAILURE() << port << " was not reported";
    } catch (const Mismatch& mismatch) {
      EXPECT_THAT(mismatch.what(), HasSubstr(fmt::format("cycle {} of Link MMU 7: {} is 0x",
                                                         planted.value(), port)));
      EXPECT_EQ(mismatch.instance(), 7);
    }
  }
}

TEST_F(Lockstep, ReportsAResponseThatIsOneCycleLate) {
  mmu::Config quicker = config;
  --quicker.l1_latency_cycles;
  MmuLockstep lockstep(mmu::make_model(quicker), make_mmu_rtl(config));
  Cycle now;
  EXPECT_THAT([&] { one_request(lockstep, now); },
              ::testing::ThrowsMessage<Mismatch>(
                  HasSubstr("response_valid_o is 0x1 in the model and 0x0 in the RTL")));
}

TEST_F(Lockstep, CountsOnlyBusyCyclesAsCompared) {
  MmuLockstep lockstep(mmu::make_model(config), make_mmu_rtl(config));
  Cycle now;
  one_request(lockstep, now);
  // From the request's cycle to its response's.
  EXPECT_EQ(lockstep.cycles_compared(), config.l1_latency_cycles + 1);

  const Cycle later = now + Cycles(100);
  run_until(lockstep, now, [&] { return now == later; });
  one_request(lockstep, now);
  EXPECT_EQ(lockstep.cycles_compared(), 2 * (config.l1_latency_cycles + 1));
}

}  // namespace
}  // namespace weft::tb
