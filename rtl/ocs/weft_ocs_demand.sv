// The controller's way from the queues' events, or from the host's entries, to the solver's rows.
//
// Timing: held_i says whether a switch has the circuit that read_source_o and read_destination_o
//   named two cycles before.
module weft_ocs_demand
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    parameter  int unsigned AmountBits = 4,
    parameter  int unsigned CountBits  = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Ports-1:0] event_valid_i,
    output logic [Ports-1:0] event_ready_o,
    input logic [Ports-1:0] event_dequeue_i,
    input logic [Ports-1:0][IndexBits-1:0] event_destination_i,
    input logic [Ports-1:0][AmountBits-1:0] event_bytes_i,
    output queue_errors_t errors_o,

    input logic [DemandBits-1:0] ticks_i,
    input logic [31:0] patience_i,
    input logic automatic_i,
    input logic [IndexBits-1:0] last_port_i,
    input logic [4:0] unit_shift_i,
    input logic [15:0] guard_i,
    input logic [31:0] delta_i,
    input logic hold_i,
    input job_t job_i,
    input logic [30:0] entry_i,
    output logic busy_o,
    output logic bad_command_o,
    output logic [CountBits-1:0] peeked_o,

    input status_t status_i,
    output logic [IndexBits-1:0] read_source_o,
    output logic [IndexBits-1:0] read_destination_o,
    input logic held_i,

    output logic valid_o,
    input logic ready_i,
    output logic last_o,
    output logic [Ports-1:0][31:0] row_o,
    output logic built_o,
    output logic muted_o
);
  logic [IndexBits-1:0] last_port, source, destination;
  logic [2*IndexBits-1:0] fed_pair;
  logic [CountBits-1:0] bytes, peeked_q;
  logic [DemandBits-1:0] built_entry;
  logic [7:1] peek_q;
  logic store, free, clear, wipe, peek, survey, peeked, called, feed, build;

  weft_ocs_jobs #(Ports) u_jobs (
      .clk_i,
      .rst_i,
      .automatic_i,
      .last_port_i,
      .status_i,
      .job_i,
      .busy_o,
      .bad_command_o,
      .store_o(store),
      .free_o(free),
      .last_port_o(last_port),
      .clear_o(clear),
      .wipe_o(wipe),
      .peek_o(peek),
      .survey_o(survey),
      .source_o(source),
      .destination_o(destination),
      .peeked_o(peeked),
      .called_i(called),
      .feed_o(feed),
      .build_o(build),
      .built_o,
      .muted_o,
      .row_taken_i(valid_o && ready_i),
      .last_row_i(last_o)
  );

  weft_ocs_backlogs #(Ports, AmountBits, CountBits) u_backlogs (
      .clk_i,
      .rst_i,
      .last_port_i,
      .event_valid_i,
      .event_ready_o,
      .event_dequeue_i,
      .event_destination_i,
      .event_bytes_i,
      .errors_o,
      .read_i(peek || survey),
      .wipe_i(wipe),
      .source_i(source),
      .destination_i(destination),
      .read_source_o,
      .read_destination_o,
      .bytes_o(bytes)
  );

  always_ff @(posedge clk_i) begin
    peek_q <= {peek_q[6:1], peek};
    if (peek_q[7]) peeked_q <= bytes;
    if (rst_i) peeked_o <= '0;
    else if (peeked) peeked_o <= peeked_q;
  end

  weft_ocs_survey #(Ports, DemandBits, CountBits) u_survey (
      .clk_i,
      .rst_i,
      .ticks_i,
      .patience_i,
      .free_i(free),
      .playing_i(status_i.playing),
      .unit_shift_i,
      .delta_i,
      .guard_i,
      .visit_i(survey),
      .pair_i({source, destination}),
      .hold_i,
      .held_i,
      .bytes_i(bytes),
      .called_o(called),
      .build_i(build),
      .fed_pair_i(fed_pair),
      .entry_o(built_entry)
  );

  weft_ocs_feeder #(Ports, DemandBits) u_feeder (
      .clk_i,
      .rst_i,
      .write_i(clear || store),
      .write_pair_i(clear ? {source, destination} : {IndexBits'(job_i.source), IndexBits'(job_i.destination)}),
      .write_units_i(clear ? '0 : entry_i),
      .start_i(feed),
      .built_i(built_o),
      .last_port_i(last_port),
      .pair_o(fed_pair),
      .built_entry_i(built_entry),
      .valid_o,
      .ready_i,
      .last_o,
      .row_o
  );
endmodule
