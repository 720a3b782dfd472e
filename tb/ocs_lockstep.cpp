#include "tb/ocs_lockstep.hpp"

#include <algorithm>
#include <utility>

namespace weft::tb {
namespace {

bool any_transfer(const ocs::Inputs& in, const ocs::Outputs& out) {
  return (in.demand_valid && out.demand_ready) || (in.schedule_ready && out.schedule_valid) ||
         tb::any_transfer(in.registers, out.registers);
}

}  // namespace

OcsLockstep::OcsLockstep(std::unique_ptr<ocs::Port> model, std::unique_ptr<ocs::Port> rtl,
                         unsigned instance)
    : Port(rtl->config()), model_(std::move(model)), rtl_(std::move(rtl)), instance_(instance) {
  compare_and_publish(Cycle(0));
}

void OcsLockstep::step(Cycle now) {
  const ocs::Inputs& in = inputs();
  const bool was_idle = outputs().idle;
  const bool driven = in.ticks != ocs::Units(0) || in.links != model_->inputs().links;

  if (model_->next_event() <= now || in.reset || driven || any_transfer(in, model_->outputs())) {
    model_->inputs() = in;
    model_->step(now);
  }
  rtl_->inputs() = in;
  rtl_->step(now);
  compare_and_publish(now + Cycles(1));
  busy_.count(true, driven || in.demand_valid || any_offer(in.registers), was_idle, outputs().idle);
}

void OcsLockstep::compare_and_publish(Cycle cycle) {
  Comparison("OCS scheduler", instance_, cycle).outputs(model_->outputs(), rtl_->outputs());
  driven_outputs() = rtl_->outputs();
  set_next_event(std::min(model_->next_event(), rtl_->next_event()));
}

}  // namespace weft::tb
