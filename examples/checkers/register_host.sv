// Makes a block's writes in order, again and again, and meanwhile reads registers at random.
module register_host #(
    parameter int unsigned Writes = 1,
    // Each is an offset and a value, with the first at the left.
    parameter logic [Writes-1:0][63:0] Script = '0
) (
    input logic clk_i,
    input logic rst_i,

    // Named as on the block.
    output logic        csr_awvalid_i,
    input  logic        csr_awready_o,
    output logic [ 8:0] csr_awaddr_i,
    output logic        csr_wvalid_i,
    input  logic        csr_wready_o,
    output logic [31:0] csr_wdata_i,
    output logic [ 3:0] csr_wstrb_i,
    input  logic        csr_bvalid_o,
    output logic        csr_bready_i,
    output logic        csr_arvalid_i,
    input  logic        csr_arready_o,
    output logic [ 8:0] csr_araddr_i,
    output logic        csr_rready_i
);
  // Long enough for a command to finish.
  localparam int unsigned Pause = 200;

  int unsigned next, quiet;

  assign csr_awaddr_i = csr_awvalid_i ? Script[next][40:32] : 'x;
  assign csr_wdata_i  = csr_wvalid_i ? Script[next][31:0] : 'x;
  assign csr_wstrb_i  = '1;

  always @(posedge clk_i) begin
    {csr_bready_i, csr_rready_i} <= 2'($urandom);
    if (csr_awready_o) csr_awvalid_i <= 1'b0;
    if (csr_wready_o) csr_wvalid_i <= 1'b0;
    quiet <= quiet + 1;
    if (quiet == Pause) {csr_awvalid_i, csr_wvalid_i} <= '1;
    if (csr_bvalid_o && csr_bready_i) begin
      next  <= (next == 0 ? Writes : next) - 1;
      quiet <= 0;
    end

    if (!csr_arvalid_i || csr_arready_o) begin
      csr_arvalid_i <= $urandom_range(50) == 0;
      csr_araddr_i  <= 9'($urandom);
    end

    if (rst_i) begin
      {csr_awvalid_i, csr_wvalid_i, csr_arvalid_i} <= '0;
      next <= Writes - 1;
      quiet <= 0;
    end
  end
endmodule
