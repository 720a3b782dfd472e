// Holds a design with the ports of weft_nic to the golden model of the NIC rate limiter.
//
// It has the block's parameters, with the same defaults, and every port as an input.
// docs/blocks/checkers.md says what it checks.
module weft_nic_checker #(
    parameter int unsigned Flows = 1024,
    parameter int unsigned Jobs = 64,
    parameter int unsigned Protocols = 127
) (
    input logic clk_i,
    input logic rst_i,
    input logic [31:0] time_i,

    input logic        doorbell_valid_i,
    input logic        doorbell_ready_o,
    input logic [15:0] doorbell_flow_i,
    input logic [31:0] doorbell_bytes_i,

    input logic        feedback_valid_i,
    input logic        feedback_ready_o,
    input logic [15:0] feedback_flow_i,
    input logic [ 1:0] feedback_kind_i,
    input logic [31:0] feedback_bytes_i,
    input logic        feedback_ecn_i,
    input logic [27:0] feedback_delay_i,

    input logic        grant_valid_o,
    input logic        grant_ready_i,
    input logic [15:0] grant_flow_o,
    input logic [13:0] grant_bytes_o,
    input logic [ 2:0] grant_priority_o,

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

    input logic        idle_o,
    input logic [31:0] wake_time_o
);
  chandle handle = weft_dpi_pkg::weft_checker_new(
      "weft_nic",
      {
        $sformatf("Flows=%0d ", Flows),
        $sformatf("Jobs=%0d ", Jobs),
        $sformatf("Protocols=%0d ", Protocols)
      }
  );

  `include "weft_checker_body.svh"

  function automatic void sample_ports();
    `WEFT_SAMPLE(rst_i)
    `WEFT_SAMPLE(time_i)
    `WEFT_SAMPLE(doorbell_valid_i)
    `WEFT_SAMPLE(doorbell_ready_o)
    `WEFT_SAMPLE(doorbell_flow_i)
    `WEFT_SAMPLE(doorbell_bytes_i)
    `WEFT_SAMPLE(feedback_valid_i)
    `WEFT_SAMPLE(feedback_ready_o)
    `WEFT_SAMPLE(feedback_flow_i)
    `WEFT_SAMPLE(feedback_kind_i)
    `WEFT_SAMPLE(feedback_bytes_i)
    `WEFT_SAMPLE(feedback_ecn_i)
    `WEFT_SAMPLE(feedback_delay_i)
    `WEFT_SAMPLE(grant_valid_o)
    `WEFT_SAMPLE(grant_ready_i)
    `WEFT_SAMPLE(grant_flow_o)
    `WEFT_SAMPLE(grant_bytes_o)
    `WEFT_SAMPLE(grant_priority_o)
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
    `WEFT_SAMPLE(wake_time_o)
  endfunction
endmodule
