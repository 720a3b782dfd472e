// The shared L2 TLB's array: set-associative, with pages of every size.
//
// Timing, for a set read in cycle n:
//   n+2  probe_i is compared with every way
//   n+3  hit_o and hit_entry_o; the user may touch, store or drop. Reads see that from n+4.
// Contract: the set is not read in the cycle of a store or a drop.
module weft_mmu_l2
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Sets     = 4,
    parameter  int unsigned Ways     = 2,
    parameter  int unsigned Contexts = 4,
    parameter  int unsigned Parity   = 0,
    localparam int unsigned SetBits  = weft_pkg::index_bits(Sets)
) (
    input logic clk_i,

    input logic                 read_i,
    input logic   [SetBits-1:0] set_i,
    input block_t               probe_i,

    output logic    hit_o,
    output size_e   hit_size_o,
    output target_t hit_target_o,
    input  logic    touch_i,
    input  logic    drop_i,
    input  logic    store_i,
    input  block_t  store_block_i,
    input  target_t store_target_i
);
  localparam int unsigned WayBits = weft_pkg::index_bits(Ways);
  typedef logic [WayBits-1:0] way_t;

  typedef struct packed {
    logic    in_use;
    block_t  block;
    target_t target;
  } entry_t;
  typedef logic [$bits(entry_t)+Parity-1:0] word_t;

  // all_q lets a drop of everything clear the array after reset, whatever it holds.
  logic fetch_valid_q, compare_valid_q, all_q, used_q;
  logic [SetBits-1:0] fetch_set_q, compare_set_q, decide_set_q, used_set_q;
  logic [Ways-1:0] overlaps_q, empty_q, unused_hit, unused_empty;
  way_t most_recent, most_recent_q, hit_way, empty_way, victim, used_way_q;
  size_e [Ways-1:0] sizes_q;
  target_t [Ways-1:0] targets_q;
  entry_t to_write;

  assign to_write = '{
          in_use: store_i,
          block: store_block_i & block_bits(Contexts),
          target: store_target_i
      };

  for (genvar way = 0; way < Ways; way++) begin : g_way
    word_t word;
    entry_t fetched;
    logic in_use_q;
    size_e size_q;
    target_t target_q;

    logic drops;

    // A corrupt entry counts as empty, and is dropped so that a second flip cannot revive it.
    assign fetched = entry_t'(word);
    assign drops   = drop_i && (overlaps_q[way] || all_q || (Parity != 0 && empty_q[way]));

    weft_ram #(
        .Width($bits(word_t)),
        .Depth(Sets)
    ) u_entries (
        .clk_i,
        .write_i      ((store_i && victim == way) || drops),
        .write_index_i(decide_set_q),
        .write_data_i (word_t'({^to_write, to_write})),
        .read_i,
        .read_index_i (set_i),
        .read_data_o  (word)
    );

    weft_mmu_cam #(
        .Entries (1),
        .Contexts(Contexts)
    ) u_block (
        .clk_i,
        .write_i      (fetch_valid_q),
        .write_index_i(1'b0),
        .write_block_i(fetched.block),
        .in_use_i     (in_use_q),
        .probe_valid_i(compare_valid_q),
        .probe_i,
        .overlaps_o   (overlaps_q[way])
    );

    always_ff @(posedge clk_i) begin
      if (fetch_valid_q) begin
        in_use_q <= fetched.in_use && !(Parity != 0 && ^word);
        size_q   <= fetched.block.size;
        target_q <= fetched.target;
      end
      empty_q[way]   <= !in_use_q;
      sizes_q[way]   <= size_q;
      targets_q[way] <= target_q;
    end
  end

  // Read only for a full set, whose stores have written it.
  weft_lutram #(
      .Width(WayBits),
      .Depth(Sets)
  ) u_most_recent (
      .clk_i,
      .write_i      (used_q),
      .write_index_i(used_set_q),
      .write_data_i (used_way_q),
      .read_index_i (compare_set_q),
      .read_data_o  (most_recent)
  );

  weft_lowest #(
      .Width(Ways)
  ) u_hit_way (
      .bits_i   (overlaps_q),
      .one_hot_o(unused_hit),
      .index_o  (hit_way)
  );

  weft_lowest #(
      .Width(Ways)
  ) u_empty_way (
      .bits_i   (empty_q),
      .one_hot_o(unused_empty),
      .index_o  (empty_way)
  );

  assign hit_o        = overlaps_q != '0;
  assign hit_size_o   = sizes_q[hit_way];
  assign hit_target_o = targets_q[hit_way];

  always_comb begin
    if (hit_o) victim = hit_way;
    else if (empty_q != '0) victim = empty_way;
    else victim = most_recent_q == way_t'(Ways - 1) ? '0 : most_recent_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    fetch_valid_q   <= read_i;
    fetch_set_q     <= set_i;
    compare_valid_q <= fetch_valid_q;
    compare_set_q   <= fetch_set_q;
    decide_set_q    <= compare_set_q;
    most_recent_q   <= most_recent;
    all_q           <= probe_i.size == SizeEverything;
    used_q          <= touch_i || store_i;
    used_set_q      <= decide_set_q;
    used_way_q      <= victim;
  end
endmodule
