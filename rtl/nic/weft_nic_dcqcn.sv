// The rates of DCQCN and ML-DCQCN. The timers are not visited: each event first catches up on what
// has expired.
//
// Timing: index_i is valid at stages 21 to 24; event_i and factors_i at 25 to 28, but factors_i.up
//   only at 28; outcome_o at 60. at_i has only DCQCN's events.
module weft_nic_dcqcn
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input  logic                            clk_i,
    input  logic                            rst_i,
    input  stages_t                         at_i,
    input  dcqcn_constants_t                constants_i,
    input  mlcc_constants_t                 mlcc_i,
    input  logic             [FlowBits-1:0] index_i,
    input  event_t                          event_i,
    input  factors_t                        factors_i,
    output outcome_t                        outcome_o
);
  typedef struct packed {
    rate_t current;
    rate_t target;
  } rates_t;

  typedef struct packed {
    logic [31:0] phase;
    logic [31:0] counted;
    logic [15:0] timer_stage;
    logic [15:0] byte_stage;
  } timers_t;

  typedef struct packed {
    rates_t rates;
    timers_t timers;
    share_t alpha;
    logic [31:0] quiet;
  } state_t;

  typedef struct packed {
    logic opens;
    logic touches;
    logic cuts;
  } plan_t;

  rates_t rates_25, rates_60;
  timers_t timers_25, timers_36, timers_60;
  share_t alpha_25, alpha_60;
  logic [31:0] quiet_25, quiet_60;
  logic [FlowBits-1:0] index_25, index_60;
  plan_t plan_28, plan_33, plan_49, plan_57;
  logic cuts_28, adapts, unused_event;

  assign unused_event = ^{event_i.protocol, event_i.ecn, event_i.flight, event_i.delay, event_i.packet, factors_i.paces_window, mlcc_i};
  assign adapts = factors_i.adapts_dcqcn;
  assign plan_28 = '{
          opens: event_i.opens,
          touches: event_i.wakes || event_i.ack || event_i.cnp || event_i.loss || event_i.timeout,
          cuts: cuts_28
      };

  weft_nic_table #(state_t, FlowBits) u_states (
      .clk_i,
      .write_i      (at_i[60] && (plan_57.opens || plan_57.touches)),
      .write_index_i(index_60),
      .write_data_i ({rates_60, timers_60, alpha_60, quiet_60}),
      .read_i       (at_i[23]),
      .read_index_i (index_i),
      .read_data_o  ({rates_25, timers_25, alpha_25, quiet_25})
  );

  weft_nic_carry #(logic [FlowBits-1:0], 24, 25) u_index_25 (
      .*,
      .data_i(index_i),
      .data_o(index_25)
  );
  weft_nic_carry #(logic [FlowBits-1:0], 28, 60) u_index_60 (
      .*,
      .data_i(index_25),
      .data_o(index_60)
  );
  weft_nic_carry #(logic [2:0], 28, 33) u_plan_33 (
      .*,
      .data_i(plan_28),
      .data_o(plan_33)
  );
  weft_nic_carry #(logic [2:0], 36, 49) u_plan_49 (
      .*,
      .data_i(plan_33),
      .data_o(plan_49)
  );
  weft_nic_carry #(logic [2:0], 52, 57) u_plan_57 (
      .*,
      .data_i(plan_49),
      .data_o(plan_57)
  );

  // How many stages have passed.

  logic [26:0] speed_28;
  logic [23:0] speed_29;
  logic [31:0] elapsed_29, counted_27, counted_29, counted_35, phase_32;
  logic [32:0] counted_26, beyond_28;
  logic [55:0] advance_32;
  logic [56:0] phase_33;
  logic [15:0] expiries_34, timer_stage_34, byte_stage_34, passed_36;
  logic [16:0] passed_35, timer_stage_35, byte_stage_35;
  logic over_26, over_38, byte_expiry_29, byte_expiry_34;

  weft_nic_multiplier #(24, 15, 12) u_speed (
      .clk_i,
      .at_i(at_i[25+:3]),
      .a_i(adapts ? mlcc_i.frequency : constants_i.timer_frequency),
      .b_i(factors_i.timer),
      .product_o(speed_28)
  );
  weft_nic_multiplier #(32, 24) u_advance (
      .clk_i,
      .at_i(at_i[29+:3]),
      .a_i(elapsed_29),
      .b_i(speed_29),
      .product_o(advance_32)
  );
  weft_nic_carry #(logic [63:0], 28, 32) u_phase (
      .*,
      .data_i({event_i.elapsed, timers_25.phase}),
      .data_o({elapsed_29, phase_32})
  );
  weft_nic_carry #(logic [31:0], 28, 34) u_stages (
      .*,
      .data_i({timers_25.timer_stage, timers_25.byte_stage}),
      .data_o({timer_stage_34, byte_stage_34})
  );
  weft_nic_carry #(logic [32:0], 29, 34) u_counted (
      .*,
      .data_i({counted_29, byte_expiry_29}),
      .data_o({counted_35, byte_expiry_34})
  );
  weft_nic_carry #(logic, 28, 38) u_over (
      .*,
      .data_i(over_26),
      .data_o(over_38)
  );
  weft_nic_carry #(timers_t, 36, 60) u_timers (
      .*,
      .data_i(plan_33.opens || plan_33.cuts ? '0 : timers_36),
      .data_o(timers_60)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) begin
      over_26 <= adapts || timers_25.timer_stage > 16'(constants_i.threshold) ||
        timers_25.byte_stage > 16'(constants_i.threshold);
      counted_26 <= 33'(timers_25.counted) + (event_i.ack ? 33'(event_i.bytes) : '0);
    end
    if (at_i[26]) counted_27 <= sat32(64'(counted_26));
    if (at_i[27]) beyond_28 <= 33'(counted_27) - 33'(constants_i.bytes);
    if (at_i[28]) begin
      counted_29 <= beyond_28[32] ? counted_27 : beyond_28[31:0];
      byte_expiry_29 <= !beyond_28[32];
      speed_29 <= speed_28[26:24] != '0 ? '1 : speed_28[23:0];
    end
    if (at_i[32]) phase_33 <= 57'(phase_32) + 57'(advance_32);
    if (at_i[33]) expiries_34 <= sat16(64'(phase_33[56:32]));
    if (at_i[34]) begin
      passed_35 <= 17'(expiries_34) + 17'(byte_expiry_34);
      timer_stage_35 <= 17'(timer_stage_34) + 17'(expiries_34);
      byte_stage_35 <= 17'(byte_stage_34) + 17'(byte_expiry_34);
    end
    if (at_i[35]) begin
      passed_36 <= sat16(64'(passed_35));
      timers_36 <= '{
          phase_33[31:0],
          counted_35,
          sat16(64'(timer_stage_35)),
          sat16(64'(byte_stage_35))
      };
    end
  end

  // The additive increase, before F.

  rate_t part_26, additive_37;
  logic [32:0] adapted_27;
  logic beyond_most_28, adapts_37;

  weft_nic_carry #(logic [32:0], 28, 37) u_additive (
      .*,
      .data_i({
        adapts,
        !adapts ? constants_i.increase : beyond_most_28 ? mlcc_i.most_increase : adapted_27[31:0]
      }),
      .data_o({adapts_37, additive_37})
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) part_26 <= rates_25.target >> mlcc_i.increase_shift;
    if (at_i[26]) adapted_27 <= 33'(part_26) + 33'(mlcc_i.least_increase);
    if (at_i[27]) beyond_most_28 <= adapted_27 > 33'(mlcc_i.most_increase);
  end

  // The rates after those stages.

  logic [16:0] timer_over_37, byte_over_37;
  logic [15:0] most_38, hyper_38, steps_39, steps_45, scale_39;
  logic timer_leads_37, hyper_39, hyper_42, staged_37, staged_52, beyond_room_44;
  factor_t up_38;
  rates_t rates_37, rates_48, rates_52, before_59;
  rate_t
      increase_39,
      difference_38,
      halved_39,
      halved_47,
      room_43,
      gain_43,
      gain_45,
      rest_46,
      gained_47,
      lag_48;
  logic [32:0] room_38;
  logic [47:0] gain_42, climb_48;
  logic [48:0] top_49, current_50;
  logic top_beyond_51, current_beyond_51;

  function automatic rate_t shifted(rate_t rate, logic [15:0] places);
    return places[15:5] != '0 ? '0 : rate >> places[4:0];
  endfunction

  function automatic logic [15:0] at_least_0(logic [16:0] value);
    return value[16] ? '0 : value[15:0];
  endfunction

  weft_nic_carry #(logic [78:0], 28, 37) u_rates_37 (
      .*,
      .data_i({rates_25, factors_i.up}),
      .data_o({rates_37, up_38})
  );
  weft_nic_carry #(logic [63:0], 40, 48) u_rates_48 (
      .*,
      .data_i(rates_37),
      .data_o(rates_48)
  );
  weft_nic_carry #(logic [63:0], 48, 59) u_rates_59 (
      .*,
      .data_i(rates_48),
      .data_o(before_59)
  );
  weft_nic_carry #(logic [31:0], 38, 43) u_room (
      .*,
      .data_i(room_38[32] ? '0 : room_38[31:0]),
      .data_o(room_43)
  );
  weft_nic_carry #(logic, 39, 42) u_hyper (
      .*,
      .data_i(hyper_39),
      .data_o(hyper_42)
  );
  weft_nic_carry #(logic [47:0], 39, 45) u_steps (
      .*,
      .data_i({steps_39, halved_39}),
      .data_o({steps_45, halved_47})
  );
  weft_nic_carry #(logic, 37, 52) u_staged (
      .*,
      .data_i(staged_37),
      .data_o(staged_52)
  );
  weft_nic_multiplier #(32, 16) u_gain (
      .clk_i,
      .at_i(at_i[39+:3]),
      .a_i(increase_39),
      .b_i(scale_39),
      .product_o(gain_42)
  );
  weft_nic_multiplier #(32, 16) u_climb (
      .clk_i,
      .at_i(at_i[45+:3]),
      .a_i(gain_45),
      .b_i(steps_45),
      .product_o(climb_48)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[36]) begin
      timer_over_37 <= 17'(timers_36.timer_stage) - 17'(constants_i.threshold);
      byte_over_37 <= 17'(timers_36.byte_stage) - 17'(constants_i.threshold);
      timer_leads_37 <= timers_36.timer_stage > timers_36.byte_stage;
      staged_37 <= timers_36.timer_stage != '0 || timers_36.byte_stage != '0;
    end
    if (at_i[37]) begin
      most_38 <= at_least_0(timer_leads_37 ? timer_over_37 : byte_over_37);
      hyper_38 <= adapts_37 ? '0 : at_least_0(timer_leads_37 ? byte_over_37 : timer_over_37);
      difference_38 <= rates_37.target - rates_37.current;
      room_38 <= 33'(constants_i.maximum) - 33'(rates_37.target);
    end
    if (at_i[38]) begin
      steps_39 <= over_38 || passed_36 < most_38 ? passed_36 : most_38;
      halved_39 <= shifted(difference_38, passed_36);
      hyper_39 <= hyper_38 != '0;
      increase_39 <= hyper_38 != '0 ? constants_i.hyper_increase : additive_37;
      scale_39 <= hyper_38 != '0 ? hyper_38 : 16'(up_38);
    end
    if (at_i[42]) gain_43 <= hyper_42 ? sat32(64'(gain_42)) : sat32(64'(gain_42[47:12]));
    if (at_i[43]) beyond_room_44 <= gain_43 > room_43;
    if (at_i[44]) gain_45 <= beyond_room_44 ? room_43 : gain_43;
    if (at_i[45]) rest_46 <= shifted(gain_45, steps_45);
    if (at_i[46]) gained_47 <= gain_45 - rest_46;
    if (at_i[47]) lag_48 <= halved_47 + gained_47;
    if (at_i[48]) top_49 <= 49'(rates_48.target) + 49'(climb_48);
    if (at_i[49]) current_50 <= top_49 - 49'(lag_48);
    if (at_i[50]) begin
      top_beyond_51 <= top_49[48:32] != '0 || top_49[31:0] > constants_i.maximum;
      current_beyond_51 <= current_50[48:32] != '0 || current_50[31:0] > constants_i.maximum;
    end
    if (at_i[51]) begin
      rates_52.target <= top_beyond_51 || plan_49.opens ? constants_i.maximum : top_49[31:0];
      rates_52.current <= current_beyond_51 || plan_49.opens ? constants_i.maximum : current_50[31:0];
    end
  end

  // Alpha, and the cut.

  share_t keep_52;
  rates_t rates_57, rates_59;
  rate_t kept_55, lower_57;
  logic below_floor_56, lowers_58, sets_target_57;

  weft_nic_dcqcn_alpha u_alpha (
      .clk_i,
      .rst_i,
      .at_i,
      .gain_i       (constants_i.gain),
      .decay_i      (constants_i.decay),
      .frequency_i  (adapts ? mlcc_i.frequency : constants_i.alpha_frequency),
      .holdoff_i    (mlcc_i.holdoff),
      .alpha_first_i(constants_i.alpha_first),
      .opens_i      (event_i.opens),
      .wakes_i      (event_i.wakes),
      .adapts_i     (adapts),
      .cnp_i        (event_i.cnp),
      .elapsed_i    (event_i.elapsed),
      .down_i       (factors_i.down),
      .alpha_i      (alpha_25),
      .quiet_i      (quiet_25),
      .cuts_o       (cuts_28),
      .keep_o       (keep_52),
      .alpha_o      (alpha_60),
      .quiet_o      (quiet_60)
  );

  weft_nic_multiplier #(32, 17, 16, 32) u_kept (
      .clk_i,
      .at_i(at_i[52+:3]),
      .a_i(rates_52.current),
      .b_i(keep_52),
      .product_o(kept_55)
  );
  weft_nic_carry #(logic [64:0], 52, 57) u_rates_57 (
      .*,
      .data_i({rates_52, staged_52 || constants_i.always_sets_target}),
      .data_o({rates_57, sets_target_57})
  );

  always_ff @(posedge clk_i) begin
    if (at_i[55]) below_floor_56 <= kept_55 < constants_i.minimum;
    if (at_i[56]) lower_57 <= below_floor_56 ? constants_i.minimum : kept_55;
    if (at_i[57]) lowers_58 <= plan_57.cuts && lower_57 < rates_57.current;
    if (at_i[58]) begin
      rates_59.current <= lowers_58 ? lower_57 : rates_57.current;
      rates_59.target  <= plan_57.cuts && sets_target_57 ? rates_57.current : rates_57.target;
    end
    if (at_i[59]) rates_60 <= plan_57.opens || plan_57.touches ? rates_59 : before_59;
  end

  assign outcome_o = '{
          level: {rates_60.current, 4'b0},
          target: rates_60.target,
          alpha: alpha_60,
          cut: plan_57.cuts,
          paced: 1'b0
      };
endmodule
