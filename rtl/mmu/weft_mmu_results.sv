// The result queue, and the bus that carries results to the stations.
//
// Timing: a result pushed in cycle n leaves from n+2, at least 8 cycles after the last one for any
//   of its stations, and is on the bus in the cycle after it leaves.
// Contract: a place is taken for each result before it is pushed. Lookups leave the last place to
//   walks and fences, which come at least 8 cycles apart, so that it is free again for the next.
module weft_mmu_results
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Stations = 2,
    parameter int unsigned Parity   = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [1:0] take_i,          // one place for each bit
    output logic       room_for_two_o,
    output logic       empty_o,

    input logic                   push_i,
    input result_t                result_i,
    input logic    [Stations-1:0] stations_i,

    output logic    [Stations-1:0] valid_o,
    output result_t                result_o,
    output logic                   corrupt_o
);
  localparam int unsigned Places = 8;
  localparam int unsigned DataBits = Stations + $bits(result_t);
  localparam int unsigned WordBits = DataBits + Parity;

  // A thermometer: bit n is set while more than n places are taken.
  logic [Places-1:0] taken_q, taken;
  logic head_valid, leaves;
  logic [WordBits-1:0] head_word;
  result_t head;
  logic [Stations-1:0] head_stations, rested, sent;

  weft_fifo #(
      .Width(WordBits),
      .Depth(Places)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i (WordBits'({^{stations_i, result_i}, stations_i, result_i})),
      .valid_o(head_valid),
      .ready_i(leaves),
      .data_o (head_word)
  );

  for (genvar station = 0; station < Stations; station++) begin : g_station
    weft_cooldown #(
        .Cycles(8)
    ) u_rest (
        .clk_i,
        .rst_i,
        .start_i(sent[station]),
        .ready_o(rested[station])
    );
  end

  assign {head_stations, head} = DataBits'(head_word);
  assign corrupt_o             = Parity != 0 && head_valid && ^head_word;
  assign leaves                = head_valid && (head_stations & ~rested) == '0;
  assign sent                  = leaves ? head_stations : '0;
  assign room_for_two_o        = !taken_q[Places-2];
  assign empty_o               = !taken_q[0];
  assign taken                 = leaves ? taken_q >> 1 : taken_q;

  always_ff @(posedge clk_i) begin
    if (head_valid) result_o <= head;
    valid_o <= rst_i ? '0 : sent;
    if (rst_i) taken_q <= '0;
    else if (take_i == '0) taken_q <= taken;
    else taken_q <= take_i == '1 ? {taken[Places-3:0], 2'b11} : {taken[Places-2:0], 1'b1};
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      taken_only_with_room :
      assert (take_i == '0 || (take_i == '1 ? room_for_two_o : !taken_q[Places-1]));
    end
  end
`endif
endmodule
