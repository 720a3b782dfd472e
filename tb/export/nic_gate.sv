// Packets pass the gate, and none before its grant. One is longer than a small buffer.
module bring_up;
  `include "bench.svh"

  localparam int Packets = 12;
  localparam logic [15:0] Flow = 9;

  int rung = 0, granted = 0, sent = 0, received = 0, ends = 0;

  assign {clk_i, rst_i, flow_i, doorbell_ready_i, grant_ready_i} = {clock, reset, Flow, 2'b11};

  function automatic logic [8*DataBytes-1:0] data_of(int beat);
    return {DataBytes{8'(beat)}};
  endfunction

  always @(posedge clock) begin
    out_tready_i <= below(4) != 0;
    if (!reset && doorbell_valid_o) begin
      check("a doorbell's flow", doorbell_flow_o, Flow);
      rung += doorbell_bytes_o;
    end
    if (!reset && out_tvalid_o && out_tready_i) begin
      check("that a beat is right", out_tdata_o == data_of(received), 1);
      check("the priority", out_tuser_o, 5);
      received++;
      check("that a beat was granted", received * DataBytes <= granted, 1);
      ends += out_tlast_o;
    end
  end

  initial begin : limiter
    int bytes;
    grant_valid_i = 1'b0;
    forever begin
      pass(20);
      bytes = least(rung - granted, 16 * DataBytes);
      granted += bytes;
      if (bytes != 0) begin
        `SEND(grant_valid_i, grant_ready_i, {grant_flow_i, grant_bytes_i, grant_priority_i}, {
              Flow, 14'(bytes), 3'd5})
      end
    end
  end

  initial begin
    {in_tvalid_i, out_tready_i} = '0;
    pass(8);
    for (int packet = 0; packet < Packets; packet++) begin
      for (int left = packet == 5 ? 600 : 1 + below(20); left > 0; left--) begin
        `SEND(in_tvalid_i, in_tready_o, {in_tdata_i, in_tkeep_i, in_tlast_i}, {
              data_of(sent), {DataBytes{1'b1}}, left == 1})
        sent++;
      end
    end
    while (ends < Packets) pass(1);
    check("the number of beats", received, sent);
    finish();
  end
endmodule
