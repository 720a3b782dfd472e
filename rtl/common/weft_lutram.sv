// A small RAM with one write port and one combinational read port. It has no reset.
//
// Timing: a word written in cycle n is read from n+1.
module weft_lutram #(
    parameter  int unsigned Width     = 8,
    parameter  int unsigned Depth     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Depth)
) (
    input  logic                 clk_i,
    input  logic                 write_i,
    input  logic [IndexBits-1:0] write_index_i,
    input  logic [    Width-1:0] write_data_i,
    input  logic [IndexBits-1:0] read_index_i,
    output logic [    Width-1:0] read_data_o
);
  // Rounded up, so that no index is out of range.
  logic [Width-1:0] words[2**IndexBits];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_index_i] <= write_data_i;
  end

  assign read_data_o = words[read_index_i];
endmodule
