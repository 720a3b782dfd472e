// The least of Count unsigned keys, with its place and its payload, and the second least. It is a
// tournament of one comparison a stage. Of equal keys the least place XOR tie_i wins.
//
// Timing: Depth cycles for least_o, whatever Count is. Bit k of tie_i is taken k - 1 cycles after
//   its keys. The payloads and the other outputs are a cycle behind, so that a comparison drives
//   few loads. A new set can enter in every cycle.
module weft_ocs_minimum #(
    parameter int unsigned Count = 4,
    parameter int unsigned KeyBits = 8,
    parameter int unsigned PayloadBits = 1,
    parameter int unsigned Depth = 2,  // at least 1, and at least log2(Count)
    localparam int unsigned IndexBits = weft_pkg::index_bits(Count)
) (
    input  logic                   clk_i,
    input  logic [    KeyBits-1:0] keys_i    [Count],
    input  logic [PayloadBits-1:0] payloads_i[Count],
    input  logic [  IndexBits-1:0] tie_i,
    output logic [    KeyBits-1:0] least_o,
    output logic [  IndexBits-1:0] place_o,
    output logic [PayloadBits-1:0] payload_o,
    output logic [    KeyBits-1:0] second_o            // all ones if there is one key
);
  typedef struct packed {
    logic [IndexBits-1:0]   place;
    logic [PayloadBits-1:0] payload;
  } winner_t;

  function automatic int unsigned nodes_at(int unsigned level);
    return (Count + 2 ** level - 1) / 2 ** level;
  endfunction

  for (genvar level = 0; level <= Depth; level++) begin : g_level
    for (genvar node = 0; node < nodes_at(level); node++) begin : g_node
      winner_t winner;
      logic [KeyBits-1:0] least, second;

      if (level == 0) begin : g_leaf
        assign least  = keys_i[node];
        assign winner = {IndexBits'(node), payloads_i[node]};
        assign second = '1;
      end else if (2 * node + 1 == nodes_at(level - 1)) begin : g_bye
        always_ff @(posedge clk_i) begin
          least  <= g_level[level-1].g_node[2*node].least;
          winner <= g_level[level-1].g_node[2*node].winner;
          second <= g_level[level-1].g_node[2*node].second;
        end
      end else begin : g_match
        logic [KeyBits-1:0] left, right, beaten_q, beaten_before;
        logic tie_q, right_wins, right_won_q;

        // The matches cover the chip, so each has its own copy.
        (* keep *) always_ff @(posedge clk_i) tie_q <= tie_i[level-1];

        assign left = g_level[level-1].g_node[2*node].least;
        assign right = g_level[level-1].g_node[2*node+1].least;
        assign right_wins = {right, 1'b0} < {left, tie_q};
        assign beaten_before = right_won_q ? g_level[level-1].g_node[2*node+1].second
                                           : g_level[level-1].g_node[2*node].second;

        // The second least has lost to the least, here or before.
        always_ff @(posedge clk_i) begin
          {least, beaten_q} <= right_wins ? {right, left} : {left, right};
          right_won_q <= right_wins;
          winner <= right_won_q ? g_level[level-1].g_node[2*node+1].winner
                                : g_level[level-1].g_node[2*node].winner;
          second <= level > 1 && beaten_before < beaten_q ? beaten_before : beaten_q;
        end
      end
    end
  end

  assign least_o = g_level[Depth].g_node[0].least;
  assign {place_o, payload_o} = g_level[Depth].g_node[0].winner;
  assign second_o = g_level[Depth].g_node[0].second;

  if (Count == 1) begin : g_no_tie
    logic unused_tie;
    assign unused_tie = tie_i;
  end
endmodule
