// A block RAM with a register behind it.
//
// Timing: a read in cycle n gives its data from n+2 until that of the next read. It sees the writes
//   before n, and with Bypass the write in n too; without, such a read is undefined.
module weft_nic_table #(
    parameter type         data_t    = logic,
    parameter int unsigned IndexBits = 2,
    parameter bit          Bypass    = 1'b0
) (
    input  logic                  clk_i,
    input  logic                  write_i,
    input  logic  [IndexBits-1:0] write_index_i,
    input  data_t                 write_data_i,
    input  logic                  read_i,
    input  logic  [IndexBits-1:0] read_index_i,
    output data_t                 read_data_o
);
  localparam int unsigned Width = $bits(data_t);

  data_t word, written_q;
  logic read_q, collided_q;

  weft_ram #(
      .Width(Width),
      .Depth(2 ** IndexBits)
  ) u_ram (
      .clk_i,
      .write_i,
      .write_index_i,
      .write_data_i,
      .read_i,
      .read_index_i,
      .read_data_o(word)
  );

  always_ff @(posedge clk_i) begin
    read_q     <= read_i;
    collided_q <= write_i && write_index_i == read_index_i;
    if (Bypass && write_i) written_q <= write_data_i;
    if (read_q) read_data_o <= Bypass && collided_q ? written_q : word;
  end
endmodule
