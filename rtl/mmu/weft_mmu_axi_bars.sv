// Bars a source after FaultLimit page or access faults in a row, until the host maps it again.
//
// Timing: a response or a write of the source map in cycle n counts for lookups from n+3. barred_o
//   follows a cycle after look_i, and holds.
// Contract: a response and a write never come together. Every source is written after reset.
module weft_mmu_axi_bars
  import weft_mmu_pkg::*;
#(
    parameter int unsigned FaultLimit = 16,  // at least 1
    parameter int unsigned Parity     = 0
) (
    input logic clk_i,
    input logic rst_i,

    input logic    mapped_i,
    input source_t mapped_source_i,
    input logic    response_i,
    input source_t response_source_i,
    input status_e response_status_i,

    input  logic    look_i,
    input  source_t source_i,
    output logic    barred_o,
    output logic    corrupt_o
);
  localparam int unsigned Sources = 2 ** $bits(source_t);
  localparam int unsigned CountBits = $clog2(FaultLimit + 1);
  localparam int unsigned WordBits = CountBits + Parity;
  typedef logic [CountBits-1:0] count_t;

  typedef struct packed {
    source_t source;
    logic    mapped;
    logic    fault;
  } event_t;

  // Stage 0 reads the count, and stage 2 writes it. Stages 2 and 3 forward to stage 1.
  logic   [3:0] valid_q;
  event_t [2:0] events_q;
  source_t written_source_q, looked_q, met_source_q;
  count_t count_q, counted, written_q;
  logic [WordBits-1:0] count_word;
  logic [Parity:0] bar_word;
  logic fault, bars, from_2, from_3, look_q, met_write_q, met_bars_q, met;

  assign fault = response_status_i inside {StatusPageFault, StatusAccessFault};
  assign from_2 = valid_q[2] && events_q[2].source == events_q[1].source;
  assign from_3 = valid_q[3] && written_source_q == events_q[1].source;
  assign bars = counted == count_t'(FaultLimit);
  // The lookup met a write of its word.
  assign met = met_write_q && met_source_q == looked_q;
  assign barred_o = met ? met_bars_q : bar_word[0];

  always_comb begin
    if (events_q[2].mapped) counted = '0;
    else if (count_q == count_t'(FaultLimit)) counted = count_q;
    else counted = events_q[2].fault ? count_q + 1'b1 : '0;
  end

  weft_ram #(
      .Width(WordBits),
      .Depth(Sources)
  ) u_counts (
      .clk_i,
      .write_i      (valid_q[2]),
      .write_index_i(events_q[2].source),
      .write_data_i (WordBits'({^counted, counted})),
      .read_i       (valid_q[0]),
      .read_index_i (events_q[0].source),
      .read_data_o  (count_word)
  );

  weft_ram #(
      .Width(1 + Parity),
      .Depth(Sources)
  ) u_bars (
      .clk_i,
      .write_i      (valid_q[2]),
      .write_index_i(events_q[2].source),
      .write_data_i ({(1 + Parity) {bars}}),
      .read_i       (look_i),
      .read_index_i (source_i),
      .read_data_o  (bar_word)
  );

  always_ff @(posedge clk_i) begin
    events_q <= {events_q[1:0], mapped_i ? mapped_source_i : response_source_i, mapped_i, fault};
    count_q <= from_2 ? counted : from_3 ? written_q : count_t'(count_word);
    written_q <= counted;
    written_source_q <= events_q[2].source;
    if (look_i) begin
      looked_q     <= source_i;
      met_write_q  <= valid_q[2];
      met_source_q <= events_q[2].source;
      met_bars_q   <= bars;
    end

    if (rst_i) begin
      {valid_q, look_q, corrupt_o} <= '0;
    end else begin
      valid_q <= {
        valid_q[2:0], mapped_i || (response_i && (fault || response_status_i == StatusOk))
      };
      look_q <= look_i;
      corrupt_o <= Parity != 0 && ((look_q && !met && ^bar_word) ||
          (valid_q[1] && !events_q[1].mapped && !from_3 && ^count_word));
    end
  end
endmodule
