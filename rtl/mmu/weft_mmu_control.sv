// What stands behind the registers: the checks on each command, the counters and the fault latch.
//
// Timing: a command written in cycle x starts, or is refused, in x+1.
module weft_mmu_control
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Stations          = 2,
    parameter int unsigned L1Entries         = 4,
    parameter int unsigned L1LatencyCycles   = 9,
    parameter int unsigned Mshrs             = 2,
    parameter int unsigned ParkedRequests    = 4,
    parameter int unsigned Sets              = 4,
    parameter int unsigned Ways              = 2,
    parameter int unsigned L2LatencyCycles   = 22,
    parameter int unsigned WalkCache4Entries = 2,
    parameter int unsigned WalkCache3Entries = 2,
    parameter int unsigned WalkCache2Entries = 2,
    parameter int unsigned WalkCache1Entries = 2,
    parameter int unsigned Walkers           = 2,
    parameter int unsigned Contexts          = 4,
    parameter int unsigned LinePages         = 0,
    parameter int unsigned StreamLines       = 0,
    parameter int unsigned NpaBits           = 57,
    parameter int unsigned SpaBits           = 56,
    parameter int unsigned Parity            = 0,
    parameter int unsigned FaultRecords      = 0
) (
    input logic clk_i,
    input logic rst_i,

    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] read_data_o,

    output logic          ordered_o,
    output logic          interrupt_o,
    output source_write_t source_write_o,
    output logic          quiesce_o,
    input  logic          quiet_i,
    input  logic          broken_i,
    output logic          corrupt_o,

    // What the stations and the shared part are given.
    input logic clearing_i,
    input source_write_t source_write_i,
    input maintenance_t maintenance_i,

    output logic         maintain_o,
    output maintenance_t maintenance_o,
    input  logic         maintain_busy_i,

    output logic                     prefetch_o,
    output prefetch_t                prefetch_command_o,
    output logic      [Stations-1:0] prefetch_stations_o,
    input  logic                     prefetch_full_i,
    input  logic                     prefetch_busy_i,

    input logic            [Stations-1:0] fault_reported_i,
    input fault_t                         fault_reports_i [Stations],
    input station_events_t                station_events_i[Stations],
    input shared_events_t                 shared_events_i
);
  localparam int unsigned Counters = 15;
  localparam page_t PageBits = page_bits(NpaBits);
  localparam frame_t FrameBits = frame_t'(page_bits(SpaBits));

  typedef enum logic [1:0] {
    InvalidateAll,
    InvalidateContext,
    InvalidateRange,
    SetContext
  } operation_e;

  // Commands.

  logic map_start, map_enable, maintain_start, prefetch_start, root_fits, refused;
  context_t map_context, maintain_context, prefetch_context;
  source_t map_source;
  logic [1:0] operation, mode;
  logic [2:0] maintain_size, prefetch_size;
  page_t maintain_page, prefetch_page;
  logic [31:0] prefetch_stride, prefetch_mask, unused_mask;
  logic [15:0] prefetch_count;
  size_e scope_size;

  always_comb begin
    case (operation_e'(operation))
      InvalidateAll: scope_size = SizeEverything;
      InvalidateRange: scope_size = size_e'(maintain_size);
      InvalidateContext, SetContext: scope_size = SizeContext;
    endcase
  end

  assign source_write_o = '{
          valid: map_start && 32'(map_context) < Contexts,
          source: map_source,
          entry: '{mapped: map_enable, context_id: map_context}
      };

  assign root_fits = operation_e'(operation) != SetContext || (frame_t'(maintain_page) & ~FrameBits) == '0;
  assign maintain_o = maintain_start && root_fits && !maintain_busy_i && 32'(maintain_context) < Contexts &&
      size_e'(maintain_size) <= Size256TiB;
  assign maintenance_o = '{
          scope: {maintain_context, scope_size, maintain_page & PageBits} & block_bits(Contexts),
          sets_context: operation_e'(operation) == SetContext,
          mode: mode_e'(mode),
          merge_size: size_e'(maintain_size),
          root: frame_t'(maintain_page) & FrameBits
      };

  assign prefetch_o = prefetch_start && !prefetch_full_i && prefetch_count != 0 &&
      32'(prefetch_context) < Contexts && size_e'(prefetch_size) <= Size256TiB;
  assign prefetch_command_o = '{
          first: {
          prefetch_context
          ,
          prefetch_size
          ,
          prefetch_page & PageBits
          } &
          block_bits
          (
              Contexts
          ),
          stride: prefetch_stride,
          count: prefetch_count
      };
  assign prefetch_stations_o = prefetch_mask[Stations-1:0];
  assign unused_mask = prefetch_mask;

  logic inspect_start, inspects;
  logic [Stations:0] corrupt;
  source_t inspect_source;
  context_t inspect_context;
  source_entry_t inspected_entry;
  mode_e inspected_mode;
  size_e inspected_size;
  logic [41:0] inspected_root;

  assign inspects  = inspect_start && 32'(inspect_context) < Contexts;
  assign corrupt_o = corrupt != '0;

  weft_mmu_inspector #(Contexts, Parity) u_inspector (
      .clk_i,
      .rst_i,
      .clearing_i,
      .source_write_i,
      .maintaining_i(maintain_busy_i),
      .maintenance_i,
      .start_i(inspects),
      .source_i(inspect_source),
      .context_i(inspect_context),
      .entry_o(inspected_entry),
      .mode_o(inspected_mode),
      .merge_size_o(inspected_size),
      .root_o(inspected_root),
      .corrupt_o(corrupt[Stations])
  );

  assign refused = (inspect_start && !inspects) || (map_start && !source_write_o.valid) || (maintain_start && !maintain_o) ||
      (prefetch_start && !prefetch_o);

  // Faults.

  logic interrupt_enable, fault_clear, fault_valid;
  logic [weft_pkg::index_bits(Stations)-1:0] fault_station;
  logic [Stations-1:0] waiting, taken, lost;
  fault_t fault, oldest[Stations];

  for (genvar station = 0; station < Stations; station++) begin : g_station
    weft_mmu_fault_queue #(FaultRecords, Parity) u_faults (
        .clk_i,
        .rst_i,
        .reported_i(fault_reported_i[station]),
        .report_i(fault_reports_i[station]),
        .lost_o(lost[station]),
        .valid_o(waiting[station]),
        .taken_i(taken[station]),
        .fault_o(oldest[station]),
        .corrupt_o(corrupt[station])
    );
  end

  weft_mmu_fault_latch #(
      .Stations(Stations),
      .InTurn  (FaultRecords != 0)
  ) u_fault (
      .clk_i,
      .rst_i,
      .reported_i(waiting),
      .reports_i (oldest),
      .taken_o(taken),
      .clear_i   (fault_clear),
      .valid_o   (fault_valid),
      .station_o (fault_station),
      .fault_o   (fault)
  );

  assign interrupt_o = (fault_valid && interrupt_enable) || broken_i;

  // Counters.

  logic capture, clear;
  logic [47:0] counts[Counters];
  logic [31:0] counts_low[Counters];
  logic [15:0] counts_high[Counters];

  weft_mmu_counters #(
      .Stations(Stations)
  ) u_counters (
      .clk_i,
      .rst_i,
      .station_events_i,
      .shared_events_i,
      .capture_i(capture),
      .clear_i  (clear),
      .counts_o (counts)
  );

  for (genvar counter = 0; counter < Counters; counter++) begin : g_counter
    assign {counts_high[counter], counts_low[counter]} = counts[counter];
  end


  weft_mmu_registers u_registers (
      .clk_i,
      .rst_i,
      .bus_i,
      .read_data_o,
      .block_size_stations_i(8'(Stations)),
      .block_size_contexts_i(12'(Contexts)),
      .block_size_walkers_i(12'(Walkers)),
      .l1_size_entries_i(16'(L1Entries)),
      .l1_size_latency_i(16'(L1LatencyCycles)),
      .miss_size_mshrs_i(16'(Mshrs)),
      .miss_size_parked_i(16'(ParkedRequests)),
      .l2_size_set_bits_i(8'($clog2(Sets))),
      .l2_size_ways_i(8'(Ways)),
      .l2_size_latency_i(16'(L2LatencyCycles)),
      .walk_cache_size_low_level1_i(16'(WalkCache1Entries)),
      .walk_cache_size_low_level2_i(16'(WalkCache2Entries)),
      .walk_cache_size_high_level3_i(16'(WalkCache3Entries)),
      .walk_cache_size_high_level4_i(16'(WalkCache4Entries)),
      .line_size_pages_i(16'(LinePages)),
      .line_size_stream_lines_i(4'(StreamLines)),
      .line_size_parity_i(1'(Parity)),
      .address_size_npa_bits_i(8'(NpaBits)),
      .address_size_spa_bits_i(8'(SpaBits)),
      .control_ordered_o(ordered_o),
      .control_interrupt_enable_o(interrupt_enable),
      .status_maintain_busy_i(maintain_busy_i),
      .status_prefetch_busy_i(prefetch_busy_i),
      .status_prefetch_full_i(prefetch_full_i),
      .status_command_refused_set_i(refused),
      .source_map_source_o(map_source),
      .source_map_context_id_o(map_context),
      .source_map_enable_o(map_enable),
      .source_map_start_o(map_start),
      .maintain_address_low_page_o(maintain_page[19:0]),
      .maintain_address_high_page_o(maintain_page[44:20]),
      .maintain_operation_o(operation),
      .maintain_size_o(maintain_size),
      .maintain_mode_o(mode),
      .maintain_context_id_o(maintain_context),
      .maintain_start_o(maintain_start),
      .prefetch_base_low_page_o(prefetch_page[19:0]),
      .prefetch_base_high_page_o(prefetch_page[44:20]),
      .prefetch_stride_pages_o(prefetch_stride),
      .prefetch_stations_mask_o(prefetch_mask),
      .prefetch_count_o(prefetch_count),
      .prefetch_context_id_o(prefetch_context),
      .prefetch_size_o(prefetch_size),
      .prefetch_start_o(prefetch_start),
      .fault_valid_i(fault_valid),
      .fault_status_i(fault.status),
      .fault_write_i(fault.write),
      .fault_station_i(5'(fault_station)),
      .fault_source_i(fault.source),
      .fault_clear_o(fault_clear),
      .fault_address_low_value_i(fault.address[31:0]),
      .fault_address_high_value_i(fault.address[56:32]),
      .counter_control_capture_o(capture),
      .counter_control_clear_o(clear),
      .quiesce_requested_o(quiesce_o),
      .quiesce_quiet_i(quiet_i),
      .errors_ram_i(broken_i),
      .errors_records_lost_set_i(lost != '0),
      .inspect_source_o(inspect_source),
      .inspect_context_id_o(inspect_context),
      .inspect_start_o(inspect_start),
      .inspected_context_id_i(inspected_entry.context_id),
      .inspected_enable_i(inspected_entry.mapped),
      .inspected_mode_i(inspected_mode),
      .inspected_merge_size_i(inspected_size),
      .inspected_root_low_page_i(inspected_root[17:0]),
      .inspected_root_high_page_i(inspected_root[41:18]),
      .counter_low_value_i(counts_low),
      .counter_high_value_i(counts_high)
  );
endmodule
