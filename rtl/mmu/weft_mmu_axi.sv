// The Link MMU with its payload: for each station, AXI4 in with network addresses and AXI4 out with
// system addresses.
//
// docs/blocks/mmu-axi.md gives the ports and the contract. No output depends on an input of the
// same cycle.
module weft_mmu_axi #(
    parameter int unsigned DataBits = 512,  // 64, 128, 256 or 512
    parameter int unsigned IdBits = 4,  // 1 to 16
    parameter int unsigned Bursts = 16,  // 1 to 256
    parameter int unsigned BufferBeats = 512,  // a power of two from 256 to 65536
    parameter int unsigned FaultLimit = 16,  // 0 for none, to 65535
    parameter int unsigned FaultRecords = 16,  // 1 to 1024
    // As in weft_mmu.
    parameter int unsigned Stations = 4,
    parameter int unsigned L1Entries = 32,
    parameter int unsigned L1LatencyCycles = 9,
    parameter int unsigned Mshrs = 8,
    parameter int unsigned ParkedRequests = 64,
    parameter int unsigned L2Entries = 512,
    parameter int unsigned L2Ways = 2,
    parameter int unsigned L2LatencyCycles = 22,
    parameter int unsigned WalkCache4Entries = 2,
    parameter int unsigned WalkCache3Entries = 4,
    parameter int unsigned WalkCache2Entries = 8,
    parameter int unsigned WalkCache1Entries = 16,
    parameter int unsigned Walkers = 8,
    parameter int unsigned Contexts = 16,
    parameter int unsigned LinePages = 0,
    parameter int unsigned StreamLines = 0,
    parameter int unsigned NpaBits = 57,
    parameter int unsigned SpaBits = 56,
    parameter int unsigned Parity = 0,
    localparam int unsigned Lanes = DataBits / 8,
    localparam int unsigned WalkerBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

    // AXI4 subordinates: network addresses, and the source in user.
    input logic [Stations-1:0] s_axi_awvalid_i,
    output logic [Stations-1:0] s_axi_awready_o,
    input logic [Stations-1:0][IdBits-1:0] s_axi_awid_i,
    input logic [Stations-1:0][56:0] s_axi_awaddr_i,
    input logic [Stations-1:0][7:0] s_axi_awlen_i,
    input logic [Stations-1:0][2:0] s_axi_awsize_i,
    input logic [Stations-1:0][1:0] s_axi_awburst_i,
    input logic [Stations-1:0] s_axi_awlock_i,
    input logic [Stations-1:0][9:0] s_axi_awuser_i,

    input logic [Stations-1:0] s_axi_wvalid_i,
    output logic [Stations-1:0] s_axi_wready_o,
    input logic [Stations-1:0][DataBits-1:0] s_axi_wdata_i,
    input logic [Stations-1:0][Lanes-1:0] s_axi_wstrb_i,
    input logic [Stations-1:0] s_axi_wlast_i,

    output logic [Stations-1:0] s_axi_bvalid_o,
    input logic [Stations-1:0] s_axi_bready_i,
    output logic [Stations-1:0][IdBits-1:0] s_axi_bid_o,
    output logic [Stations-1:0][1:0] s_axi_bresp_o,

    input logic [Stations-1:0] s_axi_arvalid_i,
    output logic [Stations-1:0] s_axi_arready_o,
    input logic [Stations-1:0][IdBits-1:0] s_axi_arid_i,
    input logic [Stations-1:0][56:0] s_axi_araddr_i,
    input logic [Stations-1:0][7:0] s_axi_arlen_i,
    input logic [Stations-1:0][2:0] s_axi_arsize_i,
    input logic [Stations-1:0][1:0] s_axi_arburst_i,
    input logic [Stations-1:0] s_axi_arlock_i,
    input logic [Stations-1:0][9:0] s_axi_aruser_i,

    output logic [Stations-1:0] s_axi_rvalid_o,
    input logic [Stations-1:0] s_axi_rready_i,
    output logic [Stations-1:0][IdBits-1:0] s_axi_rid_o,
    output logic [Stations-1:0][DataBits-1:0] s_axi_rdata_o,
    output logic [Stations-1:0][1:0] s_axi_rresp_o,
    output logic [Stations-1:0] s_axi_rlast_o,

    // AXI4 managers: system addresses.
    output logic [Stations-1:0] m_axi_awvalid_o,
    input logic [Stations-1:0] m_axi_awready_i,
    output logic [Stations-1:0][IdBits-1:0] m_axi_awid_o,
    output logic [Stations-1:0][55:0] m_axi_awaddr_o,
    output logic [Stations-1:0][7:0] m_axi_awlen_o,
    output logic [Stations-1:0][2:0] m_axi_awsize_o,
    output logic [Stations-1:0][1:0] m_axi_awburst_o,
    output logic [Stations-1:0][2:0] m_axi_awprot_o,

    output logic [Stations-1:0] m_axi_wvalid_o,
    input logic [Stations-1:0] m_axi_wready_i,
    output logic [Stations-1:0][DataBits-1:0] m_axi_wdata_o,
    output logic [Stations-1:0][Lanes-1:0] m_axi_wstrb_o,
    output logic [Stations-1:0] m_axi_wlast_o,

    input logic [Stations-1:0] m_axi_bvalid_i,
    output logic [Stations-1:0] m_axi_bready_o,
    input logic [Stations-1:0][IdBits-1:0] m_axi_bid_i,
    input logic [Stations-1:0][1:0] m_axi_bresp_i,

    output logic [Stations-1:0] m_axi_arvalid_o,
    input logic [Stations-1:0] m_axi_arready_i,
    output logic [Stations-1:0][IdBits-1:0] m_axi_arid_o,
    output logic [Stations-1:0][55:0] m_axi_araddr_o,
    output logic [Stations-1:0][7:0] m_axi_arlen_o,
    output logic [Stations-1:0][2:0] m_axi_arsize_o,
    output logic [Stations-1:0][1:0] m_axi_arburst_o,
    output logic [Stations-1:0][2:0] m_axi_arprot_o,

    input logic [Stations-1:0] m_axi_rvalid_i,
    output logic [Stations-1:0] m_axi_rready_o,
    input logic [Stations-1:0][IdBits-1:0] m_axi_rid_i,
    input logic [Stations-1:0][DataBits-1:0] m_axi_rdata_i,
    input logic [Stations-1:0][1:0] m_axi_rresp_i,
    input logic [Stations-1:0] m_axi_rlast_i,

    // AXI4 manager, read only: table entries.
    output logic                  table_arvalid_o,
    input  logic                  table_arready_i,
    output logic [WalkerBits-1:0] table_arid_o,
    output logic [          55:0] table_araddr_o,
    output logic [           7:0] table_arlen_o,
    output logic [           2:0] table_arsize_o,
    output logic [           1:0] table_arburst_o,
    output logic [           2:0] table_arprot_o,
    input  logic                  table_rvalid_i,
    output logic                  table_rready_o,
    input  logic [WalkerBits-1:0] table_rid_i,
    input  logic [          63:0] table_rdata_i,
    input  logic [           1:0] table_rresp_i,
    input  logic                  table_rlast_i,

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

  if (!(DataBits inside {64, 128, 256, 512})) begin : g_bad_data
    $error("DataBits must be 64, 128, 256 or 512");
  end
  if (IdBits < 1 || IdBits > 16 || Bursts < 1 || Bursts > 256) begin : g_bad_bursts
    $error("IdBits must be 1 to 16, and Bursts 1 to 256");
  end
  if (BufferBeats < 256 || BufferBeats > 65536 || BufferBeats != 2 ** $clog2(
          BufferBeats
      )) begin : g_bad_buffer
    $error("BufferBeats must be a power of two from 256 to 65536");
  end
  if (FaultLimit > 65535 || FaultRecords < 1 || FaultRecords > 1024) begin : g_bad_faults
    $error("FaultLimit must be 0 to 65535, and FaultRecords 1 to 1024");
  end

  logic [Stations-1:0] request_valid, request_ready, response_valid, response_ready;
  logic [Stations-1:0] using_old, corrupt, holding, awaits_data;
  request_t [Stations-1:0] requests;
  response_t [Stations-1:0] responses;
  source_write_t source_write;
  logic quiescing, open, marking, broken;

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
      .Parity(Parity),
      .FaultRecords(FaultRecords)
  ) u_core (
      .*,
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .request_i(requests),
      .response_valid_o(response_valid),
      .response_ready_i(response_ready),
      .response_o(responses),
      .offered_i(s_axi_awvalid_i != '0 || s_axi_arvalid_i != '0),
      .holding_i(holding != '0),
      .quiescing_o(quiescing),
      .open_o(open),
      .source_write_o(source_write),
      .marking_o(marking),
      .using_old_i(using_old != '0),
      .corrupt_i(corrupt != '0),
      .broken_o(broken)
  );

  for (genvar s = 0; s < Stations; s++) begin : g_station
    weft_mmu_axi_station #(
        .DataBits(DataBits),
        .IdBits(IdBits),
        .Bursts(Bursts),
        .BufferBeats(BufferBeats),
        .FaultLimit(FaultLimit),
        .SpaBits(SpaBits),
        .Parity(Parity)
    ) u_station (
        .clk_i,
        .rst_i,
        .s_axi_awvalid_i(s_axi_awvalid_i[s]),
        .s_axi_awready_o(s_axi_awready_o[s]),
        .s_axi_awid_i(s_axi_awid_i[s]),
        .s_axi_awaddr_i(s_axi_awaddr_i[s]),
        .s_axi_awlen_i(s_axi_awlen_i[s]),
        .s_axi_awsize_i(s_axi_awsize_i[s]),
        .s_axi_awburst_i(s_axi_awburst_i[s]),
        .s_axi_awlock_i(s_axi_awlock_i[s]),
        .s_axi_awuser_i(s_axi_awuser_i[s]),
        .s_axi_wvalid_i(s_axi_wvalid_i[s]),
        .s_axi_wready_o(s_axi_wready_o[s]),
        .s_axi_wdata_i(s_axi_wdata_i[s]),
        .s_axi_wstrb_i(s_axi_wstrb_i[s]),
        .s_axi_wlast_i(s_axi_wlast_i[s]),
        .s_axi_bvalid_o(s_axi_bvalid_o[s]),
        .s_axi_bready_i(s_axi_bready_i[s]),
        .s_axi_bid_o(s_axi_bid_o[s]),
        .s_axi_bresp_o(s_axi_bresp_o[s]),
        .s_axi_arvalid_i(s_axi_arvalid_i[s]),
        .s_axi_arready_o(s_axi_arready_o[s]),
        .s_axi_arid_i(s_axi_arid_i[s]),
        .s_axi_araddr_i(s_axi_araddr_i[s]),
        .s_axi_arlen_i(s_axi_arlen_i[s]),
        .s_axi_arsize_i(s_axi_arsize_i[s]),
        .s_axi_arburst_i(s_axi_arburst_i[s]),
        .s_axi_arlock_i(s_axi_arlock_i[s]),
        .s_axi_aruser_i(s_axi_aruser_i[s]),
        .s_axi_rvalid_o(s_axi_rvalid_o[s]),
        .s_axi_rready_i(s_axi_rready_i[s]),
        .s_axi_rid_o(s_axi_rid_o[s]),
        .s_axi_rdata_o(s_axi_rdata_o[s]),
        .s_axi_rresp_o(s_axi_rresp_o[s]),
        .s_axi_rlast_o(s_axi_rlast_o[s]),
        .m_axi_awvalid_o(m_axi_awvalid_o[s]),
        .m_axi_awready_i(m_axi_awready_i[s]),
        .m_axi_awid_o(m_axi_awid_o[s]),
        .m_axi_awaddr_o(m_axi_awaddr_o[s]),
        .m_axi_awlen_o(m_axi_awlen_o[s]),
        .m_axi_awsize_o(m_axi_awsize_o[s]),
        .m_axi_awburst_o(m_axi_awburst_o[s]),
        .m_axi_awprot_o(m_axi_awprot_o[s]),
        .m_axi_wvalid_o(m_axi_wvalid_o[s]),
        .m_axi_wready_i(m_axi_wready_i[s]),
        .m_axi_wdata_o(m_axi_wdata_o[s]),
        .m_axi_wstrb_o(m_axi_wstrb_o[s]),
        .m_axi_wlast_o(m_axi_wlast_o[s]),
        .m_axi_bvalid_i(m_axi_bvalid_i[s]),
        .m_axi_bready_o(m_axi_bready_o[s]),
        .m_axi_bid_i(m_axi_bid_i[s]),
        .m_axi_bresp_i(m_axi_bresp_i[s]),
        .m_axi_arvalid_o(m_axi_arvalid_o[s]),
        .m_axi_arready_i(m_axi_arready_i[s]),
        .m_axi_arid_o(m_axi_arid_o[s]),
        .m_axi_araddr_o(m_axi_araddr_o[s]),
        .m_axi_arlen_o(m_axi_arlen_o[s]),
        .m_axi_arsize_o(m_axi_arsize_o[s]),
        .m_axi_arburst_o(m_axi_arburst_o[s]),
        .m_axi_arprot_o(m_axi_arprot_o[s]),
        .m_axi_rvalid_i(m_axi_rvalid_i[s]),
        .m_axi_rready_o(m_axi_rready_o[s]),
        .m_axi_rid_i(m_axi_rid_i[s]),
        .m_axi_rdata_i(m_axi_rdata_i[s]),
        .m_axi_rresp_i(m_axi_rresp_i[s]),
        .m_axi_rlast_i(m_axi_rlast_i[s]),
        .request_valid_o(request_valid[s]),
        .request_ready_i(request_ready[s]),
        .request_o(requests[s]),
        .response_valid_i(response_valid[s]),
        .response_ready_o(response_ready[s]),
        .response_i(responses[s]),
        // A manager that copies may need a read for the data of a write that was accepted.
        .open_to_reads_i(open && (!quiescing || awaits_data != '0)),
        .open_to_writes_i(open && !quiescing),
        .awaits_data_o(awaits_data[s]),
        .source_write_i(source_write),
        .marking_i(marking),
        .using_old_o(using_old[s]),
        .broken_i(broken),
        .corrupt_o(corrupt[s]),
        .holding_o(holding[s])
    );
  end
endmodule
