// An OCS controller under directed test. Cycles are plain numbers here, so that failures print
// them.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/core/axi_lite_master.hpp"
#include "sw/driver/ocs_controller_driver.hpp"
#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {

using Time = std::uint64_t;
using Rows = std::vector<std::vector<unsigned>>;

Matrix<Units> matrix_of(const Rows& rows);

/// Each cycle has one tick, and the switches are neither ready nor locked, until a test says
/// otherwise. A wait that does not end throws `CheckFailed`.
class Rig : public ::testing::TestWithParam<Engine> {
 public:
  Rig();

  [[nodiscard]] const Config& config() const { return port_->config(); }
  [[nodiscard]] Inputs& in() { return port_->inputs(); }
  [[nodiscard]] const Outputs& out() const { return port_->outputs(); }
  [[nodiscard]] AxiLiteMaster& bus() { return bus_; }
  /// The next cycle to be stepped, whose outputs `out()` holds.
  [[nodiscard]] Time now() const { return now_; }

  /// Sets one switch, a delta of 5, a guard of 3 and a timeout of 10.
  driver::OcsControllerDriver& set_up();
  /// From now on each switch is always ready, and is unlocked for one cycle after a transfer.
  void use_prompt_switches() { prompt_switches_ = true; }

  /// Changes the inputs in a cycle to come.
  void at(Time cycle, std::function<void()> action);
  /// The value is seen, or the command acts, in that cycle. Returns at once.
  void write_at(Time cycle, std::uint32_t offset, std::uint32_t value);
  /// Does so as soon as it can, and returns that cycle.
  Time write_soon(std::uint32_t offset, std::uint32_t value);
  /// What the register holds in that cycle.
  std::uint32_t read_at(Time cycle, std::uint32_t offset);
  /// Returns the cycle of its transfer.
  Time send(unsigned input, const Event& event);
  Time enqueue(unsigned input, unsigned destination, std::uint64_t bytes);
  Time dequeue(unsigned input, unsigned destination, std::uint64_t bytes);

  void run_to(Time cycle);
  /// Returns the first cycle from now in which it holds.
  Time until(const std::function<bool()>& reached);
  /// Returns what is then the contract's cycle 0.
  Time reset();

  /// Runs the scenario twice from reset. It returns the first cycle in which the register's bits
  /// under `mask` are `after`. In the cycle before they are `before`.
  void expect_change(std::uint32_t offset, std::uint32_t mask, std::uint32_t before,
                     std::uint32_t after, const std::function<Time()>& scenario);

 private:
  void step();

  std::unique_ptr<Port> port_;
  AxiLiteMaster bus_;
  std::optional<driver::OcsControllerDriver> host_;
  std::multimap<Time, std::function<void()>> script_;
  Time now_ = 0;
  bool prompt_switches_ = false;
  std::vector<bool> was_offered_;
};

}  // namespace weft::controller_test

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is the name of a class.
/// Declares a suite whose tests run at the given sizes.
#define WEFT_CONTROLLER_SUITE(Suite, ...)                                           \
  class Suite : public Rig {};                                                      \
  INSTANTIATE_TEST_SUITE_P(Ocs, Suite, ::testing::ValuesIn(engines({__VA_ARGS__})), \
                           ::testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
