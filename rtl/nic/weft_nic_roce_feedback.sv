// Tells the block of the bytes that a turn made both granted and retired.
//
// The turns of one ACK give one feedback. A grant that nobody asked for is reported whole, so that
// it does not stay in flight; the block ignores what is too much.
//
// Timing: a turn's feedback is queued in stage 4 of the next.
module weft_nic_roce_feedback
  import weft_nic_roce_pkg::*;
#(
    parameter int unsigned PairBits = 4
) (
    input logic clk_i,
    input logic rst_i,

    input stage_t                   at_i,
    input step_t                    step_i,
    input logic      [PairBits-1:0] pair_i,
    input logic                     again_i,
    input progress_t                progress_i,
    input bytes_t                   grant_bytes_i,
    input position_t                retired_i,
    input position_t                retired_next_i,
    input logic                     lost_i,
    input logic                     expired_i,
    input logic                     marked_i,
    input stamp_t                   delay_i,

    output logic                  roomy_o,
    output logic                  valid_o,
    input  logic                  ready_i,
    output logic   [PairBits-1:0] flow_o,
    output logic   [         1:0] kind_o,
    output logic   [        31:0] bytes_o,
    output logic                  ecn_o,
    output stamp_t                delay_o
);
  // As on the block's port.
  typedef enum logic [1:0] {
    Ack,
    Cnp,
    Loss,
    Timeout
  } feedback_e;

  typedef struct packed {
    logic [PairBits-1:0] flow;
    feedback_e kind;
    logic ecn;
    stamp_t delay;
  } terms_t;

  terms_t terms_q;
  logic ahead_q, is_ack_q, speaks_q, sums_q, unasked_q, ahead_next_q, push_q;
  position_t before_q, granted_q, retired_q, after_q, gained_q, summed_q, bytes_q;
  bytes_t grant_bytes_q;

  always_ff @(posedge clk_i) begin
    ahead_q <= precedes(progress_i.granted, retired_i);

    if (at_i[5]) begin
      before_q      <= ahead_q ? progress_i.granted : retired_i;
      granted_q     <= progress_i.granted_next;
      retired_q     <= retired_next_i;
      grant_bytes_q <= grant_bytes_i;
      unasked_q     <= progress_i.unasked;
      is_ack_q      <= step_i.ack;
      sums_q        <= step_i.ack && again_i;
      speaks_q      <= progress_i.open || progress_i.unasked || step_i.ack;
      terms_q.flow  <= pair_i;
      terms_q.ecn   <= marked_i;
      terms_q.delay <= delay_i;
      if (step_i.cnp) terms_q.kind <= Cnp;
      else if (expired_i) terms_q.kind <= Timeout;
      else terms_q.kind <= lost_i ? Loss : Ack;
    end

    // Ready in the next turn's stages 1, 2, 3 and 4.
    ahead_next_q <= precedes(granted_q, retired_q);
    after_q      <= ahead_next_q ? granted_q : retired_q;
    gained_q     <= unasked_q ? position_t'(grant_bytes_q) : after_q - before_q;
    bytes_q      <= gained_q + (is_ack_q ? summed_q : '0);
    if (at_i[4] && is_ack_q) summed_q <= sums_q ? bytes_q : '0;
    push_q <= at_i[3] && speaks_q && !sums_q &&
              (gained_q != 0 || (is_ack_q && summed_q != 0) || terms_q.ecn ||
               terms_q.kind == Cnp);

    if (rst_i) {speaks_q, is_ack_q, summed_q, push_q} <= '0;
  end

  weft_nic_roce_queue #(
      .Width (32 + $bits(terms_t)),
      .Depth (16),
      .Margin(4)
  ) u_queue (
      .clk_i,
      .rst_i,
      .roomy_o,
      .push_i(push_q),
      .data_i({bytes_q, terms_q}),
      .valid_o,
      .ready_i,
      .data_o({bytes_o, flow_o, kind_o, ecn_o, delay_o})
  );

  logic unused;
  assign unused = ^{progress_i, step_i, at_i};
endmodule
