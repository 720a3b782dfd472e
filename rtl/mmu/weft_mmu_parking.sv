// A station's parked requests, as one linked list for each MSHR, and the drain that replays a
// list against the translation that its MSHR kept.
//
// Timing: a request takes its place in its lookup's cycle, and is stored in the next. The first
//   request of a list is due 4 cycles after drain_starts_i, and the others follow one a cycle.
// Contract: nothing is parked in a list while it drains, and no list begins in a retry's cycle.
module weft_mmu_parking
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Mshrs          = 2,
    parameter  int unsigned ParkedRequests = 4,
    parameter  int unsigned Contexts       = 4,
    parameter  int unsigned Parity         = 0,
    localparam int unsigned MshrBits       = weft_pkg::index_bits(Mshrs)
) (
    input logic clk_i,
    input logic rst_i,

    output logic                    room_o,
    input  logic                    park_i,
    input  logic                    begins_list_i,
    input  request_t                request_i,
    input  logic     [MshrBits-1:0] park_in_i,      // a cycle after the others

    input logic                        keep_i,
    input logic         [MshrBits-1:0] keep_for_i,
    input translation_t                keep_translation_i,

    input  logic                        drain_starts_i,
    input  logic         [MshrBits-1:0] draining_i,
    input  logic                        response_room_i,
    output logic                        due_o,
    output request_t                    due_request_o,
    output translation_t                translation_o,    // holds until 2 cycles after the drain
    output logic                        answer_o,
    output logic                        drained_o,
    output logic                        retry_o,

    output logic corrupt_o
);
  localparam int unsigned PlaceBits = weft_pkg::index_bits(ParkedRequests);
  localparam block_t BlockBits = block_bits(Contexts);
  typedef logic [PlaceBits-1:0] place_t;
  typedef logic [PlaceBits+Parity-1:0] place_word_t;
  typedef logic [$bits(request_t)+Parity-1:0] request_word_t;
  typedef logic [$bits(translation_t)+Parity-1:0] kept_word_t;

  // One request on its way down the drain.
  typedef struct packed {
    place_t place;
    logic   last;
  } link_t;

  logic park_q, begins_list_q, retry_q, covered_q, advance;
  logic chase_valid_q, read_valid_q, check_valid_q;
  request_t request_q, read_request, check_request_q;
  place_t new_place, chase_q, after_chase, head, end_q, retry_place_q;
  place_word_t tails[2**MshrBits];
  place_word_t link_word, head_word;
  request_word_t request_word;
  kept_word_t kept_word;
  logic place_corrupt;
  link_t read_q, check_q, due_q;
  translation_t kept, to_keep;

  function automatic place_word_t checked(place_t place);
    return place_word_t'({^place, place});
  endfunction

  assign read_request = request_t'(request_word);
  assign after_chase = place_t'(link_word);
  assign head = place_t'(head_word);
  assign kept = translation_t'(kept_word);
  assign corrupt_o = place_corrupt || Parity != 0 && (
      (read_valid_q && ^request_word) ||
      (chase_valid_q && chase_q != end_q && ^link_word) ||
      (park_q && !begins_list_q && ^tails[park_in_i]) ||
      (drain_starts_i && (^head_word || ^tails[draining_i] || ^kept_word)));

  weft_mmu_places #(
      .Places(ParkedRequests),
      .Parity(Parity)
  ) u_places (
      .clk_i,
      .rst_i,
      .room_o,
      .take_i      (park_i),
      .taken_o     (new_place),
      .give_i      (answer_o),
      .give_place_i(due_q.place),
      .corrupt_o   (place_corrupt)
  );

  weft_ram #(
      .Width($bits(request_word_t)),
      .Depth(ParkedRequests)
  ) u_requests (
      .clk_i,
      .write_i      (park_q),
      .write_index_i(new_place),
      .write_data_i (request_word_t'({^request_q, request_q})),
      .read_i       (advance && chase_valid_q),
      .read_index_i (chase_q),
      .read_data_o  (request_word)
  );

  weft_lutram #(
      .Width($bits(place_word_t)),
      .Depth(ParkedRequests)
  ) u_links (
      .clk_i,
      .write_i      (park_q && !begins_list_q),
      .write_index_i(place_t'(tails[park_in_i])),
      .write_data_i (checked(new_place)),
      .read_index_i (chase_q),
      .read_data_o  (link_word)
  );

  weft_lutram #(
      .Width($bits(place_word_t)),
      .Depth(Mshrs)
  ) u_heads (
      .clk_i,
      .write_i      (begins_list_q || retry_q),
      .write_index_i(retry_q ? draining_i : park_in_i),
      .write_data_i (checked(retry_q ? retry_place_q : new_place)),
      .read_index_i (draining_i),
      .read_data_o  (head_word)
  );

  always_comb begin
    to_keep       = keep_translation_i;
    to_keep.block = keep_translation_i.block & BlockBits;
  end

  weft_lutram #(
      .Width($bits(kept_word_t)),
      .Depth(Mshrs)
  ) u_translations (
      .clk_i,
      .write_i      (keep_i),
      .write_index_i(keep_for_i),
      .write_data_i (kept_word_t'({^to_keep, to_keep})),
      .read_index_i (draining_i),
      .read_data_o  (kept_word)
  );

  weft_mmu_cam #(
      .Entries (1),
      .Contexts(Contexts)
  ) u_covered (
      .clk_i,
      .write_i      (drain_starts_i),
      .write_index_i(1'b0),
      .write_block_i(kept.block),
      .in_use_i     (1'b1),
      .probe_valid_i(advance && check_valid_q),
      .probe_i      ({translation_o.block.context_id, Size4KiB, check_request_q.page}),
      .overlaps_o   (covered_q)
  );

  assign retry_o   = due_o && !covered_q;
  assign answer_o  = due_o && covered_q && response_room_i;
  assign drained_o = answer_o && due_q.last;
  assign advance   = !due_o || response_room_i;

  always_ff @(posedge clk_i) begin
    request_q     <= request_i;
    retry_place_q <= due_q.place;
    if (park_q) tails[park_in_i] <= checked(new_place);

    if (drain_starts_i) begin
      translation_o <= kept;
      chase_q       <= head;
      end_q         <= place_t'(tails[draining_i]);
    end else if (advance && chase_valid_q) begin
      chase_q <= after_chase;
    end
    if (advance && chase_valid_q) read_q <= '{place: chase_q, last: chase_q == end_q};
    if (advance && read_valid_q) begin
      check_q         <= read_q;
      check_request_q <= read_request;
    end
    if (advance && check_valid_q) begin
      due_q <= check_q;
      due_request_o <= check_request_q;
    end

    park_q        <= !rst_i && park_i;
    begins_list_q <= !rst_i && begins_list_i;
    retry_q       <= !rst_i && retry_o;
    if (rst_i || retry_o) begin
      chase_valid_q <= 1'b0;
      read_valid_q  <= 1'b0;
      check_valid_q <= 1'b0;
      due_o         <= 1'b0;
    end else if (advance) begin
      chase_valid_q <= drain_starts_i || (chase_valid_q && chase_q != end_q);
      read_valid_q  <= chase_valid_q;
      check_valid_q <= read_valid_q;
      due_o         <= check_valid_q;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) one_head_is_written : assert (!(begins_list_i && retry_o));
  end
`endif
endmodule
