// The shared part with its arbiter and its maintenance, wired as in weft_mmu, for two stations that
// ask anything and a memory that gives any entries, in any order, at any time, and lines of any length.
//
// The tables of a context, and the pages that they map, lie in its own half of memory. The solver
// picks one command whose scope has the watched page. Every entry that is read before it is stale,
// and so is every entry of a table that a stale pointer leads to.
module weft_formal_mmu_shared
  import weft_mmu_pkg::*;
  import weft_formal_mmu_pkg::*;
#(
    parameter int unsigned Sets = 2,
    parameter int unsigned Ways = 2,
    parameter int unsigned Walkers = 2,
    parameter bit Narrow = 1'b0,
    localparam int unsigned WalkerBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic [5:0] starts_i,  // all ones: so a random search leaves time between commands
    input logic picks_i,
    flushing_i,
    read_ready_i,
    replies_i,
    reply_error_i,
    reply_last_i,
    input logic [1:0] asks_i,
    hint_streams_i,
    prefetch_stations_i,
    input logic [2:0] hints_i,
    input block_t any_question_i,
    input maintenance_t any_command_i,
    input logic [WalkerBits-1:0] reply_walker_i,
    input logic [63:0] any_entry_i
);
  localparam int unsigned QueuePlaces = 4;
  localparam int unsigned FrameInEntry = 10;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic open, room, push, demand, settled, unloaded, holds_grants, sweep, fence, start, maintaining;
  logic
      read_valid_o,
      reply_valid_i,
      reply_ready_o,
      busy_o,
      picked_q,
      fenced_q,
      behind,
      acted,
      done,
      owed_q;
  logic stream, sweep_lines, any_line_open_o, read_line_o;
  logic [9:0] sweep_place;
  line_write_t line_write_o;
  logic [2**WalkerBits-1:0] asked_line_q, trailing_q;
  logic [1:0] stations, result_valid_o;
  logic [weft_pkg::index_bits(Sets)-1:0] sweep_set;
  logic [WalkerBits-1:0] read_walker_o;
  logic [2**WalkerBits-1:0] in_flight_q;
  logic [2**WalkerBits-1:0][1:0] labels_q;  // of the entry that each read will give
  logic [63:0] reply_entry_i;
  system_address_t read_address_o;
  watched_t watched_q;
  block_t asked, question, watched_question_q;
  assign watched_q = {watched_question_q.context_id[0], watched_question_q.page};
  maintenance_t command, maintenance;
  result_t result_o;

  weft_mmu_grant #(2, Walkers, QueuePlaces) u_grant (
      .clk_i,
      .rst_i,
      .miss_valid_i(open ? asks_i : '0),
      .miss_i('{2{asked}}),
      .miss_taken_o(),
      .hint_valid_i(open ? hints_i : '0),
      .hint_i('{3{asked}}),
      .hint_taken_o(),
      .hint_streams_i,
      .prefetch_stations_i,
      .prefetch_granted_o(),
      .allowed_i(room && !holds_grants),
      .push_o(push),
      .question_o(question),
      .stations_o(stations),
      .demand_o(demand),
      .stream_o(stream),
      .settled_i(settled),
      .unloaded_o(unloaded)
  );
  weft_mmu_shared #(
      .Stations(2),
      .Sets(Sets),
      .Ways(Ways),
      .QueuePlaces(QueuePlaces),
      .WalkCache4Entries(1),
      .WalkCache3Entries(1),
      .WalkCache2Entries(1),
      .WalkCache1Entries(2),
      .Walkers(Walkers),
      .Contexts(2),
      .LinePages(8)
  ) dut (
      .*,
      .room_o(room),
      .push_i(push),
      .question_i(question),
      .stations_i(stations),
      .demand_i(demand),
      .stream_i(stream),
      .sweep_lines_i(sweep_lines),
      .sweep_place_i(sweep_place),
      .broken_i(1'b0),
      .corrupt_o(),
      .settled_o(settled),
      .maintenance_i(maintenance),
      .sweep_i(sweep),
      .sweep_set_i(sweep_set),
      .fence_i(fence),
      .prefetch_granted_i(1'b0),
      .events_o()
  );
  weft_mmu_maintenance #(Sets, 8) u_maintenance (
      .clk_i,
      .rst_i,
      .open_o(open),
      .clear_source_o(),
      .source_o(),
      .start_i(start),
      .command_i(command),
      .command_o(maintenance),
      .busy_o(maintaining),
      .holds_grants_o(holds_grants),
      .unloaded_i(unloaded && !any_line_open_o),
      .sweep_lines_o(sweep_lines),
      .sweep_place_o(sweep_place),
      .arriving_o(),
      .sweep_o(sweep),
      .sweep_set_o(sweep_set),
      .fence_o(fence),
      .fence_on_bus_i(result_valid_o[0] && result_o.fence),
      .flushing_i
  );

  weft_formal_stream #(1 + WalkerBits + 56) u_reads (
      .*,
      .valid_i(read_valid_o),
      .ready_i(read_ready_i),
      .data_i ({read_line_o, read_walker_o, read_address_o})
  );
  weft_formal_mmu_fence u_fence (
      .*,
      .on_bus_i(result_valid_o[0] && result_o.fence && fenced_q),
      .behind_o(behind),
      .acted_o (acted),
      .done_o  (done)
  );

  // The neighbours.

  assign start = starts_i == '1 && open && !maintaining && !rst_i;
  assign reply_valid_i = replies_i && (in_flight_q[reply_walker_i] || trailing_q[reply_walker_i]);

  always_comb begin
    asked = any_question_i & block_bits(2);
    if (!is_page(asked)) asked.size = Size4KiB;
    asked.page = narrowed(asked.page, Narrow);

    command = any_command_i;
    command.scope &= block_bits(2);
    command.scope.page = narrowed(command.scope.page, Narrow);
    command.root = frame_t'(narrowed(page_t'(command.root), Narrow));
    command.root[ContextBit:StaleBit] = {command.scope.context_id[0], 1'b0};

    reply_entry_i = Narrow ? 64'(any_entry_i[7:0]) : any_entry_i;
    reply_entry_i[FrameInEntry+StaleBit+:2] = labels_q[reply_walker_i];
  end

  always_ff @(posedge clk_i) begin
    if (reply_valid_i && reply_ready_o) begin
      in_flight_q[reply_walker_i] <= 1'b0;
      trailing_q[reply_walker_i]  <= asked_line_q[reply_walker_i] && !reply_last_i;
    end
    if (read_valid_o && read_ready_i) begin
      in_flight_q[read_walker_o] <= 1'b1;
      asked_line_q[read_walker_o] <= read_line_o;
      labels_q[read_walker_o] <= read_address_o[12+StaleBit+:2] | 2'(!picked_q);
    end
    if (start && picks_i && contains(command.scope, watched_q)) picked_q <= 1'b1;
    if (fence && picked_q) fenced_q <= 1'b1;
    if (rst_i) begin
      {in_flight_q, trailing_q, picked_q, fenced_q} <= '0;
      watched_question_q <= asked;
    end
  end

  // The properties.

  translation_t translation;
  logic fills_line, translated, for_watched, was_stale_q, was_joined_q;
  logic [1:0][2:0] resting_q;

  assign translation = result_o.translation;
  assign fills_line  = open && line_write_o.valid && line_write_o.in_use;
  assign translated  = result_valid_o != '0 && !result_o.fence && translation.status == StatusOk;
  assign for_watched = translated && contains(translation.block, watched_q);

  always_ff @(posedge clk_i) begin
    // Station 0 is owed an answer to the watched question.
    if (result_valid_o[0] && !result_o.fence && overlap(translation.block, watched_question_q))
      owed_q <= 1'b0;
    if (push && stations[0] && question == watched_question_q) owed_q <= 1'b1;
    for (int unsigned s = 0; s < 2; s++)
    resting_q[s] <= result_valid_o[s] ? 3'd7 : resting_q[s] - 3'(resting_q[s] != 0);
    if (for_watched && translation.target.frame[StaleBit]) was_stale_q <= 1'b1;
    if (dut.joins && dut.stations[0] && dut.block == watched_question_q) was_joined_q <= 1'b1;
    if (rst_i) {owed_q, resting_q, was_stale_q, was_joined_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (read_valid_o)
        one_read_for_each_id :
        assert (read_walker_o < Walkers && !in_flight_q[read_walker_o] && !trailing_q[read_walker_o]);
      if (owed_q) no_question_is_lost : assert (!unloaded || busy_o || result_valid_o[0]);
      if (translated)
        own_context : assert (translation.target.frame[ContextBit] == translation.block.context_id);
      if (for_watched && behind) never_stale : assert (!translation.target.frame[StaleBit]);
      if (push && stream) stream_is_for_no_station : assert (stations == '0);
      if (fills_line)
        line_keeps_its_context :
        assert (line_write_o.target.frame[ContextBit] == line_write_o.context_id);
      if (fills_line && fenced_q && {line_write_o.context_id[0], line_write_o.page} == watched_q)
        line_is_never_stale : assert (!line_write_o.target.frame[StaleBit]);
      if (picked_q && !maintaining) busy_until_done : assert (done);

      // What weft_formal_mmu_station assumes.
      results_are_apart : assert ((result_valid_o & {resting_q[1] != 0, resting_q[0] != 0}) == '0);
      if (result_valid_o != '0 && !result_o.fence)
        results_are_pages : assert (is_page(translation.block));
      if (result_valid_o != '0 && result_o.fence)
        fence_goes_to_all : assert (result_valid_o == '1 && translation.block == maintenance.scope);

      stale_then_fresh : cover (was_stale_q && behind && for_watched);
      answers_a_question_that_joined : cover (was_joined_q && !owed_q && unloaded);
      skips_a_line_that_is_there : cover (dut.skips);
      two_reads_in_flight : cover ($countones(in_flight_q) == 2);
    end
  end

  weft_formal_mmu_shared_lemmas #(Sets, Ways, Walkers, QueuePlaces) u_lemmas (.*);
endmodule
