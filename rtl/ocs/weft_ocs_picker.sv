// Picks a free row or a dirty column in each cycle, and steers the level so that few columns are
// near. Rows go first.
//
// Timing: the outputs are stage 1. Rows and columns that are given can be picked in the next cycle.
module weft_ocs_picker #(
    parameter int unsigned Ports      = 4,
    parameter int unsigned DemandBits = 8
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,     // before a matrix
    input logic searching_i,

    input logic [Ports-1:0] rows_i,     // to be picked once each
    input logic [Ports-1:0] columns_i,  // likewise, unless it was in the last cycle
    input logic [Ports-1:0] near_i,     // a cycle after the labels that it comes from

    output logic                  picking_o,       // in this cycle
    output logic                  row_valid_o,
    output logic [     Ports-1:0] row_o,
    output logic                  column_valid_o,
    output logic [     Ports-1:0] column_o,
    output logic [DemandBits-1:0] near_bits_o
);
  logic [Ports-1:0] rows_q, dirty_q, near_q, nearest, row, column, nearest_q;
  logic columns_turn, far_q, raise_q, lower_q;
  logic [2*DemandBits-1:0] level_q;  // a thermometer

  assign nearest = dirty_q & near_q;
  assign columns_turn = rows_q == '0;
  assign row = rows_q & -rows_q;
  assign column = !columns_turn ? '0 : nearest != '0 ? nearest & -nearest : dirty_q & -dirty_q;
  assign picking_o = rows_q != '0 || dirty_q != '0;

  for (genvar position = 0; position < DemandBits; position++) begin : g_near_bit
    assign near_bits_o[position] = level_q[2*position+1];
  end

  always_ff @(posedge clk_i) begin
    near_q         <= near_i;
    rows_q         <= rst_i ? '0 : (rows_q | rows_i) & ~row;
    dirty_q        <= rst_i || clear_i ? '0 : (dirty_q | (columns_i & ~column_o)) & ~column;
    row_o          <= row;
    column_o       <= column;
    row_valid_o    <= !rst_i && rows_q != '0;
    column_valid_o <= !rst_i && columns_turn && dirty_q != '0 && !clear_i;

    nearest_q      <= nearest;
    far_q          <= searching_i && nearest == '0;
    raise_q        <= !rst_i && column_valid_o && far_q;
    lower_q        <= column_valid_o && (nearest_q & ~column_o) != '0;
    if (clear_i) level_q <= '0;
    else if (raise_q) level_q <= {level_q[2*DemandBits-2:0], 1'b1};
    else if (lower_q) level_q <= level_q >> 1;
  end
endmodule
