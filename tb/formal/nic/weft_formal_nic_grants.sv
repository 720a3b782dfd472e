// The grant stream, behind a scheduler that picks whenever it may and grants or not as it likes:
// each grant is offered once or twice, in order, and stays until the line takes it.
module weft_formal_nic_grants
  import weft_nic_pkg::*;
(
    input logic clk_i,
    reset_i,
    pick_i,
    visits_i,
    grants_i,
    twice_i,
    ready_i,
    flow_i,
    input packet_t bytes_i,
    input logic [2:0] rank_i
);
  localparam int unsigned Places = 2;
  localparam int unsigned GrantBits = 1 + $bits(packet_t) + 3;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic
      may_pick_o, short_lead_o, repeats_q, pop_i, grant_i, no_grant_i, valid_o, flow_o, was_full_q;
  logic [7:1] since_pick_q;
  logic [2:0] rank_o, entering, second_q;
  logic [2:0] held;
  packet_t bytes_o;

  assign pop_i = since_pick_q[1];
  assign grant_i = since_pick_q[7] && grants_i;
  assign no_grant_i = since_pick_q[7] && !grants_i;
  assign entering = repeats_q ? second_q : {flow_i, bytes_i[0], rank_i[0]};

  weft_nic_grants #(1) dut (.*);
  weft_formal_stream #(GrantBits) u_output (
      .*,
      .valid_i(valid_o),
      .data_i ({flow_o, bytes_o, rank_o})
  );
  // One bit of each field stands for the others.
  weft_formal_order #(3, 2 * Places) u_order (
      .*,
      .enters_i(grant_i || repeats_q),
      .entering_i(entering),
      .leaves_i(valid_o && ready_i),
      .leaving_i({flow_o, bytes_o[0], rank_o[0]}),
      .held_o(held),
      .following_o(),
      .ahead_o(),
      .word_o()
  );

  always_ff @(posedge clk_i) begin
    since_pick_q <= rst_i ? '0 : {since_pick_q[6:1], visits_i && may_pick_o && !pop_i};
    was_full_q <= !rst_i && (was_full_q || held == 2 * Places);
    repeats_q <= !rst_i && grant_i && twice_i;
    second_q <= entering;
  end

  always_comb if (!rst_i) fills_and_empties : cover (was_full_q && held == 0);
endmodule
