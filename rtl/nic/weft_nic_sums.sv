// Adds up the arrivals that wait in each seat, by kind.
//
// Timing: the cycle of each port is beside it, where a is that of an admission.
module weft_nic_sums
  import weft_nic_pkg::*;
(
    input logic clk_i,

    input logic         admits_i,  // a, as are the next two
    input logic  [31:0] bytes_i,
    input logic  [27:0] delay_i,
    input logic         files_i,   // a + 1
    input turn_t        filed_i,   // a + 1 and a + 2
    input logic         merges_i,  // a + 2

    input logic takes_i,  // stage 3, as is the next: 3 cycles after the last admission that counts
    input turn_t taken_i,
    output sum_t sum_o  // from stage 4
);
  // No arrival waits for more than 7 turns of 104 cycles, and a stream brings one in 3.
  typedef struct packed {
    arrivals_t count;
    count_t    bytes;
  } total_t;

  localparam int unsigned Totals = Kinds * Seats;

  total_t stored, before_q, total, taken;
  logic [31:0] bytes_q;
  logic [27:0] delay_q, last_delay;
  logic writes_q, unused_flows;

  assign unused_flows = ^{filed_i.index, taken_i.index};

  always_comb begin
    total = '{count: arrivals_t'(1), bytes: count_t'(bytes_q)};
    if (merges_i) begin
      total = '{count: before_q.count + 1'b1, bytes: before_q.bytes + count_t'(bytes_q)};
      total.bytes[35] |= before_q.bytes[35];
    end
  end

  weft_lutram #($bits(
      total_t
  ), Totals) u_for_merging (
      .clk_i,
      .write_i      (writes_q),
      .write_index_i({filed_i.kind, filed_i.seat}),
      .write_data_i (total),
      .read_index_i ({filed_i.kind, filed_i.seat}),
      .read_data_o  (stored)
  );
  weft_lutram #($bits(
      total_t
  ), Totals) u_for_taking (
      .clk_i,
      .write_i      (writes_q),
      .write_index_i({filed_i.kind, filed_i.seat}),
      .write_data_i (total),
      .read_index_i ({taken_i.kind, taken_i.seat}),
      .read_data_o  (taken)
  );
  weft_lutram #(28, Seats) u_delays (
      .clk_i,
      .write_i      (writes_q && is_ack(filed_i.kind)),
      .write_index_i(filed_i.seat),
      .write_data_i (delay_q),
      .read_index_i (taken_i.seat),
      .read_data_o  (last_delay)
  );

  always_ff @(posedge clk_i) begin
    if (admits_i) begin
      bytes_q <= bytes_i;
      delay_q <= delay_i;
    end
    if (files_i) before_q <= stored;
    writes_q <= files_i;
    if (takes_i) sum_o <= '{count: taken.count, bytes: taken.bytes, delay: last_delay};
  end
endmodule
