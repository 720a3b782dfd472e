// What Swift makes of a delay: whether to grow or cut, by how much, and how to pace below one packet.
//
// Timing: the stage of each port is beside it.
module weft_nic_swift
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic             clk_i,
    input logic             rst_i,
    input stages_t          at_i,
    input swift_constants_t constants_i,

    input  logic      [FlowBits-1:0] index_i,        // 25 to 28
    input  logic      [        27:0] delay_i,        // 25 to 28
    output logic                     late_o,         // 26 to 29
    output logic                     early_o,        // 26 to 29
    input  log_t                     log_packet_i,   // 29
    input  logic                     mine_i,         // 29 to 32, as are the next two
    input  logic                     opens_i,
    input  logic                     ack_i,
    output share_t                   keep_o,         // 40
    output exponent_t                log_interval_o  // 60
);
  logic [FlowBits-1:0] index_30;
  logic [27:0] excess_26;
  log_t log_delay_29, log_delay_30, log_excess_30, stored_29, log_rtt_30, log_packet_30;
  exponent_t exponent_31, log_interval_31;
  share_t share_34, share_35, cut_38, keep_39;
  logic ack_39;

  // The logarithm of each flow's last round trip.
  weft_nic_table #(log_t, FlowBits) u_round_trips (
      .clk_i,
      .write_i      (at_i[30] && mine_i),
      .write_index_i(index_30),
      .write_data_i (log_rtt_30),
      .read_i       (at_i[27]),
      .read_index_i (index_i),
      .read_data_o  (stored_29)
  );

  weft_nic_log #(28) u_log_delay (
      .clk_i,
      .at_i(at_i[25+:4]),
      .value_i(delay_i),
      .log_o(log_delay_29)
  );
  weft_nic_log #(28) u_log_excess (
      .clk_i,
      .at_i(at_i[26+:4]),
      .value_i(excess_26),
      .log_o(log_excess_30)
  );
  weft_nic_exp #(17) u_share (
      .clk_i,
      .at_i(at_i[31+:3]),
      .exponent_i(exponent_31),
      .power_o(share_34)
  );
  weft_nic_multiplier #(17, 16, 16) u_cut (
      .clk_i,
      .at_i(at_i[35+:3]),
      .a_i(share_35),
      .b_i(constants_i.beta),
      .product_o(cut_38)
  );
  weft_nic_carry #(logic [FlowBits-1:0], 28, 30) u_index (
      .*,
      .data_i(index_i),
      .data_o(index_30)
  );
  weft_nic_carry #(logic, 32, 39) u_ack (
      .*,
      .data_i(ack_i),
      .data_o(ack_39)
  );
  weft_nic_carry #(exponent_t, 31, 60) u_interval (
      .*,
      .data_i(log_interval_31),
      .data_o(log_interval_o)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) begin
      late_o    <= delay_i > constants_i.target;
      early_o   <= delay_i < constants_i.target;
      excess_26 <= delay_i - constants_i.target;
    end
    if (at_i[29]) begin
      log_delay_30  <= log_delay_29;
      log_packet_30 <= log_packet_i;
      if (opens_i) log_rtt_30 <= '0;
      else log_rtt_30 <= ack_i ? log_delay_29 : stored_29;
    end
    if (at_i[30]) begin
      log_interval_31 <= log_ratio(log_rtt_30, log_packet_30, 42);
      exponent_31 <= log_ratio(log_excess_30, log_delay_30, 16);
    end
    if (at_i[34]) share_35 <= at_most_whole(32'(share_34));
    if (at_i[38]) keep_39 <= Whole - cut_38;
    if (at_i[39]) begin
      keep_o <= ack_39 && keep_39 > 17'(constants_i.keep) ? keep_39 : 17'(constants_i.keep);
    end
  end
endmodule
