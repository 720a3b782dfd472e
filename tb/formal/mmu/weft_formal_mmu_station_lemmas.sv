// What makes weft_formal_mmu_station's properties inductive. Each lemma is proved, not assumed.
// `dut` is the station beside this module.
module weft_formal_mmu_station_lemmas
  import weft_mmu_pkg::*;
  import weft_formal_mmu_pkg::*;
#(
    parameter int unsigned L1Entries = 2,
    parameter int unsigned Mshrs = 2,
    parameter int unsigned Places = 3
) (
    input logic rst_i,
    owner_q,
    pending_q,
    behind,
    acted,
    done,
    input logic [6:0] arrived_q,
    input watched_t watched_q
);
  typedef logic [weft_pkg::index_bits(Places)-1:0] place_t;
  typedef logic [2**$bits(place_t)-1:0] places_t;

  function automatic logic is_tagged(request_t request);
    return request.tag[1] == (request.page == watched_q.page) && request.offset[1:0] == {request.tag[0], request.translate_only};
  endfunction

  function automatic logic is_labelled(block_t block, target_t target);
    return is_page(block) && target.frame[ContextBit] == block.context_id[0] &&
        target.frame[WatchedBit] == has_page(block, watched_q.page) &&
        (!target.frame[StaleBit] ||
         (target.frame[WatchedBit] && block.context_id[0] == watched_q.context_id));
  endfunction

  // The request queue, and the pipeline that it feeds.

  localparam int unsigned QueueDepth = $size(dut.u_queue.u_words.words);
  typedef logic [$clog2(QueueDepth):0] queue_count_t;

  queue_count_t queued, sent;
  request_t oldest;
  logic [QueueDepth-1:0] marked_in_queue;

  assign queued = dut.u_queue.write_q - dut.u_queue.oldest_q;
  assign oldest = dut.u_queue.u_words.words[$clog2(QueueDepth)'(dut.u_queue.oldest_q)];
  assign sent   = dut.u_queue.next_q - dut.u_queue.oldest_q;

  for (genvar i = 0; i < QueueDepth; i++) begin : g_queued
    request_t request;
    logic held;
    assign request = dut.u_queue.u_words.words[i];
    assign held = $clog2(QueueDepth)'(i - dut.u_queue.oldest_q) < queued;
    assign marked_in_queue[i] = held && request.tag[0];
    always_comb if (!rst_i && held) is_whole : assert (is_tagged(request));
  end

  always_comb begin
    if (!rst_i) begin
      results_are_apart : assert ($countones(arrived_q) <= 1);
      result_is_in_step :
      assert (dut.arrives_q == arrived_q[0] && {dut.fill_q, dut.fence_q} == (arrived_q[1] ? {!dut.result_q.fence, dut.result_q.fence} : '0) &&
          (arrived_q[2] || !(dut.u_l1.choose_q || dut.kept)) && (arrived_q[3] || !dut.u_l1.write_q));
      result_restarts :
      assert ((!arrived_q[1] || dut.u_queue.rewind_q) && !(arrived_q[2:1] != '0 && dut.map_valid_q) &&
          !(arrived_q[3:1] != '0 && dut.probe_valid_q) && !(arrived_q[4:1] != '0 && dut.lookup_valid_q));
      fence_is_in_step : assert ((!done || acted) && (!acted || behind));
      source_is_owned : assert (dut.u_sources.words[0] != {1'b1, !owner_q});
      merges_pages :
      assert (dut.u_settings.words[0][2:0] <= Size256TiB && dut.u_settings.words[1][2:0] <= Size256TiB);
      queue_fits : assert (queued <= QueueDepth && dut.u_queue.ripe_q == dut.u_queue.write_q);
      if (dut.lookup_valid_q) begin
        looks_up_the_oldest :
        assert (is_tagged(dut.lookup_request_q) && dut.lookup_request_q.tag[0] == oldest.tag[0]);
        looks_in_its_context :
        assert (dut.lookup_request_q.source != 0 || !dut.lookup_mapped_q || dut.lookup_context_q == owner_q);
      end
      if (!dut.u_queue.rewind_q) begin
        sent_are_in_the_pipeline :
        assert (sent <= queued && sent == $countones(
            {dut.sent_valid, dut.map_valid_q, dut.probe_valid_q, dut.lookup_valid_q}
        ));
      end
    end
  end

  // The line TLB.

  for (genvar place = 0; place < 8; place++) begin : g_line
    line_entry_t entry;
    assign entry = dut.u_lines.g_places.u_entries.words[place];

    always_comb begin
      if (!rst_i && entry.in_use)
        is_right :
        assert (is_labelled(
            line_block(entry, place), entry.target
        ) && !(behind && entry.target.frame[StaleBit]));
    end
  end

  block_t looked_up;
  assign looked_up = {dut.lookup_context_q, Size4KiB, dut.lookup_request_q.page};

  always_comb begin
    if (!rst_i && dut.lookup && dut.line_hit) begin
      line_hit_is_right :
      assert (is_labelled(
          looked_up, dut.line_target
      ) && !(behind && dut.line_target.frame[StaleBit]));
    end
  end

  // The L1.

  for (genvar i = 0; i < L1Entries; i++) begin : g_l1
    block_t  block;
    size_e   size;
    target_t target;
    assign block = dut.u_l1.u_blocks.blocks[i];
    assign {size, target} = dut.u_l1.u_data.words[i];

    always_comb begin
      if (!rst_i && dut.u_l1.in_use_q[i])
        is_right :
        assert (size == block.size && dut.u_l1.u_blocks.counts[i] == counted_fields(
            block
        ) && is_labelled(
            block, target
        ) && !(acted && target.frame[StaleBit]));
    end
    for (genvar j = 0; j < i; j++) begin : g_other
      always_comb begin
        if (!rst_i && dut.u_l1.in_use_q[i] && dut.u_l1.in_use_q[j])
          is_apart : assert (!overlap(block, g_l1[j].block));
      end
    end
  end

  // The MSHRs, and the list of each.

  logic [Mshrs-1:0] in_use, open, waiting, filled, draining;
  logic [3:0] drain_stages;  // from the newest
  place_t [3:0] drain_places;
  place_t oldest_draining;
  places_t [Mshrs-1:0] lists;

  assign {in_use, open, waiting} = {
    dut.u_mshrs.in_use_q, dut.u_mshrs.open_q, dut.u_mshrs.waiting_q
  };
  assign {filled, draining} = {dut.u_mshrs.filled_q, dut.u_mshrs.draining_q};
  assign drain_stages = {
    dut.drain_due,
    dut.u_parking.check_valid_q,
    dut.u_parking.read_valid_q,
    dut.u_parking.chase_valid_q
  };
  assign drain_places = {
    dut.u_parking.due_q.place,
    dut.u_parking.check_q.place,
    dut.u_parking.read_q.place,
    dut.u_parking.chase_q
  };

  always_comb begin
    oldest_draining = '0;
    for (int unsigned stage = 0; stage < 4; stage++)
    if (drain_stages[stage]) oldest_draining = drain_places[stage];
  end

  for (genvar m = 0; m < Mshrs; m++) begin : g_mshr
    block_t block, question;
    translation_t kept;
    place_t first;
    logic has_list, has_kept, ends;

    assign block = dut.u_mshrs.u_blocks.blocks[m];
    assign question = dut.u_mshrs.u_questions.words[m];
    assign has_list = in_use[m] && !(dut.u_parking.begins_list_q && dut.looked_up == m);
    assign has_kept = draining[m] || (filled[m] && !(dut.kept && dut.kept_by == m));
    assign kept = draining[m] && !dut.drain_starts ? dut.drain_translation : dut.u_parking.u_translations.words[m];
    assign first = draining[m] && !dut.drain_starts ? oldest_draining :
        dut.u_parking.retry_q && dut.draining == m ? dut.u_parking.retry_place_q : dut.u_parking.u_heads.words[m];

    always_comb begin
      automatic place_t place = first;
      lists[m] = '0;
      ends = !has_list;
      for (int unsigned step = 0; step < Places; step++) begin
        if (!ends) lists[m][place] = 1'b1;
        ends |= place == dut.u_parking.tails[m];
        place = dut.u_parking.u_links.words[place];
      end
    end

    always_comb begin
      if (!rst_i && in_use[m]) begin
        knows_its_size : assert (dut.u_mshrs.u_blocks.counts[m] == counted_fields(block));
        list_ends : assert (ends);
        holds_a_page :
        assert (is_page(
            block
        ) && (!open[m] || block.size == dut.u_settings.words[block.context_id[0]][2:0]));
        asks_within :
        assert (question.context_id == block.context_id && (question.page != watched_q.page || has_page(
            block, watched_q.page
        )));
        if (has_kept) begin
          kept_is_right :
          assert (is_labelled(
              kept.block, kept.target
          ) && kept.block.context_id == block.context_id);
          if (acted && kept.target.frame[StaleBit])
            stale_is_marked : assert (dut.u_mshrs.marked_q[m] && !done);
        end
      end
    end

    for (genvar other = 0; other < m; other++) begin : g_other
      always_comb begin
        if (!rst_i)
          is_apart :
          assert ((lists[m] & lists[other]) == '0 && !(open[m] && open[other] && overlap(
              block, g_mshr[other].block
          )));
      end
    end

    for (genvar place = 0; place < Places; place++) begin : g_parked
      request_t request;
      assign request = dut.u_parking.u_requests.words[place];
      always_comb begin
        if (!rst_i && lists[m][place]) begin
          belongs_here :
          assert (is_tagged(
              request
          ) && (!request.tag[1] || has_page(
              block, watched_q.page
          )) && (request.source != 0 || block.context_id[0] == owner_q));
        end
      end
    end
  end

  always_comb begin
    if (!rst_i) begin
      one_state_each :
      assert (in_use == (waiting | filled | draining) && (waiting & filled) == '0 && ((waiting | filled) & draining) == '0);
      flags_agree :
      assert (dut.u_mshrs.closed_q == (in_use & ~open) && ((open | dut.u_mshrs.due_q) & ~waiting) == '0 && (dut.u_mshrs.marked_q & ~in_use) == '0);
      one_drains :
      assert (draining == Mshrs'(dut.drain_starts || drain_stages != '0) << dut.draining && !(dut.drain_starts && drain_stages != '0));
    end
  end

  // The drain holds neighbours in its list, and copies of their requests.

  request_t [3:1] drain_requests;
  logic [3:1] drain_lasts;

  assign drain_requests = {
    dut.drain_request, dut.u_parking.check_request_q, dut.u_parking.read_request
  };
  assign drain_lasts = {
    dut.u_parking.due_q.last, dut.u_parking.check_q.last, dut.u_parking.read_q.last
  };

  for (genvar stage = 1; stage <= 3; stage++) begin : g_drain
    request_t parked, copy;
    assign parked = dut.u_parking.u_requests.words[drain_places[stage]];
    assign copy   = drain_requests[stage];

    always_comb begin
      if (!rst_i && drain_stages[stage]) begin
        is_a_copy :
        assert (is_tagged(
            copy
        ) && {copy.source, copy.tag[1:0]} == {parked.source, parked.tag[1:0]});
        knows_the_end : assert (drain_lasts[stage] == (drain_places[stage] == dut.u_parking.end_q));
        if (drain_lasts[stage])
          is_alone :
          assert (drain_stages[stage-1:0] == '0);
          else
            is_followed :
            assert (drain_stages[stage-1] && drain_places[stage-1] == dut.u_parking.u_links.words[drain_places[stage]]);
      end
    end
  end

  always_comb begin
    if (!rst_i && drain_stages != '0) begin
      drain_is_set_up :
      assert (dut.u_parking.end_q == dut.u_parking.tails[dut.draining] && dut.u_parking.u_covered.blocks[0] == dut.drain_translation.block && dut.u_parking.u_covered.counts[0] == counted_fields(
          dut.drain_translation.block
      ));
      if (dut.drain_due && dut.u_parking.covered_q && dut.drain_request.tag[1]) begin
        due_is_covered : assert (dut.drain_translation.target.frame[WatchedBit]);
      end
    end
  end

  // Each place that was ever used is in one list, or has been returned.

  logic [$bits(place_t):0] returned_in_ram, ever_used;
  places_t listed, returned, marked_in_lists;

  assign returned_in_ram = dut.u_parking.u_places.u_returned.write_q - dut.u_parking.u_places.u_returned.read_q;
  assign ever_used = $bits(ever_used)'($countones(listed | returned));

  always_comb begin
    {listed, returned, marked_in_lists} = '0;
    for (int unsigned m = 0; m < Mshrs; m++) listed |= lists[m];
    if (dut.u_parking.u_places.any_returned) returned[dut.u_parking.u_places.returned] = 1'b1;
    for (int unsigned i = 0; i < $bits(places_t); i++) begin
      if (place_t'(i - dut.u_parking.u_places.u_returned.read_q) < returned_in_ram) begin
        returned[dut.u_parking.u_places.u_returned.words[i]] = 1'b1;
      end
    end
    for (int unsigned place = 0; place < Places; place++) begin
      automatic request_t request = dut.u_parking.u_requests.words[place];
      marked_in_lists[place] = listed[place] && request.tag[0];
    end
  end

  always_comb begin
    if (!rst_i) begin
      returned_once :
      assert ((listed & returned) == '0 && $countones(
          returned
      ) == 32'(returned_in_ram) + dut.u_parking.u_places.any_returned);
      used_from_the_first :
      assert (ever_used <= Places && (listed | returned) >> ever_used == '0 && dut.u_parking.u_places.never_used_q == place_t'(ever_used));
      places_are_counted :
      assert (dut.u_parking.u_places.u_occupancy.count_q == $countones(
          {listed, dut.u_parking.park_q}
      ) && dut.u_parking.u_places.u_occupancy.count_q <= Places &&
          dut.parking_room == (dut.u_parking.u_places.u_occupancy.count_q != Places) &&
          dut.u_parking.u_places.unused_empty == (dut.u_parking.u_places.u_occupancy.count_q == 0));
    end
  end

  // The responses. The last of the array is the one on offer.

  localparam int unsigned ResponseDepth = $size(dut.u_responder.u_responses.words);

  logic [$clog2(ResponseDepth):0] responses_in_ram;
  logic [ResponseDepth:0] marked_in_responses;

  assign responses_in_ram = dut.u_responder.u_responses.write_q - dut.u_responder.u_responses.read_q;

  for (genvar i = 0; i <= ResponseDepth; i++) begin : g_response
    response_t response;
    frame_t frame;
    logic held;
    logic [$clog2(ResponseDepth):0] ahead;

    if (i == ResponseDepth) begin : g_offered
      assign {held, response} = {dut.response_valid_o, dut.response_o};
      assign ahead = '0;
    end else begin : g_stored
      logic [$clog2(ResponseDepth)-1:0] offset;
      assign offset = $bits(offset)'(i - dut.u_responder.u_responses.read_q);
      assign {held, response} = {offset < responses_in_ram, dut.u_responder.u_responses.words[i]};
      assign ahead = offset + dut.response_valid_o;
    end
    assign frame = frame_t'(response.address >> 12);
    assign marked_in_responses[i] = held && response.tag[0];

    always_comb begin
      if (!rst_i && held) begin
        if (response.status != StatusOk)
          has_no_address :
          assert (response.address == '0);
          else
            is_right :
            assert ((response.source != 0 || frame[ContextBit] == owner_q) && (frame[WatchedBit] || !response.tag[1]));
        if (acted && frame[StaleBit])
          stale_is_owed : assert (ahead < dut.u_responder.owed && !done);
      end
    end
  end

  logic [2:0] marked_in_registers;

  assign marked_in_registers = {
    dut.u_parking.park_q && dut.u_parking.request_q.tag[0],
    dut.u_responder.fetch_valid_q && dut.u_responder.fetch_request_q.tag[0],
    dut.u_responder.build_valid_q && dut.u_responder.build_request_q.tag[0]
  };

  function automatic logic is_one_if(logic wanted, logic [63:0] bits);
    logic any = 1'b0, several = 1'b0;
    for (int unsigned i = 0; i < 64; i++)
    {several, any} = {several || (any && bits[i]), any || bits[i]};
    return any == wanted && !several;
  endfunction

  always_comb begin
    if (!rst_i) begin
      responses_are_counted :
      assert (dut.u_responder.held_q <= ResponseDepth && dut.u_responder.held_q == 8'(responses_in_ram) +
          dut.response_valid_o + dut.u_responder.fetch_valid_q + dut.u_responder.build_valid_q);
      marked_is_in_one_place :
      assert (is_one_if(
          pending_q,
          64'({
            marked_in_queue, marked_in_lists, marked_in_registers, marked_in_responses
          })
      ));
    end
  end
endmodule
