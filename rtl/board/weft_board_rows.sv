// A RAM of four words a row, which is written by the word and read by the row.
//
// Timing: a read in cycle n gives its row from n+1 until the next read.
module weft_board_rows
  import weft_board_pkg::*;
#(
    parameter  int unsigned Rows    = 512,
    localparam int unsigned RowBits = $clog2(Rows)
) (
    input  logic                clk_i,
    input  logic                write_i,
    input  logic  [RowBits+1:0] word_i,
    input  word_t               data_i,
    input  logic                read_i,
    input  logic  [RowBits-1:0] row_i,
    output word_t [        3:0] row_o
);
  for (genvar w = 0; w < 4; w++) begin : g_word
    weft_ram #(
        .Width(32),
        .Depth(Rows)
    ) u_words (
        .clk_i,
        .write_i      (write_i && word_i[1:0] == 2'(w)),
        .write_index_i(word_i[RowBits+1:2]),
        .write_data_i (data_i),
        .read_i,
        .read_index_i (row_i),
        .read_data_o  (row_o[w])
    );
  end
endmodule
