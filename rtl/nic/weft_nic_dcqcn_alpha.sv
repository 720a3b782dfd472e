// DCQCN's alpha, and the share of the rate that a CNP would leave. Alpha is kept as it was at the
// last cut, beside the time since, so that its decay is rounded once however many periods pass.
//
// Timing: the event's inputs are valid at stages 25 to 28, cuts_o at 28, keep_o at 52, and the new
//   state at 60.
module weft_nic_dcqcn_alpha
  import weft_nic_pkg::*;
(
    input logic           clk_i,
    input logic           rst_i,
    input stages_t        at_i,
    input logic    [15:0] gain_i,
    input logic    [19:0] decay_i,
    input logic    [23:0] frequency_i,
    input logic    [23:0] holdoff_i,
    input logic           alpha_first_i,

    input logic          opens_i,
    input logic          wakes_i,
    input logic          adapts_i,
    input logic          cnp_i,
    input logic   [31:0] elapsed_i,
    input down_t         down_i,
    input share_t        alpha_i,
    input logic   [31:0] quiet_i,

    output logic          cuts_o,
    output share_t        keep_o,
    output share_t        alpha_o,
    output logic   [31:0] quiet_o
);
  logic [32:0] quiet_26, loss_45;
  logic [31:0] quiet_27;
  logic [23:0] periods_30;
  logic [15:0] periods_31;
  logic [26:0] half_steps_34;
  logic [26:0] steps_35;
  exponent_t exponent_36;
  share_t alpha_39, decay_39, before_42, before_46, loss_46, raised_46, after_47, keep_48, alpha_47;
  down_t down_48;
  logic cuts_47, resets;

  assign resets = adapts_i && wakes_i;

  weft_nic_multiplier #(32, 24, 32) u_periods (
      .clk_i,
      .at_i(at_i[27+:3]),
      .a_i(quiet_27),
      .b_i(frequency_i),
      .product_o(periods_30)
  );
  weft_nic_multiplier #(20, 16, 9) u_steps (
      .clk_i,
      .at_i(at_i[31+:3]),
      .a_i(decay_i),
      .b_i(periods_31),
      .product_o(half_steps_34)
  );
  weft_nic_exp #(17) u_decay (
      .clk_i,
      .at_i(at_i[36+:3]),
      .exponent_i(exponent_36),
      .power_o(decay_39)
  );
  weft_nic_multiplier #(17, 17, 16, 17) u_before (
      .clk_i,
      .at_i(at_i[39+:3]),
      .a_i(alpha_39),
      .b_i(decay_39),
      .product_o(before_42)
  );
  weft_nic_multiplier #(17, 16) u_loss (
      .clk_i,
      .at_i(at_i[42+:3]),
      .a_i(before_42),
      .b_i(gain_i),
      .product_o(loss_45)
  );
  weft_nic_keep u_keep (
      .clk_i,
      .at_i(at_i[48+:4]),
      .keep_i(keep_48),
      .down_i(down_48),
      .scaled_o(keep_o)
  );

  weft_nic_carry #(logic [16:0], 28, 39) u_alpha_39 (
      .*,
      .data_i(opens_i || resets ? Whole : alpha_i),
      .data_o(alpha_39)
  );
  weft_nic_carry #(logic [16:0], 40, 47) u_alpha_47 (
      .*,
      .data_i(alpha_39),
      .data_o(alpha_47)
  );
  weft_nic_carry #(logic [16:0], 45, 46) u_before_46 (
      .*,
      .data_i(before_42),
      .data_o(before_46)
  );
  weft_nic_carry #(logic [16:0], 28, 47) u_down (
      .*,
      .data_i({down_i, cuts_o}),
      .data_o({down_48, cuts_47})
  );
  weft_nic_carry #(logic [16:0], 47, 60) u_alpha_60 (
      .*,
      .data_i(cuts_47 ? after_47 : alpha_47),
      .data_o(alpha_o)
  );
  weft_nic_carry #(logic [31:0], 28, 60) u_quiet (
      .*,
      .data_i(opens_i || cuts_o ? '0 : resets ? 32'(holdoff_i) : quiet_27),
      .data_o(quiet_o)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) quiet_26 <= 33'(quiet_i) + 33'(elapsed_i);
    if (at_i[26]) quiet_27 <= sat32(64'(quiet_26));
    if (at_i[27]) cuts_o <= cnp_i && (!adapts_i || quiet_27 >= 32'(holdoff_i));
    if (at_i[30]) periods_31 <= sat16(64'(periods_30));
    if (at_i[34]) steps_35 <= 27'((28'(half_steps_34) + 1'b1) >> 1);
    if (at_i[35]) begin
      if (steps_35[26:15] != '0) exponent_36 <= -19'sd1;
      else exponent_36 <= exponent_t'(16 * 1024) - exponent_t'(steps_35[14:0]);
    end
    if (at_i[45]) begin
      loss_46   <= loss_45[32:16] + 17'(loss_45[15:0] != '0);
      raised_46 <= before_42 + 17'(gain_i);
    end
    if (at_i[46]) after_47 <= raised_46 - loss_46;
    if (at_i[47]) keep_48 <= Whole - ((alpha_first_i ? after_47 : before_46) >> 1);
  end
endmodule
