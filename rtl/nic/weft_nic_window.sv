// The congestion window of Reno, Cubic, DCTCP and Swift: slow start, growth, cuts and recovery.
//
// Timing: index_i is valid at stages 21 to 24; event_i at 25 to 28; factors_i at 28; outcome_o and
//   log_interval_o at 60. at_i has only the events of these protocols.
module weft_nic_window
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits  = 2,
    parameter int unsigned Protocols = 127
) (
    input logic                             clk_i,
    input logic                             rst_i,
    input stages_t                          at_i,
    input window_constants_t                constants_i,
    input logic              [        15:0] least_window_i,
    input cubic_constants_t                 cubic_constants_i,
    input logic              [        15:0] dctcp_gain_i,
    input swift_constants_t                 swift_constants_i,
    input logic              [FlowBits-1:0] index_i,
    input event_t                           event_i,
    input factors_t                         factors_i,

    output outcome_t  outcome_o,
    output exponent_t log_interval_o  // lg(rtt) - lg(P) + 42 * 1024
);
  typedef struct packed {
    window_t     window;
    window_t     threshold;
    logic [31:0] recovery;
  } state_t;

  state_t state_25, state_60;
  logic [FlowBits-1:0] index_25, index_60;

  // The event's protocol, as one bit, if it is built.
  logic [7:0] uses;
  assign uses = 8'(Protocols) & (8'b1 << event_i.protocol);

  weft_nic_table #(state_t, FlowBits) u_states (
      .clk_i,
      .write_i      (at_i[60]),
      .write_index_i(index_60),
      .write_data_i (state_60),
      .read_i       (at_i[23]),
      .read_index_i (index_i),
      .read_data_o  (state_25)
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

  // What the event asks for.

  typedef struct packed {
    logic cubic;
    logic dctcp;
    logic swift;
    logic paces;  // below one packet
    logic opens;
    logic restarts;
    logic ack;
    logic timeout;
    logic cuts;
    logic may_grow;  // if the window limits
    logic slow_start;
    logic above_one;
  } plan_t;

  plan_t plan_28, plan_29, plan_40, plan_57;
  logic recovering_26, slow_start_26, long_idle_26, above_one_26, has_bytes_26;
  logic late_26, early_26, cuts_27, limited_30, grows_32, grows_57;
  logic [15:0] whole_packets_26, slack_26;
  logic [32:0] recovery_left_26, nearly_27, nearly_29;
  logic [31:0] flight_left_26, recovery_28, recovery_60, flight_29;
  logic [29:0] allowed_29;

  weft_nic_multiplier #(16, 14) u_allowed (
      .clk_i,
      .at_i(at_i[26+:3]),
      .a_i(whole_packets_26),
      .b_i(event_i.packet),
      .product_o(allowed_29)
  );
  weft_nic_carry #(logic [32:0], 27, 29) u_nearly (
      .*,
      .data_i(nearly_27),
      .data_o(nearly_29)
  );
  weft_nic_carry #(logic [31:0], 28, 29) u_flight (
      .*,
      .data_i(event_i.flight),
      .data_o(flight_29)
  );
  weft_nic_carry #(logic [31:0], 28, 60) u_recovery (
      .*,
      .data_i(recovery_28),
      .data_o(recovery_60)
  );
  weft_nic_carry #(plan_t, 28, 29) u_plan_29 (
      .*,
      .data_i(plan_28),
      .data_o(plan_29)
  );
  weft_nic_carry #(plan_t, 32, 40) u_plan_40 (
      .*,
      .data_i(plan_29),
      .data_o(plan_40)
  );
  weft_nic_carry #(plan_t, 40, 57) u_plan_57 (
      .*,
      .data_i(plan_40),
      .data_o(plan_57)
  );
  weft_nic_carry #(logic, 32, 57) u_grows (
      .*,
      .data_i(grows_32),
      .data_o(grows_57)
  );

  logic grows_now, unused_bits;
  assign unused_bits = ^{uses, factors_i.timer, factors_i.adapts_dcqcn, event_i.cnp, plan_57};
  assign grows_now = uses[Swift] ? early_26
      : !recovering_26 || (uses[Dctcp] && constants_i.dctcp_grows_in_recovery);

  always_ff @(posedge clk_i) begin
    if (at_i[25]) begin
      recovering_26 <= state_25.recovery != '0;
      slow_start_26 <= state_25.window < state_25.threshold;
      long_idle_26 <= event_i.elapsed > 32'(constants_i.idle_time);
      above_one_26 <= state_25.window[35:20] != '0 && state_25.window != OnePacket;
      has_bytes_26 <= event_i.bytes != '0;
      whole_packets_26 <= state_25.window[35:20] | 16'(state_25.window[35:20] == '0);
      slack_26 <= 16'(event_i.packet) + 16'({event_i.packet, 1'b0});
      recovery_left_26 <= 33'(state_25.recovery) - 33'(event_i.bytes);
      flight_left_26 <= event_i.flight - event_i.bytes;
    end
    if (at_i[26]) begin
      nearly_27 <= 33'(event_i.flight) + 33'(slack_26);
      cuts_27 <= event_i.timeout ||
        (!recovering_26 && (event_i.loss || (uses[Swift] ? event_i.ack && late_26 : event_i.ecn)));
    end
    if (at_i[27]) begin
      if (cuts_27) recovery_28 <= flight_left_26;
      else recovery_28 <= recovery_left_26[32] || event_i.opens ? '0 : recovery_left_26[31:0];
      plan_28 <= '{
          cubic: uses[Cubic],
          dctcp: uses[Dctcp],
          swift: uses[Swift],
          paces: uses[Swift] || factors_i.paces_window,
          opens: event_i.opens,
          restarts: event_i.wakes && constants_i.restart && long_idle_26,
          ack: event_i.ack,
          timeout: event_i.timeout,
          cuts: cuts_27,
          may_grow: event_i.ack && has_bytes_26 && !cuts_27 && grows_now,
          slow_start: slow_start_26,
          above_one: above_one_26
      };
    end
    if (at_i[29]) begin
      limited_30 <= nearly_29 > 33'(allowed_29) ||
        (plan_29.slow_start && {flight_29, 1'b0} > 33'(allowed_29));
    end
    if (at_i[31]) grows_32 <= plan_29.may_grow && limited_30;
  end

  // What growth and a cut would each give.

  window_t
      share_34,
      cubic_raised_55,
      raised_58,
      lower_50,
      lower_58,
      cut_52,
      cut_58,
      window_57,
      threshold_57;
  share_t dctcp_alpha_25, dctcp_alpha_60, swift_keep_40;
  log_t log_packet_29, log_delay_29;

  weft_nic_growth u_growth (
      .clk_i,
      .rst_i,
      .at_i,
      .maximum_i(constants_i.maximum),
      .swift_increase_i(constants_i.swift_increase),
      .bytes_i(event_i.bytes),
      .packet_i(event_i.packet),
      .factor_i(factors_i.up),
      .window_i(state_25.window),
      .threshold_i(state_25.threshold),
      .slow_start_i(plan_28.slow_start),
      .cubic_i(plan_28.cubic),
      .swift_i(plan_28.swift),
      .log_packet_o(log_packet_29),
      .share_o(share_34),
      .cubic_raised_i(cubic_raised_55),
      .raised_o(raised_58)
  );

  weft_nic_cut u_cut (
      .clk_i,
      .rst_i,
      .at_i,
      .minimum_i(constants_i.minimum),
      .swift_minimum_i(constants_i.swift_minimum),
      .least_window_i,
      .reno_keep_i(constants_i.reno_keep),
      .cubic_keep_i(constants_i.cubic_keep),
      .window_i(state_25.window),
      .down_i(factors_i.down),
      .dctcp_alpha_i(dctcp_alpha_25),
      .swift_keep_i(swift_keep_40),
      .swift_i(plan_40.swift),
      .paces_i(plan_40.paces),
      .cubic_i(plan_40.cubic),
      .dctcp_mark_i(plan_40.dctcp && plan_40.ack),
      .threshold_o(lower_50),
      .window_o(cut_52)
  );

  weft_nic_carry #(logic [71:0], 28, 57) u_before (
      .*,
      .data_i({state_25.window, state_25.threshold}),
      .data_o({window_57, threshold_57})
  );
  weft_nic_carry #(logic [35:0], 50, 58) u_lower (
      .*,
      .data_i(lower_50),
      .data_o(lower_58)
  );
  weft_nic_carry #(logic [35:0], 52, 58) u_cut_58 (
      .*,
      .data_i(cut_52),
      .data_o(cut_58)
  );

  // The new state.

  logic takes_first_58, takes_one_58;
  window_t window_59, threshold_59;

  always_ff @(posedge clk_i) begin
    if (at_i[57]) begin
      takes_one_58 <= plan_57.timeout && !plan_57.swift && (!plan_57.paces || cut_58 >= OnePacket);
      takes_first_58 <= plan_57.opens || (plan_57.restarts && window_57[35:20] >= constants_i.first);
    end
    if (at_i[58]) begin
      if (takes_first_58) window_59 <= packets(constants_i.first);
      else if (plan_57.cuts) window_59 <= takes_one_58 ? OnePacket : cut_58;
      else window_59 <= grows_57 ? raised_58 : window_57;
      if (plan_57.swift) threshold_59 <= '0;
      else if (plan_57.opens) threshold_59 <= packets(constants_i.threshold);
      else if (plan_57.cuts && (!plan_57.timeout || plan_57.above_one)) threshold_59 <= lower_58;
      else threshold_59 <= threshold_57;
    end
  end

  assign state_60 = '{window: window_59, threshold: threshold_59, recovery: recovery_60};
  assign outcome_o = '{
          level: window_59,
          target: threshold_59[35:4],
          alpha: plan_57.dctcp ? dctcp_alpha_60 : '0,
          cut: plan_57.cuts,
          paced: plan_57.paces
      };

  weft_nic_round_trips #(FlowBits) u_round_trips (
      .clk_i,
      .rst_i,
      .at_i,
      .index_i(index_25),
      .delay_i(event_i.delay),
      .log_packet_i(log_packet_29),
      .opens_i(plan_29.opens),
      .ack_i(plan_29.ack),
      .log_delay_o(log_delay_29),
      .log_interval_o
  );

  // What only one protocol needs.

  if (Protocols[5'(Cubic)]) begin : g_cubic
    weft_nic_cubic #(FlowBits) u_cubic (
        .clk_i,
        .rst_i,
        .at_i,
        .constants_i  (cubic_constants_i),
        .read_index_i (index_i),
        .write_index_i(index_60),
        .write_i      (plan_57.cubic),
        .elapsed_i    (event_i.elapsed),
        .delay_i      (event_i.delay),
        .factor_i     (factors_i.up),
        .window_i     (state_25.window),
        .share_i      (share_34),
        .cut_window_i (cut_52),
        .forgets_i    (plan_57.opens || plan_57.timeout),
        .restarts_i   (plan_57.restarts),
        .cuts_i       (plan_57.cuts),
        .grows_i      (grows_57 && !plan_57.slow_start),
        .raised_o     (cubic_raised_55)
    );
  end else begin : g_no_cubic
    logic unused;
    assign unused = ^{cubic_constants_i, share_34};
    assign cubic_raised_55 = '0;
  end

  if (Protocols[5'(Dctcp)]) begin : g_dctcp
    weft_nic_dctcp #(FlowBits) u_dctcp (
        .clk_i,
        .rst_i,
        .at_i,
        .gain_i      (dctcp_gain_i),
        .read_index_i(index_i),
        .index_i     (index_25),
        .mine_i      (uses[Dctcp]),
        .opens_i     (event_i.opens),
        .ack_i       (event_i.ack),
        .ecn_i       (event_i.ecn),
        .bytes_i     (event_i.bytes),
        .flight_i    (flight_left_26),
        .before_o    (dctcp_alpha_25),
        .after_o     (dctcp_alpha_60)
    );
  end else begin : g_no_dctcp
    logic unused;
    assign unused = ^dctcp_gain_i;
    assign {dctcp_alpha_25, dctcp_alpha_60} = '0;
  end

  if (Protocols[5'(Swift)]) begin : g_swift
    weft_nic_swift u_swift (
        .clk_i,
        .rst_i,
        .at_i,
        .constants_i(swift_constants_i),
        .delay_i(event_i.delay),
        .late_o(late_26),
        .early_o(early_26),
        .log_delay_i(log_delay_29),
        .ack_i(plan_29.ack),
        .keep_o(swift_keep_40)
    );
  end else begin : g_no_swift
    logic unused;
    assign unused = ^{swift_constants_i, log_delay_29};
    assign {late_26, early_26, swift_keep_40} = '0;
  end
endmodule
