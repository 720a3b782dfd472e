// Offers the slots switch by switch, and then the closing beat.
//
// Timing: a beat is fetched in 4 cycles. The table answers in the second and the third, and the
//   permutation is beside the beat when it is offered. Both hold for two cycles after the transfer.
//   push_o, in the first, hands them to the sequencers.
module weft_ocs_emitter #(
    parameter  int unsigned Ports        = 4,
    parameter  int unsigned Switches     = 2,
    parameter  int unsigned Slots        = 4,
    parameter  int unsigned DemandBits   = 8,
    localparam int unsigned IndexBits    = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits   = weft_pkg::index_bits(Switches),
    localparam int unsigned PositionBits = weft_pkg::index_bits(Slots),
    localparam int unsigned CountBits    = $clog2(Slots + 1)
) (
    input logic clk_i,
    input logic rst_i,
    input logic start_i,
    output logic done_o,
    input logic refused_i,
    input logic abort_i,
    input logic play_i,  // this schedule is to be played
    input logic waiting_i,

    output logic [  SwitchBits-1:0] shown_switch_o,
    output logic [PositionBits-1:0] shown_position_o,
    input  logic [   CountBits-1:0] slots_i,
    input  logic [  DemandBits-1:0] duration_i,
    input logic [IndexBits-1:0] index_i,  // of the permutation
    output logic fetched_o,  // the permutation is to be taken

    output logic                  valid_o,
    input  logic                  ready_i,
    output logic                  last_o,
    output logic [SwitchBits-1:0] switch_o,
    output logic [DemandBits-1:0] duration_o,

    output logic push_o,
    output logic repeats_o,    // the permutation of the slot before it
    output logic final_slot_o  // of its switch
);
  logic [IndexBits-1:0] index_q;
  logic [3:0] fetch_q;
  logic staying_q, leaves, taken, past_switches_q;

  assign leaves = staying_q && !(play_i && waiting_i);
  assign taken = valid_o && ready_i;
  assign done_o = taken && last_o;
  assign fetched_o = fetch_q[3];

  always_ff @(posedge clk_i) begin
    // Switches are used in order, so the first without a slot ends the schedule.
    if (fetch_q[1]) begin
      last_o       <= past_switches_q || slots_i == '0;
      final_slot_o <= CountBits'(shown_position_o) + 1'b1 == slots_i;
    end
    if (fetch_q[2]) {switch_o, duration_o} <= last_o ? '0 : {shown_switch_o, duration_i};
    if (fetch_q[2]) {repeats_o, index_q} <= {index_i == index_q, index_i};

    if (staying_q) begin
      past_switches_q <= refused_i;
      {shown_switch_o, shown_position_o} <= '0;
    end else if (taken && final_slot_o) begin
      past_switches_q  <= 32'(shown_switch_o) == Switches - 1;
      shown_switch_o   <= shown_switch_o + 1'b1;
      shown_position_o <= '0;
    end else if (taken) begin
      shown_position_o <= shown_position_o + 1'b1;
    end

    if (rst_i) begin
      {staying_q, fetch_q, valid_o, push_o} <= '0;
      {last_o, switch_o, duration_o} <= '0;
    end else begin
      staying_q <= start_i || (staying_q && !leaves);
      fetch_q   <= {fetch_q[2:0], leaves || (taken && !last_o)};
      valid_o   <= fetch_q[3] || (valid_o && !ready_i);
      push_o    <= taken && !last_o && play_i && !abort_i;
    end
  end
endmodule
