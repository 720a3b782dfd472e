// The product of two operands as they were last loaded: one DSP, with its input registers.
module weft_nic_product (
    input  logic        clk_i,
    input  logic        load_i,
    input  logic [17:0] a_i,
    input  logic [17:0] b_i,
    output logic [35:0] product_o
);
  logic [17:0] a_q, b_q;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      a_q <= a_i;
      b_q <= b_i;
    end
  end

  assign product_o = a_q * b_q;
endmodule
