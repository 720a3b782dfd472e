// Turns the beats of table reads at level 0 into writes of the line TLB, and empties it for a sweep.
//
// Timing: beat_i and its inputs come in the cycle after the beat's transfer, and write_o 3 cycles
//   later. A place that is swept in cycle n is write_o in n+2.
module weft_mmu_line_filler
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Walkers    = 2,
    parameter  int unsigned LinePages  = 8,
    parameter  int unsigned SpaBits    = 56,
    localparam int unsigned WalkerBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,

    input logic                      beat_i,
    input logic     [WalkerBits-1:0] walker_i,
    input logic     [          63:0] entry_i,
    input logic                      error_i,
    input logic                      last_i,
    input context_t                  context_i,  // a cycle after the others
    input page_t                     page_i,     // likewise

    input logic       sweep_i,
    input logic [9:0] sweep_place_i,

    output logic [2**WalkerBits-1:0] open_o,  // more beats will come
    output line_write_t write_o
);
  logic [2**WalkerBits-1:0][2:0] next_beats_q;
  logic [2:0] beat, beat_q;
  logic good_q, unused_pointer;
  status_e status;
  size_e   size;
  target_t target, target_q;
  page_t page;
  line_write_t write_q;

  weft_mmu_entry_decoder #(SpaBits) u_decoder (
      .entry_i,
      .bus_error_i(error_i),
      .level_i    ('0),
      .pointer_o  (unused_pointer),
      .status_o   (status),
      .size_o     (size),
      .target_o   (target)
  );

  assign beat = open_o[walker_i] ? next_beats_q[walker_i] : '0;
  assign page = {page_i[44:3], page_i[2:0] + beat_q};

  always_ff @(posedge clk_i) begin
    good_q <= !rst_i && beat_i && status == StatusOk && size == Size4KiB;
    if (beat_i) begin
      open_o[walker_i]       <= !last_i;
      next_beats_q[walker_i] <= beat + 1'b1;
      beat_q                 <= beat;
      target_q               <= target;
    end
    if (rst_i) open_o <= '0;

    write_q <= '{
        valid: good_q || sweep_i,
        place: sweep_i ? sweep_place_i : line_place(page, LinePages),
        in_use: !sweep_i,
        context_id: context_i,
        page: page,
        target: target_q
    };
    write_o <= write_q;
  end
endmodule
