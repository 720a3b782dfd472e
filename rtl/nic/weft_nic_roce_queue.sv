// A FIFO for a writer that takes some cycles to stop.
//
// Timing: as weft_fifo.
// Contract: from a cycle with roomy_o until the next such cycle, at most Margin words are pushed.
module weft_nic_roce_queue #(
    parameter int unsigned Width  = 8,
    parameter int unsigned Depth  = 16,
    parameter int unsigned Margin = 1
) (
    input  logic             clk_i,
    input  logic             rst_i,
    output logic             roomy_o,
    input  logic             push_i,
    input  logic [Width-1:0] data_i,
    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] data_o
);
  typedef logic [$clog2(Depth+1)-1:0] count_t;

  count_t held_q;
  logic   popped_q;

  weft_fifo #(Width, Depth) u_words (.*);

  always_ff @(posedge clk_i) begin
    popped_q <= !rst_i && valid_o && ready_i;
    held_q   <= rst_i ? '0 : held_q + count_t'(push_i) - count_t'(popped_q);
    roomy_o  <= !rst_i && held_q < count_t'(Depth - Margin);
  end
endmodule
