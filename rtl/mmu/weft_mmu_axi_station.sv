// One station of weft_mmu_axi: all that lies between its two AXI4 ports and the core.
//
// Contract: using_old_o is high from the cycle after marking_i rises, until each burst that was
//   translated by the last cycle of marking_i has been answered.
module weft_mmu_axi_station
  import weft_mmu_pkg::*;
  import weft_mmu_axi_pkg::*;
#(
    parameter int unsigned DataBits = 64,
    parameter int unsigned IdBits = 4,
    parameter int unsigned Bursts = 4,
    parameter int unsigned BufferBeats = 512,
    parameter int unsigned FaultLimit = 16,
    parameter int unsigned SpaBits = 56,
    parameter int unsigned Parity = 0,
    localparam int unsigned Lanes = DataBits / 8
) (
    input logic clk_i,
    input logic rst_i,

    input logic s_axi_awvalid_i,
    output logic s_axi_awready_o,
    input logic [IdBits-1:0] s_axi_awid_i,
    input logic [56:0] s_axi_awaddr_i,
    input logic [7:0] s_axi_awlen_i,
    input logic [2:0] s_axi_awsize_i,
    input logic [1:0] s_axi_awburst_i,
    input logic s_axi_awlock_i,
    input logic [9:0] s_axi_awuser_i,

    input logic s_axi_wvalid_i,
    output logic s_axi_wready_o,
    input logic [DataBits-1:0] s_axi_wdata_i,
    input logic [Lanes-1:0] s_axi_wstrb_i,
    input logic s_axi_wlast_i,

    output logic s_axi_bvalid_o,
    input logic s_axi_bready_i,
    output logic [IdBits-1:0] s_axi_bid_o,
    output logic [1:0] s_axi_bresp_o,

    input logic s_axi_arvalid_i,
    output logic s_axi_arready_o,
    input logic [IdBits-1:0] s_axi_arid_i,
    input logic [56:0] s_axi_araddr_i,
    input logic [7:0] s_axi_arlen_i,
    input logic [2:0] s_axi_arsize_i,
    input logic [1:0] s_axi_arburst_i,
    input logic s_axi_arlock_i,
    input logic [9:0] s_axi_aruser_i,

    output logic s_axi_rvalid_o,
    input logic s_axi_rready_i,
    output logic [IdBits-1:0] s_axi_rid_o,
    output logic [DataBits-1:0] s_axi_rdata_o,
    output logic [1:0] s_axi_rresp_o,
    output logic s_axi_rlast_o,

    output logic m_axi_awvalid_o,
    input logic m_axi_awready_i,
    output logic [IdBits-1:0] m_axi_awid_o,
    output logic [55:0] m_axi_awaddr_o,
    output logic [7:0] m_axi_awlen_o,
    output logic [2:0] m_axi_awsize_o,
    output logic [1:0] m_axi_awburst_o,
    output logic [2:0] m_axi_awprot_o,

    output logic m_axi_wvalid_o,
    input logic m_axi_wready_i,
    output logic [DataBits-1:0] m_axi_wdata_o,
    output logic [Lanes-1:0] m_axi_wstrb_o,
    output logic m_axi_wlast_o,

    input logic m_axi_bvalid_i,
    output logic m_axi_bready_o,
    input logic [IdBits-1:0] m_axi_bid_i,
    input logic [1:0] m_axi_bresp_i,

    output logic m_axi_arvalid_o,
    input logic m_axi_arready_i,
    output logic [IdBits-1:0] m_axi_arid_o,
    output logic [55:0] m_axi_araddr_o,
    output logic [7:0] m_axi_arlen_o,
    output logic [2:0] m_axi_arsize_o,
    output logic [1:0] m_axi_arburst_o,
    output logic [2:0] m_axi_arprot_o,

    input logic m_axi_rvalid_i,
    output logic m_axi_rready_o,
    input logic [IdBits-1:0] m_axi_rid_i,
    input logic [DataBits-1:0] m_axi_rdata_i,
    input logic [1:0] m_axi_rresp_i,
    input logic m_axi_rlast_i,

    output logic request_valid_o,
    input logic request_ready_i,
    output request_t request_o,
    input logic response_valid_i,
    output logic response_ready_o,
    input response_t response_i,

    input logic open_to_reads_i,
    input logic open_to_writes_i,
    output logic awaits_data_o,
    input source_write_t source_write_i,
    input logic marking_i,
    output logic using_old_o,
    input logic broken_i,
    output logic corrupt_o,
    output logic holding_o
);
  localparam int unsigned Reads = 0, Writes = 1;
  localparam int unsigned NodeBits = $clog2(BufferBeats);
  localparam int unsigned SlotBits = weft_pkg::index_bits(Bursts);

  // Each of these has an element for reads, and one for writes.
  logic [1:0]
      taken_valid, valid, ready, request_valid, request_ready, can_leave, can_fail, leaves, fails;
  logic [1:0] memory_valid, memory_ready, answered, marked, wrong_slot, slots_busy;
  logic [1:0][IdBits-1:0] taken_ids, ids, leaving_ids, memory_ids, answered_ids;
  logic [1:0][NodeBits-1:0] nodes, leaving_nodes;
  burst_t [1:0] taken, bursts;
  request_t [1:0] requests;
  len_t [1:0] leaving_lens;
  system_address_t [1:0] memory_addresses;
  shape_t [1:0] memory_shapes;

  logic [NodeBits-1:0] free_node;
  logic [Lanes-1:0] lanes;
  logic [1:0] marking_q;
  response_t decision;
  logic collector_ready, collecting, buffer_open, buffer_room, store, buffer_busy, decided;
  logic wrong_beat, wrong_bar, stopped, stopped_q, unused_blast, unused_bits;

  assign unused_bits = ^{decision, leaving_nodes[Reads]};

  // In from the manager.

  weft_mmu_axi_intake #(
      .DataBits(DataBits),
      .IdBits  (IdBits)
  ) u_read_intake (
      .clk_i,
      .rst_i,
      .open_i(open_to_reads_i && buffer_open),
      .valid_i(s_axi_arvalid_i),
      .ready_o(s_axi_arready_o),
      .id_i(s_axi_arid_i),
      .address_i(s_axi_araddr_i),
      .source_i(source_t'(s_axi_aruser_i)),
      .shape_i({s_axi_arlen_i, s_axi_arsize_i, s_axi_arburst_i}),
      .lock_i(s_axi_arlock_i),
      .valid_o(taken_valid[Reads]),
      .ready_i(ready[Reads]),
      .id_o(taken_ids[Reads]),
      .burst_o(taken[Reads])
  );

  assign {valid[Reads], ids[Reads], bursts[Reads]} = {
    taken_valid[Reads], taken_ids[Reads], taken[Reads]
  };
  assign nodes[Reads] = '0;
  assign can_leave[Reads] = 1'b1;

  weft_mmu_axi_intake #(
      .DataBits(DataBits),
      .IdBits  (IdBits)
  ) u_write_intake (
      .clk_i,
      .rst_i,
      .open_i(open_to_writes_i && buffer_open),
      .valid_i(s_axi_awvalid_i),
      .ready_o(s_axi_awready_o),
      .id_i(s_axi_awid_i),
      .address_i(s_axi_awaddr_i),
      .source_i(source_t'(s_axi_awuser_i)),
      .shape_i({s_axi_awlen_i, s_axi_awsize_i, s_axi_awburst_i}),
      .lock_i(s_axi_awlock_i),
      .valid_o(taken_valid[Writes]),
      .ready_i(collector_ready),
      .id_o(taken_ids[Writes]),
      .burst_o(taken[Writes])
  );

  weft_mmu_axi_collector #(
      .DataBits(DataBits),
      .IdBits  (IdBits),
      .NodeBits(NodeBits)
  ) u_collector (
      .clk_i,
      .rst_i,
      .valid_i(taken_valid[Writes]),
      .ready_o(collector_ready),
      .id_i(taken_ids[Writes]),
      .burst_i(taken[Writes]),
      .wvalid_i(s_axi_wvalid_i),
      .wready_o(s_axi_wready_o),
      .wlast_i(s_axi_wlast_i),
      .room_i(buffer_room),
      .node_i(free_node),
      .store_o(store),
      .lanes_o(lanes),
      .valid_o(valid[Writes]),
      .ready_i(ready[Writes]),
      .id_o(ids[Writes]),
      .burst_o(bursts[Writes]),
      .first_node_o(nodes[Writes]),
      .busy_o(collecting)
  );

  // Translation.

  for (genvar d = Reads; d <= Writes; d++) begin : g_direction
    weft_mmu_axi_slots #(
        .Write(d),
        .Bursts(Bursts),
        .IdBits(IdBits),
        .NodeBits(NodeBits),
        .SpaBits(SpaBits),
        .Parity(Parity)
    ) u_slots (
        .clk_i,
        .rst_i,
        .valid_i(valid[d]),
        .ready_o(ready[d]),
        .id_i(ids[d]),
        .burst_i(bursts[d]),
        .node_i(nodes[d]),
        .request_valid_o(request_valid[d]),
        .request_ready_i(request_ready[d]),
        .request_o(requests[d]),
        .decide_i(decided && decision.tag[0] == 1'(d)),
        .decided_i(decision.tag[SlotBits:1]),
        .faults_i(decision.status != StatusOk),
        .address_i(SpaBits'(decision.address)),
        .can_leave_i(can_leave[d]),
        .can_fail_i(can_fail[d]),
        .leaves_o(leaves[d]),
        .fails_o(fails[d]),
        .id_o(leaving_ids[d]),
        .len_o(leaving_lens[d]),
        .node_o(leaving_nodes[d]),
        .memory_valid_o(memory_valid[d]),
        .memory_ready_i(memory_ready[d]),
        .memory_id_o(memory_ids[d]),
        .memory_address_o(memory_addresses[d]),
        .memory_shape_o(memory_shapes[d]),
        .answered_i(answered[d]),
        .answered_id_i(answered_ids[d]),
        .mark_i(marking_q[1]),
        .marked_o(marked[d]),
        .stopped_i(stopped),
        .corrupt_o(wrong_slot[d]),
        .busy_o(slots_busy[d])
    );
  end

  weft_mmu_axi_requests #(
      .FaultLimit(FaultLimit),
      .Parity(Parity)
  ) u_requests (
      .clk_i,
      .rst_i,
      .valid_i(request_valid),
      .ready_o(request_ready),
      .requests_i(requests),
      .request_valid_o,
      .request_ready_i,
      .request_o,
      .response_valid_i,
      .response_ready_o,
      .response_i,
      .source_write_i,
      .decided_o(decided),
      .decision_o(decision),
      .stopped_i(stopped),
      .corrupt_o(wrong_bar)
  );

  // Out to memory. Every access is unprivileged, non-secure and to data.

  assign memory_ready = {m_axi_awready_i, m_axi_arready_i};
  assign {m_axi_awvalid_o, m_axi_arvalid_o} = memory_valid;
  assign {m_axi_awid_o, m_axi_arid_o} = memory_ids;
  assign {m_axi_awaddr_o, m_axi_araddr_o} = memory_addresses;
  assign {m_axi_awlen_o, m_axi_awsize_o, m_axi_awburst_o} = memory_shapes[Writes];
  assign {m_axi_arlen_o, m_axi_arsize_o, m_axi_arburst_o} = memory_shapes[Reads];
  assign {m_axi_awprot_o, m_axi_arprot_o} = {2{3'b010}};

  weft_mmu_axi_buffer #(
      .DataBits(DataBits),
      .NodeBits(NodeBits),
      .Parity  (Parity)
  ) u_buffer (
      .clk_i,
      .rst_i,
      .open_o(buffer_open),
      .room_o(buffer_room),
      .node_o(free_node),
      .store_i(store),
      .data_i(s_axi_wdata_i),
      .strobes_i(s_axi_wstrb_i & lanes),
      .can_drain_o(can_leave[Writes]),
      .drain_i(leaves[Writes]),
      .first_node_i(leaving_nodes[Writes]),
      .len_i(leaving_lens[Writes]),
      .discard_i(fails[Writes]),
      .wvalid_o(m_axi_wvalid_o),
      .wready_i(m_axi_wready_i),
      .wdata_o(m_axi_wdata_o),
      .wstrb_o(m_axi_wstrb_o),
      .wlast_o(m_axi_wlast_o),
      .stopped_i(stopped),
      .corrupt_o(wrong_beat),
      .busy_o(buffer_busy)
  );

  // Back to the manager.

  weft_mmu_axi_replies #(
      .IdBits(IdBits),
      .Width (DataBits + 2)
  ) u_read_replies (
      .clk_i,
      .rst_i,
      .valid_i(m_axi_rvalid_i),
      .ready_o(m_axi_rready_o),
      .id_i(m_axi_rid_i),
      .payload_i({m_axi_rdata_i, m_axi_rresp_i}),
      .last_i(m_axi_rlast_i),
      .can_fail_o(can_fail[Reads]),
      .fail_i(leaves[Reads] && fails[Reads]),
      .fail_id_i(leaving_ids[Reads]),
      .fail_len_i(leaving_lens[Reads]),
      .valid_o(s_axi_rvalid_o),
      .ready_i(s_axi_rready_i),
      .id_o(s_axi_rid_o),
      .payload_o({s_axi_rdata_o, s_axi_rresp_o}),
      .last_o(s_axi_rlast_o),
      .answered_o(answered[Reads]),
      .answered_id_o(answered_ids[Reads])
  );

  // Once stopped, a write that memory answers may have lost strobes.
  weft_mmu_axi_replies #(
      .IdBits(IdBits),
      .Width (2)
  ) u_write_replies (
      .clk_i,
      .rst_i,
      .valid_i(m_axi_bvalid_i),
      .ready_o(m_axi_bready_o),
      .id_i(m_axi_bid_i),
      .payload_i(stopped ? SlvErr : m_axi_bresp_i),
      .last_i(1'b1),
      .can_fail_o(can_fail[Writes]),
      .fail_i(leaves[Writes] && fails[Writes]),
      .fail_id_i(leaving_ids[Writes]),
      .fail_len_i(len_t'(0)),
      .valid_o(s_axi_bvalid_o),
      .ready_i(s_axi_bready_i),
      .id_o(s_axi_bid_o),
      .payload_o(s_axi_bresp_o),
      .last_o(unused_blast),
      .answered_o(answered[Writes]),
      .answered_id_o(answered_ids[Writes])
  );

  assign corrupt_o = wrong_slot != '0 || wrong_beat || wrong_bar;
  assign stopped   = Parity != 0 && (stopped_q || corrupt_o);

  // A response takes 2 cycles to reach its slot, so marking is as late.
  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {marking_q, using_old_o, stopped_q, awaits_data_o} <= '0;
      holding_o <= 1'b1;
    end else begin
      marking_q <= {marking_q[0], marking_i};
      using_old_o <= marking_i || marking_q != '0 || marked != '0;
      stopped_q <= stopped || broken_i;
      awaits_data_o <= taken_valid[Writes] || collecting;
      holding_o <= taken_valid != '0 || collecting || slots_busy != '0 || buffer_busy;
    end
  end
endmodule
