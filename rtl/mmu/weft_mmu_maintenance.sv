// Clears the RAMs after reset, and then carries out one maintain command at a time: wait for the
// shared part to empty, sweep the L2 and the lines, send a fence, and wait for the stations to flush.
//
// Contract: start only while open_o and not busy_o.
module weft_mmu_maintenance
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Sets    = 4,
    parameter int unsigned LinePages = 0,
    localparam int unsigned SetBits = weft_pkg::index_bits(Sets)
) (
    input logic clk_i,
    input logic rst_i,

    output logic    open_o,          // the RAMs are clear
    output logic    clear_source_o,
    output source_t source_o,

    input  logic         start_i,
    input  maintenance_t command_i,
    output maintenance_t command_o,
    output logic         busy_o,

    output logic               holds_grants_o,
    input  logic               unloaded_i,
    output logic               sweep_o,
    output logic [SetBits-1:0] sweep_set_o,
    output logic               sweep_lines_o,
    output logic [        9:0] sweep_place_o,
    output logic               fence_o,
    output logic               arriving_o,
    input  logic               fence_on_bus_i,
    input  logic               flushing_i
);
  localparam int unsigned Sources = 2 ** $bits(source_t);
  localparam int unsigned ClearCycles = weft_pkg::larger(Sources, Sets) + 8;
  // From a sweep's first set until its last has left the lookup pipeline.
  localparam int unsigned SweepCycles = weft_pkg::larger(Sets, LinePages) + 4;
  localparam int unsigned LastPlace = weft_pkg::larger(LinePages, 1) - 1;
  typedef logic [$clog2(ClearCycles)-1:0] count_t;

  typedef enum logic [2:0] {
    Clearing,
    Ready,
    Emptying,
    Sweeping,
    Fencing,
    Arriving,
    Flushing
  } state_e;

  state_e state_d, state_q;
  count_t count_q;
  logic cleared, begins_sweep, flushed;
  logic [1:0] fence_sent_q;  // the fence acts in the stations while bit 1 is set

  assign cleared = count_q == count_t'(ClearCycles - 1);
  assign begins_sweep = state_q == Emptying && unloaded_i;
  assign flushed = state_q == Flushing && !flushing_i;

  always_comb begin
    state_d = state_q;
    case (state_q)
      Clearing: if (cleared) state_d = Ready;
      Ready:    if (start_i) state_d = Emptying;
      Emptying: if (unloaded_i) state_d = Sweeping;
      Sweeping: if (count_q == count_t'(SweepCycles - 1)) state_d = Fencing;
      Fencing:  state_d = Arriving;
      Arriving: if (fence_sent_q[1]) state_d = Flushing;
      default:  if (flushed) state_d = Ready;
    endcase
  end

  assign clear_source_o = !open_o && count_q < count_t'(Sources);
  assign source_o       = source_t'(count_q);
  assign sweep_set_o    = SetBits'(count_q);
  assign sweep_place_o  = 10'(count_q);
  assign arriving_o     = state_q == Arriving;
  assign fence_o        = state_q == Fencing;

  always_ff @(posedge clk_i) begin
    if (state_q == Ready) command_o <= command_i;
    if (rst_i) begin
      command_o.scope.size <= SizeEverything;
      state_q              <= Clearing;
      count_q              <= '0;
      fence_sent_q         <= '0;
      open_o               <= 1'b0;
      busy_o               <= 1'b0;
      holds_grants_o       <= 1'b0;
      sweep_o              <= 1'b1;
      sweep_lines_o        <= 1'b1;
    end else begin
      state_q      <= state_d;
      count_q      <= state_q == Clearing || state_q == Sweeping ? count_q + 1'b1 : '0;
      fence_sent_q <= {fence_sent_q[0], fence_on_bus_i};
      if (state_q == Clearing) open_o <= cleared;
      busy_o <= start_i || (busy_o && !flushed);
      holds_grants_o <= start_i || (holds_grants_o && !fence_o);
      sweep_o <= sweep_o ? count_q != count_t'(Sets - 1) : begins_sweep;
      sweep_lines_o <= sweep_lines_o ? count_q != count_t'(LastPlace) : begins_sweep;
    end
  end
endmodule
