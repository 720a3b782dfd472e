// The grants that wait for the line, and how far ahead of it the scheduler may decide.
//
// The limit is in bytes, so that many small packets are decided while a large one holds the line.
// Past half of it each pick waits for the last visit's flow to be ready again, so that a slow flow
// does not take the turn of a fast one that is merely being visited.
//
// Timing: pop_i comes 1 cycle after a pick, and grant_i or no_grant_i 7. may_pick_o has no meaning
//   with pop_i, when there can be no pick.
module weft_nic_grants
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic clk_i,
    input logic rst_i,

    output logic may_pick_o,
    output logic short_lead_o,
    input logic pop_i,
    input logic no_grant_i,
    input logic grant_i,
    input logic twice_i,
    input logic [FlowBits-1:0] flow_i,
    input packet_t bytes_i,
    input logic [2:0] rank_i,

    output logic valid_o,
    input logic ready_i,
    output logic [FlowBits-1:0] flow_o,
    output packet_t bytes_o,
    output logic [2:0] rank_o
);
  localparam int unsigned Places = 512;
  localparam int unsigned PlaceBits = $clog2(Places);
  localparam int unsigned VisitCycles = 11;

  typedef struct packed {
    logic [FlowBits-1:0] flow;
    packet_t bytes;
    logic [2:0] rank;
  } grant_t;
  localparam int unsigned GrantBits = $bits(grant_t);

  // A place that was freed in the last cycle still counts as taken.
  logic [PlaceBits:0] taken_q;
  logic [16:0] lead_q;
  logic [14:0] joined_q;
  packet_t left_q;
  grant_t second_q;
  logic [3:0] visiting_q;
  logic leaves, ends_visit, freed_q, repeats_q, past_half, past_limit;

  assign leaves = valid_o && ready_i;
  // 12,288 and 24,576, without a carry chain.
  assign past_half = lead_q[16:14] != '0 || lead_q[13:12] == '1;
  assign past_limit = lead_q[16:15] != '0 || lead_q[14:13] == '1;
  assign short_lead_o = !past_half;
  assign may_pick_o = (!taken_q[PlaceBits] || freed_q) && !past_limit && (!past_half || visiting_q == '0);

  always_ff @(posedge clk_i) begin
    second_q  <= '{flow_i, bytes_i, rank_i};
    repeats_q <= !rst_i && grant_i && twice_i;
    freed_q   <= !rst_i && leaves && ends_visit;
    if (rst_i) begin
      taken_q <= '0;
      lead_q <= '0;
      joined_q <= '0;
      left_q <= '0;
      visiting_q <= '0;
    end else begin
      taken_q  <= taken_q - 10'(no_grant_i) - 10'(freed_q) + 10'(pop_i);
      joined_q <= grant_i ? 15'(bytes_i) << twice_i : '0;
      left_q   <= leaves ? bytes_o : '0;
      lead_q   <= lead_q + 17'(joined_q) - 17'(left_q);
      if (pop_i) visiting_q <= 4'(VisitCycles - 2);
      else if (visiting_q != '0) visiting_q <= visiting_q - 1'b1;
    end
  end

  weft_fifo #(
      .Width (GrantBits + 1),
      .Depth (2 * Places),
      .AtPort(1'b1)
  ) u_fifo (
      .clk_i,
      .rst_i,
      .push_i(grant_i || repeats_q),
      .data_i(repeats_q ? {second_q, 1'b1} : {flow_i, bytes_i, rank_i, !twice_i}),
      .valid_o,
      .ready_i,
      .data_o({flow_o, bytes_o, rank_o, ends_visit})
  );
endmodule
