// What the NIC's benches must reach.

bind weft_nic_pacer weft_cover_point visit_is_early (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && able_6 && early_6)
);
bind weft_nic_pacer weft_cover_point pace_rises_under_a_waiting_flow (
    .clk_i,
    .rst_i,
    .when_i(at_q[7] && rewinds_7)
);
bind weft_nic_pacer weft_cover_point flow_is_behind_its_pace (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && grants && stays && behind_6)
);
bind weft_nic_pacer weft_cover_point last_packet_of_a_backlog (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && grants && !full_6)
);
bind weft_nic_pacer weft_cover_point packet_fills_the_window (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && grants && !roomy_6)
);
bind weft_nic_pacer weft_cover_point visit_finds_nothing_to_send (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && !able_6)
);
bind weft_nic_pacer weft_cover_point doorbell_meets_the_last_visit (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && !stays && poked_6)
);
bind weft_nic_pacer weft_cover_point credit_is_capped (
    .clk_i,
    .rst_i,
    .when_i(at_q[6] && grants && long_awake_6)
);
bind weft_nic_pacer weft_cover_point short_packet_is_padded (
    .clk_i,
    .rst_i,
    .when_i(grant_o && bytes_o < 64)
);

bind weft_nic weft_cover_point doorbell_stalls (
    .clk_i,
    .rst_i,
    .when_i(doorbell_valid_i && !doorbell_ready_o)
);
bind weft_nic weft_cover_point feedback_stalls (
    .clk_i,
    .rst_i,
    .when_i(feedback_valid_i && !feedback_ready_o)
);
bind weft_nic weft_cover_point grant_stalls (
    .clk_i,
    .rst_i,
    .when_i(grant_valid_o && !grant_ready_i)
);
bind weft_nic weft_cover_point doorbell_meets_feedback (
    .clk_i,
    .rst_i,
    .when_i(doorbell_valid_i && feedback_valid_i)
);

bind weft_nic_pacer weft_cover_point visit_grants_twice (
    .clk_i,
    .rst_i,
    .when_i(grant_o && twice_o)
);
bind weft_nic_seats weft_cover_point arrival_merges_as_its_event_starts (
    .clk_i,
    .rst_i,
    .when_i(!is_new && admits_i && at_i[0] && next_o.seat == found && next_o.kind == joining_q.kind)
);
bind weft_nic_seats weft_cover_point arrival_keeps_a_seat_in_its_last_cycle (
    .clk_i,
    .rst_i,
    .when_i((ending_39 & met & ~wanted_q) != '0)
);
