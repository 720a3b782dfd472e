// A station's MSHRs: their blocks and states, and the miss register through which they ask the L2.
// The requests that wait in them are in weft_mmu_parking.
//
// Timing: lookups, fills and fences act in the cycle after their probe.
module weft_mmu_mshrs
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Mshrs     = 2,
    parameter  int unsigned Contexts  = 4,
    parameter  int unsigned Parity    = 0,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Mshrs)
) (
    input logic clk_i,
    input logic rst_i,

    input logic   probe_valid_i,
    input block_t probe_i,

    // A lookup.
    input logic lookup_i,
    input block_t lookup_block_i,
    output logic open_match_o,
    output logic closed_match_o,
    output logic any_free_o,
    input logic ordered_i,  // a cycle early
    output logic in_order_o,  // no miss must be answered first
    input logic allocate_i,
    output logic [IndexBits-1:0] looked_up_o,  // a cycle later: the MSHR matched, or else taken

    // A fill or a fence.
    input  logic                 fill_i,
    output logic                 kept_o,       // a cycle later: kept_by_o keeps the translation
    output logic [IndexBits-1:0] kept_by_o,
    input  logic                 fence_i,
    input  logic                 close_all_i,
    output logic                 any_marked_o,

    // The drain.
    output logic                   drain_starts_o,     // in the cycle after it takes draining_o
    output logic   [IndexBits-1:0] draining_o,
    output logic                   draining_marked_o,
    input  logic                   retry_i,
    input  block_t                 retry_block_i,
    input  logic                   drained_i,

    // The miss register.
    output logic   miss_valid_o,
    output block_t miss_o,
    input  logic   miss_taken_i,

    output logic busy_o,
    output logic corrupt_o
);
  localparam block_t BlockBits = block_bits(Contexts);
  typedef logic [Mshrs-1:0] set_t;
  typedef logic [IndexBits-1:0] index_t;
  typedef logic [$bits(block_t)+Parity-1:0] word_t;

  set_t in_use_q, open_q, closed_q, waiting_q, due_q, filled_q, marked_q, draining_q, free_q;
  set_t staying, probed, lowest_free, lowest_waiting, asks, starts_draining;
  set_t allocated, reached, closing, keeps, retried, freed;
  index_t free_index_q, lowest_free_index, lowest_waiting_index, match_index, asked_index;
  logic   asked_q;
  block_t to_ask;
  word_t  question;

  // A free MSHR takes the block of every lookup, so that the late allocate_i only sets flags.
  logic   prepare;
  assign prepare = lookup_i && any_free_o;
  assign to_ask = (retry_i ? retry_block_i : lookup_block_i) & BlockBits;
  assign corrupt_o = Parity != 0 && asked_q && ^question;

  weft_mmu_cam #(
      .Entries (Mshrs),
      .Contexts(Contexts)
  ) u_blocks (
      .clk_i,
      .write_i      (prepare),
      .write_index_i(free_index_q),
      .write_block_i(lookup_block_i),
      .in_use_i     (in_use_q),
      .probe_valid_i,
      .probe_i,
      .overlaps_o   (probed)
  );

  weft_lutram #(
      .Width($bits(word_t)),
      .Depth(Mshrs)
  ) u_questions (
      .clk_i,
      .write_i      (prepare || retry_i),
      .write_index_i(retry_i ? draining_o : free_index_q),
      .write_data_i (word_t'({^to_ask, to_ask})),
      .read_index_i (asked_index),
      .read_data_o  (question)
  );

  assign open_match_o      = (probed & open_q) != '0;
  assign closed_match_o    = (probed & closed_q) != '0;
  assign busy_o            = in_use_q != '0 || miss_valid_o;
  assign any_marked_o      = marked_q != '0;
  assign draining_marked_o = (marked_q & draining_q) != '0;

  weft_encoder #(
      .Width(Mshrs)
  ) u_match (
      .one_hot_i(probed & open_q),
      .index_o  (match_index)
  );

  weft_lowest #(
      .Width(Mshrs)
  ) u_free (
      .bits_i   (~staying),
      .one_hot_o(lowest_free),
      .index_o  (lowest_free_index)
  );

  weft_lowest #(
      .Width(Mshrs)
  ) u_waiting (
      .bits_i   (probed & waiting_q),
      .one_hot_o(lowest_waiting),
      .index_o  (lowest_waiting_index)
  );

  weft_round_robin #(
      .Width(Mshrs)
  ) u_ask_turn (
      .clk_i,
      .rst_i,
      .candidates_i(due_q),
      .choose_i    (due_q != '0 && !miss_valid_o && !asked_q),
      .chosen_o    (asks),
      .last_o      (asked_index)
  );

  weft_round_robin #(
      .Width(Mshrs)
  ) u_drain_turn (
      .clk_i,
      .rst_i,
      .candidates_i(filled_q),
      .choose_i    (filled_q != '0 && draining_q == '0),
      .chosen_o    (starts_draining),
      .last_o      (draining_o)
  );

  assign allocated = allocate_i ? free_q : '0;
  assign reached   = fill_i ? probed : '0;
  assign keeps     = fill_i ? lowest_waiting : '0;
  assign closing   = close_all_i ? in_use_q : reached;
  assign retried   = retry_i ? draining_q : '0;
  assign freed     = drained_i ? draining_q : '0;
  assign staying   = in_use_q & ~freed;

  always_ff @(posedge clk_i) begin
    looked_up_o <= open_match_o ? match_index : free_index_q;
    kept_by_o   <= lowest_waiting_index;
    if (asked_q) miss_o <= block_t'(question);

    // These see an allocation a cycle late, which the restart that follows it hides.
    free_q       <= lowest_free;
    free_index_q <= lowest_free_index;
    any_free_o   <= staying != '1;
    in_order_o   <= !ordered_i || staying == '0;

    if (rst_i) begin
      in_use_q       <= '0;
      open_q         <= '0;
      closed_q       <= '0;
      waiting_q      <= '0;
      due_q          <= '0;
      filled_q       <= '0;
      marked_q       <= '0;
      draining_q     <= '0;
      kept_o         <= 1'b0;
      drain_starts_o <= 1'b0;
      asked_q        <= 1'b0;
      miss_valid_o   <= 1'b0;
    end else begin
      in_use_q       <= staying | allocated;
      open_q         <= (open_q & ~closing) | allocated;
      closed_q       <= (closed_q | closing) & staying;
      waiting_q      <= (waiting_q & ~keeps) | allocated | retried;
      due_q          <= (((due_q & ~asks) | (reached & waiting_q)) & ~keeps) | allocated | retried;
      filled_q       <= (filled_q & ~starts_draining) | keeps;
      marked_q       <= (fence_i ? in_use_q : marked_q) & ~freed;
      draining_q     <= retry_i || drained_i ? '0 : draining_q | starts_draining;
      kept_o         <= fill_i && (probed & waiting_q) != '0;
      drain_starts_o <= filled_q != '0 && draining_q == '0;
      asked_q        <= due_q != '0 && !miss_valid_o && !asked_q;
      miss_valid_o   <= asked_q || (miss_valid_o && !miss_taken_i);
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && in_use_q != '0) begin
      in_use_means_one_state :
      assert (in_use_q == (waiting_q ^ filled_q ^ draining_q) && (waiting_q & filled_q) == '0);
      if (lookup_i) one_open_match : assert ($countones(probed & open_q) <= 1);
    end
  end
`endif
endmodule
