// Adds up the arrivals that wait in each seat, by kind.
//
// Timing: the cycle of each port is beside it, where a is that of an admission.
module weft_nic_sums
  import weft_nic_pkg::*;
(
    input logic clk_i,

    input logic         admits_i,    // a, as are the next three
    input turn_t        admitted_i,
    input logic  [31:0] bytes_i,
    input logic  [27:0] delay_i,
    input logic         files_i,     // a + 1
    input turn_t        filed_i,     // a + 2, as is the next
    input logic         merges_i,

    input stages_t at_i,
    input turn_t taken_i,  // stages 2 and 3; the last admission that counts is at stage 0
    output sum_t sum_o  // from stage 4
);
  // No arrival waits for more than 7 turns of 136 cycles, and a stream brings one in 3.
  typedef struct packed {
    arrivals_t count;
    count_t    bytes;
  } total_t;

  localparam int unsigned IndexBits = $bits(seat_t) + $bits(kind_e);

  (* ram_style = "distributed" *) logic [27:0] delays[Seats];
  total_t so_far, total, taken;
  logic [31:0] bytes_q;
  logic [27:0] delay_q, delay_4;
  logic writes_q, unused;

  assign unused = ^{admitted_i.index, filed_i.index, taken_i.index, at_i};
  assign sum_o  = {taken, delay_4};

  always_comb begin
    total = '{count: so_far.count + 1'b1, bytes: so_far.bytes + count_t'(bytes_q)};
    total.bytes[35] |= so_far.bytes[35];
    if (!merges_i) total = '{count: arrivals_t'(1), bytes: count_t'(bytes_q)};
  end

  weft_nic_table #(total_t, IndexBits, 1'b1) u_for_merging (
      .clk_i,
      .write_i      (writes_q),
      .write_index_i({filed_i.seat, filed_i.kind}),
      .write_data_i (total),
      .read_i       (admits_i),
      .read_index_i ({admitted_i.seat, admitted_i.kind}),
      .read_data_o  (so_far)
  );

  weft_nic_table #(total_t, IndexBits, 1'b1) u_for_taking (
      .clk_i,
      .write_i      (writes_q),
      .write_index_i({filed_i.seat, filed_i.kind}),
      .write_data_i (total),
      .read_i       (at_i[2]),
      .read_index_i ({taken_i.seat, taken_i.kind}),
      .read_data_o  (taken)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[3]) delay_4 <= delays[taken_i.seat];
    if (writes_q && is_ack(filed_i.kind)) delays[filed_i.seat] <= delay_q;
    if (admits_i) begin
      bytes_q <= bytes_i;
      delay_q <= delay_i;
    end
    writes_q <= files_i;
  end
endmodule
