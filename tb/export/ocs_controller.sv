// The host's matrix is played through switches that take a while to lock, and then the backlogs'.
module bring_up;
  `include "bench.svh"
  `include "ocs.svh"

  localparam int Clear = 1, Load = 2, Peek = 4;
  localparam int Amount = least(LargestEntry, 2 ** least(AmountBits, 8) - 1);

  logic [Switches-1:0] moving = '0;

  assign config_ready_i = '1;

  always @(posedge clock) begin
    moving   <= reset ? '0 : config_valid_o;
    locked_i <= reset ? '0 : ~(config_valid_o | moving);
  end

  task automatic job(int which);
    u_host.poll('h220, 1);
    u_host.write('h224, which);
    u_host.poll('h220, 1);
  endtask

  task automatic check_backlog(int wanted);
    job(Peek);
    u_host.read('h230);
    check("the backlog", u_host.word, wanted);
  endtask

  task automatic report(logic dequeue);
    `SEND(event_valid_i[0], event_ready_o[0], {
          event_dequeue_i[0], event_destination_i[PortBits-1:0], event_bytes_i[AmountBits-1:0]}, {
          dequeue, PortBits'(Racks - 1), AmountBits'(Amount)})
  endtask

  initial begin
    {event_valid_i, locked_i} = '0;
    set_up();
    u_host.write('h210, 4);  // no circuit stays lit
    u_host.write('h218, 2);  // the guard
    for (int n = least(Racks, 2); n <= Racks; n += 1 + Racks / 2) begin
      u_host.write('h214, n);
      job(Clear);
      draw_demand(n);
      for (int pair = 0; pair < n * n; pair++) begin
        u_host.write('h228, (pair / n) << 8 | pair % n);
        u_host.write('h22c, 1 << 31 | demand[Racks*(pair/n)+pair%n]);
      end
      job(Load);
      check_served();
    end
    replay();

    u_host.write('h214, Racks);
    u_host.write('h228, Racks - 1);
    report(0);
    check_backlog(Amount);
    u_host.write('h210, 5);  // follow the queues
    while (served[Racks-1] < Amount) pass(1);
    report(1);
    check_backlog(0);
    check("the interrupt", interrupt_o, 0);
    u_host.read_all();
    finish();
  end
endmodule
