// Each queue pair's frames that wait for a grant, and whether they fill its share.
//
// A turn stores one frame, or takes a grant and releases at most one. Those of a closed queue pair
// are released to be dropped.
//
// Timing: the state is read in stage 0 and written in stage 5. A release comes in the next stage 0.
module weft_nic_roce_waiting
  import weft_nic_roce_pkg::*;
#(
    parameter  int unsigned QueuePairs = 4,
    parameter  int unsigned Cells      = 128,
    localparam int unsigned PairBits   = weft_pkg::index_bits(QueuePairs),
    localparam int unsigned CellBits   = weft_pkg::index_bits(Cells)
) (
    input logic                clk_i,
    input logic                rst_i,
    input logic                clearing_i,
    input logic [PairBits-1:0] clear_pair_i,

    input  stage_t                at_i,
    input  step_t                 step_i,
    input  logic   [PairBits-1:0] pair_i,
    output logic                  again_o,

    input sent_t                 frame_i,
    input logic   [CellBits-1:0] cell_i,
    input bytes_t                grant_bytes_i,
    input logic   [         2:0] grant_rank_i,
    input logic   [        15:0] share_i,
    input logic                  exit_roomy_i,
    input logic   [  CellBits:0] free_i,

    output progress_t                  progress_o,
    output waiting_t                   first_o,     // from stage 4
    output logic                       responds_o,  // in stage 5
    output logic      [QueuePairs-1:0] stop_o,

    output logic                 release_o,
    output logic  [CellBits-1:0] release_cell_o,
    output exit_t                release_exit_o
);
  typedef logic [CellBits:0] count_t;

  typedef struct packed {
    logic                open;
    position_t           stored;
    position_t           granted;
    position_t           released;
    logic                has_psn;
    psn_t                psn;        // of the last request stored
    count_t              share;
    count_t              cells;
    count_t              responses;
    logic [2*CellBits:0] ends;
  } state_t;

  function automatic count_t cells_of(beat_t last_beat);
    return count_t'((32'(last_beat) >> 2) + 1);
  endfunction

  state_t found, state_q, next;
  logic
      any, several, pops_q, rewinds_q, unasked_q, pays_q, pays_more_q, responses_q, last_response_q;
  logic [CellBits-1:0] first_cell;
  logic [2*CellBits:0] ends;
  position_t offered_q, end_q;
  count_t share_q, cells_in_q, cells_out_q, responses_in_q, responses_out_q;
  waiting_t node;
  logic sends;

  weft_ram #(
      .Width($bits(state_t)),
      .Depth(2 ** PairBits)
  ) u_states (
      .clk_i,
      .write_i      (clearing_i || at_i[5]),
      .write_index_i(clearing_i ? clear_pair_i : pair_i),
      .write_data_i (clearing_i ? '0 : next),
      .read_i       (at_i[0]),
      .read_index_i (pair_i),
      .read_data_o  (found)
  );

  assign sends = any && state_q.open && step_i.grant && pays_q;
  assign node = '{
          kind: frame_i.kind,
          asks: frame_i.asks,
          psn: frame_i.psn,
          end_position: end_q,
          last_beat: frame_i.last_beat
      };

  weft_nic_roce_lists #(
      .Nodes(Cells),
      .Width($bits(waiting_t))
  ) u_frames (
      .clk_i,
      .list_i       (state_q.ends),
      .any_o        (any),
      .several_o    (several),
      .first_index_o(first_cell),
      .read_i       (at_i[2]),
      .first_o,
      .write_i      (at_i[5]),
      .push_i       (step_i.store),
      .index_i      (cell_i),
      .node_i       (node),
      .pop_i        (pops_q),
      .next_o       (ends)
  );

  always_ff @(posedge clk_i) begin
    // Ready in stage 2.
    state_q <= found;
    share_q <= 32'(share_i) > Cells ? count_t'(Cells) : count_t'(share_i);

    // In stage 3.
    offered_q <= state_q.granted + position_t'(grant_bytes_i);
    end_q <= state_q.stored + position_t'(frame_i.bytes);
    rewinds_q <= frame_i.kind == Request && state_q.has_psn && !psn_precedes(
        state_q.psn, frame_i.psn
    );
    cells_in_q <= state_q.cells + cells_of(frame_i.last_beat);
    responses_in_q <= state_q.responses + count_t'(returns_data(frame_i.kind));
    responses_out_q <= state_q.responses - 1'b1;
    responses_q <= state_q.responses != 0;
    last_response_q <= state_q.responses == 1;

    // In stage 4. A grant that was decided before a close may be for bytes that are gone.
    unasked_q <= !state_q.open || precedes(state_q.stored, offered_q);
    pays_q <= precedes(state_q.released, offered_q);

    // In stage 5.
    pops_q <= sends || (any && !state_q.open && exit_roomy_i && (step_i.timer || step_i.open || step_i.close));
    pays_more_q <= precedes(first_o.end_position, offered_q);
    cells_out_q <= state_q.cells - cells_of(first_o.last_beat);
  end

  always_comb begin
    next       = state_q;
    next.ends  = ends;
    responds_o = responses_q;
    if (step_i.store) begin
      next.stored    = end_q;
      next.cells     = cells_in_q;
      next.responses = responses_in_q;
      responds_o     = responses_q || returns_data(frame_i.kind);
      if (frame_i.kind == Request) {next.has_psn, next.psn} = {1'b1, frame_i.psn};
    end
    if (pops_q) begin
      next.released = first_o.end_position;
      next.cells    = cells_out_q;
      if (returns_data(first_o.kind))
        {next.responses, responds_o} = {responses_out_q, !last_response_q};
    end
    if (step_i.grant) next.granted = unasked_q ? state_q.stored : offered_q;
    if (step_i.close) next.open = 1'b0;
    if (step_i.open && !any) begin
      {next.open, next.has_psn} = 2'b10;
      next.granted              = state_q.stored;
      next.share                = share_q;
    end
  end

  assign again_o = (pops_q && several && (pays_more_q || !state_q.open)) ||
                   (any && (step_i.open || (step_i.close && state_q.open)));
  assign progress_o = '{
          open: state_q.open,
          waits: any,
          stored: state_q.stored,
          granted: state_q.granted,
          released: state_q.released,
          sends: sends,
          rewinds: step_i.store && rewinds_q && state_q.open,
          opens: step_i.open && !any,

          unasked: step_i.grant && unasked_q,
          granted_next: next.granted
      };

  // The next turn's stages 0 and 1.

  logic open_q, stop_q;
  logic [PairBits-1:0] pair_q;
  count_t cells_q;

  always_ff @(posedge clk_i) begin
    release_o <= !rst_i && at_i[5] && pops_q;
    release_cell_o <= first_cell;
    release_exit_o <= '{
        dropped: !state_q.open,
        paced: state_q.open,
        rank: grant_rank_i,
        last_beat: first_o.last_beat
    };

    if (at_i[5]) {open_q, pair_q, cells_q} <= {next.open, pair_i, next.cells};
    if (rst_i) {open_q, pair_q} <= '0;
    stop_q <= open_q && cells_q != 0 && (cells_q >= state_q.share || cells_q >= free_i);
    if (rst_i) stop_o <= '0;
    else if (at_i[1]) stop_o[pair_q] <= stop_q;
  end

  logic unused;
  assign unused = ^{at_i, step_i};
endmodule
