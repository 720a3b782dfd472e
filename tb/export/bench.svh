// What every bring-up of an exported block has: a clock, a reset of one cycle, and checks.
//
// ports.svh is written for each export. It has the block's parameters, a signal for each port, the
// instance `dut`, and `check_outputs`. Inputs change at the falling edge, and a payload is X while
// its valid is low.
`include "ports.svh"

localparam int LongestWait = 100_000;  // cycles from one check to the next

logic clock = 1'b0, reset = 1'b1;
int cycle = 0, checked_in = 0, seed = 1;

initial begin
  #4 clock = 1'b1;
  #2 clock = 1'b0;
  reset = 1'b0;
  forever begin
    #1 check_outputs();
    #1 clock = 1'b1;
    #1 check_outputs();
    #1 clock = 1'b0;
  end
end

always @(posedge clock) begin
  cycle <= reset ? 0 : cycle + 1;
  if (cycle - checked_in > LongestWait) $fatal(1, "the bring-up is stuck");
end

function automatic int below(int limit);
  return $unsigned($random(seed)) % limit;
endfunction

function automatic int least(int a, int b);
  return a < b ? a : b;
endfunction

task automatic pass(int cycles);
  repeat (cycles) @(negedge clock);
endtask

task automatic check(string what, logic [511:0] found, logic [511:0] wanted);
  if (found !== wanted) begin
    $fatal(1, "in cycle %0d %s is 0x%0h, and should be 0x%0h", cycle, what, found, wanted);
  end
  checked_in = cycle;
endtask

task automatic finish;
  pass(64);
  $display("up after %0d cycles", cycle);
  $finish(0);
endtask

// Every entry of the NIC's tables, against docs/blocks/nic-arithmetic.md. An export names a table
// by its shape.
initial begin
  for (int entry = 0; entry < 1024; entry++) begin
`ifdef HAS_rom1024x10_0
    check($sformatf("entry %0d of the log table", entry), dut.rom1024x10_0(10'(entry)),
          $rtoi(1024.0 * $ln(1.0 + entry / 1024.0) / $ln(2.0) + 0.5));
`endif
`ifdef HAS_rom1024x11_0
    check($sformatf("entry %0d of the exp table", entry), dut.rom1024x11_0(10'(entry)),
          $rtoi(2048.0 * $pow(2.0, entry / 1024.0) + 0.5) - 2048);
`endif
  end
end

// Offers `value` on a stream until it is transferred.
`define SEND(valid, ready, payload, value) \
  begin \
    valid = 1'b1; \
    payload = value; \
    while (!ready) pass(1); \
    pass(1); \
    valid = 1'b0; \
    payload = 'x; \
  end

// The signals of an instance of `host` that take the AXI4-Lite port `p`.
`define HOST_OF(p) \
  .clock, \
  .awvalid(p``_awvalid_i), .awready(p``_awready_o), .awaddr(p``_awaddr_i), \
  .wvalid(p``_wvalid_i), .wdata(p``_wdata_i), .wstrb(p``_wstrb_i), \
  .bvalid(p``_bvalid_o), .bready(p``_bready_i), \
  .arvalid(p``_arvalid_i), .arready(p``_arready_o), .araddr(p``_araddr_i), \
  .rvalid(p``_rvalid_o), .rready(p``_rready_i), .rdata(p``_rdata_o)
