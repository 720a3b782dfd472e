// What an ACK would raise a window to: in slow start, by a share of a packet, or on Cubic's curve.
//
// Timing: the stage of each port is beside it.
module weft_nic_growth
  import weft_nic_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input stages_t at_i,
    input logic [15:0] maximum_i,
    input logic [11:0] swift_increase_i,

    input logic [31:0] bytes_i,  // 25 to 28, as are the next three
    input packet_t packet_i,
    input window_t window_i,
    input window_t threshold_i,
    input factor_t factor_i,  // 28, as are the next three
    input logic slow_start_i,
    input logic cubic_i,
    input logic swift_i,
    output log_t log_packet_o,  // 29
    output window_t share_o,  // 34: the packets acknowledged, over the window
    input window_t cubic_raised_i,  // 55
    output window_t raised_o  // 58
);
  window_t window_37, threshold_37;
  window_t acked_34, acked_37, raised_39, raised_40, raised_55, raised_56;
  log_t log_bytes_29, log_window_29;
  exponent_t log_packets_30, log_window_30, share_exponent_31;
  logic [18:0] swift_gain_31;
  factor_t factor_29;
  logic swift_29;
  logic [17:0] gain_34;
  logic [41:0] step_37;
  logic [42:0] stepped_38;
  logic [36:0] doubled_38;
  logic beyond_threshold_39, cubic_curve_55;
  logic slow_start_37, cubic_37;

  weft_nic_carry #(logic [73:0], 28, 37) u_state (
      .*,
      .data_i({window_i, threshold_i, slow_start_i, cubic_i}),
      .data_o({window_37, threshold_37, slow_start_37, cubic_37})
  );
  weft_nic_log #(32) u_log_bytes (
      .clk_i,
      .at_i(at_i[25+:4]),
      .value_i(bytes_i),
      .log_o(log_bytes_29)
  );
  weft_nic_log #(14) u_log_packet (
      .clk_i,
      .at_i(at_i[25+:4]),
      .value_i(packet_i),
      .log_o(log_packet_o)
  );
  weft_nic_log #(36) u_log_window (
      .clk_i,
      .at_i(at_i[25+:4]),
      .value_i(window_i),
      .log_o(log_window_29)
  );
  weft_nic_exp #(36) u_acked (
      .clk_i,
      .at_i(at_i[31+:3]),
      .exponent_i(log_packets_30),
      .power_o(acked_34)
  );
  weft_nic_exp #(36) u_share (
      .clk_i,
      .at_i(at_i[31+:3]),
      .exponent_i(share_exponent_31),
      .power_o(share_o)
  );
  weft_nic_multiplier #(15, 12, 8) u_swift_gain (
      .clk_i,
      .at_i(at_i[28+:3]),
      .a_i(factor_i),
      .b_i(swift_increase_i),
      .product_o(swift_gain_31)
  );
  weft_nic_carry #(logic [15:0], 28, 29) u_factor (
      .*,
      .data_i({factor_i, swift_i}),
      .data_o({factor_29, swift_29})
  );
  weft_nic_carry #(logic [17:0], 32, 34) u_gain (
      .*,
      .data_i(!swift_29 ? 18'(factor_29) : swift_gain_31[18] ? '1 : swift_gain_31[17:0]),
      .data_o(gain_34)
  );
  weft_nic_multiplier #(36, 18, 12) u_step (
      .clk_i,
      .at_i(at_i[34+:3]),
      .a_i(share_o),
      .b_i(gain_34),
      .product_o(step_37)
  );
  weft_nic_carry #(logic [35:0], 34, 37) u_acked_37 (
      .*,
      .data_i(acked_34),
      .data_o(acked_37)
  );
  weft_nic_carry #(logic [36:0], 40, 55) u_raised_55 (
      .*,
      .data_i({raised_40, cubic_37 && !slow_start_37}),
      .data_o({raised_55, cubic_curve_55})
  );

  logic beyond_maximum_57;

  always_ff @(posedge clk_i) begin
    if (at_i[29]) begin
      log_packets_30 <= log_ratio(log_bytes_29, log_packet_o, 20);
      // A window below one packet counts as one.
      log_window_30 <= log_window_29[15:10] < 20 ? '0 : exponent_t'(log_window_29) - 19'(20 * 1024);
    end
    if (at_i[30]) share_exponent_31 <= log_packets_30 - log_window_30;
    if (at_i[37]) begin
      stepped_38 <= 43'(window_37) + 43'(step_37);
      doubled_38 <= 37'(window_37) + 37'(acked_37);
    end
    if (at_i[38]) begin
      beyond_threshold_39 <= doubled_38 > 37'(threshold_37);
      if (slow_start_37) raised_39 <= doubled_38[35:0];
      else raised_39 <= stepped_38[42:36] != '0 ? '1 : stepped_38[35:0];
    end
    if (at_i[39]) raised_40 <= slow_start_37 && beyond_threshold_39 ? threshold_37 : raised_39;
    if (at_i[55]) raised_56 <= cubic_curve_55 ? cubic_raised_i : raised_55;
    if (at_i[56]) beyond_maximum_57 <= raised_56[35:20] >= maximum_i;
    if (at_i[57]) raised_o <= beyond_maximum_57 ? packets(maximum_i) : raised_56;
  end
endmodule
