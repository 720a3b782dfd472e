// One direction's slots, between a core that answers in any order and two ways out, memory and the
// errors, that each keep only the order of an ID. It may stop at any time.
module weft_formal_mmu_axi_slots
  import weft_mmu_pkg::*;
  import weft_mmu_axi_pkg::*;
#(
    parameter  int unsigned Bursts   = 3,
    localparam int unsigned SlotBits = $clog2(Bursts)
) (
    input logic                clk_i,
    input logic                valid_i,
    input logic                id_i,
    input logic                request_ready_i,
    input logic                decides_i,
    input logic [SlotBits-1:0] decided_i,
    input logic                faults_i,
    input logic                address_i,
    input logic                can_leave_i,
    input logic                can_fail_i,
    input logic                memory_ready_i,
    input logic                answers_i,
    input logic [SlotBits-1:0] answered_slot_i,
    input logic                mark_i,
    input logic                stops_i
);
  typedef logic [Bursts-1:0] slots_t;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  slots_t open_q, ids_q, decided_q, good_q, frames_q, left_q, failed_q, old_q, due;
  slots_t older_q[Bursts];  // the open slots of the same ID that came before
  logic [SlotBits-1:0] admitted, leaving;
  logic [1:0] waited_q;
  logic stopped_i, answered_q, sent_q, sent_id_q, sent_frame_q, decide_i, answered_i;
  logic leaves_o, fails_o, id_o, memory_valid_o, memory_id_o, marked_o;
  system_address_t memory_address_o;

  assign admitted = dut.admitted;
  assign leaving = dut.fetched_slot_q;
  assign decide_i = decides_i && 32'(decided_i) < Bursts && open_q[decided_i] &&
      !decided_q[decided_i];
  assign answered_i = answers_i && !answered_q && 32'(answered_slot_i) < Bursts &&
      left_q[answered_slot_i] && older_q[answered_slot_i] == '0;

  for (genvar slot = 0; slot < Bursts; slot++) begin : g_slot
    assign due[slot] = decided_q[slot] && !left_q[slot] && older_q[slot] == '0;
  end

  weft_mmu_axi_slots #(
      .Bursts (Bursts),
      .IdBits (1),
      .SpaBits(1)
  ) dut (
      .*,
      .ready_o(),
      .burst_i(burst_t'(0)),
      .request_valid_o(),
      .request_o(),
      .node_i(1'b0),
      .len_o(),
      .node_o(),
      .memory_shape_o(),
      .answered_id_i(ids_q[answered_slot_i]),
      .corrupt_o(),
      .busy_o()
  );

  weft_formal_stream #(2) u_addresses (
      .*,
      .valid_i(memory_valid_o),
      .ready_i(memory_ready_i),
      .data_i ({memory_id_o, memory_address_o[0]})
  );

  always_ff @(posedge clk_i) begin
    if (stops_i) stopped_i <= 1'b1;
    answered_q <= answered_i;
    {sent_q, sent_id_q, sent_frame_q} <= {leaves_o && !fails_o, ids_q[leaving], frames_q[leaving]};
    waited_q <= due != '0 && !dut.pick_valid && !dut.fetched_valid_q ? waited_q + 1'b1 : '0;
    if (mark_i) old_q <= old_q | good_q;
    if (dut.admit_q) begin
      open_q[admitted]  <= 1'b1;
      ids_q[admitted]   <= dut.id_q;
      older_q[admitted] <= open_q & (dut.id_q ? ids_q : ~ids_q);
    end
    if (decide_i) begin
      decided_q[decided_i] <= 1'b1;
      good_q[decided_i]    <= !faults_i && !stopped_i;
      frames_q[decided_i]  <= address_i;
    end
    if (leaves_o) {left_q[leaving], failed_q[leaving]} <= {1'b1, fails_o};
    for (int unsigned slot = 0; slot < Bursts; slot++) begin
      if (rst_i || (answered_i && answered_slot_i == SlotBits'(slot))) begin
        {open_q[slot], decided_q[slot], good_q[slot]} <= '0;
        {left_q[slot], failed_q[slot], old_q[slot]}   <= '0;
        for (int unsigned other = 0; other < Bursts; other++) older_q[other][slot] <= 1'b0;
      end
    end
    if (rst_i) {stopped_i, answered_q, sent_q, waited_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (dut.admit_q) takes_a_free_slot : assert (32'(admitted) < Bursts && !open_q[admitted]);
      if (leaves_o) begin
        leaves_once : assert (open_q[leaving] && !left_q[leaving] && id_o == ids_q[leaving]);
        only_with_its_translation : assert (fails_o == (!good_q[leaving] || stopped_i));
        keeps_its_ids_order :
        assert ((older_q[leaving] & ~(left_q & (fails_o ? failed_q : ~failed_q))) == '0);
      end
      if (sent_q) begin
        sends_its_address :
        assert (memory_valid_o && {memory_id_o, memory_address_o[0]} == {sent_id_q, sent_frame_q});
      end
      marked_until_answered : assert (old_q == '0 || marked_o);
      waits_only_for_its_id : assert (waited_q != '1);

      follows_two_to_memory : cover (leaves_o && !fails_o && $countones(older_q[leaving]) == 2);
      follows_an_error : cover (leaves_o && fails_o && older_q[leaving] != '0);
      fails_after_all : cover (leaves_o && fails_o && old_q[leaving]);
    end
  end

  // Lemmas, which make the assertions inductive.

  slots_t used, freed, undecided, faulted, gone, picked, fetched;
  // A slot that was answered is in use for a cycle more.
  slots_t earlier[Bursts], later[Bursts], same[Bursts];

  assign used = dut.u_order.used_o;
  assign freed = dut.u_order.answered_q;
  assign undecided = dut.u_order.undecided_q;
  assign faulted = dut.u_order.faulted_q;
  assign gone = dut.u_order.gone;
  assign picked = dut.u_order.picked_q;
  assign fetched = slots_t'(dut.fetched_valid_q) << leaving;

  always_comb begin
    if (!rst_i) begin
      knows_what_is_open : assert (open_q == (used & ~freed) && (freed & ~(used & gone)) == '0);
      frees_one :
      assert (freed == slots_t'(answered_q) << dut.u_order.answered_slot_q &&
              answered_q == (freed != '0) && answered_q == dut.u_order.answer_q);
      picks_one : assert (picked == slots_t'(dut.pick_valid) << dut.pick && 32'(dut.pick) < Bursts);
      waits_once_decided :
      assert (((picked | dut.u_order.waiting_q) & ~(open_q & ~undecided)) == '0);
      knows_what_left :
      assert (left_q == (open_q & gone & ~picked & ~fetched) &&
          (fetched & ~(open_q & gone & ~picked)) == '0);
      knows_what_is_good :
      assert (good_q == (open_q & ~undecided & ~faulted) && (good_q & ~decided_q) == '0 &&
              (decided_q & ~(open_q & ~undecided)) == '0 &&
              (stopped_i || decided_q == (open_q & ~undecided)));
      marks_the_old : assert ((old_q & ~(open_q & dut.u_order.marked_q)) == '0);
      if (dut.fetched_valid_q) begin
        fetches_its_slot :
        assert (fetched != '0 && id_o == ids_q[leaving] && dut.faulted_q == faulted[leaving] &&
                (faulted[leaving] || dut.fetched_address_q == frames_q[leaving]));
      end
    end
  end

  for (genvar slot = 0; slot < Bursts; slot++) begin : g_lemmas
    logic [SlotBits-1:0] previous;

    assign previous = dut.u_order.predecessors_q[slot];
    assign same[slot] = used & (ids_q[slot] ? ids_q : ~ids_q) & ~(slots_t'(1) << slot);
    assign earlier[slot] = open_q[slot] ? older_q[slot] | freed & same[slot] : '0;
    for (genvar other = 0; other < Bursts; other++) begin : g_other
      assign later[slot][other] = earlier[other][slot];
    end

    always_comb begin
      if (!rst_i && used[slot]) begin
        holds_its_burst :
        assert (dut.u_order.ids_q[slot] == ids_q[slot] &&
                (!good_q[slot] || dut.u_addresses.words[slot] == frames_q[slot]));
        is_in_a_line :
        assert ((earlier[slot] ^ later[slot]) == same[slot] && (earlier[slot] & later[slot]) ==
            '0 &&
                (!open_q[slot] || (older_q[slot] & ~open_q) == '0));
        knows_its_place :
        assert (dut.u_order.youngest_q[slot] == (later[slot] == '0) && dut.oldest[slot] ==
            (earlier[slot] == '0));
        if (earlier[slot] == '0) begin
          may_go_either_way : assert (dut.u_order.may_send_q[slot] && dut.u_order.may_fail_q[slot]);
        end else begin
          knows_its_predecessor :
          assert (32'(previous) < Bursts && earlier[slot] ==
              (earlier[previous] | slots_t'(1) << previous));
          may_go_its_predecessors_way :
          assert ((!dut.u_order.may_send_q[slot] || (gone[previous] && !faulted[previous])) &&
                  (!dut.u_order.may_fail_q[slot] || (gone[previous] && faulted[previous])));
        end
        if (gone[slot]) begin
          went_its_predecessors_way :
          assert ((earlier[slot] & ~(gone & (faulted[slot] ? faulted : ~faulted))) == '0 &&
                  (earlier[slot] & (picked | (left_q[slot] ? fetched : '0))) == '0);
        end
        if (left_q[slot]) begin
          failed_for_a_reason :
          assert (faulted[slot] ? failed_q[slot] : !failed_q[slot] || stopped_i);
        end
      end
    end
  end
endmodule
