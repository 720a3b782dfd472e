// The bring-up of docs/blocks/integration.md, on example_top, with no driver. Inputs change, and
// outputs are read, at the falling edge.
module example_bring_up;
  localparam logic [1:0] Mmu = 0, Nic = 1, Ocs = 2;
  localparam int unsigned CyclesPerTick = 4;

  logic clk_i = 1'b0, rst_i = 1'b1;
  longint unsigned cycle;

  logic [2:0] csr_awvalid_i = '0, csr_wvalid_i = '0, csr_arvalid_i = '0;
  logic [2:0] csr_awready_o, csr_arready_o, csr_bvalid_o, csr_rvalid_o;
  logic [2:0][8:0] csr_awaddr_i, csr_araddr_i;
  logic [2:0][31:0] csr_wdata_i, csr_rdata_o;

  logic request_valid_i = 1'b0, request_ready_o, response_valid_o;
  logic [55:0] response_address_o, table_araddr_o;
  logic [2:0] response_status_o;
  logic table_arvalid_o, table_rvalid_i, table_rready_o;
  logic [1:0] table_arid_o, table_rid_i;
  logic [63:0] table_rdata_i;

  logic in_tvalid_i = 1'b0, in_tready_o, out_tvalid_o, out_tlast_o;
  logic [2:0] beat;

  logic demand_valid_i = 1'b0, demand_last_i, demand_ready_o;
  logic [3:0][31:0] demand_row_i;
  logic [1:0][3:0] grant_o;
  logic [1:0][3:0][1:0] destination_o;

  // verilator lint_off PINCONNECTEMPTY
  example_top #(
      .CyclesPerTick(CyclesPerTick)
  ) u_top (
      .csr_wstrb_i('1),
      .csr_bready_i('1),
      .csr_rready_i('1),
      .csr_wready_o(),
      .csr_bresp_o(),
      .csr_rresp_o(),
      .request_address_i(57'h1234),
      .request_source_i(10'd5),
      .request_tag_i('0),
      .request_write_i(1'b1),
      .response_ready_i(1'b1),
      .response_source_o(),
      .response_tag_o(),
      .interrupt_o(),
      .table_arready_i(!table_rvalid_i),
      .table_rresp_i('0),
      .in_tdata_i('0),
      .in_tkeep_i('1),
      .in_tlast_i(beat == 3'd7),
      .out_tready_i(1'b1),
      .out_tdata_o(),
      .out_tkeep_o(),
      .*
  );
  // verilator lint_on PINCONNECTEMPTY

  initial forever #1 clk_i = !clk_i;

  // The page table has one entry, which maps the first GiB to 0x8000_0000.
  always @(posedge clk_i) begin
    if (rst_i) begin
      table_rvalid_i <= 1'b0;
    end else if (table_rvalid_i) begin
      table_rvalid_i <= !table_rready_o;
    end else if (table_arvalid_o) begin
      table_rvalid_i <= 1'b1;
      table_rid_i    <= table_arid_o;
      table_rdata_i  <= table_araddr_o == 56'h1_0000 ? 64'h2000_00d7 : '0;
    end
  end

  always @(posedge clk_i) begin
    beat  <= rst_i ? '0 : beat + 3'(in_tvalid_i && in_tready_o);
    cycle <= rst_i ? 0 : cycle + 1;
    if (!rst_i && cycle == 20_000) $fatal(1, "the bring-up is stuck");
  end

  function automatic void check(string what, logic [63:0] found, logic [63:0] wanted);
    if (found !== wanted) $fatal(1, "%s is 0x%0h, and should be 0x%0h", what, found, wanted);
    $display("%s: 0x%0h", what, found);
  endfunction

  task automatic write(logic [1:0] block, logic [8:0] offset, logic [31:0] value);
    while (!csr_awready_o[block]) @(negedge clk_i);
    csr_awaddr_i  = {3{offset}};
    csr_wdata_i   = {3{value}};
    csr_awvalid_i = 3'b1 << block;
    csr_wvalid_i  = 3'b1 << block;
    @(negedge clk_i);
    csr_awvalid_i = '0;
    csr_wvalid_i  = '0;
    while (!csr_bvalid_o[block]) @(negedge clk_i);
  endtask

  logic [31:0] word;

  task automatic read_word(logic [1:0] block, logic [8:0] offset);
    while (!csr_arready_o[block]) @(negedge clk_i);
    csr_araddr_i  = {3{offset}};
    csr_arvalid_i = 3'b1 << block;
    @(negedge clk_i);
    csr_arvalid_i = '0;
    while (!csr_rvalid_o[block]) @(negedge clk_i);
    word = csr_rdata_o[block];
  endtask

  task automatic wait_until_not_busy(logic [1:0] block, logic [8:0] status);
    word = 1;
    while (word[0]) read_word(block, status);
    check("status", 64'(word), 0);
  endtask

  task automatic translate();
    while (!request_ready_o) @(negedge clk_i);
    request_valid_i = 1'b1;
    @(negedge clk_i);
    request_valid_i = 1'b0;
    while (!response_valid_o) @(negedge clk_i);
  endtask

  task automatic bring_up_mmu();
    read_word(Mmu, 'h000);
    check("the Link MMU's type", 64'(word), 64'("WMMU"));
    translate();
    check("the status of a source with no context", 64'(response_status_o), 3);

    write(Mmu, 'h050, 'h0001_0000);  // the root
    write(Mmu, 'h058, 'h8000_0133);  // set context 0: Sv39x4, merged by 1 GiB
    wait_until_not_busy(Mmu, 'h044);
    write(Mmu, 'h048, 'h8100_0005);  // source 5 has context 0
    translate();
    check("the translation of 0x1234", 64'(response_address_o), 64'h8000_1234);
  endtask

  task automatic bring_up_nic();
    longint unsigned start;
    read_word(Nic, 'h000);
    check("the NIC's type", 64'(word), 64'("WNIC"));

    write(Nic, 'h034, 64);  // packets of 64 bytes
    write(Nic, 'h038, 'h0800_0000);  // 32 ns a byte
    write(Nic, 'h024, 'h8000_0000);  // open flow 0
    wait_until_not_busy(Nic, 'h020);

    in_tvalid_i = 1'b1;
    start = cycle;
    for (int unsigned left = 0; left < 11; left += 32'(out_tvalid_o && out_tlast_o)) begin
      @(negedge clk_i);
    end
    in_tvalid_i = 1'b0;
    $display("11 packets took %0d ns", 10 * (cycle - start));
    check("that, in whole packet times", 10 * (cycle - start) / 2048, 10);
  endtask

  task automatic bring_up_ocs();
    longint unsigned start;
    read_word(Ocs, 'h000);
    check("the scheduler's type", 64'(word), 64'("WOCS"));

    write(Ocs, 'h024, 'h0001_0001);  // one switch, and play
    write(Ocs, 'h028, 2);  // delta
    for (int unsigned row = 0; row < 2; row++) begin
      while (!demand_ready_o) @(negedge clk_i);
      demand_valid_i = 1'b1;
      demand_last_i  = row == 1;
      demand_row_i   = 128'd5 << 32 * (1 - row);
      @(negedge clk_i);
    end
    demand_valid_i = 1'b0;

    while (grant_o == '0) @(negedge clk_i);
    start = cycle;
    check("the destinations", 64'(destination_o), 'b00_01);
    while (grant_o != '0) @(negedge clk_i);
    check("the lit cycles", cycle - start, 5 * CyclesPerTick);
    read_word(Ocs, 'h040);
    check("the makespan", 64'(word), 7);
  endtask

  initial begin
    @(posedge clk_i);
    @(negedge clk_i);
    rst_i = 1'b0;
    bring_up_mmu();
    bring_up_nic();
    bring_up_ocs();
    $display("all three blocks are up");
    $finish;
  end
endmodule
