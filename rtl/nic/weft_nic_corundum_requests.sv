// Gives each turn that asks a tag and offers it to the transmit engine. By the tag it finds each
// status's queue, and what the queue gets back.
//
// Timing: it takes a status in every cycle, and offers a request in every other.
// Contract: a turn comes only after turn_starts_i, and that only while turn_room_o. Each request
//   gets one status.
module weft_nic_corundum_requests
  import weft_nic_corundum_pkg::*;
#(
    parameter  int unsigned QueueBits = 2,
    parameter  int unsigned Tags      = 4,
    localparam int unsigned TagBits   = weft_pkg::index_bits(Tags)
) (
    input logic clk_i,
    input logic rst_i,
    input logic enable_i,

    output logic                  turn_room_o,
    input  logic                  turn_starts_i,
    input  logic                  turn_valid_i,
    input  logic  [QueueBits-1:0] turn_queue_i,
    input  turn_t                 turn_i,

    output logic                 request_valid_o,
    input  logic                 request_ready_i,
    output logic [QueueBits-1:0] request_queue_o,
    output logic [  TagBits-1:0] request_tag_o,

    input logic                  answer_valid_i,
    input logic    [TagBits-1:0] answer_tag_i,
    input length_t               answer_length_i,

    output logic                    status_valid_o,
    input  logic                    status_ready_i,
    output logic    [QueueBits-1:0] status_queue_o,
    output status_t                 status_o
);
  localparam int unsigned Turns = 4;

  typedef logic [TagBits-1:0] tag_t;

  // Requests.

  logic first_valid, first_leaves, offers, turns_full, unused_empty;
  logic [QueueBits-1:0] first_queue;
  turn_t first;

  weft_occupancy #(
      .Places(Turns)
  ) u_places (
      .clk_i,
      .rst_i,
      .take_i (turn_starts_i),
      .give_i (first_leaves),
      .empty_o(unused_empty),
      .full_o (turns_full)
  );

  weft_fifo #(
      .Width(QueueBits + $bits(turn_t)),
      .Depth(Turns)
  ) u_turns (
      .clk_i,
      .rst_i,
      .push_i (turn_valid_i),
      .data_i ({turn_queue_i, turn_i}),
      .valid_o(first_valid),
      .ready_i(first_leaves),
      .data_o ({first_queue, first})
  );

  // After reset the tags are counted out. Then they are used in the order in which they return.
  logic counting_q, freed_valid;
  tag_t count_q, freed, tag, status_tag;

  weft_fifo #(
      .Width(TagBits),
      .Depth(Tags)
  ) u_freed (
      .clk_i,
      .rst_i,
      .push_i (status_valid_o && status_ready_i),
      .data_i (status_tag),
      .valid_o(freed_valid),
      .ready_i(offers && !counting_q),
      .data_o (freed)
  );

  assign turn_room_o = !turns_full;
  assign tag = counting_q ? count_q : freed;
  assign offers = first_valid && first.asks && enable_i && !request_valid_o
      && (counting_q || freed_valid);
  assign first_leaves = offers || (first_valid && !first.asks);

  always_ff @(posedge clk_i) begin
    if (offers) {request_queue_o, request_tag_o} <= {first_queue, tag};
    if (rst_i) begin
      request_valid_o <= 1'b0;
      counting_q      <= 1'b1;
      count_q         <= '0;
      request_queue_o <= '0;
      request_tag_o   <= '0;
    end else begin
      request_valid_o <= offers || (request_valid_o && !request_ready_i);
      if (offers && counting_q) begin
        counting_q <= count_q != TagBits'(Tags - 1);
        count_q    <= count_q + 1'b1;
      end
    end
  end

  // Statuses.

  typedef struct packed {
    logic [QueueBits-1:0] asker;
    logic                 capped;
    length_t              reserved;
  } asked_t;

  logic [2:1] at;
  tag_t tag_1, tag_2;
  length_t length_1, length_2;
  asked_t asked_1, asked_2;
  status_t status_2;

  weft_lutram #(
      .Width($bits(asked_t)),
      .Depth(Tags)
  ) u_asked (
      .clk_i,
      .write_i      (offers),
      .write_index_i(tag),
      .write_data_i ({first_queue, first.capped, first.reserved}),
      .read_index_i (tag_1),
      .read_data_o  (asked_1)
  );

  assign status_2 = '{
          empty: length_2 == '0,
          refund: asked_2.capped ? level_t'(asked_2.reserved) - level_t'(length_2) : '0
      };

  weft_fifo #(
      .Width(TagBits + QueueBits + $bits(status_t)),
      .Depth(Tags)
  ) u_statuses (
      .clk_i,
      .rst_i,
      .push_i (at[2]),
      .data_i ({tag_2, asked_2.asker, status_2}),
      .valid_o(status_valid_o),
      .ready_i(status_ready_i),
      .data_o ({status_tag, status_queue_o, status_o})
  );

  always_ff @(posedge clk_i) begin
    {tag_1, length_1}          <= {answer_tag_i, answer_length_i};
    {tag_2, length_2, asked_2} <= {tag_1, length_1, asked_1};
    at                         <= rst_i ? '0 : {at[1], answer_valid_i};
  end
endmodule
