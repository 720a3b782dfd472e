// Hands each stored frame to its queue pair, or lets it pass. Queues the frames that are to leave.
//
// Timing: a frame that passes takes 2 cycles.
// Contract: `responds` is written before the store of a frame that counts is done, and in or after the
//   cycle before the last one's release. A release is begun only while line_free_o, or for one that
//   is dropped while roomy_o, and takes at most 7 cycles.
module weft_nic_roce_router
  import weft_nic_roce_pkg::*;
#(
    parameter int unsigned PairBits = 4,
    parameter int unsigned CellBits = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                 frame_valid_i,
    output logic                 frame_take_o,
    input  logic                 found_i,
    input  logic  [PairBits-1:0] pair_i,
    input  logic  [CellBits-1:0] cell_i,
    input  kind_e                kind_i,
    input  beat_t                last_beat_i,
    input  logic                 too_long_i,

    output logic store_valid_o,
    input  logic store_done_i,
    output logic passes_o,

    // Whether a queue pair has READ responses or atomic ACKs waiting.
    input logic                responds_write_i,
    input logic [PairBits-1:0] responds_pair_i,
    input logic                responds_i,

    output logic                 line_free_o,
    output logic                 roomy_o,
    input  logic                 release_i,
    input  logic  [CellBits-1:0] release_cell_i,
    input  exit_t                release_exit_i,

    output logic                 exit_valid_o,
    input  logic                 exit_ready_i,
    output logic  [CellBits-1:0] exit_cell_o,
    output exit_t                exit_o
);
  logic responds, decided_q, paced_q, started_q;
  logic [1:0] released_q;
  exit_t passing;

  weft_lutram #(1, 2 ** PairBits) u_responds (
      .clk_i,
      .write_i      (responds_write_i),
      .write_index_i(responds_pair_i),
      .write_data_i (responds_i),
      .read_index_i (pair_i),
      .read_data_o  (responds)
  );

  assign store_valid_o = decided_q && paced_q;
  assign passes_o      = decided_q && !paced_q && roomy_o && !release_i;
  assign frame_take_o  = passes_o || store_done_i;
  assign passing       = '{dropped: too_long_i, paced: 1'b0, rank: '0, last_beat: last_beat_i};
  // Two keep the line busy. More would only hold up the frames that pass.
  assign line_free_o   = !released_q[1];

  weft_nic_roce_queue #(
      .Width (CellBits + $bits(exit_t)),
      .Depth (16),
      .Margin(5)
  ) u_exits (
      .clk_i,
      .rst_i,
      .roomy_o,
      .push_i (release_i || passes_o),
      .data_i (release_i ? {release_cell_i, release_exit_i} : {cell_i, passing}),
      .valid_o(exit_valid_o),
      .ready_i(exit_ready_i),
      .data_o ({exit_cell_o, exit_o})
  );

  always_ff @(posedge clk_i) begin
    if (!decided_q)
      paced_q <= found_i && (!(kind_i inside {Acknowledge, AtomicAcknowledge}) || responds);
    decided_q  <= !rst_i && frame_valid_i && !frame_take_o;
    started_q  <= !rst_i && exit_valid_o && exit_ready_i && exit_o.paced;
    released_q <= rst_i ? '0 : released_q + 2'(release_i && release_exit_i.paced) - 2'(started_q);
  end
endmodule
