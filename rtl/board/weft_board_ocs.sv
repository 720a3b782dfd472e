// The board's OCS scheduler, with the self-test's generator. Lane 0 offers the row that is held, and
// says whether it is the last. The results are its beats.
module weft_board_ocs
  import weft_board_pkg::*;
  import weft_board_sizes_pkg::*;
(
    input  logic   clk_i,
    input  drive_t drive_i,
    output shown_t shown_o,
    output tally_t tally_o
);
  if (OcsPorts != 8 || OcsSwitches != 4 || OcsDemandBits != 20 || OcsLinkBits != 2) begin : g_bad_sizes
    $error("the board's OCS scheduler has 8 ports, 4 switches, 20 demand bits and 2 link bits");
  end

  typedef struct packed {
    logic [23:0] permutation;
    logic [19:0] duration;
    logic [1:0]  switch_index;
    logic        refused;
    logic        last;
  } beat_t;

  typedef struct packed {
    logic [79:0] remaining;
    logic [95:0] destinations;
    logic [31:0] grants;
    logic [63:0] links;
  } circuits_t;

  flags_t flags;
  word_t rdata;
  beat_t beat;
  circuits_t circuits;
  word_t [7:0] row_q;
  logic [2:0] rows_q;
  logic [9:0] ticks_q;
  logic [63:0] random, links_q;
  logic row_valid_q, last_q, accept_q, idle, unused;
  logic [1:0] unused_bresp, unused_rresp;

  assign unused = ^drive_i;
  assign flags.ready[1] = 1'b0;
  assign flags.own = 24'(idle);
  assign shown_o.meant = {{9{1'b1}}, {2{flags.result}}, flags.rvalid, 1'b1};
  assign shown_o.words = (32 * ShownWords)'({circuits, 64'(beat), rdata, flags});

  weft_board_probe u_probe (
      .clk_i,
      .rst_i   (drive_i.rst),
      .shown_i (shown_o),
      .random_o(random),
      .tally_o
  );

  always_ff @(posedge clk_i) begin
    accept_q <= random[1:0] != '0;
    ticks_q  <= random[11:2];
    links_q  <= random;
    if (!row_valid_q || flags.ready[0]) begin
      row_valid_q <= 1'b1;
      rows_q      <= rows_q + 1'b1;
      last_q      <= rows_q == '1;
      for (int p = 0; p < 8; p++) row_q[p] <= random[8*p+:2] == '0 ? '0 : 32'({2{random[8*p+:8]}});
    end
    if (drive_i.rst || !drive_i.testing) {accept_q, row_valid_q, rows_q, ticks_q, links_q} <= '0;
  end

  weft_ocs #(
      .Ports(OcsPorts),
      .Switches(OcsSwitches),
      .Slots(OcsSlots),
      .DemandBits(OcsDemandBits),
      .LinkBits(OcsLinkBits)
  ) u_block (
      .clk_i,
      .rst_i(drive_i.rst),
      .demand_valid_i(drive_i.valid[0] || row_valid_q),
      .demand_ready_o(flags.ready[0]),
      .demand_last_i(drive_i.testing ? last_q : drive_i.payload[0][0]),
      .demand_row_i(drive_i.testing ? row_q : drive_i.held[10:3]),
      .schedule_valid_o(flags.result),
      .schedule_ready_i(drive_i.accept || accept_q),
      .schedule_last_o(beat.last),
      .schedule_refused_o(beat.refused),
      .schedule_switch_o(beat.switch_index),
      .schedule_duration_o(beat.duration),
      .schedule_permutation_o(beat.permutation),
      .ticks_i(drive_i.held[2][19:0] | 20'(ticks_q)),
      .remaining_o(circuits.remaining),
      .grant_o(circuits.grants),
      .destination_o(circuits.destinations),
      .link_i(drive_i.held[1:0] | links_q),
      .link_o(circuits.links),
      .csr_awvalid_i(drive_i.csr.awvalid),
      .csr_awready_o(flags.awready),
      .csr_awaddr_i(drive_i.csr.awaddr),
      .csr_wvalid_i(drive_i.csr.wvalid),
      .csr_wready_o(flags.wready),
      .csr_wdata_i(drive_i.csr.wdata),
      .csr_wstrb_i(drive_i.csr.wstrb),
      .csr_bvalid_o(flags.bvalid),
      .csr_bready_i(drive_i.csr.bready),
      .csr_bresp_o(unused_bresp),
      .csr_arvalid_i(drive_i.csr.arvalid),
      .csr_arready_o(flags.arready),
      .csr_araddr_i(drive_i.csr.araddr),
      .csr_rvalid_o(flags.rvalid),
      .csr_rready_i(drive_i.csr.rready),
      .csr_rdata_o(rdata),
      .csr_rresp_o(unused_rresp),
      .idle_o(idle)
  );
endmodule
