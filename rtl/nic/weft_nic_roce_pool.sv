// Hands out the indexes below Size that are not in use.
//
// Timing: one can be taken in every cycle. One given in cycle n can be offered from n+3.
// Contract: take only while valid_o, and give only what was taken.
module weft_nic_roce_pool #(
    parameter  int unsigned Size      = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Size)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    output logic                 valid_o,
    output logic [IndexBits-1:0] index_o,
    input  logic                 take_i,
    input  logic                 give_i,
    input  logic [IndexBits-1:0] given_i
);
  // Those never used come from a counter, so the RAM needs no filling after reset.
  logic load, fresh_q, returned;
  logic [IndexBits-1:0] fresh_index_q, returned_index;

  assign load = take_i || !valid_o;

  weft_fifo #(IndexBits, Size) u_returned (
      .clk_i,
      .rst_i,
      .push_i (give_i),
      .data_i (given_i),
      .valid_o(returned),
      .ready_i(load && !fresh_q),
      .data_o (returned_index)
  );

  always_ff @(posedge clk_i) begin
    if (load) index_o <= fresh_q ? fresh_index_q : returned_index;
    if (rst_i) begin
      valid_o       <= 1'b0;
      fresh_q       <= 1'b1;
      fresh_index_q <= '0;
    end else if (load) begin
      valid_o <= fresh_q || returned;
      if (fresh_q) begin
        fresh_q       <= fresh_index_q != IndexBits'(Size - 1);
        fresh_index_q <= fresh_index_q + 1'b1;
      end
    end
  end
endmodule
