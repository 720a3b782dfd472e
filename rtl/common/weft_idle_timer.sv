// Says when none of the previous Cycles cycles was busy. A cycle is busy if work is offered or a
// part holds some.
//
// Contract: after Cycles-1 cycles that were not busy, no part holds work. That lets holding_i be
//   registered before it is gathered.
module weft_idle_timer #(
    parameter int unsigned Cycles = 16,  // at least 3
    parameter int unsigned Parts  = 1
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             offered_i,
    input  logic [Parts-1:0] holding_i,
    output logic             idle_o
);
  localparam int unsigned QuietBits = $clog2(Cycles);

  logic [Parts:0] busy_q;
  // The run of cycles that were not busy and ends two cycles ago.
  logic [QuietBits-1:0] quiet_q;
  logic long_enough;

  assign long_enough = quiet_q == QuietBits'(Cycles - 2);

  always_ff @(posedge clk_i) begin
    busy_q <= rst_i ? '1 : {holding_i, offered_i};
    if (busy_q != '0) quiet_q <= '0;
    else if (!long_enough) quiet_q <= quiet_q + 1'b1;
    idle_o <= !rst_i && !offered_i && busy_q == '0 && long_enough;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && idle_o) idle_only_when_empty : assert (holding_i == '0);
  end
`endif
endmodule
