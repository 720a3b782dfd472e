// Takes bursts from an AW or AR channel, and says whether each is legal.
//
// Timing: a burst taken in cycle n is offered from n+1. One passes in 2 cycles.
module weft_mmu_axi_intake
  import weft_mmu_axi_pkg::*;
#(
    parameter int unsigned DataBits = 64,
    parameter int unsigned IdBits   = 4
) (
    input logic clk_i,
    input logic rst_i,
    input logic open_i,

    input  logic                               valid_i,
    output logic                               ready_o,
    input  logic                  [IdBits-1:0] id_i,
    input  logic                  [      56:0] address_i,
    input  weft_mmu_pkg::source_t              source_i,
    input  shape_t                             shape_i,
    input  logic                               lock_i,

    output logic                valid_o,
    input  logic                ready_i,
    output logic   [IdBits-1:0] id_o,
    output burst_t              burst_o
);
  burst_t burst_q;

  assign ready_o = open_i && !valid_o;

  always_comb begin
    burst_o       = burst_q;
    burst_o.legal = burst_q.legal && allowed(burst_q.shape, burst_q.address[11:0], DataBits);
  end

  always_ff @(posedge clk_i) begin
    if (!valid_o) begin
      id_o    <= id_i;
      burst_q <= '{address: address_i, source: source_i, shape: shape_i, legal: !lock_i};
    end
    valid_o <= !rst_i && (valid_o ? !ready_i : valid_i && ready_o);
  end
endmodule
