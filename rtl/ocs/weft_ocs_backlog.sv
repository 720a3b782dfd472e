// One input's backlogs: the bytes that wait for each destination. It takes an event in every cycle.
//
// Timing: in a cycle t with no transfer it reads the backlog for read_destination_i, which bytes_o
//   shows in t+4. A transfer in t gives bad_event in t+1, and the other errors in t+4.
module weft_ocs_backlog
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned AmountBits = 4,
    parameter  int unsigned CountBits  = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic in_use_i,
    input logic [IndexBits-1:0] last_port_i,

    input logic valid_i,
    output logic ready_o,
    input logic dequeue_i,
    input logic [IndexBits-1:0] destination_i,
    input logic [AmountBits-1:0] bytes_i,
    output queue_errors_t errors_o,

    input logic reserve_i,  // the next cycle is for a read
    input logic wipe_i,  // this cycle's read, which was reserved, makes the backlog 0
    input logic [IndexBits-1:0] read_destination_i,
    output logic [CountBits-1:0] bytes_o
);
  // The RAM is addressed in stage 1, answers in stage 2, and is written in stage 3.
  logic [3:1][ IndexBits-1:0] destination_q;
  logic [3:1][AmountBits-1:0] amount_q;
  logic [3:1] writes_q, wipes_q, lowers_q;
  logic [CountBits-1:0] stored, before_q, after;
  logic [CountBits:0] sum;
  logic taken, legal, wipes, follows_one_q, follows_two_q, out_of_range;

  assign taken = valid_i && ready_o;
  assign legal = in_use_i && destination_i <= last_port_i;
  assign wipes = wipe_i && !ready_o;
  assign sum = {1'b0, before_q} + ((CountBits + 1)'(amount_q[3]) ^ {(CountBits + 1) {lowers_q[3]}}) + (CountBits + 1)'(lowers_q[3]);
  assign out_of_range = sum[CountBits];
  assign after = out_of_range || wipes_q[3] ? {CountBits{!lowers_q[3]}} : sum[CountBits-1:0];

  // Made of LUTs, these would be a tenth of the controller.
  (* no_rw_check, ram_style = "block" *) logic [CountBits-1:0] backlogs[2**IndexBits];

  always_ff @(posedge clk_i) begin
    if (writes_q[3]) backlogs[destination_q[3]] <= after;
    stored <= backlogs[destination_q[1]];
    destination_q <= {destination_q[2:1], taken ? destination_i : read_destination_i};
    amount_q <= {amount_q[2:1], taken ? bytes_i : AmountBits'(0)};
    lowers_q <= {lowers_q[2:1], !taken || dequeue_i};
    wipes_q <= {wipes_q[2:1], wipes};
    follows_one_q <= writes_q[2] && destination_q[2] == destination_q[1];
    follows_two_q <= writes_q[3] && destination_q[3] == destination_q[1];
    before_q <= follows_one_q ? after : follows_two_q ? bytes_o : stored;
    bytes_o <= after;

    if (rst_i) begin
      {ready_o, writes_q, errors_o} <= '0;
    end else begin
      ready_o <= !reserve_i;
      writes_q <= {writes_q[2:1], wipes || (taken && legal)};
      errors_o.saturated <= writes_q[3] && out_of_range && !lowers_q[3];
      errors_o.underflow <= writes_q[3] && out_of_range && lowers_q[3] && !wipes_q[3];
      errors_o.bad_event <= taken && !legal;
    end
  end
endmodule
