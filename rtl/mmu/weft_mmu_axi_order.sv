// The state of one direction's slots: which are free, which may leave, and which was answered.
//
// A slot goes one of two ways: to memory, or as an error. Each way keeps the order of an ID. So a
// slot may follow its predecessor, the previous burst of its ID, at once if both go the same way,
// and otherwise when that has been answered.
//
// Timing: a pick stays until it is fetched, and the next comes 2 cycles later or more.
// Contract: admit only a cycle after room_o, with the id_i of that cycle, and never in two cycles
//   in a row. Nor do answers come in two cycles in a row.
module weft_mmu_axi_order #(
    parameter  int unsigned Bursts   = 4,
    parameter  int unsigned IdBits   = 4,
    localparam int unsigned SlotBits = weft_pkg::index_bits(Bursts)
) (
    input logic clk_i,
    input logic rst_i,

    output logic [  Bursts-1:0] used_o,
    output logic                room_o,
    input  logic [  IdBits-1:0] id_i,
    input  logic                admit_i,
    output logic [SlotBits-1:0] admitted_o,

    input logic                decide_i,
    input logic [SlotBits-1:0] decided_i,
    input logic                faults_i,
    input logic                stopped_i,  // every slot that is not yet decided faults

    output logic                pick_valid_o,
    output logic [SlotBits-1:0] pick_o,
    output logic [  IdBits-1:0] pick_id_o,
    output logic                pick_faulted_o,
    input  logic                fetch_i,

    output logic [Bursts-1:0] oldest_o,      // of their ID
    input  logic              answered_i,
    input  logic [IdBits-1:0] answered_id_i,

    input  logic mark_i,
    output logic marked_o
);
  typedef logic [Bursts-1:0] slots_t;
  typedef logic [SlotBits-1:0] slot_t;

  logic [Bursts-1:0][IdBits-1:0] ids_q;
  slot_t [Bursts-1:0] predecessors_q;
  slots_t youngest_q, undecided_q, faulted_q, waiting_q, may_send_q, may_fail_q, marked_q;
  slots_t lowest_free, free_q, same_id, same_id_q, decides, candidates, chosen, picked_q;
  slots_t answered, answered_q, ahead, gone;
  slot_t lowest_free_slot, predecessor, answered_slot, answered_slot_q;
  logic choose, answer_q;

  weft_lowest #(
      .Width(Bursts)
  ) u_free (
      .bits_i   (~used_o),
      .one_hot_o(lowest_free),
      .index_o  (lowest_free_slot)
  );

  weft_encoder #(
      .Width(Bursts)
  ) u_predecessor (
      .one_hot_i(same_id_q),
      .index_o  (predecessor)
  );

  weft_encoder #(
      .Width(Bursts)
  ) u_answered (
      .one_hot_i(answered),
      .index_o  (answered_slot)
  );

  weft_round_robin #(
      .Width(Bursts)
  ) u_turns (
      .clk_i,
      .rst_i,
      .candidates_i(candidates),
      .choose_i    (choose),
      .chosen_o    (chosen),
      .last_o      (pick_o)
  );

  for (genvar slot = 0; slot < Bursts; slot++) begin : g_slot
    logic predecessor_leaves, predecessor_answered;

    assign same_id[slot] = used_o[slot] && youngest_q[slot] && ids_q[slot] == id_i;
    assign answered[slot] = used_o[slot] && oldest_o[slot] && ids_q[slot] == answered_id_i;
    assign decides[slot] = used_o[slot] && undecided_q[slot] &&
        (stopped_i || (decide_i && decided_i == slot_t'(slot)));
    assign predecessor_leaves = pick_valid_o && predecessors_q[slot] == pick_o;
    assign predecessor_answered = answer_q && predecessors_q[slot] == answered_slot_q;

    // A free slot keeps taking what the next burst would need, so admit_i has little to drive.
    always_ff @(posedge clk_i) begin
      if (!used_o[slot]) begin
        ids_q[slot]          <= id_i;
        predecessors_q[slot] <= predecessor;
        oldest_o[slot]       <= ahead == '0;
        may_send_q[slot]     <= (ahead & ~(gone & ~faulted_q)) == '0;
        may_fail_q[slot]     <= (ahead & ~(gone & faulted_q)) == '0;
      end else begin
        if (predecessor_answered) oldest_o[slot] <= 1'b1;
        if (predecessor_answered || (predecessor_leaves && !pick_faulted_o)) begin
          may_send_q[slot] <= 1'b1;
        end
        if (predecessor_answered || (predecessor_leaves && pick_faulted_o)) begin
          may_fail_q[slot] <= 1'b1;
        end
      end
      if (undecided_q[slot]) faulted_q[slot] <= faults_i || stopped_i;
    end
  end

  // The predecessor of the burst that is being admitted, and the slots that have left.
  assign ahead          = same_id_q & used_o & ~answered_q;
  assign gone           = picked_q | ~(undecided_q | waiting_q);
  assign candidates     = waiting_q & (faulted_q & may_fail_q | ~faulted_q & may_send_q);
  assign choose         = !pick_valid_o && candidates != '0;
  assign pick_id_o      = ids_q[pick_o];
  assign pick_faulted_o = (picked_q & faulted_q) != '0;
  assign room_o         = used_o != '1;
  assign marked_o       = marked_q != '0;

  always_ff @(posedge clk_i) begin
    free_q          <= lowest_free;
    admitted_o      <= lowest_free_slot;
    same_id_q       <= same_id;
    answered_slot_q <= answered_slot;
    youngest_q      <= ~used_o | youngest_q & ~(admit_i ? same_id_q : '0);
    undecided_q     <= ~used_o | undecided_q & ~decides;

    if (rst_i) begin
      {used_o, waiting_q, picked_q, answered_q, marked_q, pick_valid_o, answer_q} <= '0;
    end else begin
      used_o       <= used_o & ~answered_q | (admit_i ? free_q : '0);
      waiting_q    <= waiting_q & ~picked_q | decides;
      picked_q     <= pick_valid_o && !fetch_i ? picked_q : chosen;
      pick_valid_o <= choose || (pick_valid_o && !fetch_i);
      answer_q     <= answered_i;
      answered_q   <= answered_i ? answered : '0;
      marked_q     <= used_o & (marked_q | (mark_i ? ~undecided_q & ~faulted_q : '0));
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && answered_i) answers_a_burst_that_left : assert ((answered & gone) != '0);
  end
`endif
endmodule
