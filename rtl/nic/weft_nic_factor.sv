// F = S * r + I, for the job of each event.
//
// Timing: reads_i is valid at stage 8, the other inputs at 11 and 12, and the outputs at 25 to 28.
module weft_nic_factor
  import weft_nic_pkg::*;
(
    input logic           clk_i,
    input logic           rst_i,
    input stages_t        at_i,
    input logic           reads_i,
    input logic    [39:0] bytes_i,
    input logic    [39:0] max_bytes_i,
    input shape_t         shape_i,

    output factors_t factors_o,
    output logic     scales_increase_o,
    output factor_t  shown_o
);
  log_t log_bytes_15, log_max_15;
  exponent_t exponent_16;
  logic [12:0] ratio_19, ratio_20;
  logic signed [15:0] slope_20;
  shape_t shape_21;
  logic signed [29:0] product_21, product_22;
  logic signed [17:0] sum_23;
  factor_t factor_24;
  logic reads_24, unused_slope;

  weft_nic_log #(40) u_log_bytes (
      .clk_i,
      .at_i(at_i[11+:4]),
      .value_i(bytes_i),
      .log_o(log_bytes_15)
  );
  weft_nic_log #(40) u_log_max (
      .clk_i,
      .at_i(at_i[11+:4]),
      .value_i(max_bytes_i),
      .log_o(log_max_15)
  );
  weft_nic_exp #(13) u_ratio (
      .clk_i,
      .at_i(at_i[16+:3]),
      .exponent_i(exponent_16),
      .power_o(ratio_19)
  );
  weft_nic_carry #(logic [15:0], 12, 20) u_slope (
      .*,
      .data_i(shape_i.slope),
      .data_o(slope_20)
  );
  weft_nic_carry #(shape_t, 12, 21) u_shape (
      .*,
      .data_i(shape_i),
      .data_o(shape_21)
  );
  weft_nic_carry #(logic, 8, 24) u_reads (
      .*,
      .data_i(reads_i),
      .data_o(reads_24)
  );

  assign unused_slope = ^shape_21.slope;

  always_ff @(posedge clk_i) begin
    if (at_i[15]) exponent_16 <= log_ratio(log_bytes_15, log_max_15, 12);
    if (at_i[19]) ratio_20 <= ratio_19[12] ? 13'(UnitFactor) : ratio_19;
    if (at_i[20]) product_21 <= slope_20 * signed'({1'b0, ratio_20});
    if (at_i[21]) product_22 <= product_21;
    if (at_i[22]) sum_23 <= 18'(product_22 >>> 12) + 18'(shape_21.intercept);
    if (at_i[23]) begin
      if (sum_23[17] || sum_23 == '0) factor_24 <= factor_t'(1);
      else factor_24 <= sum_23[16:15] != '0 ? '1 : sum_23[14:0];
    end
    if (at_i[24]) begin
      factors_o.up      <= shape_21.scales_increase ? factor_24 : UnitFactor;
      factors_o.down    <= shape_21.scales_decrease ? factor_24 : UnitFactor;
      factors_o.timer   <= shape_21.scales_timer ? factor_24 : UnitFactor;
      scales_increase_o <= shape_21.scales_increase;
    end
    if (rst_i) shown_o <= '0;
    else if (at_i[24] && reads_24) shown_o <= factor_24;
  end
endmodule
