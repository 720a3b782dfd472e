// Runs the matcher's phases, each a search and its end, until no row is free. If none is as it
// starts, it is done in that cycle.
module weft_ocs_phases (
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    output logic done_o,

    input logic picking_i,
    input logic rows_free_i,
    input logic walking_i,

    output logic begin_o,      // in the cycle before a phase
    output logic searching_o,
    output logic settled_o     // in a search's last cycle
);
  logic [6:1] in_flight_q;
  logic ending_q, drained_q, rows_free_q, ends;

  // A claim is settled, and a winner is on its way, as long after its pick as a scan acts.
  assign ends    = start_i || (ending_q && drained_q && !walking_i);
  assign done_o  = ends && !rows_free_q;
  assign begin_o = ends && rows_free_q;

  always_ff @(posedge clk_i) begin
    in_flight_q <= {in_flight_q[5:1], picking_i};
    rows_free_q <= rows_free_i;
    drained_q   <= ending_q && !picking_i && in_flight_q[5:1] == '0;

    if (rst_i) begin
      {searching_o, settled_o, ending_q} <= '0;
    end else begin
      settled_o   <= searching_o && !settled_o && !picking_i && in_flight_q == '0;
      searching_o <= begin_o || (searching_o && !settled_o);
      ending_q    <= settled_o || (ending_q && !ends);
    end
  end
endmodule
