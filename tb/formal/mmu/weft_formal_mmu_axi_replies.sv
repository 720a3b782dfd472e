// An R or B channel. Memory's beats have code 0 or 1, and the errors 1 or 2 beats.
module weft_formal_mmu_axi_replies (
    input logic clk_i,
    input logic pick_i,
    input logic valid_i,
    input logic id_i,
    input logic code_i,
    input logic last_i,
    input logic fails_i,
    input logic fail_id_i,
    input logic fail_twice_i,
    input logic ready_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic [1:0] payload_o;
  logic ready_o, can_fail_o, fail_i, valid_o, id_o, last_o, answered_o, answered_id_o;
  logic is_error, in_burst_q, in_error_q, answered_q;

  assign fail_i   = fails_i && can_fail_o;
  assign is_error = payload_o[1];

  weft_mmu_axi_replies #(
      .IdBits(1)
  ) dut (
      .*,
      .payload_i ({1'b0, code_i}),
      .fail_len_i(8'(fail_twice_i))
  );

  weft_formal_stream #(4) u_offers (
      .*,
      .valid_i(valid_o),
      .data_i ({id_o, payload_o, last_o})
  );
  weft_formal_order #(3, 2) u_memorys (
      .*,
      .enters_i(valid_i && ready_o),
      .entering_i({id_i, code_i, last_i}),
      .leaves_i(valid_o && ready_i && !is_error),
      .leaving_i({id_o, payload_o[0], last_o}),
      .held_o(),
      .following_o(),
      .ahead_o(),
      .word_o()
  );
  weft_formal_order #(2, 3) u_errors (
      .*,
      .enters_i(fail_i),
      .entering_i({fail_id_i, fail_twice_i}),
      .leaves_i(valid_o && ready_i && is_error && last_o),
      .leaving_i({id_o, in_error_q}),
      .held_o(),
      .following_o(),
      .ahead_o(),
      .word_o()
  );

  always_ff @(posedge clk_i) begin
    if (valid_o && ready_i) {in_burst_q, in_error_q} <= last_o ? '0 : {!is_error, is_error};
    answered_q <= answered_o;
    if (rst_i) {in_burst_q, in_error_q, answered_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (valid_o) errors_do_not_interleave : assert (is_error ? !in_burst_q : !in_error_q);
      answers_two_cycles_apart : assert (!(answered_o && answered_q));
      memory_follows_an_error : cover (valid_o && in_error_q && dut.spare_valid_q);
    end
  end
endmodule
