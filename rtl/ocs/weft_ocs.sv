// The OCS scheduler: turns a demand matrix into a schedule for parallel circuit switches by SPECTRA,
// and plays one schedule through a crossbar while it computes the next.
//
// docs/blocks/ocs.md describes the ports and parameters, and docs/blocks/ocs-timing.md fixes every
// output in every cycle. No output depends on an input of the same cycle. The defaults are the
// `fpga` sizes, but keep one schedule.
module weft_ocs #(
    parameter int unsigned Ports = 32,  // 1 to 512
    parameter int unsigned Switches = 4,  // 1 to 64
    parameter int unsigned Slots = 64,  // on each switch; Ports to 1024
    parameter int unsigned DemandBits = 20,  // 2 to 31
    parameter int unsigned LinkBits = 1,  // 1 to 32
    parameter int unsigned Schedules = 1,  // that are kept; 1 to 16
    parameter int unsigned Crossbar = 1,  // 0 or 1
    localparam int unsigned PortBits = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits = weft_pkg::index_bits(Switches)
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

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

    output logic idle_o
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
  logic [31:0] next_delta;
  logic [15:0] next_switches;
  logic [3:0] next_table;
  logic next_play, hold, abort, replay, asked, begins, solving, replaying, finish, refused;
  logic push, repeats, final_slot, to_be_played, waiting;

  weft_ocs_solver #(Ports, Switches, Slots, DemandBits, Schedules) u_solver (
      .clk_i,
      .rst_i,
      .switches_i         (next_switches),
      .delta_i            (next_delta),
      .play_i             (next_play),
      .table_i            (next_table),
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
  logic playing, started;

  weft_ocs_player #(Ports, Switches, Slots, DemandBits, LinkBits, Crossbar) u_player (
      .clk_i,
      .rst_i,
      .abort_i       (abort),
      .hold_i        (hold),
      .push_i        (push),
      .switch_i      (schedule_switch_o),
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
      .ticks_i,
      .remaining_o,
      .grant_o,
      .destination_o,
      .link_i,
      .link_o
  );

  // Registers.

  logic port_busy;
  weft_pkg::register_bus_t bus;
  logic [31:0] read_data;
  logic [3:0] unused_address;

  assign unused_address = {csr_awaddr_i[1:0], csr_araddr_i[1:0]};
  assign csr_bresp_o = 2'b00;
  assign csr_rresp_o = 2'b00;

  weft_axi_lite_port #(
      .AddressBits(9)
  ) u_port (
      .clk_i,
      .rst_i,
      .open_i     (1'b1),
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

  weft_ocs_control #(Ports, Switches, Slots, DemandBits, LinkBits, Schedules, Crossbar) u_control (
      .clk_i,
      .rst_i,
      .bus_i         (bus),
      .read_data_o   (read_data),
      .switches_o    (next_switches),
      .delta_o       (next_delta),
      .play_o        (next_play),
      .hold_o        (hold),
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

  weft_idle_timer #(
      .Cycles(8),
      .Parts (2)
  ) u_idle (
      .clk_i,
      .rst_i,
      .offered_i(demand_valid_i || ticks_i != '0 || csr_awvalid_i || csr_wvalid_i || csr_arvalid_i),
      .holding_i({solving || asked, port_busy}),
      .idle_o
  );
endmodule
