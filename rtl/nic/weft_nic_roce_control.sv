// What stands behind the queue pairs' registers: the commands and the counters.
//
// An `open` probes both tables, opens the queue pair's state, and inserts its keys. A `close` removes
// the keys, and then closes the state.
module weft_nic_roce_control
  import weft_nic_roce_pkg::*;
#(
    parameter  int unsigned QueuePairs = 4,
    parameter  int unsigned Cells      = 128,
    localparam int unsigned PairBits   = weft_pkg::index_bits(QueuePairs)
) (
    input logic                clk_i,
    input logic                rst_i,
    input logic                clearing_i,
    input logic [PairBits-1:0] clear_pair_i,

    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] read_data_o,

    output stamp_t                timeout_o,
    output logic   [PairBits-1:0] pair_o,
    output logic   [        15:0] share_o,

    // Bit 0 is for the table of sent frames, and bit 1 for that of received ones.
    output logic  [1:0] edit_valid_o,
    output edit_e       edit_o,
    output key_t        sent_key_o,
    output key_t        received_key_o,
    input  logic  [1:0] edited_i,
    input  logic  [1:0] known_i,

    output logic command_valid_o,
    output logic command_opens_o,
    input  logic command_done_i,

    input events_t events_i
);
  localparam int unsigned Counters = $bits(events_t);
  localparam logic [3:0] Open = 0, Close = 1;

  typedef enum logic [2:0] {
    Idle,
    Look,
    Check,
    Edit,
    Turn
  } state_e;

  state_e state_q;
  logic start, busy, refused_q, legal_q, is_open, is_open_q;
  logic [15:0] index;
  logic [ 3:0] operation;
  logic [31:0] address[4], counts_q[Counters];
  logic [Counters-1:0] events_q;

  assign busy                   = state_q != Idle;
  assign command_valid_o        = state_q == Turn;
  assign sent_key_o.address     = {address[0], address[1], address[2], address[3]};
  assign received_key_o.address = sent_key_o.address;
  assign timeout_o[27]          = 1'b0;

  weft_nic_roce_registers u_registers (
      .clk_i,
      .rst_i,
      .bus_i,
      .read_data_o,
      .block_size_queue_pairs_i(16'(QueuePairs)),
      .block_size_cells_i(16'(Cells)),
      .timeout_ns_o(timeout_o[26:0]),
      .status_busy_i(busy),
      .status_refused_i(refused_q && !busy),
      .status_overrun_set_i(start && busy),
      .command_index_o(index),
      .command_operation_o(operation),
      .command_start_o(start),
      .remote_address_value_o(address),
      .remote_number_value_o(sent_key_o.number),
      .local_number_value_o(received_key_o.number),
      .share_cells_o(share_o),
      .counter_count_value_i(counts_q)
  );

  weft_lutram #(1, 2 ** PairBits) u_open (
      .clk_i,
      .write_i      (clearing_i || command_done_i),
      .write_index_i(clearing_i ? clear_pair_i : pair_o),
      .write_data_i (!clearing_i && command_opens_o),
      .read_index_i (pair_o),
      .read_data_o  (is_open)
  );

  always_ff @(posedge clk_i) begin
    is_open_q    <= is_open;
    edit_valid_o <= edit_valid_o & ~edited_i;
    if (edit_o == Probe && (edited_i & known_i) != '0) refused_q <= 1'b1;

    case (state_q)
      Idle: begin
        pair_o          <= PairBits'(index);
        command_opens_o <= operation == Open;
        legal_q         <= 32'(index) < QueuePairs && operation inside {Open, Close};
        if (start) state_q <= Look;
      end
      Look: state_q <= Check;
      Check: begin
        edit_o <= command_opens_o ? Probe : Remove;
        if (legal_q && is_open_q != command_opens_o)
          {state_q, refused_q, edit_valid_o} <= {Edit, 3'b011};
        else {state_q, refused_q} <= {Idle, 1'b1};
      end
      Edit: if (edit_valid_o == '0) state_q <= refused_q || edit_o == Insert ? Idle : Turn;
      default: begin
        if (command_done_i && command_opens_o) begin
          state_q      <= Edit;
          edit_o       <= Insert;
          edit_valid_o <= '1;
        end else if (command_done_i) begin
          state_q <= Idle;
        end
      end
    endcase
    if (rst_i) {state_q, refused_q, edit_valid_o} <= {Idle, 3'b000};

    events_q <= rst_i ? '0 : events_i;
    for (int i = 0; i < Counters; i++) begin
      if (rst_i) counts_q[i] <= '0;
      else if (events_q[i]) counts_q[i] <= counts_q[i] + 1'b1;
    end
  end
endmodule
