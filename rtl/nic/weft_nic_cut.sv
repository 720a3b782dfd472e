// What a cut would leave of a window.
//
// Timing: the stage of each port is beside it.
module weft_nic_cut
  import weft_nic_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input stages_t at_i,
    input logic [15:0] minimum_i,
    input logic [15:0] swift_minimum_i,
    input logic [15:0] least_window_i,
    input logic [15:0] reno_keep_i,
    input logic [15:0] cubic_keep_i,

    input window_t window_i,  // 28, as are the next two
    input down_t down_i,
    input share_t dctcp_alpha_i,
    input share_t swift_keep_i,  // 40, as are the next four
    input logic swift_i,
    input logic paces_i,
    input logic cubic_i,
    input logic dctcp_mark_i,
    output window_t threshold_o,  // 50
    output window_t window_o  // 52: never above window_i
);
  share_t dctcp_alpha_40, keep_41, keep_45;
  down_t down_41;
  window_t kept_48, floor_48, window_45, window_49;
  logic swift_47, paces_47, below_floor_49, lowers_51;

  weft_nic_carry #(window_t, 28, 45) u_window_45 (
      .*,
      .data_i(window_i),
      .data_o(window_45)
  );
  weft_nic_carry #(window_t, 48, 49) u_window_49 (
      .*,
      .data_i(window_45),
      .data_o(window_49)
  );
  weft_nic_carry #(logic [16:0], 28, 40) u_alpha (
      .*,
      .data_i(dctcp_alpha_i),
      .data_o(dctcp_alpha_40)
  );
  weft_nic_carry #(down_t, 28, 41) u_down (
      .*,
      .data_i(down_i),
      .data_o(down_41)
  );
  weft_nic_keep u_keep (
      .clk_i,
      .at_i(at_i[41+:4]),
      .keep_i(keep_41),
      .down_i(down_41),
      .scaled_o(keep_45)
  );
  weft_nic_multiplier #(36, 17, 16, 36) u_kept (
      .clk_i,
      .at_i(at_i[45+:3]),
      .a_i(window_45),
      .b_i(keep_45),
      .product_o(kept_48)
  );
  weft_nic_carry #(logic [1:0], 40, 47) u_floor (
      .*,
      .data_i({swift_i, paces_i}),
      .data_o({swift_47, paces_47})
  );

  always_ff @(posedge clk_i) begin
    if (at_i[40]) begin
      if (swift_i) keep_41 <= swift_keep_i;
      else if (cubic_i) keep_41 <= 17'(cubic_keep_i);
      else if (dctcp_mark_i) keep_41 <= Whole - (dctcp_alpha_40 >> 1);
      else keep_41 <= 17'(reno_keep_i);
    end
    if (at_i[47]) begin
      if (swift_47) floor_48 <= 36'({swift_minimum_i, 4'b0});
      else floor_48 <= paces_47 ? 36'({least_window_i, 4'b0}) : packets(minimum_i);
    end
    if (at_i[48]) below_floor_49 <= kept_48 < floor_48;
    if (at_i[49]) threshold_o <= below_floor_49 ? floor_48 : kept_48;
    if (at_i[50]) lowers_51 <= threshold_o < window_49;
    if (at_i[51]) window_o <= lowers_51 ? threshold_o : window_49;
  end
endmodule
