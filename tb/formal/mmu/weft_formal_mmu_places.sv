// weft_mmu_places never hands out a place that is in use, and has room while one is free.
module weft_formal_mmu_places #(
    parameter  int unsigned Places    = 3,
    localparam int unsigned PlaceBits = weft_pkg::index_bits(Places)
) (
    input logic clk_i,
    reset_i,
    take_i,
    give_i,
    input logic [PlaceBits-1:0] give_place_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic room_o, named_q, was_full_q;
  logic [PlaceBits-1:0] taken_o;
  logic [2**PlaceBits-1:0] in_use_q;

  weft_mmu_places #(Places) dut (
      .corrupt_o(),
      .*
  );

  always_ff @(posedge clk_i) begin
    named_q    <= !rst_i && take_i;
    was_full_q <= !rst_i && (was_full_q || $countones(in_use_q) == Places);
    if (give_i) in_use_q[give_place_i] <= 1'b0;
    if (named_q) in_use_q[taken_o] <= 1'b1;
    if (rst_i) in_use_q <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (take_i) assume (room_o);
      if (give_i) assume (in_use_q[give_place_i]);
      if (named_q) place_is_free : assert (taken_o < Places && !in_use_q[taken_o]);
      none_leaks : assert (room_o == ($countones(in_use_q) + named_q < Places));
      uses_a_place_again : cover (was_full_q && named_q);
    end
  end
endmodule
