// The controller's player and steering for one switch, under any schedules, hold and abort. Nothing
// is assumed of the switch: it is ready and locks early, late or never, and may lose its lock.
module weft_formal_ocs_steering #(
    parameter  int unsigned Ports      = 3,
    parameter  int unsigned Slots      = 2,
    parameter  int unsigned DemandBits = 2,
    localparam int unsigned IndexBits  = $clog2(Ports)
) (
    input logic clk_i,
    reset_i,
    abort_i,
    hold_i,
    push_i,
    final_slot_i,
    repeats_i,
    complete_i,
    ready_i,
    locked_i,
    input logic [DemandBits-1:0] duration_i,
    ticks_i,
    input logic [3*DemandBits-1:0] any_limits_i,
    input logic [IndexBits-1:0] last_port_i,
    input logic [Ports-1:0][IndexBits-1:0] destinations_i,
    sources_i
);


  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic is_dark_o, darkening_o, reconfigured_o, dark_o, lighting_o, sound, opens;
  logic valid_o, timed_out_o, lost_lock_o;
  logic [DemandBits-1:0] guard_i, delta_i, timeout_i, delta_o, remaining_o;
  logic [Ports-1:0] grant_o, coming_o, change_o;
  logic [Ports-1:0][IndexBits-1:0] destination_o, coming_destinations_o, permutation_o;

  always_ff @(posedge clk_i) begin
    if (rst_i) {guard_i, delta_i, timeout_i} <= any_limits_i;
  end

  weft_formal_ocs_player #(Ports, Slots, DemandBits, 1) u_player (
      .sound_i(sound),
      .opens_i(opens),
      .link_i ('0),
      .link_o (),
      .*
  );
  weft_ocs_steering #(Ports, DemandBits, DemandBits, DemandBits) dut (
      .*,

      .darkening_i(darkening_o),
      .delta_i(delta_o),
      .coming_i(coming_o),
      .coming_destinations_i(coming_destinations_o),
      .grant_i(grant_o),
      .destinations_i(destination_o),
      .sound_o(sound),
      .opens_o(opens),
      .source_i('0),
      .destination_i('0),
      .held_o()
  );
  weft_formal_ocs_exclusive #(Ports) u_offer (
      .rst_i,
      .chosen_i({Ports{valid_o}}),
      .destinations_i(permutation_o)
  );
  weft_formal_stream #(Ports * (IndexBits + 1)) u_handshake (
      .*,
      .valid_i(valid_o),
      .data_i ({permutation_o, change_o})
  );

  // The switch, and the mirror of input 0, which moves only if an offer lets it.
  logic [IndexBits-1:0] mirror_q;
  logic [DemandBits:0] ungranted_q, since_move_q;
  logic [2:0] lost_q;
  logic taken, pending_q, fell_q, locks, astray_q;

  assign taken = valid_o && ready_i;
  assign locks = fell_q && locked_i;

  function automatic logic [DemandBits:0] count(logic [DemandBits:0] so_far);
    return so_far[DemandBits] ? so_far : so_far + ticks_i;
  endfunction

  always_ff @(posedge clk_i) begin
    fell_q <= !rst_i && !taken && (fell_q || !locked_i);
    if (locks) {pending_q, astray_q} <= '0;
    ungranted_q  <= rst_i || grant_o[0] ? '0 : count(ungranted_q);
    since_move_q <= count(since_move_q);
    if (taken) pending_q <= 1'b1;
    if (taken && change_o[0])
      {mirror_q, astray_q, since_move_q} <= {permutation_o[0], 1'b1, (DemandBits + 1)'(0)};
    if (rst_i) {pending_q, astray_q, since_move_q} <= '0;
    lost_q <= rst_i ? '0 : {lost_q[1:0], !locked_i && !dut.moving};
  end

  // A dark spell: the cycles with ticks that it has had, and whether anything was reported in it.
  logic [DemandBits+3:0] dark_for_q;
  logic [1:0] relighting_q, reported_q;
  logic [Ports-1:0] grant_q;
  logic reported, timed_out_q;
  int allowed[8];

  assign reported = (reported_q[0] && !darkening_o) || timed_out_o || lost_lock_o;

  // By the end of each step: withdraw, guard, queue, offer, settle, lock and light.
  always_comb begin
    allowed[0] = 1;
    allowed[1] = 2;
    for (int i = 2; i < 7; i++)
    allowed[i] = allowed[i-1] + 2 + (i == 2 ? guard_i : i == 5 ? delta_i : timeout_i);
    allowed[7] = allowed[6] + 1;
  end

  always_ff @(posedge clk_i) begin
    dark_for_q <= rst_i || !is_dark_o ? '0 : dark_for_q + (ticks_i != '0);
    relighting_q <= rst_i ? '0 : {relighting_q[0], reconfigured_o};
    reported_q <= {reported_q[0], reported};
    timed_out_q <= !rst_i && (timed_out_q || timed_out_o);
    grant_q <= grant_o;
  end

  always_comb begin
    if (!rst_i) begin
      if (grant_o[0]) begin
        no_grant_before_lock : assert (!astray_q);
        grant_follows_the_mirror : assert (destination_o[0] == mirror_q);
        dark_for_delta : assert (since_move_q > delta_i);
      end
      if (valid_o && change_o[0])
        guard_before_the_offer : assert (!grant_o[0] && ungranted_q > guard_i);
      if (valid_o && !change_o[0]) other_mirrors_stay : assert (permutation_o[0] == mirror_q);
      if (lost_q[2]) no_grant_without_lock : assert (grant_o == '0);
      never_hangs : assert (dark_for_q <= allowed[7]);
      if (relighting_q[1] && grant_o == '0) dark_slot_is_reported : assert (reported_q[1]);

      one_circuit_stays_while_two_move : cover (pending_q && grant_o == 1);
      lights_after_a_timeout : cover (timed_out_q && grant_o != '0);
      never_locks : cover (timed_out_q && pending_q && fell_q && !locked_i);
      stale_lock_times_out : cover (timed_out_o && pending_q && !fell_q);
      offer_outlives_an_abort : cover (valid_o && darkening_o && !timed_out_q);
      loses_lock_while_lit : cover (lost_q[2] && grant_q != '0);
    end
  end

  // What holds in each step, which makes those inductive.
  localparam logic [2:0] Rest = 0, Guard = 2, Queue = 3, Offer = 4, Settle = 5, Lock = 6, Light = 7;

  logic [2:0] step;
  logic settled, sampled, stays, offered;
  int left;

  assign step = dut.step_q;
  assign left = $signed(dut.left_q);
  assign settled = !astray_q && since_move_q > delta_i;
  assign sampled = step >= Guard && !dut.withdrawn_q;
  assign stays = dut.staying_q[0];
  assign offered = step inside {Offer, Settle, Lock} || (step == Light && sound);

  always_comb begin
    if (!rst_i) begin
      steps_fill_the_dark :
      assert (is_dark_o == (darkening_o || step != Rest) && !(darkening_o && step != Rest));
      if (step inside {[Guard : Lock]})
        time_so_far : assert (int'(dark_for_q) + (left < 0 ? 1 : left + 2) <= allowed[step]);
      if (step == Light) time_to_light : assert (dark_for_q <= allowed[Lock]);
      if (offered)
        offer_is_the_slot :
        assert (valid_o == (step == Offer) && change_o[0] == !stays && permutation_o[0] == coming_destinations_o[0]);
      if (offered && step != Offer) mirror_is_aimed : assert (mirror_q == permutation_o[0]);
      if (valid_o && step != Offer) late_offer_is_unsound : assert (!sound);
      if (dut.moving) sees_the_fall : assert (dut.unlocked_q == fell_q);
      if (sampled && !stays) stays_withdrawn : assert (!grant_o[0]);
      if (sampled && stays && step != Light)
        staying_mirror_is_right :
        assert (settled && mirror_q == coming_destinations_o[0] && (step == Offer || !valid_o));
      if (sampled && !stays && step == Guard)
        guard_so_far : assert (int'(ungranted_q) + left >= int'(guard_i) || ungranted_q > guard_i);
      if (!stays && step == Queue) guard_is_over : assert (ungranted_q > guard_i);
      if (step == Settle)
        delta_so_far :
        assert (int'(since_move_q) + left >= int'(delta_i) || since_move_q > delta_i);
      if (step == Lock) delta_is_over : assert (since_move_q > delta_i);
      if (step == Light) failure_is_reported : assert (sound ? settled : reported);
    end
  end
endmodule
