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
  Comparison(kBlock, instance_, cycle).outputs(model_->rest(cycle), rtl_->rest(cycle));
}

void NicLockstep::compare_and_publish(Cycle cycle) {
  Comparison(kBlock, instance_, cycle).outputs(model_->outputs(), rtl_->outputs());
  compare_rest(cycle);
  driven_outputs() = rtl_->outputs();
  set_next_event(std::min(model_->next_event(), rtl_->next_event()));
}

}  // namespace weft::tb
