// Whatever its backlog, window and wake-ups, a flow is granted no more than a token bucket allows
// that fills at its rate and holds its credit.
module weft_formal_nic_pacer
  import weft_nic_pkg::*;
(
    input logic clk_i,
    woken_i,
    woken_bit_i,
    backlogged_i,
    short_lead_i,
    input logic [4:0] any_step_i,
    input logic [4:0] any_credit_i,
    input logic [7:0] awake_i,
    input terms_t any_terms_i
);
  localparam int BytesPerTick = 8;
  localparam int Packet = 128;
  localparam int LeastCharge = 64;
  localparam int VisitCycles = 11;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic grant_o, twice_o, no_grant_o;
  packet_t bytes_o;
  terms_t terms_i;
  time_t past_i;
  logic [3:0] rest_q;
  logic [4:0] credit_q, step;
  logic clearing_q, pop_i;

  // Visits come as often as they may, and any time passes between them.
  assign pop_i = !rst_i && rest_q == '0;
  assign step  = pop_i ? any_step_i : '0;

  weft_nic_pacer #(1) dut (
      .clk_i,
      .rst_i,
      .clearing_i(clearing_q),
      .clear_index_i(1'b0),
      .past_i,
      .backlogged_i,
      .soon_i(1'b0),
      .message_i(1'b1),
      .message_flow_i(1'b0),
      .terms_i,
      .woken_i,
      .woken_flow_i(1'b0),
      .woken_bit_i,
      .floor_i(past_i - time_t'(awake_i)),
      .short_lead_i,
      .pop_i,
      .flow_i(1'b0),
      .grant_o,
      .twice_o,
      .no_grant_o,
      .bytes_o
  );

  always_comb begin
    terms_i = any_terms_i;
    terms_i.rung = count_t'(any_terms_i.rung[9:0]);
    terms_i.limit = count_t'(any_terms_i.limit[9:0]);
    terms_i.packet = Packet;
    terms_i.overhead = '0;
    terms_i.pace = 2 ** 22 / BytesPerTick;
    terms_i.cost = Packet / BytesPerTick;
    terms_i.credit = credit_q;
  end

  // The bucket, in bytes. A grant is decided on the time of 3 cycles before.
  logic [2:0][4:0] step_q;
  logic [2:0] grants_q;
  logic signed [11:0] tokens_q, spent, filled, most;

  assign most = 12'(credit_q) * 12'(BytesPerTick);
  assign spent = !grant_o ? '0 : bytes_o < LeastCharge ? 12'(LeastCharge) : 12'(bytes_o) << twice_o;
  assign filled = tokens_q - spent + 12'(step_q[2]) * 12'(BytesPerTick);

  always_ff @(posedge clk_i) begin
    clearing_q <= rst_i;
    if (rst_i) credit_q <= any_credit_i | 5'(Packet / BytesPerTick);  // never below the cost
    // Time wraps during the run.
    past_i   <= rst_i ? time_t'(-20) : past_i + time_t'(step);
    step_q   <= rst_i ? '0 : {step_q[1:0], step};
    rest_q   <= rst_i ? 4'd2 : pop_i ? 4'(VisitCycles - 1) : rest_q - 4'(rest_q != '0);
    tokens_q <= clearing_q || filled > most ? most : filled;
    grants_q <= rst_i ? '0 : grants_q + 3'(grant_o);
  end

  always_comb begin
    if (!rst_i && !clearing_q) begin
      if (grant_o) begin
        // A packet goes in the tick in which it is due, and is paid for afterwards.
        within_rate_and_burst : assert (tokens_q - (twice_o ? Packet : 0) > -BytesPerTick);
        at_most_a_packet : assert (bytes_o != '0 && bytes_o <= Packet);
      end
      goes_twice : cover (grant_o && twice_o);
      is_held_back : cover (no_grant_o && tokens_q < -BytesPerTick);
      goes_when_just_due : cover (grant_o && grants_q == 2 && tokens_q == 1 - BytesPerTick);
    end
  end
endmodule
