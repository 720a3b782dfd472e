// What both tops of the OCS scheduler need: a matrix, and a check that the circuits serve it.
localparam int PortBits = Ports > 1 ? $clog2(Ports) : 1;
localparam int Racks = least(Ports, 6), LargestEntry = least(12, 2 ** (DemandBits - 1));
localparam int Play = 1 << 16;

int demand[Racks*Racks], served[Racks*Racks];
int plays = 0;

assign {clk_i, rst_i} = {clock, reset};
assign ticks_i = 1;

host #($bits(csr_awaddr_i)) u_host (`HOST_OF(csr));

always @(posedge clock) begin
  for (int lane = 0; lane < Switches * Ports; lane += Ports) begin
    for (int rack = 0; rack < Racks; rack++) begin
      if (!reset && grant_o[lane+rack]) begin
        served[Racks*rack+destination_o[PortBits*(lane+rack)+:PortBits]] += 1;
      end
    end
  end
end

task automatic set_up;
  pass(1);
  u_host.read_all();
  u_host.read('h000);
  check("the type", u_host.word, "WOCS");
  u_host.write('h024, Play | least(Switches, 3));
  u_host.write('h028, 1);  // delta
endtask

task automatic draw_demand(int n);
  for (int pair = 0; pair < Racks * Racks; pair++) begin
    demand[pair] = pair / Racks < n && pair % Racks < n ? below(LargestEntry + 1) : 0;
  end
  demand[0] = LargestEntry;
endtask

// Once one more schedule has been played.
task automatic check_served;
  plays++;
  do u_host.read('h108); while (u_host.word < plays);
  u_host.poll('h020, 'hf);
  pass(4);
  check("the status", u_host.word, 0);
  for (int pair = 0; pair < Racks * Racks; pair++) begin
    check("that a pair was served", served[pair] >= demand[pair], 1);
    served[pair] = 0;
  end
endtask

task automatic replay;
  u_host.write('h02c, 2);
  check_served();
endtask
