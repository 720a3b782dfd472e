// One station, among neighbours that do anything: any translation or fence may arrive, asked for
// or not, but at most one in 8 cycles, and any page may enter the line TLB.
//
// The solver marks one request at a time, in tag bit 0, and picks one fence whose scope has the
// watched page. Until that fence, every translation of the page is stale. Source 0 is only ever
// mapped to one context, its owner, and source 1 is remapped at will.
module weft_formal_mmu_station
  import weft_mmu_pkg::*;
  import weft_formal_mmu_pkg::*;
#(
    parameter int unsigned L1Entries = 2,
    parameter int unsigned Mshrs = 2,
    parameter int unsigned ParkedRequests = 3,
    parameter bit Narrow = 1'b0
) (
    input logic clk_i,
    input watched_t watched_i,
    input logic owner_i,
    marks_i,
    picks_fence_i,
    input logic request_valid_i,
    response_ready_i,
    takes_miss_i,
    takes_hint_i,
    arrives_i,
    input logic ordered_i,
    fence_sets_context_i,
    fence_turns_on_i,
    input size_e fence_merge_size_i,
    input request_t any_request_i,
    input result_t any_result_i,
    input line_write_t any_line_write_i,
    input source_write_t source_write_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic request_ready_o, response_valid_o, miss_valid_o, hint_valid_o, flushing_o, busy_o;
  logic result_valid_i, owner_q, pending_q, asked_q, behind, acted, done;
  logic [6:0] arrived_q;
  watched_t watched_q;
  request_t request_i;
  response_t response_o;
  result_t result_i;
  line_write_t line_write_i;
  block_t miss_o, hint_o;
  fault_t fault_o;
  logic hint_streams_o, fault_valid_o, picked_fence;

  weft_mmu_station #(L1Entries, 9, Mshrs, ParkedRequests, 2, 8, 2) dut (
      .*,
      .miss_taken_i(miss_valid_o && takes_miss_i),
      .hint_taken_i(hint_valid_o && takes_hint_i),
      .open_i(1'b1),
      .broken_i(1'b0),
      .corrupt_o(),
      .events_o()
  );
  weft_formal_stream #($bits(
      response_t
  )) u_responses (
      .*,
      .valid_i(response_valid_o),
      .ready_i(response_ready_i),
      .data_i (response_o)
  );
  weft_formal_mmu_fence u_fence (
      .*,
      .on_bus_i(picked_fence),
      .flushing_i(flushing_o),
      .behind_o(behind),
      .acted_o(acted),
      .done_o(done)
  );

  // The neighbours.

  assign result_valid_i = arrives_i && arrived_q == '0;
  assign picked_fence = result_valid_i && result_i.fence && picks_fence_i && contains(
      result_i.translation.block, watched_q
  );

  always_comb begin
    automatic block_t block = any_result_i.translation.block;
    block.context_id &= 1;
    block.page = narrowed(block.page, Narrow);

    request_i = any_request_i;
    request_i.page = narrowed(request_i.page, Narrow);
    request_i.tag[1:0] = {request_i.page == watched_q.page, marks_i && !pending_q};
    request_i.offset[1:0] = {request_i.tag[0], request_i.translate_only};

    result_i = any_result_i;
    result_i.translation.block = block;
    result_i.translation.target.frame[ContextBit] = block.context_id[0];
    result_i.translation.target.frame[StaleBit] = contains(block, watched_q) && !behind;
    result_i.translation.target.frame[WatchedBit] = has_page(block, watched_q.page);

    assume (result_i.fence || is_page(block));
    assume (fence_merge_size_i <= Size256TiB);
    // The block clears the contexts and the source map before it opens.
    if (rst_i) assume (dut.u_settings.words[0] == '0 && dut.u_settings.words[1] == '0);
    if (rst_i)
      assume (source_write_i.valid && source_write_i.source == 0 && !source_write_i.entry.mapped);
    if (source_write_i.source == 0) assume (source_write_i.entry.context_id[0] == owner_q);
  end

  always_comb begin
    automatic
    block_t
    block = {
      any_line_write_i.context_id & 8'd1, Size4KiB, narrowed(any_line_write_i.page, Narrow)
    };

    line_write_i = any_line_write_i;
    {line_write_i.context_id, line_write_i.page} = {block.context_id, block.page};
    line_write_i.place = 10'(block.page[2:0]);
    line_write_i.target.frame[ContextBit] = block.context_id[0];
    line_write_i.target.frame[StaleBit] = contains(block, watched_q) && !behind && !picked_fence;
    line_write_i.target.frame[WatchedBit] = has_page(block, watched_q.page);
    if (rst_i) line_write_i.valid = 1'b0;
  end

  // The shared part empties the line TLB before it opens, and before a fence.
  for (genvar place = 0; place < 8; place++) begin : g_line
    line_entry_t entry;
    assign entry = dut.u_lines.g_places.u_entries.words[place];
    always_comb if (rst_i || (picked_fence && entry.target.frame[StaleBit])) assume (!entry.in_use);
  end

  // The properties.

  logic answered, translated, was_retried_q, was_late_q, hinted_by_0_q, was_in_line_q;
  logic [1:0] served_q;
  frame_t frame;

  assign answered = response_valid_o && response_o.tag[0];
  assign translated = response_valid_o && response_o.status == StatusOk;
  assign frame = frame_t'(response_o.address >> 12);

  always_ff @(posedge clk_i) begin
    arrived_q <= {arrived_q[5:0], result_valid_i};
    if (!pending_q) pending_q <= request_valid_i && request_ready_o && marks_i;
    else if (answered && response_ready_i) pending_q <= 1'b0;
    // The shared part owes a translation of the watched page.
    if (dut.fill_q && contains(dut.result_q.translation.block, watched_q)) asked_q <= 1'b0;
    if (miss_valid_o && takes_miss_i && is_at(miss_o, watched_q)) asked_q <= 1'b1;

    if (dut.retry && dut.drain_request.tag[0]) was_retried_q <= 1'b1;
    if (!hint_valid_o) hinted_by_0_q <= dut.lookup_request_q.source == 0;
    if (dut.hits_line && dut.lookup_request_q.tag[0]) was_in_line_q <= 1'b1;
    if (acted && translated && frame[StaleBit]) was_late_q <= 1'b1;
    if (translated)
      served_q[response_o.source[0]] <= (frame[ContextBit] ^ owner_q) == response_o.source[0];
    if (rst_i) begin
      {arrived_q, pending_q, asked_q, was_retried_q, was_late_q, was_in_line_q, served_q} <= '0;
      watched_q <= {watched_i.context_id, narrowed(watched_i.page, Narrow)};
      owner_q <= owner_i;
    end
  end

  // A waiting MSHR is about to ask its question, or is owed the answer.
  logic [Mshrs-1:0] forgotten;

  for (genvar m = 0; m < Mshrs; m++) begin : g_mshr
    assign forgotten[m] = dut.u_mshrs.waiting_q[m] && is_at(
        dut.u_mshrs.u_questions.words[m], watched_q
    ) && !dut.u_mshrs.due_q[m] && !(dut.u_mshrs.asked_q && dut.u_mshrs.asked_index == m) &&
        !(miss_valid_o && is_at(
        miss_o, watched_q
    )) && !asked_q;
  end

  always_comb begin
    if (!rst_i) begin
      if (answered) answered_once : assert (pending_q);
      if (pending_q) never_lost : assert (busy_o);
      no_miss_is_forgotten : assert (forgotten == '0);
      if (translated && done) never_stale : assert (!frame[StaleBit]);
      if (translated && response_o.source == 0) own_context : assert (frame[ContextBit] == owner_q);
      if (translated) own_page : assert (frame[WatchedBit] || !response_o.tag[1]);
      if (response_valid_o && !translated) fault_has_no_address : assert (response_o.address == '0);
      if (hint_valid_o && hinted_by_0_q)
        hint_keeps_its_context : assert (hint_o.context_id == context_t'(owner_q));
      if (fault_valid_o)
        only_a_demand_faults : assert (!fault_o.address[0] && (pending_q || !fault_o.address[1]));

      answered_from_a_line : cover (answered && translated && was_in_line_q);
      hints_at_a_stream : cover (hint_valid_o && hint_streams_o && hinted_by_0_q);
      answered_after_a_retry : cover (answered && was_retried_q);
      stale_then_fresh :
      cover (was_late_q && done && translated && frame[WatchedBit] && frame[ContextBit] == watched_q.context_id);
      serves_both_contexts : cover (served_q == '1);
    end
  end

  weft_formal_mmu_station_lemmas #(L1Entries, Mshrs, ParkedRequests) u_lemmas (.*);
endmodule
