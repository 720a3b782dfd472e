// A FIFO with a registered output. Its user counts the places, so it has no full flag.
//
// Timing: a word pushed in cycle n is offered from n+2. One word can leave in every cycle.
// Contract: it never holds more than Depth words.
module weft_fifo #(
    parameter int unsigned Width = 8,
    parameter int unsigned Depth = 4,
    parameter bit AtPort = 1'b0  // data_o is reset, so that a top's output is never X
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             push_i,
    input  logic [Width-1:0] data_i,
    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] data_o
);
  localparam int unsigned IndexBits = weft_pkg::index_bits(Depth);

  // The top bit tells a full RAM from an empty one.
  logic [IndexBits:0] write_q, read_q;
  logic load;

  assign load = write_q != read_q && (!valid_o || ready_i);

  // No word is read while it is written.
  (* no_rw_check *) logic [Width-1:0] words[2**IndexBits];

  always_ff @(posedge clk_i) begin
    if (push_i) words[write_q[IndexBits-1:0]] <= data_i;
    if (load) data_o <= words[read_q[IndexBits-1:0]];
    if (AtPort && rst_i) data_o <= '0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      valid_o <= 1'b0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (load) read_q <= read_q + 1'b1;
      valid_o <= load || (valid_o && !ready_i);
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && push_i) begin
      never_overflows :
      assert (32'(IndexBits'(write_q - read_q)) + 32'(valid_o) <= Depth
                                && (write_q ^ read_q) != {1'b1, IndexBits'(0)});
    end
  end
`endif
endmodule
