#include "tb/mmu_lockstep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

namespace weft::tb {
namespace {

using mmu::StationMask;

bool any_offer(const mmu::Inputs& in) {
  return in.request_valid != 0 || in.registers.awvalid || in.registers.wvalid ||
         in.registers.arvalid;
}

bool any_transfer(const mmu::Inputs& in, const mmu::Outputs& out) {
  const AxiLiteInputs& host = in.registers;
  const AxiLiteOutputs& block = out.registers;
  return (in.request_valid & out.request_ready) != 0 ||
         (in.response_ready & out.response_valid) != 0 ||
         (in.table_read_ready && out.table_read_valid) ||
         (in.table_reply_valid && out.table_reply_ready) || (host.awvalid && block.awready) ||
         (host.wvalid && block.wready) || (host.bready && block.bvalid) ||
         (host.arvalid && block.arready) || (host.rready && block.rvalid);
}

/// Compares the two sides' outputs of one cycle, under the RTL's port names.
class Comparison {
 public:
  Comparison(Cycle cycle, unsigned instance) : cycle_(cycle), instance_(instance) {}

  void outputs(const mmu::Outputs& model, const mmu::Outputs& rtl) const {
    port("request_ready_o", model.request_ready, rtl.request_ready);
    port("response_valid_o", model.response_valid, rtl.response_valid);
    for (StationMask left = rtl.response_valid; left != 0; left &= left - 1) {
      const unsigned station = std::countr_zero(left);
      if (model.response[station] != rtl.response[station]) {
        responses(station, model.response[station], rtl.response[station]);
      }
    }
    port("table_arvalid_o", model.table_read_valid, rtl.table_read_valid);
    if (rtl.table_read_valid) {
      port("table_arid_o", model.table_read.id, rtl.table_read.id);
      port("table_araddr_o", model.table_read.address.value(), rtl.table_read.address.value());
    }
    port("table_rready_o", model.table_reply_ready, rtl.table_reply_ready);
    registers(model.registers, rtl.registers);
    port("interrupt_o", model.interrupt, rtl.interrupt);
    port("idle_o", model.idle, rtl.idle);
  }

 private:
  void responses(unsigned station, const mmu::Response& model, const mmu::Response& rtl) const {
    const auto name = [station](std::string_view field) {
      return fmt::format("response_{}_o[{}]", field, station);
    };
    port(name("source"), model.source, rtl.source);
    port(name("tag"), model.tag, rtl.tag);
    port(name("channel"), model.channel, rtl.channel);
    port(name("status"), model.status, rtl.status);
    port(name("address"), model.address.value(), rtl.address.value());
  }

  void registers(const AxiLiteOutputs& model, const AxiLiteOutputs& rtl) const {
    port("csr_awready_o", model.awready, rtl.awready);
    port("csr_wready_o", model.wready, rtl.wready);
    port("csr_bvalid_o", model.bvalid, rtl.bvalid);
    port("csr_arready_o", model.arready, rtl.arready);
    port("csr_rvalid_o", model.rvalid, rtl.rvalid);
    if (rtl.rvalid) {
      port("csr_rdata_o", model.rdata, rtl.rdata);
    }
  }

  template <typename Value>
  void port(std::string_view name, Value model, Value rtl) const {
    if (model != rtl) {
      differ(name, static_cast<std::uint64_t>(model), static_cast<std::uint64_t>(rtl));
    }
  }

  [[noreturn]] void differ(std::string_view name, std::uint64_t model, std::uint64_t rtl) const {
    throw Mismatch(instance_,
                   fmt::format("lockstep mismatch in cycle {} of Link MMU {}: {} is {:#x} in the "
                               "model and {:#x} in the RTL",
                               cycle_.value(), instance_, name, model, rtl));
  }

  Cycle cycle_;
  unsigned instance_;
};

}  // namespace

MmuLockstep::MmuLockstep(std::unique_ptr<mmu::Port> model, std::unique_ptr<mmu::Port> rtl,
                         unsigned instance)
    : model_(std::move(model)), rtl_(std::move(rtl)), instance_(instance) {
  compare_and_publish(Cycle(0));
}

void MmuLockstep::step(Cycle now) {
  const mmu::Inputs& in = inputs();
  const bool was_idle = outputs().idle;
  out_of_reset_ = out_of_reset_ || outputs().request_ready != 0;

  if (model_->next_event() <= now || any_transfer(in, model_->outputs())) {
    model_->inputs() = in;
    model_->step(now);
  }
  rtl_->inputs() = in;
  rtl_->step(now);
  compare_and_publish(now + Cycles(1));

  if (out_of_reset_ && (!was_idle || any_offer(in))) {
    ++cycles_compared_;
  }
  // `idle_o` rises only after a run of cycles that were not busy, and those do not count.
  if (!was_idle && outputs().idle) {
    cycles_compared_ -= std::min(cycles_compared_, kCyclesBeforeIdle);
  }
}

void MmuLockstep::compare_and_publish(Cycle cycle) {
  Comparison(cycle, instance_).outputs(model_->outputs(), rtl_->outputs());
  driven_outputs() = rtl_->outputs();
  set_next_event(std::min(model_->next_event(), rtl_->next_event()));
}

}  // namespace weft::tb
