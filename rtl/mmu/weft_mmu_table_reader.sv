// Carries every walk from its first read to its last reply, one reply at a time.
//
// Timing: a walk given in cycle n has its first read queued in n+2. A reply transferred in cycle r
//   is acted on from r+3. A walk that ends in cycle h shows in the ended_* outputs from h+1 to h+8.
// Contract: walks are given at least 3 cycles apart; each reply answers a read in flight.
module weft_mmu_table_reader
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Walkers    = 2,
    parameter  int unsigned Contexts   = 4,
    parameter int unsigned LinePages = 0,
    parameter int unsigned NpaBits = 57,
    parameter int unsigned SpaBits = 56,
    parameter int unsigned Parity = 0,
    localparam int unsigned WalkerBits = weft_pkg::index_bits(Walkers)
) (
    input logic clk_i,
    input logic rst_i,

    input logic                    start_i,
    input logic   [WalkerBits-1:0] start_walker_i,
    input walk_t                   start_walk_i,
    input frame_t                  start_table_i,
    input logic                    start_at_root_i,

    output logic                             read_valid_o,
    input  logic                             read_ready_i,
    output logic            [WalkerBits-1:0] read_walker_o,
    output system_address_t                  read_address_o,
    output logic                             read_line_o,

    input  logic                  reply_valid_i,
    output logic                  reply_ready_o,
    input  logic [WalkerBits-1:0] reply_walker_i,
    input  logic [          63:0] reply_entry_i,
    input  logic                  reply_error_i,
    input  logic                  reply_last_i,

    output logic                    pointer_valid_o,
    output logic   [WalkerBits-1:0] pointer_walker_o,
    output level_t                  pointer_level_o,
    output frame_t                  pointer_o,

    output logic                     ends_o,
    output block_t                   ending_block_o,
    output logic    [WalkerBits-1:0] ended_walker_o,
    output walk_t                    ended_walk_o,
    output status_e                  ended_status_o,
    output target_t                  ended_target_o,

    input logic sweep_i,
    input logic [9:0] sweep_place_i,
    output line_write_t line_write_o,
    output logic [Walkers-1:0] open_lines_o,

    input  logic broken_i,
    output logic corrupt_o
);
  localparam block_t BlockBits = block_bits(Contexts);

  // A first read.

  logic first_address_due_q, first_read_q, first_at_root_q;
  logic [WalkerBits-1:0] first_walker_q;
  walk_t first_walk_q;
  frame_t first_table_q;
  system_address_t first_address_q;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      first_walker_q          <= start_walker_i;
      first_walk_q            <= start_walk_i;
      first_walk_q.context_id <= start_walk_i.context_id & BlockBits.context_id;
      first_table_q           <= start_table_i;
      first_at_root_q         <= start_at_root_i;
    end
    if (first_address_due_q) begin
      first_address_q <=
          entry_address(first_table_q, first_walk_q.page, first_walk_q.level, first_at_root_q);
    end
    first_address_due_q <= !rst_i && start_i;
    first_read_q        <= !rst_i && first_address_due_q;
  end

  // A reply, which is the first beat of a read.

  typedef logic [$bits(walk_t)+Parity-1:0] walk_word_t;

  logic [2**WalkerBits-1:0] open;
  walk_word_t fetched_word;
  logic
      replies, beat_q, last_q, fetch_q, decode_q, follow_q, end_q, end_allowed, error_q, is_pointer;
  logic [WalkerBits-1:0] walker_q;
  logic [63:0] entry_q;
  walk_t fetched_walk, walk_q, next_walk;
  status_e status, status_q;
  size_e size, size_q;
  target_t target;
  system_address_t next_address_q;

  weft_mmu_entry_decoder #(SpaBits) u_decoder (
      .entry_i    (entry_q),
      .bus_error_i(error_q),
      .level_i    (walk_q.level),
      .pointer_o  (is_pointer),
      .status_o   (status),
      .size_o     (size),
      .target_o   (target)
  );

  weft_cooldown #(
      .Cycles(8)
  ) u_between_ends (
      .clk_i,
      .rst_i,
      .start_i(ends_o),
      .ready_o(end_allowed)
  );

  always_comb begin
    fetched_walk = walk_t'(fetched_word);
    fetched_walk.page &= page_bits(NpaBits);
  end

  always_comb begin
    next_walk       = walk_q;
    next_walk.level = walk_q.level - 1'b1;
  end

  assign replies          = reply_valid_i && !open[reply_walker_i];
  assign pointer_valid_o  = follow_q && !first_read_q;
  assign pointer_walker_o = walker_q;
  assign pointer_level_o  = walk_q.level;
  assign pointer_o        = target.frame;
  assign ends_o           = end_q && end_allowed;
  assign ending_block_o   = '{context_id: walk_q.context_id, size: size_q, page: walk_q.page};

  always_ff @(posedge clk_i) begin
    if (reply_ready_o) begin
      walker_q <= reply_walker_i;
      entry_q  <= reply_entry_i;
      error_q  <= reply_error_i;
      last_q   <= reply_last_i;
    end
    if (beat_q) walk_q <= fetched_walk;
    if (decode_q) begin
      status_q       <= status;
      size_q         <= size;
      next_address_q <= entry_address(target.frame, walk_q.page, next_walk.level, 1'b0);
    end
    if (ends_o) begin
      ended_walker_o <= walker_q;
      ended_walk_o   <= walk_q;
      ended_status_o <= status_q;
      ended_target_o <= target;
    end

    if (rst_i) begin
      reply_ready_o <= 1'b1;
      beat_q        <= 1'b0;
      fetch_q       <= 1'b0;
      decode_q      <= 1'b0;
      follow_q      <= 1'b0;
      end_q         <= 1'b0;
    end else begin
      reply_ready_o <= reply_ready_o ? !replies : pointer_valid_o || ends_o;
      beat_q        <= reply_ready_o && reply_valid_i;
      fetch_q       <= reply_ready_o && replies;
      decode_q      <= fetch_q;
      follow_q      <= decode_q ? is_pointer : follow_q && !pointer_valid_o;
      end_q         <= decode_q ? !is_pointer : end_q && !ends_o;
    end
  end

  // Lines.

  if (LinePages == 0) begin : g_no_lines
    logic unused;
    assign unused = ^{last_q, sweep_i, sweep_place_i};
    assign {open, line_write_o} = '0;
  end else begin : g_lines
    weft_mmu_line_filler #(Walkers, LinePages, SpaBits) u_filler (
        .clk_i,
        .rst_i,
        .beat_i(beat_q && fetched_walk.level == 0),
        .walker_i(walker_q),
        .entry_i(entry_q),
        .error_i(error_q),
        .last_i(last_q),
        .context_i(walk_q.context_id),
        .page_i(walk_q.page),
        .sweep_i,
        .sweep_place_i,
        .open_o(open),
        .write_o(line_write_o)
    );
  end

  // This opens late, but while its walker is busy.
  always_ff @(posedge clk_i) open_lines_o <= rst_i ? '0 : open[Walkers-1:0];

  // Both kinds of read share one port of the walks and of the queue.

  typedef struct packed {
    logic                  line;
    logic [WalkerBits-1:0] walker;
    system_address_t       address;
  } read_t;
  typedef logic [$bits(read_t)+Parity-1:0] read_word_t;

  logic queues, has_read, read_corrupt;
  walk_t queued_walk;
  read_t queued;
  read_word_t read_word;

  assign queues = first_read_q || follow_q;
  assign queued_walk = first_read_q ? first_walk_q : next_walk;
  assign queued = '{
          line: LinePages != 0 && queued_walk.level == 0,
          walker: first_read_q ? first_walker_q : walker_q,
          address: first_read_q ? first_address_q : next_address_q
      };

  weft_lutram #(
      .Width($bits(walk_word_t)),
      .Depth(Walkers)
  ) u_walks (
      .clk_i,
      .write_i      (queues),
      .write_index_i(queued.walker),
      .write_data_i (walk_word_t'({^queued_walk, queued_walk})),
      .read_index_i (walker_q),
      .read_data_o  (fetched_word)
  );

  weft_fifo #(
      .Width ($bits(read_word_t)),
      .Depth (Walkers),
      .AtPort(1'b1)
  ) u_reads (
      .clk_i,
      .rst_i,
      .push_i (queues && !broken_i),
      .data_i (read_word_t'({^queued, queued})),
      .valid_o(has_read),
      .ready_i(read_ready_i && !read_corrupt),
      .data_o (read_word)
  );

  assign {read_line_o, read_walker_o, read_address_o} = read_t'(read_word);
  assign read_corrupt = Parity != 0 && has_read && ^read_word;
  assign read_valid_o = has_read && !read_corrupt;
  assign corrupt_o = read_corrupt || (Parity != 0 && beat_q && ^fetched_word);

`ifndef SYNTHESIS
  logic [2**WalkerBits-1:0] in_flight_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      in_flight_q <= '0;
    end else begin
      if (replies && reply_ready_o) begin
        reply_answers_a_read : assert (in_flight_q[reply_walker_i]);
        in_flight_q[reply_walker_i] <= 1'b0;
      end
      if (read_valid_o && read_ready_i) in_flight_q[read_walker_o] <= 1'b1;
    end
  end
`endif
endmodule
