// Each queue pair's requests in flight, and the position up to which its bytes are retired:
// acknowledged, given up, or never to be acknowledged. That may be beyond what is granted.
//
// A turn records one request or frees one record. A record whose bytes were given up is stale, and
// is freed by the next ACK or visit of the timer.
//
// A window may shut on requests of which none asks for an ACK. If none comes anyway, the block is
// nudged until one that asks has left.
//
// Timing: the state is read in stage 0 and written in stage 5, when the outputs are valid.
module weft_nic_roce_flight
  import weft_nic_roce_pkg::*;
#(
    parameter int unsigned PairBits = 4,
    parameter int unsigned Records  = 4
) (
    input logic                  clk_i,
    input logic                  rst_i,
    input logic                  clearing_i,
    input logic   [PairBits-1:0] clear_pair_i,
    input stamp_t                now_i,
    input stamp_t                timeout_i,

    input  stage_t                at_i,
    input  step_t                 step_i,
    input  logic   [PairBits-1:0] pair_i,
    output logic                  again_o,

    input progress_t progress_i,
    input waiting_t  frame_i,
    input heard_t    heard_i,

    output position_t retired_o,       // before the turn, from stage 2
    output position_t retired_next_o,
    output logic      lost_o,
    output logic      expired_o,
    output logic      marked_o,
    output logic      nudge_o,
    output stamp_t    delay_o,
    output logic      unrecorded_o
);
  localparam int unsigned RecordBits = weft_pkg::index_bits(Records);

  typedef struct packed {
    position_t             retired;
    position_t             asked;    // the end of the last request that asked for an ACK
    psn_t                  psn;      // of the last request released
    stamp_t                since;    // the last progress, or request while none had asked
    stamp_t                delay;
    logic                  nudging;
    logic                  marked;   // a CNP came after the last ACK
    logic                  gave_up;  // so a step back is no further loss
    logic [2*RecordBits:0] ends;
  } state_t;

  typedef struct packed {
    psn_t      psn;
    position_t end_position;
    stamp_t    released_at;
  } record_t;

  state_t found, state_q, next;
  record_t first, record;
  logic any, several, has_free, pushes_q, pops, frees_q;
  logic [RecordBits-1:0] free_index, first_index, freed_q;
  logic [2*RecordBits:0] ends;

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

  assign record = '{psn: frame_i.psn, end_position: frame_i.end_position, released_at: now_i};

  weft_nic_roce_lists #(
      .Nodes(Records),
      .Width($bits(record_t))
  ) u_records (
      .clk_i,
      .list_i       (state_q.ends),
      .any_o        (any),
      .several_o    (several),
      .first_index_o(first_index),
      .read_i       (at_i[2]),
      .first_o      (first),
      .write_i      (1'b1),
      .push_i       (pushes_q),
      .index_i      (free_index),
      .node_i       (record),
      .pop_i        (pops),
      .next_o       (ends)
  );

  weft_nic_roce_pool #(Records) u_free (
      .clk_i,
      .rst_i,
      .valid_o(has_free),
      .index_o(free_index),
      .take_i (pushes_q),
      .give_i (frees_q),
      .given_i(freed_q)
  );

  psn_t acked_q;
  stamp_t waited_q, sample_q;
  logic awaits_q, level_q, covers_all_q, expires_q, acks_all_q, gives_up_q;
  logic asking_q, silent_q, stale_q, covered_q, exact_q, is_request_q, unawaited_q;

  always_ff @(posedge clk_i) begin
    // Ready in stage 2.
    state_q      <= found;
    acked_q      <= heard_i.psn - psn_t'(heard_i.news != Arrived);

    // In stage 3.
    awaits_q     <= progress_i.open && precedes(state_q.retired, progress_i.released);
    asking_q     <= precedes(state_q.retired, state_q.asked);
    level_q      <= state_q.retired == progress_i.released;
    covers_all_q <= !psn_precedes(acked_q, state_q.psn);
    waited_q     <= now_i - state_q.since;

    // In stage 4.
    expires_q    <= step_i.timer && awaits_q && waited_q > timeout_i;
    silent_q     <= awaits_q && !asking_q && (state_q.nudging || waited_q > timeout_i >> 4);
    acks_all_q   <= step_i.ack && awaits_q && covers_all_q;
    gives_up_q   <= step_i.nak && awaits_q;

    // In stage 5.
    stale_q      <= !precedes(state_q.retired, first.end_position);
    covered_q    <= !psn_precedes(acked_q, first.psn);
    exact_q      <= acked_q == first.psn;
    sample_q     <= now_i - first.released_at;
    is_request_q <= progress_i.sends && frame_i.kind == Request;
    pushes_q     <= !rst_i && at_i[4] && progress_i.sends && frame_i.kind == Request && has_free;
    unawaited_q  <= progress_i.sends && frame_i.kind != Request && level_q;

    frees_q      <= !rst_i && at_i[5] && pops;
    freed_q      <= first_index;
  end

  logic arrives, all_arrive;


  assign arrives = step_i.ack && any && !stale_q && covered_q;
  // This takes in the frames without a record that follow the last with one.
  assign all_arrive = acks_all_q && (!any || (!stale_q && exact_q));
  assign pops = arrives || (any && stale_q && (step_i.ack || step_i.timer));
  assign again_o = pops && (step_i.ack ? stale_q || !exact_q : several);

  always_comb begin
    next      = state_q;
    next.ends = ends;

    if (gives_up_q || progress_i.rewinds || progress_i.opens || step_i.close) begin
      next.retired = progress_i.stored;
    end else if (expires_q || all_arrive) begin
      next.retired = progress_i.released;
    end else if (arrives) begin
      next.retired = first.end_position;
    end else if (unawaited_q) begin
      next.retired = frame_i.end_position;
    end

    if (is_request_q) next.psn = frame_i.psn;
    if (is_request_q && frame_i.asks) next.asked = frame_i.end_position;
    else if (!asking_q) next.asked = state_q.retired;  // so that it is never a wrap behind
    next.nudging = silent_q && !arrives;
    if (!awaits_q || arrives || (is_request_q && !asking_q)) next.since = now_i;
    if (arrives) next.delay = sample_q;
    if (step_i.ack && !again_o) next.marked = 1'b0;
    if (step_i.cnp) next.marked = 1'b1;
    if (arrives || all_arrive || progress_i.rewinds) next.gave_up = 1'b0;
    if (step_i.nak || expires_q) next.gave_up = 1'b1;
    if (progress_i.opens) {next.delay, next.marked, next.gave_up} = '0;
  end

  assign retired_o = state_q.retired;
  assign retired_next_o = next.retired;
  assign lost_o = (step_i.nak && heard_i.news == Lost) || (progress_i.rewinds && !state_q.gave_up);
  assign expired_o = expires_q;
  assign marked_o = step_i.ack && (state_q.marked || heard_i.becn);
  assign nudge_o = silent_q && progress_i.waits && (step_i.timer || step_i.grant) &&
                   !(is_request_q && frame_i.asks);
  assign delay_o = next.delay;
  assign unrecorded_o = is_request_q && !pushes_q;

  logic unused;
  assign unused = ^{at_i, progress_i, frame_i, step_i};
endmodule
