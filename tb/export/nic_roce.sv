// Two queue pairs send requests among foreign frames, and get ACKs, a CNP, a NAK and a timeout.
module bring_up;
  `include "bench.svh"
  `include "nic.svh"

  localparam logic [7:0] SendOnly = 'h04, Acknowledge = 'h11, Notify = 'h81;
  localparam logic [7:0] Good = 'h1f, OutOfSequence = 'h60;
  localparam logic [31:0] Local = 'h0a00_0001, Remote = 'h0a00_0002;
  localparam int RequestBytes = 300, Requests = 4;
  localparam int Paced = 0, Passed = 1, Timeouts = 7, Acks = 8, SequenceNaks = 9, Cnps = 11;

  logic [511:0] beats[256];
  int sent = 0, left = 0;

  host #(8) u_pairs (`HOST_OF(qp_csr));

  // The first beat of a frame over IPv4, with an AETH where the payload starts.
  function automatic logic [511:0] headers(logic outward, int bytes, logic [7:0] opcode, int pair,
                                           int psn, logic [7:0] syndrome);
    logic [511:0] in_order, swapped;
    in_order = {
      {96'h02_0000_0000_01_02_0000_0000_02, 16'h0800},
      {
        16'h4502,
        16'(bytes - 14),
        64'h0000_4000_4011_0000,
        outward ? {Local, Remote} : {Remote, Local}
      },
      {16'hc000, 16'd4791, 16'(bytes - 34), 16'h0},
      {opcode, 32'h00_ffff_00, 24'(pair + (outward ? 'h10 : 'h20)), 8'h80, 24'(psn)},
      {syndrome, 72'h0}
    };
    for (int lane = 0; lane < 64; lane++) swapped[8*lane+:8] = in_order[8*(63-lane)+:8];
    return swapped;
  endfunction

  task automatic send(logic [511:0] first_beat);
    for (int rest = RequestBytes; rest > 0; rest -= 64) begin
      beats[sent] = rest == RequestBytes ? first_beat : {16{sent}};
      `SEND(tx_in_tvalid_i, tx_in_tready_o, {tx_in_tdata_i, tx_in_tkeep_i, tx_in_tlast_i}, {
            beats[sent], ~(~64'b0 << rest), rest <= 64})
      sent++;
    end
    while (left < sent) pass(1);
  endtask

  // The received stream is wires, so its payload is never X here.
  task automatic receive(logic [7:0] opcode, int pair, int psn, logic [7:0] syndrome);
    int bytes = opcode == Notify ? 74 : 62;
    for (int rest = bytes; rest > 0; rest -= 64) begin
      rx_in_tdata_i = rest == bytes ? headers(0, bytes, opcode, pair, psn, syndrome) : '0;
      {rx_in_tvalid_i, rx_in_tkeep_i, rx_in_tlast_i} = {1'b1, ~(~64'b0 << rest), rest <= 64};
      pass(1);
      check("a received beat", rx_out_tdata_o, rx_in_tdata_i);
    end
    rx_in_tvalid_i = 1'b0;
  endtask

  always @(posedge clock) begin
    tx_out_tready_i <= below(4) != 0;
    if (!reset && tx_out_tvalid_o && tx_out_tready_i) begin
      check("a sent beat", tx_out_tdata_o, beats[left]);
      left++;
    end
  end

  task automatic pair_command(int operation, int pair);
    u_pairs.write('h024, 1 << 31 | operation << 16 | pair);
    u_pairs.poll('h020, 1);
    check("the queue pairs' status", u_pairs.word, 0);
  endtask

  task automatic check_count(string what, int counter, int wanted);
    u_pairs.read('h080 + 4 * counter);
    check(what, u_pairs.word, wanted);
  endtask

  initial begin
    {tx_in_tvalid_i, tx_out_tready_i, rx_out_tready_i} = 3'b001;
    {rx_in_tvalid_i, rx_in_tdata_i, rx_in_tkeep_i, rx_in_tlast_i, rx_in_tuser_i} = '0;
    apply_constants();
    u_pairs.read_all();
    send('1);
    u_pairs.write('h038, 'hffff);
    u_pairs.write('h03c, Remote);
    for (int pair = 0; pair < 2; pair++) begin
      open_flow(pair, pair == 1 && Protocols[Dcqcn] ? Dcqcn : Fixed, 512, 1);
      u_pairs.write('h040, 'h10 + pair);
      u_pairs.write('h044, 'h20 + pair);
      pair_command(0, pair);
    end

    for (int psn = 0; psn < Requests; psn++) begin
      for (int pair = 0; pair < 2; pair++) begin
        send(headers(1, RequestBytes, SendOnly, pair, psn, 0));
        if (psn % 2 == 1) receive(Acknowledge, pair, psn, Good);
      end
      if (psn == 1) receive(Notify, 1, 0, 0);
    end
    send(headers(1, RequestBytes, SendOnly, 1, Requests, 0));
    receive(Acknowledge, 1, Requests, OutOfSequence);
    send(headers(1, RequestBytes, SendOnly, 1, Requests, 0));
    u_pairs.write('h010, 2000);
    do u_pairs.read('h080 + 4 * Timeouts); while (u_pairs.word == 0);

    check_count("the count of paced frames", Paced, 2 * Requests + 2);
    check_count("the count of passed frames", Passed, 1);
    check_count("the count of ACKs", Acks, Requests);
    check_count("the count of NAKs", SequenceNaks, 1);
    check_count("the count of CNPs", Cnps, 1);
    pair_command(1, 1);
    u_pairs.read_all();
    finish();
  end
endmodule
