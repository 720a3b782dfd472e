// The AXI4-Lite pins that every Verilated block has.
#pragma once

#include <cstdint>

#include "model/core/axi_lite.hpp"
#include "model/core/errors.hpp"
#include "tb/outputs.hpp"
#include "tb/verilated_top.hpp"
#include "tb/wires.hpp"

namespace weft::tb {

/// Verilator expects the bits above a pin's width to be 0.
template <typename Pin>
void drive(Pin& pin, std::uint64_t value, std::uint64_t mask) {
  pin = static_cast<Pin>(value & mask);
}

template <unsigned AddressBits = 9, typename Top>
void drive_registers(VerilatedTop<Top>& top, const AxiLiteInputs& in) {
  top->csr_awvalid_i = in.awvalid;
  top->csr_wvalid_i = in.wvalid;
  top->csr_bready_i = in.bready;
  top->csr_arvalid_i = in.arvalid;
  top->csr_rready_i = in.rready;
  top->csr_wdata_i = in.wdata;
  drive(top->csr_wstrb_i, in.wstrb, kLowBits<4>);
  drive(top->csr_awaddr_i, in.awaddr, kLowBits<AddressBits>);
  drive(top->csr_araddr_i, in.araddr, kLowBits<AddressBits>);
}

template <typename Top>
AxiLiteOutputs sample_registers(VerilatedTop<Top>& top) {
  if (top->csr_bresp_o != kAxiOkay || top->csr_rresp_o != kAxiOkay) {
    throw CheckFailed("a register response of the RTL is not OKAY");
  }
  return {top->csr_awready_o != 0, top->csr_wready_o != 0, top->csr_bvalid_o != 0,
          top->csr_arready_o != 0, top->csr_rvalid_o != 0, top->csr_rdata_o};
}

}  // namespace weft::tb
