// One switch's circuits. Each output selects one input, so none can have two.
//
// Timing: links_i and grant_i in cycle n give links_o in n+2. The sources that go with a grant are
//   taken with load_i, a cycle before it is first shown.
// Contract: an output that is not lit selects an input that has no grant.
module weft_ocs_crossbar #(
    parameter  int unsigned Ports     = 4,
    parameter  int unsigned LinkBits  = 1,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Ports)
) (
    input  logic                            clk_i,
    input  logic                            rst_i,
    input  logic                            load_i,
    input  logic [Ports-1:0][IndexBits-1:0] sources_i,
    input  logic [Ports-1:0]                grant_i,
    input  logic [Ports-1:0][ LinkBits-1:0] links_i,
    output logic [Ports-1:0][ LinkBits-1:0] links_o
);
  logic [Ports-1:0][IndexBits-1:0] loaded_q, sources_q;
  logic [Ports-1:0][LinkBits-1:0] granted, links_q, carried;
  logic lit_q;

  // Testing the grants as a whole only spares a simulator the loops.
  always_comb begin
    granted = '0;
    if (grant_i != '0) begin
      for (int unsigned port = 0; port < Ports; port++) begin
        if (grant_i[port]) granted[port] = links_i[port];
      end
    end
    carried = '0;
    if (lit_q) begin
      for (int unsigned port = 0; port < Ports; port++) carried[port] = links_q[sources_q[port]];
    end
  end

  always_ff @(posedge clk_i) begin
    if (load_i) loaded_q <= sources_i;
    sources_q <= loaded_q;
    links_q   <= granted;
    lit_q     <= !rst_i && grant_i != '0;
    links_o   <= rst_i ? '0 : carried;
  end
endmodule
