// The lowest bit that is set, alone and as an index. Both are 0 if none is. Combinational.
module weft_lowest #(
    parameter  int unsigned Width     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Width)
) (
    input  logic [    Width-1:0] bits_i,
    output logic [    Width-1:0] one_hot_o,
    output logic [IndexBits-1:0] index_o
);
  if (Width <= 16) begin : g_logic
    // A prefix OR in log2(Width) steps.
    always_comb begin
      automatic logic [Width-1:0] above_lowest = bits_i << 1;
      for (int unsigned step = 0; step < IndexBits; step++) begin
        above_lowest |= above_lowest << (1 << step);
      end
      one_hot_o = bits_i & ~above_lowest;
    end
  end else begin : g_carry_chain
    assign one_hot_o = bits_i & -bits_i;
  end

  weft_encoder #(
      .Width(Width)
  ) u_encoder (
      .one_hot_i(one_hot_o),
      .index_o
  );
endmodule
