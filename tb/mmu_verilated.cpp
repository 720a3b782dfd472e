// Joins the C++ port to the pins of one Verilated configuration. The build compiles this file once
// for each, and names its class, header and factory in the WEFT_ macros.
#include WEFT_TOP_HEADER

#include <bit>
#include <memory>

#include "model/mmu/config.hpp"
#include "model/mmu/port.hpp"
#include "tb/register_pins.hpp"
#include "tb/verilated_top.hpp"
#include "tb/wires.hpp"

namespace weft::tb {
namespace {

using mmu::StationMask;

class VerilatedMmu final : public mmu::Port {
 public:
  VerilatedMmu(const mmu::Config& config, const RtlOptions& options)
      : top_(options),
        stations_(~StationMask{0} >> (mmu::kMaxStations - config.stations)),
        id_mask_(std::bit_ceil(std::max(config.walkers, 2U)) - 1) {
    sample();
  }

  void step(Cycle now) override {
    drive_stations();
    drive_table_port();
    drive_registers(top_, inputs().registers);
    top_.tick(now);
    sample();
    set_next_event(outputs().idle ? kNever : now + Cycles(1));
  }

 private:
  void drive_stations() {
    const mmu::Inputs& in = inputs();
    drive(top_->request_valid_i, in.request_valid, stations_);
    drive(top_->response_ready_i, in.response_ready, stations_);
    for (StationMask left = in.request_valid & stations_; left != 0; left &= left - 1) {
      const unsigned station = std::countr_zero(left);
      const mmu::Request& request = in.request[station];
      set_element<mmu::kNetworkAddressBits>(top_->request_address_i, station,
                                            request.address.value());
      set_element<10>(top_->request_source_i, station, request.source);
      set_element<11>(top_->request_tag_i, station, request.tag);
      set_element<2>(top_->request_channel_i, station, request.channel);
      set_element<1>(top_->request_write_i, station, request.write ? 1 : 0);
      set_element<1>(top_->request_translate_only_i, station, request.translate_only ? 1 : 0);
    }
  }

  void drive_table_port() {
    const mmu::Inputs& in = inputs();
    top_->table_arready_i = in.table_read_ready;
    top_->table_rvalid_i = in.table_reply_valid;
    top_->table_rlast_i = in.table_reply.last;
    top_->table_rdata_i = in.table_reply.data;
    drive(top_->table_rid_i, in.table_reply.id, id_mask_);
    // The port has one kind of error, so the reply's ID picks which of AXI's two the RTL sees.
    const std::uint8_t error = in.table_reply.id % 2 == 0 ? kAxiSlaveError : kAxiDecodeError;
    top_->table_rresp_i = in.table_reply.error ? error : kAxiOkay;
  }

  void sample() {
    mmu::Outputs& out = driven_outputs();
    out.request_ready = top_->request_ready_o;
    out.response_valid = top_->response_valid_o;
    for (StationMask left = out.response_valid; left != 0; left &= left - 1) {
      const unsigned station = std::countr_zero(left);
      out.response[station] = {
          SystemAddress(element<mmu::kSystemAddressBits>(top_->response_address_o, station)),
          static_cast<std::uint16_t>(element<10>(top_->response_source_o, station)),
          static_cast<std::uint16_t>(element<11>(top_->response_tag_o, station)),
          static_cast<std::uint8_t>(element<2>(top_->response_channel_o, station)),
          static_cast<mmu::Status>(element<3>(top_->response_status_o, station))};
    }
    out.table_read_valid = top_->table_arvalid_o != 0;
    out.table_read = {SystemAddress(top_->table_araddr_o), top_->table_arid_o,
                      static_cast<std::uint8_t>(top_->table_arlen_o + 1)};
    out.table_reply_ready = top_->table_rready_o != 0;
    out.interrupt = top_->interrupt_o != 0;
    out.idle = top_->idle_o != 0;
    out.registers = sample_registers(top_);
    check_implied_pins();
  }

  /// The C++ port leaves out the pins that never change or follow from others.
  void check_implied_pins() {
    if (top_->table_arsize_o != kTableReadSize || top_->table_arprot_o != kTableReadProtection) {
      throw CheckFailed("a constant AXI output of the RTL has the wrong value");
    }
    if (top_->table_arvalid_o != 0 && top_->table_arburst_o != burst_of(outputs().table_read)) {
      throw CheckFailed("the RTL's table_arburst_o does not suit its table_arlen_o");
    }
  }

  VerilatedTop<WEFT_TOP> top_;
  StationMask stations_;
  unsigned id_mask_;
};

}  // namespace

std::unique_ptr<mmu::Port> WEFT_FACTORY(const mmu::Config& config, const RtlOptions& options) {
  return std::make_unique<VerilatedMmu>(config, options);
}

}  // namespace weft::tb
