// The board's NIC rate limiter, with its time and the self-test's generator. Lane 0 has doorbells,
// and lane 1 feedback. The results are its grants.
module weft_board_nic
  import weft_board_pkg::*;
  import weft_board_sizes_pkg::*;
(
    input  logic   clk_i,
    input  drive_t drive_i,
    output shown_t shown_o,
    output tally_t tally_o
);
  if (NicFlows > LineRows) begin : g_bad_sizes
    $error("the board's NIC has at most 128 flows");
  end

  typedef struct packed {
    logic [15:0] flow;
    word_t             bytes;
  } doorbell_t;

  typedef struct packed {
    logic [27:0]       delay;
    logic              ecn;
    logic [1:0]        kind;
    logic [15:0] flow;
    word_t             bytes;
  } feedback_t;

  flags_t flags;
  word_t rdata, time_q, unused_wake_time;
  doorbell_t doorbell, doorbell_q;
  feedback_t feedback, feedback_q;
  logic doorbell_valid_q, feedback_valid_q, accept_q, carry_q, grant_valid, unused_idle, unused;
  logic [15:0] grant_flow;
  logic [13:0] grant_bytes;
  logic [ 2:0] grant_priority;
  logic [63:0] random;
  logic [9:0] period_ps, next_ps_q;
  logic [10:0] later_ps;
  logic [ 5:0] period_ns;
  logic [1:0] unused_bresp, unused_rresp;

  assign unused = ^{drive_i, random, grant_flow};
  assign doorbell = drive_i.testing ? doorbell_q : drive_i.payload[0][$bits(doorbell_t)-1:0];
  assign feedback = drive_i.testing ? feedback_q : drive_i.payload[1][$bits(feedback_t)-1:0];
  assign flags.result = grant_valid;
  assign flags.own = grant_valid ? {grant_priority, grant_bytes, grant_flow[6:0]} : '0;
  assign shown_o.meant = ShownWords'({flags.rvalid, 1'b1});
  assign shown_o.words = (32 * ShownWords)'({rdata, flags});

  // The picoseconds run a cycle ahead, so that their carry is ready.
  assign {period_ns, period_ps} = drive_i.held[0][15:0];
  assign later_ps = 11'(next_ps_q) + 11'(period_ps);

  always_ff @(posedge clk_i) begin
    if (drive_i.rst) begin
      time_q    <= drive_i.held[1];
      next_ps_q <= period_ps;
      carry_q   <= 1'b0;
    end else begin
      time_q    <= time_q + 32'(period_ns) + 32'(carry_q);
      next_ps_q <= 10'(later_ps >= 11'd1000 ? later_ps - 11'd1000 : later_ps);
      carry_q   <= later_ps >= 11'd1000;
    end
  end

  weft_board_probe u_probe (
      .clk_i,
      .rst_i   (drive_i.rst),
      .shown_i (shown_o),
      .random_o(random),
      .tally_o
  );

  always_ff @(posedge clk_i) begin
    accept_q <= random[1:0] != '0;
    if (!doorbell_valid_q || flags.ready[0]) begin
      doorbell_valid_q <= random[6:2] == '0;
      doorbell_q       <= {16'(random[9:7]), 32'(random[22:10])};
    end
    if (!feedback_valid_q || flags.ready[1]) begin
      feedback_valid_q <= random[26:23] == '0;
      feedback_q.delay <= 28'(random[40:27]);
      feedback_q.ecn   <= random[41];
      feedback_q.kind  <= random[46:42] == '0 ? random[48:47] : '0;
      feedback_q.flow  <= 16'(random[51:49]);
      feedback_q.bytes <= 32'(random[63:52]);
    end
    if (drive_i.rst || !drive_i.testing) {accept_q, doorbell_valid_q, feedback_valid_q} <= '0;
  end

  weft_nic #(
      .Flows(NicFlows),
      .Jobs(NicJobs),
      .Protocols(NicProtocols)
  ) u_block (
      .clk_i,
      .rst_i(drive_i.rst),
      .time_i(time_q),
      .doorbell_valid_i(drive_i.valid[0] || doorbell_valid_q),
      .doorbell_ready_o(flags.ready[0]),
      .doorbell_flow_i(doorbell.flow),
      .doorbell_bytes_i(doorbell.bytes),
      .feedback_valid_i(drive_i.valid[1] || feedback_valid_q),
      .feedback_ready_o(flags.ready[1]),
      .feedback_flow_i(feedback.flow),
      .feedback_kind_i(feedback.kind),
      .feedback_bytes_i(feedback.bytes),
      .feedback_ecn_i(feedback.ecn),
      .feedback_delay_i(feedback.delay),
      .grant_valid_o(grant_valid),
      .grant_ready_i(drive_i.accept || accept_q),
      .grant_flow_o(grant_flow),
      .grant_bytes_o(grant_bytes),
      .grant_priority_o(grant_priority),
      .csr_awvalid_i(drive_i.csr.awvalid),
      .csr_awready_o(flags.awready),
      .csr_awaddr_i(drive_i.csr.awaddr),
      .csr_wvalid_i(drive_i.csr.wvalid),
      .csr_wready_o(flags.wready),
      .csr_wdata_i(drive_i.csr.wdata),
      .csr_wstrb_i(drive_i.csr.wstrb),
      .csr_bvalid_o(flags.bvalid),
      .csr_bready_i(drive_i.csr.bready),
      .csr_bresp_o(unused_bresp),
      .csr_arvalid_i(drive_i.csr.arvalid),
      .csr_arready_o(flags.arready),
      .csr_araddr_i(drive_i.csr.araddr),
      .csr_rvalid_o(flags.rvalid),
      .csr_rready_i(drive_i.csr.rready),
      .csr_rdata_o(rdata),
      .csr_rresp_o(unused_rresp),
      .idle_o(unused_idle),
      .wake_time_o(unused_wake_time)
  );
endmodule
