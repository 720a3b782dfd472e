// The register blocks by which Corundum's driver finds the scheduler, on Corundum's register bus.
//
// Timing: an access is acknowledged in the next cycle. The bus is shared, so one that is not ours
//   gets no acknowledgement, and read_data_o is 0 without one.
module weft_nic_corundum_blocks #(
    parameter int unsigned AddressBits = 16,
    parameter int unsigned Base        = 0,
    parameter int unsigned Next        = 0,
    parameter int unsigned Offset      = 0,   // of the queues' words
    parameter int unsigned Queues      = 4,
    parameter int unsigned DestBits    = 4,
    parameter int unsigned FirstDest   = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                   write_i,
    input  logic [AddressBits-1:2] write_address_i,
    input  logic [   DestBits-1:0] write_data_i,
    input  logic                   write_strobe_i,
    output logic                   write_ack_o,
    input  logic                   read_i,
    input  logic [AddressBits-1:2] read_address_i,
    output logic [           31:0] read_data_o,
    output logic                   read_ack_o,

    output logic                enable_o,
    output logic [DestBits-1:0] dest_o
);
  localparam int unsigned Words = 18, EnableWord = 10, DestWord = 11;
  localparam logic [AddressBits-1:2] First = (AddressBits - 2)'(Base / 4);

  // Each block starts with its type, its version and the address of the next.
  logic [31:0] words[Words];

  assign words = '{
          // The scheduler block, with the address of its own list.
          32'h0000_c004,
          32'h0000_0300,
          Next,
          Base + 32'h10,
          // Corundum's round-robin scheduler: offset, count, stride, enable and destination.
          32'h0000_c040,
          32'h0000_0100,
          Base + 32'h30,
          Offset,
          Queues,
          32'd4,
          32'(enable_o),
          32'(dest_o),
          // The rates: offset, count and stride.
          32'h5746_0001,
          32'h0000_0100,
          32'd0,
          Offset + 4 * Queues,
          Queues,
          32'd4
      };

  logic writes_enable, writes_dest, reads;
  logic [31:0] read_data;

  assign writes_enable = write_i && write_address_i == First + (AddressBits - 2)'(EnableWord);
  assign writes_dest   = write_i && write_address_i == First + (AddressBits - 2)'(DestWord);

  always_comb begin
    reads     = 1'b0;
    read_data = '0;
    for (int unsigned word = 0; word < Words; word++) begin
      if (read_i && !read_ack_o && read_address_i == First + (AddressBits - 2)'(word)) begin
        reads = 1'b1;
        read_data |= words[word];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_ack_o <= 1'b0;
      read_ack_o  <= 1'b0;
      read_data_o <= '0;
      enable_o    <= 1'b0;
      dest_o      <= DestBits'(FirstDest);
    end else begin
      write_ack_o <= (writes_enable || writes_dest) && !write_ack_o;
      read_ack_o  <= reads;
      read_data_o <= read_data;
      if (writes_enable && write_strobe_i) enable_o <= write_data_i[0];
      if (writes_dest && write_strobe_i) dest_o <= write_data_i;
    end
  end
endmodule
