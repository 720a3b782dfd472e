// Cubic's curve W(F * t), and its Reno-friendly estimate.
//
// Timing: the stage of each port is beside it.
module weft_nic_cubic
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic             clk_i,
    input logic             rst_i,
    input stages_t          at_i,
    input cubic_constants_t constants_i,

    input  logic    [FlowBits-1:0] read_index_i,  // 23
    input  logic    [        31:0] elapsed_i,     // 25 to 28, as are the next three
    input  logic    [        27:0] delay_i,
    input  factor_t                factor_i,
    input  window_t                window_i,
    input  window_t                share_i,       // 34: the packets acknowledged, over the window
    input  window_t                cut_window_i,  // 52: what a cut would leave
    output window_t                raised_o,      // 55
    input  logic                   forgets_i,     // 57 to 60, as are the rest
    input  logic                   restarts_i,
    input  logic                   cuts_i,
    input  logic                   grows_i,
    input  logic                   write_i,
    input  logic    [FlowBits-1:0] write_index_i
);
  localparam logic [14:0] OneThird = 15'd21845;

  typedef struct packed {
    logic        in_epoch;
    window_t     peak;
    window_t     estimate;
    logic [39:0] age;       // t
    logic [35:0] to_peak;   // K
  } state_t;

  state_t state_25, state_32, state_57, state_60;

  weft_nic_table #(state_t, FlowBits) u_states (
      .clk_i,
      .write_i     (at_i[60] && write_i),
      .write_index_i,
      .write_data_i(state_60),
      .read_i      (at_i[23]),
      .read_index_i,
      .read_data_o (state_25)
  );

  function automatic logic [39:0] sat40(logic [40:0] value);
    return value[40] ? '1 : value[39:0];
  endfunction

  // The curve. Outside an epoch the same logarithm and power give K.

  logic [40:0] age_26, ahead_28;
  logic [39:0] age_27, age_57, past_33, before_33;
  logic [35:0] ahead_29, to_peak_57;
  logic [38:0] place_32, distance_34;
  logic [36:0] to_go_26, to_go_33, to_go_46;
  logic [37:0] gap_47;
  logic [17:0] log_volume_39, tripled_39;
  logic [16:0] log_root_42;
  factor_t factor_29;
  log_t log_distance_38;
  exponent_t log_offset_40, log_offset_42, exponent_43;
  window_t offset_46, window_47, window_52, window_57, gap_49, step_52;
  logic in_epoch_33, in_epoch_42, in_epoch_52, past_peak_46, beyond_half_48, behind_48, rises_57;

  weft_nic_carry #(state_t, 28, 32) u_state_32 (
      .*,
      .data_i(state_25),
      .data_o(state_32)
  );
  weft_nic_carry #(state_t, 32, 57) u_state_57 (
      .*,
      .data_i(state_32),
      .data_o(state_57)
  );
  weft_nic_carry #(logic [39:0], 28, 57) u_age (
      .*,
      .data_i(age_27),
      .data_o(age_57)
  );
  weft_nic_carry #(logic [14:0], 28, 29) u_factor (
      .*,
      .data_i(factor_i),
      .data_o(factor_29)
  );
  weft_nic_carry #(logic [37:0], 28, 33) u_to_go_33 (
      .*,
      .data_i({to_go_26, state_25.in_epoch}),
      .data_o({to_go_33, in_epoch_33})
  );
  weft_nic_carry #(logic [36:0], 36, 46) u_to_go_46 (
      .*,
      .data_i(to_go_33),
      .data_o(to_go_46)
  );
  weft_nic_carry #(logic, 36, 42) u_epoch_42 (
      .*,
      .data_i(in_epoch_33),
      .data_o(in_epoch_42)
  );
  weft_nic_carry #(logic, 44, 52) u_epoch_52 (
      .*,
      .data_i(in_epoch_42),
      .data_o(in_epoch_52)
  );
  weft_nic_carry #(logic, 33, 46) u_past_peak (
      .*,
      .data_i(!past_33[39]),
      .data_o(past_peak_46)
  );
  weft_nic_carry #(logic, 48, 57) u_rises (
      .*,
      .data_i(!to_go_46[36] && to_go_46 != '0),
      .data_o(rises_57)
  );
  weft_nic_carry #(logic [18:0], 40, 42) u_log_offset (
      .*,
      .data_i(log_offset_40),
      .data_o(log_offset_42)
  );
  weft_nic_carry #(logic [35:0], 28, 47) u_window_47 (
      .*,
      .data_i(window_i),
      .data_o(window_47)
  );
  weft_nic_carry #(logic [35:0], 48, 52) u_window_52 (
      .*,
      .data_i(window_47),
      .data_o(window_52)
  );
  weft_nic_carry #(logic [35:0], 52, 57) u_window_57 (
      .*,
      .data_i(window_52),
      .data_o(window_57)
  );
  weft_nic_carry #(logic [35:0], 46, 57) u_to_peak (
      .*,
      .data_i(offset_46),
      .data_o(to_peak_57)
  );

  weft_nic_multiplier #(36, 15, 12) u_place (
      .clk_i,
      .at_i(at_i[29+:3]),
      .a_i(ahead_29),
      .b_i(factor_29),
      .product_o(place_32)
  );
  weft_nic_log #(39) u_log (
      .clk_i,
      .at_i(at_i[34+:4]),
      .value_i(distance_34),
      .log_o(log_distance_38)
  );
  weft_nic_multiplier #(18, 15, 16) u_root (
      .clk_i,
      .at_i(at_i[39+:3]),
      .a_i(log_volume_39),
      .b_i(OneThird),
      .product_o(log_root_42)
  );
  weft_nic_exp #(36) u_exp (
      .clk_i,
      .at_i(at_i[43+:3]),
      .exponent_i(exponent_43),
      .power_o(offset_46)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) begin
      to_go_26 <= 37'(state_25.peak) - 37'(window_i);
      age_26   <= 41'(state_25.age) + 41'(elapsed_i);
    end
    if (at_i[26]) age_27 <= sat40(age_26);
    if (at_i[27]) ahead_28 <= 41'(age_27) + 41'(delay_i);
    if (at_i[28]) ahead_29 <= 36'(sat40(ahead_28) >> 4);
    if (at_i[32]) begin
      past_33   <= 40'(place_32) - 40'(state_32.to_peak);
      before_33 <= 40'(state_32.to_peak) - 40'(place_32);
    end
    if (at_i[33]) begin
      if (in_epoch_33) distance_34 <= 39'(past_33[39] ? before_33 : past_33);
      else distance_34 <= 39'(to_go_33[35:0]);
    end
    if (at_i[38]) begin
      log_volume_39 <= 18'(log_distance_38) + 18'(constants_i.scale);
      tripled_39 <= 18'(log_distance_38) + 18'({log_distance_38, 1'b0});
    end
    if (at_i[39]) log_offset_40 <= exponent_t'(tripled_39) - exponent_t'(constants_i.scale);
    if (at_i[42]) exponent_43 <= in_epoch_42 ? log_offset_42 : exponent_t'(log_root_42);
    if (at_i[46]) begin
      if (past_peak_46) gap_47 <= 38'(signed'(to_go_46)) + 38'(offset_46);
      else gap_47 <= 38'(signed'(to_go_46)) - 38'(offset_46);
    end
    if (at_i[47]) begin
      behind_48 <= gap_47[37];
      beyond_half_48 <= gap_47[36:0] > 37'(window_47[35:1]);
    end
    if (at_i[48]) begin
      if (behind_48) gap_49 <= '0;
      else gap_49 <= beyond_half_48 ? window_47 >> 1 : gap_47[35:0];
    end
  end

  // The estimate, and the larger of the two.

  logic [12:0] gain_34;
  logic [20:0] share_49;
  logic [36:0] growth_37, curve_53;
  logic [37:0] estimate_38;
  window_t estimate_37, estimate_39, estimate_53, estimate_57, curve_54;
  logic friendly_54;

  weft_nic_multiplier #(36, 13, 12) u_growth (
      .clk_i,
      .at_i(at_i[34+:3]),
      .a_i(share_i),
      .b_i(gain_34),
      .product_o(growth_37)
  );
  weft_nic_carry #(logic [35:0], 32, 37) u_estimate_37 (
      .*,
      .data_i(state_32.estimate),
      .data_o(estimate_37)
  );
  weft_nic_carry #(logic [35:0], 39, 53) u_estimate_53 (
      .*,
      .data_i(estimate_39),
      .data_o(estimate_53)
  );
  weft_nic_carry #(logic [35:0], 55, 57) u_estimate_57 (
      .*,
      .data_i(estimate_53),
      .data_o(estimate_57)
  );
  weft_nic_carry #(logic [20:0], 34, 49) u_share (
      .*,
      .data_i(share_i[35:20] != '0 ? 21'(OnePacket) : share_i[20:0]),
      .data_o(share_49)
  );
  weft_nic_multiplier #(36, 21, 20, 36) u_step (
      .clk_i,
      .at_i(at_i[49+:3]),
      .a_i(gap_49),
      .b_i(share_49),
      .product_o(step_52)
  );

  logic at_peak_33, in_epoch_53;

  always_ff @(posedge clk_i) begin
    if (at_i[32]) at_peak_33 <= state_32.estimate >= state_32.peak;
    if (at_i[33]) gain_34 <= at_peak_33 ? 13'(UnitFactor) : constants_i.friendly;
    if (at_i[37]) estimate_38 <= 38'(estimate_37) + 38'(growth_37);
    if (at_i[38]) estimate_39 <= estimate_38[37:36] != '0 ? '1 : estimate_38[35:0];
    if (at_i[52]) begin
      curve_53    <= 37'(window_52) + (in_epoch_52 ? 37'(step_52) : '0);
      in_epoch_53 <= in_epoch_52;
    end
    if (at_i[53]) begin
      curve_54    <= curve_53[36] ? '1 : curve_53[35:0];
      friendly_54 <= in_epoch_53 && 37'(estimate_53) > curve_53;
    end
    if (at_i[54]) raised_o <= friendly_54 ? estimate_53 : curve_54;
  end

  // The new state.

  window_t midway_53, midway_57;

  weft_nic_carry #(logic [35:0], 53, 57) u_midway (
      .*,
      .data_i(midway_53),
      .data_o(midway_57)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[52]) midway_53 <= 36'((37'(window_52) + 37'(cut_window_i)) >> 1);
    if (at_i[57]) begin
      state_60 <= state_57;
      if (forgets_i || restarts_i || cuts_i) state_60.in_epoch <= 1'b0;
      if (forgets_i) begin
        state_60.peak <= '0;
      end else if (cuts_i) begin
        state_60.peak <= constants_i.fast_convergence && rises_57 ? midway_57 : window_57;
      end else if (grows_i && state_57.in_epoch) begin
        state_60.estimate <= estimate_57;
        state_60.age      <= age_57;
      end else if (grows_i) begin
        state_60 <= '{
            in_epoch: 1'b1,
            peak: rises_57 ? state_57.peak : window_57,
            estimate: window_57,
            age: '0,
            to_peak: rises_57 ? to_peak_57 : '0
        };
      end
    end
  end
endmodule
