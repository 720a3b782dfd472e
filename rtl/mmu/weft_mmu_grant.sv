// Chooses which miss or hint the L2 is asked next, and counts the load.
//
// Timing: a question granted in cycle g is taken from its register, and pushed, in g+1.
// The last hint is the prefetcher's.
module weft_mmu_grant
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Stations    = 2,
    parameter int unsigned Walkers     = 2,
    parameter int unsigned QueuePlaces = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic   [Stations-1:0] miss_valid_i,
    input  block_t                miss_i             [  Stations],
    output logic   [Stations-1:0] miss_taken_o,
    input  logic   [  Stations:0] hint_valid_i,
    input  block_t                hint_i             [Stations+1],
    output logic   [  Stations:0] hint_taken_o,
    input  logic   [Stations-1:0] hint_streams_i,
    input  logic   [Stations-1:0] prefetch_stations_i,
    output logic                  prefetch_granted_o,

    input  logic                  allowed_i,
    output logic                  push_o,
    output block_t                question_o,
    output logic   [Stations-1:0] stations_o,
    output logic                  demand_o,
    output logic                  stream_o,
    input  logic                  settled_i,
    output logic                  unloaded_o
);
  localparam int unsigned MaxStreak = 16;
  localparam int unsigned HintLoad = weft_pkg::larger(1, Walkers / 2);
  localparam int unsigned LoadBits = $clog2(QueuePlaces + Walkers + 1);

  logic [LoadBits-1:0] load_q;
  logic [$clog2(MaxStreak+1)-1:0] streak_q;
  logic [Stations-1:0] chosen_miss;
  logic [Stations:0] chosen_hint;
  logic [weft_pkg::index_bits(Stations)-1:0] miss_index;
  logic [weft_pkg::index_bits(Stations+1)-1:0] hint_index;
  logic any_miss, any_hint, hint_is_next, grants_hint, grants_miss, grants;

  assign any_miss = miss_valid_i != '0;
  assign any_hint = hint_valid_i != '0;
  // The hint that a streak passed over may be gone: quiescing withdraws the prefetcher's.
  assign hint_is_next = any_hint &&
      (32'(streak_q) == MaxStreak || (!any_miss && load_q < LoadBits'(HintLoad)));
  assign grants_hint = allowed_i && !push_o && hint_is_next;
  assign grants_miss = allowed_i && !push_o && !hint_is_next && any_miss;
  assign grants = grants_hint || grants_miss;

  weft_round_robin #(
      .Width(Stations)
  ) u_miss_turn (
      .clk_i,
      .rst_i,
      .candidates_i(miss_valid_i),
      .choose_i    (grants_miss),
      .chosen_o    (chosen_miss),
      .last_o      (miss_index)
  );

  weft_round_robin #(
      .Width(Stations + 1)
  ) u_hint_turn (
      .clk_i,
      .rst_i,
      .candidates_i(hint_valid_i),
      .choose_i    (grants_hint),
      .chosen_o    (chosen_hint),
      .last_o      (hint_index)
  );

  assign prefetch_granted_o = chosen_hint[Stations];
  assign unloaded_o = load_q == '0;
  assign question_o = demand_o ? miss_i[miss_index] : hint_i[hint_index];
  assign stations_o = hint_taken_o[Stations] ? prefetch_stations_i :
      miss_taken_o | hint_taken_o[Stations-1:0] & ~hint_streams_i;
  assign stream_o = (hint_taken_o[Stations-1:0] & hint_streams_i) != '0;

  always_ff @(posedge clk_i) begin
    demand_o <= grants_miss;
    if (rst_i) begin
      push_o       <= 1'b0;
      miss_taken_o <= '0;
      hint_taken_o <= '0;
      load_q       <= '0;
      streak_q     <= '0;
    end else begin
      push_o       <= grants;
      miss_taken_o <= chosen_miss;
      hint_taken_o <= chosen_hint;
      if (grants != settled_i) load_q <= grants ? load_q + 1'b1 : load_q - 1'b1;
      if (grants) streak_q <= grants_miss && any_hint ? streak_q + 1'b1 : '0;
    end
  end
endmodule
