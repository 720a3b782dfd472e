// Gives a block the counted edges of one run. A cycle of the block takes ten of the board's clock,
// and more while it is recorded. At full speed it takes one.
//
// This is what makes the crossings to and from the block's clock safe. Inputs have settled for three
// periods before the gate can pass an edge, and hold for one after the last that it can pass.
// Outputs are sampled three periods after that.
module weft_board_stepper
  import weft_board_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input logic        start_i,
    input logic [20:0] cycles_i,
    input logic        full_speed_i,  // holds during the run
    input logic        wait_i,        // the recorder is busy
    input logic        stop_i,        // counts only once it is not

    output logic   begin_o,   // the inputs of a cycle are in place
    output logic   edge_o,    // the gate is to be open in the next cycle
    output logic   pass_o,    // the block has had its edge
    output logic   sample_o,  // its outputs have settled
    output stamp_t now_o,
    output logic   done_o
);
  localparam int unsigned Begin = 0, Edge = 1, Pass = 5, Sample = 7, Decide = 9;

  logic [Decide:0] phase_q;
  logic [20:0] left_q;
  logic ended_q;

  assign begin_o  = phase_q[Begin];
  assign edge_o   = phase_q[Edge];
  assign pass_o   = phase_q[Pass];
  assign sample_o = phase_q[Sample];

  always_ff @(posedge clk_i) begin
    phase_q <= phase_q << 1;
    done_o  <= 1'b0;
    if (edge_o) begin
      left_q <= left_q - 1'b1;
      if (full_speed_i && left_q != 21'd1) phase_q[Edge+1:Edge] <= 2'b01;
    end
    if (pass_o) now_o <= now_o + 1'b1;
    if (sample_o) ended_q <= left_q == '0;
    if (phase_q[Decide]) begin
      if (wait_i) phase_q[Decide] <= 1'b1;
      else if (ended_q || stop_i) done_o <= 1'b1;
      else phase_q[Begin] <= 1'b1;
    end
    // A run first samples the outputs as they stand.
    if (start_i) begin
      phase_q[Pass+1] <= 1'b1;
      left_q          <= cycles_i;
      now_o           <= '0;
    end
    if (rst_i) phase_q <= '0;
  end
endmodule
