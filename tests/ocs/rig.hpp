// An OCS scheduler under directed test.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/core/axi_lite_master.hpp"
#include "model/ocs/port.hpp"
#include "model/ocs/registers.hpp"
#include "tb/random/ocs_scoreboard.hpp"
#include "tests/engines.hpp"
#include "tests/ocs/problems.hpp"

namespace weft::ocs_test {

namespace reg = ocs::reg;

using test::Engine;

/// For each configuration the model, and lockstep if its RTL is built. The default is all that the
/// build knows.
std::vector<Engine> engines(std::vector<std::string> configs = {});
std::unique_ptr<ocs::Port> make_port(const Engine& engine);

/// What was streamed for one matrix or replay. Cycles are plain numbers here, so that failures
/// print them.
struct Answer {
  UnitSchedule schedule;
  bool refused = false;
  std::uint64_t first_row = 0;
  std::vector<std::uint64_t> beats;  ///< The cycle of each transfer.

  [[nodiscard]] std::uint64_t cycles() const { return beats.back() - first_row + 1; }
};

/// A block under the eye of the scoreboard, so every schedule of every test is checked for legality
/// and coverage, and every play against its schedule. A wait that does not end throws
/// `CheckFailed`.
class Rig {
 public:
  /// How the surroundings behave. A test may change these at any time.
  struct Knobs {
    bool takes_beats = true;
    bool skips_cycles = true;
    std::uint64_t ticks = 0;
    std::uint64_t tick_period = 1;  ///< `ticks` come in each cycle that is a multiple of it.
    unsigned table = 0;             ///< For the next set-up.
  };

  explicit Rig(std::unique_ptr<ocs::Port> port);
  explicit Rig(const Engine& engine) : Rig(make_port(engine)) {}

  [[nodiscard]] Knobs& knobs() { return knobs_; }
  [[nodiscard]] const ocs::Config& config() const { return port_->config(); }
  [[nodiscard]] std::uint32_t largest() const { return (1U << config().demand_bits) - 1; }
  [[nodiscard]] const ocs::Outputs& out() const { return port_->outputs(); }
  [[nodiscard]] ocs::Links& links() { return port_->inputs().links; }
  [[nodiscard]] AxiLiteMaster& bus() { return bus_; }
  /// The next cycle to be stepped, whose outputs `out()` holds.
  [[nodiscard]] std::uint64_t now() const { return now_; }

  void set_up(unsigned switches, std::uint64_t delta, bool play);
  /// Offers the rows back to back, and returns once the last is taken. It may have any shape.
  void send(const Rows& rows);
  /// Offers them from `now()`, and returns at once.
  void offer(const Rows& rows);
  void submit(const UnitProblem& problem, bool play = false);
  /// Runs up to and including a closing beat, unless one has come since the last call.
  Answer collect();
  Answer solve(const UnitProblem& problem, bool play = false);
  /// Of `knobs().table`. Its `first_row` is the cycle in which it begins.
  Answer replay(std::uint64_t delta, bool play);

  /// From a call of `hold` or `command` to its effect, if the bus is free.
  static constexpr unsigned kWriteToAct = 2;
  /// These return at once. Later set-ups keep `hold`.
  void hold(bool held);
  void command(std::uint32_t bits) { bus_.write(reg::command::kOffset, bits); }

  void run(std::uint64_t cycles);
  /// Up to the first cycle in which the closing beat is offered, which is then not taken.
  void run_to_closing_beat();
  /// `reached` must depend on the outputs only.
  void run_until(const std::function<bool()>& reached);
  /// One cycle with one tick, whatever the knobs say.
  void tick();
  void reset();

 private:
  struct Shape {
    unsigned switches = 0;
    unsigned ports = 0;
  };

  void step();
  void skip_to(std::uint64_t latest);
  void take_beat();

  std::unique_ptr<ocs::Port> port_;
  tb::OcsScoreboard scoreboard_;
  AxiLiteMaster bus_;
  Knobs knobs_;
  std::uint64_t now_ = 0;
  std::uint32_t setup_ = 0;
  std::deque<std::vector<std::uint32_t>> rows_;
  /// A schedule is cut to the shape of the last matrix that went to the set-up's table.
  std::array<Shape, 16> shapes_{};
  unsigned table_ = 0;
  Answer answer_;
  std::optional<Answer> closed_;
};

/// Switch 0 in each of the next cycles: its remaining ticks, and if any of the first three inputs
/// has a grant, their destinations, as in "4:2-0".
std::string watch(Rig& rig, unsigned cycles);

class OcsTest : public ::testing::TestWithParam<Engine>, public Rig {
 public:
  OcsTest() : Rig(GetParam()) {}
};

}  // namespace weft::ocs_test

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is the name of a class.
/// Declares a suite whose tests run on every engine, in every configuration or in the given ones.
#define WEFT_OCS_SUITE(Suite, ...)                                                      \
  class Suite : public ::weft::ocs_test::OcsTest {};                                    \
  INSTANTIATE_TEST_SUITE_P(Ocs, Suite,                                                  \
                           ::testing::ValuesIn(::weft::ocs_test::engines(__VA_ARGS__)), \
                           ::testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
