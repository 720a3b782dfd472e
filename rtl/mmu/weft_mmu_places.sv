// Hands out a station's parking places, with no list to set up after reset.
//
// Timing: a place taken in cycle n is named in n+1. One given back in n can be taken in n+1.
module weft_mmu_places #(
    parameter  int unsigned Places    = 4,
    parameter int unsigned Parity = 0,
    localparam int unsigned PlaceBits = weft_pkg::index_bits(Places)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    output logic                 room_o,
    input  logic                 take_i,
    output logic [PlaceBits-1:0] taken_o,
    input  logic                 give_i,
    input  logic [PlaceBits-1:0] give_place_i,
    output logic                 corrupt_o
);
  logic take_q, full, any_returned, unused_empty;
  logic [PlaceBits+Parity-1:0] returned_word;
  logic [PlaceBits-1:0] returned, never_used_q;

  weft_occupancy #(
      .Places(Places)
  ) u_occupancy (
      .clk_i,
      .rst_i,
      .take_i,
      .give_i,
      .empty_o(unused_empty),
      .full_o (full)
  );

  weft_fifo #(
      .Width(PlaceBits + Parity),
      .Depth(Places)
  ) u_returned (
      .clk_i,
      .rst_i,
      .push_i (give_i),
      .data_i ((PlaceBits + Parity)'({^give_place_i, give_place_i})),
      .valid_o(any_returned),
      .ready_i(take_q),
      .data_o (returned_word)
  );

  assign returned = PlaceBits'(returned_word);
  assign corrupt_o = Parity != 0 && any_returned && ^returned_word;
  assign room_o = !full;
  assign taken_o = any_returned ? returned : never_used_q;

  always_ff @(posedge clk_i) begin
    take_q <= !rst_i && take_i;
    if (rst_i) never_used_q <= '0;
    else if (take_q && !any_returned) never_used_q <= never_used_q + 1'b1;
  end
endmodule
