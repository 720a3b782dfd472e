// Keeps each queue's backlog in the rate limiter at what its bucket lacks, in whole quanta.
//
// Timing: a visit in cycle n rings from n+5 at the earliest.
// Contract: visits are an even number of cycles apart, and at most 8 cycles after room_o was high.
module weft_nic_corundum_refill
  import weft_nic_corundum_pkg::*;
#(
    parameter int unsigned QueueBits = 2
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic                 clearing_i,
    input logic [QueueBits-1:0] clear_queue_i,

    output logic                   room_o,
    input  logic                   visit_i,
    input  logic   [QueueBits-1:0] queue_i,
    input  logic                   granted_i,  // one quantum of the backlog
    input  level_t                 missing_i,

    output logic                 doorbell_valid_o,
    input  logic                 doorbell_ready_i,
    output logic [QueueBits-1:0] doorbell_queue_o,
    output logic [         31:0] doorbell_bytes_o
);
  localparam int unsigned Places = 16;
  localparam int unsigned QuantaBits = $bits(quanta_t);
  localparam level_t RoundUp = 2 ** QuantumBits - 1;

  logic [3:1] at;
  logic [QueueBits-1:0] queue_2;
  logic [$clog2(Places):0] waiting_q;
  logic granted_1, granted_2, rings_3;
  quanta_t wanted_1, wanted_2, backlog_2, backlog_3, doorbell_quanta;

  weft_nic_corundum_table #(
      .Width    (QuantaBits),
      .QueueBits(QueueBits)
  ) u_backlogs (
      .clk_i,
      .clearing_i,
      .clear_queue_i,
      .visit_i,
      .queue_i,
      .word_o (backlog_2),
      .word_i (rings_3 ? wanted_2 : backlog_3),
      .queue_o(queue_2)
  );

  assign rings_3 = wanted_2 > backlog_3;

  weft_fifo #(
      .Width(QueueBits + QuantaBits),
      .Depth(Places)
  ) u_doorbells (
      .clk_i,
      .rst_i,
      .push_i (at[3] && rings_3),
      .data_i ({queue_2, wanted_2 - backlog_3}),
      .valid_o(doorbell_valid_o),
      .ready_i(doorbell_ready_i),
      .data_o ({doorbell_queue_o, doorbell_quanta})
  );

  assign doorbell_bytes_o = 32'(doorbell_quanta) << QuantumBits;

  logic rang_q, taken_q;

  // The other half of the places is for the visits that are on their way.
  assign room_o = 32'(waiting_q) < Places / 2;

  always_ff @(posedge clk_i) begin
    wanted_1  <= missing_i < 0 ? '0 : QuantaBits'((missing_i + RoundUp) >> QuantumBits);
    granted_1 <= granted_i;
    if (at[1]) {wanted_2, granted_2} <= {wanted_1, granted_1};
    backlog_3 <= backlog_2 - QuantaBits'(granted_2);

    if (rst_i) begin
      at        <= '0;
      rang_q    <= 1'b0;
      taken_q   <= 1'b0;
      waiting_q <= '0;
    end else begin
      at      <= {at[2:1], visit_i};
      rang_q  <= at[3] && rings_3;
      taken_q <= doorbell_valid_o && doorbell_ready_i;
      if (rang_q != taken_q) waiting_q <= rang_q ? waiting_q + 1'b1 : waiting_q - 1'b1;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && at[2] && granted_2) granted_only_what_was_rung : assert (backlog_2 != '0);
  end
`endif
endmodule
