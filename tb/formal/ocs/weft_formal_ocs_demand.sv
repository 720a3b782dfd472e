// The controller from events to rows, before a solver and a player that take any time and may drop
// any schedule. One pair is watched: each built matrix has its need and no more, and a need that
// nothing serves reaches the solver soon after `patience` has run out.
module weft_formal_ocs_demand
  import weft_ocs_pkg::*;
#(
    parameter int unsigned DemandBits = 2,
    parameter int unsigned CountBits  = 3
) (
    input logic clk_i,
    automatic_i,
    hold_i,
    held_i,
    ready_i,
    finishes_i,
    waiting_i,
    playing_i,
    aborts_i,
    valid_i,
    dequeue_i,
    tick_i
);
  // From input 0 to output 1, in units of two bytes.
  localparam int unsigned Source = 0, Destination = 1, Shift = 1;
  localparam int MostBytes = 2 ** CountBits - 1, MostUnits = 2 ** DemandBits - 1;
  localparam int Patience = 3, Small = 1;
  // The end of a survey that has passed the pair, a whole one, and a row.
  localparam int unsigned Survey = 18, Soon = 2 * Survey + 5;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );


  status_t status_i;
  logic [1:0] event_ready_o;
  logic [1:0][31:0] row_o;
  logic read_source_o, read_destination_o, valid_o, last_o, built_o, solving_q, loading_q, taken;

  assign taken = valid_o && ready_i;
  assign status_i = '{
          solving: solving_q,
          waiting: waiting_i,
          playing: playing_i,
          asked: 1'b0,
          begins: taken && !solving_q,
          aborts: aborts_i
      };

  weft_ocs_demand #(2, DemandBits, CountBits, CountBits) dut (
      .*,
      .event_valid_i(2'(valid_i) << Source),
      .event_dequeue_i({2{dequeue_i}}),
      .event_destination_i({2{1'(Destination)}}),
      .event_bytes_i({2{CountBits'(1)}}),
      .errors_o(),
      .last_port_i(1'b1),
      .unit_shift_i(5'(Shift)),
      .guard_i('0),
      .delta_i(4 * Small),
      .ticks_i(DemandBits'(tick_i)),
      .patience_i(Patience),
      .job_i('0),
      .entry_i('0),
      .busy_o(),
      .bad_command_o(),
      .peeked_o(),
      .muted_o()
  );
  weft_formal_stream #(1 + DemandBits) u_rows (
      .*,
      .valid_i(valid_o),
      .data_i ({last_o, DemandBits'(row_o[Destination])})
  );

  logic [CountBits-1:0] backlog_q;
  logic [DemandBits-1:0] promise_q, expected_q;

  logic [$clog2(Soon+2)-1:0] waited_q;
  logic [1:0] timer_q;
  logic promised_q, full_q, counts, is_read, is_fed, unserved;
  int total, need;

  assign counts = valid_i && event_ready_o[Source];
  assign total = int'(backlog_q) + (dequeue_i ? -1 : 1);
  assign need = ((int'(backlog_q) + 2 ** Shift - 1) >> Shift) - (promised_q ? int'(promise_q) : 0);
  assign is_read = !event_ready_o[Source] && read_destination_o == Destination;
  assign is_fed = taken && !last_o;
  assign unserved = backlog_q != 0 && timer_q == 0 && automatic_i && !held_i && !waiting_i && !playing_i && !solving_q;

  always_ff @(posedge clk_i) begin
    if (taken) {solving_q, loading_q} <= {1'b1, !last_o};
    else if (finishes_i && !loading_q) solving_q <= 1'b0;

    if (counts) backlog_q <= total < 0 ? 0 : total > MostBytes ? MostBytes : total;

    if (dut.free) {promised_q, full_q} <= {playing_i, timer_q == 0};
    timer_q <= rst_i ? 0 : dut.build && full_q ? Patience : timer_q - (tick_i && timer_q != 0);
    if (is_read)
      expected_q <= need <= (full_q ? 0 : Small) ? 0 : need > MostUnits ? MostUnits : need;
    if (is_fed) promise_q <= row_o[Destination];
    waited_q <= unserved && !valid_o ? waited_q + 1'b1 : '0;
    if (rst_i) {solving_q, loading_q, backlog_q, waited_q, promise_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin

      if (is_fed) entry_is_the_need : assert (row_o[Destination] == expected_q);
      need_reaches_the_solver : assert (waited_q <= Soon);
      promise_is_taken_off : cover (is_fed && promised_q && promise_q == 1 && expected_q == 1);
      unserved_need_comes_again :
      cover (is_fed && !promised_q && promise_q == 2 && expected_q == 2);
    end
  end

  // What the jobs and the RAMs hold, which makes those inductive.
  logic [3:1][CountBits-1:0] earlier_q;
  logic [4:0] wiping_q;
  logic [DemandBits-1:0] built_entry;
  logic surveying, feeding;

  assign surveying = dut.u_jobs.running_q == 3;
  assign feeding = dut.u_jobs.running_q == 4;
  assign built_entry = dut.u_survey.u_matrices.words[{
    dut.u_survey.built_bank_q, 1'(Source), 1'(Destination)
  }];

  always_ff @(posedge clk_i) begin
    earlier_q <= {earlier_q[2:1], backlog_q};
    wiping_q  <= rst_i ? '1 : {wiping_q[3:0], dut.wipe};
  end

  always_comb begin
    if (!rst_i) begin
      one_job_runs :
      assert (!dut.u_jobs.any_asked && dut.last_port && (dut.free || dut.clear || surveying || feeding) && dut.wipe == dut.clear);
      survey_goes_on :
      assert ($countones(
          {dut.u_jobs.visiting_q, dut.u_jobs.draining_q}
      ) == (dut.clear || surveying));
      feed_goes_on :
      assert (feeding == (valid_o || dut.u_feeder.fetching_q != '0) && !(valid_o && dut.u_feeder.fetching_q != '0));
      feed_is_built :
      assert (loading_q == (feeding && dut.u_feeder.source_q) && (built_o || !feeding) && (solving_q || !loading_q));
      if (wiping_q == '0)
        ram_has_the_backlog :
        assert (dut.u_backlogs.g_input[Source].g_present.u_backlog.backlogs[Destination] == earlier_q[3]);
      if (valid_o && !last_o)
        row_has_the_need :
        assert (row_o[Destination] == expected_q && built_entry == expected_q);
        else if (dut.u_jobs.promises_q && (!feeding || loading_q))
          ram_has_the_promise : assert (built_entry == promise_q);
      timer_is_right : assert (33'(dut.u_survey.timer_q + 1'b1) == timer_q);
      if (dut.free) one_survey_at_most_misses_it : assert (waited_q <= Survey);
    end
  end

endmodule
