// Steps one switch through its slots: dark for delta, then lit for the duration. Its queue holds
// the slots of the schedule that plays and of the one that waits. If it is Steered, a
// weft_ocs_steering says how long it is dark.
//
// Timing: remaining_o shows the switch two cycles late, as weft_ocs_circuits does.
// Contract: start_i comes only while it is not busy, with every slot of a schedule pushed, and
//   delta_i is then that schedule's.
module weft_ocs_sequencer
  import weft_ocs_pkg::*;
#(
    parameter int unsigned Slots      = 4,
    parameter int unsigned DemandBits = 8,
    parameter int unsigned Steered    = 0
) (
    input logic clk_i,
    input logic rst_i,
    input logic abort_i,
    input logic hold_i,
    input logic sound_i,  // circuits can be lit
    input logic opens_i,  // a steered dark spell ends with the next tick

    input logic                  push_i,
    input logic                  final_slot_i,
    input logic                  repeats_i,     // the permutation of the slot before it
    input logic [DemandBits-1:0] duration_i,
    input logic [DemandBits-1:0] delta_i,

    input logic start_i,
    input logic first_is_lit_i,  // every circuit of the first slot
    input logic [DemandBits-1:0] ticks_i,
    output logic busy_o,
    output spell_t spell_o,
    output logic reconfigured_o,  // in a lit spell's first cycle
    output logic [DemandBits-1:0] delta_o,  // of the schedule that plays
    output logic [DemandBits-1:0] remaining_o
);
  typedef struct packed {
    logic                  final_slot;
    logic                  repeats;
    logic [DemandBits-1:0] duration;
  } slot_t;

  localparam int unsigned PlaceBits = $clog2(2 * Slots);

  // Whether a slot is taken is known late, and a block RAM may lie too far away to be told.
  (* ram_style = Slots <= 64 ? "distributed" : "auto" *)
  logic [$bits(
slot_t
)-1:0] slots[2**PlaceBits];
  logic [PlaceBits:0] write_q, read_q;
  slot_t next_q;
  logic [DemandBits-1:0] remaining_q, remaining1_q;
  logic flush, queued, next_valid_q, has_dark_q, final_q, dark, steering, unchanged;
  logic between, moves, goes_on, lights, takes;

  assign flush = rst_i || abort_i;
  assign dark = busy_o && !spell_o.lit;
  assign steering = Steered != 0 && dark;
  // No slot of a started schedule is left to light.
  assign between = !busy_o || !goes_on;

  // What the next spell is does not wait for the comparison that says whether it begins now.
  assign moves = steering ? opens_i && ticks_i != '0
 : busy_o ? ticks_i >= remaining_q : start_i && next_valid_q;
  assign goes_on = !(spell_o.lit && final_q);
  assign unchanged = hold_i && sound_i && !dark && (busy_o ? next_q.repeats : first_is_lit_i);
  assign lights = goes_on && (dark || !has_dark_q || unchanged);
  assign queued = write_q != read_q;
  assign takes = !next_valid_q || (moves && lights);

  always_ff @(posedge clk_i) begin
    if (push_i) slots[PlaceBits'(write_q)] <= {final_slot_i, repeats_i, duration_i};
    if (takes) next_q <= slots[PlaceBits'(read_q)];
    if (between) {has_dark_q, delta_o} <= {Steered != 0 || delta_i != '0, delta_i};
    if (moves) final_q <= next_q.final_slot;
    remaining_q  <= !moves ? remaining_q - ticks_i : lights ? next_q.duration : delta_o;
    remaining1_q <= busy_o && !steering && !rst_i ? remaining_q : '0;
    remaining_o  <= rst_i ? '0 : remaining1_q;

    if (flush) begin
      {write_q, read_q, next_valid_q, busy_o, spell_o, reconfigured_o} <= '0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (takes) {next_valid_q, read_q} <= {queued, read_q + (PlaceBits + 1)'(queued)};
      if (moves) {busy_o, spell_o.lit} <= {goes_on, lights};
      spell_o.lighting  <= moves && lights;
      spell_o.darkening <= moves && goes_on && !lights;
      reconfigured_o    <= moves && lights && !unchanged;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && moves && goes_on) next_slot_is_there : assert (next_valid_q);
  end
`endif
endmodule
