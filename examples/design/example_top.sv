// All three blocks in one design, at small sizes: a link's receiver, a sender with one paced flow,
// and the controller of two circuit switches. Copy what you need. docs/blocks/integration.md
// explains it.
module example_top #(
    parameter int unsigned ClockPeriodPs = 10_000,
    parameter int unsigned CyclesPerTick = 4,
    localparam int unsigned Ports = 4,
    localparam int unsigned Switches = 2
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

    // Three AXI4-Lite ports for your interconnect: 0 is the Link MMU, 1 the NIC, 2 the scheduler.
    input  logic [2:0]       csr_awvalid_i,
    output logic [2:0]       csr_awready_o,
    input  logic [2:0][ 8:0] csr_awaddr_i,
    input  logic [2:0]       csr_wvalid_i,
    output logic [2:0]       csr_wready_o,
    input  logic [2:0][31:0] csr_wdata_i,
    input  logic [2:0][ 3:0] csr_wstrb_i,
    output logic [2:0]       csr_bvalid_o,
    input  logic [2:0]       csr_bready_i,
    output logic [2:0][ 1:0] csr_bresp_o,
    input  logic [2:0]       csr_arvalid_i,
    output logic [2:0]       csr_arready_o,
    input  logic [2:0][ 8:0] csr_araddr_i,
    output logic [2:0]       csr_rvalid_o,
    input  logic [2:0]       csr_rready_i,
    output logic [2:0][31:0] csr_rdata_o,
    output logic [2:0][ 1:0] csr_rresp_o,

    // The requests of one link, and their translations.
    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [56:0] request_address_i,
    input  logic [ 9:0] request_source_i,
    input  logic [10:0] request_tag_i,
    input  logic        request_write_i,
    output logic        response_valid_o,
    input  logic        response_ready_i,
    output logic [55:0] response_address_o,
    output logic [ 9:0] response_source_o,
    output logic [10:0] response_tag_o,
    output logic [ 2:0] response_status_o,
    output logic        interrupt_o,

    // Reads of the memory that holds the page tables: AXI4, without its constant signals.
    output logic        table_arvalid_o,
    input  logic        table_arready_i,
    output logic [ 1:0] table_arid_o,
    output logic [55:0] table_araddr_o,
    input  logic        table_rvalid_i,
    output logic        table_rready_o,
    input  logic [ 1:0] table_rid_i,
    input  logic [63:0] table_rdata_i,
    input  logic [ 1:0] table_rresp_i,

    // The packets of flow 0, before and after pacing.
    input  logic        in_tvalid_i,
    output logic        in_tready_o,
    input  logic [63:0] in_tdata_i,
    input  logic [ 7:0] in_tkeep_i,
    input  logic        in_tlast_i,
    output logic        out_tvalid_o,
    input  logic        out_tready_i,
    output logic [63:0] out_tdata_o,
    output logic [ 7:0] out_tkeep_o,
    output logic        out_tlast_o,

    // Demand, and the circuits that serve it.
    input  logic                                              demand_valid_i,
    output logic                                              demand_ready_o,
    input  logic                                              demand_last_i,
    input  logic [   Ports-1:0][     31:0]                    demand_row_i,
    output logic [Switches-1:0][Ports-1:0]                    grant_o,
    output logic [Switches-1:0][Ports-1:0][$clog2(Ports)-1:0] destination_o
);
  localparam int unsigned Mmu = 0, Nic = 1, Ocs = 2;
  localparam int unsigned DemandBits = 16;

  // Nanoseconds for the NIC, with 24 bits of fraction so that any clock will do.
  localparam logic [55:0] TimeStep = 56'(((64'(ClockPeriodPs) << 24) + 500) / 1000);
  logic [55:0] time_q;

  // The scheduler's unit of time.
  logic [$clog2(CyclesPerTick+1)-1:0] divider_q;
  logic tick;

  assign tick = 32'(divider_q) == CyclesPerTick - 1;

  always_ff @(posedge clk_i) begin
    time_q    <= rst_i ? '0 : time_q + TimeStep;
    divider_q <= rst_i || tick ? '0 : divider_q + 1'b1;
  end

  logic doorbell_valid, doorbell_ready, grant_valid;
  logic [15:0] doorbell_flow, grant_flow;
  logic [31:0] doorbell_bytes;
  logic [13:0] grant_bytes;
  logic [ 2:0] grant_priority;

  // Any output may be left open.
  // verilator lint_off PINCONNECTEMPTY
  weft_mmu #(
      .Stations(1),
      .L1Entries(8),
      .Mshrs(4),
      .Walkers(4)
  ) u_mmu (
      .clk_i,
      .rst_i,
      .request_valid_i,
      .request_ready_o,
      .request_address_i,
      .request_source_i,
      .request_tag_i,
      .request_channel_i(2'd0),
      .request_write_i,
      .request_translate_only_i(1'b0),
      .response_valid_o,
      .response_ready_i,
      .response_address_o,
      .response_source_o,
      .response_tag_o,
      .response_channel_o(),
      .response_status_o,
      .table_arvalid_o,
      .table_arready_i,
      .table_arid_o,
      .table_araddr_o,
      .table_arlen_o(),
      .table_arsize_o(),
      .table_arburst_o(),
      .table_arprot_o(),
      .table_rvalid_i,
      .table_rready_o,
      .table_rid_i,
      .table_rdata_i,
      .table_rresp_i,
      .table_rlast_i(1'b1),  // With LinePages, wire this, arlen and arburst to the memory.
      .csr_awvalid_i(csr_awvalid_i[Mmu]),
      .csr_awready_o(csr_awready_o[Mmu]),
      .csr_awaddr_i(csr_awaddr_i[Mmu]),
      .csr_wvalid_i(csr_wvalid_i[Mmu]),
      .csr_wready_o(csr_wready_o[Mmu]),
      .csr_wdata_i(csr_wdata_i[Mmu]),
      .csr_wstrb_i(csr_wstrb_i[Mmu]),
      .csr_bvalid_o(csr_bvalid_o[Mmu]),
      .csr_bready_i(csr_bready_i[Mmu]),
      .csr_bresp_o(csr_bresp_o[Mmu]),
      .csr_arvalid_i(csr_arvalid_i[Mmu]),
      .csr_arready_o(csr_arready_o[Mmu]),
      .csr_araddr_i(csr_araddr_i[Mmu]),
      .csr_rvalid_o(csr_rvalid_o[Mmu]),
      .csr_rready_i(csr_rready_i[Mmu]),
      .csr_rdata_o(csr_rdata_o[Mmu]),
      .csr_rresp_o(csr_rresp_o[Mmu]),
      .interrupt_o,
      .idle_o()
  );

  // A fixed rate alone needs no feedback.
  weft_nic #(
      .Flows(16),
      .Jobs(1),
      .Protocols(1)
  ) u_nic (
      .clk_i,
      .rst_i,
      .time_i(time_q[55:24]),
      .doorbell_valid_i(doorbell_valid),
      .doorbell_ready_o(doorbell_ready),
      .doorbell_flow_i(doorbell_flow),
      .doorbell_bytes_i(doorbell_bytes),
      .feedback_valid_i(1'b0),
      .feedback_ready_o(),
      .feedback_flow_i('0),
      .feedback_kind_i('0),
      .feedback_bytes_i('0),
      .feedback_ecn_i(1'b0),
      .feedback_delay_i('0),
      .grant_valid_o(grant_valid),
      .grant_ready_i(1'b1),
      .grant_flow_o(grant_flow),
      .grant_bytes_o(grant_bytes),
      .grant_priority_o(grant_priority),
      .csr_awvalid_i(csr_awvalid_i[Nic]),
      .csr_awready_o(csr_awready_o[Nic]),
      .csr_awaddr_i(csr_awaddr_i[Nic]),
      .csr_wvalid_i(csr_wvalid_i[Nic]),
      .csr_wready_o(csr_wready_o[Nic]),
      .csr_wdata_i(csr_wdata_i[Nic]),
      .csr_wstrb_i(csr_wstrb_i[Nic]),
      .csr_bvalid_o(csr_bvalid_o[Nic]),
      .csr_bready_i(csr_bready_i[Nic]),
      .csr_bresp_o(csr_bresp_o[Nic]),
      .csr_arvalid_i(csr_arvalid_i[Nic]),
      .csr_arready_o(csr_arready_o[Nic]),
      .csr_araddr_i(csr_araddr_i[Nic]),
      .csr_rvalid_o(csr_rvalid_o[Nic]),
      .csr_rready_i(csr_rready_i[Nic]),
      .csr_rdata_o(csr_rdata_o[Nic]),
      .csr_rresp_o(csr_rresp_o[Nic]),
      .idle_o(),
      .wake_time_o()
  );

  weft_nic_gate #(
      .DataBytes(8),
      .Depth(1024)
  ) u_gate (
      .clk_i,
      .rst_i,
      .flow_i(16'd0),
      .in_tvalid_i,
      .in_tready_o,
      .in_tdata_i,
      .in_tkeep_i,
      .in_tlast_i,
      .out_tvalid_o,
      .out_tready_i,
      .out_tdata_o,
      .out_tkeep_o,
      .out_tlast_o,
      .out_tuser_o(),
      .doorbell_valid_o(doorbell_valid),
      .doorbell_ready_i(doorbell_ready),
      .doorbell_flow_o(doorbell_flow),
      .doorbell_bytes_o(doorbell_bytes),
      .grant_valid_i(grant_valid),
      .grant_ready_i(1'b1),
      .grant_flow_i(grant_flow),
      .grant_bytes_i(grant_bytes),
      .grant_priority_i(grant_priority)
  );

  // It only steers switches, so the schedule's stream and the crossbar are left out.
  weft_ocs #(
      .Ports(Ports),
      .Switches(Switches),
      .Slots(8),
      .DemandBits(DemandBits),
      .Crossbar(0)
  ) u_ocs (
      .clk_i,
      .rst_i,
      .demand_valid_i,
      .demand_ready_o,
      .demand_last_i,
      .demand_row_i,
      .schedule_valid_o(),
      .schedule_ready_i(1'b1),
      .schedule_last_o(),
      .schedule_refused_o(),
      .schedule_switch_o(),
      .schedule_duration_o(),
      .schedule_permutation_o(),
      .ticks_i(DemandBits'(tick)),
      .remaining_o(),
      .grant_o,
      .destination_o,
      .link_i('0),
      .link_o(),
      .csr_awvalid_i(csr_awvalid_i[Ocs]),
      .csr_awready_o(csr_awready_o[Ocs]),
      .csr_awaddr_i(csr_awaddr_i[Ocs]),
      .csr_wvalid_i(csr_wvalid_i[Ocs]),
      .csr_wready_o(csr_wready_o[Ocs]),
      .csr_wdata_i(csr_wdata_i[Ocs]),
      .csr_wstrb_i(csr_wstrb_i[Ocs]),
      .csr_bvalid_o(csr_bvalid_o[Ocs]),
      .csr_bready_i(csr_bready_i[Ocs]),
      .csr_bresp_o(csr_bresp_o[Ocs]),
      .csr_arvalid_i(csr_arvalid_i[Ocs]),
      .csr_arready_o(csr_arready_o[Ocs]),
      .csr_araddr_i(csr_araddr_i[Ocs]),
      .csr_rvalid_o(csr_rvalid_o[Ocs]),
      .csr_rready_i(csr_rready_i[Ocs]),
      .csr_rdata_o(csr_rdata_o[Ocs]),
      .csr_rresp_o(csr_rresp_o[Ocs]),
      .idle_o()
  );
  // verilator lint_on PINCONNECTEMPTY
endmodule
