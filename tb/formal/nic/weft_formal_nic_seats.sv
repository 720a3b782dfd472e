// The seats, under any arrivals. One flow and one kind are watched: an arrival merges exactly when its
// like waits, its flow keeps a seat meanwhile, and the flow's events keep their hold.
module weft_formal_nic_seats
  import weft_nic_pkg::*;
(
    input logic       clk_i,
    input logic       looks_i,
    input id_t        flow_i,
    input logic [2:0] any_kind_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic [Return:1] at_q;
  stages_t at_i;
  kind_e kind_i;
  turn_t filed_o, next_o;
  arrival_t arrival_i;
  logic room_o, admits_i, files_o, merges_o, has_next_o, spaced;

  assign kind_i = any_kind_i[0] ? Ack : any_kind_i[1] ? Doorbell : Timeout;
  assign spaced = at_q[Spacing-1:1] == '0;
  assign at_i   = stages_t'({at_q, spaced && has_next_o});

  weft_nic_seats dut (
      .*,
      .admitted_o()
  );

  logic [2:0] watched_q;  // bit n: one was admitted n cycles ago
  logic [4:0] since_start_q;
  logic waits_q, waited_before_q, returned_q, seated, starts, takes;

  assign starts = at_q[1] && arrival_i.turn.index == '0;
  assign takes  = starts && arrival_i.turn.kind == Ack;

  always_ff @(posedge clk_i) begin
    automatic logic admits = !rst_i && looks_i && room_o && !admits_i;
    admits_i <= admits;
    at_q     <= rst_i ? '0 : at_i[Return-1:0];
    if (spaced) arrival_i <= '{command: 1'b0, turn: next_o};

    watched_q <= rst_i ? '0 : {watched_q[1:0], admits && flow_i == '0 && kind_i == Ack};
    waits_q <= !rst_i && (waits_q || watched_q[1]) && !takes;
    waited_before_q <= waits_q;
    returned_q <= !rst_i && dut.rejoins_q;
    since_start_q <= rst_i ? 5'(Hold) : starts ? 5'd1 : since_start_q + 5'(since_start_q < 5'(Hold));
  end

  always_comb begin
    seated = 1'b0;
    for (int unsigned seat = 0; seat < Seats; seat++)
    seated |= dut.taken_q[seat] && dut.flows_q[seat] == '0;
    if (!rst_i) begin
      if (watched_q[2]) merges_only_with_its_like : assert (merges_o == waited_before_q);
      if (takes) takes_something : assert (waits_q || watched_q[1]);
      if (starts) keeps_the_hold : assert (since_start_q == 5'(Hold));
      if (waits_q) waits_in_a_seat : assert (seated);
      merges : cover (watched_q[2] && merges_o);
      returns : cover (takes && returned_q);
    end
  end
endmodule
