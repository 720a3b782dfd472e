// weft_board on LambdaConcept's ECPIX-5, at 100 MHz.
module top (
    input  oscillator_i,
    input  reset_ni,
    input  rx_i,
    output tx_o,
    output locked_led_no,
    output busy_led_no
);
  wire clk, locked, busy;

  ecp5_pll #(.InMhz(100), .OutMhz(100)) u_pll (.clk_i(oscillator_i), .clk_o(clk), .locked_o(locked));

  weft_board u_board (
      .clk_i(clk), .awake_i(locked && reset_ni), .bit_cycles_i(8'd50),
      .rx_i(rx_i), .tx_o(tx_o), .busy_o(busy)
  );

  assign locked_led_no = !locked;
  assign busy_led_no   = !busy;
endmodule
