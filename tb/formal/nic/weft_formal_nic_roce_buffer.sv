// weft_nic_roce's buffer, with two frames stored at a time, which leave or are dropped in any order:
// the stream keeps the handshake, each frame leaves whole and without a gap, and no cell is lost.
module weft_formal_nic_roce_buffer
  import weft_nic_roce_pkg::*;
(
    input logic clk_i,
    input logic pick_i,
    input logic in_valid_i,
    input logic in_last_i,
    input logic exits_i,
    input logic exit_slot_i,
    input logic drops_i,
    input logic out_ready_i
);
  localparam int unsigned Cells = 3;

  // A beat says whose it is, and which.
  typedef struct packed {
    logic       slot;
    logic [2:0] number;
  } word_t;

  typedef struct packed {
    logic [1:0] age;
    logic [1:0] first_cell;
    logic [2:0] last_beat;
    logic       too_long;
  } frame_t;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  frame_t [1:0] frames_q;
  frame_t chosen;
  logic in_ready_o, in_beat_i, too_long_o, exit_valid_i, exit_ready_o, out_valid_o, out_last_o;
  logic in_slot_q, out_slot_q, storing_q, was_full_q;
  logic [1:0] first_cell_o;
  logic [2:0] free_o, in_number_q, out_number_q, held;
  logic [3:0] out_user_o, quiet_q;
  beat_t last_beat_o;
  exit_t exit_i;
  word_t out_data_o;

  assign chosen = frames_q[exit_slot_i];
  assign in_beat_i = in_valid_i && in_ready_o && frames_q[in_slot_q].age == 0;
  assign exit_valid_i = exits_i && chosen.age == 2;
  assign exit_i = '{
          dropped: drops_i || chosen.too_long,
          paced: exit_slot_i,
          rank: '0,
          last_beat: beat_t'(chosen.last_beat)
      };

  weft_nic_roce_buffer #(
      .Cells(Cells),
      .Width($bits(word_t))
  ) dut (
      .*,
      .in_data_i  ({in_slot_q, in_number_q}),
      .exit_cell_i(chosen.first_cell)
  );
  weft_formal_stream #(9) u_stream (
      .*,
      .valid_i(out_valid_o),
      .ready_i(out_ready_i),
      .data_i ({out_data_o, out_last_o, out_user_o})
  );
  weft_formal_order #(
      .Width($bits(word_t)),
      .Most (4)
  ) u_order (
      .*,
      .enters_i(exit_valid_i && exit_ready_o && !exit_i.dropped),
      .entering_i({exit_slot_i, chosen.last_beat}),
      .leaves_i(out_valid_o && out_ready_i && out_last_o),
      .leaving_i(out_data_o),
      .held_o(held),
      .following_o(),
      .ahead_o(),
      .word_o()
  );

  always_ff @(posedge clk_i) begin
    for (int slot = 0; slot < 2; slot++) begin
      if (frames_q[slot].age == 1) frames_q[slot].age <= 2;
    end
    if (exit_valid_i && exit_ready_o) frames_q[exit_slot_i].age <= 0;
    if (in_beat_i) begin
      storing_q   <= !in_last_i;
      in_number_q <= in_last_i ? '0 : in_number_q + 1'b1;
      in_slot_q   <= in_slot_q ^ in_last_i;
      if (in_last_i) frames_q[in_slot_q] <= {2'd1, first_cell_o, 3'(last_beat_o), too_long_o};
    end
    if (out_valid_o && out_ready_i) begin
      out_number_q <= out_last_o ? '0 : out_number_q + 1'b1;
      out_slot_q   <= out_data_o.slot;
    end
    if (storing_q || frames_q[0].age != 0 || frames_q[1].age != 0 || held != 0) quiet_q <= '0;
    else if (quiet_q != '1) quiet_q <= quiet_q + 1'b1;
    if (free_o == 0) was_full_q <= 1'b1;
    if (rst_i)
      {frames_q, storing_q, in_slot_q, in_number_q, out_number_q, quiet_q, was_full_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (out_valid_o) begin
        beats_are_in_order : assert (out_data_o.number == out_number_q);
        beats_are_of_one_frame : assert (out_data_o.slot == out_user_o[3]);
      end
      if (out_number_q != 0)
        leaves_without_a_gap : assert (out_valid_o && out_data_o.slot == out_slot_q);
      if (quiet_q >= 12) loses_no_cell : assert (free_o == Cells);
      fills_and_empties : cover (was_full_q && free_o == Cells);
      sends_two_cells : cover (out_valid_o && out_number_q == 4);
    end
  end
endmodule
