// Plays schedules on every switch: one plays while the next waits.
//
// Contract: a schedule's slots are pushed only while none is waiting, and complete_i follows the
//   last by at least three cycles. None is pushed or completed after an abort that fell among them.
module weft_ocs_player
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned Switches   = 2,
    parameter  int unsigned Slots      = 4,
    parameter  int unsigned DemandBits = 8,
    parameter  int unsigned LinkBits   = 1,
    parameter  int unsigned Crossbar   = 1,
    parameter  int unsigned Steered    = 0,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic abort_i,
    input logic hold_i,

    input logic [  Switches-1:0]                push_i,
    input logic                                 final_slot_i,    // of its switch
    input logic                                 repeats_i,
    input logic [DemandBits-1:0]                delta_i,
    input logic [DemandBits-1:0]                duration_i,
    input logic [ IndexBits-1:0]                last_port_i,
    input logic [     Ports-1:0][IndexBits-1:0] destinations_i,
    input logic [     Ports-1:0][IndexBits-1:0] sources_i,
    input logic                                 complete_i,

    output logic                waiting_o,
    output logic                playing_o,
    output logic                started_o,
    output logic [Switches-1:0] reconfigured_o,

    // For each switch's weft_ocs_steering. With none, every switch is sound.
    input logic [Switches-1:0] sound_i,
    input logic [Switches-1:0] opens_i,
    output logic [Switches-1:0] darkening_o,
    output logic [Switches-1:0][DemandBits-1:0] delta_o,
    output logic [Switches-1:0][Ports-1:0] coming_o,
    output logic [Switches-1:0][Ports-1:0][IndexBits-1:0] coming_destinations_o,

    input  logic [DemandBits-1:0]                                ticks_i,
    output logic [  Switches-1:0][DemandBits-1:0]                remaining_o,
    output logic [  Switches-1:0][     Ports-1:0]                grant_o,
    output logic [  Switches-1:0][     Ports-1:0][IndexBits-1:0] destination_o,
    input  logic [  Switches-1:0][     Ports-1:0][ LinkBits-1:0] link_i,
    output logic [  Switches-1:0][     Ports-1:0][ LinkBits-1:0] link_o
);
  logic [DemandBits-1:0] delta_q;
  logic [IndexBits-1:0] last_port_q, played_port_q;
  logic [Ports-1:0] active_q;
  logic [Switches-1:0] busy;
  logic [4:1] compared_q;
  logic ready, start;

  assign playing_o = busy != '0;
  assign ready = waiting_o && !playing_o;
  // Between two ticks, the first spells would lose part of one.
  assign start = ready && ticks_i != '0 && (!hold_i || compared_q[4]);
  assign started_o = start && !abort_i;

  always_ff @(posedge clk_i) begin
    if (push_i != '0) {delta_q, last_port_q} <= {delta_i, last_port_i};
    if (!playing_o) played_port_q <= last_port_q;
    active_q   <= ~(~Ports'(0) << played_port_q << 1);
    waiting_o  <= !rst_i && !abort_i && (complete_i || (waiting_o && !start));
    compared_q <= ready && hold_i ? {compared_q[3:1], 1'b1} : '0;
  end

  for (genvar index = 0; index < Switches; index++) begin : g_switch
    spell_t spell;
    logic   next_is_lit;

    assign coming_o[index] = active_q;
    assign darkening_o[index] = spell.darkening;

    weft_ocs_sequencer #(Slots, DemandBits, Steered) u_sequencer (
        .clk_i,
        .rst_i,
        .abort_i,
        .hold_i,
        .sound_i       (sound_i[index]),
        .opens_i       (opens_i[index]),
        .push_i        (push_i[index]),
        .final_slot_i,
        .repeats_i,
        .duration_i,
        .delta_i       (delta_q),
        .start_i       (start),
        .first_is_lit_i(next_is_lit),
        .ticks_i,
        .busy_o        (busy[index]),
        .spell_o       (spell),
        .reconfigured_o(reconfigured_o[index]),
        .delta_o       (delta_o[index]),
        .remaining_o   (remaining_o[index])
    );

    weft_ocs_circuits #(Ports, Slots, LinkBits, Crossbar) u_circuits (
        .clk_i,
        .rst_i,
        .abort_i,
        .hold_i,
        .sound_i              (sound_i[index]),
        .push_i               (push_i[index]),
        .destinations_i,
        .sources_i,
        .active_i             (active_q),
        .spell_i              (spell),
        .next_is_lit_o        (next_is_lit),
        .coming_destinations_o(coming_destinations_o[index]),
        .grant_o              (grant_o[index]),
        .destinations_o       (destination_o[index]),
        .links_i              (link_i[index]),
        .links_o              (link_o[index])
    );
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && push_i != '0) begin
      for (int unsigned port = 0; port < Ports; port++) begin
        assert (32'(sources_i[port<=last_port_i?destinations_i[port] : IndexBits'(port)]) == port)
        else $error("an output has two inputs");
      end
    end
  end
`endif
endmodule
