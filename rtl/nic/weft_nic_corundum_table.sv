// A word for each queue, which a visit reads, changes and writes back.
//
// Timing: a visit in cycle n has word_o in n+2 and n+3, and writes word_i in n+3. It sees every
//   earlier visit's word.
// Contract: visits are an even number of cycles apart, and none comes while clearing.
module weft_nic_corundum_table #(
    parameter int unsigned Width     = 8,
    parameter int unsigned QueueBits = 2
) (
    input logic                 clk_i,
    input logic                 clearing_i,
    input logic [QueueBits-1:0] clear_queue_i,

    input  logic                 visit_i,
    input  logic [QueueBits-1:0] queue_i,
    output logic [    Width-1:0] word_o,
    input  logic [    Width-1:0] word_i,
    output logic [QueueBits-1:0] queue_o   // beside word_o
);
  logic [3:1] at;
  logic [QueueBits-1:0] queue_1;
  logic [Width-1:0] stored_1;
  logic follows_1;

  weft_ram #(
      .Width(Width),
      .Depth(2 ** QueueBits)
  ) u_words (
      .clk_i,
      .write_i      (clearing_i || at[3]),
      .write_index_i(clearing_i ? clear_queue_i : queue_o),
      .write_data_i (clearing_i ? '0 : word_i),
      .read_i       (visit_i),
      .read_index_i (queue_i),
      .read_data_o  (stored_1)
  );

  always_ff @(posedge clk_i) begin
    at        <= clearing_i ? '0 : {at[2:1], visit_i};
    queue_1   <= queue_i;
    follows_1 <= at[2] && queue_i == queue_o;
    if (at[1]) begin
      word_o  <= follows_1 ? word_i : stored_1;
      queue_o <= queue_1;
    end
  end
endmodule
