// The seats: which flows have arrivals that wait or an event within its hold, and whose turn it is.
//
// Timing: the cycle of each port is beside it, where a is that of an admission.
// Contract: admissions are at least 2 cycles apart, and each follows a cycle with room_o and looks_i.
module weft_nic_seats
  import weft_nic_pkg::*;
(
    input logic    clk_i,
    input logic    rst_i,
    input stages_t at_i,

    output logic room_o,  // a - 1, as are the next three
    input logic looks_i,
    input id_t flow_i,
    input kind_e kind_i,
    input logic admits_i,  // a, as is the next
    output turn_t admitted_o,
    output logic files_o,  // a + 1
    output turn_t filed_o,  // a + 1 and a + 2
    output logic merges_o,  // a + 2: one of its flow and kind was waiting

    output logic     has_next_o,
    output turn_t    next_o,
    input  arrival_t arrival_i    // stages 1 to 4
);
  localparam int unsigned TurnBits = $bits(turn_t);
  localparam int unsigned SeatBits = $bits(seat_t);
  typedef logic [Seats-1:0] seats_t;

  // A shift of 0 by an unknown seat would be X.
  function automatic seats_t seat_if(logic happens, seat_t seat);
    return happens ? seats_t'(1) << seat : '0;
  endfunction

  // Finding a flow's seat, or a spare one.

  id_t flows_q[Seats];
  seats_t taken_q, found_q, frees;
  seat_t found;
  turn_t joining_q, back_43;
  logic is_new, returns_43, rejoins_q;

  weft_encoder #(Seats) u_found (
      .one_hot_i(found_q),
      .index_o  (found)
  );

  assign room_o = taken_q != '1 && !returns_43;
  assign admitted_o = '{joining_q.index, found_q != '0 ? found : joining_q.seat, joining_q.kind};
  assign is_new = admits_i && found_q == '0;

  always_ff @(posedge clk_i) begin
    if (looks_i) begin
      for (int unsigned seat = 0; seat < Seats; seat++) begin
        found_q[seat] <= flows_q[seat] == flow_i && taken_q[seat] && !frees[seat];
      end
    end
    if (returns_43) joining_q <= back_43;
    else if (looks_i)
      joining_q <= '{flow_i, seat_t'(highest({(32 - Seats)'(0), ~taken_q})), kind_i};

    if (admits_i) begin
      flows_q[joining_q.seat] <= joining_q.index;  // harmless if the spare seat stays free
      filed_o <= admitted_o;
    end
    taken_q   <= rst_i ? '0 : (taken_q | seat_if(is_new, joining_q.seat)) & ~frees;
    files_o   <= !rst_i && admits_i;
    rejoins_q <= !rst_i && returns_43;
  end

  // The queue. A flow that joins it while it is empty is next at once.

  seat_t write_q, read_q;  // of more places than there are seats
  logic queued, joins, leaves;
  turn_t first;

  assign queued = write_q != read_q;
  assign joins = is_new || rejoins_q;
  assign leaves = at_i[1] && !arrival_i.command;
  assign has_next_o = queued || joins;
  assign next_o = queued ? first : joining_q;

  weft_lutram #(TurnBits, 2 ** SeatBits) u_queue (
      .clk_i,
      .write_i      (admits_i || rejoins_q),
      .write_index_i(write_q),
      .write_data_i (joining_q),
      .read_index_i (read_q),
      .read_data_o  (first)
  );

  always_ff @(posedge clk_i) begin
    if (joins) write_q <= write_q + 1'b1;
    if (leaves) read_q <= read_q + 1'b1;
    if (rst_i) {write_q, read_q} <= '0;
  end

  // What waits in each seat. An event takes with it the arrival that is admitted as it starts.

  seats_t waiting_q[Kinds];
  seats_t filed_seat, left_seat, met, wanted_q;

  assign filed_seat = seat_if(files_o, filed_o.seat);
  assign left_seat = seat_if(leaves, arrival_i.turn.seat);
  assign met = admits_i ? found_q : '0;

  for (genvar kind = 0; kind < Kinds; kind++) begin : g_kind
    always_ff @(posedge clk_i) begin
      if (rst_i) begin
        waiting_q[kind] <= '0;
      end else if (files_o || leaves) begin
        waiting_q[kind] <= (waiting_q[kind] | (filed_o.kind == 3'(kind) ? filed_seat : '0)) &
            ~(arrival_i.turn.kind == 3'(kind) ? left_seat : '0);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    automatic seats_t wanted = met | filed_seat;
    for (int unsigned kind = 0; kind < Kinds; kind++) wanted |= waiting_q[kind];
    wanted_q <= wanted;
    if (files_o) merges_o <= waiting_q[filed_o.kind][filed_o.seat];
  end

  // The end of a hold.

  arrival_t held_37, held_41;
  seats_t ending_39;
  logic [Kinds-1:0] waiting_42;
  kind_e kind_43;

  weft_nic_carry #(arrival_t, 4, Hold - 2) u_held_37 (
      .*,
      .data_i(arrival_i),
      .data_o(held_37)
  );
  weft_nic_carry #(arrival_t, Hold, Return - 1) u_held_41 (
      .*,
      .data_i(held_37),
      .data_o(held_41)
  );

  function automatic kind_e first_after(kind_e last, logic [Kinds-1:0] waiting);
    kind_e chosen = last;
    for (int kind = Kinds - 1; kind >= 0; kind--) begin
      if (waiting[kind]) chosen = kind_e'(kind);
    end
    for (int kind = Kinds - 1; kind >= 0; kind--) begin
      if (waiting[kind] && 3'(kind) > last) chosen = kind_e'(kind);
    end
    return chosen;
  endfunction

  assign frees   = ending_39 & ~wanted_q & ~met;
  assign back_43 = '{index: held_41.turn.index, seat: held_41.turn.seat, kind: kind_43};

  always_ff @(posedge clk_i) begin
    ending_39 <= seat_if(!rst_i && at_i[Hold-2] && !held_37.command, held_37.turn.seat);
    if (at_i[Return-3]) begin
      for (int unsigned kind = 0; kind < Kinds; kind++) begin
        waiting_42[kind] <= waiting_q[kind][held_41.turn.seat];
      end
    end
    if (at_i[Return-2]) kind_43 <= first_after(held_41.turn.kind, waiting_42);
    returns_43 <= !rst_i && at_i[Return-2] && !held_41.command && waiting_42 != '0;
  end
endmodule
