// lg(value_i): the base-2 logarithm with 10 bits of fraction, and 0 for 0.
//
// Timing: the result comes 4 cycles after the value. Bit n of at_i is set n cycles after it.
module weft_nic_log
  import weft_nic_pkg::*;
#(
    parameter int unsigned Width = 32  // at most 64
) (
    input  logic             clk_i,
    input  logic [      3:0] at_i,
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

  // The value is normalized in two steps: to its highest byte that is not 0, then to that byte's
  // highest bit. Each step keeps the 10 bits below, and puts the place above them.
  localparam int unsigned Bytes = (Width + 7) / 8;

  function automatic logic [20:0] by_byte(logic [8*Bytes+9:0] padded);
    logic [20:0] normal = {3'd0, padded[17:0]};
    for (int unsigned place = 1; place < Bytes; place++) begin
      if (padded[8*place+10+:8] != '0) normal = {3'(place), padded[8*place+:18]};
    end
    return normal;
  endfunction

  function automatic log_t by_bit(logic [20:0] normal);
    logic [2:0] top = 3'(highest(32'(normal[17:10])));
    return {normal[20:18], top, 10'(normal[17:0] >> top)};
  endfunction

  logic [20:0] normal_1;
  log_t normal_2;
  logic [5:0] top_3;
  logic [9:0] fraction_3;

  always_ff @(posedge clk_i) if (at_i[0]) normal_1 <= by_byte({(8 * Bytes)'(value_i), 10'b0});
  always_ff @(posedge clk_i) if (at_i[1]) normal_2 <= by_bit(normal_1);
  always_ff @(posedge clk_i) begin
    if (at_i[2]) begin
      top_3      <= normal_2[15:10];
      fraction_3 <= Fractions[normal_2[9:0]];
    end
  end
  always_ff @(posedge clk_i) if (at_i[3]) log_o <= {top_3, fraction_3};
endmodule
