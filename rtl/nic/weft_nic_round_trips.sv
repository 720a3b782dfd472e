// Each flow's last round trip, by which a window below one packet is paced.
//
// Timing: the stage of each port is beside it.
module weft_nic_round_trips
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic    clk_i,
    input logic    rst_i,
    input stages_t at_i,

    input  logic      [FlowBits-1:0] index_i,        // 25 to 28, as is the next
    input  logic      [        27:0] delay_i,
    input  log_t                     log_packet_i,   // 29 to 32, as are the next three
    input  logic                     opens_i,
    input  logic                     ack_i,
    output log_t                     log_delay_o,
    output exponent_t                log_interval_o  // 60: lg(rtt) - lg(P) + 42 * 1024
);
  logic [FlowBits-1:0] index_30;
  log_t stored_29, log_rtt_30;
  exponent_t log_interval_31;

  weft_nic_table #(log_t, FlowBits) u_logs (
      .clk_i,
      .write_i      (at_i[30]),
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
      .log_o(log_delay_o)
  );
  weft_nic_carry #(logic [FlowBits-1:0], 28, 30) u_index (
      .*,
      .data_i(index_i),
      .data_o(index_30)
  );
  weft_nic_carry #(exponent_t, 31, 60) u_interval (
      .*,
      .data_i(log_interval_31),
      .data_o(log_interval_o)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[29]) log_rtt_30 <= opens_i ? '0 : ack_i ? log_delay_o : stored_29;
    if (at_i[30]) log_interval_31 <= log_ratio(log_rtt_30, log_packet_i, 42);
  end
endmodule
