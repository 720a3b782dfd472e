// Counts nanoseconds, with no drift, on a clock whose period is Numerator / Denominator ns.
module weft_nic_corundum_time #(
    parameter int unsigned Numerator   = 4,
    parameter int unsigned Denominator = 1
) (
    input  logic        clk_i,
    input  logic        rst_i,
    output logic [31:0] time_o
);
  localparam int unsigned FractionBits = $clog2(Denominator) + 1;
  localparam logic [FractionBits-1:0] Step = FractionBits'(Numerator % Denominator);
  localparam logic [FractionBits-1:0] Whole = FractionBits'(Denominator);

  logic [FractionBits-1:0] fraction_q;
  logic carries, carried_q;

  assign carries = fraction_q >= Whole - Step;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      fraction_q <= '0;
      carried_q  <= 1'b0;
      time_o     <= '0;
    end else begin
      fraction_q <= fraction_q + (carries ? Step - Whole : Step);
      carried_q  <= carries;
      time_o     <= time_o + Numerator / Denominator + 32'(carried_q);
    end
  end
endmodule
