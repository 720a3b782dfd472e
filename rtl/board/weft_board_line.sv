// The line behind the NIC: it takes a grant when it is free, and is then busy for that flow's cost.
// A cost is whole cycles and parts, of which parts_i make a cycle, so nothing is rounded.
//
// Timing: flow_i and taken_i hold from begin_i to pass_i, which is at least 5 cycles later.
//   free_o is right from 2 cycles after load_i or pass_i.
module weft_board_line
  import weft_board_pkg::*;
#(
    localparam int unsigned RowBits = $clog2(LineRows)
) (
    input logic                clk_i,
    input logic                write_i,
    input logic  [RowBits+1:0] word_i,
    input word_t               data_i,

    input logic          load_i,
    input stamp_t        busy_cycles_i,
    input logic   [63:0] busy_parts_i,
    input logic   [63:0] parts_i,

    input  logic               begin_i,  // a cycle of the block begins
    input  logic [RowBits-1:0] flow_i,
    input  logic               taken_i,
    input  logic               pass_i,
    output logic               free_o
);
  logic [ 3:0] after_q;
  logic [47:0] unused;
  logic changed_q, short_q;
  stamp_t cost_cycles, cost_cycles_q, cycles_q;
  logic [63:0] cost_parts, cost_parts_q, sum_q, over_q, parts_q;

  weft_board_rows #(
      .Rows(LineRows)
  ) u_costs (
      .clk_i,
      .write_i,
      .word_i,
      .data_i,
      .read_i(begin_i),
      .row_i (flow_i),
      .row_o ({unused, cost_cycles, cost_parts})
  );

  always_ff @(posedge clk_i) begin
    after_q   <= {after_q[2:0], begin_i && taken_i};
    changed_q <= load_i || pass_i;
    if (after_q[0]) {cost_cycles_q, cost_parts_q} <= {cost_cycles, cost_parts};
    if (after_q[1]) sum_q <= parts_q + cost_parts_q;
    if (after_q[2]) {short_q, over_q} <= 65'(sum_q) - 65'(parts_i);

    if (load_i) begin
      cycles_q <= busy_cycles_i;
      parts_q  <= busy_parts_i;
    end else if (after_q[3]) begin
      cycles_q <= cost_cycles_q + stamp_t'(!short_q);
      parts_q  <= short_q ? sum_q : over_q;
    end else if (pass_i) begin
      if (cycles_q == '0) parts_q <= '0;
      else cycles_q <= cycles_q - 1'b1;
    end
    if (changed_q) free_o <= cycles_q == '0;
  end
endmodule
