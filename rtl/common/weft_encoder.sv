// The index of the one bit that is set, or 0 if none is. Combinational.
module weft_encoder #(
    parameter  int unsigned Width     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Width)
) (
    input  logic [    Width-1:0] one_hot_i,
    output logic [IndexBits-1:0] index_o
);
  function automatic logic [Width-1:0] indexes_with_bit(int unsigned position);
    logic [Width-1:0] indexes;
    for (int unsigned i = 0; i < Width; i++) indexes[i] = 1'(i >> position);
    return indexes;
  endfunction

  for (genvar position = 0; position < IndexBits; position++) begin : g_position
    localparam logic [Width-1:0] Indexes = indexes_with_bit(position);
    assign index_o[position] = |(one_hot_i & Indexes);
  end
endmodule
