// Each switch's load and number of slots in each table, and a survey
// that finds the busiest and the idlest.
//
// Timing: a survey reads switch k in its cycle k, and done_o follows the last. Its findings
//   hold from the next cycle until the next survey. Otherwise slots_o is that of the previous
//   cycle's shown_i.
module weft_ocs_loads #(
    parameter  int unsigned Switches   = 2,
    parameter  int unsigned Schedules  = 1,
    parameter  int unsigned LoadBits   = 12,
    parameter  int unsigned CountBits  = 3,
    localparam int unsigned SwitchBits = weft_pkg::index_bits(Switches),
    localparam int unsigned TableBits  = weft_pkg::index_bits(Schedules)
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic [ TableBits-1:0] table_i,
    input  logic                  clear_i,
    input  logic [SwitchBits-1:0] last_switch_i,
    output logic                  has_slots_o,

    input logic                  write_i,
    input logic [SwitchBits-1:0] switch_i,
    input logic [  LoadBits-1:0] load_i,
    input logic [ CountBits-1:0] slots_i,

    input  logic                  start_i,
    output logic                  done_o,
    output logic [SwitchBits-1:0] busiest_o,
    output logic [  LoadBits-1:0] most_o,
    output logic [ CountBits-1:0] busiest_slots_o,
    output logic [SwitchBits-1:0] idlest_o,
    output logic [  LoadBits-1:0] least_o,
    output logic [ CountBits-1:0] idlest_slots_o,

    input  logic [SwitchBits-1:0] shown_i,
    output logic [ CountBits-1:0] slots_o
);
  localparam int unsigned Words = Schedules << SwitchBits;
  localparam int unsigned WordBits = $clog2(Words);

  logic [LoadBits+CountBits-1:0] word;
  logic [LoadBits-1:0] load_q;
  logic [SwitchBits-1:0] next_q, read, seen_q;
  logic [Schedules-1:0][2**SwitchBits-1:0] used_q;
  logic reading_q, comparing_q, first_q, at_last;

  assign read    = reading_q ? next_q : shown_i;
  assign at_last = next_q == last_switch_i;
  assign has_slots_o = used_q[table_i][0];

  weft_lutram #(
      .Width(LoadBits + CountBits),
      .Depth(Words)
  ) u_loads (
      .clk_i,
      .write_i,
      .write_index_i(WordBits'({table_i, switch_i})),
      .write_data_i ({load_i, slots_i}),
      .read_index_i (WordBits'({table_i, read})),
      .read_data_o  (word)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) used_q <= '0;
    else if (clear_i) used_q[table_i] <= '0;
    else if (write_i) used_q[table_i][switch_i] <= 1'b1;

    next_q            <= reading_q ? next_q + 1'b1 : '0;
    seen_q            <= next_q;
    first_q           <= next_q == '0;
    {load_q, slots_o} <= used_q[table_i][read] ? word : '0;
    if (comparing_q && (first_q || load_q > most_o)) begin
      {busiest_o, most_o, busiest_slots_o} <= {seen_q, load_q, slots_o};
    end
    if (comparing_q && (first_q || load_q < least_o)) begin
      {idlest_o, least_o, idlest_slots_o} <= {seen_q, load_q, slots_o};
    end

    reading_q   <= !rst_i && (start_i || (reading_q && !at_last));
    comparing_q <= !rst_i && reading_q;
    done_o      <= !rst_i && reading_q && at_last;
  end
endmodule
