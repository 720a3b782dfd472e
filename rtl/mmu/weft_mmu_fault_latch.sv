// Keeps the first fault until it is cleared. Of several in one cycle, the lowest station's wins,
// or with InTurn the next after the one that won last.
module weft_mmu_fault_latch
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Stations    = 2,
    parameter  bit          InTurn      = 1'b0,
    localparam int unsigned StationBits = weft_pkg::index_bits(Stations)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic   [Stations-1:0] reported_i,
    input  fault_t                reports_i [Stations],
    input  logic                  clear_i,
    output logic   [Stations-1:0] taken_o,

    output logic                     valid_o,
    output logic   [StationBits-1:0] station_o,
    output fault_t                   fault_o
);
  logic [Stations-1:0] later, lowest;
  logic [StationBits-1:0] first;

  assign later = InTurn ? reported_i & (~Stations'(1) << station_o) : '0;

  weft_lowest #(
      .Width(Stations)
  ) u_first (
      .bits_i   (later != '0 ? later : reported_i),
      .one_hot_o(lowest),
      .index_o  (first)
  );

  assign taken_o = !valid_o || clear_i ? lowest : '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      valid_o   <= 1'b0;
      station_o <= '0;
      fault_o   <= '0;
    end else if (!valid_o || clear_i) begin
      valid_o <= reported_i != '0;
      if (reported_i != '0) begin
        station_o <= first;
        fault_o   <= reports_i[first];
      end
    end
  end
endmodule
