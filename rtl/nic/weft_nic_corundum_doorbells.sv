// Takes a doorbell in every cycle, and offers each queue that has rung once. A bit for each queue
// says that it is in the list, so the list cannot overflow.
//
// Timing: a doorbell in cycle n is offered from n+6 at the earliest.
module weft_nic_corundum_doorbells #(
    parameter int unsigned QueueBits = 2
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic                 clearing_i,
    input logic [QueueBits-1:0] clear_queue_i,

    input logic                 ring_i,
    input logic [QueueBits-1:0] queue_i,

    output logic                 valid_o,
    input  logic                 ready_i,
    output logic [QueueBits-1:0] queue_o,
    output logic                 missed_o  // one came while clearing, so any queue may have rung
);
  typedef logic [QueueBits-1:0] queue_t;

  logic [3:1] at;
  queue_t queue_1, queue_2, queue_3, first, written, written_q;
  logic stored_2, listed_3, joins, first_valid, leaves, writes, wrote_q, joined_q;

  // The bits have one write port. Joining goes first, and ends when every queue is listed.
  assign joins   = at[3] && !listed_3;
  assign leaves  = first_valid && !valid_o && !joins;
  assign writes  = joins || leaves;
  assign written = joins ? queue_3 : first;

  weft_ram #(
      .Width(1),
      .Depth(2 ** QueueBits)
  ) u_listed (
      .clk_i,
      .write_i      (clearing_i || writes),
      .write_index_i(clearing_i ? clear_queue_i : written),
      .write_data_i (joins && !clearing_i),
      .read_i       (at[1]),
      .read_index_i (queue_1),
      .read_data_o  (stored_2)
  );

  weft_fifo #(
      .Width(QueueBits),
      .Depth(2 ** QueueBits)
  ) u_list (
      .clk_i,
      .rst_i,
      .push_i (joins),
      .data_i (queue_3),
      .valid_o(first_valid),
      .ready_i(leaves),
      .data_o (first)
  );

  always_ff @(posedge clk_i) begin
    queue_1   <= queue_i;
    queue_2   <= queue_1;
    queue_3   <= queue_2;
    wrote_q   <= writes;
    written_q <= written;
    joined_q  <= joins;
    // A queue that leaves in this cycle may count as listed: it is offered after this doorbell.
    if (joins && queue_3 == queue_2) listed_3 <= 1'b1;
    else if (wrote_q && written_q == queue_2) listed_3 <= joined_q;
    else listed_3 <= stored_2;
    if (leaves) queue_o <= first;

    if (rst_i) begin
      at       <= '0;
      valid_o  <= 1'b0;
      missed_o <= 1'b0;
    end else begin
      at       <= {at[2], at[1] && !clearing_i, ring_i};
      valid_o  <= leaves || (valid_o && !ready_i);
      missed_o <= missed_o || (at[1] && clearing_i);
    end
  end
endmodule
