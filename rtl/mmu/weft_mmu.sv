// The Link MMU: turns the network addresses of remote requests into system addresses.
//
// docs/blocks/mmu.md describes the ports and parameters, and docs/blocks/mmu-timing.md fixes every
// output in every cycle. No output depends on an input of the same cycle. The defaults are the
// `fpga` sizes, but with no lines, which need a memory that takes bursts.
module weft_mmu #(
    parameter int unsigned Stations = 4,  // 1 to 32
    parameter int unsigned L1Entries = 32,  // 1 to 1024
    parameter int unsigned L1LatencyCycles = 9,  // 9 to 1024
    parameter int unsigned Mshrs = 8,  // 1 to 256
    parameter int unsigned ParkedRequests = 64,  // 1 to 16384
    parameter int unsigned L2Entries = 512,  // L2Ways times a power of two, up to 2^20
    parameter int unsigned L2Ways = 2,  // 1 to 16
    parameter int unsigned L2LatencyCycles = 22,  // 22 to 1024
    parameter int unsigned WalkCache4Entries = 2,  // 1 to 1024, as are the next three
    parameter int unsigned WalkCache3Entries = 4,
    parameter int unsigned WalkCache2Entries = 8,
    parameter int unsigned WalkCache1Entries = 16,
    parameter int unsigned Walkers = 8,  // 1 to 256
    parameter int unsigned Contexts = 16,  // 1 to 256
    parameter int unsigned LinePages = 0,  // 0, or a power of two from 8 to 1024
    parameter int unsigned StreamLines = 0,  // 0, or with LinePages 1, 2, 4 or 8
    parameter int unsigned NpaBits = 57,  // 32 to 57
    parameter int unsigned SpaBits = 56,  // 32 to 56
    parameter int unsigned Parity = 0,  // 0 or 1
    localparam int unsigned IdBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

    input  logic [Stations-1:0]       request_valid_i,
    output logic [Stations-1:0]       request_ready_o,
    input  logic [Stations-1:0][56:0] request_address_i,
    input  logic [Stations-1:0][ 9:0] request_source_i,
    input  logic [Stations-1:0][10:0] request_tag_i,
    input  logic [Stations-1:0][ 1:0] request_channel_i,
    input  logic [Stations-1:0]       request_write_i,
    input  logic [Stations-1:0]       request_translate_only_i,

    output logic [Stations-1:0]       response_valid_o,
    input  logic [Stations-1:0]       response_ready_i,
    output logic [Stations-1:0][55:0] response_address_o,
    output logic [Stations-1:0][ 9:0] response_source_o,
    output logic [Stations-1:0][10:0] response_tag_o,
    output logic [Stations-1:0][ 1:0] response_channel_o,
    output logic [Stations-1:0][ 2:0] response_status_o,

    // AXI4 manager, read only: table entries.
    output logic              table_arvalid_o,
    input  logic              table_arready_i,
    output logic [IdBits-1:0] table_arid_o,
    output logic [      55:0] table_araddr_o,
    output logic [       7:0] table_arlen_o,
    output logic [       2:0] table_arsize_o,
    output logic [       1:0] table_arburst_o,
    output logic [       2:0] table_arprot_o,
    input  logic              table_rvalid_i,
    output logic              table_rready_o,
    input  logic [IdBits-1:0] table_rid_i,
    input  logic [      63:0] table_rdata_i,
    input  logic [       1:0] table_rresp_i,
    input  logic              table_rlast_i,

    // AXI4-Lite subordinate: registers.
    input  logic        csr_awvalid_i,
    output logic        csr_awready_o,
    input  logic [ 8:0] csr_awaddr_i,
    input  logic        csr_wvalid_i,
    output logic        csr_wready_o,
    input  logic [31:0] csr_wdata_i,
    input  logic [ 3:0] csr_wstrb_i,
    output logic        csr_bvalid_o,
    input  logic        csr_bready_i,
    output logic [ 1:0] csr_bresp_o,
    input  logic        csr_arvalid_i,
    output logic        csr_arready_o,
    input  logic [ 8:0] csr_araddr_i,
    output logic        csr_rvalid_o,
    input  logic        csr_rready_i,
    output logic [31:0] csr_rdata_o,
    output logic [ 1:0] csr_rresp_o,

    output logic interrupt_o,
    output logic idle_o
);
  import weft_mmu_pkg::*;

  logic quiescing;
  logic [Stations-1:0] takes, has_room;
  request_t  [Stations-1:0] requests;
  response_t [Stations-1:0] responses;
  logic unused_open, unused_marking, unused_broken;
  source_write_t unused_source_write;

  assign takes = quiescing ? '0 : '1;
  assign request_ready_o = has_room & takes;

  for (genvar s = 0; s < Stations; s++) begin : g_station
    assign requests[s] = {
      StatusOk,
      request_address_i[s],
      request_source_i[s],
      request_tag_i[s],
      request_channel_i[s],
      request_write_i[s],
      request_translate_only_i[s]
    };
    assign response_address_o[s] = responses[s].address;
    assign response_source_o[s] = responses[s].source;
    assign response_tag_o[s] = responses[s].tag;
    assign response_channel_o[s] = responses[s].channel;
    assign response_status_o[s] = responses[s].status;
  end

  weft_mmu_core #(
      .Stations(Stations),
      .L1Entries(L1Entries),
      .L1LatencyCycles(L1LatencyCycles),
      .Mshrs(Mshrs),
      .ParkedRequests(ParkedRequests),
      .L2Entries(L2Entries),
      .L2Ways(L2Ways),
      .L2LatencyCycles(L2LatencyCycles),
      .WalkCache4Entries(WalkCache4Entries),
      .WalkCache3Entries(WalkCache3Entries),
      .WalkCache2Entries(WalkCache2Entries),
      .WalkCache1Entries(WalkCache1Entries),
      .Walkers(Walkers),
      .Contexts(Contexts),
      .LinePages(LinePages),
      .StreamLines(StreamLines),
      .NpaBits(NpaBits),
      .SpaBits(SpaBits),
      .Parity(Parity)
  ) u_core (
      .request_valid_i(request_valid_i & takes),
      .request_ready_o(has_room),
      .request_i(requests),
      .response_o(responses),
      .offered_i(request_valid_i != '0),
      .holding_i(1'b0),
      .quiescing_o(quiescing),
      .open_o(unused_open),
      .source_write_o(unused_source_write),
      .marking_o(unused_marking),
      .using_old_i(1'b0),
      .corrupt_i(1'b0),
      .broken_o(unused_broken),
      .*
  );
endmodule
