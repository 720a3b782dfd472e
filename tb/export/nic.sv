// Two flows of each protocol send, with and without MLCC, and meet every kind of feedback.
module bring_up;
  `include "bench.svh"
  `include "nic.svh"

  localparam int Packet = 128, Packets = 6;
  localparam logic [1:0] Ack = 0, Cnp = 1, Loss = 2, Timeout = 3;

  // The flow of each grant, and its cycle.
  int flows[1024], cycles[1024];
  int granted = 0, reported = 0;
  logic congested = 1'b0;

  initial {doorbell_valid_i, feedback_valid_i, grant_ready_i} = '0;

  always @(posedge clock) begin
    grant_ready_i <= !congested || below(4) != 0;
    if (!reset && grant_valid_o && grant_ready_i) begin
      check("a grant's size", grant_bytes_o, Packet);
      flows[granted]  = grant_flow_o;
      cycles[granted] = cycle;
      granted++;
    end
  end

  task automatic feed_back(logic [1:0] kind);
    `SEND(feedback_valid_i, feedback_ready_o, {feedback_flow_i, feedback_kind_i, feedback_bytes_i,
                                               feedback_ecn_i, feedback_delay_i}, {
          16'(flows[reported]), kind, Packet, congested && below(4) == 0, 28'(500 + below(2000))})
  endtask

  task automatic ring(int flow);
    `SEND(doorbell_valid_i, doorbell_ready_o, {doorbell_flow_i, doorbell_bytes_i}, {
          16'(flow), 32'(Packets * Packet)})
  endtask

  // A flow that is closed, or does not exist, must leave no X for the event behind it.
  task automatic send(int senders);
    int first = granted;
    for (int sender = 0; sender < senders; sender++) begin
      ring(sender == 0 ? 2 : least(Flows, 'hffff));
      ring(sender);
    end
    while (reported < first + senders * Packets) begin
      while (reported == granted) pass(1);
      if (congested && reported % 5 == 1) feed_back(Cnp);
      feed_back(!congested ? Ack : reported % 11 == 4 ? Loss : reported % 17 == 8 ? Timeout : Ack);
      reported++;
    end
  endtask

  task automatic keep_pace(int ns_per_byte);
    int took;
    send(1);
    took = NsPerCycle * (cycles[granted-1] - cycles[granted-Packets+1]);
    check("the pace, in ns a byte", (took + 2 * Packet) / ((Packets - 2) * Packet), ns_per_byte);
    command(CloseFlow, 0);
  endtask

  task automatic meet_congestion(int protocol, int job_mode);
    u_host.write('h054, job_mode);
    command(SetJob, 0);
    open_flow(0, protocol, Packet, 0);
    open_flow(1, protocol, Packet, 0);
    send(2);
    command(LimitFlow, 1);
    command(ReadFlow, 1);
    for (int offset = 'h120; offset <= 'h12c; offset += 4) u_host.read(offset);
    check("the backlog", u_host.word, 0);
    command(CloseFlow, 0);
    command(CloseFlow, 1);
  endtask

  initial begin
    apply_constants();
    open_flow(0, Fixed, Packet, 7);
    keep_pace(7);
    if (Protocols[Dcqcn]) begin
      // A CNP halves the rate, which with no timer stays so. Its pace comes through both tables.
      u_host.write('h0cc, 0);
      u_host.write('h0e0, 2 ** 25 / 3);
      command(Apply, 0);
      open_flow(0, Dcqcn, Packet, 0);
      feed_back(Cnp);
      pass(100);
      keep_pace(3);
      u_host.write('h0cc, 'h40_0000);
      command(Apply, 0);
    end

    congested = 1'b1;
    u_host.write('h050, 'h0400_1c00);  // F = 0.25 + 1.75 r
    for (int protocol = Fixed; protocol <= Homa; protocol++) begin
      if (Protocols[protocol]) begin
        meet_congestion(protocol, 0);
        meet_congestion(protocol, 'h3e7);
      end
    end
    command(ReadJob, 0);
    command(ClearJob, 0);
    command(Capture, 0);
    u_host.read_all();
    while (!idle_o) pass(1);
    finish();
  end
endmodule
