// (a_i * b_i) >> Shift, unsigned and cut to Width bits, from 18-bit products that each fit a DSP.
//
// Timing: the result comes Cycles cycles after the operands. Bit n of at_i is set n cycles after
//   them.
module weft_nic_multiplier #(
    parameter int unsigned WidthA = 18,
    parameter int unsigned WidthB = 18,
    parameter int unsigned Shift  = 0,
    parameter int unsigned Width  = WidthA + WidthB - Shift,
    parameter int unsigned Cycles = 3                         // 2 or 3
) (
    input  logic              clk_i,
    input  logic [Cycles-1:0] at_i,
    input  logic [WidthA-1:0] a_i,
    input  logic [WidthB-1:0] b_i,
    output logic [ Width-1:0] product_o
);
  localparam int unsigned Digit = 18;
  localparam int unsigned DigitsA = (WidthA + Digit - 1) / Digit;
  localparam int unsigned DigitsB = (WidthB + Digit - 1) / Digit;
  typedef logic [WidthA+WidthB-1:0] product_t;

  // Synthesis cannot see inside a DSP that the bits above these are 0.
  function automatic logic [2*Digit-1:0] used_bits(int unsigned part);
    int unsigned from_a = WidthA - Digit * (part % DigitsA);
    int unsigned from_b = WidthB - Digit * (part / DigitsA);
    return ~({2 * Digit{1'b1}} << ((from_a < Digit ? from_a : Digit) + (from_b < Digit ? from_b : Digit)));
  endfunction

  logic [DigitsA-1:0][Digit-1:0] a;
  logic [DigitsB-1:0][Digit-1:0] b;
  logic [2*Digit-1:0] parts_q[DigitsA*DigitsB];

  assign a = (DigitsA * Digit)'(a_i);
  assign b = (DigitsB * Digit)'(b_i);

  for (genvar part = 0; part < DigitsA * DigitsB; part++) begin : g_part
    localparam logic [2*Digit-1:0] Used = used_bits(part);
    logic [2*Digit-1:0] product;

    if (Cycles == 3) begin : g_registered
      weft_nic_product u_product (
          .clk_i,
          .load_i(at_i[0]),
          .a_i(a[part%DigitsA]),
          .b_i(b[part/DigitsA]),
          .product_o(product)
      );
    end else begin : g_direct
      assign product = a[part%DigitsA] * b[part/DigitsA];
    end

    always_ff @(posedge clk_i) begin
      if (at_i[Cycles-2]) parts_q[part] <= product & Used;
    end
  end

  always_ff @(posedge clk_i) begin
    if (at_i[Cycles-1]) begin
      automatic product_t sum = '0;
      for (int unsigned part = 0; part < DigitsA * DigitsB; part++) begin
        sum += product_t'(parts_q[part]) << (Digit * (part % DigitsA + part / DigitsA));
      end
      product_o <= Width'(sum >> Shift);
    end
  end
endmodule
