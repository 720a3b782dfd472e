#include "model/nic/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"
#include "model/core/register_port.hpp"
#include "model/core/step_order.hpp"
#include "model/nic/golden/intake.hpp"
#include "model/nic/golden/register_file.hpp"

namespace weft::nic {
namespace golden {
namespace {

constexpr unsigned kTimePinBits = 32;
/// With a period on top, a jump is still less than a wrap.
constexpr unsigned kJumpBits = kTimePinBits - 1;

[[noreturn, gnu::noinline]] void refuse(Cycle now, const char* what, Word found, Word most) {
  throw CheckFailed(fmt::format("cycle {}: the NIC rate limiter got {} of {}; allowed: 0 to {}",
                                now.value(), what, found, most));
}

void check_input(Cycle now, const char* what, Word found, Word most) {
  if (found > most) [[unlikely]] {
    refuse(now, what, found, most);
  }
}

/// A step brings the scheduler up to date, steps the intake and the registers, and then
/// makes the transfers.
class Model final : public Port {
 public:
  Model(const Config& config, const Clock& clock)
      : longest_jump_(ones(clock.period == Picoseconds(0) ? kTimePinBits : kJumpBits)),
        last_reset_cycle_(config.flows - 1),
        registers_alarm_(last_reset_cycle_),
        last_busy_(last_reset_cycle_),
        scheduler_(clock),
        table_(config, scheduler_),
        register_port_(driven_outputs().registers),
        registers_(config) {
    set_next_event(last_reset_cycle_);
  }

  void step(Cycle now) override {
    if (now < first_unstepped_ || now > next_event()) [[unlikely]] {
      refuse_step("the NIC rate limiter", now, first_unstepped_, next_event());
    }
    first_unstepped_ = now + Cycles(1);
    const Inputs& in = inputs();
    Outputs& out = driven_outputs();
    const bool rings = in.doorbell_valid && out.doorbell_ready;
    const bool feeds = in.feedback_valid && out.feedback_ready;

    if (in.time_jump_ns != 0) [[unlikely]] {
      check_input(now, "a time jump", in.time_jump_ns, longest_jump_);
      scheduler_.jump(now, in.time_jump_ns);
    }
    scheduler_.run_through(now);
    if (now == next_intake_) {
      step_intake(now);
    }
    if (now == registers_alarm_ || register_port_.may_transfer(in.registers)) [[unlikely]] {
      step_registers(now);
    }
    if (rings || feeds) {
      hold_arrivals(now, rings, feeds);
    }
    if (in.grant_ready && out.grant_valid) {
      scheduler_.transfer(now);
      table_.count(out.grant);
      busy_in(now);
    }

    const Grant* const grant = scheduler_.offer(now + Cycles(1));
    out.grant_valid = grant != nullptr;
    if (grant != nullptr) {
      out.grant = *grant;
    }
    set_next_event(std::min({scheduler_.next_event(now), next_intake_, registers_alarm_}));
  }

  [[nodiscard]] Rest rest(Cycle cycle) const override {
    if (cycle < first_unstepped_ || cycle > next_event()) {
      refuse_step("the NIC rate limiter", cycle, first_unstepped_, next_event());
    }
    const bool quiet = next_intake_ == kNever && register_port_.empty() &&
                       cycle > last_busy_ + kQuietBeforeIdle &&
                       cycle >= registers_.free_from() + kQuietBeforeIdle;
    return quiet ? scheduler_.rest(cycle) : Rest{};
  }

 private:
  void busy_in(Cycle cycle) { last_busy_ = std::max(last_busy_, cycle); }

  void step_intake(Cycle now) {
    if (intake_.step(now, table_)) {
      drained_ = now + kDrain;
      busy_in(now + kLatency);
    }
    driven_outputs().doorbell_ready = intake_.doorbell_ready();
    driven_outputs().feedback_ready = intake_.feedback_ready();
    next_intake_ = intake_.next_event();
  }

  void hold_arrivals(Cycle now, bool rings, bool feeds) {
    if (rings) {
      intake_.hold(now, inputs().doorbell);
      driven_outputs().doorbell_ready = false;
    }
    if (feeds) {
      const Feedback& feedback = inputs().feedback;
      check_input(now, "a delay", feedback.delay_ns, ones(kDelayBits));
      check_input(now, "a kind of feedback", static_cast<Word>(feedback.kind),
                  static_cast<Word>(FeedbackKind::kTimeout));
      intake_.hold(now, feedback);
      driven_outputs().feedback_ready = false;
    }
    next_intake_ = intake_.next_event();
  }

  [[gnu::noinline]] void step_registers(Cycle now) {
    if (now <= last_reset_cycle_) {
      if (now == last_reset_cycle_) {
        register_port_.open();
        driven_outputs().doorbell_ready = driven_outputs().feedback_ready = true;
        registers_alarm_ = kNever;
      }
      return;
    }
    if (!register_port_.empty()) {
      busy_in(now);
    }
    registers_.start_command(now, drained_, table_);
    register_port_.step(now, inputs().registers, registers_);
    registers_.accept_command(now, drained_);
    intake_.wait_for_command(registers_.free_from());
    registers_alarm_ = std::min(register_port_.next_event(), registers_.next_event());
    next_intake_ = intake_.next_event();
  }

  Word longest_jump_;
  Cycle last_reset_cycle_;
  Cycle first_unstepped_;
  Cycle next_intake_ = kNever;
  Cycle registers_alarm_;
  Cycle drained_;    ///< From when a command may start.
  Cycle last_busy_;  ///< Apart from picks, moves and `status.busy`. It may lie ahead.
  Intake intake_;
  Scheduler scheduler_;
  FlowTable table_;
  RegisterPort register_port_;
  RegisterFile registers_;
};

// So a command's message has arrived, and its flow is no longer held, when `status.busy` falls.
static_assert(kDrain > kLatency && kDrain >= kHold);
// So a command waits for every seated flow, and the block is busy while there is one.
static_assert(kDrain > kReturn && kLatency >= kReturn);

}  // namespace
}  // namespace golden

std::unique_ptr<Port> make_model(const Config& config, const Clock& clock) {
  validate(config);
  check_range("the clock's period", clock.period, {Picoseconds(1), kLongestPeriod});
  return std::make_unique<golden::Model>(config, clock);
}

std::unique_ptr<Port> make_model_without_period(const Config& config) {
  validate(config);
  return std::make_unique<golden::Model>(config, Clock{.period = Picoseconds(0)});
}

}  // namespace weft::nic
