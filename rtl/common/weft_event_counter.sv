// Counts events from several sources, and shows the total at the last capture. It wraps.
//
// Timing: a capture in cycle c takes the events before c, and shows from c+3. After a clear in
//   cycle c, events count from c.
module weft_event_counter #(
    parameter int unsigned Sources = 1,
    parameter int unsigned Width   = 48
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic [Sources-1:0] events_i,
    input  logic               capture_i,
    input  logic               clear_i,
    output logic [  Width-1:0] captured_o
);
  localparam int unsigned StepBits = $clog2(Sources + 1);

  logic [Sources-1:0] events_q;
  logic [StepBits-1:0] step_q;
  logic [Width-1:0] total_q;
  logic [1:0] capture_q, clear_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      events_q   <= '0;
      step_q     <= '0;
      total_q    <= '0;
      captured_o <= '0;
      capture_q  <= '0;
      clear_q    <= '0;
    end else begin
      events_q  <= events_i;
      step_q    <= StepBits'($countones(events_q));
      capture_q <= {capture_q[0], capture_i};
      clear_q   <= {clear_q[0], clear_i};
      total_q   <= clear_q[1] ? Width'(step_q) : total_q + Width'(step_q);
      if (capture_q[1]) captured_o <= total_q;
    end
  end
endmodule
