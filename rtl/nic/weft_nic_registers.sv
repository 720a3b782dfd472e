// Generated from weft_nic_registers.rdl by `./run registers`.
module weft_nic_registers (
    input logic clk_i,
    input logic rst_i,
    input weft_pkg::register_bus_t bus_i,
    input logic [15:0] block_size_flows_i,
    input logic [15:0] block_size_jobs_i,
    input logic [6:0] protocols_mask_i,
    input logic [0:0] status_busy_i,
    input logic [0:0] status_refused_i,
    input logic status_overrun_set_i,
    output logic [15:0] command_index_o,
    output logic [3:0] command_operation_o,
    output logic [0:0] command_start_o,
    output logic [15:0] flow_setup_job_o,
    output logic [2:0] flow_setup_protocol_o,
    output logic [2:0] flow_setup_priority_o,
    output logic [13:0] flow_packet_bytes_o,
    output logic [7:0] flow_packet_overhead_o,
    output logic [31:0] flow_pace_low_value_o,
    output logic [3:0] flow_pace_high_value_o,
    output logic [23:0] flow_burst_bytes_o,
    output logic [15:0] job_factor_slope_o,
    output logic [15:0] job_factor_intercept_o,
    output logic [0:0] job_mode_scales_increase_o,
    output logic [0:0] job_mode_scales_decrease_o,
    output logic [0:0] job_mode_scales_timer_o,
    output logic [0:0] job_mode_fixed_bytes_o,
    output logic [0:0] job_mode_fixed_gap_o,
    output logic [0:0] job_mode_shares_increase_o,
    output logic [0:0] job_mode_paces_window_o,
    output logic [0:0] job_mode_eases_cut_o,
    output logic [0:0] job_mode_adapts_dcqcn_o,
    output logic [0:0] job_mode_priorities_o,
    output logic [31:0] job_bytes_low_value_o,
    output logic [7:0] job_bytes_high_value_o,
    output logic [31:0] job_gap_value_o,
    output logic [29:0] pacer_credit_o,
    output logic [31:0] phase_time_gap_o,
    output logic [7:0] phase_iteration_share_o,
    output logic [3:0] phase_bytes_decay_o,
    output logic [3:0] phase_gap_decay_o,
    output logic [15:0] mlcc_priority_reference_o,
    output logic [15:0] mlcc_priority_patience_o,
    output logic [15:0] window_start_initial_o,
    output logic [15:0] window_start_threshold_o,
    output logic [15:0] window_range_minimum_o,
    output logic [15:0] window_range_maximum_o,
    output logic [30:0] window_idle_idle_time_o,
    output logic [0:0] window_idle_restart_o,
    output logic [15:0] mlcc_cut_least_window_o,
    output logic [13:0] mlcc_cut_cut_depth_o,
    output logic [15:0] reno_keep_o,
    output logic [15:0] cubic_keep_o,
    output logic [12:0] cubic_friendly_o,
    output logic [0:0] cubic_fast_convergence_o,
    output logic [16:0] cubic_curve_scale_o,
    output logic [15:0] dctcp_gain_o,
    output logic [0:0] dctcp_grows_in_recovery_o,
    output logic [27:0] swift_delay_target_o,
    output logic [11:0] swift_increase_increase_o,
    output logic [15:0] swift_increase_minimum_o,
    output logic [15:0] swift_decrease_beta_o,
    output logic [15:0] swift_decrease_keep_o,
    output logic [15:0] dcqcn_gain_o,
    output logic [7:0] dcqcn_threshold_o,
    output logic [0:0] dcqcn_alpha_first_o,
    output logic [0:0] dcqcn_always_sets_target_o,
    output logic [19:0] dcqcn_decay_decay_o,
    output logic [23:0] dcqcn_alpha_alpha_frequency_o,
    output logic [23:0] dcqcn_timer_timer_frequency_o,
    output logic [31:0] dcqcn_counter_bytes_o,
    output logic [31:0] dcqcn_increase_increase_o,
    output logic [31:0] dcqcn_hyper_hyper_increase_o,
    output logic [31:0] dcqcn_floor_minimum_o,
    output logic [31:0] dcqcn_ceiling_maximum_o,
    output logic [15:0] homa_window_o,
    output logic [23:0] mlcc_timer_frequency_o,
    output logic [3:0] mlcc_timer_increase_shift_o,
    output logic [23:0] mlcc_cnp_holdoff_o,
    output logic [31:0] mlcc_floor_least_increase_o,
    output logic [31:0] mlcc_ceiling_most_increase_o,
    output logic [23:0] homa_level_cutoff_bytes_o[7],
    input logic [16:0] shown_flow_alpha_i,
    input logic [2:0] shown_flow_protocol_i,
    input logic [2:0] shown_flow_priority_i,
    input logic [31:0] shown_flow_level_value_i,
    input logic [31:0] shown_flow_target_value_i,
    input logic [31:0] shown_flow_backlog_bytes_i,
    input logic [31:0] shown_flow_flight_bytes_i,
    input logic [14:0] shown_job_factor_i,
    input logic [15:0] shown_job_active_flows_i,
    input logic [31:0] shown_job_bytes_low_value_i,
    input logic [31:0] shown_job_max_bytes_low_value_i,
    input logic [7:0] shown_job_high_bytes_i,
    input logic [7:0] shown_job_high_max_bytes_i,
    input logic [31:0] shown_job_max_gap_value_i,
    input logic [31:0] shown_job_phases_value_i,
    input logic [31:0] shown_job_iterations_value_i,
    input logic [31:0] shown_job_iteration_start_value_i,
    input logic [31:0] counter_low_value_i[11],
    input logic [15:0] counter_high_value_i[11],
    output logic [31:0] read_data_o
);
  logic [86:0] chosen_q;
  logic [0:0] status_overrun_q;

  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) begin
      chosen_q[0] <= bus_i.next_address == 9'h0;
      chosen_q[1] <= bus_i.next_address == 9'h4;
      chosen_q[2] <= bus_i.next_address == 9'h8;
      chosen_q[3] <= bus_i.next_address == 9'hc;
      chosen_q[4] <= bus_i.next_address == 9'h20;
      chosen_q[5] <= bus_i.next_address == 9'h24;
      chosen_q[6] <= bus_i.next_address == 9'h30;
      chosen_q[7] <= bus_i.next_address == 9'h34;
      chosen_q[8] <= bus_i.next_address == 9'h38;
      chosen_q[9] <= bus_i.next_address == 9'h3c;
      chosen_q[10] <= bus_i.next_address == 9'h40;
      chosen_q[11] <= bus_i.next_address == 9'h50;
      chosen_q[12] <= bus_i.next_address == 9'h54;
      chosen_q[13] <= bus_i.next_address == 9'h58;
      chosen_q[14] <= bus_i.next_address == 9'h5c;
      chosen_q[15] <= bus_i.next_address == 9'h60;
      chosen_q[16] <= bus_i.next_address == 9'h80;
      chosen_q[17] <= bus_i.next_address == 9'h84;
      chosen_q[18] <= bus_i.next_address == 9'h88;
      chosen_q[19] <= bus_i.next_address == 9'h8c;
      chosen_q[20] <= bus_i.next_address == 9'h90;
      chosen_q[21] <= bus_i.next_address == 9'h94;
      chosen_q[22] <= bus_i.next_address == 9'h98;
      chosen_q[23] <= bus_i.next_address == 9'h9c;
      chosen_q[24] <= bus_i.next_address == 9'ha0;
      chosen_q[25] <= bus_i.next_address == 9'ha4;
      chosen_q[26] <= bus_i.next_address == 9'ha8;
      chosen_q[27] <= bus_i.next_address == 9'hac;
      chosen_q[28] <= bus_i.next_address == 9'hb0;
      chosen_q[29] <= bus_i.next_address == 9'hb4;
      chosen_q[30] <= bus_i.next_address == 9'hb8;
      chosen_q[31] <= bus_i.next_address == 9'hc0;
      chosen_q[32] <= bus_i.next_address == 9'hc4;
      chosen_q[33] <= bus_i.next_address == 9'hc8;
      chosen_q[34] <= bus_i.next_address == 9'hcc;
      chosen_q[35] <= bus_i.next_address == 9'hd0;
      chosen_q[36] <= bus_i.next_address == 9'hd4;
      chosen_q[37] <= bus_i.next_address == 9'hd8;
      chosen_q[38] <= bus_i.next_address == 9'hdc;
      chosen_q[39] <= bus_i.next_address == 9'he0;
      chosen_q[40] <= bus_i.next_address == 9'he4;
      chosen_q[41] <= bus_i.next_address == 9'he8;
      chosen_q[42] <= bus_i.next_address == 9'hec;
      chosen_q[43] <= bus_i.next_address == 9'hf0;
      chosen_q[44] <= bus_i.next_address == 9'hf4;
      chosen_q[45] <= bus_i.next_address == 9'h100;
      chosen_q[46] <= bus_i.next_address == 9'h104;
      chosen_q[47] <= bus_i.next_address == 9'h108;
      chosen_q[48] <= bus_i.next_address == 9'h10c;
      chosen_q[49] <= bus_i.next_address == 9'h110;
      chosen_q[50] <= bus_i.next_address == 9'h114;
      chosen_q[51] <= bus_i.next_address == 9'h118;
      chosen_q[52] <= bus_i.next_address == 9'h120;
      chosen_q[53] <= bus_i.next_address == 9'h124;
      chosen_q[54] <= bus_i.next_address == 9'h128;
      chosen_q[55] <= bus_i.next_address == 9'h12c;
      chosen_q[56] <= bus_i.next_address == 9'h130;
      chosen_q[57] <= bus_i.next_address == 9'h140;
      chosen_q[58] <= bus_i.next_address == 9'h144;
      chosen_q[59] <= bus_i.next_address == 9'h148;
      chosen_q[60] <= bus_i.next_address == 9'h14c;
      chosen_q[61] <= bus_i.next_address == 9'h150;
      chosen_q[62] <= bus_i.next_address == 9'h154;
      chosen_q[63] <= bus_i.next_address == 9'h158;
      chosen_q[64] <= bus_i.next_address == 9'h15c;
      chosen_q[65] <= bus_i.next_address == 9'h180;
      chosen_q[66] <= bus_i.next_address == 9'h184;
      chosen_q[67] <= bus_i.next_address == 9'h188;
      chosen_q[68] <= bus_i.next_address == 9'h18c;
      chosen_q[69] <= bus_i.next_address == 9'h190;
      chosen_q[70] <= bus_i.next_address == 9'h194;
      chosen_q[71] <= bus_i.next_address == 9'h198;
      chosen_q[72] <= bus_i.next_address == 9'h19c;
      chosen_q[73] <= bus_i.next_address == 9'h1a0;
      chosen_q[74] <= bus_i.next_address == 9'h1a4;
      chosen_q[75] <= bus_i.next_address == 9'h1a8;
      chosen_q[76] <= bus_i.next_address == 9'h1ac;
      chosen_q[77] <= bus_i.next_address == 9'h1b0;
      chosen_q[78] <= bus_i.next_address == 9'h1b4;
      chosen_q[79] <= bus_i.next_address == 9'h1b8;
      chosen_q[80] <= bus_i.next_address == 9'h1bc;
      chosen_q[81] <= bus_i.next_address == 9'h1c0;
      chosen_q[82] <= bus_i.next_address == 9'h1c4;
      chosen_q[83] <= bus_i.next_address == 9'h1c8;
      chosen_q[84] <= bus_i.next_address == 9'h1cc;
      chosen_q[85] <= bus_i.next_address == 9'h1d0;
      chosen_q[86] <= bus_i.next_address == 9'h1d4;
    end
  end

  always_ff @(posedge clk_i) begin
    command_start_o <= '0;
    if (bus_i.write) begin
      if (chosen_q[4] && bus_i.strobes[0]) status_overrun_q[0:0] <= status_overrun_q[0:0] & ~bus_i.data[2:2];
      if (chosen_q[5] && bus_i.strobes[0]) command_index_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[5] && bus_i.strobes[1]) command_index_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[5] && bus_i.strobes[2]) command_operation_o[3:0] <= bus_i.data[19:16];
      if (chosen_q[5] && bus_i.strobes[3]) command_start_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[6] && bus_i.strobes[0]) flow_setup_job_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[6] && bus_i.strobes[1]) flow_setup_job_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[6] && bus_i.strobes[2]) flow_setup_protocol_o[2:0] <= bus_i.data[18:16];
      if (chosen_q[6] && bus_i.strobes[2]) flow_setup_priority_o[2:0] <= bus_i.data[22:20];
      if (chosen_q[7] && bus_i.strobes[0]) flow_packet_bytes_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[7] && bus_i.strobes[1]) flow_packet_bytes_o[13:8] <= bus_i.data[13:8];
      if (chosen_q[7] && bus_i.strobes[2]) flow_packet_overhead_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[8] && bus_i.strobes[0]) flow_pace_low_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[8] && bus_i.strobes[1]) flow_pace_low_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[8] && bus_i.strobes[2]) flow_pace_low_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[8] && bus_i.strobes[3]) flow_pace_low_value_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[9] && bus_i.strobes[0]) flow_pace_high_value_o[3:0] <= bus_i.data[3:0];
      if (chosen_q[10] && bus_i.strobes[0]) flow_burst_bytes_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[10] && bus_i.strobes[1]) flow_burst_bytes_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[10] && bus_i.strobes[2]) flow_burst_bytes_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[11] && bus_i.strobes[0]) job_factor_slope_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[11] && bus_i.strobes[1]) job_factor_slope_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[11] && bus_i.strobes[2]) job_factor_intercept_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[11] && bus_i.strobes[3]) job_factor_intercept_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_scales_increase_o[0:0] <= bus_i.data[0:0];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_scales_decrease_o[0:0] <= bus_i.data[1:1];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_scales_timer_o[0:0] <= bus_i.data[2:2];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_fixed_bytes_o[0:0] <= bus_i.data[3:3];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_fixed_gap_o[0:0] <= bus_i.data[4:4];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_shares_increase_o[0:0] <= bus_i.data[5:5];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_paces_window_o[0:0] <= bus_i.data[6:6];
      if (chosen_q[12] && bus_i.strobes[0]) job_mode_eases_cut_o[0:0] <= bus_i.data[7:7];
      if (chosen_q[12] && bus_i.strobes[1]) job_mode_adapts_dcqcn_o[0:0] <= bus_i.data[8:8];
      if (chosen_q[12] && bus_i.strobes[1]) job_mode_priorities_o[0:0] <= bus_i.data[9:9];
      if (chosen_q[13] && bus_i.strobes[0]) job_bytes_low_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[13] && bus_i.strobes[1]) job_bytes_low_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[13] && bus_i.strobes[2]) job_bytes_low_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[13] && bus_i.strobes[3]) job_bytes_low_value_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[14] && bus_i.strobes[0]) job_bytes_high_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[15] && bus_i.strobes[0]) job_gap_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[15] && bus_i.strobes[1]) job_gap_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[15] && bus_i.strobes[2]) job_gap_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[15] && bus_i.strobes[3]) job_gap_value_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[16] && bus_i.strobes[0]) pacer_credit_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[16] && bus_i.strobes[1]) pacer_credit_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[16] && bus_i.strobes[2]) pacer_credit_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[16] && bus_i.strobes[3]) pacer_credit_o[29:24] <= bus_i.data[29:24];
      if (chosen_q[17] && bus_i.strobes[0]) phase_time_gap_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[17] && bus_i.strobes[1]) phase_time_gap_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[17] && bus_i.strobes[2]) phase_time_gap_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[17] && bus_i.strobes[3]) phase_time_gap_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[18] && bus_i.strobes[0]) phase_iteration_share_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[18] && bus_i.strobes[1]) phase_bytes_decay_o[3:0] <= bus_i.data[11:8];
      if (chosen_q[18] && bus_i.strobes[1]) phase_gap_decay_o[3:0] <= bus_i.data[15:12];
      if (chosen_q[19] && bus_i.strobes[0]) mlcc_priority_reference_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[19] && bus_i.strobes[1]) mlcc_priority_reference_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[19] && bus_i.strobes[2]) mlcc_priority_patience_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[19] && bus_i.strobes[3]) mlcc_priority_patience_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[20] && bus_i.strobes[0]) window_start_initial_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[20] && bus_i.strobes[1]) window_start_initial_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[20] && bus_i.strobes[2]) window_start_threshold_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[20] && bus_i.strobes[3]) window_start_threshold_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[21] && bus_i.strobes[0]) window_range_minimum_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[21] && bus_i.strobes[1]) window_range_minimum_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[21] && bus_i.strobes[2]) window_range_maximum_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[21] && bus_i.strobes[3]) window_range_maximum_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[22] && bus_i.strobes[0]) window_idle_idle_time_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[22] && bus_i.strobes[1]) window_idle_idle_time_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[22] && bus_i.strobes[2]) window_idle_idle_time_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[22] && bus_i.strobes[3]) window_idle_idle_time_o[30:24] <= bus_i.data[30:24];
      if (chosen_q[22] && bus_i.strobes[3]) window_idle_restart_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[23] && bus_i.strobes[0]) mlcc_cut_least_window_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[23] && bus_i.strobes[1]) mlcc_cut_least_window_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[23] && bus_i.strobes[2]) mlcc_cut_cut_depth_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[23] && bus_i.strobes[3]) mlcc_cut_cut_depth_o[13:8] <= bus_i.data[29:24];
      if (chosen_q[24] && bus_i.strobes[0]) reno_keep_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[24] && bus_i.strobes[1]) reno_keep_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[25] && bus_i.strobes[0]) cubic_keep_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[25] && bus_i.strobes[1]) cubic_keep_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[25] && bus_i.strobes[2]) cubic_friendly_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[25] && bus_i.strobes[3]) cubic_friendly_o[12:8] <= bus_i.data[28:24];
      if (chosen_q[25] && bus_i.strobes[3]) cubic_fast_convergence_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[26] && bus_i.strobes[0]) cubic_curve_scale_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[26] && bus_i.strobes[1]) cubic_curve_scale_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[26] && bus_i.strobes[2]) cubic_curve_scale_o[16:16] <= bus_i.data[16:16];
      if (chosen_q[27] && bus_i.strobes[0]) dctcp_gain_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[27] && bus_i.strobes[1]) dctcp_gain_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[27] && bus_i.strobes[2]) dctcp_grows_in_recovery_o[0:0] <= bus_i.data[16:16];
      if (chosen_q[28] && bus_i.strobes[0]) swift_delay_target_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[28] && bus_i.strobes[1]) swift_delay_target_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[28] && bus_i.strobes[2]) swift_delay_target_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[28] && bus_i.strobes[3]) swift_delay_target_o[27:24] <= bus_i.data[27:24];
      if (chosen_q[29] && bus_i.strobes[0]) swift_increase_increase_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[29] && bus_i.strobes[1]) swift_increase_increase_o[11:8] <= bus_i.data[11:8];
      if (chosen_q[29] && bus_i.strobes[2]) swift_increase_minimum_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[29] && bus_i.strobes[3]) swift_increase_minimum_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[30] && bus_i.strobes[0]) swift_decrease_beta_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[30] && bus_i.strobes[1]) swift_decrease_beta_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[30] && bus_i.strobes[2]) swift_decrease_keep_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[30] && bus_i.strobes[3]) swift_decrease_keep_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[31] && bus_i.strobes[0]) dcqcn_gain_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[31] && bus_i.strobes[1]) dcqcn_gain_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[31] && bus_i.strobes[2]) dcqcn_threshold_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[31] && bus_i.strobes[3]) dcqcn_alpha_first_o[0:0] <= bus_i.data[24:24];
      if (chosen_q[31] && bus_i.strobes[3]) dcqcn_always_sets_target_o[0:0] <= bus_i.data[25:25];
      if (chosen_q[32] && bus_i.strobes[0]) dcqcn_decay_decay_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[32] && bus_i.strobes[1]) dcqcn_decay_decay_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[32] && bus_i.strobes[2]) dcqcn_decay_decay_o[19:16] <= bus_i.data[19:16];
      if (chosen_q[33] && bus_i.strobes[0]) dcqcn_alpha_alpha_frequency_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[33] && bus_i.strobes[1]) dcqcn_alpha_alpha_frequency_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[33] && bus_i.strobes[2]) dcqcn_alpha_alpha_frequency_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[34] && bus_i.strobes[0]) dcqcn_timer_timer_frequency_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[34] && bus_i.strobes[1]) dcqcn_timer_timer_frequency_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[34] && bus_i.strobes[2]) dcqcn_timer_timer_frequency_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[35] && bus_i.strobes[0]) dcqcn_counter_bytes_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[35] && bus_i.strobes[1]) dcqcn_counter_bytes_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[35] && bus_i.strobes[2]) dcqcn_counter_bytes_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[35] && bus_i.strobes[3]) dcqcn_counter_bytes_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[36] && bus_i.strobes[0]) dcqcn_increase_increase_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[36] && bus_i.strobes[1]) dcqcn_increase_increase_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[36] && bus_i.strobes[2]) dcqcn_increase_increase_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[36] && bus_i.strobes[3]) dcqcn_increase_increase_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[37] && bus_i.strobes[0]) dcqcn_hyper_hyper_increase_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[37] && bus_i.strobes[1]) dcqcn_hyper_hyper_increase_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[37] && bus_i.strobes[2]) dcqcn_hyper_hyper_increase_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[37] && bus_i.strobes[3]) dcqcn_hyper_hyper_increase_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[38] && bus_i.strobes[0]) dcqcn_floor_minimum_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[38] && bus_i.strobes[1]) dcqcn_floor_minimum_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[38] && bus_i.strobes[2]) dcqcn_floor_minimum_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[38] && bus_i.strobes[3]) dcqcn_floor_minimum_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[39] && bus_i.strobes[0]) dcqcn_ceiling_maximum_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[39] && bus_i.strobes[1]) dcqcn_ceiling_maximum_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[39] && bus_i.strobes[2]) dcqcn_ceiling_maximum_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[39] && bus_i.strobes[3]) dcqcn_ceiling_maximum_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[40] && bus_i.strobes[0]) homa_window_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[40] && bus_i.strobes[1]) homa_window_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[41] && bus_i.strobes[0]) mlcc_timer_frequency_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[41] && bus_i.strobes[1]) mlcc_timer_frequency_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[41] && bus_i.strobes[2]) mlcc_timer_frequency_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[41] && bus_i.strobes[3]) mlcc_timer_increase_shift_o[3:0] <= bus_i.data[27:24];
      if (chosen_q[42] && bus_i.strobes[0]) mlcc_cnp_holdoff_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[42] && bus_i.strobes[1]) mlcc_cnp_holdoff_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[42] && bus_i.strobes[2]) mlcc_cnp_holdoff_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[43] && bus_i.strobes[0]) mlcc_floor_least_increase_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[43] && bus_i.strobes[1]) mlcc_floor_least_increase_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[43] && bus_i.strobes[2]) mlcc_floor_least_increase_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[43] && bus_i.strobes[3]) mlcc_floor_least_increase_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[44] && bus_i.strobes[0]) mlcc_ceiling_most_increase_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[44] && bus_i.strobes[1]) mlcc_ceiling_most_increase_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[44] && bus_i.strobes[2]) mlcc_ceiling_most_increase_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[44] && bus_i.strobes[3]) mlcc_ceiling_most_increase_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[45] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[0][7:0] <= bus_i.data[7:0];
      if (chosen_q[45] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[0][15:8] <= bus_i.data[15:8];
      if (chosen_q[45] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[0][23:16] <= bus_i.data[23:16];
      if (chosen_q[46] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[1][7:0] <= bus_i.data[7:0];
      if (chosen_q[46] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[1][15:8] <= bus_i.data[15:8];
      if (chosen_q[46] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[1][23:16] <= bus_i.data[23:16];
      if (chosen_q[47] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[2][7:0] <= bus_i.data[7:0];
      if (chosen_q[47] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[2][15:8] <= bus_i.data[15:8];
      if (chosen_q[47] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[2][23:16] <= bus_i.data[23:16];
      if (chosen_q[48] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[3][7:0] <= bus_i.data[7:0];
      if (chosen_q[48] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[3][15:8] <= bus_i.data[15:8];
      if (chosen_q[48] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[3][23:16] <= bus_i.data[23:16];
      if (chosen_q[49] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[4][7:0] <= bus_i.data[7:0];
      if (chosen_q[49] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[4][15:8] <= bus_i.data[15:8];
      if (chosen_q[49] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[4][23:16] <= bus_i.data[23:16];
      if (chosen_q[50] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[5][7:0] <= bus_i.data[7:0];
      if (chosen_q[50] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[5][15:8] <= bus_i.data[15:8];
      if (chosen_q[50] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[5][23:16] <= bus_i.data[23:16];
      if (chosen_q[51] && bus_i.strobes[0]) homa_level_cutoff_bytes_o[6][7:0] <= bus_i.data[7:0];
      if (chosen_q[51] && bus_i.strobes[1]) homa_level_cutoff_bytes_o[6][15:8] <= bus_i.data[15:8];
      if (chosen_q[51] && bus_i.strobes[2]) homa_level_cutoff_bytes_o[6][23:16] <= bus_i.data[23:16];
    end
    if (status_overrun_set_i) status_overrun_q <= '1;
    if (rst_i) begin
      status_overrun_q <= 1'h0;
      command_index_o <= 16'h0;
      command_operation_o <= 4'h0;
      command_start_o <= 1'h0;
      flow_setup_job_o <= 16'h0;
      flow_setup_protocol_o <= 3'h0;
      flow_setup_priority_o <= 3'h0;
      flow_packet_bytes_o <= 14'h0;
      flow_packet_overhead_o <= 8'h0;
      flow_pace_low_value_o <= 32'h0;
      flow_pace_high_value_o <= 4'h0;
      flow_burst_bytes_o <= 24'h0;
      job_factor_slope_o <= 16'h0;
      job_factor_intercept_o <= 16'h0;
      job_mode_scales_increase_o <= 1'h0;
      job_mode_scales_decrease_o <= 1'h0;
      job_mode_scales_timer_o <= 1'h0;
      job_mode_fixed_bytes_o <= 1'h0;
      job_mode_fixed_gap_o <= 1'h0;
      job_mode_shares_increase_o <= 1'h0;
      job_mode_paces_window_o <= 1'h0;
      job_mode_eases_cut_o <= 1'h0;
      job_mode_adapts_dcqcn_o <= 1'h0;
      job_mode_priorities_o <= 1'h0;
      job_bytes_low_value_o <= 32'h0;
      job_bytes_high_value_o <= 8'h0;
      job_gap_value_o <= 32'h0;
      pacer_credit_o <= 30'h0;
      phase_time_gap_o <= 32'h0;
      phase_iteration_share_o <= 8'h0;
      phase_bytes_decay_o <= 4'h0;
      phase_gap_decay_o <= 4'h0;
      mlcc_priority_reference_o <= 16'h0;
      mlcc_priority_patience_o <= 16'h0;
      window_start_initial_o <= 16'h0;
      window_start_threshold_o <= 16'h0;
      window_range_minimum_o <= 16'h0;
      window_range_maximum_o <= 16'h0;
      window_idle_idle_time_o <= 31'h0;
      window_idle_restart_o <= 1'h0;
      mlcc_cut_least_window_o <= 16'h0;
      mlcc_cut_cut_depth_o <= 14'h0;
      reno_keep_o <= 16'h0;
      cubic_keep_o <= 16'h0;
      cubic_friendly_o <= 13'h0;
      cubic_fast_convergence_o <= 1'h0;
      cubic_curve_scale_o <= 17'h0;
      dctcp_gain_o <= 16'h0;
      dctcp_grows_in_recovery_o <= 1'h0;
      swift_delay_target_o <= 28'h0;
      swift_increase_increase_o <= 12'h0;
      swift_increase_minimum_o <= 16'h0;
      swift_decrease_beta_o <= 16'h0;
      swift_decrease_keep_o <= 16'h0;
      dcqcn_gain_o <= 16'h0;
      dcqcn_threshold_o <= 8'h0;
      dcqcn_alpha_first_o <= 1'h0;
      dcqcn_always_sets_target_o <= 1'h0;
      dcqcn_decay_decay_o <= 20'h0;
      dcqcn_alpha_alpha_frequency_o <= 24'h0;
      dcqcn_timer_timer_frequency_o <= 24'h0;
      dcqcn_counter_bytes_o <= 32'h0;
      dcqcn_increase_increase_o <= 32'h0;
      dcqcn_hyper_hyper_increase_o <= 32'h0;
      dcqcn_floor_minimum_o <= 32'h0;
      dcqcn_ceiling_maximum_o <= 32'h0;
      homa_window_o <= 16'h0;
      mlcc_timer_frequency_o <= 24'h0;
      mlcc_timer_increase_shift_o <= 4'h0;
      mlcc_cnp_holdoff_o <= 24'h0;
      mlcc_floor_least_increase_o <= 32'h0;
      mlcc_ceiling_most_increase_o <= 32'h0;
      homa_level_cutoff_bytes_o[0] <= 24'h0;
      homa_level_cutoff_bytes_o[1] <= 24'h0;
      homa_level_cutoff_bytes_o[2] <= 24'h0;
      homa_level_cutoff_bytes_o[3] <= 24'h0;
      homa_level_cutoff_bytes_o[4] <= 24'h0;
      homa_level_cutoff_bytes_o[5] <= 24'h0;
      homa_level_cutoff_bytes_o[6] <= 24'h0;
    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
      if (chosen_q[0]) read_data_o |= 32'(32'h574e4943) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 16;
      if (chosen_q[2]) read_data_o |= 32'(block_size_flows_i) << 0;
      if (chosen_q[2]) read_data_o |= 32'(block_size_jobs_i) << 16;
      if (chosen_q[3]) read_data_o |= 32'(protocols_mask_i) << 0;
      if (chosen_q[4]) read_data_o |= 32'(status_busy_i) << 0;
      if (chosen_q[4]) read_data_o |= 32'(status_refused_i) << 1;
      if (chosen_q[4]) read_data_o |= 32'(status_overrun_q) << 2;
      if (chosen_q[5]) read_data_o |= 32'(command_index_o) << 0;
      if (chosen_q[5]) read_data_o |= 32'(command_operation_o) << 16;
      if (chosen_q[6]) read_data_o |= 32'(flow_setup_job_o) << 0;
      if (chosen_q[6]) read_data_o |= 32'(flow_setup_protocol_o) << 16;
      if (chosen_q[6]) read_data_o |= 32'(flow_setup_priority_o) << 20;
      if (chosen_q[7]) read_data_o |= 32'(flow_packet_bytes_o) << 0;
      if (chosen_q[7]) read_data_o |= 32'(flow_packet_overhead_o) << 16;
      if (chosen_q[8]) read_data_o |= 32'(flow_pace_low_value_o) << 0;
      if (chosen_q[9]) read_data_o |= 32'(flow_pace_high_value_o) << 0;
      if (chosen_q[10]) read_data_o |= 32'(flow_burst_bytes_o) << 0;
      if (chosen_q[11]) read_data_o |= 32'(job_factor_slope_o) << 0;
      if (chosen_q[11]) read_data_o |= 32'(job_factor_intercept_o) << 16;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_scales_increase_o) << 0;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_scales_decrease_o) << 1;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_scales_timer_o) << 2;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_fixed_bytes_o) << 3;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_fixed_gap_o) << 4;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_shares_increase_o) << 5;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_paces_window_o) << 6;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_eases_cut_o) << 7;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_adapts_dcqcn_o) << 8;
      if (chosen_q[12]) read_data_o |= 32'(job_mode_priorities_o) << 9;
      if (chosen_q[13]) read_data_o |= 32'(job_bytes_low_value_o) << 0;
      if (chosen_q[14]) read_data_o |= 32'(job_bytes_high_value_o) << 0;
      if (chosen_q[15]) read_data_o |= 32'(job_gap_value_o) << 0;
      if (chosen_q[16]) read_data_o |= 32'(pacer_credit_o) << 0;
      if (chosen_q[17]) read_data_o |= 32'(phase_time_gap_o) << 0;
      if (chosen_q[18]) read_data_o |= 32'(phase_iteration_share_o) << 0;
      if (chosen_q[18]) read_data_o |= 32'(phase_bytes_decay_o) << 8;
      if (chosen_q[18]) read_data_o |= 32'(phase_gap_decay_o) << 12;
      if (chosen_q[19]) read_data_o |= 32'(mlcc_priority_reference_o) << 0;
      if (chosen_q[19]) read_data_o |= 32'(mlcc_priority_patience_o) << 16;
      if (chosen_q[20]) read_data_o |= 32'(window_start_initial_o) << 0;
      if (chosen_q[20]) read_data_o |= 32'(window_start_threshold_o) << 16;
      if (chosen_q[21]) read_data_o |= 32'(window_range_minimum_o) << 0;
      if (chosen_q[21]) read_data_o |= 32'(window_range_maximum_o) << 16;
      if (chosen_q[22]) read_data_o |= 32'(window_idle_idle_time_o) << 0;
      if (chosen_q[22]) read_data_o |= 32'(window_idle_restart_o) << 31;
      if (chosen_q[23]) read_data_o |= 32'(mlcc_cut_least_window_o) << 0;
      if (chosen_q[23]) read_data_o |= 32'(mlcc_cut_cut_depth_o) << 16;
      if (chosen_q[24]) read_data_o |= 32'(reno_keep_o) << 0;
      if (chosen_q[25]) read_data_o |= 32'(cubic_keep_o) << 0;
      if (chosen_q[25]) read_data_o |= 32'(cubic_friendly_o) << 16;
      if (chosen_q[25]) read_data_o |= 32'(cubic_fast_convergence_o) << 31;
      if (chosen_q[26]) read_data_o |= 32'(cubic_curve_scale_o) << 0;
      if (chosen_q[27]) read_data_o |= 32'(dctcp_gain_o) << 0;
      if (chosen_q[27]) read_data_o |= 32'(dctcp_grows_in_recovery_o) << 16;
      if (chosen_q[28]) read_data_o |= 32'(swift_delay_target_o) << 0;
      if (chosen_q[29]) read_data_o |= 32'(swift_increase_increase_o) << 0;
      if (chosen_q[29]) read_data_o |= 32'(swift_increase_minimum_o) << 16;
      if (chosen_q[30]) read_data_o |= 32'(swift_decrease_beta_o) << 0;
      if (chosen_q[30]) read_data_o |= 32'(swift_decrease_keep_o) << 16;
      if (chosen_q[31]) read_data_o |= 32'(dcqcn_gain_o) << 0;
      if (chosen_q[31]) read_data_o |= 32'(dcqcn_threshold_o) << 16;
      if (chosen_q[31]) read_data_o |= 32'(dcqcn_alpha_first_o) << 24;
      if (chosen_q[31]) read_data_o |= 32'(dcqcn_always_sets_target_o) << 25;
      if (chosen_q[32]) read_data_o |= 32'(dcqcn_decay_decay_o) << 0;
      if (chosen_q[33]) read_data_o |= 32'(dcqcn_alpha_alpha_frequency_o) << 0;
      if (chosen_q[34]) read_data_o |= 32'(dcqcn_timer_timer_frequency_o) << 0;
      if (chosen_q[35]) read_data_o |= 32'(dcqcn_counter_bytes_o) << 0;
      if (chosen_q[36]) read_data_o |= 32'(dcqcn_increase_increase_o) << 0;
      if (chosen_q[37]) read_data_o |= 32'(dcqcn_hyper_hyper_increase_o) << 0;
      if (chosen_q[38]) read_data_o |= 32'(dcqcn_floor_minimum_o) << 0;
      if (chosen_q[39]) read_data_o |= 32'(dcqcn_ceiling_maximum_o) << 0;
      if (chosen_q[40]) read_data_o |= 32'(homa_window_o) << 0;
      if (chosen_q[41]) read_data_o |= 32'(mlcc_timer_frequency_o) << 0;
      if (chosen_q[41]) read_data_o |= 32'(mlcc_timer_increase_shift_o) << 24;
      if (chosen_q[42]) read_data_o |= 32'(mlcc_cnp_holdoff_o) << 0;
      if (chosen_q[43]) read_data_o |= 32'(mlcc_floor_least_increase_o) << 0;
      if (chosen_q[44]) read_data_o |= 32'(mlcc_ceiling_most_increase_o) << 0;
      if (chosen_q[45]) read_data_o |= 32'(homa_level_cutoff_bytes_o[0]) << 0;
      if (chosen_q[46]) read_data_o |= 32'(homa_level_cutoff_bytes_o[1]) << 0;
      if (chosen_q[47]) read_data_o |= 32'(homa_level_cutoff_bytes_o[2]) << 0;
      if (chosen_q[48]) read_data_o |= 32'(homa_level_cutoff_bytes_o[3]) << 0;
      if (chosen_q[49]) read_data_o |= 32'(homa_level_cutoff_bytes_o[4]) << 0;
      if (chosen_q[50]) read_data_o |= 32'(homa_level_cutoff_bytes_o[5]) << 0;
      if (chosen_q[51]) read_data_o |= 32'(homa_level_cutoff_bytes_o[6]) << 0;
      if (chosen_q[52]) read_data_o |= 32'(shown_flow_alpha_i) << 0;
      if (chosen_q[52]) read_data_o |= 32'(shown_flow_protocol_i) << 20;
      if (chosen_q[52]) read_data_o |= 32'(shown_flow_priority_i) << 24;
      if (chosen_q[53]) read_data_o |= 32'(shown_flow_level_value_i) << 0;
      if (chosen_q[54]) read_data_o |= 32'(shown_flow_target_value_i) << 0;
      if (chosen_q[55]) read_data_o |= 32'(shown_flow_backlog_bytes_i) << 0;
      if (chosen_q[56]) read_data_o |= 32'(shown_flow_flight_bytes_i) << 0;
      if (chosen_q[57]) read_data_o |= 32'(shown_job_factor_i) << 0;
      if (chosen_q[57]) read_data_o |= 32'(shown_job_active_flows_i) << 16;
      if (chosen_q[58]) read_data_o |= 32'(shown_job_bytes_low_value_i) << 0;
      if (chosen_q[59]) read_data_o |= 32'(shown_job_max_bytes_low_value_i) << 0;
      if (chosen_q[60]) read_data_o |= 32'(shown_job_high_bytes_i) << 0;
      if (chosen_q[60]) read_data_o |= 32'(shown_job_high_max_bytes_i) << 8;
      if (chosen_q[61]) read_data_o |= 32'(shown_job_max_gap_value_i) << 0;
      if (chosen_q[62]) read_data_o |= 32'(shown_job_phases_value_i) << 0;
      if (chosen_q[63]) read_data_o |= 32'(shown_job_iterations_value_i) << 0;
      if (chosen_q[64]) read_data_o |= 32'(shown_job_iteration_start_value_i) << 0;
      if (chosen_q[65]) read_data_o |= 32'(counter_low_value_i[0]) << 0;
      if (chosen_q[66]) read_data_o |= 32'(counter_high_value_i[0]) << 0;
      if (chosen_q[67]) read_data_o |= 32'(counter_low_value_i[1]) << 0;
      if (chosen_q[68]) read_data_o |= 32'(counter_high_value_i[1]) << 0;
      if (chosen_q[69]) read_data_o |= 32'(counter_low_value_i[2]) << 0;
      if (chosen_q[70]) read_data_o |= 32'(counter_high_value_i[2]) << 0;
      if (chosen_q[71]) read_data_o |= 32'(counter_low_value_i[3]) << 0;
      if (chosen_q[72]) read_data_o |= 32'(counter_high_value_i[3]) << 0;
      if (chosen_q[73]) read_data_o |= 32'(counter_low_value_i[4]) << 0;
      if (chosen_q[74]) read_data_o |= 32'(counter_high_value_i[4]) << 0;
      if (chosen_q[75]) read_data_o |= 32'(counter_low_value_i[5]) << 0;
      if (chosen_q[76]) read_data_o |= 32'(counter_high_value_i[5]) << 0;
      if (chosen_q[77]) read_data_o |= 32'(counter_low_value_i[6]) << 0;
      if (chosen_q[78]) read_data_o |= 32'(counter_high_value_i[6]) << 0;
      if (chosen_q[79]) read_data_o |= 32'(counter_low_value_i[7]) << 0;
      if (chosen_q[80]) read_data_o |= 32'(counter_high_value_i[7]) << 0;
      if (chosen_q[81]) read_data_o |= 32'(counter_low_value_i[8]) << 0;
      if (chosen_q[82]) read_data_o |= 32'(counter_high_value_i[8]) << 0;
      if (chosen_q[83]) read_data_o |= 32'(counter_low_value_i[9]) << 0;
      if (chosen_q[84]) read_data_o |= 32'(counter_high_value_i[9]) << 0;
      if (chosen_q[85]) read_data_o |= 32'(counter_low_value_i[10]) << 0;
      if (chosen_q[86]) read_data_o |= 32'(counter_high_value_i[10]) << 0;
    end
  end
endmodule
