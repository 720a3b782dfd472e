#include "model/ocs/controller/model.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>
#include <vector>

#include "model/core/errors.hpp"
#include "model/core/register_port.hpp"
#include "model/core/step_order.hpp"
#include "model/ocs/controller/golden/backlogs.hpp"
#include "model/ocs/controller/golden/jobs.hpp"
#include "model/ocs/controller/golden/register_file.hpp"
#include "model/ocs/controller/golden/steering.hpp"
#include "model/ocs/controller_registers.hpp"

namespace weft::ocs::controller {
namespace golden {
namespace {

ocs::Config scheduler_of(const Config& config) {
  return {.ports = config.ports,
          .switches = config.switches,
          .slots = config.slots,
          .demand_bits = config.demand_bits,
          .link_bits = 0,
          .schedules = config.schedules,
          .crossbar = 0};
}

/// All that a reset drops. Its parts step in an order in which each reads the others as they were
/// at the start of the cycle.
class Block {
 public:
  Block(const Config& config, Outputs& outputs, Cycle first)
      : out_(outputs),
        player_(outputs.switches),
        solver_(scheduler_of(config), from_solver_, player_),
        scheduler_registers_(scheduler_of(config), solver_, player_),
        backlogs_(config),
        jobs_(config, first, {backlogs_, steerings_, solver_, player_}),
        registers_(config, scheduler_registers_, jobs_),
        register_port_(outputs.registers) {
    for (unsigned index = 0; index < config.switches; ++index) {
      steerings_.emplace_back(player_.sequencer(index), outputs.switches[index],
                              outputs.offers[index]);
    }
    to_solver_.schedule_ready = true;
    out_.event_ready.reset();
    out_.interrupt = false;
    out_.registers = {};
    register_port_.open();
  }

  void step(Cycle now, const Inputs& in) {
    const Settings settings = registers_.take_settings();
    out_.interrupt = registers_.interrupts();
    register_port_.step(now, in.registers, registers_);

    Reports reports = std::exchange(switch_reports_, {});
    ocs::golden::Controls controls = settings.scheduler;
    reports.errors |=
        jobs_.step(now, in.ticks, settings, from_solver_.demand_ready, to_solver_, controls);
    reports.errors |= backlogs_.step(now, in.events, out_.event_ready, settings.ports);
    out_.event_ready = jobs_.inputs_ready(now + Cycles(1));

    const bool was_solving = solver_.solving();
    const bool closes = solver_.step(now, to_solver_, controls);
    if (!was_solving && solver_.solving()) {
      jobs_.solver_began();
    }
    steer(in, settings);
    player_.step(now, in.ticks, controls);
    if (closes) {
      scheduler_registers_.record(solver_.report());
      reports.errors |= reg::errors::kRefused.put(solver_.report().refusals != 0);
      solver_.pass_on();
    }
    registers_.record(reports);
  }

 private:
  void steer(const Inputs& in, const Settings& settings) {
    for (unsigned index = 0; index < steerings_.size(); ++index) {
      const Steering::Outcome outcome =
          steerings_[index].step(in.switches[index], in.ticks, settings);
      player_.steer(index, outcome.verdict);
      switch_reports_.timed_out |= std::uint32_t{outcome.times_out} << index;
      switch_reports_.lost_lock |= std::uint32_t{outcome.loses_lock} << index;
    }
  }

  Outputs& out_;
  ocs::Inputs to_solver_;
  ocs::Outputs from_solver_;
  ocs::golden::Player player_;
  ocs::golden::Solver solver_;
  ocs::golden::RegisterFile scheduler_registers_;
  std::vector<Steering> steerings_;
  Backlogs backlogs_;
  Jobs jobs_;
  RegisterFile registers_;
  RegisterPort register_port_;
  Reports switch_reports_;  ///< They come a cycle after what they report.
};

class Model final : public Port {
 public:
  explicit Model(const Config& config) : Port(config) { reset(); }

  void step(Cycle now) override {
    if (now != next_event()) [[unlikely]] {
      refuse_step("the OCS controller", now, next_event(), next_event());
    }
    if (!inputs().reset) {
      check_inputs(now);
    }
    set_next_event(now + Cycles(1));
    if (inputs().reset) {
      reset();
    } else {
      block_->step(now, inputs());
    }
  }

 private:
  void reset() { block_ = std::make_unique<Block>(config(), driven_outputs(), next_event()); }

  static void check_width(Cycle now, std::string_view pin, std::uint64_t value, unsigned bits) {
    if (value >> bits != 0) [[unlikely]] {
      throw CheckFailed(fmt::format("cycle {}: the OCS controller's {} is {}; allowed: 0 to {}",
                                    now.value(), pin, value, (std::uint64_t{1} << bits) - 1));
    }
  }

  void check_inputs(Cycle now) const {
    const Inputs& in = inputs();
    if (in.events.size() != config().ports || in.switches.size() != config().switches) {
      throw CheckFailed(fmt::format(
          "cycle {}: the OCS controller's inputs were resized; it has {} ports and {} switches",
          now.value(), config().ports, config().switches));
    }
    check_width(now, "ticks_i", in.ticks.value(), config().demand_bits);
    for (const Event& event : in.events) {
      if (event.valid) {
        check_width(now, "event_destination_i", event.destination, port_bits(config()));
        check_width(now, "event_bytes_i", event.bytes.value(), config().amount_bits);
      }
    }
  }

  std::unique_ptr<Block> block_;
};

}  // namespace
}  // namespace golden

std::unique_ptr<Port> make_model(const Config& config) {
  validate(config);
  return std::make_unique<golden::Model>(config);
}

}  // namespace weft::ocs::controller
