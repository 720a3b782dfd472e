// Holds a design with the ports of weft_ocs to the golden model of the OCS scheduler.
//
// It has the block's parameters, with the same defaults, and every port as an input.
// docs/blocks/checkers.md says what it checks.
module weft_ocs_checker #(
    parameter int unsigned Ports = 32,
    parameter int unsigned Switches = 4,
    parameter int unsigned Slots = 64,
    parameter int unsigned DemandBits = 20,
    parameter int unsigned LinkBits = 1,
    parameter int unsigned Schedules = 1,
    parameter int unsigned Crossbar = 1,
    localparam int unsigned PortBits = Ports > 1 ? $clog2(Ports) : 1,
    localparam int unsigned SwitchBits = Switches > 1 ? $clog2(Switches) : 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic                   demand_valid_i,
    input logic                   demand_ready_o,
    input logic                   demand_last_i,
    input logic [Ports-1:0][31:0] demand_row_i,

    input logic                                schedule_valid_o,
    input logic                                schedule_ready_i,
    input logic                                schedule_last_o,
    input logic                                schedule_refused_o,
    input logic [SwitchBits-1:0]               schedule_switch_o,
    input logic [DemandBits-1:0]               schedule_duration_o,
    input logic [     Ports-1:0][PortBits-1:0] schedule_permutation_o,

    input logic [DemandBits-1:0]                               ticks_i,
    input logic [  Switches-1:0][DemandBits-1:0]               remaining_o,
    input logic [  Switches-1:0][     Ports-1:0]               grant_o,
    input logic [  Switches-1:0][     Ports-1:0][PortBits-1:0] destination_o,
    input logic [  Switches-1:0][     Ports-1:0][LinkBits-1:0] link_i,
    input logic [  Switches-1:0][     Ports-1:0][LinkBits-1:0] link_o,

    input logic        csr_awvalid_i,
    input logic        csr_awready_o,
    input logic [ 8:0] csr_awaddr_i,
    input logic        csr_wvalid_i,
    input logic        csr_wready_o,
    input logic [31:0] csr_wdata_i,
    input logic [ 3:0] csr_wstrb_i,
    input logic        csr_bvalid_o,
    input logic        csr_bready_i,
    input logic [ 1:0] csr_bresp_o,
    input logic        csr_arvalid_i,
    input logic        csr_arready_o,
    input logic [ 8:0] csr_araddr_i,
    input logic        csr_rvalid_o,
    input logic        csr_rready_i,
    input logic [31:0] csr_rdata_o,
    input logic [ 1:0] csr_rresp_o,

    input logic idle_o
);
  chandle handle = weft_dpi_pkg::weft_checker_new(
      "weft_ocs",
      {
        $sformatf("Ports=%0d ", Ports),
        $sformatf("Switches=%0d ", Switches),
        $sformatf("Slots=%0d ", Slots),
        $sformatf("DemandBits=%0d ", DemandBits),
        $sformatf("LinkBits=%0d ", LinkBits),
        $sformatf("Schedules=%0d ", Schedules),
        $sformatf("Crossbar=%0d ", Crossbar)
      }
  );

  `include "weft_checker_body.svh"

  function automatic void sample_ports();
    `WEFT_SAMPLE(rst_i)
    `WEFT_SAMPLE(demand_valid_i)
    `WEFT_SAMPLE(demand_ready_o)
    `WEFT_SAMPLE(demand_last_i)
    `WEFT_SAMPLE(demand_row_i)
    `WEFT_SAMPLE(schedule_valid_o)
    `WEFT_SAMPLE(schedule_ready_i)
    `WEFT_SAMPLE(schedule_last_o)
    `WEFT_SAMPLE(schedule_refused_o)
    `WEFT_SAMPLE(schedule_switch_o)
    `WEFT_SAMPLE(schedule_duration_o)
    `WEFT_SAMPLE(schedule_permutation_o)
    `WEFT_SAMPLE(ticks_i)
    `WEFT_SAMPLE(remaining_o)
    `WEFT_SAMPLE(grant_o)
    `WEFT_SAMPLE(destination_o)
    `WEFT_SAMPLE(link_i)
    `WEFT_SAMPLE(link_o)
    `WEFT_SAMPLE(csr_awvalid_i)
    `WEFT_SAMPLE(csr_awready_o)
    `WEFT_SAMPLE(csr_awaddr_i)
    `WEFT_SAMPLE(csr_wvalid_i)
    `WEFT_SAMPLE(csr_wready_o)
    `WEFT_SAMPLE(csr_wdata_i)
    `WEFT_SAMPLE(csr_wstrb_i)
    `WEFT_SAMPLE(csr_bvalid_o)
    `WEFT_SAMPLE(csr_bready_i)
    `WEFT_SAMPLE(csr_bresp_o)
    `WEFT_SAMPLE(csr_arvalid_i)
    `WEFT_SAMPLE(csr_arready_o)
    `WEFT_SAMPLE(csr_araddr_i)
    `WEFT_SAMPLE(csr_rvalid_o)
    `WEFT_SAMPLE(csr_rready_i)
    `WEFT_SAMPLE(csr_rdata_o)
    `WEFT_SAMPLE(csr_rresp_o)
    `WEFT_SAMPLE(idle_o)
  endfunction
endmodule
