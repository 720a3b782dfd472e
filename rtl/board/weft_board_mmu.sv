// The board's Link MMU, with the self-test's generator. Lane 0 has requests, and lane 1 the replies
// to table reads. The results are its responses.
module weft_board_mmu
  import weft_board_pkg::*;
  import weft_board_sizes_pkg::*;
(
    input  logic   clk_i,
    input  drive_t drive_i,
    output shown_t shown_o,
    output tally_t tally_o
);
  localparam int unsigned IdBits = weft_pkg::index_bits(MmuWalkers);

  if (MmuStations != 1) begin : g_bad_sizes
    $error("the board's Link MMU has one station");
  end

  typedef struct packed {
    logic [56:0] address;
    logic        translate_only;
    logic        write;
    logic [1:0]  channel;
    logic [9:0]  source;
    logic [10:0] tag;
  } request_t;

  typedef struct packed {
    logic [63:0] data;
    logic        last;
    logic        error;
    logic [7:0]  id;
  } reply_t;

  typedef struct packed {
    logic [55:0] address;
    logic [2:0]  status;
    logic [1:0]  channel;
    logic [9:0]  source;
    logic [10:0] tag;
  } response_t;

  flags_t flags;
  word_t  rdata;
  request_t request, request_q;
  reply_t reply, reply_q;
  response_t response;
  logic request_valid_q, reply_valid_q, accept_q, read_ready_q, read_valid, interrupt, idle;
  logic [55:0] read_address;
  logic [IdBits-1:0] read_id;
  logic [63:0] random;
  logic [1:0] unused_bresp, unused_rresp, unused_burst;
  logic [2:0] unused_size, unused_prot;
  logic [7:0] unused_length;
  logic unused;

  assign unused = ^{drive_i, random, reply.id};
  assign request = drive_i.testing ? request_q : drive_i.payload[0][$bits(request_t)-1:0];
  assign reply = drive_i.testing ? reply_q : drive_i.payload[1][$bits(reply_t)-1:0];
  assign flags.own = 24'({idle, interrupt, read_valid});
  assign shown_o.meant = ShownWords'({{2{read_valid}}, {3{flags.result}}, flags.rvalid, 1'b1});
  assign shown_o.words = (32 * ShownWords)'({
    read_address, 8'(read_id), 96'(response), rdata, flags
  });

  weft_board_probe u_probe (
      .clk_i,
      .rst_i   (drive_i.rst),
      .shown_i (shown_o),
      .random_o(random),
      .tally_o
  );

  // The self-test's page table is a function of an entry's address, whose bits 17:16 give its depth.
  // It has pointers, pages of three sizes, some of them read-only, and holes.
  function automatic logic [63:0] entry_at(logic [17:3] address);
    if (address[6:4] == 3'd5) return '0;
    if (address[17] || address[4:3] == '1)
      return 64'({address, 20'b0, 5'b11010, !address[5], 2'b11});
    return 64'({14'h2000, address[16], !address[16], address[6:3], 10'b1});
  endfunction

  always_ff @(posedge clk_i) begin
    accept_q     <= random[1:0] != '0;
    read_ready_q <= random[2] && !reply_valid_q && !read_ready_q;
    if (!request_valid_q || flags.ready[0]) begin
      request_valid_q          <= random[3];
      request_q.tag            <= random[14:4];
      request_q.source         <= random[20:16] == '0 ? 10'd2 : 10'(random[15]);
      request_q.channel        <= random[22:21];
      request_q.write          <= random[23];
      request_q.translate_only <= random[27:24] == '0;
      request_q.address[11:0]  <= random[39:28];
      if (random[42:40] == '0) begin
        request_q.address[56:12] <= 45'({random[44:43], 5'b0, random[48:45], 4'b0, random[53:49]});
      end
    end
    if (read_valid && read_ready_q) begin
      reply_valid_q <= 1'b1;
      reply_q       <= {entry_at(read_address[17:3]), 1'b1, random[61:56] == '0, 8'(read_id)};
    end else if (flags.ready[1]) begin
      reply_valid_q <= 1'b0;
    end
    if (drive_i.rst || !drive_i.testing) begin
      {accept_q, read_ready_q, request_valid_q, reply_valid_q} <= '0;
      request_q.address[56:12] <= '0;
    end
  end

  weft_mmu #(
      .Stations(MmuStations),
      .L1Entries(MmuL1Entries),
      .L1LatencyCycles(MmuL1LatencyCycles),
      .Mshrs(MmuMshrs),
      .ParkedRequests(MmuParkedRequests),
      .L2Entries(MmuL2Entries),
      .L2Ways(MmuL2Ways),
      .L2LatencyCycles(MmuL2LatencyCycles),
      .WalkCache4Entries(MmuWalkCache4Entries),
      .WalkCache3Entries(MmuWalkCache3Entries),
      .WalkCache2Entries(MmuWalkCache2Entries),
      .WalkCache1Entries(MmuWalkCache1Entries),
      .Walkers(MmuWalkers),
      .Contexts(MmuContexts)
  ) u_block (
      .clk_i,
      .rst_i(drive_i.rst),
      .request_valid_i(drive_i.valid[0] || request_valid_q),
      .request_ready_o(flags.ready[0]),
      .request_address_i(request.address),
      .request_source_i(request.source),
      .request_tag_i(request.tag),
      .request_channel_i(request.channel),
      .request_write_i(request.write),
      .request_translate_only_i(request.translate_only),
      .response_valid_o(flags.result),
      .response_ready_i(drive_i.accept || accept_q),
      .response_address_o(response.address),
      .response_source_o(response.source),
      .response_tag_o(response.tag),
      .response_channel_o(response.channel),
      .response_status_o(response.status),
      .table_arvalid_o(read_valid),
      .table_arready_i(drive_i.held[0][0] || read_ready_q),
      .table_arid_o(read_id),
      .table_araddr_o(read_address),
      .table_arlen_o(unused_length),
      .table_arsize_o(unused_size),
      .table_arburst_o(unused_burst),
      .table_arprot_o(unused_prot),
      .table_rvalid_i(drive_i.valid[1] || reply_valid_q),
      .table_rready_o(flags.ready[1]),
      .table_rid_i(reply.id[IdBits-1:0]),
      .table_rdata_i(reply.data),
      .table_rresp_i({reply.error, 1'b0}),
      .table_rlast_i(reply.last),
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
      .interrupt_o(interrupt),
      .idle_o(idle)
  );
endmodule
