// weft_board on Radiona's ULX3S, at 50 MHz.
module top (
    input  oscillator_i,
    input  reset_i,
    input  rx_i,
    input  [1:0] esp32_i,  // only pulled up: its GPIO0 is one of them, by the board's revision
    output tx_o,
    output locked_led_o,
    output busy_led_o
);
  wire clk;

  ecp5_pll #(.InMhz(25), .OutMhz(50)) u_pll (.clk_i(oscillator_i), .clk_o(clk), .locked_o(locked_led_o));

  weft_board u_board (
      .clk_i(clk), .awake_i(locked_led_o && !reset_i), .bit_cycles_i(8'd25),
      .rx_i(rx_i), .tx_o(tx_o), .busy_o(busy_led_o)
  );
endmodule
