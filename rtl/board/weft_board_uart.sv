// A UART with 8 data bits, no parity and one stop bit. It drops a byte that has no stop bit.
//
// Contract: rx_i is on this clock, and bit_cycles_i is constant and at least 4.
module weft_board_uart (
    input logic       clk_i,
    input logic       rst_i,
    input logic [7:0] bit_cycles_i,

    input  logic       rx_i,
    output logic       received_o,
    output logic [7:0] received_byte_o,

    output logic       tx_o,
    input  logic       send_valid_i,
    output logic       send_ready_o,
    input  logic [7:0] send_byte_i,

    output logic busy_o
);
  logic [7:0] rx_wait_q, tx_wait_q;
  logic [3:0] rx_bits_q, tx_bits_q;  // still to come, with the start bit and the stop bit
  logic [7:0] tx_rest_q;

  assign send_ready_o = tx_bits_q == '0;
  assign busy_o = rx_bits_q != '0 || received_o || !send_ready_o;

  always_ff @(posedge clk_i) begin
    received_o <= 1'b0;
    if (rst_i) begin
      rx_bits_q <= '0;
    end else if (rx_bits_q == '0) begin
      rx_wait_q <= bit_cycles_i >> 1;
      if (!rx_i) rx_bits_q <= 4'd10;
    end else if (rx_wait_q != 8'd1) begin
      rx_wait_q <= rx_wait_q - 1'b1;
    end else begin
      rx_wait_q <= bit_cycles_i;
      rx_bits_q <= rx_bits_q == 4'd10 && rx_i ? '0 : rx_bits_q - 1'b1;
      if (rx_bits_q == 4'd1) received_o <= rx_i;
      else received_byte_o <= {rx_i, received_byte_o[7:1]};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      tx_bits_q <= '0;
      tx_o      <= 1'b1;
    end else if (send_ready_o) begin
      tx_wait_q <= bit_cycles_i;
      tx_rest_q <= send_byte_i;
      if (send_valid_i) begin
        tx_bits_q <= 4'd10;
        tx_o      <= 1'b0;
      end
    end else if (tx_wait_q != 8'd1) begin
      tx_wait_q <= tx_wait_q - 1'b1;
    end else begin
      tx_wait_q         <= bit_cycles_i;
      tx_bits_q         <= tx_bits_q - 1'b1;
      {tx_rest_q, tx_o} <= {1'b1, tx_rest_q};
    end
  end
endmodule
