// One station: the request pipeline, with its L1, MSHRs, parked requests and answer path.
//
// The pipeline never stalls. A request that cannot go on stays queued and is sent down it again.
//   t-3  read the source's context
//   t-2  make the probe; a fill or a fence takes the request's slot here
//   t-1  probe the L1 and the MSHRs
//   t    decide (the lookup of docs/blocks/mmu-timing.md)
module weft_mmu_station
  import weft_mmu_pkg::*;
#(
    parameter int unsigned L1Entries       = 4,
    parameter int unsigned L1LatencyCycles = 9,
    parameter int unsigned Mshrs           = 2,
    parameter int unsigned ParkedRequests  = 4,
    parameter int unsigned Contexts        = 4,
    parameter int unsigned LinePages       = 0,
    parameter int unsigned StreamLines     = 0,
    parameter int unsigned Parity          = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic      request_valid_i,
    output logic      request_ready_o,
    input  request_t  request_i,
    output logic      response_valid_o,
    input  logic      response_ready_i,
    output response_t response_o,

    output logic   miss_valid_o,
    output block_t miss_o,
    input  logic   miss_taken_i,
    output logic   hint_valid_o,
    output block_t hint_o,
    output logic   hint_streams_o,
    input  logic   hint_taken_i,

    // A result is shown in the cycle before it arrives, and at most once in 8 cycles.
    input logic    result_valid_i,
    input result_t result_i,
    input line_write_t line_write_i,

    input  logic            open_i,
    input  logic            ordered_i,
    input  source_write_t   source_write_i,
    input  logic            fence_sets_context_i,
    input  logic            fence_turns_on_i,
    input  size_e           fence_merge_size_i,
    output logic            flushing_o,
    output logic            fault_valid_o,
    output fault_t          fault_o,
    output station_events_t events_o,
    output logic            busy_o,

    input  logic broken_i,
    output logic corrupt_o
);
  localparam int unsigned MshrBits = weft_pkg::index_bits(Mshrs);
  localparam int unsigned ContextBits = weft_pkg::index_bits(Contexts);
  typedef logic [$bits(request_t)+Parity-1:0] request_word_t;
  typedef logic [1+ContextBits+Parity-1:0] source_word_t;
  typedef logic [$bits(size_e)+$bits(target_t)+Parity-1:0] l1_word_t;

  // What a station knows of a context.
  typedef struct packed {
    logic  on;
    size_e merge_size;
  } setting_t;
  typedef logic [$bits(setting_t)+Parity-1:0] setting_word_t;

  // The request pipeline.

  logic queue_full, queue_empty, sent_valid, leaves, restart;
  logic map_valid_q, probe_valid_q, lookup_valid_q, probe_mapped_q, lookup_mapped_q;
  logic arrives_q, fill_q, fence_q, fence_sets_context_q;
  request_t sent, map_request_q, probe_request_q, lookup_request_q;
  request_word_t sent_word;
  source_word_t map_word;
  logic [ContextBits:0] to_map;
  logic map_mapped;
  logic [ContextBits-1:0] map_context;
  context_t probe_context_q, lookup_context_q;
  size_e probe_size_q, lookup_merge_size_q;
  setting_t to_set;
  setting_word_t setting_word;
  logic lookup_on_q;
  block_t probe, lookup_block;
  result_t result_q;

  assign request_ready_o = open_i && !queue_full && !broken_i;
  assign sent = request_t'(sent_word);
  assign to_map = {source_write_i.entry.mapped, ContextBits'(source_write_i.entry.context_id)};
  assign {map_mapped, map_context} = map_word[ContextBits:0];

  weft_replay_queue #(
      .Width($bits(request_word_t)),
      .Depth(2 ** $clog2(L1LatencyCycles)),
      .Delay(L1LatencyCycles - 9)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i  (request_valid_i && request_ready_o),
      .data_i  (request_word_t'({^request_i, request_i})),
      .full_o  (queue_full),
      .empty_o (queue_empty),
      .valid_o (sent_valid),
      .data_o  (sent_word),
      .pop_i   (leaves),
      .rewind_i(restart)
  );

  weft_ram #(
      .Width($bits(source_word_t)),
      .Depth(2 ** $bits(source_t))
  ) u_sources (
      .clk_i,
      .write_i      (source_write_i.valid),
      .write_index_i(source_write_i.source),
      .write_data_i (source_word_t'({^to_map, to_map})),
      .read_i       (sent_valid),
      .read_index_i (sent.source),
      .read_data_o  (map_word)
  );

  // After reset, the writes that clear the sources also turn every context off.
  assign to_set = open_i ? {fence_turns_on_i, fence_merge_size_i} : '0;

  weft_lutram #(
      .Width($bits(setting_word_t)),
      .Depth(2 ** ContextBits)
  ) u_settings (
      .clk_i,
      .write_i(fence_sets_context_q || !open_i),
      .write_index_i(open_i ? ContextBits'(result_q.translation.block.context_id) : ContextBits'(source_write_i.source)),
      .write_data_i(setting_word_t'({^to_set, to_set})),
      .read_index_i(ContextBits'(probe_context_q)),
      .read_data_o(setting_word)
  );

  assign probe = '{context_id: probe_context_q, size: probe_size_q, page: probe_request_q.page};
  assign lookup_block = '{
          context_id: lookup_context_q,
          size: lookup_merge_size_q,
          page: lookup_request_q.page
      };

  always_ff @(posedge clk_i) begin
    if (sent_valid) map_request_q <= sent;
    if (map_valid_q && !arrives_q) begin
      probe_request_q <= map_request_q;
      probe_mapped_q  <= map_mapped && map_request_q.verdict == StatusOk;
      if (!map_mapped && map_request_q.verdict <= StatusPageFault)
        probe_request_q.verdict <= StatusRefused;
      probe_context_q <= context_t'(map_context);
      probe_size_q    <= Size4KiB;
    end
    if (result_valid_i) begin
      result_q             <= result_i;
      probe_request_q.page <= result_i.translation.block.page;
      probe_context_q      <= result_i.translation.block.context_id;
      probe_size_q         <= result_i.translation.block.size;
    end
    if (probe_valid_q) begin
      lookup_request_q                   <= probe_request_q;
      lookup_mapped_q                    <= probe_mapped_q;
      lookup_context_q                   <= probe_context_q;
      {lookup_on_q, lookup_merge_size_q} <= setting_t'(setting_word);
    end

    map_valid_q          <= !rst_i && !restart && sent_valid;
    probe_valid_q        <= !rst_i && !restart && map_valid_q;
    lookup_valid_q       <= !rst_i && !restart && probe_valid_q;
    arrives_q            <= !rst_i && result_valid_i;
    fill_q               <= !rst_i && arrives_q && !result_q.fence;
    fence_q              <= !rst_i && arrives_q && result_q.fence;
    fence_sets_context_q <= !rst_i && arrives_q && result_q.fence && fence_sets_context_i;
  end

  logic line_hit;
  target_t line_target;

  weft_mmu_lines #(LinePages, Contexts, Parity) u_lines (
      .clk_i,
      .write_i(line_write_i),
      .read_i(sent_valid),
      .read_page_i(sent.page),
      .probe_context_i(probe_context_q),
      .probe_page_i(probe_request_q.page),
      .holds_o(line_hit),
      .target_o(line_target)
  );

  // The decision. A request with a verdict counts as not mapped.

  logic l1_hit, open_match, closed_match, any_free, parking_room, response_room;
  logic drain_due, drain_answers, retry;
  logic interrupted, lookup, demand, in_order, may_answer, may_park, may_decline, may_allocate;
  logic refuses, hits, hits_line, merges, declines, warms, streams, allocates, answers, parks;

  // What each case needs is known early. Which case it is comes late, from the probe.
  assign interrupted = arrives_q || source_write_i.valid;
  assign lookup = lookup_valid_q && !interrupted;
  assign demand = !lookup_request_q.translate_only;
  assign may_answer = lookup && response_room && !drain_due && in_order;
  assign may_park = lookup && lookup_mapped_q && parking_room;
  // A miss that takes no MSHR is declined: as warming, or because its context is off.
  assign may_decline = may_answer && lookup_mapped_q && !line_hit && (demand ? !lookup_on_q : !hint_valid_o);
  assign may_allocate = may_park && !line_hit && demand && lookup_on_q && any_free && !retry && in_order;

  assign refuses = may_answer && !lookup_mapped_q;
  assign hits = !closed_match && l1_hit && may_answer && lookup_mapped_q;
  assign hits_line = !closed_match && !l1_hit && !open_match && line_hit && may_answer && lookup_mapped_q;
  assign merges = !closed_match && !l1_hit && open_match && may_park;
  assign declines = !closed_match && !l1_hit && !open_match && may_decline;
  assign warms = declines && !demand;
  assign allocates = !closed_match && !l1_hit && !open_match && may_allocate;

  assign answers = refuses || hits || hits_line || declines;
  assign parks = merges || allocates;
  assign leaves = answers || parks;
  assign restart = interrupted || (lookup_valid_q && !answers && !merges);

  // A request that enters a page of a line is the sign of a stream. The line's pages take turns to ask
  // for each of the next lines, so a hint that finds the register full is made good by a later one.
  logic [14:0] line_ahead;

  assign streams = StreamLines != 0 && may_answer && lookup_mapped_q && demand && line_hit && !hint_valid_o &&
      lookup_request_q.offset[11:8] == '0;
  assign line_ahead = lookup_block.page[17:3] + (15'(lookup_block.page[2:0]) & 15'(StreamLines - 1)) + 1'b1;

  always_ff @(posedge clk_i) begin
    if (lookup_valid_q && !hint_valid_o) begin
      hint_o <= lookup_block;
      hint_streams_o <= StreamLines != 0 && demand;
      if (StreamLines != 0 && demand) begin
        hint_o.size <= Size4KiB;
        hint_o.page[17:0] <= {line_ahead, 3'b000};
      end
    end
    hint_valid_o <= !rst_i && (warms || streams || (hint_valid_o && !hint_taken_i));
  end

  // The parts that carry it out.

  logic l1_stores, kept, drain_starts, drained, draining_marked, any_marked;
  logic answered_by_l1_q, owes, responses_empty, mshrs_busy;
  logic [MshrBits-1:0] looked_up, kept_by, draining;
  logic [$bits(size_e)+$bits(target_t)-1:0] filled, other_q, used;
  l1_word_t l1_word;
  logic [2:0] corrupt;
  logic unused_parity;
  request_t drain_request;
  translation_t drain_translation;
  status_e declined_status, lookup_status;

  assign l1_stores = fill_q && result_q.translation.status == StatusOk;
  assign filled = {result_q.translation.block.size, result_q.translation.target};

  // A fill's probe stays until its store, so the two share their wires to every entry.
  weft_mmu_cache #(
      .Entries (L1Entries),
      .Contexts(Contexts),
      .DataBits($bits(l1_word_t)),
      .Parity  (Parity)
  ) u_l1 (
      .clk_i,
      .rst_i,
      .probe_valid_i(probe_valid_q || arrives_q),
      .probe_i      (probe),
      .hit_o        (l1_hit),
      .touch_i      (hits),
      .drop_i       (l1_stores || fence_q),
      .store_i      (l1_stores),
      .data_o       (l1_word),
      .store_block_i(probe),
      .store_data_i (l1_word_t'({^filled, filled}))
  );

  weft_mmu_mshrs #(
      .Mshrs   (Mshrs),
      .Contexts(Contexts),
      .Parity(Parity)
  ) u_mshrs (
      .clk_i,
      .rst_i,
      .probe_valid_i    (probe_valid_q || arrives_q),
      .probe_i          (probe),
      .lookup_i         (lookup_valid_q),
      .lookup_block_i   (lookup_block),
      .open_match_o     (open_match),
      .closed_match_o   (closed_match),
      .any_free_o       (any_free),
      .ordered_i,
      .in_order_o       (in_order),
      .allocate_i       (allocates),
      .looked_up_o      (looked_up),
      .fill_i           (fill_q),
      .kept_o           (kept),
      .kept_by_o        (kept_by),
      .fence_i          (fence_q),
      .close_all_i      (fence_sets_context_q),
      .any_marked_o     (any_marked),
      .drain_starts_o   (drain_starts),
      .draining_o       (draining),
      .draining_marked_o(draining_marked),
      .retry_i          (retry),
      .retry_block_i    ({drain_translation.block.context_id, Size4KiB, drain_request.page}),
      .drained_i        (drained),
      .miss_valid_o,
      .miss_o,
      .miss_taken_i,
      .busy_o           (mshrs_busy),
      .corrupt_o        (corrupt[0])
  );

  weft_mmu_parking #(
      .Mshrs         (Mshrs),
      .ParkedRequests(ParkedRequests),
      .Contexts      (Contexts),
      .Parity        (Parity)
  ) u_parking (
      .clk_i,
      .rst_i,
      .room_o            (parking_room),
      .park_i            (parks),
      .begins_list_i     (allocates),
      .request_i         (lookup_request_q),
      .park_in_i         (looked_up),
      .keep_i            (kept),
      .keep_for_i        (kept_by),
      .keep_translation_i(result_q.translation),
      .drain_starts_i    (drain_starts),
      .draining_i        (draining),
      .response_room_i   (response_room),
      .due_o             (drain_due),
      .due_request_o     (drain_request),
      .translation_o     (drain_translation),
      .answer_o          (drain_answers),
      .drained_o         (drained),
      .retry_o           (retry),
      .corrupt_o         (corrupt[1])
  );

  assign declined_status = demand ? StatusRefused : StatusWarming;
  assign lookup_status = lookup_mapped_q && !l1_hit && !line_hit ? declined_status : lookup_request_q.verdict;
  assign unused_parity = ^l1_word;
  assign used = answered_by_l1_q ? $bits(used)'(l1_word) : other_q;

  always_ff @(posedge clk_i) begin
    answered_by_l1_q <= !drain_due && l1_hit;
    other_q <= drain_due || LinePages == 0 ? {drain_translation.block.size, drain_translation.target} : {Size4KiB, line_target};
  end

  weft_mmu_responder #(Parity) u_responder (
      .clk_i,
      .rst_i,
      .room_o   (response_room),
      .empty_o  (responses_empty),
      .answer_i (drain_answers || answers),
      .request_i(drain_due ? drain_request : lookup_request_q),
      .status_i (drain_due ? drain_translation.status : lookup_status),
      .size_i   (size_e'(used[$bits(target_t)+:$bits(size_e)])),
      .target_i (target_t'(used)),
      .owe_i    (fence_q || (drain_answers && draining_marked)),
      .owes_o   (owes),
      .response_valid_o,
      .response_ready_i,
      .response_o,
      .fault_valid_o,
      .fault_o,
      .broken_i,
      .corrupt_o(corrupt[2])
  );

  assign corrupt_o = corrupt != '0 || Parity != 0 && ((sent_valid && ^sent_word) || (map_valid_q && ^map_word) || (probe_valid_q && ^setting_word));
  assign flushing_o = any_marked || owes;
  assign busy_o = !queue_empty || !responses_empty || mshrs_busy || hint_valid_o;
  assign events_o = '{
          l1_hit: (hits || hits_line) && demand,
          l1_merge: merges && demand,
          l1_miss: allocates || (declines && demand),
          retry: retry,
          pretranslation: leaves && !demand,
          fault: fault_valid_o
      };
endmodule
