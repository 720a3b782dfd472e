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
    parameter int unsigned Contexts          = 4
) (
    input logic clk_i,
    input logic rst_i,

    input  logic        access_i,
    input  logic        write_i,
    input  logic [ 8:0] address_i,
    input  logic [31:0] write_data_i,
    input  logic [31:0] write_mask_i,
    output logic [31:0] read_data_o,

    output logic          ordered_o,
    output logic          interrupt_o,
    output source_write_t source_write_o,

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

  typedef enum logic [1:0] {
    InvalidateAll,
    InvalidateContext,
    InvalidateRange,
    SetContext
  } operation_e;

  // Commands.

  logic map_start, map_enable, maintain_start, prefetch_start, refused;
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

  assign maintain_o = maintain_start && !maintain_busy_i && 32'(maintain_context) < Contexts &&
      size_e'(maintain_size) <= Size256TiB;
  assign maintenance_o = '{
          scope: {maintain_context, scope_size, maintain_page} & block_bits(Contexts),
          sets_context: operation_e'(operation) == SetContext,
          mode: mode_e'(mode),
          merge_size: size_e'(maintain_size),
          root: frame_t'(maintain_page)
      };

  assign prefetch_o = prefetch_start && !prefetch_full_i && prefetch_count != 0 &&
      32'(prefetch_context) < Contexts && size_e'(prefetch_size) <= Size256TiB;
  assign prefetch_command_o = '{
          first: {prefetch_context, prefetch_size, prefetch_page} & block_bits(Contexts),
          stride: prefetch_stride,
          count: prefetch_count
      };
  assign prefetch_stations_o = prefetch_mask[Stations-1:0];
  assign unused_mask = prefetch_mask;

  assign refused = (map_start && !source_write_o.valid) || (maintain_start && !maintain_o) ||
      (prefetch_start && !prefetch_o);

  // Faults.

  logic interrupt_enable, fault_clear, fault_valid;
  logic [weft_pkg::index_bits(Stations)-1:0] fault_station;
  fault_t fault;

  weft_mmu_fault_latch #(
      .Stations(Stations)
  ) u_fault (
      .clk_i,
      .rst_i,
      .reported_i(fault_reported_i),
      .reports_i (fault_reports_i),
      .clear_i   (fault_clear),
      .valid_o   (fault_valid),
      .station_o (fault_station),
      .fault_o   (fault)
  );

  assign interrupt_o = fault_valid && interrupt_enable;

  // Counters.

  logic capture, clear;
  logic [47:0] counts[Counters];
  logic [31:0] counts_low[Counters-1:0];
  logic [15:0] counts_high[Counters-1:0];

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

  // The generated block answers in the same cycle, and never stalls or fails.
  logic [5:0] unused_handshake;

  weft_mmu_registers u_registers (
      .clk                                 (clk_i),
      .rst                                 (rst_i),
      .s_cpuif_req                         (access_i),
      .s_cpuif_req_is_wr                   (write_i),
      .s_cpuif_addr                        (address_i),
      .s_cpuif_wr_data                     (write_data_i),
      .s_cpuif_wr_biten                    (write_mask_i),
      .s_cpuif_rd_data                     (read_data_o),
      .s_cpuif_req_stall_wr                (unused_handshake[0]),
      .s_cpuif_req_stall_rd                (unused_handshake[1]),
      .s_cpuif_rd_ack                      (unused_handshake[2]),
      .s_cpuif_rd_err                      (unused_handshake[3]),
      .s_cpuif_wr_ack                      (unused_handshake[4]),
      .s_cpuif_wr_err                      (unused_handshake[5]),
      .hwif_in_block_size_stations         (8'(Stations)),
      .hwif_in_block_size_contexts         (12'(Contexts)),
      .hwif_in_block_size_walkers          (12'(Walkers)),
      .hwif_in_l1_size_entries             (16'(L1Entries)),
      .hwif_in_l1_size_latency             (16'(L1LatencyCycles)),
      .hwif_in_miss_size_mshrs             (16'(Mshrs)),
      .hwif_in_miss_size_parked            (16'(ParkedRequests)),
      .hwif_in_l2_size_set_bits            (8'($clog2(Sets))),
      .hwif_in_l2_size_ways                (8'(Ways)),
      .hwif_in_l2_size_latency             (16'(L2LatencyCycles)),
      .hwif_in_walk_cache_size_low_level1  (16'(WalkCache1Entries)),
      .hwif_in_walk_cache_size_low_level2  (16'(WalkCache2Entries)),
      .hwif_in_walk_cache_size_high_level3 (16'(WalkCache3Entries)),
      .hwif_in_walk_cache_size_high_level4 (16'(WalkCache4Entries)),
      .hwif_out_control_ordered            (ordered_o),
      .hwif_out_control_interrupt_enable   (interrupt_enable),
      .hwif_in_status_maintain_busy        (maintain_busy_i),
      .hwif_in_status_prefetch_busy        (prefetch_busy_i),
      .hwif_in_status_prefetch_full        (prefetch_full_i),
      .hwif_in_status_command_refused_hwset(refused),
      .hwif_out_source_map_source          (map_source),
      .hwif_out_source_map_context_id      (map_context),
      .hwif_out_source_map_enable          (map_enable),
      .hwif_out_source_map_start           (map_start),
      .hwif_out_maintain_address_low_page  (maintain_page[19:0]),
      .hwif_out_maintain_address_high_page (maintain_page[44:20]),
      .hwif_out_maintain_operation         (operation),
      .hwif_out_maintain_size              (maintain_size),
      .hwif_out_maintain_mode              (mode),
      .hwif_out_maintain_context_id        (maintain_context),
      .hwif_out_maintain_start             (maintain_start),
      .hwif_out_prefetch_base_low_page     (prefetch_page[19:0]),
      .hwif_out_prefetch_base_high_page    (prefetch_page[44:20]),
      .hwif_out_prefetch_stride_pages      (prefetch_stride),
      .hwif_out_prefetch_stations_mask     (prefetch_mask),
      .hwif_out_prefetch_count             (prefetch_count),
      .hwif_out_prefetch_context_id        (prefetch_context),
      .hwif_out_prefetch_size              (prefetch_size),
      .hwif_out_prefetch_start             (prefetch_start),
      .hwif_in_fault_valid                 (fault_valid),
      .hwif_in_fault_status                (fault.status),
      .hwif_in_fault_write                 (fault.write),
      .hwif_in_fault_station               (5'(fault_station)),
      .hwif_in_fault_source                (fault.source),
      .hwif_out_fault_clear                (fault_clear),
      .hwif_in_fault_address_low_value     (fault.address[31:0]),
      .hwif_in_fault_address_high_value    (fault.address[56:32]),
      .hwif_out_counter_control_capture    (capture),
      .hwif_out_counter_control_clear      (clear),
      .hwif_in_counter_low_value           (counts_low),
      .hwif_in_counter_high_value          (counts_high)
  );
endmodule
