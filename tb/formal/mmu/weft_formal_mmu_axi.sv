// One direction of a station of weft_mmu_axi, between a manager and a memory that do anything, and
// a core that answers in any order, with any status.
//
// The solver picks one burst. It alone has a colour, in its address, its data and memory's answer.
// The lowest bit of a frame says that the translation is older than the invalidation.
module weft_formal_mmu_axi
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Write  = 1,
    parameter int unsigned Bursts = 2
) (
    input logic clk_i,
    input logic open_i,
    input logic pick_i,

    input logic offer_i,
    input logic id_i,
    input logic len_i,
    input logic lock_i,
    input logic beat_i,
    input logic beat_last_i,
    input logic take_reply_i,

    input logic take_address_i,
    input logic take_beat_i,
    input logic reply_i,
    input logic reply_id_i,
    input logic reply_last_i,

    input logic                      request_ready_i,
    input logic                      respond_i,
    input logic [$clog2(Bursts)-1:0] respond_slot_i,
    input logic                      faults_i,
    input logic                      old_i,
    input logic                      maps_i,
    input logic                      marks_i,
    input logic                      last_mark_i
);
  localparam logic [1:0] Okay = 2'b00, Coloured = 2'b01, SlvErr = 2'b10;
  typedef logic [2:0] count_t;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  // For reads, then for writes.
  logic [1:0] in_ready, out_valid, out_id, memory_ready, answer_valid, answer_id;
  logic [1:0][55:0] out_address;
  logic [1:0][7:0] out_len;
  logic [1:0][1:0] answer_code;
  logic [15:0] wdata;
  logic wready, wvalid, wlast, rlast, request_valid, response_ready, using_old, holding;
  request_t  request;
  response_t response;

  // The picked burst, and how many are ahead of it: at the manager, in memory, on either W channel.
  logic picked_q, id_q, len_q, illegal_q, collected_q, decided_q, faulted_q, old_q, sent_q;
  logic drained_q, replied_q, answered_q, collect_beat_q, drain_beat_q, reply_beat_q, answer_beat_q;
  count_t open_q[2], in_memory_q[2], ahead_q, memory_ahead_q, owed_q, drain_ahead_q;
  // The writes that wait for data, oldest first, as {colour, len}.
  logic [2:0][1:0] collecting_q;
  logic [1:0] collecting_count_q;
  logic [Bursts-1:0] asked_q, asked_colour_q, asked_illegal_q;
  logic fenced_q, done_q, stalled_q;

  logic colour, accepts, stores, stores_last, asks, responds, offers, sends, coloured_out;
  logic
      replies,
      replies_to_it,
      reply_last,
      reply_ends,
      answer_last,
      answer_ends,
      answers_it,
      drains_it;

  assign colour = pick_i && !picked_q;
  assign accepts = offer_i && in_ready[Write];
  assign stores = beat_i && wready;
  assign stores_last = collect_beat_q == collecting_q[0][0];
  assign asks = request_valid && request_ready_i;
  assign responds = respond_i && 32'(respond_slot_i) < Bursts && asked_q[respond_slot_i];
  assign offers = out_valid[Write] && !stalled_q;
  assign sends = out_valid[Write] && take_address_i;
  assign coloured_out = out_address[Write][3];
  assign drains_it = sent_q && !drained_q && drain_ahead_q == 0;
  assign replies = reply_i && in_memory_q[reply_id_i] != 0;
  assign replies_to_it = sent_q && !replied_q && reply_id_i == id_q && memory_ahead_q == 0;
  assign reply_last = Write != 0 || (replies_to_it ? reply_beat_q == len_q : reply_last_i);
  assign reply_ends = replies && memory_ready[Write] && reply_last;
  assign answer_last = Write != 0 || rlast;
  assign answer_ends = answer_valid[Write] && take_reply_i && answer_last;
  assign answers_it = picked_q && !answered_q && answer_id[Write] == id_q && ahead_q == 0;

  always_comb begin
    response = '0;
    response.tag = 11'({respond_slot_i, Write != 0});
    response.address[12] = old_i && !fenced_q;
    response.address[3] = asked_colour_q[respond_slot_i];
    if (faults_i || asked_illegal_q[respond_slot_i]) response.status = StatusPageFault;
  end

  weft_mmu_axi_station #(
      .DataBits(16),
      .IdBits(1),
      .Bursts(Bursts),
      .BufferBeats(4),
      .FaultLimit(0),
      .SpaBits(13)
  ) dut (
      .clk_i,
      .rst_i,
      .s_axi_awvalid_i(offer_i && Write != 0),
      .s_axi_awready_o(in_ready[1]),
      .s_axi_awid_i(id_i),
      .s_axi_awaddr_i(57'({colour, 3'b000})),
      .s_axi_awlen_i(8'(len_i)),
      .s_axi_awsize_i(3'd1),
      .s_axi_awburst_i(2'b01),
      .s_axi_awlock_i(lock_i),
      .s_axi_awuser_i(10'd0),
      .s_axi_wvalid_i(beat_i),
      .s_axi_wready_o(wready),
      .s_axi_wdata_i(16'({collecting_q[0][1], collect_beat_q})),
      .s_axi_wstrb_i(2'b11),
      .s_axi_wlast_i(beat_last_i),
      .s_axi_bvalid_o(answer_valid[1]),
      .s_axi_bready_i(take_reply_i),
      .s_axi_bid_o(answer_id[1]),
      .s_axi_bresp_o(answer_code[1]),
      .s_axi_arvalid_i(offer_i && Write == 0),
      .s_axi_arready_o(in_ready[0]),
      .s_axi_arid_i(id_i),
      .s_axi_araddr_i(57'({colour, 3'b000})),
      .s_axi_arlen_i(8'(len_i)),
      .s_axi_arsize_i(3'd1),
      .s_axi_arburst_i(2'b01),
      .s_axi_arlock_i(lock_i),
      .s_axi_aruser_i(10'd0),
      .s_axi_rvalid_o(answer_valid[0]),
      .s_axi_rready_i(take_reply_i),
      .s_axi_rid_o(answer_id[0]),
      .s_axi_rdata_o(),
      .s_axi_rresp_o(answer_code[0]),
      .s_axi_rlast_o(rlast),
      .m_axi_awvalid_o(out_valid[1]),
      .m_axi_awready_i(take_address_i),
      .m_axi_awid_o(out_id[1]),
      .m_axi_awaddr_o(out_address[1]),
      .m_axi_awlen_o(out_len[1]),
      .m_axi_awsize_o(),
      .m_axi_awburst_o(),
      .m_axi_awprot_o(),
      .m_axi_wvalid_o(wvalid),
      .m_axi_wready_i(take_beat_i),
      .m_axi_wdata_o(wdata),
      .m_axi_wstrb_o(),
      .m_axi_wlast_o(wlast),
      .m_axi_bvalid_i(replies && Write != 0),
      .m_axi_bready_o(memory_ready[1]),
      .m_axi_bid_i(reply_id_i),
      .m_axi_bresp_i(replies_to_it ? Coloured : Okay),
      .m_axi_arvalid_o(out_valid[0]),
      .m_axi_arready_i(take_address_i),
      .m_axi_arid_o(out_id[0]),
      .m_axi_araddr_o(out_address[0]),
      .m_axi_arlen_o(out_len[0]),
      .m_axi_arsize_o(),
      .m_axi_arburst_o(),
      .m_axi_arprot_o(),
      .m_axi_rvalid_i(replies && Write == 0),
      .m_axi_rready_o(memory_ready[0]),
      .m_axi_rid_i(reply_id_i),
      .m_axi_rdata_i(16'd0),
      .m_axi_rresp_i(replies_to_it ? Coloured : Okay),
      .m_axi_rlast_i(reply_last),
      .request_valid_o(request_valid),
      .request_ready_i,
      .request_o(request),
      .response_valid_i(responds),
      .response_ready_o(response_ready),
      .response_i(response),
      .open_to_reads_i(open_i),
      .open_to_writes_i(open_i),
      .awaits_data_o(),
      .source_write_i({maps_i, ($bits(source_write_t) - 1)'(0)}),
      .marking_i(marks_i),
      .using_old_o(using_old),
      .broken_i(1'b0),
      .corrupt_o(),
      .holding_o(holding)
  );

  weft_formal_stream #(4) u_addresses (
      .*,
      .valid_i(out_valid[Write]),
      .ready_i(take_address_i),
      .data_i ({out_id[Write], out_address[Write][12], coloured_out, out_len[Write][0]})
  );
  weft_formal_stream #(3) u_beats (
      .*,
      .valid_i(wvalid),
      .ready_i(take_beat_i),
      .data_i ({wdata[1:0], wlast})
  );
  weft_formal_stream #(4) u_answers (
      .*,
      .valid_i(answer_valid[Write]),
      .ready_i(take_reply_i),
      .data_i ({answer_id[Write], answer_code[Write], answer_last})
  );

  always_ff @(posedge clk_i) begin
    for (int unsigned id = 0; id < 2; id++) begin
      open_q[id] <= open_q[id] + count_t'(accepts && id_i == 1'(id)) -
          count_t'(answer_ends && answer_id[Write] == 1'(id));
      in_memory_q[id] <= in_memory_q[id] + count_t'(sends && out_id[Write] == 1'(id)) -
          count_t'(reply_ends && reply_id_i == 1'(id));
    end

    // The manager.
    if (accepts && colour) begin
      {picked_q, id_q, len_q, illegal_q} <= {1'b1, id_i, len_i, lock_i};
      ahead_q <= open_q[id_i] - count_t'(answer_ends && answer_id[Write] == id_i);
    end else if (answer_ends && answer_id[Write] == id_q && ahead_q != 0) begin
      ahead_q <= ahead_q - 1'b1;
    end
    if (stores) begin
      collect_beat_q <= !stores_last;
      if (stores_last) collecting_q <= collecting_q >> 2;
      if (collecting_q[0][1] && stores_last) collected_q <= 1'b1;
      if (collecting_q[0][1] && beat_last_i != stores_last) illegal_q <= 1'b1;
    end
    if (accepts && Write != 0) begin
      collecting_q[collecting_count_q-2'(stores&&stores_last)] <= {colour, len_i};
    end
    collecting_count_q <= collecting_count_q + 2'(accepts && Write != 0) - 2'(stores &&
        stores_last);
    if (answer_valid[Write] && take_reply_i && answers_it) begin
      {answer_beat_q, answered_q} <= {1'b1, answer_last};
    end

    // The core. An invalidation is done once using_old is low after its last cycle of marking.
    if (responds && response_ready) begin
      asked_q[respond_slot_i] <= 1'b0;
      if (response.address[3]) begin
        {decided_q, faulted_q, old_q} <= {1'b1, response.status != StatusOk, response.address[12]};
      end
    end
    for (int unsigned slot = 0; slot < Bursts; slot++) begin
      if (asks && request.tag == 11'({slot, Write != 0})) begin
        asked_q[slot] <= 1'b1;
        asked_colour_q[slot] <= request.offset[3];
        asked_illegal_q[slot] <= request.verdict != StatusOk;
      end
    end
    if (marks_i && last_mark_i) fenced_q <= 1'b1;
    if (fenced_q && !using_old) done_q <= 1'b1;

    // The memory.
    stalled_q <= out_valid[Write] && !take_address_i;
    owed_q <= owed_q + count_t'(offers && Write != 0) - count_t'(wvalid && take_beat_i && wlast);
    if (offers && coloured_out) begin
      sent_q <= 1'b1;
      memory_ahead_q <= in_memory_q[id_q] - count_t'(reply_ends && reply_id_i == id_q);
      drain_ahead_q <= owed_q - count_t'(wvalid && take_beat_i && wlast);
    end else begin
      if (reply_ends && reply_id_i == id_q && memory_ahead_q != 0)
        memory_ahead_q <= memory_ahead_q - 1'b1;
      if (wvalid && take_beat_i && wlast && drain_ahead_q != 0)
        drain_ahead_q <= drain_ahead_q - 1'b1;
    end
    if (wvalid && take_beat_i && drains_it) {drain_beat_q, drained_q} <= {1'b1, wlast};
    if (replies && memory_ready[Write] && replies_to_it)
      {reply_beat_q, replied_q} <= {1'b1, reply_last};

    if (rst_i) begin
      {picked_q, id_q, len_q, illegal_q, collected_q, decided_q, faulted_q, old_q, sent_q} <= '0;
      {drained_q, replied_q, answered_q, collect_beat_q, drain_beat_q, reply_beat_q} <= '0;
      {answer_beat_q, ahead_q, memory_ahead_q, owed_q, drain_ahead_q, collecting_q} <= '0;
      {collecting_count_q, asked_q, fenced_q, done_q, stalled_q} <= '0;
      {open_q[0], open_q[1], in_memory_q[0], in_memory_q[1]} <= '0;
    end
  end

  always_comb begin
    if (!rst_i) begin
      if (offers && coloured_out) begin
        only_with_its_translation :
        assert (decided_q && !faulted_q && !illegal_q && out_address[Write][12] == old_q);
        leaves_once_and_unchanged :
        assert (!sent_q && out_id[Write] == id_q && out_len[Write] == 8'(len_q));
        if (Write != 0) leaves_after_its_data_came : assert (collected_q);
      end
      if (done_q && decided_q && !faulted_q) nothing_old_after_done : assert (!old_q || replied_q);

      if (wvalid) begin
        beats_have_an_address : assert (owed_q != 0);
        beats_are_their_bursts :
        assert (drains_it ? wdata[1:0] == {1'b1, drain_beat_q} && wlast == (drain_beat_q == len_q) :
                !wdata[1]);
      end

      if (answer_valid[Write]) begin
        answers_have_a_burst : assert (open_q[answer_id[Write]] != 0);
        answers_keep_their_ids_order :
        assert (answers_it ? decided_q && answer_code[Write] == (faulted_q ? SlvErr : Coloured) :
                answer_code[Write] != Coloured);
        if (answers_it) begin
          answers_have_their_length :
          assert (Write != 0 ? collected_q : rlast == (answer_beat_q == len_q));
        end
      end

      is_served_after_an_invalidation : cover (answered_q && sent_q && old_q && done_q && len_q);
      fails_behind_another : cover (faulted_q && ahead_q != 0 && in_memory_q[id_q] != 0);
      fails : cover (answered_q && faulted_q && len_q);
      passes_another_id : cover (sent_q && asked_q != '0 && open_q[!id_q] != 0);
      data_precedes_awready : cover ((Write == 0 || drained_q) && stalled_q && coloured_out);
    end
  end
endmodule
