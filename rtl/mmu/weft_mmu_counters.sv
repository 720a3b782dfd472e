// The event counters, numbered as in docs/reference/mmu-registers.md. weft_event_counter gives the
// timing.
module weft_mmu_counters
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Stations = 2,
    localparam int unsigned Counters = 15
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  station_events_t        station_events_i[Stations],
    input  shared_events_t         shared_events_i,
    input  logic                   capture_i,
    input  logic                   clear_i,
    output logic            [47:0] counts_o        [Counters]
);
  // Which counters sum over the stations. The shared part's events come with station 0's.
  localparam logic [Counters-1:0] FromStations = 15'b100_1000_0000_1111;

  function automatic logic [Counters-1:0] numbered(station_events_t own, shared_events_t shared);
    return {
      own.fault,
      shared.warm_walk,
      shared.prefetch,
      own.pretranslation,
      shared.walk_of_reads,
      shared.l2_merge,
      shared.l2_hit,
      own.retry,
      own.l1_miss,
      own.l1_merge,
      own.l1_hit
    };
  endfunction

  logic [Counters-1:0] events_at[Stations];

  for (genvar station = 0; station < Stations; station++) begin : g_station
    assign events_at[station] = numbered(
        station_events_i[station], station == 0 ? shared_events_i : '0
    );
  end

  for (genvar counter = 0; counter < Counters; counter++) begin : g_counter
    localparam int unsigned Sources = FromStations[counter] ? Stations : 1;

    logic [Sources-1:0] events;

    for (genvar source = 0; source < Sources; source++) begin : g_source
      assign events[source] = events_at[source][counter];
    end

    weft_event_counter #(
        .Sources(Sources)
    ) u_counter (
        .clk_i,
        .rst_i,
        .events_i  (events),
        .capture_i,
        .clear_i,
        .captured_o(counts_o[counter])
    );
  end
endmodule
