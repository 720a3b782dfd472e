#include "tb/dpi/pin_model.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/core/errors.hpp"
#include "tb/outputs.hpp"

namespace weft::dpi {

std::uint64_t InputReader::bits(std::string_view name, unsigned element,
                                std::uint64_t needed) const {
  const Pin& pin = pins_[name];
  const Bits found = pin.get(element);
  if ((found.unknown & needed) != 0) {
    throw CheckFailed(fmt::format("cycle {}: {}: expected no X or Z, found {}", cycle_.value(),
                                  pin.name_of(element), pin.text_of(element)));
  }
  return found.ones();
}

void InputReader::registers(AxiLiteInputs& host) const {
  const InputReader& read = *this;
  read(host.awvalid, "csr_awvalid_i");
  if (host.awvalid) {
    read(host.awaddr, "csr_awaddr_i");
  }
  read(host.wvalid, "csr_wvalid_i");
  if (host.wvalid) {
    read(host.wstrb, "csr_wstrb_i");
    host.wdata = static_cast<std::uint32_t>(bits("csr_wdata_i", 0, strobed_bits(host.wstrb)));
  }
  read(host.bready, "csr_bready_i");
  read(host.arvalid, "csr_arvalid_i");
  if (host.arvalid) {
    read(host.araddr, "csr_araddr_i");
  }
  read(host.rready, "csr_rready_i");
}

void OutputWriter::responses(const AxiLiteOutputs& block) {
  if (block.bvalid) {
    port("csr_bresp_o", tb::kAxiOkay);
  }
  if (block.rvalid) {
    port("csr_rresp_o", tb::kAxiOkay);
  }
}

PinModel::PinModel(std::unique_ptr<Block> block)
    : block_(std::move(block)), outputs_(block_->shapes()) {
  reset();
}

void PinModel::step(const Pins& inputs) {
  const InputReader read(inputs, now_);
  // It stays set if anything below throws, which may leave the model in mid-step.
  const bool was_broken = std::exchange(broken_, true);
  if (read.bits("rst_i", 0, 1) != 0) {
    // A long reset builds the model once.
    if (was_broken || now_ != Cycle(0)) {
      reset();
    }
  } else if (was_broken) {
    throw CheckFailed(fmt::format("cycle {}: an earlier step failed; set rst_i", now_.value()));
  } else {
    block_->step(now_, read);
    now_ += Cycles(1);
    show();
  }
  broken_ = false;
}

void PinModel::reset() {
  block_->reset();
  now_ = Cycle(0);
  show();
}

void PinModel::show() {
  for (Pin& pin : outputs_.all()) {
    pin.set_to_x();
  }
  OutputWriter write(outputs_);
  block_->show(now_, write);
}

}  // namespace weft::dpi
