// Counts each line's untouched entries, and marks the lines whose count is the degree.
//
// Timing: a row that is counted in cycle n shows in the counts from n+4. The critical lines follow
//   counts and degree by one cycle, and any_critical_o by two.
module weft_ocs_lines #(
    parameter  int unsigned Ports     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Ports),
    localparam int unsigned CountBits = $clog2(Ports + 1)
) (
    input logic clk_i,
    input logic clear_i,

    input logic                 count_i,
    input logic [IndexBits-1:0] row_i,
    input logic [    Ports-1:0] nonzero_i,

    input logic             touch_i,
    input logic [Ports-1:0] touched_rows_i,
    input logic [Ports-1:0] touched_columns_i,

    input  logic [CountBits-1:0] degree_i,
    output logic [    Ports-1:0] critical_rows_o,
    output logic [    Ports-1:0] critical_columns_o,
    output logic                 any_critical_o
);
  // A row's entries are added up by bytes, then words, then all together.
  localparam int unsigned Words = (Ports + 31) / 32;

  logic [4*Words-1:0][7:0] bytes;
  logic [4*Words-1:0][3:0] byte_sums_q;
  logic [  Words-1:0][5:0] word_sums_q;
  logic [CountBits-1:0] sum, row_change_q;
  logic [1:0][IndexBits-1:0] rows_q;
  logic [1:0] counting_q;
  logic [Ports-1:0] counted_row_q;

  assign bytes = (32 * Words)'(nonzero_i);

  always_comb begin
    sum = '0;
    for (int unsigned word = 0; word < Words; word++) sum += CountBits'(word_sums_q[word]);
  end

  always_ff @(posedge clk_i) begin
    for (int unsigned i = 0; i < 4 * Words; i++) byte_sums_q[i] <= 4'($countones(bytes[i]));
    for (int unsigned i = 0; i < Words; i++) begin
      word_sums_q[i] <= (6'(byte_sums_q[4*i]) + 6'(byte_sums_q[4*i+1]))
                      + (6'(byte_sums_q[4*i+2]) + 6'(byte_sums_q[4*i+3]));
    end
    row_change_q   <= counting_q[1] ? sum : '1;
    rows_q         <= {rows_q[0], row_i};
    counting_q     <= clear_i ? '0 : {counting_q[0], count_i};
    counted_row_q  <= counting_q[1] && !clear_i ? Ports'(1) << rows_q[1] : '0;
    any_critical_o <= (critical_rows_o | critical_columns_o) != '0;
  end

  for (genvar port = 0; port < Ports; port++) begin : g_port
    logic [CountBits-1:0] row_count_q, column_count_q;

    always_ff @(posedge clk_i) begin
      if (clear_i) row_count_q <= '0;
      else if (counted_row_q[port] || (touch_i && touched_rows_i[port])) begin
        row_count_q <= row_count_q + row_change_q;
      end

      if (clear_i) column_count_q <= '0;
      else if (touch_i ? touched_columns_i[port] : count_i && nonzero_i[port]) begin
        column_count_q <= column_count_q + (touch_i ? '1 : CountBits'(1));
      end

      critical_rows_o[port]    <= row_count_q == degree_i;
      critical_columns_o[port] <= column_count_q == degree_i;
    end
  end
endmodule
