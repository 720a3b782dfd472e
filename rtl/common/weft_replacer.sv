// Chooses where a cache stores: the lowest empty entry, or else the victim of a tree pseudo-LRU.
//
// Timing: a choice in cycle n is in victim_o from n+1, and has seen the touches before n.
module weft_replacer #(
    parameter  int unsigned Entries   = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Entries)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 touch_i,
    input  logic [IndexBits-1:0] touch_index_i,
    input  logic [  Entries-1:0] in_use_i,
    input  logic                 choose_i,
    output logic [IndexBits-1:0] victim_o
);
  typedef logic [IndexBits-1:0] index_t;
  // Node 1 is the root, and node n has the halves 2n and 2n+1. A set node points at the upper one.
  typedef logic [2**IndexBits-1:1] tree_t;

  tree_t tree_q;

  // The node at `depth` on the way to `entry`.
  function automatic index_t node_above(index_t entry, int unsigned depth);
    return index_t'({1'b1, entry} >> (IndexBits - depth));
  endfunction

  function automatic index_t least_recent(tree_t tree);
    index_t entry = '0;
    for (int unsigned depth = 0; depth < IndexBits; depth++) begin
      index_t upper_half = entry | index_t'(1 << (IndexBits - 1 - depth));
      if (tree[node_above(entry, depth)] && 32'(upper_half) < Entries) entry = upper_half;
    end
    return entry;
  endfunction

  function automatic index_t lowest_empty(logic [Entries-1:0] in_use);
    index_t entry = '0;
    for (int i = Entries - 1; i >= 0; i--) if (!in_use[i]) entry = index_t'(i);
    return entry;
  endfunction

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      tree_q <= '0;
    end else if (touch_i) begin
      for (int unsigned depth = 0; depth < IndexBits; depth++) begin
        tree_q[node_above(touch_index_i, depth)] <= !touch_index_i[IndexBits-1-depth];
      end
    end
    if (choose_i) victim_o <= &in_use_i ? least_recent(tree_q) : lowest_empty(in_use_i);
  end
endmodule
