// Turns AXI4-Lite into one register access at a time. Every response is OKAY.
//
// Timing: it holds one write address, one write datum and one read address, until the response is
//   transferred. A write executes in the first cycle x with both held, and bvalid_o is high from
//   x+3, when a command that it started has taken effect. A read executes in the first cycle with
//   its address held and no write executing, and rvalid_o is high from the next.
// Contract: read_data_i answers a read in the same cycle.
module weft_axi_lite_port #(
    parameter int unsigned AddressBits = 9  // at most 9
) (
    input logic clk_i,
    input logic rst_i,
    input logic open_i, // nothing is accepted while this is low

    input  logic                   awvalid_i,
    output logic                   awready_o,
    input  logic [AddressBits-1:2] awaddr_i,
    input  logic                   wvalid_i,
    output logic                   wready_o,
    input  logic [           31:0] wdata_i,
    input  logic [            3:0] wstrb_i,
    output logic                   bvalid_o,
    input  logic                   bready_i,
    input  logic                   arvalid_i,
    output logic                   arready_o,
    input  logic [AddressBits-1:2] araddr_i,
    output logic                   rvalid_o,
    input  logic                   rready_i,
    output logic [           31:0] rdata_o,

    output weft_pkg::register_bus_t        bus_o,
    input  logic                    [31:0] read_data_i,
    output logic                           busy_o
);
  logic aw_held_q, w_held_q, ar_held_q;
  logic aw_taken, w_taken, ar_taken, write_d, write_q, read;
  logic [31:0] wdata_q;
  logic [AddressBits-1:2] awaddr_d, awaddr_q, araddr_d, araddr_q;
  logic [3:0] wstrb_q;
  logic [1:0] written_q;

  assign awready_o = open_i && !aw_held_q;
  assign wready_o = open_i && !w_held_q;
  assign arready_o = open_i && !ar_held_q;
  assign aw_taken = awvalid_i && awready_o;
  assign w_taken = wvalid_i && wready_o;
  assign ar_taken = arvalid_i && arready_o;

  assign awaddr_d = aw_held_q ? awaddr_q : awaddr_i;
  assign araddr_d = ar_held_q ? araddr_q : araddr_i;
  assign write_d = (aw_taken && (w_taken || w_held_q)) || (w_taken && aw_held_q);
  assign read = ar_held_q && !rvalid_o && !write_q;

  assign busy_o = aw_held_q || w_held_q || ar_held_q;
  assign bus_o = '{
          in_use: busy_o || awvalid_i || arvalid_i,
          next_address: 9'({write_d ? awaddr_d : araddr_d, 2'b00}),
          read: read,
          write: write_q,
          strobes: wstrb_q,
          data: wdata_q
      };

  always_ff @(posedge clk_i) begin
    awaddr_q <= awaddr_d;
    araddr_q <= araddr_d;
    if (w_taken) begin
      wdata_q <= wdata_i;
      wstrb_q <= wstrb_i;
    end
    if (read) rdata_o <= read_data_i;

    if (rst_i) begin
      aw_held_q <= 1'b0;
      w_held_q  <= 1'b0;
      ar_held_q <= 1'b0;
      write_q   <= 1'b0;
      written_q <= '0;
      bvalid_o  <= 1'b0;
      rvalid_o  <= 1'b0;
      rdata_o   <= '0;
    end else begin
      aw_held_q <= aw_taken || (aw_held_q && !(bvalid_o && bready_i));
      w_held_q  <= w_taken || (w_held_q && !(bvalid_o && bready_i));
      ar_held_q <= ar_taken || (ar_held_q && !(rvalid_o && rready_i));
      write_q   <= write_d;
      written_q <= {written_q[0], write_q};
      bvalid_o  <= written_q[1] || (bvalid_o && !bready_i);
      rvalid_o  <= read || (rvalid_o && !rready_i);
    end
  end
endmodule
