// Every input's backlogs, and one port that reads them.
//
// Timing: a pair that is named in cycle w is read in w+1, when read_source_o and read_destination_o
//   show it, and bytes_o has its backlog in w+7. An event's errors show five cycles after its transfer.
module weft_ocs_backlogs
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned AmountBits = 4,
    parameter  int unsigned CountBits  = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic [IndexBits-1:0] last_port_i,

    input logic [Ports-1:0] event_valid_i,
    output logic [Ports-1:0] event_ready_o,
    input logic [Ports-1:0] event_dequeue_i,
    input logic [Ports-1:0][IndexBits-1:0] event_destination_i,
    input logic [Ports-1:0][AmountBits-1:0] event_bytes_i,
    output queue_errors_t errors_o,

    input logic read_i,
    input logic wipe_i,  // every input's backlog for destination_i
    input logic [IndexBits-1:0] source_i,
    input logic [IndexBits-1:0] destination_i,
    output logic [IndexBits-1:0] read_source_o,
    output logic [IndexBits-1:0] read_destination_o,
    output logic [CountBits-1:0] bytes_o
);
  // The inputs lie far apart, so one is chosen in two cycles: within its group, and then the group.
  localparam int unsigned GroupSize = 2 ** ((IndexBits + 1) / 2);
  localparam int unsigned Groups = 2 ** IndexBits / GroupSize;

  queue_errors_t errors[Ports], any;
  logic [CountBits-1:0] bytes[2**IndexBits], groups_q[Groups];
  logic [6:1][IndexBits-1:0] source_q;
  logic [4:2] bad_event_q;
  logic wipe_q;

  assign read_source_o = source_q[1];

  for (genvar port = 0; port < 2 ** IndexBits; port++) begin : g_input
    if (port < Ports) begin : g_present
      weft_ocs_backlog #(Ports, AmountBits, CountBits) u_backlog (
          .clk_i,
          .rst_i,
          .in_use_i(port == 0 || 32'(last_port_i) + 1 > port),
          .last_port_i,
          .valid_i(event_valid_i[port]),
          .ready_o(event_ready_o[port]),
          .dequeue_i(event_dequeue_i[port]),
          .destination_i(event_destination_i[port]),
          .bytes_i(event_bytes_i[port]),
          .errors_o(errors[port]),
          .reserve_i(wipe_i || (read_i && 32'(source_i) == port)),
          .wipe_i(wipe_q),
          .read_destination_i(read_destination_o),
          .bytes_o(bytes[port])
      );
    end else begin : g_absent
      assign bytes[port] = '0;
    end
  end

  always_comb begin
    any = '0;
    for (int unsigned port = 0; port < Ports; port++) any |= errors[port];
  end

  for (genvar group = 0; group < Groups; group++) begin : g_group
    always_ff @(posedge clk_i) begin
      groups_q[group] <= bytes[group*GroupSize+32'(source_q[5])%GroupSize];
    end
  end

  always_ff @(posedge clk_i) begin
    source_q <= {source_q[5:1], source_i};
    read_destination_o <= destination_i;
    bytes_o <= groups_q[32'(source_q[6])/GroupSize];

    if (rst_i) begin
      {wipe_q, bad_event_q, errors_o} <= '0;
    end else begin
      wipe_q <= wipe_i;
      bad_event_q <= {bad_event_q[3:2], any.bad_event};
      errors_o <= '{
          saturated: any.saturated,
          underflow: any.underflow,
          bad_event: bad_event_q[4]
      };
    end
  end
endmodule
