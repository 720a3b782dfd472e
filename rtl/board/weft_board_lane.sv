// Offers rows of a stimulus RAM to one of a block's streams, in order. Word 0 of a row is the first
// cycle of the run in which it may be offered, and the rest is its payload.
//
// Timing: the outputs are right from 4 cycles after load_i or pass_i, and hold until the next.
module weft_board_lane
  import weft_board_pkg::*;
#(
    localparam int unsigned RowBits = $clog2(LaneRows)
) (
    input logic                clk_i,
    input logic                write_i,
    input logic  [RowBits+1:0] word_i,
    input word_t               data_i,

    input logic               load_i,
    input logic [RowBits-1:0] first_i,
    input logic [  RowBits:0] count_i,

    input  logic     pass_i,    // a cycle of the block has passed
    input  logic     ready_i,   // in that cycle
    input  stamp_t   now_i,
    output logic     valid_o,
    output payload_t payload_o
);
  logic [RowBits-1:0] head_q;
  logic [RowBits:0] left_q;
  logic [2:0] after_q;
  stamp_t due, due_q, unused;

  weft_board_rows #(
      .Rows(LaneRows)
  ) u_rows (
      .clk_i,
      .write_i,
      .word_i,
      .data_i,
      .read_i(after_q[0]),
      .row_i (head_q),
      .row_o ({payload_o, unused, due})
  );

  always_ff @(posedge clk_i) begin
    after_q <= {after_q[1:0], load_i || pass_i};
    if (load_i) begin
      head_q <= first_i;
      left_q <= count_i;
    end else if (pass_i && valid_o && ready_i) begin
      head_q <= head_q + 1'b1;
      left_q <= left_q - 1'b1;
    end
    if (after_q[1]) due_q <= due;
    if (after_q[2]) valid_o <= left_q != '0 && due_q <= now_i;
  end
endmodule
