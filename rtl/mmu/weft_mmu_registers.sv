// Generated from weft_mmu_registers.rdl by `./run registers`.
module weft_mmu_registers (
    input logic clk_i,
    input logic rst_i,
    input weft_pkg::register_bus_t bus_i,
    input logic [7:0] block_size_stations_i,
    input logic [11:0] block_size_contexts_i,
    input logic [11:0] block_size_walkers_i,
    input logic [15:0] l1_size_entries_i,
    input logic [15:0] l1_size_latency_i,
    input logic [15:0] miss_size_mshrs_i,
    input logic [15:0] miss_size_parked_i,
    input logic [7:0] l2_size_set_bits_i,
    input logic [7:0] l2_size_ways_i,
    input logic [15:0] l2_size_latency_i,
    input logic [15:0] walk_cache_size_low_level1_i,
    input logic [15:0] walk_cache_size_low_level2_i,
    input logic [15:0] walk_cache_size_high_level3_i,
    input logic [15:0] walk_cache_size_high_level4_i,
    input logic [15:0] line_size_pages_i,
    input logic [3:0] line_size_stream_lines_i,
    input logic [0:0] line_size_parity_i,
    input logic [7:0] address_size_npa_bits_i,
    input logic [7:0] address_size_spa_bits_i,
    output logic [0:0] control_ordered_o,
    output logic [0:0] control_interrupt_enable_o,
    input logic [0:0] status_maintain_busy_i,
    input logic [0:0] status_prefetch_busy_i,
    input logic [0:0] status_prefetch_full_i,
    input logic status_command_refused_set_i,
    output logic [9:0] source_map_source_o,
    output logic [7:0] source_map_context_id_o,
    output logic [0:0] source_map_enable_o,
    output logic [0:0] source_map_start_o,
    output logic [19:0] maintain_address_low_page_o,
    output logic [24:0] maintain_address_high_page_o,
    output logic [1:0] maintain_operation_o,
    output logic [2:0] maintain_size_o,
    output logic [1:0] maintain_mode_o,
    output logic [7:0] maintain_context_id_o,
    output logic [0:0] maintain_start_o,
    output logic [19:0] prefetch_base_low_page_o,
    output logic [24:0] prefetch_base_high_page_o,
    output logic [31:0] prefetch_stride_pages_o,
    output logic [31:0] prefetch_stations_mask_o,
    output logic [15:0] prefetch_count_o,
    output logic [7:0] prefetch_context_id_o,
    output logic [2:0] prefetch_size_o,
    output logic [0:0] prefetch_start_o,
    input logic [0:0] fault_valid_i,
    input logic [2:0] fault_status_i,
    input logic [0:0] fault_write_i,
    input logic [4:0] fault_station_i,
    input logic [9:0] fault_source_i,
    output logic [0:0] fault_clear_o,
    input logic [31:0] fault_address_low_value_i,
    input logic [24:0] fault_address_high_value_i,
    output logic [0:0] counter_control_capture_o,
    output logic [0:0] counter_control_clear_o,
    output logic [0:0] quiesce_requested_o,
    input logic [0:0] quiesce_quiet_i,
    input logic [0:0] errors_ram_i,
    input logic errors_records_lost_set_i,
    output logic [9:0] inspect_source_o,
    output logic [7:0] inspect_context_id_o,
    output logic [0:0] inspect_start_o,
    input logic [7:0] inspected_context_id_i,
    input logic [0:0] inspected_enable_i,
    input logic [1:0] inspected_mode_i,
    input logic [2:0] inspected_merge_size_i,
    input logic [17:0] inspected_root_low_page_i,
    input logic [23:0] inspected_root_high_page_i,
    input logic [31:0] counter_low_value_i[15],
    input logic [15:0] counter_high_value_i[15],
    output logic [31:0] read_data_o
);
  logic [60:0] chosen_q;
  logic [0:0] status_command_refused_q;
  logic [0:0] errors_records_lost_q;

  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) begin
      chosen_q[0] <= bus_i.next_address == 9'h0;
      chosen_q[1] <= bus_i.next_address == 9'h4;
      chosen_q[2] <= bus_i.next_address == 9'h8;
      chosen_q[3] <= bus_i.next_address == 9'hc;
      chosen_q[4] <= bus_i.next_address == 9'h10;
      chosen_q[5] <= bus_i.next_address == 9'h14;
      chosen_q[6] <= bus_i.next_address == 9'h18;
      chosen_q[7] <= bus_i.next_address == 9'h1c;
      chosen_q[8] <= bus_i.next_address == 9'h20;
      chosen_q[9] <= bus_i.next_address == 9'h24;
      chosen_q[10] <= bus_i.next_address == 9'h40;
      chosen_q[11] <= bus_i.next_address == 9'h44;
      chosen_q[12] <= bus_i.next_address == 9'h48;
      chosen_q[13] <= bus_i.next_address == 9'h50;
      chosen_q[14] <= bus_i.next_address == 9'h54;
      chosen_q[15] <= bus_i.next_address == 9'h58;
      chosen_q[16] <= bus_i.next_address == 9'h60;
      chosen_q[17] <= bus_i.next_address == 9'h64;
      chosen_q[18] <= bus_i.next_address == 9'h68;
      chosen_q[19] <= bus_i.next_address == 9'h6c;
      chosen_q[20] <= bus_i.next_address == 9'h70;
      chosen_q[21] <= bus_i.next_address == 9'h80;
      chosen_q[22] <= bus_i.next_address == 9'h84;
      chosen_q[23] <= bus_i.next_address == 9'h88;
      chosen_q[24] <= bus_i.next_address == 9'h90;
      chosen_q[25] <= bus_i.next_address == 9'h94;
      chosen_q[26] <= bus_i.next_address == 9'h98;
      chosen_q[27] <= bus_i.next_address == 9'ha0;
      chosen_q[28] <= bus_i.next_address == 9'ha4;
      chosen_q[29] <= bus_i.next_address == 9'ha8;
      chosen_q[30] <= bus_i.next_address == 9'hac;
      chosen_q[31] <= bus_i.next_address == 9'h100;
      chosen_q[32] <= bus_i.next_address == 9'h104;
      chosen_q[33] <= bus_i.next_address == 9'h108;
      chosen_q[34] <= bus_i.next_address == 9'h10c;
      chosen_q[35] <= bus_i.next_address == 9'h110;
      chosen_q[36] <= bus_i.next_address == 9'h114;
      chosen_q[37] <= bus_i.next_address == 9'h118;
      chosen_q[38] <= bus_i.next_address == 9'h11c;
      chosen_q[39] <= bus_i.next_address == 9'h120;
      chosen_q[40] <= bus_i.next_address == 9'h124;
      chosen_q[41] <= bus_i.next_address == 9'h128;
      chosen_q[42] <= bus_i.next_address == 9'h12c;
      chosen_q[43] <= bus_i.next_address == 9'h130;
      chosen_q[44] <= bus_i.next_address == 9'h134;
      chosen_q[45] <= bus_i.next_address == 9'h138;
      chosen_q[46] <= bus_i.next_address == 9'h13c;
      chosen_q[47] <= bus_i.next_address == 9'h140;
      chosen_q[48] <= bus_i.next_address == 9'h144;
      chosen_q[49] <= bus_i.next_address == 9'h148;
      chosen_q[50] <= bus_i.next_address == 9'h14c;
      chosen_q[51] <= bus_i.next_address == 9'h150;
      chosen_q[52] <= bus_i.next_address == 9'h154;
      chosen_q[53] <= bus_i.next_address == 9'h158;
      chosen_q[54] <= bus_i.next_address == 9'h15c;
      chosen_q[55] <= bus_i.next_address == 9'h160;
      chosen_q[56] <= bus_i.next_address == 9'h164;
      chosen_q[57] <= bus_i.next_address == 9'h168;
      chosen_q[58] <= bus_i.next_address == 9'h16c;
      chosen_q[59] <= bus_i.next_address == 9'h170;
      chosen_q[60] <= bus_i.next_address == 9'h174;
    end
  end

  always_ff @(posedge clk_i) begin
    source_map_start_o <= '0;
    maintain_start_o <= '0;
    prefetch_start_o <= '0;
    fault_clear_o <= '0;
    counter_control_capture_o <= '0;
    counter_control_clear_o <= '0;
    inspect_start_o <= '0;
    if (bus_i.write) begin
      if (chosen_q[10] && bus_i.strobes[0]) control_ordered_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[10] && bus_i.strobes[0]) control_interrupt_enable_o[0:0] <= bus_i.data[1:1];
      if (chosen_q[11] && bus_i.strobes[0]) status_command_refused_q[0:0] <= status_command_refused_q[0:0] & ~bus_i.data[3:3];
      if (chosen_q[12] && bus_i.strobes[0]) source_map_source_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[12] && bus_i.strobes[1]) source_map_source_o[9:8] <= bus_i.data[9:8];
      if (chosen_q[12] && bus_i.strobes[2]) source_map_context_id_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[12] && bus_i.strobes[3]) source_map_enable_o[0:0] <= bus_i.data[24:24];
      if (chosen_q[12] && bus_i.strobes[3]) source_map_start_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[13] && bus_i.strobes[1]) maintain_address_low_page_o[3:0] <= bus_i.data[15:12];
      if (chosen_q[13] && bus_i.strobes[2]) maintain_address_low_page_o[11:4] <= bus_i.data[23:16];
      if (chosen_q[13] && bus_i.strobes[3]) maintain_address_low_page_o[19:12] <= bus_i.data[31:24];
      if (chosen_q[14] && bus_i.strobes[0]) maintain_address_high_page_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[14] && bus_i.strobes[1]) maintain_address_high_page_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[14] && bus_i.strobes[2]) maintain_address_high_page_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[14] && bus_i.strobes[3]) maintain_address_high_page_o[24:24] <= bus_i.data[24:24];
      if (chosen_q[15] && bus_i.strobes[0]) maintain_operation_o[1:0] <= bus_i.data[1:0];
      if (chosen_q[15] && bus_i.strobes[0]) maintain_size_o[2:0] <= bus_i.data[6:4];
      if (chosen_q[15] && bus_i.strobes[1]) maintain_mode_o[1:0] <= bus_i.data[9:8];
      if (chosen_q[15] && bus_i.strobes[2]) maintain_context_id_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[15] && bus_i.strobes[3]) maintain_start_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[16] && bus_i.strobes[1]) prefetch_base_low_page_o[3:0] <= bus_i.data[15:12];
      if (chosen_q[16] && bus_i.strobes[2]) prefetch_base_low_page_o[11:4] <= bus_i.data[23:16];
      if (chosen_q[16] && bus_i.strobes[3]) prefetch_base_low_page_o[19:12] <= bus_i.data[31:24];
      if (chosen_q[17] && bus_i.strobes[0]) prefetch_base_high_page_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[17] && bus_i.strobes[1]) prefetch_base_high_page_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[17] && bus_i.strobes[2]) prefetch_base_high_page_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[17] && bus_i.strobes[3]) prefetch_base_high_page_o[24:24] <= bus_i.data[24:24];
      if (chosen_q[18] && bus_i.strobes[0]) prefetch_stride_pages_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[18] && bus_i.strobes[1]) prefetch_stride_pages_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[18] && bus_i.strobes[2]) prefetch_stride_pages_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[18] && bus_i.strobes[3]) prefetch_stride_pages_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[19] && bus_i.strobes[0]) prefetch_stations_mask_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[19] && bus_i.strobes[1]) prefetch_stations_mask_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[19] && bus_i.strobes[2]) prefetch_stations_mask_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[19] && bus_i.strobes[3]) prefetch_stations_mask_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[20] && bus_i.strobes[0]) prefetch_count_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[20] && bus_i.strobes[1]) prefetch_count_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[20] && bus_i.strobes[2]) prefetch_context_id_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[20] && bus_i.strobes[3]) prefetch_size_o[2:0] <= bus_i.data[26:24];
      if (chosen_q[20] && bus_i.strobes[3]) prefetch_start_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[21] && bus_i.strobes[3]) fault_clear_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[24] && bus_i.strobes[0]) counter_control_capture_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[24] && bus_i.strobes[0]) counter_control_clear_o[0:0] <= bus_i.data[1:1];
      if (chosen_q[25] && bus_i.strobes[0]) quiesce_requested_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[26] && bus_i.strobes[0]) errors_records_lost_q[0:0] <= errors_records_lost_q[0:0] & ~bus_i.data[1:1];
      if (chosen_q[27] && bus_i.strobes[0]) inspect_source_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[27] && bus_i.strobes[1]) inspect_source_o[9:8] <= bus_i.data[9:8];
      if (chosen_q[27] && bus_i.strobes[2]) inspect_context_id_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[27] && bus_i.strobes[3]) inspect_start_o[0:0] <= bus_i.data[31:31];
    end
    if (status_command_refused_set_i) status_command_refused_q <= '1;
    if (errors_records_lost_set_i) errors_records_lost_q <= '1;
    if (rst_i) begin
      control_ordered_o <= 1'h0;
      control_interrupt_enable_o <= 1'h0;
      status_command_refused_q <= 1'h0;
      source_map_source_o <= 10'h0;
      source_map_context_id_o <= 8'h0;
      source_map_enable_o <= 1'h0;
      source_map_start_o <= 1'h0;
      maintain_address_low_page_o <= 20'h0;
      maintain_address_high_page_o <= 25'h0;
      maintain_operation_o <= 2'h0;
      maintain_size_o <= 3'h0;
      maintain_mode_o <= 2'h0;
      maintain_context_id_o <= 8'h0;
      maintain_start_o <= 1'h0;
      prefetch_base_low_page_o <= 20'h0;
      prefetch_base_high_page_o <= 25'h0;
      prefetch_stride_pages_o <= 32'h0;
      prefetch_stations_mask_o <= 32'h0;
      prefetch_count_o <= 16'h0;
      prefetch_context_id_o <= 8'h0;
      prefetch_size_o <= 3'h0;
      prefetch_start_o <= 1'h0;
      fault_clear_o <= 1'h0;
      counter_control_capture_o <= 1'h0;
      counter_control_clear_o <= 1'h0;
      quiesce_requested_o <= 1'h0;
      errors_records_lost_q <= 1'h0;
      inspect_source_o <= 10'h0;
      inspect_context_id_o <= 8'h0;
      inspect_start_o <= 1'h0;
    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
      if (chosen_q[0]) read_data_o |= 32'(32'h574d4d55) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 16;
      if (chosen_q[2]) read_data_o |= 32'(block_size_stations_i) << 0;
      if (chosen_q[2]) read_data_o |= 32'(block_size_contexts_i) << 8;
      if (chosen_q[2]) read_data_o |= 32'(block_size_walkers_i) << 20;
      if (chosen_q[3]) read_data_o |= 32'(l1_size_entries_i) << 0;
      if (chosen_q[3]) read_data_o |= 32'(l1_size_latency_i) << 16;
      if (chosen_q[4]) read_data_o |= 32'(miss_size_mshrs_i) << 0;
      if (chosen_q[4]) read_data_o |= 32'(miss_size_parked_i) << 16;
      if (chosen_q[5]) read_data_o |= 32'(l2_size_set_bits_i) << 0;
      if (chosen_q[5]) read_data_o |= 32'(l2_size_ways_i) << 8;
      if (chosen_q[5]) read_data_o |= 32'(l2_size_latency_i) << 16;
      if (chosen_q[6]) read_data_o |= 32'(walk_cache_size_low_level1_i) << 0;
      if (chosen_q[6]) read_data_o |= 32'(walk_cache_size_low_level2_i) << 16;
      if (chosen_q[7]) read_data_o |= 32'(walk_cache_size_high_level3_i) << 0;
      if (chosen_q[7]) read_data_o |= 32'(walk_cache_size_high_level4_i) << 16;
      if (chosen_q[8]) read_data_o |= 32'(line_size_pages_i) << 0;
      if (chosen_q[8]) read_data_o |= 32'(line_size_stream_lines_i) << 16;
      if (chosen_q[8]) read_data_o |= 32'(line_size_parity_i) << 24;
      if (chosen_q[9]) read_data_o |= 32'(address_size_npa_bits_i) << 0;
      if (chosen_q[9]) read_data_o |= 32'(address_size_spa_bits_i) << 8;
      if (chosen_q[10]) read_data_o |= 32'(control_ordered_o) << 0;
      if (chosen_q[10]) read_data_o |= 32'(control_interrupt_enable_o) << 1;
      if (chosen_q[11]) read_data_o |= 32'(status_maintain_busy_i) << 0;
      if (chosen_q[11]) read_data_o |= 32'(status_prefetch_busy_i) << 1;
      if (chosen_q[11]) read_data_o |= 32'(status_prefetch_full_i) << 2;
      if (chosen_q[11]) read_data_o |= 32'(status_command_refused_q) << 3;
      if (chosen_q[12]) read_data_o |= 32'(source_map_source_o) << 0;
      if (chosen_q[12]) read_data_o |= 32'(source_map_context_id_o) << 16;
      if (chosen_q[12]) read_data_o |= 32'(source_map_enable_o) << 24;
      if (chosen_q[13]) read_data_o |= 32'(maintain_address_low_page_o) << 12;
      if (chosen_q[14]) read_data_o |= 32'(maintain_address_high_page_o) << 0;
      if (chosen_q[15]) read_data_o |= 32'(maintain_operation_o) << 0;
      if (chosen_q[15]) read_data_o |= 32'(maintain_size_o) << 4;
      if (chosen_q[15]) read_data_o |= 32'(maintain_mode_o) << 8;
      if (chosen_q[15]) read_data_o |= 32'(maintain_context_id_o) << 16;
      if (chosen_q[16]) read_data_o |= 32'(prefetch_base_low_page_o) << 12;
      if (chosen_q[17]) read_data_o |= 32'(prefetch_base_high_page_o) << 0;
      if (chosen_q[18]) read_data_o |= 32'(prefetch_stride_pages_o) << 0;
      if (chosen_q[19]) read_data_o |= 32'(prefetch_stations_mask_o) << 0;
      if (chosen_q[20]) read_data_o |= 32'(prefetch_count_o) << 0;
      if (chosen_q[20]) read_data_o |= 32'(prefetch_context_id_o) << 16;
      if (chosen_q[20]) read_data_o |= 32'(prefetch_size_o) << 24;
      if (chosen_q[21]) read_data_o |= 32'(fault_valid_i) << 0;
      if (chosen_q[21]) read_data_o |= 32'(fault_status_i) << 1;
      if (chosen_q[21]) read_data_o |= 32'(fault_write_i) << 4;
      if (chosen_q[21]) read_data_o |= 32'(fault_station_i) << 8;
      if (chosen_q[21]) read_data_o |= 32'(fault_source_i) << 16;
      if (chosen_q[22]) read_data_o |= 32'(fault_address_low_value_i) << 0;
      if (chosen_q[23]) read_data_o |= 32'(fault_address_high_value_i) << 0;
      if (chosen_q[25]) read_data_o |= 32'(quiesce_requested_o) << 0;
      if (chosen_q[25]) read_data_o |= 32'(quiesce_quiet_i) << 1;
      if (chosen_q[26]) read_data_o |= 32'(errors_ram_i) << 0;
      if (chosen_q[26]) read_data_o |= 32'(errors_records_lost_q) << 1;
      if (chosen_q[27]) read_data_o |= 32'(inspect_source_o) << 0;
      if (chosen_q[27]) read_data_o |= 32'(inspect_context_id_o) << 16;
      if (chosen_q[28]) read_data_o |= 32'(inspected_context_id_i) << 0;
      if (chosen_q[28]) read_data_o |= 32'(inspected_enable_i) << 8;
      if (chosen_q[28]) read_data_o |= 32'(inspected_mode_i) << 16;
      if (chosen_q[28]) read_data_o |= 32'(inspected_merge_size_i) << 20;
      if (chosen_q[29]) read_data_o |= 32'(inspected_root_low_page_i) << 14;
      if (chosen_q[30]) read_data_o |= 32'(inspected_root_high_page_i) << 0;
      if (chosen_q[31]) read_data_o |= 32'(counter_low_value_i[0]) << 0;
      if (chosen_q[32]) read_data_o |= 32'(counter_high_value_i[0]) << 0;
      if (chosen_q[33]) read_data_o |= 32'(counter_low_value_i[1]) << 0;
      if (chosen_q[34]) read_data_o |= 32'(counter_high_value_i[1]) << 0;
      if (chosen_q[35]) read_data_o |= 32'(counter_low_value_i[2]) << 0;
      if (chosen_q[36]) read_data_o |= 32'(counter_high_value_i[2]) << 0;
      if (chosen_q[37]) read_data_o |= 32'(counter_low_value_i[3]) << 0;
      if (chosen_q[38]) read_data_o |= 32'(counter_high_value_i[3]) << 0;
      if (chosen_q[39]) read_data_o |= 32'(counter_low_value_i[4]) << 0;
      if (chosen_q[40]) read_data_o |= 32'(counter_high_value_i[4]) << 0;
      if (chosen_q[41]) read_data_o |= 32'(counter_low_value_i[5]) << 0;
      if (chosen_q[42]) read_data_o |= 32'(counter_high_value_i[5]) << 0;
      if (chosen_q[43]) read_data_o |= 32'(counter_low_value_i[6]) << 0;
      if (chosen_q[44]) read_data_o |= 32'(counter_high_value_i[6]) << 0;
      if (chosen_q[45]) read_data_o |= 32'(counter_low_value_i[7]) << 0;
      if (chosen_q[46]) read_data_o |= 32'(counter_high_value_i[7]) << 0;
      if (chosen_q[47]) read_data_o |= 32'(counter_low_value_i[8]) << 0;
      if (chosen_q[48]) read_data_o |= 32'(counter_high_value_i[8]) << 0;
      if (chosen_q[49]) read_data_o |= 32'(counter_low_value_i[9]) << 0;
      if (chosen_q[50]) read_data_o |= 32'(counter_high_value_i[9]) << 0;
      if (chosen_q[51]) read_data_o |= 32'(counter_low_value_i[10]) << 0;
      if (chosen_q[52]) read_data_o |= 32'(counter_high_value_i[10]) << 0;
      if (chosen_q[53]) read_data_o |= 32'(counter_low_value_i[11]) << 0;
      if (chosen_q[54]) read_data_o |= 32'(counter_high_value_i[11]) << 0;
      if (chosen_q[55]) read_data_o |= 32'(counter_low_value_i[12]) << 0;
      if (chosen_q[56]) read_data_o |= 32'(counter_high_value_i[12]) << 0;
      if (chosen_q[57]) read_data_o |= 32'(counter_low_value_i[13]) << 0;
      if (chosen_q[58]) read_data_o |= 32'(counter_high_value_i[13]) << 0;
      if (chosen_q[59]) read_data_o |= 32'(counter_low_value_i[14]) << 0;
      if (chosen_q[60]) read_data_o |= 32'(counter_high_value_i[14]) << 0;
    end
  end
endmodule
