// What the OCS scheduler's benches must reach.

bind weft_ocs_sequencer weft_cover_point schedule_arrives_while_one_plays (
    .clk_i,
    .rst_i,
    .when_i(push_i && busy_o)
);
bind weft_ocs_sequencer weft_cover_point slot_follows_with_no_dark (
    .clk_i,
    .rst_i,
    .when_i(moves && spell_o.lit && lights)
);
bind weft_ocs_sequencer weft_cover_point slot_follows_a_dark_spell (
    .clk_i,
    .rst_i,
    .when_i(moves && dark)
);
bind weft_ocs_sequencer weft_cover_point ticks_overshoot_a_spell (
    .clk_i,
    .rst_i,
    .when_i(busy_o && ticks_i > remaining_q)
);
bind weft_ocs_sequencer weft_cover_point switch_ends_with_the_next_waiting (
    .clk_i,
    .rst_i,
    .when_i(moves && !goes_on && next_valid_q)
);
bind weft_ocs_sequencer weft_cover_point start_finds_no_slot (
    .clk_i,
    .rst_i,
    .when_i(start_i && !next_valid_q)
);
bind weft_ocs_circuits weft_cover_point matrix_is_smaller_than_the_switch (
    .clk_i,
    .rst_i,
    .when_i(spell_q.lighting && active_i != '1)
);

bind weft_ocs weft_cover_point demand_stalls (
    .clk_i,
    .rst_i,
    .when_i(demand_valid_i && !demand_ready_o)
);
bind weft_ocs weft_cover_point schedule_stalls (
    .clk_i,
    .rst_i,
    .when_i(schedule_valid_o && !schedule_ready_i)
);
bind weft_ocs weft_cover_point last_slot_stalls (
    .clk_i,
    .rst_i,
    .when_i(schedule_valid_o && schedule_last_o && !schedule_ready_i)
);

// Hold.
bind weft_ocs_sequencer weft_cover_point first_slot_is_unchanged (
    .clk_i,
    .rst_i,
    .when_i(moves && !busy_o && unchanged && has_dark_q)
);
bind weft_ocs_sequencer weft_cover_point later_slot_is_unchanged (
    .clk_i,
    .rst_i,
    .when_i(moves && busy_o && goes_on && unchanged && has_dark_q)
);
bind weft_ocs_circuits weft_cover_point some_circuits_stay_lit (
    .clk_i,
    .rst_i,
    .when_i(spell_q.darkening && hold_q[2] && (stays & grant_o) != '0 && (grant_o & ~stays) != '0)
);
bind weft_ocs_circuits weft_cover_point smaller_schedule_drops_a_circuit (
    .clk_i,
    .rst_i,
    .when_i(spell_q.lighting && (grant_o & ~active_i) != '0)
);
bind weft_ocs_circuits weft_cover_point hold_ends_on_circuits_that_stayed (
    .clk_i,
    .rst_i,
    .when_i(!spell_q.lit && !spell_q.darkening && hold_q == 2'b10 && (stays & grant_o) != '0)
);
bind weft_ocs_player weft_cover_point start_waits_for_the_comparison (
    .clk_i,
    .rst_i,
    .when_i(ready && ticks_i != '0 && !start)
);

// Replay.
bind weft_ocs_loader weft_cover_point replay_waits_for_a_matrix (
    .clk_i,
    .rst_i,
    .when_i(asked_o && finish_i && !replaying_o)
);
bind weft_ocs_loader weft_cover_point replay_passes_a_row (
    .clk_i,
    .rst_i,
    .when_i(replays && valid_i)
);
bind weft_ocs_loader weft_cover_point row_passes_a_replay (
    .clk_i,
    .rst_i,
    .when_i(asked_o && load_o && !solving_o)
);
bind weft_ocs_solver weft_cover_point replay_is_played (
    .clk_i,
    .rst_i,
    .when_i(finish_o && replaying_o && to_be_played_o)
);
bind weft_ocs_solver weft_cover_point replay_finds_an_empty_table (
    .clk_i,
    .rst_i,
    .when_i(finish_o && replaying_o && !refused_o && !has_slots)
);
bind weft_ocs_solver weft_cover_point replay_is_refused (
    .clk_i,
    .rst_i,
    .when_i(finish_o && replaying_o && refused_o)
);

// Abort.
bind weft_ocs_sequencer weft_cover_point abort_while_dark (
    .clk_i,
    .rst_i,
    .when_i(abort_i && dark)
);
bind weft_ocs_sequencer weft_cover_point abort_leaves_circuits_lit (
    .clk_i,
    .rst_i,
    .when_i(abort_i && spell_o.lit && hold_i)
);
bind weft_ocs_player weft_cover_point abort_drops_a_waiting_schedule (
    .clk_i,
    .rst_i,
    .when_i(abort_i && waiting_o)
);
bind weft_ocs_emitter weft_cover_point abort_among_the_beats (
    .clk_i,
    .rst_i,
    .when_i(abort_i && play_i && valid_o)
);
bind weft_ocs_loader weft_cover_point abort_drops_a_replay (
    .clk_i,
    .rst_i,
    .when_i(abort_i && asked_o)
);

// The auction.
bind weft_ocs_auction weft_cover_point bid_displaces_a_row (
    .clk_i,
    .rst_i,
    .when_i(loses && taken_q)
);
bind weft_ocs_auction weft_cover_point bid_is_too_low (
    .clk_i,
    .rst_i,
    .when_i(loses && !taken_q)
);
bind weft_ocs_auction weft_cover_point loser_bids_again (
    .clk_i,
    .rst_i,
    .when_i(bid_o && !first_bids_q)
);
bind weft_ocs_auction weft_cover_point loser_is_left_to_the_search (
    .clk_i,
    .rst_i,
    .when_i(left_o)
);
bind weft_ocs_auction weft_cover_point offset_is_at_its_limit (
    .clk_i,
    .rst_i,
    .when_i(priced_o && offset_o == Limit)
);
