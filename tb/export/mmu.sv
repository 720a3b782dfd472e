// Every station asks at once, for pages in a row and at random, good and bad.
module bring_up;
  `include "bench.svh"
  `include "mmu.svh"

  localparam int Requests = 48;

  int allowed = 0, answered = 0;

  for (genvar s = 0; s < Stations; s++) begin : g_station
    logic valid = 1'b0, ready = 1'b0;
    logic [56:0] address, addresses[2*Requests];
    logic [ 9:0] source;
    logic [10:0] tag;
    wire  [10:0] answer = response_tag_o[11*s+:11];

    assign request_valid_i[s] = valid;
    assign request_address_i[57*s+:57] = address;
    assign request_source_i[10*s+:10] = source;
    assign request_tag_i[11*s+:11] = tag;
    assign request_channel_i[2*s+:2] = tag[1:0];
    assign request_write_i[s] = tag[2];
    assign request_translate_only_i[s] = tag % 16 == 9;
    assign response_ready_i[s] = ready;

    initial begin
      for (int n = 0; n < 2 * Requests; n++) begin
        while (n == allowed) pass(1);
        addresses[n] = 4096 * (n % Requests < Requests / 2 ? n / 2 + 4 : below(Pages)) +
            below(4096);
        `SEND(valid, request_ready_o[s], {address, source, tag}, {
              addresses[n], n % 16 == 3 ? Unmapped : Mapped, 11'(n)})
      end
    end

    always @(posedge clock) begin
      ready <= below(4) != 0;
      if (!reset && response_valid_o[s] && ready) begin
        answered++;
        if (answer % 16 == 3) check("a refusal's status", response_status_o[3*s+:3], 3);
        else if (answer % 16 != 9) begin
          check("a status", response_status_o[3*s+:3], is_missing(addresses[answer] >> 12));
          if (response_status_o[3*s+:3] == 0) begin
            check("an address", response_address_o[56*s+:56], translated(addresses[answer]));
          end
        end
      end
    end
  end

  task automatic translate;
    allowed += Requests;
    while (answered < Stations * allowed) pass(1);
  endtask

  initial begin
    map_source();
    translate();
    use_commands();
    u_host.write('h040, 3);  // in order
    translate();
    quiesce();
    finish();
  end
endmodule
