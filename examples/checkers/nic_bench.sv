// A NIC rate limiter with a fixed-rate flow and a Reno flow, on a timer that is far from even.
module nic_bench (
    input logic clk_i,
    input logic rst_i
);
  logic [31:0] time_i = '0, wake_time_o;
  logic doorbell_valid_i, doorbell_ready_o, feedback_valid_i, feedback_ready_o, feedback_ecn_i;
  logic [15:0] doorbell_flow_i, feedback_flow_i, grant_flow_o;
  logic [31:0] doorbell_bytes_i, feedback_bytes_i;
  logic [ 1:0] feedback_kind_i;
  logic [27:0] feedback_delay_i;
  logic grant_valid_o, grant_ready_i, idle_o;
  logic [13:0] grant_bytes_o;
  logic [ 2:0] grant_priority_o;
  `include "csr_wires.svh"

weft_nic #(
      .Flows(4),
      .Jobs(1),
      .Protocols(3)
  ) u_dut (
      .*
  );

  register_host #(
      .Writes(10),
      .Script({
        64'h090_0010_0002,  // the first window and threshold
        64'h094_0040_0001,  // the least and the largest window
        64'h0a0_0000_8000,  // a cut keeps half
        64'h024_8007_0000,  // apply those
        64'h034_0000_0100,  // packets of 256 bytes
        64'h038_0040_0000,  // 1 ns a byte
        64'h030_0000_0000,  // a fixed rate
        64'h024_8000_0000,  // open flow 0
        64'h030_0051_0000,  // Reno, at priority 5
        64'h024_8000_0001  // open flow 1
      })
  ) u_host (
      .*
  );

  // The time stands still in most cycles, and now and then jumps by anything.
  always @(posedge clk_i) begin
    if ($urandom_range(499) == 0) time_i <= $urandom;
    else if ($urandom_range(3) == 0) time_i <= time_i + 16;
  end

  always @(posedge clk_i) begin
    grant_ready_i <= 1'($urandom);
    if (rst_i || !doorbell_valid_i || doorbell_ready_o) begin
      doorbell_valid_i <= !rst_i && $urandom_range(199) == 0;
      doorbell_flow_i  <= 16'($urandom_range(2));
      doorbell_bytes_i <= $urandom_range(2000);
    end
    if (rst_i || !feedback_valid_i || feedback_ready_o) begin
      feedback_valid_i <= !rst_i && $urandom_range(299) == 0;
      feedback_flow_i <= 16'd1;
      feedback_bytes_i <= $urandom_range(512);
      {feedback_kind_i, feedback_ecn_i, feedback_delay_i} <= 31'($urandom);
    end
  end
endmodule
