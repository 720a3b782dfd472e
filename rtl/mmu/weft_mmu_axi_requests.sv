// A station's side of the core's request and response ports. Reads and writes ask in turn, and a
// barred source's requests get their verdict.
//
// Timing: a request taken in cycle n is offered from n+2, and a response shows a cycle later.
// Contract: once stopped_i is high, requests are dropped.
module weft_mmu_axi_requests
  import weft_mmu_pkg::*;
#(
    parameter int unsigned FaultLimit = 16,
    parameter int unsigned Parity     = 0
) (
    input logic clk_i,
    input logic rst_i,

    // Reads, then writes.
    input  logic     [1:0] valid_i,
    output logic     [1:0] ready_o,
    input  request_t [1:0] requests_i,

    output logic     request_valid_o,
    input  logic     request_ready_i,
    output request_t request_o,

    input  logic          response_valid_i,
    output logic          response_ready_o,
    input  response_t     response_i,
    input  source_write_t source_write_i,

    output logic      decided_o,
    output response_t decision_o,

    input  logic stopped_i,
    output logic corrupt_o
);
  request_t chosen, request_q;
  logic advance, write, wrote_q, valid_q, barred, responds, unused_entry;

  assign advance          = !request_valid_o || request_ready_i || stopped_i;
  assign write            = valid_i[1] && !(valid_i[0] && wrote_q);
  assign chosen           = requests_i[write];
  assign ready_o          = advance ? {write, !write} : '0;
  assign response_ready_o = !source_write_i.valid;
  assign responds         = response_valid_i && response_ready_o;
  assign unused_entry     = ^source_write_i;

  if (FaultLimit == 0) begin : g_never_barred
    assign {barred, corrupt_o} = '0;
  end else begin : g_bars
    weft_mmu_axi_bars #(
        .FaultLimit(FaultLimit),
        .Parity    (Parity)
    ) u_bars (
        .clk_i,
        .rst_i,
        .mapped_i         (source_write_i.valid),
        .mapped_source_i  (source_write_i.source),
        .response_i       (responds),
        .response_source_i(response_i.source),
        .response_status_i(response_i.status),
        .look_i           (advance && valid_i != '0),
        .source_i         (chosen.source),
        .barred_o         (barred),
        .corrupt_o
    );
  end

  always_ff @(posedge clk_i) begin
    if (advance) begin
      request_q <= chosen;
      request_o <= request_q;
      if (barred && request_q.verdict == StatusOk) request_o.verdict <= StatusBarred;
    end
    decision_o <= response_i;

    if (rst_i) begin
      {wrote_q, valid_q, request_valid_o, decided_o} <= '0;
    end else begin
      if (advance && valid_i != '0) wrote_q <= write;
      if (advance) {request_valid_o, valid_q} <= {valid_q && !stopped_i, valid_i != '0};
      decided_o <= responds;
    end
  end
endmodule
