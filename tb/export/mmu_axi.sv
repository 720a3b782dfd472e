// Every station writes and reads bursts, good and bad. A beat's data is its system address, so the
// memories need keep nothing.
module bring_up;
  `include "bench.svh"
  `include "mmu.svh"

  localparam int Lanes = DataBits / 8;
  localparam int Transfers = 12;
  localparam logic [1:0] Okay = 0, SlaveError = 2;

  int allowed = 0, answered = 0;

  function automatic logic [DataBits-1:0] data_at(logic [55:0] address, int beat);
    return {(DataBits / 64) {64'(address + beat * Lanes)}};
  endfunction

  for (genvar s = 0; s < Stations; s++) begin : g_station
    logic awvalid = 1'b0, wvalid = 1'b0, arvalid = 1'b0, wlast;
    logic [IdBits-1:0] id;
    logic [56:0] address;
    logic [9:0] source;
    logic [7:0] length;
    logic [5:0] shape;  // size, type and lock
    logic [DataBits-1:0] wdata;
    logic [Lanes-1:0] wstrb;

    assign {s_axi_awvalid_i[s], s_axi_wvalid_i[s], s_axi_arvalid_i[s]} = {awvalid, wvalid, arvalid};
    assign {s_axi_awid_i[IdBits*s+:IdBits], s_axi_arid_i[IdBits*s+:IdBits]} = {2{id}};
    assign {s_axi_awaddr_i[57*s+:57], s_axi_araddr_i[57*s+:57]} = {2{address}};
    assign {s_axi_awuser_i[10*s+:10], s_axi_aruser_i[10*s+:10]} = {2{source}};
    assign {s_axi_awlen_i[8*s+:8], s_axi_arlen_i[8*s+:8]} = {2{length}};
    assign {s_axi_awsize_i[3*s+:3], s_axi_awburst_i[2*s+:2], s_axi_awlock_i[s]} = shape;
    assign {s_axi_arsize_i[3*s+:3], s_axi_arburst_i[2*s+:2], s_axi_arlock_i[s]} = shape;
    assign s_axi_wdata_i[DataBits*s+:DataBits] = wdata;
    assign {s_axi_wstrb_i[Lanes*s+:Lanes], s_axi_wlast_i[s]} = {wstrb, wlast};
    assign {s_axi_bready_i[s], s_axi_rready_i[s]} = '1;

    // The first burst fails, so its answer comes before any data has passed.
    initial begin : manager
      logic [IdBits+80:0] burst;
      logic [56:0] start;
      logic fails;
      int beats;
      for (int n = 0; n < 2 * Transfers; n++) begin
        while (n == allowed) pass(1);
        start = 4096 * (n % 6 == 2 ? 15 : below(Pages)) + Lanes * below(8);
        beats = 1 + below(12);
        fails = n % 6 == 0 || n % 12 == 4 || is_missing(start >> 12);
        burst = {
          IdBits'(n),
          start,
          n % 6 == 0 ? Unmapped : Mapped,
          8'(beats - 1),
          3'($clog2(Lanes)),
          2'b01,
          n % 12 == 4
        };
        `SEND(arvalid, s_axi_arready_o[s], {id, address, source, length, shape}, burst)
        for (int beat = 0; beat < beats; beat++) begin
          while (!s_axi_rvalid_o[s]) pass(1);
          check("a read's ID", s_axi_rid_o[IdBits*s+:IdBits], IdBits'($unsigned(n)));
          check("a read's response", s_axi_rresp_o[2*s+:2], fails ? SlaveError : Okay);
          check("a read's data", s_axi_rdata_o[DataBits*s+:DataBits], fails ? '0 : data_at(
                translated(start), beat));
          pass(1);
        end
        `SEND(awvalid, s_axi_awready_o[s], {id, address, source, length, shape}, burst)
        for (int beat = 0; beat < beats; beat++) begin
          `SEND(wvalid, s_axi_wready_o[s], {wdata, wstrb, wlast}, {
                data_at(translated(start), beat), {Lanes{1'b1}}, beat == beats - 1})
        end
        while (!s_axi_bvalid_o[s]) pass(1);
        check("a write's response", s_axi_bresp_o[2*s+:2], fails ? SlaveError : Okay);
        answered++;
      end
    end

    logic awready = 1'b0, wready = 1'b0, arready = 1'b0, bvalid = 1'b0, rvalid = 1'b0, rlast;
    logic [IdBits-1:0] reply_id;
    logic [1:0] response;
    logic [DataBits-1:0] rdata;

    assign {m_axi_awready_i[s], m_axi_wready_i[s], m_axi_arready_i[s]} = {awready, wready, arready};
    assign {m_axi_bvalid_i[s], m_axi_rvalid_i[s], m_axi_rlast_i[s]} = {bvalid, rvalid, rlast};
    assign {m_axi_bid_i[IdBits*s+:IdBits], m_axi_rid_i[IdBits*s+:IdBits]} = {2{reply_id}};
    assign {m_axi_bresp_i[2*s+:2], m_axi_rresp_i[2*s+:2]} = {2{response}};
    assign m_axi_rdata_i[DataBits*s+:DataBits] = rdata;

    initial begin : memory
      logic [IdBits-1:0] asker;
      logic [55:0] start;
      logic [7:0] last;
      forever begin
        pass(1);
        if (m_axi_arvalid_o[s]) begin
          asker = m_axi_arid_o[IdBits*s+:IdBits];
          {start, last, arready} = {m_axi_araddr_o[56*s+:56], m_axi_arlen_o[8*s+:8], 1'b1};
          pass(1);
          arready = 1'b0;
          for (int beat = 0; beat <= last; beat++) begin
            `SEND(rvalid, m_axi_rready_o[s], {reply_id, response, rdata, rlast}, {
                  asker, Okay, data_at(start, beat), beat == last})
          end
        end else if (m_axi_awvalid_o[s]) begin
          asker = m_axi_awid_o[IdBits*s+:IdBits];
          {start, last, awready} = {m_axi_awaddr_o[56*s+:56], m_axi_awlen_o[8*s+:8], 1'b1};
          pass(1);
          {awready, wready} = 2'b01;
          for (int beat = 0; beat <= last; beat++) begin
            while (!m_axi_wvalid_o[s]) pass(1);
            check("a write's data", m_axi_wdata_o[DataBits*s+:DataBits], data_at(start, beat));
            pass(1);
          end
          wready = 1'b0;
          `SEND(bvalid, m_axi_bready_o[s], {reply_id, response}, {asker, Okay})
        end
      end
    end
  end

  task automatic transfer;
    allowed += Transfers;
    while (answered < Stations * allowed) pass(1);
  endtask

  initial begin
    map_source();
    transfer();
    use_commands();
    transfer();
    quiesce();
    finish();
  end
endmodule
