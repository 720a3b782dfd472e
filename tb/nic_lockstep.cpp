#include "tb/nic_lockstep.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace weft::tb {
namespace {

constexpr std::string_view kBlock = "NIC rate limiter";

bool any_transfer(const nic::Inputs& in, const nic::Outputs& out) {
  return (in.doorbell_valid && out.doorbell_ready) || (in.feedback_valid && out.feedback_ready) ||
         (in.grant_ready && out.grant_valid) || tb::any_transfer(in.registers, out.registers);
}

}  // namespace

NicLockstep::NicLockstep(std::unique_ptr<nic::Port> model, std::unique_ptr<nic::Port> rtl,
                         unsigned instance)
    : model_(std::move(model)), rtl_(std::move(rtl)), instance_(instance) {
  compare_and_publish(Cycle(0));
}

void NicLockstep::step(Cycle now) {
  const nic::Inputs& in = inputs();
  const bool ready = outputs().doorbell_ready;
  const bool was_idle = rtl_->rest(now).idle;
  const bool offered = in.doorbell_valid || in.feedback_valid || any_offer(in.registers) ||
                       (in.grant_ready && outputs().grant_valid);
  if (was_idle) {
    compare_rest(now);  // Cycles may have been left out since it was last compared.
  }

  if (model_->next_event() <= now || in.time_jump_ns != 0 || any_transfer(in, model_->outputs())) {
    model_->inputs() = in;
    model_->step(now);
  }
  rtl_->inputs() = in;
  rtl_->step(now);
  compare_and_publish(now + Cycles(1));
  busy_.count(ready, offered, was_idle, rtl_->rest(now + Cycles(1)).idle);
}

void NicLockstep::compare_rest(Cycle cycle) const {
  const Comparison compare(kBlock, instance_, cycle);
  const nic::Rest model = model_->rest(cycle);
  const nic::Rest rtl = rtl_->rest(cycle);
  compare.port("idle_o", model.idle, rtl.idle);
  compare.port("wake_time_o", model.wake_time_ns, rtl.wake_time_ns);
}

void NicLockstep::compare_and_publish(Cycle cycle) {
  const Comparison compare(kBlock, instance_, cycle);
  const nic::Outputs& model = model_->outputs();
  const nic::Outputs& rtl = rtl_->outputs();
  compare.port("doorbell_ready_o", model.doorbell_ready, rtl.doorbell_ready);
  compare.port("feedback_ready_o", model.feedback_ready, rtl.feedback_ready);
  compare.port("grant_valid_o", model.grant_valid, rtl.grant_valid);
  if (rtl.grant_valid) {
    compare.port("grant_flow_o", model.grant.flow, rtl.grant.flow);
    compare.port("grant_bytes_o", model.grant.bytes, rtl.grant.bytes);
    compare.port("grant_priority_o", model.grant.priority, rtl.grant.priority);
  }
  compare.registers(model.registers, rtl.registers);
  compare_rest(cycle);

  driven_outputs() = rtl;
  set_next_event(std::min(model_->next_event(), rtl_->next_event()));
}

}  // namespace weft::tb
