// What MLCC makes of the job of each event: F = S * r + I, the factors that follow, and its rank.
//
// Timing: reads_i is valid at stage 8, progress_i at 11 to 14, and the outputs at 25 to 28; but
//   factors_o.up only at 28.
module weft_nic_factor
  import weft_nic_pkg::*;
(
    input logic            clk_i,
    input logic            rst_i,
    input stages_t         at_i,
    input mlcc_constants_t constants_i,
    input logic            reads_i,
    input progress_t       progress_i,

    output factors_t factors_o,
    output urgency_t urgency_o,
    output factor_t  shown_o
);
  log_t log_bytes_15, log_max_15, log_flows_15;
  exponent_t exponent_16, share_exponent_16;
  logic [12:0] ratio_19, ratio_20, share_19, share_21, share_25;
  logic [14:0] depth_21, shared_27;
  logic [2:0] rank_21;
  shape_t shape_17, shape_21;
  logic signed [29:0] product_21, product_22;
  logic signed [17:0] sum_23;
  factor_t factor_24, up_25;
  logic reads_24, unused;

  assign unused = ^{constants_i, shape_21.slope};

  weft_nic_log #(40) u_log_bytes (
      .clk_i,
      .at_i(at_i[11+:4]),
      .value_i(progress_i.bytes),
      .log_o(log_bytes_15)
  );
  weft_nic_log #(40) u_log_max (
      .clk_i,
      .at_i(at_i[11+:4]),
      .value_i(progress_i.max_bytes),
      .log_o(log_max_15)
  );
  weft_nic_log #(17) u_log_flows (
      .clk_i,
      .at_i(at_i[11+:4]),
      .value_i(progress_i.active_flows),
      .log_o(log_flows_15)
  );
  weft_nic_exp #(13) u_ratio (
      .clk_i,
      .at_i(at_i[16+:3]),
      .exponent_i(exponent_16),
      .power_o(ratio_19)
  );
  weft_nic_exp #(13) u_share (
      .clk_i,
      .at_i(at_i[16+:3]),
      .exponent_i(share_exponent_16),
      .power_o(share_19)
  );
  weft_nic_multiplier #(
      .WidthA(15),
      .WidthB(13),
      .Shift (12),
      .Width (15),
      .Cycles(2)
  ) u_shared (
      .clk_i,
      .at_i(at_i[25+:2]),
      .a_i(up_25),
      .b_i(share_25),
      .product_o(shared_27)
  );
  weft_nic_rank u_rank (
      .clk_i,
      .at_i,
      .reference_i(constants_i.log_reference),
      .patience_i(constants_i.patience),
      .progress_i,
      .log_bytes_i(log_bytes_15),
      .log_max_i(log_max_15),
      .rank_o(rank_21)
  );
  weft_nic_carry #(shape_t, 12, 17) u_shape_17 (
      .*,
      .data_i(progress_i.shape),
      .data_o(shape_17)
  );
  weft_nic_carry #(shape_t, 20, 21) u_shape_21 (
      .*,
      .data_i(shape_17),
      .data_o(shape_21)
  );
  weft_nic_carry #(logic, 8, 24) u_reads (
      .*,
      .data_i(reads_i),
      .data_o(reads_24)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[15]) begin
      exponent_16 <= log_ratio(log_bytes_15, log_max_15, 12);
      share_exponent_16 <= log_ratio('0, log_flows_15, 12);
    end
    if (at_i[19]) ratio_20 <= ratio_19[12] ? 13'(UnitFactor) : ratio_19;
    if (at_i[20]) begin
      product_21 <= shape_17.slope * signed'({1'b0, ratio_20});
      depth_21   <= 15'(constants_i.cut_depth) - 15'(ratio_20);
      share_21   <= share_19;
    end
    if (at_i[21]) product_22 <= product_21;
    if (at_i[22]) sum_23 <= 18'(product_22 >>> 12) + 18'(shape_21.intercept);
    if (at_i[23]) begin
      if (sum_23[17] || sum_23 == '0) factor_24 <= factor_t'(1);
      else factor_24 <= sum_23[16:15] != '0 ? '1 : sum_23[14:0];
    end
    if (at_i[24]) begin
      up_25 <= shape_21.scales_increase ? factor_24 : UnitFactor;
      share_25 <= shape_21.shares_increase ? share_21 : 13'(UnitFactor);
      if (shape_21.eases_cut) factors_o.down <= {1'b1, depth_21[14] ? '0 : depth_21};
      else factors_o.down <= {1'b0, shape_21.scales_decrease ? factor_24 : UnitFactor};
      factors_o.timer <= shape_21.scales_timer ? factor_24 : UnitFactor;
      factors_o.paces_window <= shape_21.paces_window;
      factors_o.adapts_dcqcn <= shape_21.adapts_dcqcn;
      urgency_o <= '{
          by_rank: shape_21.priorities,
          rank: rank_21,
          by_factor: shape_21.scales_increase,
          factor: factor_24
      };
    end
    if (at_i[27]) factors_o.up <= shared_27 | factor_t'(shared_27 == '0);
    if (rst_i) shown_o <= '0;
    else if (at_i[24] && reads_24) shown_o <= factor_24;
  end
endmodule
