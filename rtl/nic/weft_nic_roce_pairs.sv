// The queue pairs' state: turns stored frames into doorbells, grants into releases, and news into
// feedback.
//
// Timing: a frame costs three turns of six cycles: to store it, to release it, and for its ACK.
// Contract: a stored frame, news and a command stay as they are until their `done`.
module weft_nic_roce_pairs
  import weft_nic_roce_pkg::*;
#(
    parameter  int unsigned QueuePairs = 4,
    parameter  int unsigned Cells      = 128,
    parameter  int unsigned Records    = 4,
    localparam int unsigned PairBits   = weft_pkg::index_bits(QueuePairs),
    localparam int unsigned CellBits   = weft_pkg::index_bits(Cells)
) (
    input logic                  clk_i,
    input logic                  rst_i,
    input logic                  clearing_i,
    input logic   [PairBits-1:0] clear_pair_i,
    input stamp_t                time_i,
    input stamp_t                timeout_i,

    input  logic                 store_valid_i,
    input  logic  [PairBits-1:0] store_pair_i,
    input  logic  [CellBits-1:0] store_cell_i,
    input  sent_t                store_frame_i,
    output logic                 store_done_o,

    input  logic                  heard_valid_i,
    input  logic   [PairBits-1:0] heard_pair_i,
    input  heard_t                heard_i,
    output logic                  heard_done_o,

    input  logic                command_valid_i,
    input  logic                command_opens_i,
    input  logic [PairBits-1:0] command_pair_i,
    input  logic [        15:0] share_i,
    output logic                command_done_o,

    input  logic                   line_free_i,
    input  logic                   exit_roomy_i,
    output logic                   release_o,
    output logic  [  CellBits-1:0] release_cell_o,
    output exit_t                  release_exit_o,
    output logic                   responds_write_o,
    output logic  [  PairBits-1:0] responds_pair_o,
    output logic                   responds_o,
    input  logic  [    CellBits:0] free_i,
    output logic  [QueuePairs-1:0] stop_o,

    output logic                  doorbell_valid_o,
    input  logic                  doorbell_ready_i,
    output logic   [PairBits-1:0] doorbell_flow_o,
    output bytes_t                doorbell_bytes_o,

    input  logic                  grant_valid_i,
    output logic                  grant_ready_o,
    input  logic   [PairBits-1:0] grant_flow_i,
    input  bytes_t                grant_bytes_i,
    input  logic   [         2:0] grant_rank_i,

    output logic                  feedback_valid_o,
    input  logic                  feedback_ready_i,
    output logic   [PairBits-1:0] feedback_flow_o,
    output logic   [         1:0] feedback_kind_o,
    output logic   [        31:0] feedback_bytes_o,
    output logic                  feedback_ecn_o,
    output stamp_t                feedback_delay_o,

    output logic rewind_o,
    output logic unrecorded_o,
    output logic timeout_o
);
  stage_t at;
  step_t  step;
  logic [PairBits-1:0] pair, grant_pair_q;
  logic doorbell_roomy, feedback_roomy, grant_done, waiting_again, flight_again;
  logic lost, expired, marked, nudge, unrecorded;
  bytes_t grant_bytes_q;
  logic [2:0] grant_rank_q;
  stamp_t now_q, delay;
  progress_t progress;
  waiting_t  first;
  position_t retired, retired_next;

  assign responds_write_o = at[5];
  assign responds_pair_o  = pair;
  assign rewind_o         = at[5] && progress.rewinds;
  assign unrecorded_o     = at[5] && unrecorded;
  assign timeout_o        = at[5] && expired;

  // A grant's bytes count in its first turn. Its later turns only release more frames.
  always_ff @(posedge clk_i) begin
    now_q <= time_i;
    if (grant_ready_o) begin
      {grant_pair_q, grant_bytes_q, grant_rank_q} <= {grant_flow_i, grant_bytes_i, grant_rank_i};
    end else if (at[5] && step.grant) begin
      grant_bytes_q <= '0;
    end
    grant_ready_o <= rst_i || grant_done || (grant_ready_o && !grant_valid_i);
  end

  weft_nic_roce_turns #(QueuePairs) u_turns (
      .clk_i,
      .rst_i           (rst_i || clearing_i),
      .doorbell_roomy_i(doorbell_roomy),
      .feedback_roomy_i(feedback_roomy),
      .line_free_i,
      .store_valid_i,
      .store_pair_i,
      .store_done_o,
      .grant_valid_i   (!grant_ready_o),
      .grant_pair_i    (grant_pair_q),
      .grant_done_o    (grant_done),
      .heard_valid_i,
      .heard_pair_i,
      .news_i          (heard_i.news),
      .heard_done_o,
      .command_valid_i,
      .command_opens_i,
      .command_pair_i,
      .command_done_o,
      .at_o            (at),
      .step_o          (step),
      .pair_o          (pair),
      .again_i         (waiting_again || flight_again)
  );

  weft_nic_roce_waiting #(QueuePairs, Cells) u_waiting (
      .clk_i,
      .rst_i,
      .clearing_i,
      .clear_pair_i,
      .at_i         (at),
      .step_i       (step),
      .pair_i       (pair),
      .again_o      (waiting_again),
      .frame_i      (store_frame_i),
      .cell_i       (store_cell_i),
      .grant_bytes_i(grant_bytes_q),
      .grant_rank_i (grant_rank_q),
      .share_i,
      .exit_roomy_i,
      .free_i,
      .progress_o   (progress),
      .first_o      (first),
      .responds_o,
      .stop_o,
      .release_o,
      .release_cell_o,
      .release_exit_o
  );

  weft_nic_roce_flight #(PairBits, Records) u_flight (
      .clk_i,
      .rst_i,
      .clearing_i,
      .clear_pair_i,
      .now_i         (now_q),
      .timeout_i,
      .at_i          (at),
      .step_i        (step),
      .pair_i        (pair),
      .again_o       (flight_again),
      .progress_i    (progress),
      .frame_i       (first),
      .heard_i,
      .retired_o     (retired),
      .retired_next_o(retired_next),
      .lost_o        (lost),
      .expired_o     (expired),
      .marked_o      (marked),
      .nudge_o       (nudge),
      .delay_o       (delay),
      .unrecorded_o  (unrecorded)
  );

  weft_nic_roce_feedback #(PairBits) u_feedback (
      .clk_i,
      .rst_i,
      .at_i          (at),
      .step_i        (step),
      .pair_i        (pair),
      .again_i       (flight_again),
      .progress_i    (progress),
      .grant_bytes_i (grant_bytes_q),
      .retired_i     (retired),
      .retired_next_i(retired_next),
      .lost_i        (lost),
      .expired_i     (expired),
      .marked_i      (marked),
      .delay_i       (delay),
      .roomy_o       (feedback_roomy),
      .valid_o       (feedback_valid_o),
      .ready_i       (feedback_ready_i),
      .flow_o        (feedback_flow_o),
      .kind_o        (feedback_kind_o),
      .bytes_o       (feedback_bytes_o),
      .ecn_o         (feedback_ecn_o),
      .delay_o       (feedback_delay_o)
  );

  weft_nic_roce_queue #(
      .Width (PairBits + $bits(bytes_t)),
      .Depth (16),
      .Margin(3)
  ) u_doorbells (
      .clk_i,
      .rst_i,
      .roomy_o(doorbell_roomy),
      .push_i (at[5] && ((step.store && progress.open) || (nudge && doorbell_roomy))),
      .data_i ({pair, step.store ? store_frame_i.bytes : bytes_t'(0)}),
      .valid_o(doorbell_valid_o),
      .ready_i(doorbell_ready_i),
      .data_o ({doorbell_flow_o, doorbell_bytes_o})
  );
endmodule
