// The NIC rate limiter in a stream of Ethernet frames: paces RoCEv2 for many queue pairs, with
// feedback from the frames that are received.
//
// docs/blocks/nic-roce.md has the contract. rx_in and rx_out are joined by wires; no other output
// depends on an input of the same cycle.
module weft_nic_roce #(
    parameter int unsigned QueuePairs = 256,  // 2 to 4096
    parameter int unsigned BufferBytes = 262144,  // 32 KiB to 8 MiB, a multiple of 256
    parameter int unsigned Records = 4096,  // of requests in flight: 2 to 65536
    parameter int unsigned Jobs = 16,  // 1 to QueuePairs
    parameter int unsigned Protocols = 127  // as weft_nic's
) (
    input logic clk_i,
    input logic rst_i,  // synchronous
    input logic [31:0] time_i,  // ns

    input  logic         tx_in_tvalid_i,
    output logic         tx_in_tready_o,
    input  logic [511:0] tx_in_tdata_i,
    input  logic [ 63:0] tx_in_tkeep_i,
    input  logic         tx_in_tlast_i,

    output logic [QueuePairs-1:0] tx_stop_o,
    output logic                  tx_full_o,

    output logic         tx_out_tvalid_o,
    input  logic         tx_out_tready_i,
    output logic [511:0] tx_out_tdata_o,
    output logic [ 63:0] tx_out_tkeep_o,
    output logic         tx_out_tlast_o,
    output logic [  3:0] tx_out_tuser_o,   // paced, and the priority

    input  logic         rx_in_tvalid_i,
    output logic         rx_in_tready_o,
    input  logic [511:0] rx_in_tdata_i,
    input  logic [ 63:0] rx_in_tkeep_i,
    input  logic         rx_in_tlast_i,
    input  logic         rx_in_tuser_i,   // with tlast: the frame is damaged

    output logic         rx_out_tvalid_o,
    input  logic         rx_out_tready_i,
    output logic [511:0] rx_out_tdata_o,
    output logic [ 63:0] rx_out_tkeep_o,
    output logic         rx_out_tlast_o,
    output logic         rx_out_tuser_o,

    // AXI4-Lite subordinate: weft_nic's registers.
    input logic csr_awvalid_i,
    output logic csr_awready_o,
    input logic [8:0] csr_awaddr_i,
    input logic csr_wvalid_i,
    output logic csr_wready_o,
    input logic [31:0] csr_wdata_i,
    input logic [3:0] csr_wstrb_i,
    output logic csr_bvalid_o,
    input logic csr_bready_i,
    output logic [1:0] csr_bresp_o,
    input logic csr_arvalid_i,
    output logic csr_arready_o,
    input logic [8:0] csr_araddr_i,
    output logic csr_rvalid_o,
    input logic csr_rready_i,
    output logic [31:0] csr_rdata_o,
    output logic [1:0] csr_rresp_o,

    // AXI4-Lite subordinate: the queue pairs' registers.
    input logic qp_csr_awvalid_i,
    output logic qp_csr_awready_o,
    input logic [7:0] qp_csr_awaddr_i,
    input logic qp_csr_wvalid_i,
    output logic qp_csr_wready_o,
    input logic [31:0] qp_csr_wdata_i,
    input logic [3:0] qp_csr_wstrb_i,
    output logic qp_csr_bvalid_o,
    input logic qp_csr_bready_i,
    output logic [1:0] qp_csr_bresp_o,
    input logic qp_csr_arvalid_i,
    output logic qp_csr_arready_o,
    input logic [7:0] qp_csr_araddr_i,
    output logic qp_csr_rvalid_o,
    input logic qp_csr_rready_i,
    output logic [31:0] qp_csr_rdata_o,
    output logic [1:0] qp_csr_rresp_o
);
  import weft_nic_roce_pkg::*;

  localparam int unsigned CellBytes = 256;  // four beats

  if (QueuePairs < 2 || QueuePairs > 4096) begin : g_bad_queue_pairs
    $error("QueuePairs must be 2 to 4096");
  end
  if (BufferBytes < 2 ** 15 || BufferBytes > 2 ** 23 || BufferBytes % CellBytes != 0) begin : g_bad_buffer
    $error("BufferBytes must be a multiple of 256, from 32 KiB to 8 MiB");
  end
  if (Records < 2 || Records > 65536) begin : g_bad_records
    $error("Records must be 2 to 65536");
  end

  localparam int unsigned Cells = BufferBytes / CellBytes;
  localparam int unsigned PairBits = weft_pkg::index_bits(QueuePairs);
  localparam int unsigned CellBits = weft_pkg::index_bits(Cells);
  // For the largest RoCEv2 frame, and for the ACKs behind it.
  localparam int unsigned ReservedCells = 32;

  typedef logic [PairBits-1:0] pair_t;
  typedef logic [CellBits-1:0] cell_t;

  // After reset, the tables' buckets and the queue pairs' state are cleared.

  logic clearing;
  logic [PairBits:0] clear_index;

  always_ff @(posedge clk_i) begin
    if (rst_i) {clearing, clear_index} <= {1'b1, (PairBits + 1)'(0)};
    else if (clearing) {clearing, clear_index} <= {clear_index != '1, clear_index + 1'b1};
  end

  // Registers.

  logic unused_busy, command_valid, command_opens, command_done;
  weft_pkg::register_bus_t bus;
  logic [31:0] read_data;
  logic [3:0] unused_address;
  logic [15:0] share;
  logic [1:0] edit_valid, edited, known;
  edit_e edit;
  key_t sent_edit_key, received_edit_key;
  pair_t   command_pair;
  stamp_t  timeout;
  events_t events;

  assign qp_csr_bresp_o = '0;
  assign qp_csr_rresp_o = '0;
  assign unused_address = {qp_csr_awaddr_i[1:0], qp_csr_araddr_i[1:0]};

  weft_axi_lite_port #(8) u_port (
      .clk_i,
      .rst_i,
      .open_i(!clearing),
      .awvalid_i(qp_csr_awvalid_i),
      .awready_o(qp_csr_awready_o),
      .awaddr_i(qp_csr_awaddr_i[7:2]),
      .wvalid_i(qp_csr_wvalid_i),
      .wready_o(qp_csr_wready_o),
      .wdata_i(qp_csr_wdata_i),
      .wstrb_i(qp_csr_wstrb_i),
      .bvalid_o(qp_csr_bvalid_o),
      .bready_i(qp_csr_bready_i),
      .arvalid_i(qp_csr_arvalid_i),
      .arready_o(qp_csr_arready_o),
      .araddr_i(qp_csr_araddr_i[7:2]),
      .rvalid_o(qp_csr_rvalid_o),
      .rready_i(qp_csr_rready_i),
      .rdata_o(qp_csr_rdata_o),
      .bus_o(bus),
      .read_data_i(read_data),
      .busy_o(unused_busy)
  );

  weft_nic_roce_control #(QueuePairs, Cells) u_control (
      .clk_i,
      .rst_i,
      .clearing_i(clearing),
      .clear_pair_i(pair_t'(clear_index)),
      .bus_i(bus),
      .read_data_o(read_data),
      .timeout_o(timeout),
      .pair_o(command_pair),
      .share_o(share),
      .edit_valid_o(edit_valid),
      .edit_o(edit),
      .sent_key_o(sent_edit_key),
      .received_key_o(received_edit_key),
      .edited_i(edited),
      .known_i(known),
      .command_valid_o(command_valid),
      .command_opens_o(command_opens),
      .command_done_i(command_done),
      .events_i(events)
  );

  // Sent frames: stored, and meanwhile parsed, looked up and routed.

  typedef struct packed {
    cell_t first_cell;
    logic  too_long;
    sent_t frame;
  } stored_t;

  logic tx_beat, has_cell, sent_roomy, too_long, exit_valid, exit_ready, sent_parsed;
  cell_t first_cell, exit_cell;
  beat_t last_beat;
  logic [CellBits:0] free;
  exit_t exit;
  heard_t sent_heard;
  key_t sent_key;
  stored_t parsed, stored;

  assign tx_in_tready_o = has_cell && sent_roomy;
  assign tx_beat = tx_in_tvalid_i && tx_in_tready_o;
  assign parsed.frame.psn = sent_heard.psn;

  always_ff @(posedge clk_i) begin
    tx_full_o <= !rst_i && 32'(free) < ReservedCells;
  end

  weft_nic_roce_buffer #(Cells, 576) u_buffer (
      .clk_i,
      .rst_i,
      .in_ready_o(has_cell),
      .in_beat_i(tx_beat),
      .in_data_i({tx_in_tkeep_i, tx_in_tdata_i}),
      .in_last_i(tx_in_tlast_i),
      .first_cell_o(first_cell),
      .last_beat_o(last_beat),
      .too_long_o(too_long),
      .free_o(free),
      .exit_valid_i(exit_valid),
      .exit_ready_o(exit_ready),
      .exit_cell_i(exit_cell),
      .exit_i(exit),
      .out_valid_o(tx_out_tvalid_o),
      .out_ready_i(tx_out_tready_i),
      .out_data_o({tx_out_tkeep_o, tx_out_tdata_o}),
      .out_last_o(tx_out_tlast_o),
      .out_user_o(tx_out_tuser_o)
  );

  weft_nic_roce_parser #(
      .Received(1'b0),
      .TagBits (CellBits + 1 + $bits(beat_t))
  ) u_sent_parser (
      .clk_i,
      .rst_i,
      .beat_i (tx_beat),
      .data_i (tx_in_tdata_i),
      .keep_i (tx_in_tkeep_i),
      .last_i (tx_in_tlast_i),
      .tag_i  ({first_cell, too_long, last_beat}),
      .valid_o(sent_parsed),
      .kind_o (parsed.frame.kind),
      .asks_o (parsed.frame.asks),
      .heard_o(sent_heard),
      .key_o  (sent_key),
      .bytes_o(parsed.frame.bytes),
      .tag_o  ({parsed.first_cell, parsed.too_long, parsed.frame.last_beat})
  );

  logic stored_valid, stored_take, stored_found, store_valid, store_done, passes;
  logic responds_write, responds, line_free, exit_roomy, released;
  pair_t stored_pair, responds_pair;
  cell_t release_cell;
  exit_t release_exit;

  weft_nic_roce_table #(
      .PairBits(PairBits),
      .ItemBits($bits(stored_t)),
      .Depth(16),
      .Margin(7)  // the frames in the parser
  ) u_sent_table (
      .clk_i,
      .rst_i,
      .clearing_i(clearing),
      .clear_index_i(clear_index),
      .roomy_o(sent_roomy),
      .push_i(sent_parsed),
      .wanted_i(!parsed.too_long && !(parsed.frame.kind inside {Other, Malformed})),
      .key_i(sent_key),
      .item_i(parsed),
      .valid_o(stored_valid),
      .take_i(stored_take),
      .found_o(stored_found),
      .pair_o(stored_pair),
      .item_o(stored),
      .edit_valid_i(edit_valid[0]),
      .edit_i(edit),
      .edit_key_i(sent_edit_key),
      .edit_pair_i(command_pair),
      .edited_o(edited[0]),
      .known_o(known[0])
  );

  weft_nic_roce_router #(PairBits, CellBits) u_router (
      .clk_i,
      .rst_i,
      .frame_valid_i(stored_valid),
      .frame_take_o(stored_take),
      .found_i(stored_found),
      .pair_i(stored_pair),
      .cell_i(stored.first_cell),
      .kind_i(stored.frame.kind),
      .last_beat_i(stored.frame.last_beat),
      .too_long_i(stored.too_long),
      .store_valid_o(store_valid),
      .store_done_i(store_done),
      .passes_o(passes),
      .responds_write_i(responds_write),
      .responds_pair_i(responds_pair),
      .responds_i(responds),
      .line_free_o(line_free),
      .roomy_o(exit_roomy),
      .release_i(released),
      .release_cell_i(release_cell),
      .release_exit_i(release_exit),
      .exit_valid_o(exit_valid),
      .exit_ready_i(exit_ready),
      .exit_cell_o(exit_cell),
      .exit_o(exit)
  );

  // Received frames: watched for news.

  logic received_parsed, damaged, has_news, received_roomy, heard_valid, heard_found, heard_done;
  kind_e received_kind;
  heard_t received, heard;
  key_t   received_key;
  bytes_t unused_bytes;
  logic   unused_asks;
  pair_t  heard_pair;

  assign rx_in_tready_o = rx_out_tready_i;
  assign rx_out_tvalid_o = rx_in_tvalid_i;
  assign rx_out_tdata_o = rx_in_tdata_i;
  assign rx_out_tkeep_o = rx_in_tkeep_i;
  assign rx_out_tlast_o = rx_in_tlast_i;
  assign rx_out_tuser_o = rx_in_tuser_i;
  assign has_news = received_parsed && !damaged && received.news != NoNews;

  weft_nic_roce_parser #(
      .Received(1'b1),
      .TagBits (1)
  ) u_received_parser (
      .clk_i,
      .rst_i,
      .beat_i (rx_in_tvalid_i && rx_out_tready_i),
      .data_i (rx_in_tdata_i),
      .keep_i (rx_in_tkeep_i),
      .last_i (rx_in_tlast_i),
      .tag_i  (rx_in_tuser_i),
      .valid_o(received_parsed),
      .kind_o (received_kind),
      .asks_o (unused_asks),
      .heard_o(received),
      .key_o  (received_key),
      .bytes_o(unused_bytes),
      .tag_o  (damaged)
  );

  weft_nic_roce_table #(
      .PairBits(PairBits),
      .ItemBits($bits(heard_t)),
      .Depth(512),
      .Margin(1)
  ) u_received_table (
      .clk_i,
      .rst_i,
      .clearing_i(clearing),
      .clear_index_i(clear_index),
      .roomy_o(received_roomy),
      .push_i(has_news && received_roomy),
      .wanted_i(1'b1),
      .key_i(received_key),
      .item_i(received),
      .valid_o(heard_valid),
      .take_i(heard_done || !heard_found),
      .found_o(heard_found),
      .pair_o(heard_pair),
      .item_o(heard),
      .edit_valid_i(edit_valid[1]),
      .edit_i(edit),
      .edit_key_i(received_edit_key),
      .edit_pair_i(command_pair),
      .edited_o(edited[1]),
      .known_o(known[1])
  );

  // The queue pairs, and the block.

  logic doorbell_valid, doorbell_ready, grant_valid, grant_ready;
  logic feedback_valid, feedback_ready, feedback_ecn, unused_idle;
  pair_t doorbell_flow, feedback_flow;
  logic [15:0] grant_flow;
  bytes_t doorbell_bytes, grant_bytes;
  logic [2:0] grant_rank;
  logic [1:0] feedback_kind;
  logic [31:0] feedback_bytes, unused_wake_time;
  stamp_t feedback_delay;

  weft_nic_roce_pairs #(QueuePairs, Cells, Records) u_pairs (
      .clk_i,
      .rst_i,
      .clearing_i(clearing),
      .clear_pair_i(pair_t'(clear_index)),
      .time_i(stamp_t'(time_i)),
      .timeout_i(timeout),
      .store_valid_i(store_valid),
      .store_pair_i(stored_pair),
      .store_cell_i(stored.first_cell),
      .store_frame_i(stored.frame),
      .store_done_o(store_done),
      .heard_valid_i(heard_valid && heard_found),
      .heard_pair_i(heard_pair),
      .heard_i(heard),
      .heard_done_o(heard_done),
      .command_valid_i(command_valid),
      .command_opens_i(command_opens),
      .command_pair_i(command_pair),
      .share_i(share),
      .command_done_o(command_done),
      .line_free_i(line_free),
      .exit_roomy_i(exit_roomy),
      .release_o(released),
      .release_cell_o(release_cell),
      .release_exit_o(release_exit),
      .responds_write_o(responds_write),
      .responds_pair_o(responds_pair),
      .responds_o(responds),
      .free_i(free),
      .stop_o(tx_stop_o),
      .doorbell_valid_o(doorbell_valid),
      .doorbell_ready_i(doorbell_ready),
      .doorbell_flow_o(doorbell_flow),
      .doorbell_bytes_o(doorbell_bytes),
      .grant_valid_i(grant_valid),
      .grant_ready_o(grant_ready),
      .grant_flow_i(pair_t'(grant_flow)),
      .grant_bytes_i(grant_bytes),
      .grant_rank_i(grant_rank),
      .feedback_valid_o(feedback_valid),
      .feedback_ready_i(feedback_ready),
      .feedback_flow_o(feedback_flow),
      .feedback_kind_o(feedback_kind),
      .feedback_bytes_o(feedback_bytes),
      .feedback_ecn_o(feedback_ecn),
      .feedback_delay_o(feedback_delay),
      .rewind_o(events.rewind),
      .unrecorded_o(events.unrecorded),
      .timeout_o(events.timeout)
  );

  weft_nic #(QueuePairs, Jobs, Protocols) u_nic (
      .clk_i,
      .rst_i,
      .time_i,
      .doorbell_valid_i(doorbell_valid),
      .doorbell_ready_o(doorbell_ready),
      .doorbell_flow_i(16'(doorbell_flow)),
      .doorbell_bytes_i(32'(doorbell_bytes)),
      .feedback_valid_i(feedback_valid),
      .feedback_ready_o(feedback_ready),
      .feedback_flow_i(16'(feedback_flow)),
      .feedback_kind_i(feedback_kind),
      .feedback_bytes_i(feedback_bytes),
      .feedback_ecn_i(feedback_ecn),
      .feedback_delay_i(feedback_delay),
      .grant_valid_o(grant_valid),
      .grant_ready_i(grant_ready),
      .grant_flow_o(grant_flow),
      .grant_bytes_o(grant_bytes),
      .grant_priority_o(grant_rank),
      .csr_awvalid_i,
      .csr_awready_o,
      .csr_awaddr_i,
      .csr_wvalid_i,
      .csr_wready_o,
      .csr_wdata_i,
      .csr_wstrb_i,
      .csr_bvalid_o,
      .csr_bready_i,
      .csr_bresp_o,
      .csr_arvalid_i,
      .csr_arready_o,
      .csr_araddr_i,
      .csr_rvalid_o,
      .csr_rready_i,
      .csr_rdata_o,
      .csr_rresp_o,
      .idle_o(unused_idle),
      .wake_time_o(unused_wake_time)
  );

  assign events.paced = released && release_exit.paced;
  assign events.passed = passes && !stored.too_long;
  assign events.malformed_sent = passes && !stored.too_long && stored.frame.kind == Malformed;
  assign events.too_long = passes && stored.too_long;
  assign events.flushed = released && release_exit.dropped;
  assign events.ack = heard_done && heard.news == Arrived;
  assign events.sequence_nak = heard_done && heard.news == Lost;
  assign events.other_nak = heard_done && heard.news == Refused;
  assign events.cnp = heard_done && heard.news == Congested;
  assign events.unknown = heard_valid && !heard_found;
  assign events.missed = has_news && !received_roomy;
  assign events.malformed_received = received_parsed && (damaged || received_kind == Malformed);

  logic unused;
  assign unused = ^{grant_flow, sent_heard};
endmodule
