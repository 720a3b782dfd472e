#include "model/ocs/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "model/core/errors.hpp"
#include "model/core/register_port.hpp"
#include "model/core/step_order.hpp"
#include "model/ocs/golden/crossbar.hpp"
#include "model/ocs/golden/player.hpp"
#include "model/ocs/golden/register_file.hpp"
#include "model/ocs/golden/solver.hpp"

namespace weft::ocs {
namespace golden {
namespace {

constexpr Cycles kQuietBeforeIdle{8};

/// All that a reset drops. Its parts step in an order in which each reads the others as they were
/// at the start of the cycle.
class Block {
 public:
  Block(const Config& config, Outputs& outputs, Cycle first)
      : out_(outputs),
        crossbar_(config, outputs),
        player_(outputs.switches),
        solver_(config, outputs, player_),
        registers_(config, solver_, player_),
        register_port_(outputs.registers),
        idle_from_(first + kQuietBeforeIdle) {
    out_.idle = false;
    out_.registers = {};
    register_port_.open();
  }

  void step(Cycle now, const Inputs& in) {
    const AxiLiteInputs& host = in.registers;
    if (stays_busy() || in.demand_valid || in.ticks != Units() || host.awvalid || host.wvalid ||
        host.arvalid) {
      idle_from_ = now + Cycles(1) + kQuietBeforeIdle;
    }
    out_.idle = now + Cycles(1) >= idle_from_;

    const Controls controls = registers_.take_controls();
    register_port_.step(now, host, registers_);
    const bool closes = solver_.step(now, in, controls);
    crossbar_.step(in.links);
    crossbar_.reconfigure(player_.step(now, in.ticks, controls));
    if (closes) {
      registers_.record(solver_.report());
      solver_.pass_on();
    }
  }

  /// After a step in `now`.
  [[nodiscard]] Cycle next_event(Cycle now) const {
    return std::min({out_.idle || stays_busy() ? kNever : idle_from_ - Cycles(1),
                     register_port_.next_event(), registers_.next_event(), solver_.next_event(now),
                     crossbar_.next_event(now), player_.next_event(now)});
  }

 private:
  /// Only a step ends this.
  [[nodiscard]] bool stays_busy() const {
    return solver_.solving() || solver_.asked() || !register_port_.empty();
  }

  Outputs& out_;
  Crossbar crossbar_;
  Player player_;
  Solver solver_;
  RegisterFile registers_;
  RegisterPort register_port_;
  Cycle idle_from_;
};

class Model final : public Port {
 public:
  explicit Model(const Config& config) : Port(config) {
    reset();
    set_next_event(block_->next_event(first_unstepped_));
  }

  void step(Cycle now) override {
    if (now < first_unstepped_ || now > next_event()) [[unlikely]] {
      refuse_step("the OCS scheduler", now, first_unstepped_, next_event());
    }
    first_unstepped_ = now + Cycles(1);
    if (inputs().reset) {
      reset();
    } else {
      check_inputs(now);
      block_->step(now, inputs());
    }
    set_next_event(block_->next_event(now));
  }

 private:
  void reset() { block_ = std::make_unique<Block>(config(), driven_outputs(), first_unstepped_); }

  void check_inputs(Cycle now) const {
    const Inputs& in = inputs();
    if (in.ticks.value() >> config().demand_bits != 0) {
      throw CheckFailed(fmt::format("cycle {}: the OCS scheduler got {} ticks; allowed: 0 to {}",
                                    now.value(), in.ticks.value(),
                                    (1U << config().demand_bits) - 1));
    }
    const auto fits = [this](const auto& words) { return words.size() == config().ports; };
    if (!fits(in.demand_row) || in.links.size() != config().switches ||
        !std::ranges::all_of(in.links, fits)) {
      throw CheckFailed(fmt::format(
          "cycle {}: the OCS scheduler's inputs were resized; it has {} ports and {} switches",
          now.value(), config().ports, config().switches));
    }
  }

  Cycle first_unstepped_;
  std::unique_ptr<Block> block_;
};

}  // namespace
}  // namespace golden

std::unique_ptr<Port> make_model(const Config& config) {
  validate(config);
  return std::make_unique<golden::Model>(config);
}

}  // namespace weft::ocs
