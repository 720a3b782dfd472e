// Knows which flows are queued, and wakes one that is not when a message finds it backlogged.
//
// A flow is queued while two bits differ: one that flips here when it is woken, and one that a
// visit makes equal when it releases the flow. So each RAM has one writer.
//
// Timing: backlogged_i comes in m - 2 for a message in m, whose other inputs hold from m to m + 3.
module weft_nic_waker
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic                 clearing_i,
    input logic  [FlowBits-1:0] clear_index_i,
    input time_t                now_i,

    input logic                  backlogged_i,
    input logic   [FlowBits-1:0] index_i,
    input level_t                level_i,
    input logic   [        29:0] burst_time_i,

    input logic                release_i,
    input logic [FlowBits-1:0] release_flow_i,
    input logic                release_bit_i,

    // From m + 3: for one cycle, and until the move is made.
    output logic                  woken_o,
    output logic                  woken_bit_o,
    output time_t                 floor_o,
    output logic                  move_o,
    input  logic                  moved_i,
    output logic   [FlowBits-1:0] move_flow_o,
    output level_t                move_level_o
);
  // However slow a flow is, its first packet is overdue after 4 ms.
  localparam level_t HighestLevel = 5'd14;

  // Bit n is set in m - 1 + n.
  logic [3:0] backlogged_q;
  logic woken_bit, released_bit, wakes;

  weft_nic_table #(logic, FlowBits) u_woken (
      .clk_i,
      .write_i      (clearing_i || woken_o),
      .write_index_i(clearing_i ? clear_index_i : move_flow_o),
      .write_data_i (!clearing_i && woken_bit_o),
      .read_i       (backlogged_q[1]),
      .read_index_i (index_i),
      .read_data_o  (woken_bit)
  );

  weft_nic_table #(logic, FlowBits) u_released (
      .clk_i,
      .write_i      (clearing_i || release_i),
      .write_index_i(clearing_i ? clear_index_i : release_flow_i),
      .write_data_i (!clearing_i && release_bit_i),
      .read_i       (backlogged_q[1]),
      .read_index_i (index_i),
      .read_data_o  (released_bit)
  );

  assign wakes = backlogged_q[3] && woken_bit == released_bit;

  always_ff @(posedge clk_i) begin
    if (backlogged_q[3]) begin
      woken_bit_o  <= !woken_bit;
      floor_o      <= now_i - time_t'(burst_time_i);
      move_flow_o  <= index_i;
      move_level_o <= level_i > HighestLevel ? HighestLevel : level_i;
    end
    backlogged_q <= rst_i ? '0 : {backlogged_q[2:0], backlogged_i};
    woken_o      <= !rst_i && wakes;
    move_o       <= !rst_i && (wakes || (move_o && !moved_i));
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && backlogged_q[3]) last_one_has_moved : assert (!move_o);
  end
`endif
endmodule
