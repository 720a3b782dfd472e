// Holds a design with the ports of weft_mmu to the golden model of the Link MMU.
//
// It has the block's parameters, with the same defaults, and every port as an input.
// docs/blocks/checkers.md says what it checks.
module weft_mmu_checker #(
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
    localparam int unsigned IdBits = Walkers > 1 ? $clog2(Walkers) : 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Stations-1:0]       request_valid_i,
    input logic [Stations-1:0]       request_ready_o,
    input logic [Stations-1:0][56:0] request_address_i,
    input logic [Stations-1:0][ 9:0] request_source_i,
    input logic [Stations-1:0][10:0] request_tag_i,
    input logic [Stations-1:0][ 1:0] request_channel_i,
    input logic [Stations-1:0]       request_write_i,
    input logic [Stations-1:0]       request_translate_only_i,

    input logic [Stations-1:0]       response_valid_o,
    input logic [Stations-1:0]       response_ready_i,
    input logic [Stations-1:0][55:0] response_address_o,
    input logic [Stations-1:0][ 9:0] response_source_o,
    input logic [Stations-1:0][10:0] response_tag_o,
    input logic [Stations-1:0][ 1:0] response_channel_o,
    input logic [Stations-1:0][ 2:0] response_status_o,

    input logic              table_arvalid_o,
    input logic              table_arready_i,
    input logic [IdBits-1:0] table_arid_o,
    input logic [      55:0] table_araddr_o,
    input logic [       7:0] table_arlen_o,
    input logic [       2:0] table_arsize_o,
    input logic [       1:0] table_arburst_o,
    input logic [       2:0] table_arprot_o,
    input logic              table_rvalid_i,
    input logic              table_rready_o,
    input logic [IdBits-1:0] table_rid_i,
    input logic [      63:0] table_rdata_i,
    input logic [       1:0] table_rresp_i,
    input logic              table_rlast_i,

    input logic        csr_awvalid_i,
    input logic        csr_awready_o,
    input logic [ 8:0] csr_awaddr_i,
    input logic        csr_wvalid_i,
    input logic        csr_wready_o,
    input logic [31:0] csr_wdata_i,
    input logic [ 3:0] csr_wstrb_i,
    input logic        csr_bvalid_o,
    input logic        csr_bready_i,
    input logic [ 1:0] csr_bresp_o,
    input logic        csr_arvalid_i,
    input logic        csr_arready_o,
    input logic [ 8:0] csr_araddr_i,
    input logic        csr_rvalid_o,
    input logic        csr_rready_i,
    input logic [31:0] csr_rdata_o,
    input logic [ 1:0] csr_rresp_o,

    input logic interrupt_o,
    input logic idle_o
);
  chandle handle = weft_dpi_pkg::weft_checker_new(
      "weft_mmu",
      {
        $sformatf("Stations=%0d ", Stations),
        $sformatf("L1Entries=%0d ", L1Entries),
        $sformatf("L1LatencyCycles=%0d ", L1LatencyCycles),
        $sformatf("Mshrs=%0d ", Mshrs),
        $sformatf("ParkedRequests=%0d ", ParkedRequests),
        $sformatf("L2Entries=%0d ", L2Entries),
        $sformatf("L2Ways=%0d ", L2Ways),
        $sformatf("L2LatencyCycles=%0d ", L2LatencyCycles),
        $sformatf("WalkCache4Entries=%0d ", WalkCache4Entries),
        $sformatf("WalkCache3Entries=%0d ", WalkCache3Entries),
        $sformatf("WalkCache2Entries=%0d ", WalkCache2Entries),
        $sformatf("WalkCache1Entries=%0d ", WalkCache1Entries),
        $sformatf("Walkers=%0d ", Walkers),
        $sformatf("Contexts=%0d ", Contexts),
        $sformatf("LinePages=%0d ", LinePages),
        $sformatf("StreamLines=%0d ", StreamLines),
        $sformatf("NpaBits=%0d ", NpaBits),
        $sformatf("SpaBits=%0d ", SpaBits),
        $sformatf("Parity=%0d ", Parity)
      }
  );

  `include "weft_checker_body.svh"

  function automatic void sample_ports();
    `WEFT_SAMPLE(rst_i)
    `WEFT_SAMPLE(request_valid_i)
    `WEFT_SAMPLE(request_ready_o)
    `WEFT_SAMPLE(request_address_i)
    `WEFT_SAMPLE(request_source_i)
    `WEFT_SAMPLE(request_tag_i)
    `WEFT_SAMPLE(request_channel_i)
    `WEFT_SAMPLE(request_write_i)
    `WEFT_SAMPLE(request_translate_only_i)
    `WEFT_SAMPLE(response_valid_o)
    `WEFT_SAMPLE(response_ready_i)
    `WEFT_SAMPLE(response_address_o)
    `WEFT_SAMPLE(response_source_o)
    `WEFT_SAMPLE(response_tag_o)
    `WEFT_SAMPLE(response_channel_o)
    `WEFT_SAMPLE(response_status_o)
    `WEFT_SAMPLE(table_arvalid_o)
    `WEFT_SAMPLE(table_arready_i)
    `WEFT_SAMPLE(table_arid_o)
    `WEFT_SAMPLE(table_araddr_o)
    `WEFT_SAMPLE(table_arlen_o)
    `WEFT_SAMPLE(table_arsize_o)
    `WEFT_SAMPLE(table_arburst_o)
    `WEFT_SAMPLE(table_arprot_o)
    `WEFT_SAMPLE(table_rvalid_i)
    `WEFT_SAMPLE(table_rready_o)
    `WEFT_SAMPLE(table_rid_i)
    `WEFT_SAMPLE(table_rdata_i)
    `WEFT_SAMPLE(table_rresp_i)
    `WEFT_SAMPLE(table_rlast_i)
    `WEFT_SAMPLE(csr_awvalid_i)
    `WEFT_SAMPLE(csr_awready_o)
    `WEFT_SAMPLE(csr_awaddr_i)
    `WEFT_SAMPLE(csr_wvalid_i)
    `WEFT_SAMPLE(csr_wready_o)
    `WEFT_SAMPLE(csr_wdata_i)
    `WEFT_SAMPLE(csr_wstrb_i)
    `WEFT_SAMPLE(csr_bvalid_o)
    `WEFT_SAMPLE(csr_bready_i)
    `WEFT_SAMPLE(csr_bresp_o)
    `WEFT_SAMPLE(csr_arvalid_i)
    `WEFT_SAMPLE(csr_arready_o)
    `WEFT_SAMPLE(csr_araddr_i)
    `WEFT_SAMPLE(csr_rvalid_o)
    `WEFT_SAMPLE(csr_rready_i)
    `WEFT_SAMPLE(csr_rdata_o)
    `WEFT_SAMPLE(csr_rresp_o)
    `WEFT_SAMPLE(interrupt_o)
    `WEFT_SAMPLE(idle_o)
  endfunction
endmodule
