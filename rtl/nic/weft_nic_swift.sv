// What Swift makes of a delay: whether to grow or cut, and by how much.
//
// Timing: the stage of each port is beside it.
module weft_nic_swift
  import weft_nic_pkg::*;
(
    input logic             clk_i,
    input logic             rst_i,
    input stages_t          at_i,
    input swift_constants_t constants_i,

    input  logic   [27:0] delay_i,      // 25
    output logic          late_o,       // 26 to 29, as is the next
    output logic          early_o,
    input  log_t          log_delay_i,  // 29 to 32, as is the next
    input  logic          ack_i,
    output share_t        keep_o        // 40
);
  logic [27:0] excess_26;
  log_t log_excess_30;
  exponent_t exponent_31;
  share_t share_34, share_35, cut_38, keep_39;
  logic ack_39, shallow_39;

  weft_nic_log #(28) u_log_excess (
      .clk_i,
      .at_i(at_i[26+:4]),
      .value_i(excess_26),
      .log_o(log_excess_30)
  );
  weft_nic_exp #(17) u_share (
      .clk_i,
      .at_i(at_i[31+:3]),
      .exponent_i(exponent_31),
      .power_o(share_34)
  );
  weft_nic_multiplier #(17, 16, 16) u_cut (
      .clk_i,
      .at_i(at_i[35+:3]),
      .a_i(share_35),
      .b_i(constants_i.beta),
      .product_o(cut_38)
  );
  weft_nic_carry #(logic, 32, 39) u_ack (
      .*,
      .data_i(ack_i),
      .data_o(ack_39)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) begin
      late_o    <= delay_i > constants_i.target;
      early_o   <= delay_i < constants_i.target;
      excess_26 <= delay_i - constants_i.target;
    end
    if (at_i[30]) exponent_31 <= log_ratio(log_excess_30, log_delay_i, 16);
    if (at_i[34]) share_35 <= at_most_whole(32'(share_34));
    if (at_i[38]) begin
      keep_39 <= Whole - cut_38;
      shallow_39 <= cut_38 <= {1'b0, ~constants_i.keep};
    end
    if (at_i[39]) keep_o <= ack_39 && shallow_39 ? keep_39 : 17'(constants_i.keep);
  end
endmodule
