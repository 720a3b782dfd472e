// lg(value_i): the base-2 logarithm with 10 bits of fraction, and 0 for 0.
//
// Timing: the result comes 4 cycles after the value.
module weft_nic_log
  import weft_nic_pkg::*;
#(
    parameter int unsigned Width = 32  // at most 64
) (
    input  logic             clk_i,
    input  logic [Width-1:0] value_i,
    output log_t             log_o
);
  typedef logic [1023:0][9:0] table_t;

  function automatic table_t make_table();
    table_t entries;
    for (int entry = 0; entry < 1024; entry++) begin
      entries[entry] = 10'($rtoi(1024.0 * $ln(1.0 + entry / 1024.0) / $ln(2.0) + 0.5));
    end
    return entries;
  endfunction

  localparam table_t Fractions = make_table();

  logic [9:0] fractions[1024];
  initial begin
    for (int entry = 0; entry < 1024; entry++) fractions[entry] = Fractions[entry];
  end

  logic [5:0] top, top_1, top_2, top_3;
  logic [Width-1:0] value_1;
  logic [9:0] mantissa_2, fraction_3;

  weft_nic_highest #(
      .Width    (Width),
      .IndexBits(6)
  ) u_top (
      .bits_i (value_i),
      .index_o(top)
  );

  always_ff @(posedge clk_i) begin
    top_1      <= top;
    value_1    <= value_i;
    top_2      <= top_1;
    mantissa_2 <= 10'({value_1, 10'b0} >> top_1);
    top_3      <= top_2;
    fraction_3 <= fractions[mantissa_2];
    log_o      <= {top_3, fraction_3};
  end
endmodule
