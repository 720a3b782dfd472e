#include "tb/mmu_lockstep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

namespace weft::tb {
namespace {

using mmu::StationMask;

bool any_transfer(const mmu::Inputs& in, const mmu::Outputs& out) {
  return (in.request_valid & out.request_ready) != 0 ||
         (in.response_ready & out.response_valid) != 0 ||
         (in.table_read_ready && out.table_read_valid) ||
         (in.table_reply_valid && out.table_reply_ready) ||
         tb::any_transfer(in.registers, out.registers);
}

void compare_responses(const Comparison& compare, unsigned station, const mmu::Response& model,
                       const mmu::Response& rtl) {
  const auto name = [station](std::string_view field) {
    return fmt::format("response_{}_o[{}]", field, station);
  };
  compare.port(name("source"), model.source, rtl.source);
  compare.port(name("tag"), model.tag, rtl.tag);
  compare.port(name("channel"), model.channel, rtl.channel);
  compare.port(name("status"), model.status, rtl.status);
  compare.port(name("address"), model.address.value(), rtl.address.value());
}

void compare_outputs(const Comparison& compare, const mmu::Outputs& model,
                     const mmu::Outputs& rtl) {
  compare.port("request_ready_o", model.request_ready, rtl.request_ready);
  compare.port("response_valid_o", model.response_valid, rtl.response_valid);
  for (StationMask left = rtl.response_valid; left != 0; left &= left - 1) {
    const unsigned station = std::countr_zero(left);
    if (model.response[station] != rtl.response[station]) {
      compare_responses(compare, station, model.response[station], rtl.response[station]);
    }
  }
  compare.port("table_arvalid_o", model.table_read_valid, rtl.table_read_valid);
  if (rtl.table_read_valid) {
    compare.port("table_arid_o", model.table_read.id, rtl.table_read.id);
    compare.port("table_araddr_o", model.table_read.address.value(),
                 rtl.table_read.address.value());
    compare.port("table_arlen_o", model.table_read.beats - 1U, rtl.table_read.beats - 1U);
  }
  compare.port("table_rready_o", model.table_reply_ready, rtl.table_reply_ready);
  compare.registers(model.registers, rtl.registers);
  compare.port("interrupt_o", model.interrupt, rtl.interrupt);
  compare.port("idle_o", model.idle, rtl.idle);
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
  compare_outputs(Comparison("Link MMU", instance_, cycle), model_->outputs(), rtl_->outputs());
  driven_outputs() = rtl_->outputs();
  set_next_event(std::min(model_->next_event(), rtl_->next_event()));
}

}  // namespace weft::tb
