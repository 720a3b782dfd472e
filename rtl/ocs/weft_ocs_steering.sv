// Takes one optical switch through a dark spell: guard, offer, settle and lock. It also watches the
// lock while circuits are lit, and says whether the switch has a given circuit.
//
// Timing: held_o answers source_i and destination_i two cycles later. The two reports are a cycle late.
module weft_ocs_steering #(
    parameter  int unsigned Ports       = 4,
    parameter  int unsigned DemandBits  = 8,
    parameter  int unsigned GuardBits   = 16,
    parameter  int unsigned TimeoutBits = 32,                          // at least the other two
    localparam int unsigned IndexBits   = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic abort_i,
    input logic [DemandBits-1:0] ticks_i,
    input logic [GuardBits-1:0] guard_i,
    input logic [TimeoutBits-1:0] timeout_i,

    // The player.
    input logic darkening_i,
    input logic [DemandBits-1:0] delta_i,
    input logic [Ports-1:0] coming_i,
    input logic [Ports-1:0][IndexBits-1:0] coming_destinations_i,
    input logic [Ports-1:0] grant_i,
    input logic [Ports-1:0][IndexBits-1:0] destinations_i,
    output logic sound_o,
    output logic opens_o,

    // The switch.
    output logic valid_o,
    input logic ready_i,
    output logic [Ports-1:0][IndexBits-1:0] permutation_o,
    output logic [Ports-1:0] change_o,
    input logic locked_i,
    output logic timed_out_o,
    output logic lost_lock_o,

    input logic [IndexBits-1:0] source_i,
    input logic [IndexBits-1:0] destination_i,
    output logic held_o
);
  // Rest also stands for the first cycle of the step that withdraws.
  typedef enum logic [2:0] {
    Rest,
    Withdraw,
    Guard,
    Queue,
    Offer,
    Settle,
    Lock,
    Light
  } step_e;

  step_e step_q;
  logic [TimeoutBits-1:0] next_limit;
  logic [TimeoutBits:0] left_q;
  logic [Ports-1:0] staying_q;
  logic withdrawn_q, dark, moving, expired, ends, times_out, offers, loses_lock, unlocked_q;

  assign dark = darkening_i || step_q != Rest;
  assign moving = step_q inside {Settle, Lock};
  assign expired = left_q[TimeoutBits];
  assign times_out = step_q inside {Queue, Offer, Lock} && expired && !ends;
  assign offers = step_q == Queue && !valid_o && !abort_i;
  assign loses_lock = sound_o && !moving && !locked_i;
  assign opens_o = step_q == Light;
  assign next_limit = step_q == Withdraw ? TimeoutBits'(guard_i) : step_q == Offer ? TimeoutBits'(delta_i) : timeout_i;

  always_comb begin
    case (step_q)
      Rest: ends = darkening_i;
      Withdraw: ends = 1'b1;
      Guard, Settle: ends = expired;
      Queue: ends = !valid_o;
      Offer: ends = ready_i;
      Lock: ends = locked_i && unlocked_q;
      default: ends = ticks_i != '0;
    endcase
  end

  always_ff @(posedge clk_i) begin
    left_q <= ends ? {1'b0, next_limit} : left_q - (TimeoutBits + 1)'(ticks_i);
    unlocked_q <= moving && (unlocked_q || !locked_i);

    // A grant that falls later has not had the whole guard time.
    withdrawn_q <= step_q == Withdraw;
    if (withdrawn_q) staying_q <= grant_i;

    if (rst_i || abort_i) step_q <= Rest;
    else if (times_out) step_q <= Light;
    else if (ends) step_q <= step_e'(step_q + 1'b1);

    if (rst_i || times_out || loses_lock || (abort_i && dark)) sound_o <= 1'b0;
    else if (step_q == Lock && ends) sound_o <= 1'b1;

    if (rst_i) begin
      {valid_o, permutation_o, change_o, timed_out_o, lost_lock_o} <= '0;
    end else begin
      valid_o <= offers || (valid_o && !ready_i);
      timed_out_o <= times_out && !abort_i;
      lost_lock_o <= loses_lock;
      if (offers) begin
        change_o <= ~staying_q;
        for (int unsigned port = 0; port < Ports; port++) begin
          permutation_o[port] <= coming_i[port] ? coming_destinations_i[port] : IndexBits'(port);
        end
      end
    end
  end

  // The circuits that the grants show, or that the dark spell which they show is for.
  logic [2:1] dark_q;
  logic [IndexBits-1:0] found_q, sought_q;
  logic has_circuit_q;

  always_ff @(posedge clk_i) begin
    dark_q <= {dark_q[1], dark};
    has_circuit_q <= dark_q[2] ? coming_i[source_i] : grant_i[source_i];
    found_q <= dark_q[2] ? coming_destinations_i[source_i] : destinations_i[source_i];
    sought_q <= destination_i;
    held_o <= has_circuit_q && found_q == sought_q;
  end
endmodule
