// Queues prefetch commands, and offers their addresses as hints, one at a time.
//
// Timing: a command pushed in cycle c can become the active one in c+2, and offers from c+3.
// Contract: push only while not full, and with a count above 0.
module weft_mmu_prefetcher
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Stations = 2,
    parameter int unsigned NpaBits  = 57,
    parameter int unsigned Parity   = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                     push_i,
    input  prefetch_t                command_i,
    input  logic      [Stations-1:0] stations_i,
    output logic                     full_o,
    output logic                     busy_o,

    output logic                  hint_valid_o,
    output block_t                hint_o,
    output logic   [Stations-1:0] hint_stations_o,
    input  logic                  hint_taken_i,
    output logic                  corrupt_o
);
  localparam int unsigned Places = 4;
  localparam int unsigned DataBits = Stations + $bits(prefetch_t);
  localparam int unsigned WordBits = DataBits + Parity;

  logic next_valid, activates, empty;
  logic [WordBits-1:0] next_word;
  prefetch_t next, active_q;
  logic [Stations-1:0] next_stations;

  weft_fifo #(
      .Width(WordBits),
      .Depth(Places)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i (WordBits'({^{stations_i, command_i}, stations_i, command_i})),
      .valid_o(next_valid),
      .ready_i(!hint_valid_o),
      .data_o (next_word)
  );

  weft_occupancy #(
      .Places(Places)
  ) u_occupancy (
      .clk_i,
      .rst_i,
      .take_i (push_i),
      .give_i (activates),
      .empty_o(empty),
      .full_o
  );

  assign {next_stations, next} = DataBits'(next_word);
  assign corrupt_o = Parity != 0 && next_valid && ^next_word;
  assign activates = next_valid && !hint_valid_o;
  assign busy_o    = !empty || hint_valid_o;
  assign hint_o    = active_q.first;

  always_ff @(posedge clk_i) begin
    if (activates) begin
      active_q        <= next;
      hint_stations_o <= next_stations;
    end else if (hint_taken_i) begin
      active_q.first.page <= (active_q.first.page + page_t'(active_q.stride)) & page_bits(NpaBits);
      active_q.count      <= active_q.count - 1'b1;
    end

    if (rst_i) hint_valid_o <= 1'b0;
    else if (activates) hint_valid_o <= 1'b1;
    else if (hint_taken_i) hint_valid_o <= active_q.count != 1;
  end
endmodule
