// The AXI4-Lite port in front of a golden model's registers: three holders and two responses.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/core/axi_lite.hpp"
#include "model/core/units.hpp"

namespace weft {

/// A holder is full while its ready signal is low, once the port has been opened.
class RegisterPort {
 public:
  explicit RegisterPort(AxiLiteOutputs& wires) : wires_(wires) {}

  void open() { wires_.awready = wires_.wready = wires_.arready = true; }

  [[nodiscard]] bool empty() const { return wires_.awready && wires_.wready && wires_.arready; }

  /// False only if this cycle has no transfer.
  [[nodiscard]] bool may_transfer(const AxiLiteInputs& host) const {
    return host.awvalid || host.wvalid || host.arvalid || wires_.bvalid || wires_.rvalid;
  }

  /// `file` has `read(now, address)` and `write(now, address, data, strobes)`.
  template <typename RegisterFile>
  void step(Cycle now, const AxiLiteInputs& host, RegisterFile& file) {
    const AxiLiteOutputs before = wires_;
    execute(now, file);
    transfer(now, host, before);
  }

  [[nodiscard]] Cycle next_event() const {
    return std::min({write_executes_, write_is_answered_, read_executes_});
  }

 private:
  template <typename RegisterFile>
  void execute(Cycle now, RegisterFile& file) {
    if (now == write_executes_) {
      file.write(now, write_address_, write_data_, write_strobes_);
      write_executes_ = kNever;
      write_is_answered_ = now + Cycles(2);
      read_executes_ = std::max(read_executes_, now + Cycles(1));
    }
    if (now == write_is_answered_) {
      write_is_answered_ = kNever;
      wires_.bvalid = true;
    }
    if (now == read_executes_) {
      read_executes_ = kNever;
      wires_.rdata = file.read(now, read_address_);
      wires_.rvalid = true;
    }
  }

  void transfer(Cycle now, const AxiLiteInputs& host, const AxiLiteOutputs& before) {
    if (host.awvalid && before.awready) {
      write_address_ = host.awaddr;
      wires_.awready = false;
    }
    if (host.wvalid && before.wready) {
      write_data_ = host.wdata;
      write_strobes_ = host.wstrb;
      wires_.wready = false;
    }
    if ((before.awready || before.wready) && !wires_.awready && !wires_.wready) {
      write_executes_ = now + Cycles(1);
    }
    if (before.bvalid && host.bready) {
      wires_.bvalid = false;
      wires_.awready = wires_.wready = true;
    }
    if (host.arvalid && before.arready) {
      read_address_ = host.araddr;
      wires_.arready = false;
      read_executes_ = now + Cycles(1);
    }
    if (before.rvalid && host.rready) {
      wires_.rvalid = false;
      wires_.arready = true;
    }
  }

  AxiLiteOutputs& wires_;
  std::uint32_t write_address_ = 0;
  std::uint32_t write_data_ = 0;
  std::uint8_t write_strobes_ = 0;
  std::uint32_t read_address_ = 0;
  Cycle write_executes_ = kNever;
  Cycle write_is_answered_ = kNever;  ///< `bvalid` is high from the cycle after.
  Cycle read_executes_ = kNever;
};

}  // namespace weft
