// The write buffer's W channel, for drains of 1 to 4 beats from any node.
module weft_formal_mmu_axi_buffer (
    input logic       clk_i,
    input logic       pick_i,
    input logic       stores_i,
    input logic       bit_i,
    input logic       drains_i,
    input logic       first_node_i,
    input logic [1:0] short_len_i,
    input logic       discard_i,
    input logic       wready_i,
    input logic       stopped_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic [7:0] wdata_o;
  logic [1:0] beats_q;
  logic drain_i, open_o, room_o, can_drain_o, wvalid_o, wstrb_o, wlast_o;

  assign drain_i = drains_i && open_o && can_drain_o;

  weft_mmu_axi_buffer #(
      .DataBits(8),
      .NodeBits(1)
  ) dut (
      .*,
      .node_o(),
      .store_i(stores_i && room_o),
      .data_i(8'(bit_i)),
      .strobes_i(1'b1),
      .len_i(8'(short_len_i)),
      .corrupt_o(),
      .busy_o()
  );

  weft_formal_stream #(3) u_beats (
      .*,
      .valid_i(wvalid_o),
      .ready_i(wready_i),
      .data_i ({wdata_o[0], wstrb_o, wlast_o})
  );
  weft_formal_order #(2, 3) u_lengths (
      .*,
      .enters_i(drain_i && !discard_i),
      .entering_i(short_len_i),
      .leaves_i(wvalid_o && wready_i && wlast_o),
      .leaving_i(beats_q),
      .held_o(),
      .following_o(),
      .ahead_o(),
      .word_o()
  );

  always_ff @(posedge clk_i) begin
    if (wvalid_o && wready_i) beats_q <= wlast_o ? '0 : beats_q + 1'b1;
    if (rst_i) beats_q <= '0;
  end

  always_comb begin
    if (!rst_i) drains_four_beats : cover (wvalid_o && wlast_o && beats_q == '1);
  end
endmodule
