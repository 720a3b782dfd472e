// The registers behind the AXI4-Lite port: settings, status and counters.
module weft_ocs_control
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned Switches   = 2,
    parameter  int unsigned Slots      = 4,
    parameter  int unsigned DemandBits = 8,
    parameter  int unsigned LinkBits   = 1,
    parameter  int unsigned Schedules  = 1,
    parameter  int unsigned Crossbar   = 1,
    localparam int unsigned LoadBits   = load_bits(Slots, DemandBits)
) (
    input logic clk_i,
    input logic rst_i,

    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] read_data_o,

    output logic [15:0] switches_o,
    output logic [31:0] delta_o,
    output logic        play_o,
    output logic        hold_o,
    output logic [ 3:0] table_o,
    output logic        abort_o,
    output logic        replay_o,

    input logic                    asked_i,
    input logic                    begin_i,
    input logic                    replaying_i,
    input logic                    solving_i,
    input logic                    finish_i,
    input logic                    refused_i,
    input refusal_t                refusal_i,
    input logic     [LoadBits-1:0] makespan_i,
    input events_t                 events_i,

    input logic                waiting_i,
    input logic                playing_i,
    input logic                start_i,
    input logic [Switches-1:0] reconfigured_i
);
  localparam int unsigned CountBits = $clog2(Ports + 1);

  logic [31:0] cycles, rounds, phases, scans, steps, splits;
  logic [31:0] schedules_q, refusals_q, replays_q, plays_q, reconfigurations_q;
  logic [47:0] makespan_q;
  logic [$clog2(Switches+1)-1:0] lit_q;
  events_t events_q;

  // Each is as wide as its largest total: a round has at most Ports phases, and a phase Ports steps.
  weft_ocs_tally #(32, 1) u_cycles (
      .event_i(begin_i || solving_i),
      .total_o(cycles),
      .*
  );
  weft_ocs_tally #(CountBits) u_rounds (
      .event_i(events_q.round),
      .total_o(rounds),
      .*
  );
  weft_ocs_tally #(2 * CountBits) u_phases (
      .event_i(events_q.phase),
      .total_o(phases),
      .*
  );
  weft_ocs_tally #(32) u_scans (
      .event_i(events_q.scan),
      .total_o(scans),
      .*
  );
  weft_ocs_tally #(3 * CountBits) u_steps (
      .event_i(events_q.step),
      .total_o(steps),
      .*
  );
  weft_ocs_tally #($clog2(
      Switches * Slots + 1
  )) u_splits (
      .event_i(events_q.split),
      .total_o(splits),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {events_q, makespan_q, lit_q} <= '0;
      {schedules_q, refusals_q, replays_q, plays_q, reconfigurations_q} <= '0;
    end else begin
      events_q <= events_i;
      if (finish_i) makespan_q <= refused_i || replaying_i ? '0 : 48'(makespan_i);
      if (finish_i && !refused_i && replaying_i) replays_q <= replays_q + 1'b1;
      if (finish_i && !refused_i && !replaying_i) schedules_q <= schedules_q + 1'b1;
      if (finish_i && refused_i) refusals_q <= refusals_q + 1'b1;
      if (start_i) plays_q <= plays_q + 1'b1;
      lit_q              <= $bits(lit_q)'($countones(reconfigured_i));
      reconfigurations_q <= reconfigurations_q + 32'(lit_q);
    end
  end

  weft_ocs_registers u_registers (
      .clk_i,
      .rst_i,
      .bus_i,
      .read_data_o,
      .block_size_ports_i(16'(Ports)),
      .block_size_switches_i(16'(Switches)),
      .table_size_slots_i(16'(Slots)),
      .table_size_demand_bits_i(8'(DemandBits)),
      .table_size_link_bits_i(8'(LinkBits)),
      .features_schedules_i(8'(Schedules)),
      .features_crossbar_i(1'(Crossbar)),
      .status_solving_i(solving_i),
      .status_waiting_i(waiting_i),
      .status_playing_i(playing_i),
      .status_asked_i(asked_i),
      .status_overflow_set_i(finish_i && refusal_i.overflow),
      .status_bad_shape_set_i(finish_i && refusal_i.bad_shape),
      .status_bad_switches_set_i(finish_i && refusal_i.bad_switches),
      .status_bad_table_set_i(finish_i && refusal_i.bad_table),
      .setup_switches_o(switches_o),
      .setup_play_o(play_o),
      .setup_hold_o(hold_o),
      .setup_table_o(table_o),
      .delta_ticks_o(delta_o),
      .command_abort_o(abort_o),
      .command_replay_o(replay_o),
      .last_makespan_low_value_i(makespan_q[31:0]),
      .last_makespan_high_value_i(makespan_q[47:32]),
      .last_cycles_value_i(cycles),
      .last_rounds_value_i(rounds),
      .last_phases_value_i(phases),
      .last_scans_value_i(scans),
      .last_steps_value_i(steps),
      .last_splits_value_i(splits),
      .schedules_value_i(schedules_q),
      .refusals_value_i(refusals_q),
      .plays_value_i(plays_q),
      .reconfigurations_value_i(reconfigurations_q),
      .replays_value_i(replays_q)
  );
endmodule
