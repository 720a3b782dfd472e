// One input's backlogs, under any events and reads: the watched one is the sum of its events, and an
// event that is dropped or cut short is reported.
module weft_formal_ocs_backlog #(
    parameter int unsigned Ports = 3,
    parameter int unsigned CountBits = 6,
    localparam int unsigned IndexBits = $clog2(Ports)
) (
    input logic clk_i,
    reset_i,
    valid_i,
    dequeue_i,
    reserve_i,
    wipe_i,
    in_use_i,
    input logic [IndexBits-1:0] last_port_i,
    destination_i,
    read_destination_i,
    input logic [CountBits-2:0] bytes_i
);
  localparam int unsigned Watched = 1;
  localparam int Most = 2 ** CountBits - 1;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  weft_ocs_pkg::queue_errors_t errors_o;
  logic [CountBits-1:0] bytes_o;
  logic ready_o;

  weft_ocs_backlog #(Ports, CountBits - 1, CountBits) dut (.*);

  logic [4:0][CountBits-1:0] backlog_q;
  logic [4:1] wiped_q, read_q, counted_q, saturated_q, underflow_q;
  logic dropped_q, taken, legal, counts, is_read;
  int total;

  assign taken   = valid_i && ready_o;
  assign legal   = in_use_i && destination_i <= last_port_i;
  assign counts  = wiped_q[1] && taken && legal && destination_i == Watched;
  assign is_read = !ready_o && read_destination_i == Watched;
  assign total   = int'(backlog_q[0]) + (dequeue_i ? -int'(bytes_i) : int'(bytes_i));

  always_ff @(posedge clk_i) begin
    backlog_q[4:1] <= backlog_q[3:0];
    if (counts) backlog_q[0] <= total < 0 ? 0 : total > Most ? Most : total;
    if (is_read && wipe_i) backlog_q[0] <= '0;
    wiped_q <= {wiped_q[3:1], wiped_q[1] || (is_read && wipe_i)};
    read_q <= {read_q[3:1], wiped_q[1] && is_read && !wipe_i};
    counted_q <= {counted_q[3:1], counts};
    saturated_q <= {saturated_q[3:1], total > Most};
    underflow_q <= {underflow_q[3:1], total < 0};
    dropped_q <= taken && !legal;
    if (rst_i) {wiped_q, read_q, counted_q, dropped_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (wiped_q[4]) ram_has_the_backlog : assert (dut.backlogs[Watched] == backlog_q[3]);
      if (read_q[4]) backlog_is_exact : assert (bytes_o == backlog_q[4]);
      if (counted_q[4]) begin
        saturation_is_reported : assert (errors_o.saturated == saturated_q[4]);
        underflow_is_reported : assert (errors_o.underflow == underflow_q[4]);
      end
      drop_is_reported : assert (errors_o.bad_event == dropped_q);
      reads_after_three_events_in_a_row :
      cover (read_q[1] && counted_q[4:2] == '1 && backlog_q[0] == 5);
      saturates : cover (counted_q[4] && errors_o.saturated);
      underflows : cover (counted_q[4] && errors_o.underflow);
    end
  end
endmodule
