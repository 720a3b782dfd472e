// Shares the queue pairs' state among stored frames, grants, news, commands and the timers.
//
// Timing: a turn lasts six cycles. step_o and pair_o hold throughout it. The first three sources
//   take turns, and none has two in a row. The others get the turns left over, and every 32nd.
// Contract: a source stays as it is until its `done`. again_i in stage 5 asks for one more turn.
module weft_nic_roce_turns
  import weft_nic_roce_pkg::*;
#(
    parameter  int unsigned QueuePairs = 4,
    localparam int unsigned PairBits   = weft_pkg::index_bits(QueuePairs)
) (
    input logic clk_i,
    input logic rst_i,

    input logic doorbell_roomy_i,
    input logic feedback_roomy_i,
    input logic line_free_i,

    input  logic                store_valid_i,
    input  logic [PairBits-1:0] store_pair_i,
    output logic                store_done_o,

    input  logic                grant_valid_i,
    input  logic [PairBits-1:0] grant_pair_i,
    output logic                grant_done_o,

    input  logic                 heard_valid_i,
    input  logic  [PairBits-1:0] heard_pair_i,
    input  news_e                news_i,
    output logic                 heard_done_o,

    input  logic                command_valid_i,
    input  logic                command_opens_i,
    input  logic [PairBits-1:0] command_pair_i,
    output logic                command_done_o,

    output stage_t                at_o,
    output step_t                 step_o,
    output logic   [PairBits-1:0] pair_o,
    input  logic                  again_i
);
  typedef struct packed {
    logic store;
    logic grant;
    logic heard;
  } sources_t;

  sources_t asking_q, chosen, chosen_q;
  logic [1:0] unused_last;
  logic [4:0] turns_q;
  logic allowed_q, commands_q, revisits_q, nak_next_q, acked_q, ends, is_nak;
  logic [PairBits-1:0] scan_q, last_pair_q;

  weft_round_robin #(
      .Width($bits(sources_t))
  ) u_sources (
      .clk_i,
      .rst_i,
      .candidates_i(asking_q),
      .choose_i    (at_o[4] && asking_q != '0),
      .chosen_o    (chosen),
      .last_o      (unused_last)
  );

  // A NAK is first an ACK of what came before it.
  assign is_nak = news_i inside {Lost, Refused};
  assign ends   = at_o[5] && !again_i;

  always_ff @(posedge clk_i) begin
    allowed_q <= feedback_roomy_i;
    asking_q <= '{
        store: store_valid_i && !step_o.store && doorbell_roomy_i,
        grant: grant_valid_i && !step_o.grant && line_free_i,
        heard: heard_valid_i && !(step_o.ack || step_o.nak || step_o.cnp)
    };
    if (turns_q == '0) asking_q <= '0;
    chosen_q   <= chosen;
    commands_q <= command_valid_i && !(step_o.open || step_o.close);

    if (at_o[5]) begin
      turns_q <= turns_q + 1'b1;
      step_o  <= '0;
      if (chosen_q.store) begin
        {step_o.store, pair_o} <= {allowed_q, store_pair_i};
      end else if (chosen_q.grant) begin
        {step_o.grant, pair_o} <= {allowed_q, grant_pair_i};
      end else if (chosen_q.heard) begin
        step_o.cnp <= allowed_q && news_i == Congested;
        step_o.ack <= allowed_q && news_i != Congested && !acked_q;
        step_o.nak <= allowed_q && acked_q;
        pair_o     <= heard_pair_i;
      end else if (commands_q) begin
        step_o.open  <= allowed_q && command_opens_i;
        step_o.close <= allowed_q && !command_opens_i;
        pair_o       <= command_pair_i;
      end else begin
        {step_o.timer, pair_o} <= {allowed_q, scan_q};
        if (allowed_q) scan_q <= scan_q == PairBits'(QueuePairs - 1) ? '0 : scan_q + 1'b1;
      end
    end

    revisits_q  <= at_o[5] && step_o.timer && again_i;
    last_pair_q <= pair_o;
    if (revisits_q) scan_q <= last_pair_q;

    at_o           <= {at_o[4:0], at_o[5]};
    store_done_o   <= ends && step_o.store;
    grant_done_o   <= ends && step_o.grant;
    heard_done_o   <= ends && (step_o.cnp || step_o.nak || (step_o.ack && !is_nak));
    command_done_o <= ends && (step_o.open || step_o.close);
    nak_next_q     <= ends && step_o.ack && is_nak;
    acked_q        <= nak_next_q || (acked_q && !heard_done_o);

    if (rst_i) begin
      at_o <= 1;
      {step_o, pair_o, scan_q, turns_q, revisits_q, nak_next_q, acked_q} <= '0;
      {store_done_o, grant_done_o, heard_done_o, command_done_o} <= '0;
    end
  end
endmodule
