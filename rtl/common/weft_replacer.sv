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
  localparam int unsigned Leaves = 2 ** IndexBits;
  typedef logic [IndexBits-1:0] index_t;

  // Node 1 is the root, and node n has the halves 2n and 2n+1. A set node points at the upper one.
  // So the nodes above an entry are its index, behind a leading 1, shifted right.
  logic [Leaves-1:1] tree_q;
  logic [Leaves-1:0] empty;

  // The nodes whose upper half has an entry.
  function automatic logic [Leaves-1:1] nodes_with_upper_half();
    logic [2*Leaves-1:1] has_entry;
    logic [  Leaves-1:1] nodes;
    for (int unsigned leaf = 0; leaf < Leaves; leaf++) has_entry[Leaves+leaf] = leaf < Entries;
    for (int unsigned node = Leaves - 1; node > 0; node--) begin
      has_entry[node] = has_entry[2*node];
      nodes[node]     = has_entry[2*node+1];
    end
    return nodes;
  endfunction

  localparam logic [Leaves-1:1] HasUpper = nodes_with_upper_half();

  assign empty = Leaves'(in_use_i) ^ Leaves'({Entries{1'b1}});

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      tree_q <= '0;
    end else if (touch_i) begin
      for (int unsigned height = IndexBits; height > 0; height--) begin
        tree_q[index_t'({1'b1, touch_index_i}>>height)] <= !touch_index_i[height-1];
      end
    end

    // Each node takes its choice from one half, so the choices meet in log2(Entries) steps.
    if (choose_i) begin
      automatic logic [2*Leaves-1:1] has_empty;
      automatic index_t choice[2*Leaves];
      automatic logic upper;
      for (int unsigned leaf = 0; leaf < Leaves; leaf++) begin
        has_empty[Leaves+leaf] = empty[leaf];
        choice[Leaves+leaf]    = index_t'(leaf);
      end
      for (int unsigned node = Leaves - 1; node > 0; node--) begin
        upper = has_empty[2*node+1] || (tree_q[node] && HasUpper[node]);
        has_empty[node] = has_empty[2*node] || has_empty[2*node+1];
        choice[node]    = upper && !has_empty[2*node] ? choice[2*node+1] : choice[2*node];
      end
      victim_o <= choice[1];
    end
  end
endmodule
