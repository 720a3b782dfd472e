// The write buffer's 4 nodes, taken and given back in any order.
module weft_formal_mmu_axi_links (
    input logic       clk_i,
    input logic       takes_i,
    input logic       gives_i,
    input logic [1:0] given_i,
    input logic       follows_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic [3:0] used_q;
  logic [3:0][1:0] after_q;
  logic [1:0] head_o, next_o, newest_q, wanted_q;
  logic ready_o, room_o, take_i, give_i, follow_i, followed_q, gave_q;

  assign take_i   = takes_i && ready_o && room_o;
  assign give_i   = gives_i && used_q[given_i];
  assign follow_i = follows_i && give_i && given_i != newest_q;

  weft_mmu_axi_links #(
      .NodeBits(2)
  ) dut (
      .*,
      .corrupt_o()
  );

  always_ff @(posedge clk_i) begin
    if (take_i) {used_q[head_o], after_q[newest_q], newest_q} <= {1'b1, head_o, head_o};
    if (give_i) used_q[given_i] <= 1'b0;
    if (follow_i) {followed_q, wanted_q} <= {1'b1, after_q[given_i]};
    gave_q <= give_i;
    if (rst_i) {used_q, newest_q, followed_q, gave_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (room_o) hands_out_only_what_is_free : assert (!used_q[head_o]);
      if (ready_o && !gave_q) loses_no_node : assert (room_o || used_q == '1);
      if (followed_q) links_what_was_taken_in_a_row : assert (next_o == wanted_q);
      refills_out_of_order : cover (used_q == '1 && follow_i && after_q[given_i] == given_i - 1'b1);
    end
  end
endmodule
