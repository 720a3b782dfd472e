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
  // No arrival waits for more than 7 turns of 136 cycles, and a stream brings one in 3.
  typedef struct packed {
    arrivals_t count;
    count_t    bytes;
  } total_t;

  (* ram_style = "distributed" *) logic [$bits(total_t)-1:0] totals[Seats<<$bits(kind_e)];
  (* ram_style = "distributed" *) logic [27:0] delays[Seats];
  total_t before_q;
  logic [31:0] bytes_q;
  logic [27:0] delay_q;
  logic writes_q, unused_flows;

  assign unused_flows = ^{filed_i.index, taken_i.index};

  function automatic total_t total();
    count_t bytes = before_q.bytes + count_t'(bytes_q);
    bytes[35] |= before_q.bytes[35];
    return merges_i ? {before_q.count + 1'b1, bytes} : {arrivals_t'(1), count_t'(bytes_q)};
  endfunction

  always_ff @(posedge clk_i) begin
    if (takes_i) sum_o <= {totals[{taken_i.seat, taken_i.kind}], delays[taken_i.seat]};
    if (files_i) before_q <= totals[{filed_i.seat, filed_i.kind}];
    if (writes_q) totals[{filed_i.seat, filed_i.kind}] <= total();
    if (writes_q && is_ack(filed_i.kind)) delays[filed_i.seat] <= delay_q;
    if (admits_i) begin
      bytes_q <= bytes_i;
      delay_q <= delay_i;
    end
    writes_q <= files_i;
  end
endmodule
