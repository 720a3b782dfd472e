// A station's faults, as they wait for the latch. With no places, one that is not taken at once is
// dropped, and that is no loss.
module weft_mmu_fault_queue
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Places = 0,
    parameter int unsigned Parity = 0
) (
    input  logic   clk_i,
    input  logic   rst_i,
    input  logic   reported_i,
    input  fault_t report_i,
    output logic   lost_o,
    output logic   valid_o,
    input  logic   taken_i,
    output fault_t fault_o,
    output logic   corrupt_o
);
  if (Places == 0) begin : g_none
    logic unused;
    assign unused = ^{clk_i, rst_i, taken_i};
    assign {valid_o, fault_o} = {reported_i, report_i};
    assign {lost_o, corrupt_o} = '0;
  end else begin : g_queue
    typedef logic [$bits(fault_t)+Parity-1:0] word_t;

    word_t word;
    logic full, has_word, taken_q, unused_empty;

    weft_occupancy #(Places) u_occupancy (
        .clk_i,
        .rst_i,
        .take_i (reported_i && !full),
        .give_i (taken_q),
        .empty_o(unused_empty),
        .full_o (full)
    );

    weft_fifo #(
        .Width($bits(word_t)),
        .Depth(Places)
    ) u_records (
        .clk_i,
        .rst_i,
        .push_i (reported_i && !full),
        .data_i (word_t'({^report_i, report_i})),
        .valid_o(has_word),
        .ready_i(taken_q),
        .data_o (word)
    );

    always_ff @(posedge clk_i) taken_q <= !rst_i && taken_i;

    assign lost_o = reported_i && full;
    assign corrupt_o = Parity != 0 && has_word && ^word;
    assign valid_o = has_word && !taken_q && !corrupt_o;
    assign fault_o = fault_t'(word);
  end
endmodule
