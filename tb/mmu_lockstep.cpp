#include "tb/mmu_lockstep.hpp"

#include <algorithm>
#include <utility>

namespace weft::tb {
namespace {

bool any_transfer(const mmu::Inputs& in, const mmu::Outputs& out) {
  return (in.request_valid & out.request_ready) != 0 ||
         (in.response_ready & out.response_valid) != 0 ||
         (in.table_read_ready && out.table_read_valid) ||
         (in.table_reply_valid && out.table_reply_ready) ||
         tb::any_transfer(in.registers, out.registers);
}

}  // namespace

MmuLockstep::MmuLockstep(std::unique_ptr<mmu::Port> model, std::unique_ptr<mmu::Port> rtl,
                         unsigned instance)
    : model_(std::move(model)), rtl_(std::move(rtl)), instance_(instance) {
  compare_and_publish(Cycle(0));
}

void MmuLockstep::step(Cycle now) {
  const mmu::Inputs& in = inputs();
  const bool was_idle = outputs().idle;
  const bool ready = outputs().request_ready != 0;
  // While quiescing, an offer is no transfer but still ends `idle`.
  const bool begins_to_wait =
      !ready && in.request_valid != 0 && model_->inputs().request_valid == 0;

  if (model_->next_event() <= now || begins_to_wait || any_transfer(in, model_->outputs())) {
    model_->inputs() = in;
    model_->step(now);
  }
  rtl_->inputs() = in;
  rtl_->step(now);
  compare_and_publish(now + Cycles(1));
  busy_.count(ready, in.request_valid != 0 || any_offer(in.registers), was_idle, outputs().idle);
}

void MmuLockstep::compare_and_publish(Cycle cycle) {
  Comparison("Link MMU", instance_, cycle).outputs(model_->outputs(), rtl_->outputs());
  driven_outputs() = rtl_->outputs();
  set_next_event(std::min(model_->next_event(), rtl_->next_event()));
}

}  // namespace weft::tb
