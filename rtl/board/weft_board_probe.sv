// What the self-test keeps on a block's own clock: random bits, and a signature of all it shows.
//
// Timing: what is shown in cycle n is in the signature from n+3.
module weft_board_probe
  import weft_board_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_i,
    input  shown_t        shown_i,
    output logic   [63:0] random_o,
    output tally_t        tally_o
);
  word_t [ShownWords-1:0] meant_q;
  word_t folded_q;

  // Marsaglia's xorshift.
  function automatic logic [63:0] after(logic [63:0] state);
    logic [63:0] x = state ^ (state << 13);
    x ^= x >> 7;
    return x ^ (x << 17);
  endfunction

  function automatic word_t fold(word_t [ShownWords-1:0] words);
    word_t sum = '0;
    for (int w = 0; w < ShownWords; w++) sum ^= words[w] << 2 * w | words[w] >> 32 - 2 * w;
    return sum;
  endfunction

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      random_o <= 64'h9e3779b97f4a7c15;
      meant_q  <= '0;
      folded_q <= '0;
      tally_o  <= '0;
    end else begin
      random_o <= after(random_o);
      for (int w = 0; w < ShownWords; w++) meant_q[w] <= shown_i.meant[w] ? shown_i.words[w] : '0;
      folded_q          <= fold(meant_q);
      tally_o.signature <= shifted(tally_o.signature) ^ folded_q;
      tally_o.edges     <= tally_o.edges + 1'b1;
    end
  end
endmodule
