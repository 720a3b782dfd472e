// An R or B channel: memory's beats and our error bursts, through a register slice. The two take
// turns, and an error starts only after one of memory's last beats, or before its next first.
//
// Timing: one beat a cycle, and one last beat in 2. answered_o follows a cycle after each last.
// Contract: fail_i only while can_fail_o.
module weft_mmu_axi_replies
  import weft_mmu_axi_pkg::*;
#(
    parameter int unsigned IdBits = 4,
    parameter int unsigned Width  = 2   // of the payload, which ends with the response's code
) (
    input logic clk_i,
    input logic rst_i,

    input  logic              valid_i,
    output logic              ready_o,
    input  logic [IdBits-1:0] id_i,
    input  logic [ Width-1:0] payload_i,
    input  logic              last_i,

    output logic              can_fail_o,
    input  logic              fail_i,
    input  logic [IdBits-1:0] fail_id_i,
    input  len_t              fail_len_i,

    output logic              valid_o,
    input  logic              ready_i,
    output logic [IdBits-1:0] id_o,
    output logic [ Width-1:0] payload_o,
    output logic              last_o,

    output logic              answered_o,
    output logic [IdBits-1:0] answered_id_o
);
  logic [IdBits+Width:0] entering, spare_q;
  logic [IdBits-1:0] error_id_q;
  len_t left_q;
  logic error_q, error_last_q, erring_q, error_ends, in_burst_d, in_burst_q;
  logic enters, held_q, spare_valid_q, load;

  assign ready_o = !spare_valid_q && !erring_q;
  assign enters = !spare_valid_q && (erring_q || valid_i);
  assign entering = erring_q ? {error_id_q, Width'(SlvErr), error_last_q} :
      {id_i, payload_i, last_i};
  assign error_ends = erring_q && !spare_valid_q && error_last_q;
  assign can_fail_o = !error_q || error_ends;
  assign in_burst_d = valid_i && ready_o ? !last_i : in_burst_q;
  assign valid_o = held_q && !(last_o && answered_o);
  assign load = !held_q || (valid_o && ready_i);

  always_ff @(posedge clk_i) begin
    if (can_fail_o) begin
      error_id_q   <= fail_id_i;
      left_q       <= fail_len_i;
      error_last_q <= fail_len_i == '0;
    end else if (erring_q && !spare_valid_q) begin
      left_q       <= left_q - 1'b1;
      error_last_q <= left_q == len_t'(1);
    end

    if (!spare_valid_q) spare_q <= entering;
    if (load && (spare_valid_q || enters))
      {id_o, payload_o, last_o} <= spare_valid_q ? spare_q : entering;
    answered_id_o <= id_o;

    if (rst_i) begin
      {error_q, erring_q, in_burst_q, held_q, spare_valid_q, answered_o} <= '0;
      {id_o, payload_o, last_o} <= '0;
    end else begin
      error_q       <= fail_i || !can_fail_o;
      erring_q      <= erring_q ? !error_ends : error_q && !in_burst_d && !spare_valid_q;
      in_burst_q    <= in_burst_d;
      held_q        <= !load || spare_valid_q || enters;
      spare_valid_q <= !load && (spare_valid_q || enters);
      answered_o    <= valid_o && ready_i && last_o;
    end
  end
endmodule
