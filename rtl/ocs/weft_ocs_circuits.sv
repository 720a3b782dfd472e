// One switch's permutations, and which of their circuits are lit. It follows a weft_ocs_sequencer,
// and takes the same pushes.
//
// Timing: the grants show spell_i two cycles late, which keeps the wide table off the path from
//   the ticks. Once the switch has been idle for four cycles under hold_i, with its next slot
//   pushed, next_is_lit_o is of that slot.
module weft_ocs_circuits
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports     = 4,
    parameter  int unsigned Slots     = 4,
    parameter  int unsigned LinkBits  = 1,
    parameter  int unsigned Crossbar  = 1,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic abort_i,
    input logic hold_i,
    input logic sound_i,

    input logic                            push_i,
    input logic [Ports-1:0][IndexBits-1:0] destinations_i,
    input logic [Ports-1:0][IndexBits-1:0] sources_i,

    input logic [Ports-1:0] active_i,  // the inputs of the slot, a cycle after spell_i
    input spell_t spell_i,
    output logic next_is_lit_o,

    // The slot's circuits, while the grants show a dark spell.
    output logic [Ports-1:0][IndexBits-1:0] coming_destinations_o,

    output logic [Ports-1:0]                grant_o,
    output logic [Ports-1:0][IndexBits-1:0] destinations_o,
    input  logic [Ports-1:0][ LinkBits-1:0] links_i,
    output logic [Ports-1:0][ LinkBits-1:0] links_o
);
  localparam int unsigned PointerBits = $clog2(2 * Slots);
  localparam int unsigned Ways = 1 + Crossbar;

  typedef logic [Ports-1:0][IndexBits-1:0] permutation_t;

  // The slot that is next to be lit. Only the crossbar needs each output's input.
  permutation_t [Ways-1:0] pushed, stored, next_q;
  spell_t spell_q;
  logic [PointerBits-1:0] write_q, lit_slots_q, lit_slots;
  logic [Ports-1:0] stays, missing_q;
  logic [2:1] hold_q;
  logic sound_q, darkens;

  assign coming_destinations_o = next_q[0];
  assign darkens = rst_i || !sound_q || (!spell_q.lit && !hold_q[2]);
  assign pushed[0] = destinations_i;
  assign lit_slots = lit_slots_q + PointerBits'(spell_i.lighting);

  weft_ram #(
      .Width(Ways * Ports * IndexBits),
      .Depth(2 ** PointerBits)
  ) u_permutations (
      .clk_i,
      .write_i      (push_i),
      .write_index_i(write_q),
      .write_data_i (pushed),
      .read_i       (1'b1),
      .read_index_i (lit_slots),
      .read_data_o  (stored)
  );

  for (genvar port = 0; port < Ports; port++) begin : g_port
    assign stays[port] = active_i[port] && destinations_o[port] == next_q[0][port];
  end

  always_ff @(posedge clk_i) begin
    next_q        <= stored;
    hold_q        <= rst_i ? '0 : {hold_q[1], hold_i};
    sound_q       <= sound_i;
    spell_q       <= rst_i ? '0 : spell_i;
    missing_q     <= active_i & ~(stays & grant_o);
    next_is_lit_o <= missing_q == '0;

    for (int unsigned port = 0; port < Ports; port++) begin
      if (darkens || (spell_q.darkening && !stays[port])) begin
        {grant_o[port], destinations_o[port]} <= '0;
      end else if (spell_q.lighting) begin
        {grant_o[port], destinations_o[port]} <= {active_i[port], next_q[0][port]};
      end
    end

    if (rst_i || abort_i) {write_q, lit_slots_q} <= '0;
    else {write_q, lit_slots_q} <= {write_q + PointerBits'(push_i), lit_slots};
  end

  if (Crossbar != 0) begin : g_crossbar
    assign pushed[1] = sources_i;

    weft_ocs_crossbar #(Ports, LinkBits) u_crossbar (
        .clk_i,
        .rst_i,
        .load_i   (spell_q.lighting),
        .sources_i(next_q[1]),
        .grant_i  (grant_o),
        .links_i,
        .links_o
    );
  end else begin : g_no_crossbar
    logic unused_inputs;
    assign unused_inputs = ^{links_i, sources_i};
    assign links_o = '0;
  end
endmodule
