// Stands for your design: a rate limiter for four fixed-rate flows, with its own timer. This one is
// built around weft_nic. The testbench would check one written from the timing contract as well.
module my_limiter #(
    parameter int unsigned TickNs = 4
) (
    input logic clk_i,
    input logic rst_i,

    input  logic        doorbell_valid_i,
    output logic        doorbell_ready_o,
    input  logic [15:0] doorbell_flow_i,
    input  logic [31:0] doorbell_bytes_i,

    output logic        grant_valid_o,
    input  logic        grant_ready_i,
    output logic [15:0] grant_flow_o,
    output logic [13:0] grant_bytes_o,

    // Registers, for a host that gives an address with its data and takes every response.
    input  logic        write_i,
    input  logic        read_i,
    input  logic [ 8:0] address_i,
    input  logic [31:0] write_data_i,
    output logic        written_o,
    output logic        read_valid_o,
    output logic [31:0] read_data_o
);
  logic [31:0] time_q, unused_wake_time;
  logic [2:0] unused_priority;
  logic [1:0] unused_bresp, unused_rresp;
  logic unused_feedback_ready, unused_awready, unused_wready, unused_arready, unused_idle;

  always_ff @(posedge clk_i) time_q <= rst_i ? '0 : time_q + TickNs;

  weft_nic #(
      .Flows(4),
      .Jobs(1),
      .Protocols(1)
  ) u_nic (
      .*,
      .time_i(time_q),
      .feedback_valid_i(1'b0),
      .feedback_ready_o(unused_feedback_ready),
      .feedback_flow_i('0),
      .feedback_kind_i('0),
      .feedback_bytes_i('0),
      .feedback_ecn_i(1'b0),
      .feedback_delay_i('0),
      .grant_priority_o(unused_priority),
      .csr_awvalid_i(write_i),
      .csr_awready_o(unused_awready),
      .csr_awaddr_i(address_i),
      .csr_wvalid_i(write_i),
      .csr_wready_o(unused_wready),
      .csr_wdata_i(write_data_i),
      .csr_wstrb_i('1),
      .csr_bvalid_o(written_o),
      .csr_bready_i(1'b1),
      .csr_bresp_o(unused_bresp),
      .csr_arvalid_i(read_i),
      .csr_arready_o(unused_arready),
      .csr_araddr_i(address_i),
      .csr_rvalid_o(read_valid_o),
      .csr_rready_i(1'b1),
      .csr_rdata_o(read_data_o),
      .csr_rresp_o(unused_rresp),
      .idle_o(unused_idle),
      .wake_time_o(unused_wake_time)
  );
endmodule
