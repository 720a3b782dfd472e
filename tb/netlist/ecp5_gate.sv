// The ECP5's clock gate, as late as weft_board_stepper allows it to be.
module DCCA (
    input  logic CLKI,
    input  logic CE,
    output logic CLKO
);
  logic [2:0] open_q;

  always_ff @(negedge CLKI) open_q <= {open_q[1:0], CE};

  assign CLKO = CLKI && open_q[2];
endmodule
