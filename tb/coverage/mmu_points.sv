// What the Link MMU's benches must reach.

bind weft_mmu_station weft_cover_point hit_under_a_miss (
    .clk_i,
    .rst_i,
    .when_i(hits && u_mshrs.in_use_q != '0)
);
bind weft_mmu_station weft_cover_point line_is_hit (
    .clk_i,
    .rst_i,
    .when_i(hits_line)
);
bind weft_mmu_station weft_cover_point line_hit_waits_its_turn (
    .clk_i,
    .rst_i,
    .when_i(merges && line_hit)
);
bind weft_mmu_station weft_cover_point stream_is_followed (
    .clk_i,
    .rst_i,
    .when_i(streams)
);
bind weft_mmu_lookup weft_cover_point stream_finds_its_line (
    .clk_i,
    .rst_i,
    .when_i(skips_o)
);
bind weft_mmu_station weft_cover_point miss_merges (
    .clk_i,
    .rst_i,
    .when_i(merges)
);
bind weft_mmu_station weft_cover_point miss_allocates (
    .clk_i,
    .rst_i,
    .when_i(allocates)
);
bind weft_mmu_station weft_cover_point miss_finds_no_free_mshr (
    .clk_i,
    .rst_i,
    .when_i(lookup && demand && lookup_mapped_q && !l1_hit && !open_match && !any_free)
);
bind weft_mmu_station weft_cover_point miss_finds_no_parking (
    .clk_i,
    .rst_i,
    .when_i(lookup && lookup_mapped_q && !l1_hit && !parking_room)
);
bind weft_mmu_station weft_cover_point lookup_meets_a_closed_mshr (
    .clk_i,
    .rst_i,
    .when_i(lookup && closed_match)
);
bind weft_mmu_station weft_cover_point lookup_meets_a_fill (
    .clk_i,
    .rst_i,
    .when_i(lookup_valid_q && arrives_q)
);
bind weft_mmu_station weft_cover_point lookup_meets_a_source_write (
    .clk_i,
    .rst_i,
    .when_i(lookup_valid_q && source_write_i.valid)
);
bind weft_mmu_station weft_cover_point ordered_request_waits (
    .clk_i,
    .rst_i,
    .when_i(lookup && !in_order)
);
bind weft_mmu_station weft_cover_point unmapped_source_is_refused (
    .clk_i,
    .rst_i,
    .when_i(refuses)
);
bind weft_mmu_station weft_cover_point translate_only_warms (
    .clk_i,
    .rst_i,
    .when_i(warms)
);
bind weft_mmu_station weft_cover_point responses_back_up (
    .clk_i,
    .rst_i,
    .when_i(lookup && !response_room)
);
bind weft_mmu_station weft_cover_point request_queue_fills (
    .clk_i,
    .rst_i,
    .when_i(queue_full)
);
bind weft_mmu_station weft_cover_point walk_faults (
    .clk_i,
    .rst_i,
    .when_i(fill_q && !l1_stores)
);

bind weft_mmu_mshrs weft_cover_point fence_with_a_miss_in_flight (
    .clk_i,
    .rst_i,
    .when_i(fence_i && in_use_q != '0)
);
bind weft_mmu_mshrs weft_cover_point miss_is_retried (
    .clk_i,
    .rst_i,
    .when_i(retry_i)
);

bind weft_mmu weft_cover_point table_address_stalls (
    .clk_i,
    .rst_i,
    .when_i(table_arvalid_o && !table_arready_i)
);
