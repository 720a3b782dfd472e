// Makes a wide comparison of two signals the sign of their difference. Yosys would take it from the
// last carry, and the logic behind that then gets more LUTs.
(* techmap_celltype = "$lt $le $gt $ge" *)
module ecp5_compare (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CELLTYPE_ = "", _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTMSK_B_ = 0;
  localparam Bits = A_WIDTH > B_WIDTH ? A_WIDTH : B_WIDTH;
  localparam Less = _TECHMAP_CELLTYPE_ == "$lt" || _TECHMAP_CELLTYPE_ == "$le";
  localparam OrEqual = _TECHMAP_CELLTYPE_ == "$le" || _TECHMAP_CELLTYPE_ == "$ge";

  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  wire _TECHMAP_FAIL_ = A_SIGNED || Bits <= 4 || &_TECHMAP_CONSTMSK_A_ || &_TECHMAP_CONSTMSK_B_;
  wire [Bits:0] a = A, b = B, difference, unused_xor, unused_carries;

  \$alu #(.A_SIGNED(0), .B_SIGNED(0), .A_WIDTH(Bits+1), .B_WIDTH(Bits+1), .Y_WIDTH(Bits+1))
      _TECHMAP_REPLACE_ (
      .A(Less ? a : b), .B(Less ? b : a), .BI(1'b1), .CI(!OrEqual),
      .Y(difference), .X(unused_xor), .CO(unused_carries)
  );

  assign Y = difference[Bits];
endmodule
