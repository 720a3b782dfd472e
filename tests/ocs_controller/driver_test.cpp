// What the driver refuses, and how it goes on without a switch.
#include <gmock/gmock.h>

#include <utility>

#include "tests/ocs_controller/rig.hpp"
#include "tests/refusal.hpp"

namespace weft::controller_test {
namespace {

using driver::OcsFabric;

WEFT_CONTROLLER_SUITE(ControllerDriver, "odd");

TEST_P(ControllerDriver, RefusesBadInputBeforeItWrites) {
  driver::OcsControllerDriver host(bus());
  const auto expect_refusal = [this](const std::string& words, const std::function<void()>& call) {
    bus().flush();
    const Time before = now();
    EXPECT_THAT(refusal(call), ::testing::HasSubstr(words));
    EXPECT_FALSE(bus().pending() || now() != before) << words;
  };
  expect_refusal("has not been set up", [&] { host.follow_queues(); });
  expect_refusal("has not been set up", [&] { host.replay(0); });
  const std::vector<std::pair<std::string, OcsFabric>> fabrics{
      {"ports is 0; allowed: 1 to 6", {}},
      {"switches is 6", {.ports = 2, .switches = 6}},
      {"first switch is 5", {.ports = 2, .first_switch = 5}},
      {"carries 24 bytes", {.ports = 2, .bytes_per_tick = Bytes(24)}},
      {"carries 4294967296 bytes", {.ports = 2, .bytes_per_tick = Bytes(1ULL << 32U)}},
      {"delta, in ticks, is 2048", {.ports = 2, .delta = Units(2048)}},
      {"guard, in ticks, is 65536", {.ports = 2, .guard = Units(65536)}},
      {"patience, in ticks, is 4294967296", {.ports = 2, .patience = Units(1ULL << 32U)}},
      {"timeout, in ticks, is 4294967296", {.ports = 2, .timeout = Units(1ULL << 32U)}}};
  for (const auto& bad : fabrics) {
    expect_refusal(bad.first, [&] { host.set_up(bad.second); });
  }

  host.set_up({.ports = 2});
  host.follow_queues();
  const Matrix<Units> swap = matrix_of({{0, 1}, {1, 0}});
  expect_refusal("ports is 1", [&] { host.load(matrix_of({{1}}), 0, true); });
  expect_refusal("entry is 2048", [&] { host.load(matrix_of({{0, 2048}, {0, 0}}), 0, true); });
  expect_refusal("table is 3", [&] { host.load(swap, 3, true); });
  expect_refusal("table 2 is in use", [&] { host.load(swap, 2, true); });
  expect_refusal("destination is 6", [&] { static_cast<void>(host.backlog(0, 6)); });
  expect_refusal("the only one in use", [&] { host.leave_out(0); });
}

TEST_P(ControllerDriver, LeavesOutSwitchesOneByOneAndKeepsTheLongestRun) {
  driver::OcsControllerDriver host(bus());
  const auto in_use_without = [&](unsigned dead) {
    host.leave_out(dead);
    return std::pair(
        reg::fabric::kFirstSwitch.get(bus().read(reg::fabric::kOffset)),
        scheduler_reg::setup::kSwitches.get(bus().read(scheduler_reg::setup::kOffset)));
  };
  host.set_up({.ports = 6, .switches = 5});
  EXPECT_EQ(in_use_without(2), std::pair(3U, 4U));  // 3, 4, 0, 1
  EXPECT_EQ(in_use_without(2), std::pair(3U, 4U));
  EXPECT_EQ(in_use_without(0), std::pair(3U, 2U));
  EXPECT_EQ(in_use_without(3), std::pair(4U, 1U));
  host.set_up({.ports = 6, .switches = 5});
  EXPECT_EQ(in_use_without(4), std::pair(0U, 4U));
  EXPECT_EQ(in_use_without(1), std::pair(2U, 2U));
}

TEST_P(ControllerDriver, GivesUpOnASolverThatStaysFullAndStopFreesIt) {
  driver::OcsControllerDriver host(bus(), 500);
  host.set_up({.ports = 2});
  const Matrix<Units> swap = matrix_of({{0, 1}, {1, 0}});
  // No switch is ready. So one plays, one waits, and one stays in the solver.
  for (unsigned table = 0; table < 3; ++table) {
    host.load(swap, table, true);
  }
  EXPECT_THAT(refusal<CheckFailed>([&] { host.replay(0); }), ::testing::HasSubstr("still waits"));
  EXPECT_THAT(refusal<CheckFailed>([&] { host.load(swap, 0, true); }),
              ::testing::HasSubstr("still busy after 500 reads"));
  host.stop();
  run_to(now() + 500);
  const driver::OcsStatus status = host.scheduler().status();
  EXPECT_FALSE(status.solving || status.waiting || status.playing || status.asked);
}

TEST(ControllerDriverAlone, RefusesASchedulerThatHasNoController) {
  /// A window of 512 bytes, which repeats.
  struct SchedulerOnly : RegisterBus {
    std::uint32_t read(std::uint32_t offset) override {
      return offset % 0x200 == 0 ? scheduler_reg::block_type::kFixed
                                 : scheduler_reg::version::kFixed;
    }
    void write(std::uint32_t /*offset*/, std::uint32_t /*value*/) override { ADD_FAILURE(); }
  } bus;
  EXPECT_THAT(refusal<CheckFailed>([&] { driver::OcsControllerDriver host(bus); }),
              ::testing::HasSubstr("a circuit switch controller's is 0x574f4343"));
}

}  // namespace
}  // namespace weft::controller_test
