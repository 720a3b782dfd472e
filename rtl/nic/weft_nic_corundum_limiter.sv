// The NIC rate limiter, with a fixed-rate flow for each queue, and the parts that drive it.
// Each grant is one quantum for its queue's bucket.
module weft_nic_corundum_limiter
  import weft_nic_corundum_pkg::*;
#(
    parameter int unsigned QueueBits         = 2,
    parameter int unsigned PeriodNumerator   = 4,
    parameter int unsigned PeriodDenominator = 1
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic                 clearing_i,
    input logic [QueueBits-1:0] clear_queue_i,

    // As on weft_nic_corundum_pace.
    input  logic                  pace_start_i,
    input  logic  [QueueBits-1:0] pace_queue_i,
    input  mbps_t                 pace_rate_i,
    output logic                  pace_done_o,

    // As on weft_nic_corundum_refill.
    output logic                   room_o,
    input  logic                   visit_i,
    input  logic   [QueueBits-1:0] queue_i,
    input  logic                   granted_i,
    input  level_t                 missing_i,

    output logic                 grant_valid_o,
    input  logic                 grant_ready_i,
    output logic [QueueBits-1:0] grant_queue_o
);
  logic [31:0] now;

  weft_nic_corundum_time #(
      .Numerator  (PeriodNumerator),
      .Denominator(PeriodDenominator)
  ) u_time (
      .clk_i,
      .rst_i,
      .time_o(now)
  );

  logic awvalid, awready, wvalid, wready, bvalid, arvalid, arready, rvalid;
  logic [8:0] awaddr, araddr;
  logic [31:0] wdata, rdata;

  weft_nic_corundum_pace u_pace (
      .clk_i,
      .rst_i,
      .start_i  (pace_start_i),
      .queue_i  (16'(pace_queue_i)),
      .rate_i   (pace_rate_i),
      .done_o   (pace_done_o),
      .awvalid_o(awvalid),
      .awready_i(awready),
      .awaddr_o (awaddr),
      .wvalid_o (wvalid),
      .wready_i (wready),
      .wdata_o  (wdata),
      .bvalid_i (bvalid),
      .arvalid_o(arvalid),
      .arready_i(arready),
      .araddr_o (araddr),
      .rvalid_i (rvalid),
      .busy_i   (rdata[0])
  );

  logic doorbell_valid, doorbell_ready;
  logic [QueueBits-1:0] doorbell_queue;
  logic [31:0] doorbell_bytes;

  weft_nic_corundum_refill #(
      .QueueBits(QueueBits)
  ) u_refill (
      .clk_i,
      .rst_i,
      .clearing_i,
      .clear_queue_i,
      .room_o,
      .visit_i,
      .queue_i,
      .granted_i,
      .missing_i,
      .doorbell_valid_o(doorbell_valid),
      .doorbell_ready_i(doorbell_ready),
      .doorbell_queue_o(doorbell_queue),
      .doorbell_bytes_o(doorbell_bytes)
  );

  logic [15:0] grant_flow;
  logic [13:0] unused_grant_bytes;
  logic [ 2:0] unused_priority;
  logic [1:0] unused_bresp, unused_rresp;
  logic [31:0] unused_wake_time;
  logic unused_feedback_ready, unused_idle, unused_bits;

  assign grant_queue_o = grant_flow[QueueBits-1:0];
  assign unused_bits   = ^{grant_flow, rdata[31:1]};

  weft_nic #(
      .Flows    (2 ** QueueBits),
      .Jobs     (1),
      .Protocols(1)
  ) u_nic (
      .clk_i,
      .rst_i,
      .time_i          (now),
      .doorbell_valid_i(doorbell_valid),
      .doorbell_ready_o(doorbell_ready),
      .doorbell_flow_i (16'(doorbell_queue)),
      .doorbell_bytes_i(doorbell_bytes),
      .feedback_valid_i(1'b0),
      .feedback_ready_o(unused_feedback_ready),
      .feedback_flow_i ('0),
      .feedback_kind_i ('0),
      .feedback_bytes_i('0),
      .feedback_ecn_i  (1'b0),
      .feedback_delay_i('0),
      .grant_valid_o,
      .grant_ready_i,
      .grant_flow_o    (grant_flow),
      .grant_bytes_o   (unused_grant_bytes),
      .grant_priority_o(unused_priority),
      .csr_awvalid_i   (awvalid),
      .csr_awready_o   (awready),
      .csr_awaddr_i    (awaddr),
      .csr_wvalid_i    (wvalid),
      .csr_wready_o    (wready),
      .csr_wdata_i     (wdata),
      .csr_wstrb_i     ('1),
      .csr_bvalid_o    (bvalid),
      .csr_bready_i    (1'b1),
      .csr_bresp_o     (unused_bresp),
      .csr_arvalid_i   (arvalid),
      .csr_arready_o   (arready),
      .csr_araddr_i    (araddr),
      .csr_rvalid_o    (rvalid),
      .csr_rready_i    (1'b1),
      .csr_rdata_o     (rdata),
      .csr_rresp_o     (unused_rresp),
      .idle_o          (unused_idle),
      .wake_time_o     (unused_wake_time)
  );
endmodule
