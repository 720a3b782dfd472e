// Reads and writes registers over AXI4-Lite, one at a time. Call its tasks at a falling edge.
module host #(
    parameter int AddressBits = 9
) (
    input  logic                   clock,
    output logic                   awvalid,
    input  logic                   awready,
    output logic [AddressBits-1:0] awaddr,
    output logic                   wvalid,
    output logic [           31:0] wdata,
    output logic [            3:0] wstrb,
    input  logic                   bvalid,
    output logic                   bready,
    output logic                   arvalid,
    input  logic                   arready,
    output logic [AddressBits-1:0] araddr,
    input  logic                   rvalid,
    output logic                   rready,
    input  logic [           31:0] rdata
);
  logic [31:0] word;  // of the last read

  initial {awvalid, wvalid, arvalid, bready, rready} = 5'b00011;

  task automatic write(int offset, logic [31:0] value);
    {awvalid, wvalid, awaddr, wdata, wstrb} = {2'b11, AddressBits'(offset), value, 4'hf};
    while (!awready) @(negedge clock);
    @(negedge clock);
    {awvalid, wvalid} = '0;
    {awaddr, wdata, wstrb} = 'x;
    while (!bvalid) @(negedge clock);
  endtask

  task automatic read(int offset);
    {arvalid, araddr} = {1'b1, AddressBits'(offset)};
    while (!arready) @(negedge clock);
    @(negedge clock);
    arvalid = 1'b0;
    araddr  = 'x;
    while (!rvalid) @(negedge clock);
    word = rdata;
  endtask

  // Until the bits of `mask` are clear.
  task automatic poll(int offset, logic [31:0] mask);
    do read(offset); while (word & mask);
  endtask

  // So that an X in any register reaches a port.
  task automatic read_all;
    for (int offset = 0; offset < 2 ** AddressBits; offset += 4) read(offset);
  endtask
endmodule
