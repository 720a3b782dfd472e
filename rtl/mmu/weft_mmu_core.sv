// The Link MMU behind both of its tops. weft_mmu gives the parameters' ranges.
module weft_mmu_core
  import weft_mmu_pkg::*;
#(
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
    parameter int unsigned FaultRecords = 0,
    localparam int unsigned IdBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

    input logic [Stations-1:0] request_valid_i,
    output logic [Stations-1:0] request_ready_o,
    input request_t [Stations-1:0] request_i,
    output logic [Stations-1:0] response_valid_o,
    input logic [Stations-1:0] response_ready_i,
    output response_t [Stations-1:0] response_o,

    input  logic          offered_i,       // at the top's own ports
    input  logic          holding_i,       // the top has work in flight
    output logic          quiescing_o,     // the top must take no new work
    output logic          open_o,          // the RAMs are clear
    output source_write_t source_write_o,  // also of each source, as they are cleared
    output logic          marking_o,       // responses up to now may be from before an invalidation
    input  logic          using_old_i,     // so that invalidation is not done
    input  logic          corrupt_i,
    output logic          broken_o,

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
  localparam int unsigned Sets = L2Entries / weft_pkg::larger(L2Ways, 1);
  localparam int unsigned QueuePlaces = 2 ** $clog2((L2LatencyCycles - 15) / 2 + 2);

  function automatic logic from_1_to(int unsigned most, int unsigned value);
    return value >= 1 && value <= most;
  endfunction

  if (!from_1_to(32, Stations)) begin : g_bad_stations
    $error("Stations must be 1 to 32");
  end
  if (!from_1_to(1024, L1Entries)) begin : g_bad_l1
    $error("L1Entries must be 1 to 1024");
  end
  if (L1LatencyCycles < 9 || L1LatencyCycles > 1024) begin : g_bad_l1_latency
    $error("L1LatencyCycles must be 9 to 1024");
  end
  if (!from_1_to(256, Mshrs) || !from_1_to(16384, ParkedRequests)) begin : g_bad_misses
    $error("Mshrs must be 1 to 256, and ParkedRequests 1 to 16384");
  end
  if (!from_1_to(16, L2Ways)) begin : g_bad_ways
    $error("L2Ways must be 1 to 16");
  end
  if (L2Entries != L2Ways * 2 ** $clog2(Sets) || L2Entries > 2 ** 20) begin : g_bad_l2
    $error("L2Entries must be L2Ways times a power of two, and at most 2^20");
  end
  if (L2LatencyCycles < 22 || L2LatencyCycles > 1024) begin : g_bad_l2_latency
    $error("L2LatencyCycles must be 22 to 1024");
  end
  if (!from_1_to(1024, WalkCache4Entries) || !from_1_to(1024, WalkCache3Entries)) begin : g_bad_43
    $error("WalkCache4Entries and WalkCache3Entries must be 1 to 1024");
  end
  if (!from_1_to(1024, WalkCache2Entries) || !from_1_to(1024, WalkCache1Entries)) begin : g_bad_21
    $error("WalkCache2Entries and WalkCache1Entries must be 1 to 1024");
  end
  if (!from_1_to(256, Walkers) || !from_1_to(256, Contexts)) begin : g_bad_walkers
    $error("Walkers and Contexts must be 1 to 256");
  end
  if (LinePages != 0 && !(LinePages inside {8, 16, 32, 64, 128, 256, 512, 1024})) begin : g_bad_lines
    $error("LinePages must be 0, or a power of two from 8 to 1024");
  end
  if (StreamLines != 0 && (LinePages == 0 || !(StreamLines inside {1, 2, 4, 8}))) begin : g_bad_streams
    $error("StreamLines must be 0, or with LinePages 1, 2, 4 or 8");
  end
  if (NpaBits < 32 || NpaBits > 57 || SpaBits < 32 || SpaBits > 56) begin : g_bad_addresses
    $error("NpaBits must be 32 to 57, and SpaBits 32 to 56");
  end
  if (Parity > 1) begin : g_bad_parity
    $error("Parity must be 0 or 1");
  end

  // Each read is privileged, and one beat or a wrapping line. Each register access succeeds.
  logic read_line;
  assign table_arlen_o   = read_line ? 8'd7 : 8'd0;
  assign table_arsize_o  = 3'd3;
  assign table_arburst_o = read_line ? 2'b10 : 2'b01;
  assign table_arprot_o  = 3'b011;
  assign csr_bresp_o     = 2'b00;
  assign csr_rresp_o     = 2'b00;

  logic unused_inputs;
  assign unused_inputs = ^{table_rresp_i[0], csr_awaddr_i[1:0], csr_araddr_i[1:0]};

  // Stations.

  localparam page_t PageBits = page_bits(NpaBits);

  logic ordered;
  logic [Stations-1:0] hint_streams, station_corrupt;
  line_write_t line_write;
  logic [Stations-1:0] miss_valid, miss_taken, result_valid, flushing, fault_reported, station_busy;
  logic [Stations:0] hint_valid, hint_taken;
  block_t misses[Stations], hints[Stations+1];
  fault_t fault_reports[Stations];
  station_events_t station_events[Stations];
  result_t result;
  maintenance_t maintenance;

  for (genvar s = 0; s < Stations; s++) begin : g_station
    request_t request;

    always_comb begin
      request = request_i[s];
      request.page &= PageBits;
      if (request.verdict == StatusOk && request.page != request_i[s].page)
        request.verdict = StatusPageFault;
    end

    weft_mmu_station #(
        .L1Entries      (L1Entries),
        .L1LatencyCycles(L1LatencyCycles),
        .Mshrs          (Mshrs),
        .ParkedRequests (ParkedRequests),
        .Contexts       (Contexts),
        .LinePages      (LinePages),
        .StreamLines    (StreamLines),
        .Parity         (Parity)
    ) u_station (
        .clk_i,
        .rst_i,
        .request_valid_i(request_valid_i[s]),
        .request_ready_o(request_ready_o[s]),
        .request_i(request),
        .response_valid_o(response_valid_o[s]),
        .response_ready_i(response_ready_i[s]),
        .response_o(response_o[s]),
        .miss_valid_o(miss_valid[s]),
        .miss_o(misses[s]),
        .miss_taken_i(miss_taken[s]),
        .hint_valid_o(hint_valid[s]),
        .hint_o(hints[s]),
        .hint_taken_i(hint_taken[s]),
        .result_valid_i(result_valid[s]),
        .result_i(result),
        .open_i(open_o),
        .ordered_i(ordered),
        .source_write_i(source_write_o),
        .fence_sets_context_i(maintenance.sets_context),
        .fence_turns_on_i(maintenance.mode != ModeOff),
        .fence_merge_size_i(maintenance.merge_size),
        .flushing_o(flushing[s]),
        .fault_valid_o(fault_reported[s]),
        .fault_o(fault_reports[s]),
        .events_o(station_events[s]),
        .busy_o(station_busy[s]),
        .hint_streams_o(hint_streams[s]),
        .line_write_i(line_write),
        .broken_i(broken_o),
        .corrupt_o(station_corrupt[s])
    );
  end

  // The shared part.

  logic queue_room, push, demand, settled, unloaded, holds_grants, shared_busy;
  logic prefetch, prefetch_granted, prefetch_full, prefetch_busy;
  logic sweep, sweep_lines, fence, stream, any_line_open, prefetch_offers;
  logic prefetch_corrupt, shared_corrupt;
  logic [9:0] sweep_place;
  logic [weft_pkg::index_bits(Sets)-1:0] sweep_set;
  logic [Stations-1:0] question_stations, command_stations, prefetch_stations;
  block_t question;
  prefetch_t prefetch_command;
  shared_events_t shared_events;

  assign hint_valid[Stations] = prefetch_offers && !quiescing_o;

  weft_mmu_prefetcher #(
      .Stations(Stations),
      .NpaBits (NpaBits),
      .Parity  (Parity)
  ) u_prefetcher (
      .clk_i,
      .rst_i,
      .push_i         (prefetch),
      .command_i      (prefetch_command),
      .stations_i     (command_stations),
      .full_o         (prefetch_full),
      .busy_o         (prefetch_busy),
      .hint_valid_o   (prefetch_offers),
      .hint_o         (hints[Stations]),
      .hint_stations_o(prefetch_stations),
      .hint_taken_i   (hint_taken[Stations]),
      .corrupt_o      (prefetch_corrupt)
  );

  weft_mmu_grant #(
      .Stations   (Stations),
      .Walkers    (Walkers),
      .QueuePlaces(QueuePlaces)
  ) u_grant (
      .clk_i,
      .rst_i,
      .miss_valid_i       (miss_valid),
      .miss_i             (misses),
      .miss_taken_o       (miss_taken),
      .hint_valid_i       (hint_valid),
      .hint_i             (hints),
      .hint_taken_o       (hint_taken),
      .prefetch_stations_i(prefetch_stations),
      .prefetch_granted_o (prefetch_granted),
      .allowed_i          (queue_room && !holds_grants),
      .push_o             (push),
      .question_o         (question),
      .stations_o         (question_stations),
      .demand_o           (demand),
      .settled_i          (settled),
      .unloaded_o         (unloaded),
      .hint_streams_i     (hint_streams),
      .stream_o           (stream)
  );

  weft_mmu_shared #(
      .Stations         (Stations),
      .Sets             (Sets),
      .Ways             (L2Ways),
      .QueuePlaces      (QueuePlaces),
      .QueueDelay       (L2LatencyCycles - 22),
      .WalkCache4Entries(WalkCache4Entries),
      .WalkCache3Entries(WalkCache3Entries),
      .WalkCache2Entries(WalkCache2Entries),
      .WalkCache1Entries(WalkCache1Entries),
      .Walkers          (Walkers),
      .Contexts         (Contexts),
      .LinePages        (LinePages),
      .NpaBits          (NpaBits),
      .SpaBits          (SpaBits),
      .Parity           (Parity)
  ) u_shared (
      .clk_i,
      .rst_i,
      .room_o            (queue_room),
      .push_i            (push),
      .question_i        (question),
      .stations_i        (question_stations),
      .demand_i          (demand),
      .settled_o         (settled),
      .result_valid_o    (result_valid),
      .result_o          (result),
      .read_valid_o      (table_arvalid_o),
      .read_ready_i      (table_arready_i),
      .read_walker_o     (table_arid_o),
      .read_address_o    (table_araddr_o),
      .reply_valid_i     (table_rvalid_i),
      .reply_ready_o     (table_rready_o),
      .reply_walker_i    (table_rid_i),
      .reply_entry_i     (table_rdata_i),
      .reply_error_i     (table_rresp_i[1]),
      .maintenance_i     (maintenance),
      .sweep_i           (sweep),
      .sweep_set_i       (sweep_set),
      .fence_i           (fence),
      .prefetch_granted_i(prefetch_granted),
      .events_o          (shared_events),
      .busy_o            (shared_busy),
      .stream_i          (stream),
      .line_write_o      (line_write),
      .any_line_open_o   (any_line_open),
      .read_line_o       (read_line),
      .reply_last_i      (table_rlast_i),
      .sweep_lines_i     (sweep_lines),
      .sweep_place_i     (sweep_place),
      .broken_i          (broken_o),
      .corrupt_o         (shared_corrupt)
  );

  // Registers and maintenance.

  logic port_busy, maintain, maintain_busy, clear_source, arriving, walking;
  logic quiesce, quiet, control_corrupt;
  weft_pkg::register_bus_t bus;
  logic [31:0] read_data;
  source_t source_to_clear;
  source_write_t source_write;
  maintenance_t maintenance_command;

  weft_axi_lite_port #(
      .AddressBits(9)
  ) u_port (
      .clk_i,
      .rst_i,
      .open_i     (open_o),
      .awvalid_i  (csr_awvalid_i),
      .awready_o  (csr_awready_o),
      .awaddr_i   (csr_awaddr_i[8:2]),
      .wvalid_i   (csr_wvalid_i),
      .wready_o   (csr_wready_o),
      .wdata_i    (csr_wdata_i),
      .wstrb_i    (csr_wstrb_i),
      .bvalid_o   (csr_bvalid_o),
      .bready_i   (csr_bready_i),
      .arvalid_i  (csr_arvalid_i),
      .arready_o  (csr_arready_o),
      .araddr_i   (csr_araddr_i[8:2]),
      .rvalid_o   (csr_rvalid_o),
      .rready_i   (csr_rready_i),
      .rdata_o    (csr_rdata_o),
      .bus_o      (bus),
      .read_data_i(read_data),
      .busy_o     (port_busy)
  );

  weft_mmu_control #(
      .Stations         (Stations),
      .L1Entries        (L1Entries),
      .L1LatencyCycles  (L1LatencyCycles),
      .Mshrs            (Mshrs),
      .ParkedRequests   (ParkedRequests),
      .Sets             (Sets),
      .Ways             (L2Ways),
      .L2LatencyCycles  (L2LatencyCycles),
      .WalkCache4Entries(WalkCache4Entries),
      .WalkCache3Entries(WalkCache3Entries),
      .WalkCache2Entries(WalkCache2Entries),
      .WalkCache1Entries(WalkCache1Entries),
      .Walkers          (Walkers),
      .Contexts         (Contexts),
      .LinePages        (LinePages),
      .StreamLines      (StreamLines),
      .NpaBits          (NpaBits),
      .SpaBits          (SpaBits),
      .Parity           (Parity),
      .FaultRecords     (FaultRecords)
  ) u_control (
      .clk_i,
      .rst_i,
      .bus_i              (bus),
      .read_data_o        (read_data),
      .ordered_o          (ordered),
      .interrupt_o,
      .source_write_o     (source_write),
      .maintain_o         (maintain),
      .maintenance_o      (maintenance_command),
      .maintain_busy_i    (maintain_busy),
      .prefetch_o         (prefetch),
      .prefetch_command_o (prefetch_command),
      .prefetch_stations_o(command_stations),
      .prefetch_full_i    (prefetch_full),
      .prefetch_busy_i    (prefetch_busy),
      .fault_reported_i   (fault_reported),
      .fault_reports_i    (fault_reports),
      .station_events_i   (station_events),
      .shared_events_i    (shared_events),
      .quiesce_o          (quiesce),
      .quiet_i            (quiet),
      .broken_i           (broken_o),
      .corrupt_o          (control_corrupt),
      .clearing_i         (!open_o),
      .source_write_i     (source_write_o),
      .maintenance_i      (maintenance)
  );

  assign walking = !unloaded || any_line_open;

  weft_mmu_maintenance #(
      .Sets(Sets),
      .LinePages(LinePages)
  ) u_maintenance (
      .clk_i,
      .rst_i,
      .open_o        (open_o),
      .clear_source_o(clear_source),
      .source_o      (source_to_clear),
      .start_i       (maintain),
      .command_i     (maintenance_command),
      .command_o     (maintenance),
      .busy_o        (maintain_busy),
      .holds_grants_o(holds_grants),
      .unloaded_i    (!walking),
      .sweep_o       (sweep),
      .sweep_set_o   (sweep_set),
      .fence_o       (fence),
      .fence_on_bus_i(result_valid[0] && result.fence),
      .flushing_i    (flushing != '0 || using_old_i),
      .sweep_lines_o (sweep_lines),
      .sweep_place_o (sweep_place),
      .arriving_o    (arriving)
  );

  always_ff @(posedge clk_i) begin
    marking_o <= !rst_i && (arriving || flushing != '0);
    source_write_o <= source_write;
    if (clear_source) source_write_o <= '{valid: 1'b1, source: source_to_clear, entry: '0};
  end

  weft_mmu_quiet #(Walkers, Stations + 1, Parity) u_quiet (
      .clk_i,
      .rst_i,
      .corrupt_i({
        station_corrupt, corrupt_i || prefetch_corrupt || shared_corrupt || control_corrupt
      }),
      .broken_o,
      .requested_i(quiesce),
      .quiescing_o,
      .working_i({station_busy, walking}),
      .offering_i(holding_i || table_arvalid_o || response_valid_o != '0),
      .read_starts_i(table_arvalid_o && table_arready_i),
      .read_ends_i(table_rvalid_i && table_rready_o && (table_rlast_i || LinePages == 0)),
      .quiet_o(quiet)
  );

  weft_idle_timer #(
      .Cycles(16),
      .Parts (Stations + 7)
  ) u_idle (
      .clk_i,
      .rst_i,
      .offered_i(offered_i || csr_awvalid_i || csr_wvalid_i || csr_arvalid_i),
      .holding_i({
        station_busy,
        holding_i,
        !open_o,
        walking,
        shared_busy,
        prefetch_busy,
        maintain_busy,
        port_busy
      }),
      .idle_o
  );
endmodule
