// Joins the C++ port to the pins of one Verilated configuration. The build compiles this file once
// for each, and names its class, header and factory in the WEFT_ macros.
#include WEFT_TOP_HEADER

#include <memory>

#include "model/nic/config.hpp"
#include "model/nic/port.hpp"
#include "tb/register_pins.hpp"
#include "tb/verilated_top.hpp"

namespace weft::tb {
namespace {

constexpr std::uint64_t kPicosecondsPerNs = 1000;
/// Until then `wake_time_o` is from before a jump, and jumps that add up to a wrap put it ahead.
constexpr Cycles kJumpToWakeTime{5};

class VerilatedNic final : public nic::Port {
 public:
  VerilatedNic(const nic::Clock& clock, const RtlOptions& options)
      : top_(options), period_(clock.period), offset_ns_(clock.start_ns) {
    sample();
  }

  void step(Cycle now) override {
    const nic::Inputs& in = inputs();
    offset_ns_ += in.time_jump_ns;
    if (in.time_jump_ns != 0) {
      awake_until_ = now + kJumpToWakeTime;
    }
    top_->time_i = time_in(now);
    top_->doorbell_valid_i = in.doorbell_valid;
    top_->doorbell_flow_i = in.doorbell.flow;
    top_->doorbell_bytes_i = in.doorbell.bytes;
    top_->feedback_valid_i = in.feedback_valid;
    top_->feedback_flow_i = in.feedback.flow;
    drive(top_->feedback_kind_i, static_cast<unsigned>(in.feedback.kind), kLowBits<2>);
    top_->feedback_bytes_i = in.feedback.bytes;
    top_->feedback_ecn_i = in.feedback.ecn;
    drive(top_->feedback_delay_i, in.feedback.delay_ns, kLowBits<nic::kDelayBits>);
    top_->grant_ready_i = in.grant_ready;
    drive_registers(top_, in.registers);

    top_.tick(now);
    sample();
    set_next_event(first_needed(now + Cycles(1)));
  }

  [[nodiscard]] nic::Rest rest(Cycle /*cycle*/) const override { return rest_; }

 private:
  [[nodiscard]] std::uint64_t elapsed_ns(Cycle cycle) const {
    return cycle.value() * period_.value() / kPicosecondsPerNs;
  }

  [[nodiscard]] std::uint32_t time_in(Cycle cycle) const {
    return static_cast<std::uint32_t>(elapsed_ns(cycle)) + offset_ns_;
  }

  /// The first cycle from `next` that the RTL does not let the clock leave out.
  [[nodiscard]] Cycle first_needed(Cycle next) const {
    const std::uint32_t sleep_ns = rest_.wake_time_ns - time_in(next);
    if (!rest_.idle || next < awake_until_ || sleep_ns == 0 || sleep_ns > nic::kLongestSleepNs) {
      return next;
    }
    const std::uint64_t wake = (elapsed_ns(next) + sleep_ns) * kPicosecondsPerNs;
    return Cycle((wake + period_.value() - 1) / period_.value());
  }

  void sample() {
    nic::Outputs& out = driven_outputs();
    out.doorbell_ready = top_->doorbell_ready_o != 0;
    out.feedback_ready = top_->feedback_ready_o != 0;
    out.grant_valid = top_->grant_valid_o != 0;
    out.grant = {top_->grant_flow_o, top_->grant_bytes_o, top_->grant_priority_o};
    out.registers = sample_registers(top_);
    rest_ = top_->idle_o != 0 ? nic::Rest{true, top_->wake_time_o} : nic::Rest{};
  }

  VerilatedTop<WEFT_TOP> top_;
  Picoseconds period_;
  std::uint32_t offset_ns_;
  Cycle awake_until_;
  nic::Rest rest_;
};

}  // namespace

std::unique_ptr<nic::Port> WEFT_FACTORY(const nic::Config& /*config*/, const nic::Clock& clock,
                                        const RtlOptions& options) {
  return std::make_unique<VerilatedNic>(clock, options);
}

}  // namespace weft::tb
