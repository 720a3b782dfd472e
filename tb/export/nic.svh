// What the tops with weft_nic's registers need: the time, and a host that opens flows.
localparam int NsPerCycle = 10;
localparam int Fixed = 0, Dcqcn = 4, Homa = 6;
localparam int OpenFlow = 0, LimitFlow = 1, CloseFlow = 2, ReadFlow = 3, SetJob = 4, ClearJob = 5;
localparam int ReadJob = 6, Apply = 7, Capture = 8;

assign {clk_i, rst_i} = {clock, reset};
assign time_i = NsPerCycle * cycle;

host u_host (`HOST_OF(csr));

task automatic command(int operation, int index);
  u_host.write('h024, 1 << 31 | operation << 16 | index);
  u_host.poll('h020, 1);
  check("the status", u_host.word, 0);
endtask

// The timers are short, so that they expire in a short run. The line carries a byte in 1 ns.
task automatic apply_constants;
  pass(1);
  u_host.read_all();
  u_host.read('h000);
  check("the type", u_host.word, "WNIC");
  u_host.write('h084, 1);  // the phases
  u_host.write('h088, 'h44c0);
  u_host.write('h08c, 'h6000_3800);
  u_host.write('h090, 'h0003_0002);  // the windows
  u_host.write('h094, 'h0100_0001);
  u_host.write('h098, 'h8000_0400);
  u_host.write('h09c, 'h1800_8000);
  u_host.write('h0a0, 'h8000);  // Reno
  u_host.write('h0a4, 'h8878_b333);  // Cubic
  u_host.write('h0a8, 'h8000);
  u_host.write('h0ac, 'h1000);  // DCTCP
  u_host.write('h0b0, 2000);  // Swift
  u_host.write('h0b4, 'h8000_0100);
  u_host.write('h0b8, 'h8000_cccc);
  u_host.write('h0c0, 'h0001_1000);  // DCQCN
  u_host.write('h0c4, 'h1_7d60);
  u_host.write('h0c8, 'h40_0000);
  u_host.write('h0cc, 'h40_0000);
  u_host.write('h0d0, 1024);
  u_host.write('h0d4, 'h2_0000);
  u_host.write('h0d8, 'h8_0000);
  u_host.write('h0dc, 'h40_0000);
  u_host.write('h0e0, 'h100_0000);
  u_host.write('h0e4, 4);  // Homa
  u_host.write('h0e8, 'h0440_0000);  // ML-DCQCN
  u_host.write('h0f0, 'h1_0000);
  u_host.write('h0f4, 'h8_0000);
  command(Apply, 0);
endtask

task automatic open_flow(int flow, int protocol, int packet_bytes, int ns_per_byte);
  u_host.write('h030, protocol << 16);
  u_host.write('h034, packet_bytes);
  u_host.write('h038, ns_per_byte << 22);
  command(OpenFlow, flow);
endtask
