// The controller's own registers: settings, commands, reports and the interrupt.
module weft_ocs_controller_control
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned Switches   = 2,
    parameter  int unsigned AmountBits = 4,
    parameter  int unsigned CountBits  = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,

    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] read_data_o,

    output logic automatic_o,
    output logic keep_lit_o,
    output logic [IndexBits-1:0] last_port_o,
    output logic [7:0] first_switch_o,
    output logic [4:0] unit_shift_o,
    output logic [15:0] guard_o,
    output logic [31:0] timeout_o,
    output logic [31:0] patience_o,

    output job_t job_o,
    output logic [30:0] entry_o,
    input logic busy_i,
    input logic [CountBits-1:0] peeked_i,

    input queue_errors_t queue_errors_i,
    input logic bad_command_i,
    input logic refuses_i,
    input logic [Switches-1:0] timed_out_i,
    input logic [Switches-1:0] lost_lock_i,
    output logic interrupt_o
);
  logic [31:0] timed_out, lost_lock, timeouts_q;
  logic [7:0] ports;
  logic [4:0] errors;
  logic interrupt_enable;

  weft_ocs_controller_registers u_registers (
      .clk_i,
      .rst_i,
      .bus_i,
      .read_data_o,
      .block_size_count_bits_i(8'(CountBits)),
      .block_size_amount_bits_i(8'(AmountBits)),
      .patience_ticks_o(patience_o),
      .control_automatic_o(automatic_o),
      .control_keep_lit_o(keep_lit_o),
      .control_interrupt_enable_o(interrupt_enable),
      .fabric_ports_o(ports),
      .fabric_first_switch_o(first_switch_o),
      .fabric_unit_shift_o(unit_shift_o),
      .guard_ticks_o(guard_o),
      .timeout_ticks_o(timeout_o),
      .job_status_busy_i(busy_i),
      .job_clear_o(job_o.clear),
      .job_load_o(job_o.load),
      .job_peek_o(job_o.peek),
      .pair_destination_o(job_o.destination),
      .pair_source_o(job_o.source),
      .entry_units_o(entry_o),
      .entry_store_o(job_o.store),
      .backlog_bytes_i(32'(peeked_i)),
      .errors_saturated_o(errors[0]),
      .errors_saturated_set_i(queue_errors_i.saturated),
      .errors_underflow_o(errors[1]),
      .errors_underflow_set_i(queue_errors_i.underflow),
      .errors_bad_event_o(errors[2]),
      .errors_bad_event_set_i(queue_errors_i.bad_event),
      .errors_bad_command_o(errors[3]),
      .errors_bad_command_set_i(bad_command_i),
      .errors_refused_o(errors[4]),
      .errors_refused_set_i(refuses_i),
      .timed_out_switches_o(timed_out),
      .timed_out_switches_set_i(32'(timed_out_i)),
      .lost_lock_switches_o(lost_lock),
      .lost_lock_switches_set_i(32'(lost_lock_i)),
      .timeouts_value_i(timeouts_q)
  );

  always_ff @(posedge clk_i) begin
    last_port_o <= rst_i || ports == '0 || 32'(ports) > Ports ? IndexBits'(Ports - 1) : IndexBits'(ports - 1'b1);
    timeouts_q <= rst_i ? '0 : timeouts_q + 32'($countones(timed_out_i));
    interrupt_o <= !rst_i && interrupt_enable && {errors, timed_out, lost_lock} != '0;
  end
endmodule
