// Schedules the sorted permutations on the switches, equalizes, and keeps the tables of slots.
//
// Timing: between runs, a slot that is shown in cycle n gives its switch's number of slots in n+1,
//   and its own contents in n+2.
module weft_ocs_planner #(
    parameter  int unsigned Ports        = 4,
    parameter  int unsigned Switches     = 2,
    parameter  int unsigned Slots        = 4,
    parameter  int unsigned DemandBits   = 8,
    parameter  int unsigned Schedules    = 1,
    localparam int unsigned TableBits    = weft_pkg::index_bits(Schedules),
    localparam int unsigned IndexBits    = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits   = weft_pkg::index_bits(Switches),
    localparam int unsigned PositionBits = weft_pkg::index_bits(Slots),
    localparam int unsigned CountBits    = $clog2(Slots + 1),
    localparam int unsigned LoadBits     = weft_ocs_pkg::load_bits(Slots, DemandBits)
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    input  logic empty_i,  // there is no permutation
    output logic done_o,

    input logic [ TableBits-1:0] table_i,
    input logic [SwitchBits-1:0] last_switch_i,
    input logic [DemandBits-1:0] delta_i,

    input  logic [ IndexBits-1:0] last_rank_i,
    output logic [ IndexBits-1:0] rank_o,
    input  logic [DemandBits-1:0] ranked_duration_i,
    input  logic [ IndexBits-1:0] ranked_index_i,

    input  logic [  SwitchBits-1:0] shown_switch_i,
    input  logic [PositionBits-1:0] shown_position_i,
    output logic has_slots_o,  // on any switch
    output logic [   CountBits-1:0] slots_o,
    output logic [  DemandBits-1:0] duration_o,
    output logic [   IndexBits-1:0] index_o,

    output logic [LoadBits-1:0] makespan_o,
    output logic                split_o
);
  typedef struct packed {
    logic [DemandBits-1:0] duration;
    logic [IndexBits-1:0]  index;
  } slot_t;

  localparam int unsigned Words = Schedules << (SwitchBits + PositionBits);
  localparam int unsigned WordBits = $clog2(Words);

  logic [SwitchBits+PositionBits-1:0] write_index, read_index;
  slot_t stored, seen_q, longest_q, written_q;
  logic [SwitchBits-1:0] busiest, idlest;
  logic [CountBits-1:0] busiest_slots, idlest_slots, position_q;
  logic [PositionBits-1:0] longest_position_q, position1_q, position2_q;
  logic [LoadBits-1:0] least, gap_q, change_q;
  logic [  LoadBits:0] excess_q;
  logic [LoadBits-2:0] amount;
  logic surveyed, equalizing_q, placing_q, seeking_q, shortening_q, appending_q, succeeds_q;
  logic reads, shorten, append, placed_last;
  logic [2:1] read_q, sought_q;

  assign placed_last = placing_q && rank_o == last_rank_i;
  assign reads = seeking_q && position_q != busiest_slots;
  assign amount = excess_q[LoadBits-1:1];
  assign shorten = shortening_q && succeeds_q;
  assign append = placing_q || (appending_q && succeeds_q);
  assign done_o = appending_q && !succeeds_q;
  assign split_o = shorten;
  assign {duration_o, index_o} = seen_q;

  weft_ocs_loads #(Switches, Schedules, LoadBits, CountBits) u_loads (
      .clk_i,
      .rst_i,
      .table_i,
      .clear_i        (start_i),
      .last_switch_i,
      .has_slots_o,
      .write_i        (shorten || append),
      .switch_i       (shortening_q ? busiest : idlest),
      .load_i         ((shortening_q ? makespan_o : least) + change_q),
      .slots_i        (shortening_q ? busiest_slots : idlest_slots + 1'b1),
      .start_i        (start_i || append),
      .done_o         (surveyed),
      .busiest_o      (busiest),
      .most_o         (makespan_o),
      .busiest_slots_o(busiest_slots),
      .idlest_o       (idlest),
      .least_o        (least),
      .idlest_slots_o (idlest_slots),
      .shown_i        (shown_switch_i),
      .slots_o
  );

  assign write_index = shortening_q ? {busiest, longest_position_q}
                                    : {idlest, PositionBits'(idlest_slots)};
  assign read_index = seeking_q ? {busiest, PositionBits'(position_q)}
                                : {shown_switch_i, shown_position_i};

  weft_ram #(
      .Width(DemandBits + IndexBits),
      .Depth(Words)
  ) u_tables (
      .clk_i,
      .write_i(shorten || append),
      .write_index_i(WordBits'({table_i, write_index})),
      .write_data_i(written_q),
      .read_i(1'b1),
      .read_index_i(WordBits'({table_i, read_index})),
      .read_data_o(stored)
  );

  // The busiest switch's longest slot, and the amount. Both are ready when sought_q[2] is high.
  always_ff @(posedge clk_i) begin
    position_q  <= seeking_q ? position_q + 1'b1 : '0;
    position1_q <= PositionBits'(position_q);
    position2_q <= position1_q;
    seen_q      <= stored;
    if (surveyed) longest_q.duration <= '0;
    else if (read_q[2] && seen_q.duration > longest_q.duration) begin
      longest_q          <= seen_q;
      longest_position_q <= position2_q;
    end
    gap_q    <= makespan_o - least;
    excess_q <= {1'b0, gap_q} - (LoadBits + 1)'(delta_i);
  end

  // What the next cycle writes: a placed slot, a shortened one, or the part that moved.
  always_ff @(posedge clk_i) begin
    if (!equalizing_q) begin
      written_q <= {ranked_duration_i, ranked_index_i};
      change_q  <= LoadBits'(delta_i) + LoadBits'(ranked_duration_i);
    end else if (shortening_q) begin
      written_q <= {DemandBits'(amount), longest_q.index};
      change_q  <= LoadBits'(delta_i) + LoadBits'(DemandBits'(amount));
    end else begin
      written_q <= {longest_q.duration - DemandBits'(amount), longest_q.index};
      change_q  <= -LoadBits'(amount);
    end
    if (sought_q[2]) begin
      succeeds_q <= !excess_q[LoadBits] && amount != '0 && 32'(idlest_slots) < Slots
          && (LoadBits - 1)'(longest_q.duration) > amount;
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      rank_o       <= '0;
      equalizing_q <= empty_i;
    end else if (placing_q) begin
      rank_o       <= rank_o + 1'b1;
      equalizing_q <= placed_last;
    end

    if (rst_i) begin
      {placing_q, seeking_q, read_q, sought_q, shortening_q, appending_q} <= '0;
    end else begin
      placing_q    <= surveyed && !equalizing_q;
      seeking_q    <= (surveyed && equalizing_q) || reads;
      read_q       <= {read_q[1], reads};
      sought_q     <= {sought_q[1], seeking_q && !reads};
      shortening_q <= sought_q[2];
      appending_q  <= shortening_q;
    end
  end
endmodule
