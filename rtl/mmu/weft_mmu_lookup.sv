// The shared part's pipeline. It carries questions, finishing walks and the sweep of an
// invalidation past the L2, the walkers and the walk caches, and decides what each one does.
//
// Like a station's, it never stalls: a question that cannot go on is sent down it again.
//   t-4  choose the operation; a finish or a sweep takes the question's slot
//   t-3  hash, and read the L2 set
//   t-2  read the context's mode
//   t-1  probe
//   t    decide (the lookup or the finish of docs/blocks/mmu-timing.md)
module weft_mmu_lookup
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Stations    = 2,
    parameter  int unsigned Sets        = 4,
    parameter  int unsigned Contexts    = 4,
    parameter  int unsigned QueuePlaces = 8,
    parameter  int unsigned QueueDelay  = 0,
    parameter  int unsigned LinePages   = 0,
    parameter  int unsigned Parity      = 0,
    localparam int unsigned SetBits     = weft_pkg::index_bits(Sets),
    localparam int unsigned ContextBits = weft_pkg::index_bits(Contexts)
) (
    input logic clk_i,
    input logic rst_i,

    output logic                  room_o,
    input  logic                  push_i,
    input  block_t                question_i,
    input  logic   [Stations-1:0] stations_i,
    input  logic                  demand_i,
    input  logic                  stream_i,

    input line_write_t               line_write_i,
    input logic                      walk_ends_i,
    input block_t                    ending_block_i,
    input logic                      sweep_i,
    input logic        [SetBits-1:0] sweep_set_i,
    input block_t                    scope_i,

    // t-3
    output logic               read_o,
    output logic [SetBits-1:0] set_o,

    // t-2
    output logic [ContextBits-1:0] mode_of_o,
    input  mode_e    mode_i,

    // t-1: a question is probed by its address, and by its span among the walkers.
    output logic   probe_valid_o,
    output block_t probe_o,
    output block_t span_probe_o,

    // t
    input  logic                   result_room_i,
    input  logic                   l2_hit_i,
    input  logic                   walker_match_i,
    input  logic                   walker_free_i,
    input  logic                   walk_ok_i,
    output block_t                 block_o,
    output logic    [Stations-1:0] stations_o,
    output logic                   demand_o,
    output mode_e                  mode_o,
    output logic                   rejects_o,       // with a status of:
    output status_e                rejection_o,
    output logic                   hits_o,
    output logic                   skips_o,         // a stream hint for a line that is there
    output logic                   joins_o,
    output logic                   starts_o,
    output logic                   finishes_o,
    output logic                   sweeps_o,

    output logic corrupt_o
);
  localparam int unsigned PageSizes = 6;
  typedef logic [PageSizes-1:0] sizes_t;
  typedef logic [SetBits-1:0] set_t;

  typedef struct packed {
    logic                stream;
    block_t              block;
    logic [Stations-1:0] stations;
    logic                demand;
  } question_t;
  typedef logic [$bits(question_t)+Parity-1:0] word_t;

  // Which operation a stage holds, if any.
  typedef struct packed {
    logic lookup;
    logic finish;
    logic sweep;
  } kind_t;

  function automatic set_t fold(page_t bits);
    set_t folded = '0;
    for (int unsigned low = 0; low < $bits(page_t); low += SetBits) folded ^= set_t'(bits >> low);
    return folded;
  endfunction

  function automatic set_t hash(context_t context_id, page_t page, size_e size);
    set_t number;
    case (size)
      Size4KiB: number = fold(page);
      Size64KiB: number = fold(page >> 4);
      Size2MiB: number = fold(page >> 9);
      Size1GiB: number = fold(page >> 18);
      Size512GiB: number = fold(page >> 27);
      default: number = fold(page >> 36);
    endcase
    return (number ^ fold(page_t'(context_id))) & set_t'(Sets - 1);
  endfunction

  logic queue_full, unused_empty, sent_valid, leaves, restart;
  word_t sent_word;
  question_t pushed, sent, hash_q, fetch_q, probe_q, decide_q;
  kind_t hash_kind_q, fetch_kind_q, probe_kind_q, decide_kind_q;
  size_e hash_size_q, fetch_size_q, probe_size_q, contain_size_q, next_size_q;
  sizes_t probed_now_q, probed_q, present_q, unprobed, unprobed_q, unused_smallest;
  logic [$bits(size_e)-1:0] smallest_unprobed;
  set_t sweep_set_q;
  mode_e probe_mode_q;
  logic rewound_q, rejected_q, any_unprobed_q, finish_restart;

  assign room_o = !queue_full;
  assign pushed = {stream_i, question_i & block_bits(Contexts), stations_i, demand_i};
  assign sent = question_t'(sent_word);
  assign corrupt_o = Parity != 0 && sent_valid && ^sent_word;

  weft_replay_queue #(
      .Width($bits(word_t)),
      .Depth(QueuePlaces),
      .Delay(QueueDelay)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i  (word_t'({^pushed, pushed})),
      .full_o  (queue_full),
      .empty_o (unused_empty),
      .valid_o (sent_valid),
      .data_o  (sent_word),
      .pop_i   (leaves),
      .rewind_i(restart)
  );

  assign read_o = hash_kind_q != '0;
  assign set_o = hash_kind_q.sweep ? sweep_set_q : hash(
      hash_q.block.context_id, hash_q.block.page, hash_size_q
  );
  assign mode_of_o = ContextBits'(fetch_q.block.context_id);
  assign probe_valid_o = probe_kind_q != '0;
  assign probe_o = {probe_q.block.context_id, contain_size_q, probe_q.block.page};
  assign span_probe_o = probe_q.block;
  // probed_q is the oldest question's, so it is not this one's while another is being decided.
  assign unprobed = present_q & ~(sizes_t'(1) << probe_size_q) &
      ~(decide_kind_q.lookup ? '0 : probed_q);

  always_ff @(posedge clk_i) begin
    hash_q      <= sent;
    // Only the oldest question, which is the first sent after a rewind, can have probed before.
    hash_size_q <= rewound_q && probed_q != '0 ? next_size_q : sent.block.size;
    sweep_set_q <= sweep_set_i;
    if (sweep_i) hash_q.block <= scope_i;
    if (walk_ends_i) begin
      hash_q.block <= ending_block_i;
      hash_size_q  <= ending_block_i.size;
    end

    fetch_q        <= hash_q;
    fetch_size_q   <= hash_size_q;

    probe_q        <= fetch_q;
    probe_size_q   <= fetch_size_q;
    probe_mode_q   <= mode_i;
    contain_size_q <= fetch_kind_q.lookup ? Size4KiB : fetch_q.block.size;

    decide_q       <= probe_q;
    mode_o         <= probe_mode_q;
    probed_now_q   <= sizes_t'(1) << probe_size_q;
    unprobed_q     <= unprobed;
    any_unprobed_q <= unprobed != '0 && !probe_q.stream;
    rejected_q     <= probe_mode_q == ModeOff || too_wide(probe_q.block.page, probe_mode_q);

    hash_kind_q    <= '{lookup: sent_valid && !walk_ends_i, finish: walk_ends_i, sweep: sweep_i};
    fetch_kind_q   <= hash_kind_q;
    probe_kind_q   <= fetch_kind_q;
    decide_kind_q  <= probe_kind_q;
    if (restart) begin
      hash_kind_q.lookup   <= 1'b0;
      fetch_kind_q.lookup  <= 1'b0;
      probe_kind_q.lookup  <= 1'b0;
      decide_kind_q.lookup <= 1'b0;
    end
    if (rst_i) {hash_kind_q, fetch_kind_q, probe_kind_q, decide_kind_q} <= '0;
  end

  // The decision.

  logic lookup, has_line, cached, misses, probes_again, exhausted;
  target_t unused_target;

  weft_mmu_lines #(LinePages, Contexts, Parity) u_lines (
      .clk_i,
      .write_i(line_write_i),
      .read_i(hash_kind_q.lookup && hash_q.stream),
      .read_page_i(hash_q.block.page),
      .probe_context_i(probe_q.block.context_id),
      .probe_page_i(probe_q.block.page),
      .holds_o(has_line),
      .target_o(unused_target)
  );

  assign finish_restart = fetch_kind_q.finish;

  weft_lowest #(
      .Width(PageSizes)
  ) u_next_size (
      .bits_i   (unprobed_q),
      .one_hot_o(unused_smallest),
      .index_o  (smallest_unprobed)
  );

  assign lookup       = decide_kind_q.lookup && !finish_restart && result_room_i;
  assign rejects_o    = lookup && rejected_q;
  assign cached       = decide_q.stream ? has_line : l2_hit_i;
  assign hits_o       = lookup && !rejected_q && !decide_q.stream && l2_hit_i;
  assign skips_o      = lookup && !rejected_q && decide_q.stream && has_line;
  assign joins_o      = lookup && !rejected_q && !cached && walker_match_i;
  assign misses       = lookup && !rejected_q && !cached && !walker_match_i;
  assign probes_again = misses && any_unprobed_q;
  assign exhausted    = misses && !any_unprobed_q;
  assign starts_o     = exhausted && walker_free_i;

  assign leaves       = rejects_o || hits_o || skips_o || joins_o || starts_o;
  assign restart      = finish_restart || (decide_kind_q.lookup && !result_room_i) || misses;

  assign finishes_o   = decide_kind_q.finish;
  assign sweeps_o     = decide_kind_q.sweep;
  assign block_o      = decide_q.block;
  assign stations_o   = decide_q.stations;
  assign demand_o     = decide_q.demand;
  assign rejection_o  = mode_o == ModeOff ? StatusRefused : StatusPageFault;

  always_ff @(posedge clk_i) begin
    if (probes_again) next_size_q <= size_e'(smallest_unprobed);
    rewound_q <= restart || (rewound_q && !sent_valid);
    if (rst_i) probed_q <= '0;
    else if (lookup) probed_q <= probes_again ? probed_q | probed_now_q : '0;

    if (rst_i || (sweeps_o && block_o.size == SizeEverything)) present_q <= '0;
    else if (finishes_o && walk_ok_i) present_q <= present_q | probed_now_q;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && sweep_i) sweeps_alone : assert (!sent_valid && !walk_ends_i);
  end
`endif
endmodule
