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

    input  logic                  reply_valid_i,
    output logic                  reply_ready_o,
    input  logic [WalkerBits-1:0] reply_walker_i,
    input  logic [          63:0] reply_entry_i,
    input  logic                  reply_error_i,

    output logic                    pointer_valid_o,
    output logic   [WalkerBits-1:0] pointer_walker_o,
    output level_t                  pointer_level_o,
    output frame_t                  pointer_o,

    output logic                     ends_o,
    output block_t                   ending_block_o,
    output logic    [WalkerBits-1:0] ended_walker_o,
    output walk_t                    ended_walk_o,
    output status_e                  ended_status_o,
    output target_t                  ended_target_o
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

  // A reply.

  logic fetch_q, decode_q, follow_q, end_q, end_allowed, error_q, is_pointer;
  logic [WalkerBits-1:0] walker_q;
  logic [63:0] entry_q;
  walk_t fetched_walk, walk_q, next_walk;
  status_e status, status_q;
  size_e size, size_q;
  target_t target;
  system_address_t next_address_q;

  weft_mmu_entry_decoder u_decoder (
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
    next_walk       = walk_q;
    next_walk.level = walk_q.level - 1'b1;
  end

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
    end
    if (fetch_q) walk_q <= fetched_walk;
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
      fetch_q       <= 1'b0;
      decode_q      <= 1'b0;
      follow_q      <= 1'b0;
      end_q         <= 1'b0;
    end else begin
      reply_ready_o <= reply_ready_o ? !reply_valid_i : pointer_valid_o || ends_o;
      fetch_q       <= reply_ready_o && reply_valid_i;
      decode_q      <= fetch_q;
      follow_q      <= decode_q ? is_pointer : follow_q && !pointer_valid_o;
      end_q         <= decode_q ? !is_pointer : end_q && !ends_o;
    end
  end

  // Both kinds of read share one port of the walks and of the queue.

  logic queues;
  logic [WalkerBits-1:0] queued_walker;

  assign queues        = first_read_q || follow_q;
  assign queued_walker = first_read_q ? first_walker_q : walker_q;

  weft_lutram #(
      .Width($bits(walk_t)),
      .Depth(Walkers)
  ) u_walks (
      .clk_i,
      .write_i      (queues),
      .write_index_i(queued_walker),
      .write_data_i (first_read_q ? first_walk_q : next_walk),
      .read_index_i (walker_q),
      .read_data_o  (fetched_walk)
  );

  weft_fifo #(
      .Width(WalkerBits + $bits(system_address_t)),
      .Depth(Walkers)
  ) u_reads (
      .clk_i,
      .rst_i,
      .push_i (queues),
      .data_i ({queued_walker, first_read_q ? first_address_q : next_address_q}),
      .valid_o(read_valid_o),
      .ready_i(read_ready_i),
      .data_o ({read_walker_o, read_address_o})
  );

`ifndef SYNTHESIS
  logic [2**WalkerBits-1:0] in_flight_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      in_flight_q <= '0;
    end else begin
      if (reply_valid_i && reply_ready_o) begin
        reply_answers_a_read : assert (in_flight_q[reply_walker_i]);
        in_flight_q[reply_walker_i] <= 1'b0;
      end
      if (read_valid_o && read_ready_i) in_flight_q[read_walker_o] <= 1'b1;
    end
  end
`endif
endmodule
