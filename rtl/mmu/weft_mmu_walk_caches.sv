// The four walk caches, and the pointers that each walk in flight has read. A walk's pointers are
// cached only when it finishes well, so a faulting walk fills nothing.
//
// Timing, for a probe in cycle n: a start, a store or a drop comes in n+1. After a start, hit_o,
//   level_o and table_o show the deepest cached pointer in n+2. The walk to be stored is given from
//   n to n+3.
module weft_mmu_walk_caches
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Level1Entries = 2,
    parameter  int unsigned Level2Entries = 2,
    parameter  int unsigned Level3Entries = 2,
    parameter  int unsigned Level4Entries = 2,
    parameter  int unsigned Walkers       = 2,
    parameter  int unsigned Contexts      = 4,
    parameter  int unsigned Parity        = 0,
    localparam int unsigned WalkerBits    = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,

    input logic   probe_valid_i,
    input block_t probe_i,

    input  logic   start_i,
    output logic   hit_o,
    output level_t level_o,  // of table_o
    output frame_t table_o,

    // A pointer that a walker read.
    input logic                    pointer_valid_i,
    input logic   [WalkerBits-1:0] pointer_walker_i,
    input level_t                  pointer_level_i,
    input frame_t                  pointer_i,

    input logic                      drop_i,
    input logic                      store_i,
    input logic     [WalkerBits-1:0] store_walker_i,
    input context_t                  store_context_i,
    input page_t                     store_page_i,
    input level_t                    first_level_i,
    input level_t                    last_level_i
);
  // A pointer keeps one parity bit from its reply to its use.
  typedef logic [$bits(frame_t)+Parity-1:0] word_t;

  logic [4:1] hits, deepest, deepest_q;
  logic  [1:0] deepest_index;
  word_t [4:1] tables;

  for (genvar level = 1; level <= 4; level++) begin : g_level
    localparam int unsigned Entries = level == 1 ? Level1Entries :
        level == 2 ? Level2Entries : level == 3 ? Level3Entries : Level4Entries;
    localparam size_e Size = level_size(level);

    word_t pointer;
    logic was_read_q, stores;

    always_ff @(posedge clk_i) was_read_q <= last_level_i < level && first_level_i >= level;
    assign stores = store_i && was_read_q;

    weft_lutram #(
        .Width($bits(word_t)),
        .Depth(Walkers)
    ) u_pointers (
        .clk_i,
        .write_i      (pointer_valid_i && pointer_level_i == level),
        .write_index_i(pointer_walker_i),
        .write_data_i (word_t'({^pointer_i, pointer_i})),
        .read_index_i (store_walker_i),
        .read_data_o  (pointer)
    );

    weft_mmu_cache #(
        .Entries (Entries),
        .Contexts(Contexts),
        .Smallest(Size),
        .DataBits($bits(word_t)),
        .Parity  (Parity)
    ) u_cache (
        .clk_i,
        .rst_i,
        .probe_valid_i,
        .probe_i,
        .hit_o        (hits[level]),
        .touch_i      (start_i && deepest[level]),
        .drop_i       (drop_i || stores),
        .store_i      (stores),
        .data_o       (tables[level]),
        .store_block_i({store_context_i, Size, store_page_i & ~InsideBits[Size]}),
        .store_data_i (pointer)
    );
  end

  weft_lowest #(
      .Width(4)
  ) u_deepest (
      .bits_i   (hits),
      .one_hot_o(deepest),
      .index_o  (deepest_index)
  );

  always_ff @(posedge clk_i) begin
    deepest_q <= deepest;
    level_o   <= level_t'(deepest_index);
  end

  assign hit_o = deepest_q != '0;

  always_comb begin
    table_o = '0;
    for (int unsigned level = 1; level <= 4; level++) begin
      if (deepest_q[level]) table_o |= frame_t'(tables[level]);
    end
  end
endmodule
