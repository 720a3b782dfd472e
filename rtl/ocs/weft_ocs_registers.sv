// Generated from weft_ocs_registers.rdl by `./run registers`.
module weft_ocs_registers (
    input logic clk_i,
    input logic rst_i,
    input weft_pkg::register_bus_t bus_i,
    input logic [15:0] block_size_ports_i,
    input logic [15:0] block_size_switches_i,
    input logic [15:0] table_size_slots_i,
    input logic [7:0] table_size_demand_bits_i,
    input logic [7:0] table_size_link_bits_i,
    input logic [7:0] features_schedules_i,
    input logic [0:0] features_crossbar_i,
    input logic [0:0] status_solving_i,
    input logic [0:0] status_waiting_i,
    input logic [0:0] status_playing_i,
    input logic [0:0] status_asked_i,
    input logic status_overflow_set_i,
    input logic status_bad_shape_set_i,
    input logic status_bad_switches_set_i,
    input logic status_bad_table_set_i,
    output logic [15:0] setup_switches_o,
    output logic [0:0] setup_play_o,
    output logic [0:0] setup_hold_o,
    output logic [3:0] setup_table_o,
    output logic [31:0] delta_ticks_o,
    output logic [0:0] command_abort_o,
    output logic [0:0] command_replay_o,
    input logic [31:0] last_makespan_low_value_i,
    input logic [15:0] last_makespan_high_value_i,
    input logic [31:0] last_cycles_value_i,
    input logic [31:0] last_rounds_value_i,
    input logic [31:0] last_phases_value_i,
    input logic [31:0] last_scans_value_i,
    input logic [31:0] last_steps_value_i,
    input logic [31:0] last_splits_value_i,
    input logic [31:0] schedules_value_i,
    input logic [31:0] refusals_value_i,
    input logic [31:0] plays_value_i,
    input logic [31:0] reconfigurations_value_i,
    input logic [31:0] replays_value_i,
    output logic [31:0] read_data_o
);
  logic [21:0] chosen_q;
  logic [0:0] status_overflow_q;
  logic [0:0] status_bad_shape_q;
  logic [0:0] status_bad_switches_q;
  logic [0:0] status_bad_table_q;

  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) begin
      chosen_q[0] <= bus_i.next_address == 9'h0;
      chosen_q[1] <= bus_i.next_address == 9'h4;
      chosen_q[2] <= bus_i.next_address == 9'h8;
      chosen_q[3] <= bus_i.next_address == 9'hc;
      chosen_q[4] <= bus_i.next_address == 9'h10;
      chosen_q[5] <= bus_i.next_address == 9'h20;
      chosen_q[6] <= bus_i.next_address == 9'h24;
      chosen_q[7] <= bus_i.next_address == 9'h28;
      chosen_q[8] <= bus_i.next_address == 9'h2c;
      chosen_q[9] <= bus_i.next_address == 9'h40;
      chosen_q[10] <= bus_i.next_address == 9'h44;
      chosen_q[11] <= bus_i.next_address == 9'h48;
      chosen_q[12] <= bus_i.next_address == 9'h4c;
      chosen_q[13] <= bus_i.next_address == 9'h50;
      chosen_q[14] <= bus_i.next_address == 9'h54;
      chosen_q[15] <= bus_i.next_address == 9'h58;
      chosen_q[16] <= bus_i.next_address == 9'h5c;
      chosen_q[17] <= bus_i.next_address == 9'h100;
      chosen_q[18] <= bus_i.next_address == 9'h104;
      chosen_q[19] <= bus_i.next_address == 9'h108;
      chosen_q[20] <= bus_i.next_address == 9'h10c;
      chosen_q[21] <= bus_i.next_address == 9'h110;
    end
  end

  always_ff @(posedge clk_i) begin
    command_abort_o <= '0;
    command_replay_o <= '0;
    if (bus_i.write) begin
      if (chosen_q[5] && bus_i.strobes[1]) status_overflow_q[0:0] <= status_overflow_q[0:0] & ~bus_i.data[8:8];
      if (chosen_q[5] && bus_i.strobes[1]) status_bad_shape_q[0:0] <= status_bad_shape_q[0:0] & ~bus_i.data[9:9];
      if (chosen_q[5] && bus_i.strobes[1]) status_bad_switches_q[0:0] <= status_bad_switches_q[0:0] & ~bus_i.data[10:10];
      if (chosen_q[5] && bus_i.strobes[1]) status_bad_table_q[0:0] <= status_bad_table_q[0:0] & ~bus_i.data[11:11];
      if (chosen_q[6] && bus_i.strobes[0]) setup_switches_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[6] && bus_i.strobes[1]) setup_switches_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[6] && bus_i.strobes[2]) setup_play_o[0:0] <= bus_i.data[16:16];
      if (chosen_q[6] && bus_i.strobes[2]) setup_hold_o[0:0] <= bus_i.data[17:17];
      if (chosen_q[6] && bus_i.strobes[3]) setup_table_o[3:0] <= bus_i.data[27:24];
      if (chosen_q[7] && bus_i.strobes[0]) delta_ticks_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[7] && bus_i.strobes[1]) delta_ticks_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[7] && bus_i.strobes[2]) delta_ticks_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[7] && bus_i.strobes[3]) delta_ticks_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[8] && bus_i.strobes[0]) command_abort_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[8] && bus_i.strobes[0]) command_replay_o[0:0] <= bus_i.data[1:1];
    end
    if (status_overflow_set_i) status_overflow_q <= '1;
    if (status_bad_shape_set_i) status_bad_shape_q <= '1;
    if (status_bad_switches_set_i) status_bad_switches_q <= '1;
    if (status_bad_table_set_i) status_bad_table_q <= '1;
    if (rst_i) begin
      status_overflow_q <= 1'h0;
      status_bad_shape_q <= 1'h0;
      status_bad_switches_q <= 1'h0;
      status_bad_table_q <= 1'h0;
      setup_switches_o <= 16'h0;
      setup_play_o <= 1'h0;
      setup_hold_o <= 1'h0;
      setup_table_o <= 4'h0;
      delta_ticks_o <= 32'h0;
      command_abort_o <= 1'h0;
      command_replay_o <= 1'h0;
    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
      if (chosen_q[0]) read_data_o |= 32'(32'h574f4353) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 16;
      if (chosen_q[2]) read_data_o |= 32'(block_size_ports_i) << 0;
      if (chosen_q[2]) read_data_o |= 32'(block_size_switches_i) << 16;
      if (chosen_q[3]) read_data_o |= 32'(table_size_slots_i) << 0;
      if (chosen_q[3]) read_data_o |= 32'(table_size_demand_bits_i) << 16;
      if (chosen_q[3]) read_data_o |= 32'(table_size_link_bits_i) << 24;
      if (chosen_q[4]) read_data_o |= 32'(features_schedules_i) << 0;
      if (chosen_q[4]) read_data_o |= 32'(features_crossbar_i) << 8;
      if (chosen_q[5]) read_data_o |= 32'(status_solving_i) << 0;
      if (chosen_q[5]) read_data_o |= 32'(status_waiting_i) << 1;
      if (chosen_q[5]) read_data_o |= 32'(status_playing_i) << 2;
      if (chosen_q[5]) read_data_o |= 32'(status_asked_i) << 3;
      if (chosen_q[5]) read_data_o |= 32'(status_overflow_q) << 8;
      if (chosen_q[5]) read_data_o |= 32'(status_bad_shape_q) << 9;
      if (chosen_q[5]) read_data_o |= 32'(status_bad_switches_q) << 10;
      if (chosen_q[5]) read_data_o |= 32'(status_bad_table_q) << 11;
      if (chosen_q[6]) read_data_o |= 32'(setup_switches_o) << 0;
      if (chosen_q[6]) read_data_o |= 32'(setup_play_o) << 16;
      if (chosen_q[6]) read_data_o |= 32'(setup_hold_o) << 17;
      if (chosen_q[6]) read_data_o |= 32'(setup_table_o) << 24;
      if (chosen_q[7]) read_data_o |= 32'(delta_ticks_o) << 0;
      if (chosen_q[9]) read_data_o |= 32'(last_makespan_low_value_i) << 0;
      if (chosen_q[10]) read_data_o |= 32'(last_makespan_high_value_i) << 0;
      if (chosen_q[11]) read_data_o |= 32'(last_cycles_value_i) << 0;
      if (chosen_q[12]) read_data_o |= 32'(last_rounds_value_i) << 0;
      if (chosen_q[13]) read_data_o |= 32'(last_phases_value_i) << 0;
      if (chosen_q[14]) read_data_o |= 32'(last_scans_value_i) << 0;
      if (chosen_q[15]) read_data_o |= 32'(last_steps_value_i) << 0;
      if (chosen_q[16]) read_data_o |= 32'(last_splits_value_i) << 0;
      if (chosen_q[17]) read_data_o |= 32'(schedules_value_i) << 0;
      if (chosen_q[18]) read_data_o |= 32'(refusals_value_i) << 0;
      if (chosen_q[19]) read_data_o |= 32'(plays_value_i) << 0;
      if (chosen_q[20]) read_data_o |= 32'(reconfigurations_value_i) << 0;
      if (chosen_q[21]) read_data_o |= 32'(replays_value_i) << 0;
    end
  end
endmodule
