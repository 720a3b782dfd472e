// A station's answer path: makes each response, queues it, and reports faults.
//
// Timing: a request answered in cycle t gives its page in t+1, reports a fault in t+3, and is
//   offered from t+4.
module weft_mmu_responder
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Parity = 0
) (
    input logic clk_i,
    input logic rst_i,

    output logic     room_o,
    output logic     empty_o,
    input  logic     answer_i,
    input  request_t request_i,
    input  status_e  status_i,
    input  size_e    size_i,     // a cycle after the others
    input  target_t  target_i,   // likewise

    // owes_o is high until every answer up to the last cycle of owe_i has been transferred.
    input  logic owe_i,
    output logic owes_o,

    output logic      response_valid_o,
    input  logic      response_ready_i,
    output response_t response_o,

    output logic   fault_valid_o,
    output fault_t fault_o,

    input  logic broken_i,
    output logic corrupt_o
);
  localparam int unsigned Places = 8;
  typedef logic [$clog2(Places+1)-1:0] count_t;
  typedef logic [$bits(response_t)+Parity-1:0] word_t;

  logic fetch_valid_q, build_valid_q, transferred, owe_q;
  request_t fetch_request_q, build_request_q;
  status_e fetch_status_q, build_status_q, status;
  size_e   build_size_q;
  target_t build_target_q;
  frame_t offset_bits, frame;
  response_t response;
  word_t offered;
  logic has_response, unused_verdict;
  count_t held_q, owed_q, owed;

  assign unused_verdict = ^build_request_q.verdict;
  assign response_o = response_t'(offered);
  assign corrupt_o = Parity != 0 && has_response && ^offered;
  assign response_valid_o = has_response && !corrupt_o;
  assign transferred = response_valid_o && response_ready_i;
  assign room_o = !held_q[$clog2(Places)];
  assign empty_o = held_q == '0;
  assign owed = owe_q ? held_q : owed_q;
  assign owes_o = owed != '0;

  assign status = build_status_q == StatusOk && build_request_q.write && !build_target_q.writable ?
      StatusPageFault : build_status_q;
  assign offset_bits = frame_t'(InsideBits[build_size_q]);
  assign frame = (build_target_q.frame & ~offset_bits) |
      (frame_t'(build_request_q.page) & offset_bits);
  assign response = '{
          address: status == StatusOk ? {frame, build_request_q.offset} : '0,
          source: build_request_q.source,
          tag: build_request_q.tag,
          channel: build_request_q.channel,
          status: status
      };

  weft_fifo #(
      .Width ($bits(word_t)),
      .Depth (Places),
      .AtPort(1'b1)
  ) u_responses (
      .clk_i,
      .rst_i,
      .push_i (build_valid_q && !broken_i),
      .data_i (word_t'({^response, response})),
      .valid_o(has_response),
      .ready_i(response_ready_i && !corrupt_o),
      .data_o (offered)
  );

  always_ff @(posedge clk_i) begin
    fetch_request_q <= request_i;
    fetch_status_q  <= status_i;
    if (fetch_valid_q) begin
      build_request_q <= fetch_request_q;
      build_status_q  <= fetch_status_q;
      build_size_q    <= size_i;
      build_target_q  <= target_i;
    end
    if (build_valid_q) begin
      fault_o <= '{
          address: {build_request_q.page, build_request_q.offset},
          source: build_request_q.source,
          write: build_request_q.write,
          status: status
      };
    end

    if (rst_i) begin
      fetch_valid_q <= 1'b0;
      build_valid_q <= 1'b0;
      fault_valid_o <= 1'b0;
      owe_q         <= 1'b0;
      held_q        <= '0;
      owed_q        <= '0;
    end else begin
      fetch_valid_q <= answer_i;
      build_valid_q <= fetch_valid_q;
      fault_valid_o <= build_valid_q && !broken_i && status != StatusOk && !build_request_q.translate_only;
      owe_q <= owe_i;
      if (answer_i != transferred) held_q <= transferred ? held_q - 1'b1 : held_q + 1'b1;
      owed_q <= transferred && owes_o ? owed - 1'b1 : owed;
    end
  end
endmodule
