// The part that all stations share: from granted questions to results, by the L2 or by a walk.
module weft_mmu_shared
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Stations          = 2,
    parameter  int unsigned Sets              = 4,
    parameter  int unsigned Ways              = 2,
    parameter  int unsigned QueuePlaces       = 8,
    parameter  int unsigned QueueDelay        = 0,
    parameter  int unsigned WalkCache4Entries = 2,
    parameter  int unsigned WalkCache3Entries = 2,
    parameter  int unsigned WalkCache2Entries = 2,
    parameter  int unsigned WalkCache1Entries = 2,
    parameter  int unsigned Walkers           = 2,
    parameter  int unsigned Contexts          = 4,
    parameter  int unsigned LinePages         = 0,
    parameter  int unsigned NpaBits           = 57,
    parameter  int unsigned SpaBits           = 56,
    parameter  int unsigned Parity            = 0,
    localparam int unsigned SetBits           = weft_pkg::index_bits(Sets),
    localparam int unsigned WalkerBits        = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,

    output logic                  room_o,
    input  logic                  push_i,
    input  block_t                question_i,
    input  logic   [Stations-1:0] stations_i,
    input  logic                  demand_i,
    input  logic                  stream_i,
    output logic                  settled_o,

    output logic        [Stations-1:0] result_valid_o,
    output result_t                    result_o,
    output line_write_t                line_write_o,
    output logic                       any_line_open_o,

    output logic                             read_valid_o,
    input  logic                             read_ready_i,
    output logic            [WalkerBits-1:0] read_walker_o,
    output system_address_t                  read_address_o,
    output logic                             read_line_o,
    input  logic                             reply_valid_i,
    output logic                             reply_ready_o,
    input  logic            [WalkerBits-1:0] reply_walker_i,
    input  logic            [          63:0] reply_entry_i,
    input  logic                             reply_error_i,
    input  logic                             reply_last_i,

    input maintenance_t               maintenance_i,
    input logic                       sweep_i,
    input logic         [SetBits-1:0] sweep_set_i,
    input logic                       sweep_lines_i,
    input logic         [        9:0] sweep_place_i,
    input logic                       fence_i,

    input  logic           prefetch_granted_i,
    output shared_events_t events_o,
    output logic           busy_o,

    input  logic broken_i,
    output logic corrupt_o
);
  localparam int unsigned ContextBits = weft_pkg::index_bits(Contexts);

  // The pipeline, and the three structures that it probes.

  logic read, probe_valid, room_for_two, results_empty, walk_ends, walk_ok_q;
  logic
      l2_hit,
      walker_match,
      walker_free,
      rejects,
      hits,
      skips,
      joins,
      starts,
      finishes,
      sweeps,
      demand;
  logic [4:0] corrupt;
  logic [Walkers-1:0] open_lines;
  logic [SetBits-1:0] set;
  logic [Stations-1:0] stations, wanted;
  logic [WalkerBits-1:0] walker, ended_walker;
  logic [ContextBits-1:0] mode_of;
  mode_e mode;
  mode_e [2**ContextBits-1:0] modes_q;
  block_t probe, span_probe, block, ending_block;
  status_e rejection, ended_status;
  size_e l2_size;
  target_t l2_target, ended_target;
  walk_t ended_walk;

  // The cycle after the decision.
  logic result_valid_q, finished_q, started_q, demand_q;
  logic [Stations-1:0] stations_q;
  mode_e mode_q;
  result_t result_q;

  // The walk's status holds from three cycles before its finish.
  always_ff @(posedge clk_i) walk_ok_q <= ended_status == StatusOk;

  weft_mmu_lookup #(
      .Stations   (Stations),
      .Sets       (Sets),
      .Contexts   (Contexts),
      .QueuePlaces(QueuePlaces),
      .QueueDelay (QueueDelay),
      .LinePages  (LinePages),
      .Parity     (Parity)
  ) u_lookup (
      .clk_i,
      .rst_i,
      .room_o,
      .push_i,
      .question_i,
      .stations_i,
      .demand_i,
      .walk_ends_i   (walk_ends),
      .ending_block_i(ending_block),
      .sweep_i,
      .sweep_set_i,
      .scope_i       (maintenance_i.scope),
      .read_o        (read),
      .set_o         (set),
      .mode_of_o     (mode_of),
      .mode_i        (modes_q[mode_of]),
      .probe_valid_o (probe_valid),
      .probe_o       (probe),
      .span_probe_o  (span_probe),
      .result_room_i (room_for_two),
      .l2_hit_i      (l2_hit),
      .walker_match_i(walker_match),
      .walker_free_i (walker_free),
      .walk_ok_i     (walk_ok_q),
      .block_o       (block),
      .stations_o    (stations),
      .demand_o      (demand),
      .mode_o        (mode),
      .rejects_o     (rejects),
      .rejection_o   (rejection),
      .hits_o        (hits),
      .joins_o       (joins),
      .starts_o      (starts),
      .finishes_o    (finishes),
      .sweeps_o      (sweeps),
      .stream_i,
      .line_write_i  (line_write_o),
      .skips_o       (skips),
      .corrupt_o     (corrupt[0])
  );

  weft_mmu_l2 #(
      .Sets    (Sets),
      .Ways    (Ways),
      .Contexts(Contexts),
      .Parity  (Parity)
  ) u_l2 (
      .clk_i,
      .read_i        (read),
      .set_i         (set),
      .probe_i       (probe),
      .hit_o         (l2_hit),
      .hit_size_o    (l2_size),
      .hit_target_o  (l2_target),
      .touch_i       (hits),
      .drop_i        (sweeps),
      .store_i       (finishes && walk_ok_q),
      .store_block_i (block),
      .store_target_i(ended_target)
  );

  weft_mmu_walker_pool #(
      .Walkers (Walkers),
      .Stations(Stations),
      .Contexts(Contexts),
      .Parity  (Parity)
  ) u_walkers (
      .clk_i,
      .rst_i,
      .probe_valid_i    (probe_valid),
      .probe_i          (span_probe),
      .match_o          (walker_match),
      .any_free_o       (walker_free),
      .start_i          (starts),
      .join_i           (joins),
      .finish_i         (finishes),
      .finished_walker_i(ended_walker),
      .context_i        (result_q.translation.block.context_id),
      .page_i           (result_q.translation.block.page),
      .stations_i       (stations_q),
      .walker_o         (walker),
      .wanted_o         (wanted),
      .open_lines_i     (open_lines),
      .corrupt_o        (corrupt[1])
  );

  logic cached, pointer_valid;
  logic [WalkerBits-1:0] pointer_walker;
  level_t cached_level, pointer_level, first_level;
  frame_t cached_table, pointer, root;

  weft_mmu_walk_caches #(
      .Level1Entries(WalkCache1Entries),
      .Level2Entries(WalkCache2Entries),
      .Level3Entries(WalkCache3Entries),
      .Level4Entries(WalkCache4Entries),
      .Walkers      (Walkers),
      .Contexts     (Contexts),
      .Parity       (Parity)
  ) u_walk_caches (
      .clk_i,
      .rst_i,
      .probe_valid_i   (probe_valid),
      .probe_i         (probe),
      .start_i         (starts),
      .hit_o           (cached),
      .level_o         (cached_level),
      .table_o         (cached_table),
      .pointer_valid_i (pointer_valid),
      .pointer_walker_i(pointer_walker),
      .pointer_level_i (pointer_level),
      .pointer_i       (pointer),
      .drop_i          (sweeps),
      .store_i         (finishes && walk_ok_q),
      .store_walker_i  (ended_walker),
      .store_context_i (ended_walk.context_id),
      .store_page_i    (ended_walk.page),
      .first_level_i   (ended_walk.first_level),
      .last_level_i    (ended_walk.level)
  );

  // Contexts.

  typedef logic [$bits(frame_t)+Parity-1:0] root_word_t;

  root_word_t root_word;
  logic sets_context, unused_merge_size;

  assign root = frame_t'(root_word);
  assign corrupt[4] = Parity != 0 && started_q && ^root_word;
  assign unused_merge_size = ^maintenance_i.merge_size;  // the stations keep it
  assign sets_context = fence_i && maintenance_i.sets_context;

  always_ff @(posedge clk_i) begin
    if (rst_i) modes_q <= '0;
    else if (sets_context) begin
      modes_q[ContextBits'(maintenance_i.scope.context_id)] <= maintenance_i.mode;
    end
  end

  weft_lutram #(
      .Width($bits(root_word_t)),
      .Depth(Contexts)
  ) u_roots (
      .clk_i,
      .write_i      (sets_context),
      .write_index_i(ContextBits'(maintenance_i.scope.context_id)),
      .write_data_i (root_word_t'({^maintenance_i.root, maintenance_i.root})),
      .read_index_i (ContextBits'(result_q.translation.block.context_id)),
      .read_data_o  (root_word)
  );

  // Walks.

  walk_t first_walk;

  assign first_level = cached ? cached_level : root_level(mode_q);
  assign first_walk = '{
          context_id: result_q.translation.block.context_id,
          page: result_q.translation.block.page,
          first_level: first_level,
          level: first_level,
          demand: demand_q
      };

  weft_mmu_table_reader #(
      .Walkers(Walkers),
      .Contexts(Contexts),
      .LinePages(LinePages),
      .NpaBits(NpaBits),
      .SpaBits(SpaBits),
      .Parity(Parity)
  ) u_reader (
      .clk_i,
      .rst_i,
      .start_i         (started_q),
      .start_walker_i  (walker),
      .start_walk_i    (first_walk),
      .start_table_i   (cached ? cached_table : root),
      .start_at_root_i (!cached),
      .read_valid_o,
      .read_ready_i,
      .read_walker_o,
      .read_address_o,
      .reply_valid_i,
      .reply_ready_o,
      .reply_walker_i,
      .reply_entry_i,
      .reply_error_i,
      .pointer_valid_o (pointer_valid),
      .pointer_walker_o(pointer_walker),
      .pointer_level_o (pointer_level),
      .pointer_o       (pointer),
      .ends_o          (walk_ends),
      .ending_block_o  (ending_block),
      .ended_walker_o  (ended_walker),
      .ended_walk_o    (ended_walk),
      .ended_status_o  (ended_status),
      .ended_target_o  (ended_target),
      .read_line_o,
      .reply_last_i,
      .sweep_i         (sweep_lines_i),
      .sweep_place_i,
      .line_write_o,
      .open_lines_o    (open_lines),
      .broken_i,
      .corrupt_o       (corrupt[2])
  );

  // Results.

  always_ff @(posedge clk_i) begin
    result_q.fence              <= fence_i;
    result_q.translation.block  <= fence_i ? maintenance_i.scope : block;
    result_q.translation.status <= finishes ? ended_status : rejects ? rejection : StatusOk;
    result_q.translation.target <= finishes ? ended_target : l2_target;
    // Parity also covers a target that nothing uses, which must not be X.
    if (Parity != 0 && !finishes && !hits) result_q.translation.target <= '0;
    if (!fence_i && !finishes) result_q.translation.block.size <= rejects ? Size4KiB : l2_size;
    stations_q     <= fence_i ? '1 : stations;
    demand_q       <= demand;
    mode_q         <= mode;
    finished_q     <= finishes;
    started_q      <= !rst_i && starts;
    result_valid_q <= !rst_i && (rejects || hits || finishes || fence_i);
  end

  weft_mmu_results #(
      .Stations(Stations),
      .Parity  (Parity)
  ) u_results (
      .clk_i,
      .rst_i,
      .take_i        ({walk_ends, rejects || hits || fence_i}),
      .room_for_two_o(room_for_two),
      .empty_o       (results_empty),
      .push_i        (result_valid_q),
      .result_i      (result_q),
      .stations_i    (finished_q ? wanted : stations_q),
      .valid_o       (result_valid_o),
      .result_o,
      .corrupt_o     (corrupt[3])
  );

  level_t later_reads;

  assign later_reads = ended_walk.first_level - ended_walk.level;
  assign corrupt_o = corrupt != '0;
  assign any_line_open_o = open_lines != '0;
  assign settled_o = rejects || hits || skips || joins || finishes;
  assign busy_o = !results_empty;
  assign events_o = '{
          l2_hit: hits && demand,
          l2_merge: joins && demand,
          walk_of_reads: finishes && ended_walk.demand ? 5'd1 << later_reads : '0,
          prefetch: prefetch_granted_i,
          warm_walk: finishes && !ended_walk.demand
      };
endmodule
