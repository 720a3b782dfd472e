// The player of one switch, given any schedules of permutations, each of any n. No output has two
// inputs. The other assertions say what its queues hold, which makes that inductive.
//
// The outputs from dark_o on are of the switch as the grants show it.
module weft_formal_ocs_player #(
    parameter  int unsigned Ports      = 3,
    parameter  int unsigned Slots      = 2,             // a power of two
    parameter  int unsigned DemandBits = 2,
    parameter  int unsigned Steered    = 0,             // or else it has a crossbar
    localparam int unsigned IndexBits  = $clog2(Ports)
) (
    input logic clk_i,
    rst_i,
    abort_i,
    hold_i,
    push_i,
    final_slot_i,
    repeats_i,
    complete_i,
    sound_i,
    opens_i,
    input logic [DemandBits-1:0] delta_i,  // changes only in reset
    duration_i,
    ticks_i,
    input logic [Ports-1:0] link_i,
    input logic [IndexBits-1:0] last_port_i,
    input logic [Ports-1:0][IndexBits-1:0] destinations_i,
    sources_i,

    output logic is_dark_o,
    darkening_o,
    reconfigured_o,
    output logic [DemandBits-1:0] delta_o,
    output logic dark_o,
    lighting_o,
    output logic [DemandBits-1:0] remaining_o,
    output logic [Ports-1:0] grant_o,
    coming_o,
    link_o,
    output logic [Ports-1:0][IndexBits-1:0] destination_o,
    coming_destinations_o
);
  localparam int unsigned Places = 2 * Slots;

  typedef logic [Ports-1:0][IndexBits-1:0] ports_t;
  typedef logic [$clog2(Places)-1:0] place_t;
  typedef logic [$clog2(Places):0] count_t;
  typedef struct packed {
    logic [IndexBits-1:0] last_port;
    ports_t sources;
    ports_t destinations;
  } slot_t;

  logic waiting_o, playing_o, started_o;

  weft_ocs_player #(Ports, 1, Slots, DemandBits, 1, Steered == 0, Steered) dut (.*);
  weft_formal_ocs_exclusive #(Ports) u_grants (
      .rst_i,
      .chosen_i(grant_o),
      .destinations_i(destination_o)
  );

  function automatic logic is_legal(slot_t slot);
    is_legal = slot.last_port < Ports;
    for (int unsigned port = 0; port < Ports; port++) begin
      if (port > slot.last_port)
        is_legal &= slot.destinations[port] == 0 && slot.sources[port] == port;
      else if (slot.destinations[port] > slot.last_port) is_legal = 1'b0;
      else is_legal &= slot.sources[slot.destinations[port]] == port;
    end
  endfunction

  // The slots that are not yet lit: `left_q` of the schedule that plays, then `pushed_q` of the next.
  slot_t slots_q[Places], pushed, newest;
  slot_t [2:0] lit_slot_q;
  count_t left_q, pushed_q, queued;
  place_t head_q, tail;
  logic [2:0] finished_q;
  logic [2:1] dark_q, lit_q, lighting_q, sound_q;
  logic lights, lit;

  assign pushed = {last_port_i, sources_i, destinations_i};
  assign queued = left_q + pushed_q;
  assign tail = head_q + queued;
  assign newest = slots_q[place_t'(tail-1)];
  assign lights = dut.g_switch[0].u_sequencer.moves && dut.g_switch[0].u_sequencer.lights && !abort_i;
  assign lit = dut.g_switch[0].spell.lit;
  assign is_dark_o = playing_o && !lit;
  assign dark_o = dark_q[2];
  assign lighting_o = lighting_q[2];

  always_ff @(posedge clk_i) begin
    if (push_i) slots_q[tail] <= pushed;
    pushed_q <= started_o ? '0 : pushed_q + push_i;
    left_q <= (started_o ? pushed_q : left_q) - lights;
    head_q <= head_q + lights;
    finished_q <= started_o ? '0 : {finished_q[1:0], finished_q[0] || (push_i && final_slot_i)};
    lit_slot_q <= {lit_slot_q[1:0], lights ? slots_q[head_q] : lit_slot_q[0]};
    dark_q <= {dark_q[1], is_dark_o};
    lit_q <= {lit_q[1], lit};
    lighting_q <= {lighting_q[1], dut.g_switch[0].spell.lighting};
    sound_q <= {sound_q[1], sound_i};
    if (rst_i || abort_i) {pushed_q, left_q, head_q, finished_q} <= '0;
    if (rst_i) {dark_q, lit_q, lighting_q} <= '0;
  end

  always_comb begin
    if (complete_i) assume (finished_q[2] && !waiting_o);
    if (push_i) begin
      assume (!finished_q[0] && (final_slot_i || pushed_q < Slots - 1) && is_legal(pushed));
      if (pushed_q != 0)
        assume (last_port_i == newest.last_port && repeats_i == (destinations_i == newest.destinations));
    end
  end

  count_t written, read;
  logic [Places-1:0] slot_is_right;
  logic [Ports-1:0] is_of_lit_slot, is_coming, is_as_wanted;
  logic next_valid;

  assign written = dut.g_switch[0].u_sequencer.write_q;
  assign read = dut.g_switch[0].u_sequencer.read_q;
  assign next_valid = dut.g_switch[0].u_sequencer.next_valid_q;

  for (genvar rank = 0; rank < Places; rank++) begin : g_rank
    slot_t slot, previous;
    place_t place;
    logic is_final, repeats, stored, follows;

    assign place = head_q + rank;
    assign slot = slots_q[place];
    assign previous = rank == 0 ? lit_slot_q[0] : slots_q[place_t'(place-1)];
    assign {is_final, repeats} = dut.g_switch[0].u_sequencer.slots[place] >> DemandBits;
    assign stored = dut.g_switch[0].u_circuits.u_permutations.words[place] == (Steered ? slot.destinations : {slot.sources, slot.destinations});
    assign follows = rank != left_q && (rank != 0 || lit);
    assign slot_is_right[rank] = rank >= queued || (stored && is_legal(
        slot
    ) && is_final == (rank + 1 == left_q || (rank + 1 == queued && finished_q[0])) &&
        slot.last_port == (rank < left_q ? dut.played_port_q : dut.last_port_q) &&
        (!follows || (slot.last_port == previous.last_port &&
                      repeats == (slot.destinations == previous.destinations))));
  end

  for (genvar port = 0; port < Ports; port++) begin : g_port
    assign is_of_lit_slot[port] = port <= lit_slot_q[2].last_port && destination_o[port] == lit_slot_q[2].destinations[port];
    assign is_coming[port] = coming_o[port] && destination_o[port] == coming_destinations_o[port];
    assign is_as_wanted[port] = grant_o[port] == (port <= lit_slot_q[2].last_port);
  end

  always_comb begin
    if (!rst_i) begin
      counts_are_right :
      assert (left_q <= Slots && pushed_q + !finished_q[0] <= Slots && (pushed_q != 0 || !finished_q[0]));
      finishes_in_order :
      assert ((finished_q & (finished_q + 1'b1)) == '0 && (finished_q[2] || !waiting_o));
      pointers_are_right :
      assert (dut.g_switch[0].u_circuits.lit_slots == head_q && dut.g_switch[0].u_circuits.write_q == tail
          && place_t'(written) == tail && 32'(count_t'(written - read)) + next_valid == queued);
      slots_are_right : assert (slot_is_right == '1);
      if (next_valid)
        next_is_right :
        assert (dut.g_switch[0].u_sequencer.next_q == dut.g_switch[0].u_sequencer.slots[head_q]);
      plays_what_is_left :
      assert ((left_q != 0) == (lit ? !dut.g_switch[0].u_sequencer.final_q : playing_o) && (playing_o || !lit));
      if (pushed_q != 0) next_delta_is_right : assert (dut.delta_q == delta_i);
      if (left_q != 0)
        delta_is_right :
        assert (delta_o == delta_i && dut.g_switch[0].u_sequencer.has_dark_q == (Steered || delta_i != 0));
      if (lit) lit_slot_is_legal : assert (is_legal(lit_slot_q[0]));
      if (grant_o != '0)
        grants_are_of_the_lit_slot :
        assert (is_legal(lit_slot_q[2]) && (grant_o & ~is_of_lit_slot) == '0);
      if (dark_o) only_needed_circuits_stay : assert ((grant_o & ~is_coming) == '0);
      if (lit_q[2] && sound_q[2]) whole_slot_is_lit : assert (is_as_wanted == '1);
    end
  end

  if (Steered == 0) begin : g_crossbar
    always_comb begin
      if (!rst_i && grant_o != '0)
        sources_are_right :
        assert (dut.g_switch[0].u_circuits.g_crossbar.u_crossbar.loaded_q == lit_slot_q[2].sources);
    end
  end
endmodule
