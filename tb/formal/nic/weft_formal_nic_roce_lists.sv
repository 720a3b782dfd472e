// Two of weft_nic_roce's lists, which take their nodes from one pool: each list keeps its order, and
// no node is handed out twice or lost.
module weft_formal_nic_roce_lists (
    input logic clk_i,
    input logic pick_i,
    input logic which_i,
    input logic pushes_i,
    input logic pops_i,
    input logic node_i
);
  localparam int unsigned Nodes = 3;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic [2:0] at_q, held;
  logic [1:0][4:0] lists_q;
  logic [4:0] next_o;
  logic [3:0] used_q;
  logic [1:0] index_i, first_index_o;
  logic which_q, has_free, any_o, several_o, first_o, push_i, pop_i, was_full_q;

  assign push_i = at_q[2] && pushes_i && has_free;
  assign pop_i  = at_q[2] && pops_i && any_o && !push_i;

  weft_nic_roce_lists #(Nodes, 1) dut (
      .*,
      .list_i (lists_q[which_q]),
      .read_i (at_q[0]),
      .write_i(at_q[2])
  );
  weft_nic_roce_pool #(Nodes) u_pool (
      .*,
      .valid_o(has_free),
      .index_o(index_i),
      .take_i (push_i),
      .give_i (pop_i),
      .given_i(first_index_o)
  );
  // The lists are alike, so one is followed.
  weft_formal_order #(1, Nodes) u_order (
      .*,
      .enters_i(push_i && which_q),
      .entering_i(node_i),
      .leaves_i(pop_i && which_q),
      .leaving_i(first_o),
      .held_o(held),
      .following_o(),
      .ahead_o(),
      .word_o()
  );

  always_ff @(posedge clk_i) begin
    at_q <= {at_q[1:0], at_q[2]};
    if (at_q[2]) {lists_q[which_q], which_q} <= {next_o, which_i};
    if (push_i) used_q[index_i] <= 1'b1;
    if (pop_i) used_q[first_index_o] <= 1'b0;
    if (held == Nodes) was_full_q <= 1'b1;
    if (rst_i) {lists_q, used_q, was_full_q, at_q} <= 1;
  end

  always_comb begin
    if (!rst_i) begin
      if (has_free) hands_out_only_what_is_free : assert (index_i < Nodes && !used_q[index_i]);
      if (at_q[2]) loses_no_node : assert (has_free || used_q == 4'b0111);
      if (at_q[2] && which_q)
        knows_its_length : assert ({several_o, any_o} == {held > 1, held > 0});
      fills_and_empties : cover (was_full_q && used_q == 0);
    end
  end
endmodule
