// What makes weft_formal_mmu_shared's properties inductive. Each lemma is proved, not assumed.
// `dut`, `u_grant`, `u_maintenance` and `u_fence` are the instances beside this module.
module weft_formal_mmu_shared_lemmas
  import weft_mmu_pkg::*;
  import weft_formal_mmu_pkg::*;
#(
    parameter int unsigned Sets = 2,
    parameter int unsigned Ways = 2,
    parameter int unsigned Walkers = 2,
    parameter int unsigned QueuePlaces = 4,
    localparam int unsigned WalkerBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    rst_i,
    picked_q,
    fenced_q,
    behind,
    acted,
    done,
    owed_q,
    input logic [2**WalkerBits-1:0] in_flight_q,
    asked_line_q,
    trailing_q,
    input logic [2**WalkerBits-1:0][1:0] labels_q,
    input logic [1:0][2:0] resting_q,
    input watched_t watched_q,
    input block_t watched_question_q,
    input maintenance_t maintenance
);
  typedef logic [1:0] labels_t;  // ContextBit and StaleBit

  function automatic labels_t labels_of(frame_t frame);
    return frame[ContextBit:StaleBit];
  endfunction

  function automatic labels_t labels_at(system_address_t address);
    return labels_of(frame_t'(address >> 12));
  endfunction

  // What maps a block is from the block's context, and from `fresh` on is not stale if it matters.
  function automatic logic is_right(block_t block, labels_t labels, logic fresh);
    return block.context_id == labels[1] && !(fresh && labels[0] && contains(block, watched_q));
  endfunction

  function automatic logic answers_watched(block_t block);
    return overlap(block, watched_question_q);
  endfunction

  // Maintenance.

  logic clearing, ready, emptying, sweeping, fencing, arriving, flushing;
  int unsigned count;

  assign {flushing, arriving, fencing, sweeping, emptying, ready, clearing} = 7'b1 << u_maintenance.state_q;
  assign count = 32'(u_maintenance.count_q);

  // The sweep of the picked command, or the one after reset, is past a set.
  function automatic logic is_fresh(int unsigned set);
    return fenced_q || (picked_q && (fencing || (sweeping && count >= set + 5)));
  endfunction

  function automatic logic is_clear(int unsigned set);
    return !clearing || count >= set + 5;
  endfunction

  logic [3:0] lookups, finishes, sweeps;  // by stage, from the hash
  block_t [3:0] stage_blocks;

  assign lookups = {
    dut.u_lookup.decide_kind_q.lookup,
    dut.u_lookup.probe_kind_q.lookup,
    dut.u_lookup.fetch_kind_q.lookup,
    dut.u_lookup.hash_kind_q.lookup
  };
  assign finishes = {
    dut.u_lookup.decide_kind_q.finish,
    dut.u_lookup.probe_kind_q.finish,
    dut.u_lookup.fetch_kind_q.finish,
    dut.u_lookup.hash_kind_q.finish
  };
  assign sweeps = {
    dut.u_lookup.decide_kind_q.sweep,
    dut.u_lookup.probe_kind_q.sweep,
    dut.u_lookup.fetch_kind_q.sweep,
    dut.u_lookup.hash_kind_q.sweep
  };
  assign stage_blocks = {
    dut.u_lookup.decide_q.block,
    dut.u_lookup.probe_q.block,
    dut.u_lookup.fetch_q.block,
    dut.u_lookup.hash_q.block
  };

  always_comb begin
    if (!rst_i) begin
      flags_follow_the_state :
      assert (u_maintenance.state_q <= 6 && u_maintenance.open_o == !clearing &&
          u_maintenance.busy_o == !(clearing || ready) && u_maintenance.holds_grants_o == (emptying || sweeping || fencing));
      count_is_in_range :
      assert ((!sweeping || count < u_maintenance.SweepCycles) && (!clearing || count < u_maintenance.ClearCycles));
      sweep_follows_the_count :
      assert ({sweeps, dut.sweep_i} == (clearing || sweeping ? 5'((((1 << Sets) - 1) << (count + 1)) >> Sets) : '0));
      lines_follow_the_count : assert (dut.sweep_lines_i == ((clearing || sweeping) && count < 8));
      if (clearing)
        clears_everything :
        assert (maintenance.scope.size == SizeEverything && !picked_q && dut.modes_q == '0);
        else if (!ready)
          command_is_right :
          assert (maintenance.scope.context_id <= 1 && labels_of(
              maintenance.root
          ) == {maintenance.scope.context_id[0], 1'b0});
      if (clearing || sweeping || fencing)
        nothing_is_asked :
        assert (u_grant.unloaded_o && dut.u_walkers.busy_q == '0 && {trailing_q, dut.u_reader.open, dut.open_lines, dut.u_reader.beat_q} == '0);
      steps_are_in_order :
      assert ((!done || acted) && u_fence.since_q inside {3'b000, 3'b001, 3'b011, 3'b111} && (!behind || fenced_q) && (!fenced_q || picked_q));
      if (picked_q && !done) begin
        picked_one_runs :
        assert (contains(
            maintenance.scope, watched_q
        ) && (acted ? flushing : fenced_q ? arriving : u_maintenance.holds_grants_o));
        if (!acted)
          fence_is_in_step :
          assert (u_maintenance.fence_sent_q == {u_fence.since_q[1], u_fence.since_q[1:0] == 2'b01});
      end
      watches_a_page : assert (is_page(watched_question_q));
    end
  end

  for (genvar c = 0; c < 2; c++) begin : g_context
    always_comb begin
      if (!rst_i && dut.modes_q[c] != ModeOff)
        root_is_right : assert (labels_of(dut.u_roots.words[c]) == {1'(c), 1'b0});
    end
  end

  // The lookup queue and its pipeline.

  typedef logic [$clog2(QueuePlaces):0] queue_count_t;

  queue_count_t queued, sent;
  logic [QueuePlaces-1:0] owed_in_queue;
  logic [6:1] since_end;  // bit n is set n cycles after a walk's end
  logic [3:1] since_start;

  assign queued = dut.u_lookup.u_queue.write_q - dut.u_lookup.u_queue.oldest_q;
  assign sent = dut.u_lookup.u_queue.next_q - dut.u_lookup.u_queue.oldest_q;
  assign since_end = 6'(!dut.u_reader.end_allowed) << dut.u_reader.u_between_ends.waited_q;
  assign since_start = {dut.u_reader.first_read_q, dut.u_reader.first_address_due_q, dut.started_q};

  for (genvar i = 0; i < QueuePlaces; i++) begin : g_queued
    block_t block;
    logic [1:0] stations;
    logic held, stream;
    assign {stream, block, stations} = dut.u_lookup.u_queue.u_words.words[i] >> 1;
    assign held = $clog2(QueuePlaces)'(i - dut.u_lookup.u_queue.oldest_q) < queued;
    assign owed_in_queue[i] = held && stations[0] && block == watched_question_q;
    always_comb
      if (!rst_i && held) asks_for_a_page : assert (is_page(block) && !(stream && stations != '0));
  end

  // The stages that no lookup can be in, n cycles after a restart.
  function automatic logic is_restarted(logic [4:1] since);
    return (!since[1] || dut.u_lookup.u_queue.rewind_q) && (lookups & {since != '0, since != '0, since[3:1] != '0, since[2:1] != '0}) == '0;
  endfunction

  always_comb begin
    if (!rst_i) begin
      queue_fits :
      assert (32'(queued) + dut.push_i <= QueuePlaces && dut.u_lookup.u_queue.ripe_q == dut.u_lookup.u_queue.write_q);
      if (!dut.u_lookup.u_queue.rewind_q && finishes[1:0] == '0) begin
        sent_are_in_the_pipeline :
        assert (sent <= queued && sent == $countones({dut.u_lookup.sent_valid, lookups}));
      end
      load_is_counted :
      assert (8'(u_grant.load_q) + dut.u_walkers.finish_q == 8'(queued) + 8'($countones(
          {dut.push_i, dut.started_q, dut.u_walkers.busy_q}
      )));
      if (dut.result_valid_q) finish_is_known : assert (dut.u_walkers.finish_q == dut.finished_q);
      finish_follows_the_end :
      assert ({dut.u_walkers.finish_q, finishes} == since_end[5:1] && (finishes & lookups) == '0 &&
          (dut.u_reader.end_allowed || dut.u_reader.u_between_ends.waited_q != 7));
      finish_restarts : assert (is_restarted(since_end[6:3]));
      start_restarts :
      assert (is_restarted(
          4'(since_start)
      ) && $countones(
          since_start
      ) <= 1 && dut.u_walkers.start_q == dut.started_q);
      if (dut.started_q)
        starts_a_free_walker :
        assert (dut.walker < Walkers && !dut.u_walkers.busy_q[dut.walker] && !dut.u_walkers.finish_q);
      if (dut.u_walkers.finish_q)
        frees_the_one_that_ended : assert (dut.walker == dut.ended_walker);
      reads_are_tracked : assert (dut.u_reader.in_flight_q == in_flight_q);
      one_reply_at_a_time :
      assert ($countones(
          {dut.reply_ready_o, dut.u_reader.fetch_q, dut.u_reader.decode_q, dut.u_reader.follow_q, dut.u_reader.end_q}
      ) == 1);
    end
  end

  for (genvar stage = 0; stage < 4; stage++) begin : g_stage
    block_t block;
    assign block = stage_blocks[stage];

    always_comb begin
      if (!rst_i && (lookups[stage] || finishes[stage])) holds_a_page : assert (is_page(block));
      if (!rst_i && finishes[stage]) begin
        holds_the_walk :
        assert ({block.context_id, block.page} == {dut.ended_walk.context_id, dut.ended_walk.page} && block.size <= level_size(
            dut.ended_walk.level + 1'b1
        ));
      end
    end
  end

  // The L2 and the walk caches.

  for (genvar set = 0; set < Sets; set++) begin : g_set
    for (genvar way = 0; way < Ways; way++) begin : g_way
      logic in_use;
      block_t block;
      target_t target;
      assign {in_use, block, target} = dut.u_l2.g_way[way].u_entries.words[set];

      always_comb begin
        if (!rst_i && in_use && is_clear(set))
          entry_is_right :
          assert (is_page(block) && is_right(block, labels_of(target.frame), is_fresh(set)));
      end
    end
  end

  for (genvar place = 0; place < 8; place++) begin : g_line
    line_entry_t entry;
    logic swept, fresh;

    assign entry = dut.u_lookup.u_lines.g_places.u_entries.words[place];
    assign swept = count >= place + 3;
    assign fresh = fenced_q || (picked_q && (fencing || (sweeping && swept)));

    always_comb begin
      if (!rst_i && entry.in_use) begin
        is_emptied : assert (!fencing && !((clearing || sweeping) && swept));
        if (!clearing)
          line_is_right :
          assert (is_right(line_block(entry, place), labels_of(entry.target.frame), fresh));
      end
    end
  end

  for (genvar level = 1; level <= 4; level++) begin : g_level
    localparam int unsigned Entries = level == 1 ? 2 : 1;

    for (genvar i = 0; i < Entries; i++) begin : g_entry
      block_t block;
      assign block = dut.u_walk_caches.g_level[level].u_cache.u_blocks.blocks[i];

      always_comb begin
        if (!rst_i && dut.u_walk_caches.g_level[level].u_cache.in_use_q[i]) begin
          knows_its_size :
          assert (dut.u_walk_caches.g_level[level].u_cache.u_blocks.counts[i] == counted_fields(
              block
          ));
          pointer_is_right :
          assert (block.size == level_size(
              level
          ) && is_right(
              block,
              labels_of(
                  dut.u_walk_caches.g_level[level].u_cache.u_data.words[i]
              ),
              is_fresh(
                  0)
          ));
        end
      end
    end

    always_comb begin
      if (!rst_i) begin
        stores_after_a_finish :
        assert ((since_end[5] || !dut.u_walk_caches.g_level[level].u_cache.choose_q) && (since_end[6] || !dut.u_walk_caches.g_level[level].u_cache.write_q));
      end
    end
  end

  always_comb begin
    if (!rst_i && dut.u_walk_caches.g_level[1].u_cache.in_use_q == '1) begin
      pointers_are_apart :
      assert (!overlap(g_level[1].g_entry[0].block, g_level[1].g_entry[1].block));
    end
  end

  // A busy walker is at one step of its walk.

  localparam int unsigned ReadDepth = 2 ** WalkerBits;

  logic [WalkerBits:0] reads_in_ram;
  logic [ Walkers-1:0] owed_by_walkers;

  assign reads_in_ram = dut.u_reader.u_reads.write_q - dut.u_reader.u_reads.read_q;
  always_comb if (!rst_i) reads_fit : assert (reads_in_ram <= ReadDepth);

  for (genvar w = 0; w < Walkers; w++) begin : g_walker
    logic [ReadDepth-1:0] in_ram;
    logic first, offered, fetched, decoded, ending, frees, asks_line, has_beat;
    labels_t labels;  // of its table, or of the entry that it read there
    walk_t walk, stored;
    block_t address;

    assign address = dut.u_walkers.u_addresses.blocks[w];
    assign first = since_start[3:2] != '0 && dut.u_reader.first_walker_q == w;
    assign stored = dut.u_reader.u_walks.words[w];
    assign has_beat = dut.u_reader.beat_q && dut.u_reader.walker_q == w;
    assign offered = dut.read_valid_o && dut.read_walker_o == w;
    assign fetched = dut.u_reader.fetch_q && dut.u_reader.walker_q == w;
    assign decoded = !dut.reply_ready_o && !dut.u_reader.fetch_q && dut.u_reader.walker_q == w;
    assign ending = since_end[5:1] != '0 && dut.ended_walker == w;
    assign frees = since_end[6] && dut.ended_walker == w;
    assign walk = first ? dut.u_reader.first_walk_q : decoded ? dut.u_reader.walk_q : ending || frees ? dut.ended_walk : dut.u_reader.u_walks.words[w];

    always_comb begin
      {labels, asks_line} = {labels_q[w], asked_line_q[w]};
      for (int unsigned i = 0; i < ReadDepth; i++) begin
        automatic logic line;
        automatic logic [WalkerBits-1:0] walker;
        automatic system_address_t entry;
        {line, walker, entry} = dut.u_reader.u_reads.words[i];
        in_ram[i] = WalkerBits'(i - dut.u_reader.u_reads.read_q) < reads_in_ram && walker == w;
        if (in_ram[i]) {labels, asks_line} = {labels_at(entry), line};
      end
      if (first)
        labels = since_start[2] ? labels_of(
          dut.u_reader.first_table_q
        ) : labels_at(
          dut.u_reader.first_address_q
        );
      if (offered) {labels, asks_line} = {labels_at(dut.read_address_o), dut.read_line_o};
      if (fetched || decoded) labels = labels_of(dut.pointer);
      if (ending || frees) labels = labels_of(dut.ended_target.frame);
    end

    assign owed_by_walkers[w] = dut.u_walkers.busy_q[w] && answers_watched(
        address
    ) && (dut.u_walkers.u_wanted.words[w][0] ||
          (dut.u_walkers.join_q && dut.walker == w && dut.stations_q[0]));

    always_comb begin
      if (!rst_i) begin
        is_at_one_step :
        assert ($countones(
            {first, in_ram, offered, in_flight_q[w], fetched, decoded, ending}
        ) == dut.u_walkers.busy_q[w]);
        if (dut.u_walkers.busy_q[w]) begin
          walks_its_address :
          assert (address == {walk.context_id, Size4KiB, walk.page} && walk.level <= walk.first_level && walk.first_level <= 4);
          table_is_right :
          assert (is_right(
              {walk.context_id, level_size(walk.level + 1'b1), walk.page}, labels, fenced_q
          ));
        end
        if (dut.u_walkers.busy_q[w])
          knows_its_size : assert (dut.u_walkers.u_addresses.counts[w] == '1);
        if (in_ram != '0 || offered || in_flight_q[w])
          reads_a_line_at_level_0 : assert (asks_line == (walk.level == 0));
        line_is_open :
        assert (trailing_q[w] == (has_beat ? stored.level == 0 && !dut.u_reader.last_q : dut.u_reader.open[w]));
        if (trailing_q[w] || dut.u_reader.open[w]) begin
          line_is_alone :
          assert (asked_line_q[w] && stored.level == 0 && !(first || in_ram != '0 || offered || in_flight_q[w]) && !(dut.started_q && dut.walker == w) && !(decoded && dut.u_reader.walk_q.level != 0) && !(decoded && dut.u_reader.follow_q));
          line_is_known : assert (dut.u_walkers.busy_q[w] || dut.open_lines[w]);
          line_has_the_right_table :
          assert (is_right({stored.context_id, Size2MiB, stored.page}, labels_q[w], fenced_q));
        end
        if (first) has_read_nothing : assert (walk.level == walk.first_level);
        if (decoded && dut.u_reader.end_q)
          leaf_fits : assert (dut.u_reader.size_q <= level_size(walk.level) + (walk.level == 0));
      end
    end

    for (genvar level = 1; level <= 4; level++) begin : g_pointer
      always_comb begin
        if (!rst_i && (dut.u_walkers.busy_q[w] || frees) && walk.level < level && level <= walk.first_level) begin
          is_right_so_far :
          assert (is_right(
              {
                walk.context_id, level_size(level), walk.page
              },
              labels_of(
                  dut.u_walk_caches.g_level[level].u_pointers.words[w]
              ),
              fenced_q
          ));
        end
      end
    end
  end

  // The results: those in the queue's RAM, then its head, the bus, and the one being pushed.

  localparam int unsigned Places = dut.u_results.Places;
  localparam int unsigned Head = Places;
  localparam int unsigned Bus = Places + 1;
  localparam int unsigned Pushed = Places + 2;
  typedef logic [$clog2(Places)-1:0] offset_t;

  logic [$bits(offset_t):0] results_in_ram;
  logic [Pushed:0] fences, owed_in_results;
  logic [Pushed:0][$bits(offset_t):0] turns;  // the lowest leaves first

  assign results_in_ram = dut.u_results.u_queue.write_q - dut.u_results.u_queue.read_q;

  for (genvar i = 0; i <= Pushed; i++) begin : g_result
    logic held, follows_fence;
    logic [1:0] stations;
    result_t result;

    if (i == Head) begin : g_head
      assign {held, stations, result} = {
        dut.u_results.head_valid, dut.u_results.head_stations, dut.u_results.head
      };
      assign turns[i] = 1;
    end else if (i == Bus) begin : g_bus
      assign {held, stations, result} = {
        dut.result_valid_o != '0, dut.result_valid_o, dut.result_o
      };
      assign turns[i] = 0;
    end else if (i == Pushed) begin : g_pushed
      assign {held, stations, result} = {
        dut.result_valid_q, dut.u_results.stations_i, dut.result_q
      };
      assign turns[i] = '1;
    end else begin : g_stored
      offset_t offset;
      assign offset = offset_t'(i - dut.u_results.u_queue.read_q);
      assign {held, stations, result} = {offset < results_in_ram, dut.u_results.u_queue.words[i]};
      assign turns[i] = offset + 2;
    end

    assign fences[i] = held && result.fence;
    assign owed_in_results[i] = held && !result.fence && stations[0] && answers_watched(
        result.translation.block
    );

    always_comb begin
      follows_fence = behind;
      for (int unsigned other = 0; other <= Pushed; other++)
      follows_fence |= fenced_q && fences[other] && turns[other] < turns[i];
    end

    always_comb begin
      if (!rst_i && held) begin
        if (result.fence)
          fence_is_whole :
          assert (stations == '1 && result.translation.block == maintenance.scope);
          else
            result_is_right :
            assert (is_page(
                result.translation.block
            ) && (result.translation.status != StatusOk || is_right(
                result.translation.block, labels_of(result.translation.target.frame), follows_fence
            )));
      end
    end
  end

  // The last place is free again before the next walk or fence needs it.
  logic [3:0] last_place_age_q;
  logic [$bits(offset_t)+1:0] taken;
  logic full;

  assign full = dut.u_results.taken_q[Places-1];
  assign taken = $bits(
      taken
  )'(results_in_ram) + $bits(
      taken
  )'($countones(
      {dut.u_results.head_valid, dut.result_valid_q, finishes}
  ));

  always_ff @(posedge clk_i) last_place_age_q <= full ? last_place_age_q + 1'b1 : 4'd1;

  always_comb begin
    if (!rst_i) begin
      results_are_counted :
      assert (taken <= Places && dut.u_results.taken_q == Places'((1 << taken) - 1) && (!clearing || taken == 0));
      one_fence_is_on_its_way :
      assert ($countones({fences, u_maintenance.fence_sent_q}) == arriving);
      if (full) begin
        last_place_is_young :
        assert (last_place_age_q inside {[1 : 7]} && !fencing && (!sweeping || last_place_age_q >= count + 2));
        no_walk_ends_yet :
        assert ((dut.u_walkers.busy_q == '0 && !dut.started_q) ||
            (!dut.u_reader.end_allowed && dut.u_reader.u_between_ends.waited_q + 1 == last_place_age_q));
      end
      if (owed_q) begin
        owed_is_somewhere :
        assert ({owed_in_queue, owed_by_walkers, owed_in_results} != '0 ||
            (dut.started_q && dut.stations_q[0] && answers_watched(
            {dut.result_q.translation.block.context_id, Size4KiB, dut.result_q.translation.block.page}
        )));
      end
    end
  end

  for (genvar s = 0; s < 2; s++) begin : g_station
    logic [2:0] waited;
    assign waited = dut.u_results.g_station[s].u_rest.waited_q;

    always_comb begin
      if (!rst_i) begin
        if (dut.u_results.rested[s])
          has_rested :
          assert (resting_q[s] <= 1 && !dut.result_valid_o[s]);
          else
            rests :
            assert (waited <= 6 && dut.result_valid_o[s] == (waited == 0) && resting_q[s] == 3'(-waited) && (!full || waited >= last_place_age_q));
      end
    end
  end
endmodule
