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

  // The value is normalized in two steps: to its highest byte that is not 0, then to that byte's
  // highest bit. Each step keeps the 10 bits below.
  localparam int unsigned Bytes = (Width + 7) / 8;

  logic [8*Bytes+9:0] padded;
  logic [17:0] leading, leading_1;
  logic [2:0] top_byte, top_byte_1, top_bit;
  logic [5:0] top_2, top_3;
  logic [9:0] mantissa_2, fraction_3;

  assign padded = {(8 * Bytes)'(value_i), 10'b0};

  always_comb begin
    top_byte = '0;
    leading  = padded[17:0];
    for (int unsigned place = 1; place < Bytes; place++) begin
      if (padded[8*place+10+:8] != '0) begin
        top_byte = 3'(place);
        leading  = padded[8*place+:18];
      end
    end
  end

  weft_nic_highest #(8, 3) u_top_bit (
      .bits_i (leading_1[17:10]),
      .index_o(top_bit)
  );

  always_ff @(posedge clk_i) begin
    top_byte_1 <= top_byte;
    leading_1  <= leading;
    top_2      <= {top_byte_1, top_bit};
    mantissa_2 <= 10'(leading_1 >> top_bit);
    top_3      <= top_2;
    fraction_3 <= fractions[mantissa_2];
    log_o      <= {top_3, fraction_3};
  end
endmodule
