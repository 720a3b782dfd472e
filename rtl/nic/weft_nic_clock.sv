// Extends time_i to 48 bits, makes the levels' ticks, and says when the next one that matters is due.
//
// Timing: in cycle n, now_o is T(n-2) and past_o is T(n-4).
module weft_nic_clock
  import weft_nic_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic    [31:0] time_i,
    output time_t          now_o,
    output time_t          past_o,
    output levels_t        ticks_o,
    input  levels_t        watched_i,
    output logic    [31:0] wake_time_o
);
  // Often enough for every wrap to be seen.
  localparam int unsigned LongestSleepBits = 30;

  logic [31:0] time_q, changed;
  logic  wrapped_q;
  time_t between_q;
  logic [LongestSleepBits-1:0] within_slot, within_slot_q;

  assign changed = time_q ^ now_o[31:0];

  for (genvar position = 0; position < LongestSleepBits; position++) begin : g_slot
    // The levels whose slots are too short to have this bit.
    localparam levels_t Finer = levels_t'((2 ** (position + 1) - 1) >> FirstSlotBits);
    assign within_slot[position] = (watched_i & Finer) == '0;
  end

  always_ff @(posedge clk_i) begin
    time_q <= rst_i ? '0 : time_i;
    wrapped_q <= !rst_i && time_i < time_q;
    now_o[31:0] <= rst_i ? '0 : time_q;
    if (rst_i) now_o[47:32] <= '0;
    else if (wrapped_q) now_o[47:32] <= now_o[47:32] + 1'b1;
    between_q <= now_o;
    past_o <= between_q;

    for (int unsigned level = 0; level < Levels; level++) begin
      ticks_o[level] <= wrapped_q || (changed >> (FirstSlotBits + level)) != '0;
    end

    within_slot_q <= within_slot;
    wake_time_o   <= (past_o[31:0] | 32'(within_slot_q)) + 1'b1;
  end
endmodule
