// A Link MMU with two stations of random requests, and a memory of page tables.
module mmu_bench (
    input logic clk_i,
    input logic rst_i
);
  localparam int unsigned Stations = 2;

  logic [Stations-1:0] request_valid_i, request_ready_o, request_write_i, request_translate_only_i;
  logic [Stations-1:0] response_valid_o, response_ready_i;
  logic [Stations-1:0][56:0] request_address_i;
  logic [Stations-1:0][55:0] response_address_o;
  logic [Stations-1:0][9:0] request_source_i, response_source_o;
  logic [Stations-1:0][10:0] request_tag_i, response_tag_o;
  logic [Stations-1:0][1:0] request_channel_i, response_channel_o;
  logic [Stations-1:0][2:0] response_status_o;
  logic table_arvalid_o, table_arready_i, table_rvalid_i, table_rready_o, table_rlast_i;
  logic [1:0] table_arid_o, table_rid_i, table_arburst_o, table_rresp_i;
  logic [55:0] table_araddr_o;
  logic [ 7:0] table_arlen_o;
  logic [2:0] table_arsize_o, table_arprot_o;
  logic [63:0] table_rdata_i;
  logic interrupt_o, idle_o;
  `include "csr_wires.svh"

weft_mmu #(
      .Stations(Stations),
      .L1Entries(3),
      .Mshrs(2),
      .ParkedRequests(4),
      .L2Entries(8),
      .WalkCache1Entries(2),
      .WalkCache2Entries(2),
      .Walkers(3),
      .Contexts(2),
      .LinePages(16)
  ) u_dut (
      .*
  );

  register_host #(
      .Writes(5),
      .Script({
        64'h050_0001_0000,  // the root
        64'h058_8000_0103,  // set context 0: Sv39x4
        64'h048_8100_0001,  // source 1 has it
        64'h040_0000_0002,  // a fault interrupts
        64'h080_8000_0000  // clear the fault
      })
  ) u_host (
      .*
  );

  always @(posedge clk_i) begin
    response_ready_i <= Stations'($urandom);
    for (int s = 0; s < Stations; s++) begin
      if (rst_i || !request_valid_i[s] || request_ready_o[s]) begin
        request_valid_i[s] <= !rst_i && $urandom_range(3) == 0;
        request_address_i[s] <= 57'($urandom) & 57'h21_ffff;
        request_source_i[s] <= 10'($urandom_range(9) != 0);
        {request_tag_i[s], request_channel_i[s], request_write_i[s]} <= 14'($urandom);
        request_translate_only_i[s] <= $urandom_range(9) == 0;
      end
    end
  end

  // The tables at 0x1_0000 and 0x2_0000 each point to the next. In that at 0x3_0000, some pages are
  // not mapped and some are read-only.
  function automatic logic [63:0] entry_at(logic [55:0] address);
    if (address < 56'h3_0000) return (64'(address[55:16]) + 1) << 14 | 64'h01;
    return 64'(address) << 10 | (address[5:3] == 0 ? 64'h00 : address[3] ? 64'hd3 : 64'hd7);
  endfunction

  // The memory answers one read at a time, and now and then with an error.
  logic [55:0] beat_address;
  logic [ 7:0] beats_left;

  assign table_arready_i = !table_rvalid_i;
  assign table_rdata_i   = table_rvalid_i && table_rresp_i == 0 ? entry_at(beat_address) : 'x;
  assign table_rlast_i   = beats_left == 0;

  always @(posedge clk_i) begin
    if (!table_rvalid_i || table_rready_o) table_rresp_i <= $urandom_range(99) == 0 ? 2'd2 : 2'd0;
    if (rst_i) begin
      table_rvalid_i <= 1'b0;
    end else if (!table_rvalid_i) begin
      table_rvalid_i <= table_arvalid_o;
      table_rid_i <= table_arid_o;
      beat_address <= table_araddr_o;
      beats_left <= table_arlen_o;
    end else if (table_rready_o) begin
      table_rvalid_i <= !table_rlast_i;
      beat_address[5:3] <= beat_address[5:3] + 1'b1;
      beats_left <= beats_left - 1'b1;
    end
  end
endmodule
