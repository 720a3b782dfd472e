// Stores frames in chains of four-beat cells, and sends or drops them in the order that it is told.
//
// Timing: a beat can enter and one can leave in every cycle, from one frame to the next too. A frame
//   whose exit is taken in cycle n is offered from n+3.
// Contract: first_cell_o, last_beat_o and too_long_o describe a frame as its last beat enters. Give
//   one exit for each frame, from 2 cycles later. Of a frame that is too long only the start is kept.
module weft_nic_roce_buffer
  import weft_nic_roce_pkg::*;
#(
    parameter  int unsigned Cells    = 128,
    parameter  int unsigned Width    = 576,
    localparam int unsigned CellBits = weft_pkg::index_bits(Cells)
) (
    input logic clk_i,
    input logic rst_i,

    output logic                 in_ready_o,
    input  logic                 in_beat_i,     // only while ready
    input  logic  [   Width-1:0] in_data_i,
    input  logic                 in_last_i,
    output logic  [CellBits-1:0] first_cell_o,
    output beat_t                last_beat_o,
    output logic                 too_long_o,
    output logic  [  CellBits:0] free_o,        // cells

    input  logic                 exit_valid_i,
    output logic                 exit_ready_o,
    input  logic  [CellBits-1:0] exit_cell_i,
    input  exit_t                exit_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o,
    output logic             out_last_o,
    output logic [      3:0] out_user_o
);
  localparam int unsigned LongestBeats = 160;

  typedef logic [CellBits-1:0] cell_t;
  typedef logic [CellBits:0] count_t;

  // Storing.

  logic stores, takes, took_q, gives_q, starts_q, write_q, links_q;
  cell_t free_cell, first_cell_q, previous_cell_q, write_cell_q, given_q;
  logic [1:0] write_beat_q;
  logic [Width-1:0] write_data_q;

  assign stores       = in_beat_i && !too_long_o;
  assign takes        = stores && (in_last_i || last_beat_o[1:0] == 3);
  assign first_cell_o = starts_q ? free_cell : first_cell_q;

  weft_nic_roce_pool #(Cells) u_free (
      .clk_i,
      .rst_i,
      .valid_o(in_ready_o),
      .index_o(free_cell),
      .take_i (takes),
      .give_i (gives_q),
      .given_i(given_q)
  );

  always_ff @(posedge clk_i) begin
    first_cell_q <= first_cell_o;
    write_cell_q <= free_cell;
    write_beat_q <= last_beat_o[1:0];
    write_data_q <= in_data_i;
    if (write_q) previous_cell_q <= write_cell_q;

    write_q <= !rst_i && stores;
    links_q <= !rst_i && stores && !starts_q && last_beat_o[1:0] == 0;
    took_q  <= !rst_i && takes;
    free_o  <= rst_i ? count_t'(Cells) : free_o + count_t'(gives_q) - count_t'(took_q);

    if (rst_i || (in_beat_i && in_last_i)) begin
      {starts_q, too_long_o, last_beat_o} <= {2'b10, beat_t'(0)};
    end else if (in_beat_i) begin
      starts_q <= 1'b0;
      if (last_beat_o == beat_t'(LongestBeats - 1)) too_long_o <= 1'b1;
      else last_beat_o <= last_beat_o + 1'b1;
    end
  end

  // Reading. A cell's link is read during its first beats, and is ready by its fourth.

  logic advances, reading_q, last_q, ends_cell, read_valid_q, read_last_q;
  cell_t cell_q, link, link_q;
  logic [1:0] beat_q, held_q;
  logic [3:0] read_user_q;
  logic [Width-1:0] read_data;
  exit_t exit_q;  // last_beat counts down

  assign advances     = !held_q[1];
  assign exit_ready_o = advances && (!reading_q || last_q);
  assign ends_cell    = last_q || beat_q == 3;

  weft_ram #(CellBits, 2 ** CellBits) u_links (
      .clk_i,
      .write_i      (links_q),
      .write_index_i(previous_cell_q),
      .write_data_i (write_cell_q),
      .read_i       (1'b1),
      .read_index_i (cell_q),
      .read_data_o  (link)
  );

  weft_ram #(Width, 4 * Cells) u_beats (
      .clk_i,
      .write_i      (write_q),
      .write_index_i({write_cell_q, write_beat_q}),
      .write_data_i (write_data_q),
      .read_i       (advances),
      .read_index_i ({cell_q, beat_q}),
      .read_data_o  (read_data)
  );

  always_ff @(posedge clk_i) begin
    link_q  <= link;
    given_q <= cell_q;
    gives_q <= !rst_i && advances && reading_q && ends_cell;

    if (exit_ready_o) begin
      {cell_q, beat_q, exit_q} <= {exit_cell_i, 2'd0, exit_i};
      last_q                   <= exit_i.last_beat == 0;
    end else if (advances) begin
      if (ends_cell) cell_q <= link_q;
      beat_q           <= beat_q + 1'b1;
      exit_q.last_beat <= exit_q.last_beat - 1'b1;
      last_q           <= exit_q.last_beat == 1;
    end
    if (advances) {read_last_q, read_user_q} <= {last_q, exit_q.paced, exit_q.rank};

    if (rst_i) begin
      reading_q    <= 1'b0;
      read_valid_q <= 1'b0;
    end else begin
      if (exit_ready_o) reading_q <= exit_valid_i;
      if (advances) read_valid_q <= reading_q && !exit_q.dropped;
    end
  end

  // Two slots take turns, so that out_ready_i steers none of the wide registers.

  logic fills, leaves, fill_slot_q, out_slot_q;
  logic [1:0][Width+4:0] slots_q;

  assign fills                                = advances && read_valid_q;
  assign leaves                               = out_valid_o && out_ready_i;
  assign out_valid_o                          = held_q[0];
  assign {out_last_o, out_user_o, out_data_o} = slots_q[out_slot_q];

  always_ff @(posedge clk_i) begin
    for (int slot = 0; slot < 2; slot++) begin
      if (fills && fill_slot_q == 1'(slot)) slots_q[slot] <= {read_last_q, read_user_q, read_data};
    end
    if (rst_i) begin
      {held_q, fill_slot_q, out_slot_q, slots_q} <= '0;
    end else begin
      if (fills != leaves) held_q <= fills ? {held_q[0], 1'b1} : {1'b0, held_q[1]};
      fill_slot_q <= fill_slot_q ^ fills;
      out_slot_q  <= out_slot_q ^ leaves;
    end
  end
endmodule
