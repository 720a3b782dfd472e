// Gathers a matrix's rows for the solver, one entry in each cycle. It keeps the host's matrix.
//
// Timing: a row of n entries is offered n+3 cycles after start_i, or after the transfer of the one
//   before. built_entry_i answers pair_o a cycle later.
// Contract: last_port_i and built_i hold from the cycle after start_i.
module weft_ocs_feeder #(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,

    input logic write_i,
    input logic [2*IndexBits-1:0] write_pair_i,
    input logic [30:0] write_units_i,

    input logic start_i,
    input logic built_i,
    input logic [IndexBits-1:0] last_port_i,
    output logic [2*IndexBits-1:0] pair_o,
    input logic [DemandBits-1:0] built_entry_i,

    output logic valid_o,
    input logic ready_i,
    output logic last_o,
    output logic [Ports-1:0][31:0] row_o
);
  // The top bit says that the host's entry did not fit, so that the solver refuses it.
  typedef logic [DemandBits:0] entry_t;

  entry_t stored, entry_q;
  entry_t [Ports-1:0] row_q;
  logic [IndexBits-1:0] source_q, fetched_q;
  logic [2:0] fetching_q;
  logic taken, restarts;

  assign taken = valid_o && ready_i;
  assign restarts = start_i || (taken && !last_o);
  // The last column is fetched first, and is shifted furthest.
  assign pair_o = {source_q, last_port_i - fetched_q};

  for (genvar port = 0; port < Ports; port++) begin : g_port
    assign row_o[port] = 32'(row_q[port]);
  end

  weft_ram #(
      .Width(DemandBits + 1),
      .Depth(4 ** IndexBits)
  ) u_matrix (
      .clk_i,
      .write_i,
      .write_index_i(write_pair_i),
      .write_data_i({write_units_i >> DemandBits != '0, write_units_i[DemandBits-1:0]}),
      .read_i(1'b1),
      .read_index_i(pair_o),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    if (start_i) source_q <= '0;
    else if (taken) source_q <= source_q + 1'b1;
    fetched_q <= fetching_q[0] ? fetched_q + 1'b1 : '0;
    last_o <= source_q == last_port_i;
    entry_q <= built_i ? {1'b0, built_entry_i} : stored;

    if (fetching_q[2]) row_q <= $bits(row_q)'({row_q, entry_q});
    else if (!valid_o) row_q <= '0;

    if (rst_i) begin
      {fetching_q, valid_o} <= '0;
    end else begin
      fetching_q <= {fetching_q[1:0], restarts || (fetching_q[0] && fetched_q != last_port_i)};
      valid_o <= fetching_q[2:1] == 2'b10 || (valid_o && !ready_i);
    end
  end
endmodule
