// exN(exponent_i), for N = Width: 2 to a power with 10 bits of fraction. It saturates.
//
// Timing: the result comes 3 cycles after the exponent. Bit n of at_i is set n cycles after it.
module weft_nic_exp
  import weft_nic_pkg::*;
#(
    parameter int unsigned Width = 36  // at most 64
) (
    input  logic                  clk_i,
    input  logic      [      2:0] at_i,
    input  exponent_t             exponent_i,
    output logic      [Width-1:0] power_o
);
  localparam int unsigned ShiftBits = $clog2(Width);

  // Without the leading one.
  typedef logic [1023:0][10:0] table_t;

  function automatic table_t make_table();
    table_t entries;
    for (int entry = 0; entry < 1024; entry++) begin
      entries[entry] = 11'($rtoi(2048.0 * $pow(2.0, entry / 1024.0) + 0.5));
    end
    return entries;
  endfunction

  localparam table_t Mantissas = make_table();

  logic [10:0] mantissa_1, mantissa_2;
  logic [8:0] whole_1;
  logic [ShiftBits-1:0] shift_2;
  logic negative_2, too_large_2;

  always_ff @(posedge clk_i) begin
    if (at_i[0]) begin
      mantissa_1 <= Mantissas[exponent_i[9:0]];
      whole_1    <= exponent_i[18:10];
    end
    if (at_i[1]) begin
      mantissa_2  <= mantissa_1;
      shift_2     <= whole_1[ShiftBits-1:0];
      negative_2  <= whole_1[8];
      too_large_2 <= whole_1[7:0] >= 8'(Width);
    end
    if (at_i[2]) begin
      if (negative_2) power_o <= '0;
      else if (too_large_2) power_o <= '1;
      else power_o <= Width'(((Width + 11)'({1'b1, mantissa_2}) << shift_2) >> 11);
    end
  end
endmodule
