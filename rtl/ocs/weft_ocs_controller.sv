// The OCS scheduler between the racks' queues and real optical switches: it builds matrices from
// the queues' events, offers each switch its permutations, and grants the circuits that have locked.
//
// docs/blocks/ocs-controller.md describes the ports and parameters, and fixes every output in every
// cycle. No output depends on an input of the same cycle. The defaults are the `fpga` sizes.
module weft_ocs_controller #(
    parameter int unsigned Ports = 32,  // 1 to 128
    parameter int unsigned Switches = 4,  // 1 to 32
    parameter int unsigned Slots = 64,  // on each switch; Ports to 1024
    parameter int unsigned DemandBits = 20,  // 2 to 31
    parameter int unsigned Schedules = 8,  // that are kept; 1 to 16
    parameter int unsigned AmountBits = 16,  // of an event; 1 to CountBits
    parameter int unsigned CountBits = 32,  // of a backlog; 2 to 32
    localparam int unsigned PortBits = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,  // synchronous

    input logic [Ports-1:0] event_valid_i,
    output logic [Ports-1:0] event_ready_o,
    input logic [Ports-1:0] event_dequeue_i,
    input logic [Ports-1:0][PortBits-1:0] event_destination_i,
    input logic [Ports-1:0][AmountBits-1:0] event_bytes_i,

    input  logic [DemandBits-1:0]                               ticks_i,
    output logic [  Switches-1:0][DemandBits-1:0]               remaining_o,
    output logic [  Switches-1:0][     Ports-1:0]               grant_o,
    output logic [  Switches-1:0][     Ports-1:0][PortBits-1:0] destination_o,

    output logic [Switches-1:0] config_valid_o,
    input logic [Switches-1:0] config_ready_i,
    output logic [Switches-1:0][Ports-1:0][PortBits-1:0] config_permutation_o,
    output logic [Switches-1:0][Ports-1:0] config_change_o,
    input logic [Switches-1:0] locked_i,

    // AXI4-Lite subordinate: registers.
    input  logic        csr_awvalid_i,
    output logic        csr_awready_o,
    input  logic [ 9:0] csr_awaddr_i,
    input  logic        csr_wvalid_i,
    output logic        csr_wready_o,
    input  logic [31:0] csr_wdata_i,
    input  logic [ 3:0] csr_wstrb_i,
    output logic        csr_bvalid_o,
    input  logic        csr_bready_i,
    output logic [ 1:0] csr_bresp_o,
    input  logic        csr_arvalid_i,
    output logic        csr_arready_o,
    input  logic [ 9:0] csr_araddr_i,
    output logic        csr_rvalid_o,
    input  logic        csr_rready_i,
    output logic [31:0] csr_rdata_o,
    output logic [ 1:0] csr_rresp_o,

    output logic interrupt_o
);
  import weft_ocs_pkg::*;

  if (Ports < 1 || Ports > 128) begin : g_bad_ports
    $error("Ports must be 1 to 128");
  end
  if (Switches < 1 || Switches > 32) begin : g_bad_switches
    $error("Switches must be 1 to 32");
  end
  if (CountBits < 2 || CountBits > 32) begin : g_bad_count_bits
    $error("CountBits must be 2 to 32");
  end
  if (AmountBits < 1 || AmountBits > CountBits) begin : g_bad_amount_bits
    $error("AmountBits must be 1 to CountBits");
  end

  // Registers: the core's page, and then the controller's own.

  weft_pkg::register_bus_t bus, core_bus, own_bus;
  logic [31:0] core_data, own_data, rdata;
  logic [3:0] unused_address;
  logic write_page_q, read_page_q, unused_busy;

  assign unused_address = {csr_awaddr_i[1:0], csr_araddr_i[1:0]};
  assign csr_bresp_o = 2'b00;
  assign csr_rresp_o = 2'b00;
  assign csr_rdata_o = csr_rvalid_o ? rdata : '0;

  always_ff @(posedge clk_i) begin
    if (csr_awready_o) write_page_q <= csr_awaddr_i[9];
    if (csr_arready_o) read_page_q <= csr_araddr_i[9];
  end

  always_comb begin
    {core_bus, own_bus} = {bus, bus};
    core_bus.write = bus.write && !write_page_q;
    own_bus.write = bus.write && write_page_q;
  end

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
      .rdata_o    (rdata),
      .bus_o      (bus),
      .read_data_i(read_page_q ? own_data : core_data),
      .busy_o     (unused_busy)
  );

  orders_t orders;
  status_t status;
  job_t job;
  queue_errors_t queue_errors;
  logic [Switches-1:0] timed_out, lost_lock;
  logic [CountBits-1:0] peeked;
  logic [ PortBits-1:0] last_port;
  logic [31:0] timeout, patience, next_delta;
  logic [30:0] entry;
  logic [15:0] guard;
  logic [ 4:0] unit_shift;
  logic is_automatic, hold, busy, bad_command, beat_valid, beat_last, beat_refused;

  weft_ocs_controller_control #(Ports, Switches, AmountBits, CountBits) u_control (
      .clk_i,
      .rst_i,
      .bus_i(own_bus),
      .read_data_o(own_data),
      .automatic_o(is_automatic),
      .keep_lit_o(orders.keep_lit),
      .last_port_o(last_port),
      .first_switch_o(orders.first_switch),
      .unit_shift_o(unit_shift),
      .guard_o(guard),
      .timeout_o(timeout),
      .patience_o(patience),
      .job_o(job),
      .entry_o(entry),
      .busy_i(busy),
      .peeked_i(peeked),
      .queue_errors_i(queue_errors),
      .bad_command_i(bad_command),
      .refuses_i(beat_valid && beat_last && beat_refused),
      .timed_out_i(timed_out),
      .lost_lock_i(lost_lock),
      .interrupt_o
  );

  // From events to rows.

  logic [Ports-1:0][31:0] row;
  logic [PortBits-1:0] read_source, read_destination;
  logic [Switches-1:0] held;
  logic row_valid, row_ready, row_last;

  weft_ocs_demand #(Ports, DemandBits, AmountBits, CountBits) u_demand (
      .clk_i,
      .rst_i,
      .event_valid_i,
      .event_ready_o,
      .event_dequeue_i,
      .event_destination_i,
      .event_bytes_i,
      .errors_o(queue_errors),
      .ticks_i,
      .patience_i(patience),
      .automatic_i(is_automatic),
      .last_port_i(last_port),
      .unit_shift_i(unit_shift),
      .guard_i(guard),
      .delta_i(next_delta),
      .hold_i(hold),
      .job_i(job),
      .entry_i(entry),
      .busy_o(busy),
      .bad_command_o(bad_command),
      .peeked_o(peeked),
      .status_i(status),
      .read_source_o(read_source),
      .read_destination_o(read_destination),
      .held_i(held != '0),
      .valid_o(row_valid),
      .ready_i(row_ready),
      .last_o(row_last),
      .row_o(row),
      .built_o(orders.built),
      .muted_o(orders.muted)
  );

  // From rows to grants.

  logic [Switches-1:0] sound, opens, darkening;
  logic [Switches-1:0][DemandBits-1:0] delta;
  logic [Switches-1:0][Ports-1:0] coming, unused_links;
  logic [Switches-1:0][Ports-1:0][PortBits-1:0] coming_destinations;
  logic [Ports-1:0][PortBits-1:0] unused_permutation;
  logic [weft_pkg::index_bits(Switches)-1:0] unused_switch;
  logic [DemandBits-1:0] unused_duration;


  weft_ocs_core #(
      .Ports(Ports),
      .Switches(Switches),
      .Slots(Slots),
      .DemandBits(DemandBits),
      .Schedules(Schedules),
      .Crossbar(0),
      .Steered(1)
  ) u_core (
      .clk_i,
      .rst_i,
      .demand_valid_i(row_valid),
      .demand_ready_o(row_ready),
      .demand_last_i(row_last),
      .demand_row_i(row),
      .schedule_valid_o(beat_valid),
      .schedule_ready_i(1'b1),
      .schedule_last_o(beat_last),
      .schedule_refused_o(beat_refused),
      .schedule_switch_o(unused_switch),
      .schedule_duration_o(unused_duration),
      .schedule_permutation_o(unused_permutation),
      .ticks_i,
      .remaining_o,
      .grant_o,
      .destination_o,
      .link_i('0),
      .link_o(unused_links),
      .bus_i(core_bus),
      .read_data_o(core_data),
      .orders_i(orders),
      .status_o(status),
      .hold_o(hold),
      .next_delta_o(next_delta),
      .sound_i(sound),
      .opens_i(opens),
      .darkening_o(darkening),
      .delta_o(delta),
      .coming_o(coming),
      .coming_destinations_o(coming_destinations)
  );

  for (genvar index = 0; index < Switches; index++) begin : g_switch
    weft_ocs_steering #(Ports, DemandBits) u_steering (
        .clk_i,
        .rst_i,
        .abort_i(status.aborts),
        .ticks_i,
        .guard_i(guard),
        .timeout_i(timeout),
        .darkening_i(darkening[index]),
        .delta_i(delta[index]),
        .coming_i(coming[index]),
        .coming_destinations_i(coming_destinations[index]),
        .grant_i(grant_o[index]),
        .destinations_i(destination_o[index]),
        .sound_o(sound[index]),
        .opens_o(opens[index]),
        .valid_o(config_valid_o[index]),
        .ready_i(config_ready_i[index]),
        .permutation_o(config_permutation_o[index]),
        .change_o(config_change_o[index]),
        .locked_i(locked_i[index]),
        .timed_out_o(timed_out[index]),
        .lost_lock_o(lost_lock[index]),
        .source_i(read_source),
        .destination_i(read_destination),
        .held_o(held[index])
    );
  end
endmodule
