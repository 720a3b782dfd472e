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
  // So the nodes above an entry are its index, behind a leading 1, shifted right.
  logic [2**IndexBits-1:1] tree_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      tree_q <= '0;
    end else if (touch_i) begin
      for (int unsigned height = IndexBits; height > 0; height--) begin
        tree_q[index_t'({1'b1, touch_index_i}>>height)] <= !touch_index_i[height-1];
      end
    end

    if (choose_i) begin
      automatic index_t entry = '0;
      for (int unsigned height = IndexBits; height > 0; height--) begin
        automatic index_t upper = entry | index_t'(1 << (height - 1));
        if (tree_q[index_t'({1'b1, entry}>>height)] && 32'(upper) < Entries) entry = upper;
      end
      victim_o <= entry;
      for (int i = Entries - 1; i >= 0; i--) if (!in_use_i[i]) victim_o <= index_t'(i);
    end
  end
endmodule
