// The player of one switch, with its crossbar, under any schedules, hold and abort: no output has two
// inputs, each circuit carries its own input's link, both ends of a new circuit were dark for delta,
// and hold keeps lit a circuit that the next slot needs.
module weft_formal_ocs_switch #(
    parameter  int unsigned Ports      = 3,
    parameter  int unsigned Slots      = 2,
    parameter  int unsigned DemandBits = 2,
    localparam int unsigned IndexBits  = $clog2(Ports)
) (
    input logic clk_i,
    reset_i,
    abort_i,
    hold_i,
    push_i,
    final_slot_i,
    repeats_i,
    complete_i,
    input logic [DemandBits-1:0] any_delta_i,
    duration_i,
    ticks_i,
    input logic [Ports-1:0] link_i,
    input logic [IndexBits-1:0] last_port_i,
    input logic [Ports-1:0][IndexBits-1:0] destinations_i,
    sources_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic is_dark_o, darkening_o, reconfigured_o, dark_o, lighting_o;
  logic [DemandBits-1:0] delta_i, delta_o, remaining_o;
  logic [Ports-1:0] grant_o, coming_o, link_o;
  logic [Ports-1:0][IndexBits-1:0] destination_o, coming_destinations_o;

  weft_formal_ocs_player #(Ports, Slots, DemandBits) u_player (
      .sound_i(1'b1),
      .opens_i(1'b0),
      .*
  );

  // One circuit is watched: from input 0 to output 1.
  logic [1:0][DemandBits-1:0] ticks_q;
  logic [1:0][Ports-1:0] carried_q;
  logic [DemandBits:0] dark_ticks_q;
  logic [Ports-1:0] carried, grant_q;

  logic [1:0] keeps_q;
  logic lit, comes, lit_q, an_end_is_lit, aimed_q, kept_q;

  assign lit   = grant_o[0] && destination_o[0] == 1;
  assign comes = coming_o[0] && coming_destinations_o[0] == 1;

  always_comb begin
    carried = '0;
    an_end_is_lit = grant_o[0];
    for (int unsigned port = 0; port < Ports; port++) begin
      if (grant_o[port]) carried[destination_o[port]] = link_i[port];
      if (grant_o[port] && destination_o[port] == 1) an_end_is_lit = 1'b1;
    end
  end

  // What the outputs show is two cycles old, so what they are compared with is delayed to match.
  always_ff @(posedge clk_i) begin
    if (rst_i) delta_i <= any_delta_i;
    ticks_q <= {ticks_q[0], ticks_i};

    keeps_q <= {keeps_q[0], hold_i && !abort_i};
    carried_q <= rst_i ? '0 : {carried_q[0], carried};
    {lit_q, grant_q} <= {lit, grant_o};
    // Neither end has had another circuit since this one was lit.
    aimed_q <= !rst_i && (an_end_is_lit ? lit : aimed_q);
    // The last slot had the circuit, and there has been hold and no abort ever since.
    kept_q <= !rst_i && (lighting_o ? lit : kept_q) && keeps_q[1];
    if (rst_i || an_end_is_lit) dark_ticks_q <= '0;
    else if (!dark_ticks_q[DemandBits]) dark_ticks_q <= dark_ticks_q + ticks_q[1];
  end

  always_comb begin
    if (!rst_i) begin
      links_follow_the_grants : assert (link_o == carried_q[1]);
      if (lit && !aimed_q) dark_for_delta : assert (dark_ticks_q >= delta_i);
      if (lit && !lit_q) no_grant_while_dark : assert (lighting_o);
      if (lighting_o && lit && kept_q) needed_circuit_stays_lit : assert (lit_q);
      // These two make the others inductive.
      if (dark_o && comes && !lit && !aimed_q)
        dark_so_far : assert (32'(dark_ticks_q) + remaining_o >= delta_i);
      if (kept_q && !lighting_o && !lit) only_an_unneeded_circuit_goes : assert (dark_o && !comes);

      one_circuit_stays_while_two_move :
      cover (lighting_o && delta_i == '1 && grant_q == 1 && grant_o == '1);
      a_smaller_schedule_follows : cover (grant_q == '1 && grant_o == 1 && lighting_o);
      aborts_with_some_circuits_lit : cover (abort_i && is_dark_o && grant_q == '1 && grant_o == 1);
      switches_without_a_dark_spell : cover (grant_q == '1 && lit && !lit_q);
    end
  end
endmodule
