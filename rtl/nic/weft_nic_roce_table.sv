// Finds the queue pair of each item in a stream, by its key. It is a hash table with chains.
//
// Timing: an item takes 9 cycles, and 4 more for each other key before its own in the chain; 6 if
//   the chain is empty; 3 if it is not `wanted`. An edit goes before the items that wait.
// Contract: an edit's inputs stay until edited_o. Insert a key and a queue pair that are not in the
//   table, and remove a queue pair that is. A probe tells in known_o whether the key is.
module weft_nic_roce_table
  import weft_nic_roce_pkg::*;
#(
    parameter int unsigned PairBits = 4,
    parameter int unsigned ItemBits = 8,
    parameter int unsigned Depth    = 16,  // the items that can wait
    parameter int unsigned Margin   = 1    // as weft_nic_roce_queue's
) (
    input logic              clk_i,
    input logic              rst_i,
    input logic              clearing_i,
    input logic [PairBits:0] clear_index_i,

    output logic                roomy_o,
    input  logic                push_i,
    input  logic                wanted_i,
    input  key_t                key_i,
    input  logic [ItemBits-1:0] item_i,

    output logic                valid_o,
    input  logic                take_i,
    output logic                found_o,
    output logic [PairBits-1:0] pair_o,
    output logic [ItemBits-1:0] item_o,

    input  logic                 edit_valid_i,
    input  edit_e                edit_i,
    input  key_t                 edit_key_i,
    input  logic  [PairBits-1:0] edit_pair_i,
    output logic                 edited_o,
    output logic                 known_o
);
  localparam int unsigned KeyBits = $bits(key_t);
  // Any bits without a pattern make a Toeplitz hash. These are the fraction of pi.
  localparam logic [191:0] Secret = 192'h243f6a88_85a308d3_13198a2e_03707344_a4093822_299f31d0;

  typedef logic [PairBits-1:0] pair_t;
  typedef logic [PairBits:0] bucket_t;

  // One RAM holds the link from each bucket, and from each queue pair to the next in its chain.
  typedef struct packed {
    logic    is_pair;
    bucket_t index;
  } place_t;

  typedef struct packed {
    logic  valid;
    pair_t pair;
  } link_t;

  typedef enum logic [2:0] {
    Idle,
    Hash,
    Read,
    Load,
    Compare,
    Decide,
    Done
  } state_e;

  function automatic place_t place_of(pair_t pair);
    return '{is_pair: 1'b1, index: bucket_t'(pair)};
  endfunction

  state_e state_q;
  logic waits, wanted, wanted_q, editing_q, inserts_q, removes_q, same_pair_q, hit;
  logic can_deliver, delivers;
  logic [3:0] same_key_q;
  logic [ItemBits-1:0] item;
  key_t key, key_q, stored, stored_q;
  bucket_t hash, home, home_q;
  place_t place_q, previous_q, read_place, write_place;
  link_t link, link_q, written;
  logic writes;

  weft_nic_roce_queue #(1 + KeyBits + ItemBits, Depth, Margin) u_items (
      .clk_i,
      .rst_i,
      .roomy_o,
      .push_i,
      .data_i ({wanted_i, key_i, item_i}),
      .valid_o(waits),
      .ready_i(delivers),
      .data_o ({wanted, key, item})
  );

  for (genvar i = 0; i <= PairBits; i++) begin : g_hash
    assign hash[i] = ^(key_q & Secret[i+:KeyBits]);
  end

  assign hit        = place_q.is_pair && (removes_q ? same_pair_q : &same_key_q);
  assign read_place = state_q == Read ? place_q : place_of(link_q.pair);
  assign edited_o   = state_q == Done && editing_q;
  assign delivers   = state_q == Done && !editing_q && can_deliver;

  always_comb begin
    writes = clearing_i || (state_q == Hash && inserts_q) ||
             (state_q == Done && (inserts_q || removes_q));
    written = '0;
    if (clearing_i) write_place = '{is_pair: 1'b0, index: clear_index_i};
    else if (state_q == Hash) write_place = place_of(edit_pair_i);
    else if (removes_q) {write_place, written} = {previous_q, link_q};
    else {write_place, written} = {place_q, 1'b1, edit_pair_i};
  end

  weft_ram #(
      .Width($bits(link_t)),
      .Depth(3 << PairBits)
  ) u_links (
      .clk_i,
      .write_i      (writes),
      .write_index_i(write_place),
      .write_data_i (written),
      .read_i       (1'b1),
      .read_index_i (read_place),
      .read_data_o  (link)
  );

  weft_ram #(KeyBits, 2 ** PairBits) u_keys (
      .clk_i,
      .write_i      (inserts_q && state_q == Read),
      .write_index_i(edit_pair_i),
      .write_data_i (key_q),
      .read_i       (1'b1),
      .read_index_i (link_q.pair),
      .read_data_o  (stored)
  );

  weft_lutram #(
      .Width($bits(bucket_t)),
      .Depth(2 ** PairBits)
  ) u_homes (
      .clk_i,
      .write_i      (inserts_q && state_q == Read),
      .write_index_i(edit_pair_i),
      .write_data_i (place_q.index),
      .read_index_i (edit_pair_i),
      .read_data_o  (home)
  );

  always_ff @(posedge clk_i) begin
    home_q      <= home;
    stored_q    <= stored;
    same_pair_q <= pair_t'(place_q.index) == edit_pair_i;
    for (int i = 0; i < 4; i++) begin
      same_key_q[i] <= stored_q[i*KeyBits/4+:KeyBits/4] == key_q[i*KeyBits/4+:KeyBits/4];
    end

    case (state_q)
      Idle: begin
        key_q     <= edit_valid_i ? edit_key_i : key;
        wanted_q  <= edit_valid_i || wanted;
        editing_q <= edit_valid_i;
        inserts_q <= edit_valid_i && edit_i == Insert;
        removes_q <= edit_valid_i && edit_i == Remove;
        known_o   <= 1'b0;
        if (edit_valid_i || waits) state_q <= Hash;
      end
      Hash: begin
        place_q <= '{is_pair: 1'b0, index: removes_q ? home_q : hash};
        state_q <= wanted_q ? Read : Done;
      end
      Read: state_q <= Load;
      Load: begin
        link_q  <= link;
        state_q <= place_q.is_pair ? Compare : Decide;
      end
      Compare: state_q <= Decide;
      Decide: begin
        known_o <= hit;
        if (hit || !link_q.valid) state_q <= Done;
        else {state_q, place_q, previous_q} <= {Load, read_place, place_q};
      end
      // An item that cannot be delivered gives way to an edit, and is looked up again.
      default: if (can_deliver || edit_valid_i) state_q <= Idle;
    endcase
    if (rst_i || clearing_i) state_q <= Idle;
  end

  weft_nic_roce_queue #(1 + PairBits + ItemBits, 4, 1) u_results (
      .clk_i,
      .rst_i,
      .roomy_o(can_deliver),
      .push_i (delivers),
      .data_i ({known_o, pair_t'(place_q.index), item}),
      .valid_o,
      .ready_i(take_i),
      .data_o ({found_o, pair_o, item_o})
  );
endmodule
