// The index of the highest bit that is set, or 0 if none is. Combinational.
module weft_nic_highest #(
    parameter int unsigned Width     = 4,
    parameter int unsigned IndexBits = 2   // at least log2(Width)
) (
    input  logic [    Width-1:0] bits_i,
    output logic [IndexBits-1:0] index_o
);
  localparam int unsigned Groups = (Width + 3) / 4;

  logic [Groups-1:0][3:0] groups;
  assign groups = (4 * Groups)'(bits_i);

  // Four bits at a time, which keeps the logic shallow.
  always_comb begin
    index_o = '0;
    for (int unsigned group = 0; group < Groups; group++) begin
      automatic logic [3:0] bits = groups[group];
      automatic logic [1:0] place = {bits[3] || bits[2], bits[3] || (!bits[2] && bits[1])};
      if (bits != '0 && (groups >> (4 * group + 4)) == '0) begin
        index_o |= IndexBits'(4 * group) | IndexBits'(place);
      end
    end
  end
endmodule
