// A matrix is refused. Then ever larger ones are solved and played, so each has lanes that no
// matrix has used.
module bring_up;
  `include "bench.svh"
  `include "ocs.svh"

  int refusals = 0;

  assign link_i = '1;

  always @(posedge clock) begin
    schedule_ready_i <= below(4) != 0;
    if (!reset && schedule_valid_o && schedule_ready_i) refusals += schedule_refused_o;
  end

  task automatic send(int n);
    logic [32*Ports-1:0] row;
    draw_demand(n);
    for (int source = 0; source < n; source++) begin
      row = '0;
      for (int column = 0; column < n; column++) row[32*column+:32] = demand[Racks*source+column];
      `SEND(demand_valid_i, demand_ready_o, {demand_last_i, demand_row_i}, {source == n - 1, row})
    end
  endtask

  initial begin
    {demand_valid_i, schedule_ready_i} = '0;
    pass(1);
    send(1);  // with no switches
    while (refusals == 0) pass(1);
    u_host.write('h020, 'hf00);
    set_up();
    for (int n = 1; n <= Racks; n++) begin
      send(n);
      check_served();
    end
    replay();
    check("the refusals", refusals, 1);
    u_host.read_all();
    finish();
  end
endmodule
