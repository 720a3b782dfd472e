// Turns a flow's state after an event into the terms on which the scheduler serves it.
//
// Timing: the stage of each port is beside it.
module weft_nic_terms
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits  = 2,
    parameter int unsigned Protocols = 127
) (
    input logic             clk_i,
    input logic             rst_i,
    input stages_t          at_i,
    input terms_constants_t constants_i,
    input rate_t            line_rate_i,

    input logic      [FlowBits-1:0] index_i,        // 8
    input flow_t                    flow_i,         // 8
    input urgency_t                 urgency_i,      // 28
    input outcome_t                 outcome_i,      // 60
    input exponent_t                log_interval_i, // 60

    output logic                       backlogged_o,  // 78 only: the message will have that set
    output logic        [FlowBits-1:0] soon_o,        // 78: its flow
    output logic                       message_o,     // 80 only
    output logic        [FlowBits-1:0] index_o,       // 80 to 83, as are the next two
    output terms_t                     terms_o,
    output logic        [        29:0] burst_time_o,
    output logic                       cut_o,         // 61 only
    output shown_flow_t                shown_o
);
  flow_t flow_61;
  outcome_t outcome_61;
  exponent_t log_interval_65;
  urgency_t urgency_61;

  // The event's protocol, as one bit, if it is built.
  logic [7:0] uses;
  logic unused_protocols;
  assign unused_protocols = ^uses;
  assign uses = 8'(Protocols) & (8'b1 << flow_61.protocol);

  weft_nic_carry #(flow_t, 8, 61) u_flow (
      .*,
      .data_i(flow_i),
      .data_o(flow_61)
  );
  weft_nic_carry #(logic [FlowBits-1:0], 8, 78) u_index (
      .*,
      .data_i(index_i),
      .data_o(soon_o)
  );
  weft_nic_carry #(urgency_t, 28, 61) u_urgency (
      .*,
      .data_i(urgency_i),
      .data_o(urgency_61)
  );
  weft_nic_carry #(outcome_t, 60, 61) u_outcome (
      .*,
      .data_i(outcome_i),
      .data_o(outcome_61)
  );
  weft_nic_carry #(exponent_t, 60, 65) u_interval (
      .*,
      .data_i(log_interval_i),
      .data_o(log_interval_65)
  );

  assign cut_o = at_i[61] && outcome_61.cut;

  // The window and the priority.

  typedef struct packed {
    logic       sends;
    logic       backlogged;
    logic       open;
    logic       windowed;
    count_t     rung;
    packet_t    packet;
    logic [7:0] overhead;
    logic [2:0] rank;
  } passed_t;

  passed_t passed_64, passed_77;
  logic [15:0] whole_packets, packets_62;
  logic [29:0] allowed_65;
  logic [32:0] pushed_62, pushed_65, ahead_67;
  logic pushes_66;
  count_t done_65, limit_68, limit_79;
  logic [Cutoffs-1:0] within_62;
  logic [5:0] rounded_62;
  logic [2:0] rank_63;

  assign whole_packets = uses[Homa] ? constants_i.homa_window : outcome_61.level[35:20];

  weft_nic_multiplier #(16, 14) u_allowed (
      .clk_i,
      .at_i(at_i[62+:3]),
      .a_i(packets_62),
      .b_i(flow_61.packet),
      .product_o(allowed_65)
  );
  weft_nic_carry #(logic [68:0], 64, 65) u_done (
      .*,
      .data_i({flow_61.done, pushed_62}),
      .data_o({done_65, pushed_65})
  );
  weft_nic_carry #(logic [35:0], 68, 79) u_limit (
      .*,
      .data_i(limit_68),
      .data_o(limit_79)
  );
  weft_nic_carry #(passed_t, 64, 77) u_passed (
      .*,
      .data_i(passed_64),
      .data_o(passed_77)
  );

  assign passed_64 = '{
          sends: flow_61.sends,
          backlogged: flow_61.sends && flow_61.open && flow_61.backlog != '0,
          open: flow_61.open,
          windowed: flow_61.protocol != Fixed && flow_61.protocol != Dcqcn,
          rung: flow_61.rung,
          packet: flow_61.packet,
          overhead: flow_61.overhead,
          rank: rank_63
      };

  always_ff @(posedge clk_i) begin
    if (at_i[61]) begin
      pushed_62  <= flow_61.pushes ? 33'(flow_61.flight) + 1'b1 : '0;
      packets_62 <= whole_packets | 16'(whole_packets == '0);
      for (int unsigned cutoff = 0; cutoff < Cutoffs; cutoff++) begin
        within_62[cutoff] <= flow_61.backlog <= 32'(constants_i.homa_cutoffs[cutoff]);
      end
      rounded_62 <= 6'(({urgency_61.factor, 3'b0} - 18'(urgency_61.factor) + 18'd2048) >> 12);
    end
    if (at_i[62]) begin
      if (urgency_61.by_rank && !uses[Fixed]) begin
        rank_63 <= urgency_61.rank > flow_61.rank ? urgency_61.rank : flow_61.rank;
      end else if (!uses[Homa]) rank_63 <= flow_61.rank;
      else if (urgency_61.by_factor) rank_63 <= rounded_62[5:3] != '0 ? '1 : rounded_62[2:0];
      else rank_63 <= 3'($countones(within_62));
    end
    if (at_i[65]) pushes_66 <= pushed_65 > 33'(allowed_65);
    if (at_i[66]) ahead_67 <= pushes_66 ? pushed_65 : 33'(allowed_65);
    if (at_i[67]) limit_68 <= done_65 + 36'(ahead_67);
    if (rst_i) begin
      shown_o <= '0;
    end else if (at_i[64] && flow_61.reads) begin
      shown_o <= '{
          alpha: outcome_61.alpha,
          protocol: flow_61.protocol,
          rank: rank_63,
          level: outcome_61.level[35:4],
          target: outcome_61.target,
          backlog: flow_61.backlog
      };
    end
  end

  // The pace.

  log_t log_level_65;
  exponent_t exponent_66;
  pace_t derived_69, cap_69, pace_71, pace_79;
  logic paced_62, paced_69, dcqcn_65, slower_70;
  logic [13:0] wire_bytes_71;
  logic [23:0] burst_71;
  logic [27:0] cost_74, cost_75, cost_79;
  logic [37:0] burst_time_74;
  logic [29:0] burst_time_75, burst_time_79, credit_78;
  logic [31:0] credit_76, credit_77;
  level_t level_76, level_79;

  weft_nic_log #(36) u_log (
      .clk_i,
      .at_i(at_i[61+:4]),
      .value_i(outcome_61.level),
      .log_o(log_level_65)
  );
  weft_nic_exp #(36) u_exp (
      .clk_i,
      .at_i(at_i[66+:3]),
      .exponent_i(exponent_66),
      .power_o(derived_69)
  );
  weft_nic_multiplier #(36, 14, 22) u_cost (
      .clk_i,
      .at_i(at_i[71+:3]),
      .a_i(pace_71),
      .b_i(wire_bytes_71),
      .product_o(cost_74)
  );
  weft_nic_multiplier #(36, 24, 22) u_burst (
      .clk_i,
      .at_i(at_i[71+:3]),
      .a_i(pace_71),
      .b_i(burst_71),
      .product_o(burst_time_74)
  );

  weft_nic_carry #(logic, 64, 65) u_dcqcn (
      .*,
      .data_i(uses[Dcqcn]),
      .data_o(dcqcn_65)
  );
  weft_nic_carry #(logic [74:0], 64, 69) u_settings (
      .*,
      .data_i({flow_61.pace, flow_61.burst, flow_61.packet + 14'(flow_61.overhead), paced_62}),
      .data_o({cap_69, burst_71, wire_bytes_71, paced_69})
  );
  weft_nic_carry #(logic [35:0], 71, 79) u_pace (
      .*,
      .data_i(pace_71),
      .data_o(pace_79)
  );
  weft_nic_carry #(logic [62:0], 76, 79) u_cost_79 (
      .*,
      .data_i({cost_75, burst_time_75, level_76}),
      .data_o({cost_79, burst_time_79, level_79})
  );

  always_ff @(posedge clk_i) begin
    if (at_i[61]) begin
      paced_62 <= (uses[Dcqcn] && outcome_61.level[35:4] < line_rate_i) ||
        (outcome_61.paced && outcome_61.level < OnePacket);
    end
    if (at_i[65]) begin
      // R_C stands 4 bits up in the level.
      if (dcqcn_65) exponent_66 <= exponent_t'(50 * 1024) - exponent_t'(log_level_65);
      else exponent_66 <= log_interval_65 - exponent_t'(log_level_65);
    end
    if (at_i[69]) slower_70 <= paced_69 && derived_69 > cap_69;
    if (at_i[70]) pace_71 <= slower_70 ? derived_69 : cap_69;
    if (at_i[74]) begin
      cost_75 <= cost_74 + 1'b1;
      burst_time_75 <= burst_time_74[37:30] != '0 ? '1 : burst_time_74[29:0];
    end
    if (at_i[75]) begin
      level_76  <= highest(32'(cost_75[27:7]));
      credit_76 <= 32'(constants_i.credit) + 32'(cost_75);
    end
    if (at_i[76]) credit_77 <= credit_76 + 32'(burst_time_75);
    if (at_i[77]) credit_78 <= credit_77[31:30] != '0 ? '1 : credit_77[29:0];
    if (at_i[79]) begin
      index_o <= soon_o;
      burst_time_o <= burst_time_79;
      terms_o <= '{
          open: passed_77.open,
          windowed: passed_77.windowed,
          rung: passed_77.rung,
          limit: limit_79,
          packet: passed_77.packet,
          overhead: passed_77.overhead,
          pace: pace_79,
          cost: cost_79,
          level: level_79,
          credit: credit_78,
          rank: passed_77.rank
      };
    end
    backlogged_o <= !rst_i && at_i[77] && passed_77.backlogged;
    message_o <= !rst_i && at_i[79] && passed_77.sends;
  end
endmodule
