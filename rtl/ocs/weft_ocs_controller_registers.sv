// Generated from weft_ocs_controller_registers.rdl by `./run registers`.
module weft_ocs_controller_registers (
    input logic clk_i,
    input logic rst_i,
    input weft_pkg::register_bus_t bus_i,
    input logic [7:0] block_size_count_bits_i,
    input logic [7:0] block_size_amount_bits_i,
    output logic [31:0] patience_ticks_o,
    output logic [0:0] control_automatic_o,
    output logic [0:0] control_keep_lit_o,
    output logic [0:0] control_interrupt_enable_o,
    output logic [7:0] fabric_ports_o,
    output logic [7:0] fabric_first_switch_o,
    output logic [4:0] fabric_unit_shift_o,
    output logic [15:0] guard_ticks_o,
    output logic [31:0] timeout_ticks_o,
    input logic [0:0] job_status_busy_i,
    output logic [0:0] job_clear_o,
    output logic [0:0] job_load_o,
    output logic [0:0] job_peek_o,
    output logic [7:0] pair_destination_o,
    output logic [7:0] pair_source_o,
    output logic [30:0] entry_units_o,
    output logic [0:0] entry_store_o,
    input logic [31:0] backlog_bytes_i,
    output logic [0:0] errors_saturated_o,
    input logic errors_saturated_set_i,
    output logic [0:0] errors_underflow_o,
    input logic errors_underflow_set_i,
    output logic [0:0] errors_bad_event_o,
    input logic errors_bad_event_set_i,
    output logic [0:0] errors_bad_command_o,
    input logic errors_bad_command_set_i,
    output logic [0:0] errors_refused_o,
    input logic errors_refused_set_i,
    output logic [31:0] timed_out_switches_o,
    input logic [31:0] timed_out_switches_set_i,
    output logic [31:0] lost_lock_switches_o,
    input logic [31:0] lost_lock_switches_set_i,
    input logic [31:0] timeouts_value_i,
    output logic [31:0] read_data_o
);
  logic [16:0] chosen_q;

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
      chosen_q[10] <= bus_i.next_address == 9'h28;
      chosen_q[11] <= bus_i.next_address == 9'h2c;
      chosen_q[12] <= bus_i.next_address == 9'h30;
      chosen_q[13] <= bus_i.next_address == 9'h40;
      chosen_q[14] <= bus_i.next_address == 9'h44;
      chosen_q[15] <= bus_i.next_address == 9'h48;
      chosen_q[16] <= bus_i.next_address == 9'h4c;
    end
  end

  always_ff @(posedge clk_i) begin
    job_clear_o <= '0;
    job_load_o <= '0;
    job_peek_o <= '0;
    entry_store_o <= '0;
    if (bus_i.write) begin
      if (chosen_q[3] && bus_i.strobes[0]) patience_ticks_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[3] && bus_i.strobes[1]) patience_ticks_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[3] && bus_i.strobes[2]) patience_ticks_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[3] && bus_i.strobes[3]) patience_ticks_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[4] && bus_i.strobes[0]) control_automatic_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[4] && bus_i.strobes[0]) control_keep_lit_o[0:0] <= bus_i.data[1:1];
      if (chosen_q[4] && bus_i.strobes[0]) control_interrupt_enable_o[0:0] <= bus_i.data[2:2];
      if (chosen_q[5] && bus_i.strobes[0]) fabric_ports_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[5] && bus_i.strobes[1]) fabric_first_switch_o[7:0] <= bus_i.data[15:8];
      if (chosen_q[5] && bus_i.strobes[2]) fabric_unit_shift_o[4:0] <= bus_i.data[20:16];
      if (chosen_q[6] && bus_i.strobes[0]) guard_ticks_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[6] && bus_i.strobes[1]) guard_ticks_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[7] && bus_i.strobes[0]) timeout_ticks_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[7] && bus_i.strobes[1]) timeout_ticks_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[7] && bus_i.strobes[2]) timeout_ticks_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[7] && bus_i.strobes[3]) timeout_ticks_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[9] && bus_i.strobes[0]) job_clear_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[9] && bus_i.strobes[0]) job_load_o[0:0] <= bus_i.data[1:1];
      if (chosen_q[9] && bus_i.strobes[0]) job_peek_o[0:0] <= bus_i.data[2:2];
      if (chosen_q[10] && bus_i.strobes[0]) pair_destination_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[10] && bus_i.strobes[1]) pair_source_o[7:0] <= bus_i.data[15:8];
      if (chosen_q[11] && bus_i.strobes[0]) entry_units_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[11] && bus_i.strobes[1]) entry_units_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[11] && bus_i.strobes[2]) entry_units_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[11] && bus_i.strobes[3]) entry_units_o[30:24] <= bus_i.data[30:24];
      if (chosen_q[11] && bus_i.strobes[3]) entry_store_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[13] && bus_i.strobes[0]) errors_saturated_o[0:0] <= errors_saturated_o[0:0] & ~bus_i.data[0:0];
      if (chosen_q[13] && bus_i.strobes[0]) errors_underflow_o[0:0] <= errors_underflow_o[0:0] & ~bus_i.data[1:1];
      if (chosen_q[13] && bus_i.strobes[0]) errors_bad_event_o[0:0] <= errors_bad_event_o[0:0] & ~bus_i.data[2:2];
      if (chosen_q[13] && bus_i.strobes[0]) errors_bad_command_o[0:0] <= errors_bad_command_o[0:0] & ~bus_i.data[3:3];
      if (chosen_q[13] && bus_i.strobes[0]) errors_refused_o[0:0] <= errors_refused_o[0:0] & ~bus_i.data[4:4];
      if (chosen_q[14] && bus_i.strobes[0]) timed_out_switches_o[7:0] <= timed_out_switches_o[7:0] & ~bus_i.data[7:0];
      if (chosen_q[14] && bus_i.strobes[1]) timed_out_switches_o[15:8] <= timed_out_switches_o[15:8] & ~bus_i.data[15:8];
      if (chosen_q[14] && bus_i.strobes[2]) timed_out_switches_o[23:16] <= timed_out_switches_o[23:16] & ~bus_i.data[23:16];
      if (chosen_q[14] && bus_i.strobes[3]) timed_out_switches_o[31:24] <= timed_out_switches_o[31:24] & ~bus_i.data[31:24];
      if (chosen_q[15] && bus_i.strobes[0]) lost_lock_switches_o[7:0] <= lost_lock_switches_o[7:0] & ~bus_i.data[7:0];
      if (chosen_q[15] && bus_i.strobes[1]) lost_lock_switches_o[15:8] <= lost_lock_switches_o[15:8] & ~bus_i.data[15:8];
      if (chosen_q[15] && bus_i.strobes[2]) lost_lock_switches_o[23:16] <= lost_lock_switches_o[23:16] & ~bus_i.data[23:16];
      if (chosen_q[15] && bus_i.strobes[3]) lost_lock_switches_o[31:24] <= lost_lock_switches_o[31:24] & ~bus_i.data[31:24];
    end
    if (errors_saturated_set_i) errors_saturated_o <= '1;
    if (errors_underflow_set_i) errors_underflow_o <= '1;
    if (errors_bad_event_set_i) errors_bad_event_o <= '1;
    if (errors_bad_command_set_i) errors_bad_command_o <= '1;
    if (errors_refused_set_i) errors_refused_o <= '1;
    for (int i = 0; i < 32; i++) if (timed_out_switches_set_i[i]) timed_out_switches_o[i] <= 1'b1;
    for (int i = 0; i < 32; i++) if (lost_lock_switches_set_i[i]) lost_lock_switches_o[i] <= 1'b1;
    if (rst_i) begin
      patience_ticks_o <= 32'h0;
      control_automatic_o <= 1'h0;
      control_keep_lit_o <= 1'h1;
      control_interrupt_enable_o <= 1'h1;
      fabric_ports_o <= 8'h0;
      fabric_first_switch_o <= 8'h0;
      fabric_unit_shift_o <= 5'h0;
      guard_ticks_o <= 16'h100;
      timeout_ticks_o <= 32'h1000000;
      job_clear_o <= 1'h0;
      job_load_o <= 1'h0;
      job_peek_o <= 1'h0;
      pair_destination_o <= 8'h0;
      pair_source_o <= 8'h0;
      entry_units_o <= 31'h0;
      entry_store_o <= 1'h0;
      errors_saturated_o <= 1'h0;
      errors_underflow_o <= 1'h0;
      errors_bad_event_o <= 1'h0;
      errors_bad_command_o <= 1'h0;
      errors_refused_o <= 1'h0;
      timed_out_switches_o <= 32'h0;
      lost_lock_switches_o <= 32'h0;
    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
      if (chosen_q[0]) read_data_o |= 32'(32'h574f4343) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h0) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 16;
      if (chosen_q[2]) read_data_o |= 32'(block_size_count_bits_i) << 0;
      if (chosen_q[2]) read_data_o |= 32'(block_size_amount_bits_i) << 8;
      if (chosen_q[3]) read_data_o |= 32'(patience_ticks_o) << 0;
      if (chosen_q[4]) read_data_o |= 32'(control_automatic_o) << 0;
      if (chosen_q[4]) read_data_o |= 32'(control_keep_lit_o) << 1;
      if (chosen_q[4]) read_data_o |= 32'(control_interrupt_enable_o) << 2;
      if (chosen_q[5]) read_data_o |= 32'(fabric_ports_o) << 0;
      if (chosen_q[5]) read_data_o |= 32'(fabric_first_switch_o) << 8;
      if (chosen_q[5]) read_data_o |= 32'(fabric_unit_shift_o) << 16;
      if (chosen_q[6]) read_data_o |= 32'(guard_ticks_o) << 0;
      if (chosen_q[7]) read_data_o |= 32'(timeout_ticks_o) << 0;
      if (chosen_q[8]) read_data_o |= 32'(job_status_busy_i) << 0;
      if (chosen_q[10]) read_data_o |= 32'(pair_destination_o) << 0;
      if (chosen_q[10]) read_data_o |= 32'(pair_source_o) << 8;
      if (chosen_q[11]) read_data_o |= 32'(entry_units_o) << 0;
      if (chosen_q[12]) read_data_o |= 32'(backlog_bytes_i) << 0;
      if (chosen_q[13]) read_data_o |= 32'(errors_saturated_o) << 0;
      if (chosen_q[13]) read_data_o |= 32'(errors_underflow_o) << 1;
      if (chosen_q[13]) read_data_o |= 32'(errors_bad_event_o) << 2;
      if (chosen_q[13]) read_data_o |= 32'(errors_bad_command_o) << 3;
      if (chosen_q[13]) read_data_o |= 32'(errors_refused_o) << 4;
      if (chosen_q[14]) read_data_o |= 32'(timed_out_switches_o) << 0;
      if (chosen_q[15]) read_data_o |= 32'(lost_lock_switches_o) << 0;
      if (chosen_q[16]) read_data_o |= 32'(timeouts_value_i) << 0;
    end
  end
endmodule
