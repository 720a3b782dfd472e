// Stands between a block and three pins, so that place and route times the block alone: every
// input comes from a register, every output goes to one, and none can be optimised away.
module weft_harness #(
    parameter int unsigned InputBits  = 2,
    parameter int unsigned OutputBits = 2
) (
    input  logic                  clk_i,
    input  logic                  serial_i,
    output logic                  serial_o,
    output logic [ InputBits-1:0] to_block_o,
    input  logic [OutputBits-1:0] from_block_i
);
  logic [OutputBits-1:0] outputs_q, signature_q;

  always_ff @(posedge clk_i) begin
    to_block_o  <= InputBits'({to_block_o, serial_i});
    outputs_q   <= from_block_i;
    signature_q <= (signature_q << 1) ^ outputs_q;
  end

  assign serial_o = signature_q[OutputBits-1];
endmodule
