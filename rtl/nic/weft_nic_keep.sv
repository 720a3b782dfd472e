// scaled(keep_i): the share that a cut keeps, as MLCC changes it.
//
// Timing: the result comes 4 cycles after the inputs. Bit n of at_i is set n cycles after them.
module weft_nic_keep
  import weft_nic_pkg::*;
(
    input  logic         clk_i,
    input  logic   [3:0] at_i,
    input  share_t       keep_i,
    input  down_t        down_i,
    output share_t       scaled_o
);
  share_t share_1;
  down_t down_1;
  logic [19:0] product_3;

  weft_nic_multiplier #(
      .WidthA(17),
      .WidthB(15),
      .Shift (12),
      .Cycles(2)
  ) u_product (
      .clk_i,
      .at_i(at_i[2:1]),
      .a_i(share_1),
      .b_i(down_1.factor),
      .product_o(product_3)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[0]) begin
      share_1 <= down_i.of_loss ? Whole - keep_i : keep_i;
      down_1  <= down_i;
    end
    if (at_i[3]) begin
      if (!down_1.of_loss) scaled_o <= at_most_whole(32'(product_3));
      else scaled_o <= product_3[19:16] != '0 ? '0 : Whole - 17'(product_3[15:0]);
    end
  end
endmodule
