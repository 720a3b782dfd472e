// weft_board_gate as an ECP5's clock buffer with an enable.
module weft_board_gate (
    input  clk_i,
    input  open_i,
    output clk_o
);
  DCCA _TECHMAP_REPLACE_ (.CLKI(clk_i), .CE(open_i), .CLKO(clk_o));
endmodule
