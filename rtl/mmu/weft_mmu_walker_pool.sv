// Which walkers are busy, with what address, and which stations each one's result goes to.
//
// Timing, for a probe in cycle n:
//   n+1  match_o and any_free_o; the user may start a walker, join one, or finish one
//   n+2  question_i and stations_i are taken; walker_o and wanted_o show that walker
// Contract: no probe comes in the two cycles after a start.
module weft_mmu_walker_pool
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Walkers    = 2,
    parameter  int unsigned Stations   = 2,
    parameter  int unsigned Contexts   = 4,
    parameter int unsigned Parity = 0,
    localparam int unsigned WalkerBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,

    input logic   probe_valid_i,
    input block_t probe_i,

    input  logic [   Walkers-1:0] open_lines_i,
    output logic                  match_o,
    output logic                  any_free_o,
    input  logic                  start_i,
    input  logic                  join_i,
    input  logic                  finish_i,
    input  logic [WalkerBits-1:0] finished_walker_i,

    input  context_t                  context_i,
    input  page_t                     page_i,
    input  logic     [  Stations-1:0] stations_i,
    output logic     [WalkerBits-1:0] walker_o,
    output logic     [  Stations-1:0] wanted_o,
    output logic                      corrupt_o
);
  logic [Walkers-1:0] busy_q, overlaps, unused_match, unused_free;
  logic [WalkerBits-1:0] lowest_match, lowest_free;
  logic start_q, join_q, finish_q;
  logic [Stations-1:0] to_want;
  logic [Stations+Parity-1:0] wanted_word;

  weft_mmu_cam #(
      .Entries (Walkers),
      .Contexts(Contexts)
  ) u_addresses (
      .clk_i,
      .write_i      (start_q),
      .write_index_i(walker_o),
      .write_block_i({context_i, Size4KiB, page_i}),
      .in_use_i     (busy_q),
      .probe_valid_i,
      .probe_i,
      .overlaps_o   (overlaps)
  );

  weft_lowest #(
      .Width(Walkers)
  ) u_match (
      .bits_i   (overlaps),
      .one_hot_o(unused_match),
      .index_o  (lowest_match)
  );

  weft_lowest #(
      .Width(Walkers)
  ) u_free (
      .bits_i   (~(busy_q | open_lines_i)),
      .one_hot_o(unused_free),
      .index_o  (lowest_free)
  );

  weft_lutram #(
      .Width(Stations + Parity),
      .Depth(Walkers)
  ) u_wanted (
      .clk_i,
      .write_i      (start_q || join_q),
      .write_index_i(walker_o),
      .write_data_i ((Stations + Parity)'({^to_want, to_want})),
      .read_index_i (walker_o),
      .read_data_o  (wanted_word)
  );

  assign match_o    = overlaps != '0;
  assign any_free_o = (busy_q | open_lines_i) != '1;
  assign to_want = start_q ? stations_i : stations_i | wanted_o;
  assign wanted_o = Stations'(wanted_word);
  assign corrupt_o = Parity != 0 && (join_q || finish_q) && ^wanted_word;

  // busy_q follows a cycle late, which the restart after a start or a finish hides.
  always_ff @(posedge clk_i) begin
    walker_o <= finish_i ? finished_walker_i : match_o ? lowest_match : lowest_free;
    start_q  <= !rst_i && start_i;
    join_q   <= !rst_i && join_i;
    finish_q <= !rst_i && finish_i;
    if (rst_i) busy_q <= '0;
    else if (start_q) busy_q <= busy_q | Walkers'(1) << walker_o;
    else if (finish_q) busy_q <= busy_q & ~(Walkers'(1) << walker_o);
  end
endmodule
