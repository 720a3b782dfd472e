// The OCS scheduler: turns a demand matrix into a schedule for parallel circuit switches by SPECTRA,
// and plays one schedule through a crossbar while it computes the next.
//
// docs/blocks/ocs.md describes the ports and parameters, and docs/blocks/ocs-timing.md fixes every
// output in every cycle. No output depends on an input of the same cycle. The defaults are the
// `fpga` sizes, but keep one schedule.
module weft_ocs #(
    parameter int unsigned Ports = 32,  // 1 to 512
    parameter int unsigned Switches = 4,  // 1 to 64
    parameter int unsigned Slots = 64,  // on each switch; Ports to 1024
    parameter int unsigned DemandBits = 20,  // 2 to 31
    parameter int unsigned LinkBits = 1,  // 1 to 32
    parameter int unsigned Schedules = 1,  // that are kept; 1 to 16
    parameter int unsigned Crossbar = 1,  // 0 or 1
    localparam int unsigned PortBits = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits = weft_pkg::index_bits(Switches)
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

    input  logic                   demand_valid_i,
    output logic                   demand_ready_o,
    input  logic                   demand_last_i,
    input  logic [Ports-1:0][31:0] demand_row_i,

    output logic                                schedule_valid_o,
    input  logic                                schedule_ready_i,
    output logic                                schedule_last_o,
    output logic                                schedule_refused_o,
    output logic [SwitchBits-1:0]               schedule_switch_o,
    output logic [DemandBits-1:0]               schedule_duration_o,
    output logic [     Ports-1:0][PortBits-1:0] schedule_permutation_o,

    input  logic [DemandBits-1:0]                               ticks_i,
    output logic [  Switches-1:0][DemandBits-1:0]               remaining_o,
    output logic [  Switches-1:0][     Ports-1:0]               grant_o,
    output logic [  Switches-1:0][     Ports-1:0][PortBits-1:0] destination_o,
    input  logic [  Switches-1:0][     Ports-1:0][LinkBits-1:0] link_i,
    output logic [  Switches-1:0][     Ports-1:0][LinkBits-1:0] link_o,

    // AXI4-Lite subordinate: registers.
    input  logic        csr_awvalid_i,
    output logic        csr_awready_o,
    input  logic [ 8:0] csr_awaddr_i,
    input  logic        csr_wvalid_i,
    output logic        csr_wready_o,
    input  logic [31:0] csr_wdata_i,
    input  logic [ 3:0] csr_wstrb_i,
    output logic        csr_bvalid_o,
    input  logic        csr_bready_i,
    output logic [ 1:0] csr_bresp_o,
    input  logic        csr_arvalid_i,
    output logic        csr_arready_o,
    input  logic [ 8:0] csr_araddr_i,
    output logic        csr_rvalid_o,
    input  logic        csr_rready_i,
    output logic [31:0] csr_rdata_o,
    output logic [ 1:0] csr_rresp_o,

    output logic idle_o
);
  logic port_busy;
  weft_pkg::register_bus_t bus;
  logic [31:0] read_data;
  logic [3:0] unused_address;

  assign unused_address = {csr_awaddr_i[1:0], csr_araddr_i[1:0]};
  assign csr_bresp_o = 2'b00;
  assign csr_rresp_o = 2'b00;

  weft_axi_lite_port #(
      .AddressBits(9)
  ) u_port (
      .clk_i,
      .rst_i,
      .open_i     (1'b1),
      .awvalid_i  (csr_awvalid_i),
      .awready_o  (csr_awready_o),
      .awaddr_i   (csr_awaddr_i[8:2]),
      .wvalid_i   (csr_wvalid_i),
      .wready_o   (csr_wready_o),
      .wdata_i    (csr_wdata_i),
      .wstrb_i    (csr_wstrb_i),
      .bvalid_o   (csr_bvalid_o),
      .bready_i   (csr_bready_i),
      .arvalid_i  (csr_arvalid_i),
      .arready_o  (csr_arready_o),
      .araddr_i   (csr_araddr_i[8:2]),
      .rvalid_o   (csr_rvalid_o),
      .rready_i   (csr_rready_i),
      .rdata_o    (csr_rdata_o),
      .bus_o      (bus),
      .read_data_i(read_data),
      .busy_o     (port_busy)
  );

  weft_ocs_pkg::status_t status;
  logic [Switches-1:0] unused_darkening;
  logic [Switches-1:0][DemandBits-1:0] unused_delta;
  logic [Switches-1:0][Ports-1:0] unused_coming;
  logic [Switches-1:0][Ports-1:0][PortBits-1:0] unused_destinations;
  logic [31:0] unused_next_delta;
  logic unused_status, unused_hold;

  assign unused_status = ^status;

  weft_ocs_core #(Ports, Switches, Slots, DemandBits, LinkBits, Schedules, Crossbar) u_core (
      .bus_i(bus),
      .read_data_o(read_data),
      .orders_i('0),
      .status_o(status),
      .hold_o(unused_hold),
      .next_delta_o(unused_next_delta),
      .sound_i('1),
      .opens_i('0),
      .darkening_o(unused_darkening),
      .delta_o(unused_delta),
      .coming_o(unused_coming),
      .coming_destinations_o(unused_destinations),
      .*
  );

  weft_idle_timer #(
      .Cycles(8),
      .Parts (2)
  ) u_idle (
      .clk_i,
      .rst_i,
      .offered_i(demand_valid_i || ticks_i != '0 || csr_awvalid_i || csr_wvalid_i || csr_arvalid_i),
      .holding_i({status.solving || status.asked, port_busy}),
      .idle_o
  );
endmodule
