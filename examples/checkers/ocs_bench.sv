// An OCS scheduler that solves and plays random matrices, with random data on its links.
module ocs_bench (
    input logic clk_i,
    input logic rst_i
);
  localparam int unsigned Ports = 5, Switches = 2, DemandBits = 8, LinkBits = 15;

  logic demand_valid_i, demand_ready_o, demand_last_i;
  logic [Ports-1:0][31:0] demand_row_i;
  logic schedule_valid_o, schedule_ready_i, schedule_last_o, schedule_refused_o, schedule_switch_o;
  logic [DemandBits-1:0] schedule_duration_o, ticks_i;
  logic [Ports-1:0][2:0] schedule_permutation_o;
  logic [Switches-1:0][DemandBits-1:0] remaining_o;
  logic [Switches-1:0][Ports-1:0] grant_o;
  logic [Switches-1:0][Ports-1:0][2:0] destination_o;
  logic [Switches-1:0][Ports-1:0][LinkBits-1:0] link_i, link_o;
  logic idle_o;
  `include "csr_wires.svh"

weft_ocs #(
      .Ports(Ports),
      .Switches(Switches),
      .Slots(8),
      .DemandBits(DemandBits),
      .LinkBits(LinkBits)
  ) u_dut (
      .*
  );

  register_host #(
      .Writes(2),
      .Script({64'h028_0000_0003,  // delta
 64'h024_0003_0002  // both switches, play and hold
})
  ) u_host (
      .*
  );

  int unsigned row;

  assign demand_last_i = row == Ports - 1;

  always @(posedge clk_i) begin
    schedule_ready_i <= 1'($urandom);
    ticks_i <= DemandBits'($urandom_range(2));
    for (int s = 0; s < Switches; s++) begin
      for (int i = 0; i < Ports; i++) link_i[s][i] <= LinkBits'($urandom);
    end
    if (rst_i || !demand_valid_i || demand_ready_o) begin
      demand_valid_i <= !rst_i && $urandom_range(9) == 0;
      for (int i = 0; i < Ports; i++) demand_row_i[i] <= $urandom_range(1) * $urandom_range(60);
    end
    if (rst_i) row <= 0;
    else if (demand_valid_i && demand_ready_o) row <= (row + 1) % Ports;
  end
endmodule
