// Says when a block that is quiescing has nothing in flight, and stops one whose RAMs have failed.
//
// Timing: broken_o is high from 2 cycles after corrupt_i, until reset.
module weft_mmu_quiet #(
    parameter int unsigned Walkers = 2,
    parameter int unsigned Parts   = 1,
    parameter int unsigned Parity  = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Parts-1:0] corrupt_i,
    output logic             broken_o,

    input  logic             requested_i,
    output logic             quiescing_o,
    input  logic [Parts-1:0] working_i,      // which means nothing once the block is broken
    input  logic             offering_i,     // at any port
    input  logic             read_starts_i,
    input  logic             read_ends_i,
    output logic             quiet_o
);
  logic [Parts-1:0] corrupt_q;
  logic [$clog2(Walkers+1)-1:0] reads_q;
  logic calm;

  always_ff @(posedge clk_i) begin
    quiescing_o <= !rst_i && requested_i;
    corrupt_q   <= rst_i ? '0 : corrupt_i;
    broken_o    <= Parity != 0 && !rst_i && (broken_o || corrupt_q != '0);
    if (rst_i) reads_q <= '0;
    else if (read_starts_i != read_ends_i) reads_q <= read_ends_i ? reads_q - 1'b1 : reads_q + 1'b1;
  end

  weft_idle_timer #(16, Parts + 1) u_calm (
      .clk_i,
      .rst_i,
      .offered_i(!quiescing_o),
      .holding_i({offering_i, broken_o ? Parts'(reads_q != '0) : working_i}),
      .idle_o   (calm)
  );

  assign quiet_o = requested_i && calm;
endmodule
