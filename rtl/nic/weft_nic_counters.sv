// The event counters, in the order of docs/blocks/nic-arithmetic.md. They wrap.
//
// Timing: a capture or a clear in cycle c applies to the inputs before c - 1.
module weft_nic_counters
  import weft_nic_pkg::*;
(
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             grant_i,
    input  packet_t          grant_bytes_i,
    input  counted_t         counted_i,
    input  arrivals_t        arrivals_i,              // with counted_i
    input  logic             cut_i,
    input  logic             capture_i,
    input  logic             clear_i,
    output logic      [47:0] counts_o     [Counters]
);
  localparam int unsigned Grants = 0;
  localparam int unsigned GrantedBytes = 1;
  localparam int unsigned Cuts = Counters - 1;

  logic [Counters-1:0] counts_q;
  packet_t bytes_q;
  arrivals_t arrivals_q;

  always_ff @(posedge clk_i) begin
    counts_q   <= rst_i ? '0 : {cut_i, counted_i, grant_i, grant_i};
    bytes_q    <= grant_bytes_i;
    arrivals_q <= arrivals_i;
  end

  for (genvar counter = 0; counter < Counters; counter++) begin : g_counter
    logic [47:0] total_q, step;

    assign step = counter == GrantedBytes ? 48'(bytes_q)
        : counter == Grants || counter == Cuts ? 48'd1 : 48'(arrivals_q);

    always_ff @(posedge clk_i) begin
      if (rst_i || capture_i) counts_o[counter] <= rst_i ? '0 : total_q;
      if (rst_i || clear_i || counts_q[counter]) begin
        total_q <= rst_i ? '0 : (clear_i ? '0 : total_q) + (counts_q[counter] ? step : '0);
      end
    end
  end
endmodule
