// A transmit engine empties two queues, of which the second has a cap.
module bring_up;
  `include "bench.svh"

  localparam int Queues = 2 ** QUEUE_INDEX_WIDTH;
  localparam int Packets = 16, Bytes = least(1000, 2 ** DMA_LEN_WIDTH - 1), CapInMbps = 4000;

  int waiting[2], emptied_in[2];

  assign {clk, rst, s_axil_awprot, s_axil_arprot} = {clock, reset, 6'b0};
  assign mtu = Bytes;

  host #(AXIL_ADDR_WIDTH) u_host (
      .clock,
      .awvalid(s_axil_awvalid),
      .awready(s_axil_awready),
      .awaddr (s_axil_awaddr),
      .wvalid (s_axil_wvalid),
      .wdata  (s_axil_wdata),
      .wstrb  (s_axil_wstrb),
      .bvalid (s_axil_bvalid),
      .bready (s_axil_bready),
      .arvalid(s_axil_arvalid),
      .arready(s_axil_arready),
      .araddr (s_axil_araddr),
      .rvalid (s_axil_rvalid),
      .rready (s_axil_rready),
      .rdata  (s_axil_rdata)
  );

  initial begin : engine
    logic [TX_REQ_TAG_WIDTH-1:0] tag;
    int queue;
    {m_axis_tx_req_ready, s_axis_tx_req_status_valid} = '0;
    forever begin
      do pass(1); while (!m_axis_tx_req_valid);
      queue = m_axis_tx_req_queue;
      {tag, m_axis_tx_req_ready} = {m_axis_tx_req_tag, 1'b1};
      check("that a request's queue has rung", queue < 2, 1);
      pass(1);
      m_axis_tx_req_ready = 1'b0;
      `SEND(s_axis_tx_req_status_valid, 1'b1, {s_axis_tx_req_status_tag, s_axis_tx_req_status_len},
            {tag, DMA_LEN_WIDTH'(waiting[queue] > 0 ? Bytes : 0)})
      if (waiting[queue] == 1) emptied_in[queue] = cycle;
      if (waiting[queue] > 0) waiting[queue] -= 1;
    end
  end

  initial begin : driver
    int start, took_ns;
    {ctrl_reg_wr_en, ctrl_reg_rd_en, s_axis_doorbell_valid} = '0;
    pass(1);
    for (int offset = 0; offset < 'h48; offset += 4) begin
      `SEND(ctrl_reg_rd_en, ctrl_reg_rd_ack, ctrl_reg_rd_addr, RB_BASE_ADDR + offset)
      pass(1);
    end
    `SEND(ctrl_reg_wr_en, ctrl_reg_wr_ack, {ctrl_reg_wr_addr, ctrl_reg_wr_strb, ctrl_reg_wr_data}, {
          REG_ADDR_WIDTH'(RB_BASE_ADDR + 'h28), 4'hf, 32'd1})  // enable
    u_host.write(AXIL_OFFSET, 1);
    u_host.write(AXIL_OFFSET + 4, 1);
    u_host.write(AXIL_OFFSET + 4 * Queues + 4, CapInMbps);
    u_host.read(AXIL_OFFSET + 4 * Queues + 4);
    check("the cap", u_host.word, CapInMbps);

    start = cycle;
    for (int queue = 0; queue < 2; queue++) begin
      waiting[queue] = Packets;
      `SEND(s_axis_doorbell_valid, 1'b1, s_axis_doorbell_queue, queue)
    end
    while (waiting[0] + waiting[1] > 0) pass(1);
    // The burst is 4,096 bytes, 8 us of the rate, and a packet.
    took_ns = (emptied_in[1] - start) * CLK_PERIOD_NS_NUM / CLK_PERIOD_NS_DENOM;
    check("that the cap held", (took_ns + 8000) * CapInMbps / 8000 + 4096 >= (Packets - 2) * Bytes,
          1);
    pass(100);
    u_host.read(AXIL_OFFSET);
    check("an empty queue's word", u_host.word, 1);
    finish();
  end
endmodule
