// What both tops are made of: the solver, the player and their registers.
module weft_ocs_core #(
    parameter int unsigned Ports = 4,
    parameter int unsigned Switches = 2,
    parameter int unsigned Slots = 4,
    parameter int unsigned DemandBits = 8,
    parameter int unsigned LinkBits = 1,
    parameter int unsigned Schedules = 1,
    parameter int unsigned Crossbar = 1,
    parameter int unsigned Steered = 0,
    localparam int unsigned PortBits = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits = weft_pkg::index_bits(Switches)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                   demand_valid_i,
    output logic                   demand_ready_o,
    input  logic                   demand_last_i,
    input  logic [Ports-1:0][31:0] demand_row_i,

    output logic                                schedule_valid_o,
    input  logic                                schedule_ready_i,
    output logic                                schedule_last_o,
    output logic                                schedule_refused_o,
    output logic [SwitchBits-1:0]               schedule_switch_o,
    output logic [DemandBits-1:0]               schedule_duration_o,
    output logic [     Ports-1:0][PortBits-1:0] schedule_permutation_o,

    input  logic [DemandBits-1:0]                               ticks_i,
    output logic [  Switches-1:0][DemandBits-1:0]               remaining_o,
    output logic [  Switches-1:0][     Ports-1:0]               grant_o,
    output logic [  Switches-1:0][     Ports-1:0][PortBits-1:0] destination_o,
    input  logic [  Switches-1:0][     Ports-1:0][LinkBits-1:0] link_i,
    output logic [  Switches-1:0][     Ports-1:0][LinkBits-1:0] link_o,

    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] read_data_o,

    input weft_ocs_pkg::orders_t orders_i,
    output weft_ocs_pkg::status_t status_o,
    output logic hold_o,
    output logic [31:0] next_delta_o,

    // As weft_ocs_player's.
    input logic [Switches-1:0] sound_i,
    input logic [Switches-1:0] opens_i,
    output logic [Switches-1:0] darkening_o,
    output logic [Switches-1:0][DemandBits-1:0] delta_o,
    output logic [Switches-1:0][Ports-1:0] coming_o,
    output logic [Switches-1:0][Ports-1:0][PortBits-1:0] coming_destinations_o
);
  import weft_ocs_pkg::*;

  if (Ports < 1 || Ports > 512) begin : g_bad_ports
    $error("Ports must be 1 to 512");
  end
  if (Switches < 1 || Switches > 64) begin : g_bad_switches
    $error("Switches must be 1 to 64");
  end
  if (Slots < Ports || Slots > 1024) begin : g_bad_slots
    $error("Slots must be Ports to 1024");
  end
  if (DemandBits < 2 || DemandBits > 31) begin : g_bad_demand_bits
    $error("DemandBits must be 2 to 31");
  end
  if (LinkBits < 1 || LinkBits > 32) begin : g_bad_link_bits
    $error("LinkBits must be 1 to 32");
  end
  if (Schedules < 1 || Schedules > 16) begin : g_bad_schedules
    $error("Schedules must be 1 to 16");
  end
  if (Crossbar > 1) begin : g_bad_crossbar
    $error("Crossbar must be 0 or 1");
  end

  localparam int unsigned LoadBits = load_bits(Slots, DemandBits);

  // Solving.

  refusal_t refusal;
  events_t events;
  logic [Ports-1:0][PortBits-1:0] sources;
  logic [PortBits-1:0] last_port;
  logic [LoadBits-1:0] makespan;
  logic [DemandBits-1:0] delta;
  logic [15:0] next_switches;
  logic [3:0] next_table;
  logic next_play, setup_hold, abort, replay, asked, begins, solving, replaying, finish, refused;
  logic push, repeats, final_slot, to_be_played, waiting;
  logic row_taken, built, muted;

  // The orders for a matrix do not touch a replay that begins in its place.
  assign row_taken = demand_valid_i && demand_ready_o;
  assign built = row_taken && orders_i.built;
  assign muted = row_taken && orders_i.muted;

  weft_ocs_solver #(Ports, Switches, Slots, DemandBits, Schedules) u_solver (
      .clk_i,
      .rst_i,
      .switches_i         (next_switches),
      .delta_i            (next_delta_o),
      .play_i             ((next_play || built) && !muted),
      .table_i            (built ? 4'(Schedules - 1) : next_table),
      .replay_i           (replay),
      .abort_i            (abort),
      .asked_o            (asked),
      .demand_valid_i,
      .demand_ready_o,
      .demand_last_i,
      .demand_row_i,
      .beat_valid_o       (schedule_valid_o),
      .beat_ready_i       (schedule_ready_i),
      .beat_last_o        (schedule_last_o),
      .beat_switch_o      (schedule_switch_o),
      .beat_duration_o    (schedule_duration_o),
      .beat_destinations_o(schedule_permutation_o),
      .waiting_i          (waiting),
      .push_o             (push),
      .repeats_o          (repeats),
      .final_slot_o       (final_slot),
      .delta_o            (delta),
      .last_port_o        (last_port),
      .sources_o          (sources),
      .to_be_played_o     (to_be_played),
      .begin_o            (begins),
      .solving_o          (solving),
      .replaying_o        (replaying),
      .finish_o           (finish),
      .refused_o          (refused),
      .refusal_o          (refusal),
      .makespan_o         (makespan),
      .events_o           (events)
  );

  assign schedule_refused_o = refused;

  // Playing.

  logic [Switches-1:0] reconfigured;
  logic [SwitchBits-1:0] first_switch_q, played_switch;
  logic [Switches-1:0] pushes_q;
  logic [SwitchBits:0] turned;
  logic playing, started;

  assign hold_o = setup_hold || orders_i.keep_lit;
  assign turned = {1'b0, schedule_switch_o} + {1'b0, first_switch_q};
  assign played_switch = Steered == 0 ? schedule_switch_o : SwitchBits'(32'(turned) < Switches ? 32'(turned) : 32'(turned) - Switches);

  always_ff @(posedge clk_i) begin
    pushes_q <= push && !rst_i && !abort ? Switches'(1) << played_switch : '0;
    if (!solving)
      first_switch_q <= 32'(orders_i.first_switch) < Switches ? SwitchBits'(orders_i.first_switch) : '0;
  end

  weft_ocs_player #(Ports, Switches, Slots, DemandBits, LinkBits, Crossbar, Steered) u_player (
      .clk_i,
      .rst_i,
      .abort_i       (abort),
      .hold_i        (hold_o),
      .push_i        (pushes_q),
      .final_slot_i  (final_slot),
      .repeats_i     (repeats),
      .delta_i       (delta),
      .duration_i    (schedule_duration_o),
      .last_port_i   (last_port),
      .destinations_i(schedule_permutation_o),
      .sources_i     (sources),
      .complete_i    (finish && to_be_played),
      .waiting_o     (waiting),
      .playing_o     (playing),
      .started_o     (started),
      .reconfigured_o(reconfigured),
      .sound_i,
      .opens_i,
      .darkening_o,
      .delta_o,
      .coming_o,
      .coming_destinations_o,
      .ticks_i,
      .remaining_o,
      .grant_o,
      .destination_o,
      .link_i,
      .link_o
  );

  // Registers.

  assign status_o = '{
          solving: solving,
          waiting: waiting,
          playing: playing,
          asked: asked,
          begins: begins,
          aborts: abort
      };

  weft_ocs_control #(Ports, Switches, Slots, DemandBits, Steered == 0 ? LinkBits : 0, Schedules, Crossbar) u_control (
      .clk_i,
      .rst_i,
      .bus_i,
      .read_data_o,
      .switches_o    (next_switches),
      .delta_o       (next_delta_o),
      .play_o        (next_play),
      .hold_o        (setup_hold),
      .table_o       (next_table),
      .abort_o       (abort),
      .replay_o      (replay),
      .asked_i       (asked),
      .begin_i       (begins),
      .replaying_i   (replaying),
      .solving_i     (solving),
      .finish_i      (finish),
      .refused_i     (refused),
      .refusal_i     (refusal),
      .makespan_i    (makespan),
      .events_i      (events),
      .waiting_i     (waiting),
      .playing_i     (playing),
      .start_i       (started),
      .reconfigured_i(reconfigured)
  );
endmodule
