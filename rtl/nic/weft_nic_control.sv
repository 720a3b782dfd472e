// What stands behind the registers: a command's operands, and the constants as last applied.
//
// Timing: the operation and the settings are valid from a command's stage 1 until the next is
//   pending. capture_o and clear_o come at stage 1.
module weft_nic_control
  import weft_nic_pkg::*;
#(
    parameter int unsigned Flows     = 4,
    parameter int unsigned Jobs      = 2,
    parameter int unsigned Protocols = 127
) (
    input logic clk_i,
    input logic rst_i,

    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] read_data_o,

    output logic                 command_o,
    output id_t                  index_o,
    input  logic                 pending_i,
    input  logic                 starts_i,         // the command
    input  logic                 busy_i,
    input  logic                 refused_i,
    output logic           [3:0] operation_o,
    output flow_settings_t       flow_settings_o,
    output job_settings_t        job_settings_o,
    output constants_t           constants_o,
    output logic                 capture_o,
    output logic                 clear_o,

    input shown_flow_t        shown_flow_i,
    input logic        [31:0] shown_flight_i,
    input shown_job_t         shown_job_i,
    input factor_t            shown_factor_i,
    input logic        [47:0] counts_i      [Counters]
);
  // What commands find lies from here on, and reads as 0 while one runs.
  localparam logic [8:0] FirstShown = 9'h120;

  logic start, apply_q, shows_q;
  logic [3:0] operation;
  logic [2:0] protocol;
  logic [31:0] read_data;
  flow_settings_t flow;
  job_settings_t job;
  mlcc_constants_t mlcc;
  phase_constants_t phase;
  window_constants_t window;
  cubic_constants_t cubic;
  logic [15:0] dctcp_gain;
  swift_constants_t swift;
  dcqcn_constants_t dcqcn;
  terms_constants_t terms;
  logic [23:0] cutoffs[Cutoffs];
  logic [31:0] counts_low[Counters];
  logic [15:0] counts_high[Counters];

  assign command_o = start && !busy_i;
  assign flow.protocol = protocol_e'(protocol);
  assign read_data_o = busy_i && shows_q ? '0 : read_data;

  for (genvar cutoff = 0; cutoff < Cutoffs; cutoff++) begin : g_cutoff
    assign terms.homa_cutoffs[cutoff] = cutoffs[cutoff];
  end
  for (genvar counter = 0; counter < Counters; counter++) begin : g_counter
    assign {counts_high[counter], counts_low[counter]} = counts_i[counter];
  end

  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) shows_q <= bus_i.next_address >= FirstShown;
    if (pending_i) begin
      operation_o     <= operation;
      flow_settings_o <= flow;
      job_settings_o  <= job;
    end
    apply_q   <= !rst_i && starts_i && operation == Apply;
    capture_o <= !rst_i && starts_i && operation inside {Capture, CaptureAndClear};
    clear_o   <= !rst_i && starts_i && operation == CaptureAndClear;
    if (rst_i) constants_o <= '0;
    else if (apply_q) constants_o <= '{mlcc, phase, window, cubic, dctcp_gain, swift, dcqcn, terms};
  end


  weft_nic_registers u_registers (
      .clk_i,
      .rst_i,
      .bus_i,
      .read_data_o(read_data),
      .block_size_flows_i(16'(Flows)),
      .block_size_jobs_i(16'(Jobs)),
      .protocols_mask_i(7'(Protocols)),
      .status_busy_i(busy_i),
      .status_refused_i(refused_i && !busy_i),
      .status_overrun_set_i(start && busy_i),
      .command_index_o(index_o),
      .command_operation_o(operation),
      .command_start_o(start),
      .flow_setup_job_o(flow.job),
      .flow_setup_protocol_o(protocol),
      .flow_setup_priority_o(flow.rank),
      .flow_packet_bytes_o(flow.packet),
      .flow_packet_overhead_o(flow.overhead),
      .flow_pace_low_value_o(flow.pace[31:0]),
      .flow_pace_high_value_o(flow.pace[35:32]),
      .flow_burst_bytes_o(flow.burst),
      .job_factor_slope_o(job.shape.slope),
      .job_factor_intercept_o(job.shape.intercept),
      .job_mode_scales_increase_o(job.shape.scales_increase),
      .job_mode_scales_decrease_o(job.shape.scales_decrease),
      .job_mode_scales_timer_o(job.shape.scales_timer),
      .job_mode_fixed_bytes_o(job.fixed_bytes),
      .job_mode_fixed_gap_o(job.fixed_gap),
      .job_mode_shares_increase_o(job.shape.shares_increase),
      .job_mode_paces_window_o(job.shape.paces_window),
      .job_mode_eases_cut_o(job.shape.eases_cut),
      .job_mode_adapts_dcqcn_o(job.shape.adapts_dcqcn),
      .job_mode_priorities_o(job.shape.priorities),
      .job_bytes_low_value_o(job.max_bytes[31:0]),
      .job_bytes_high_value_o(job.max_bytes[39:32]),
      .job_gap_value_o(job.max_gap),
      .pacer_credit_o(terms.credit),
      .phase_time_gap_o(phase.gap),
      .phase_iteration_share_o(phase.iteration_share),
      .phase_bytes_decay_o(phase.bytes_decay),
      .phase_gap_decay_o(phase.gap_decay),
      .window_start_initial_o(window.first),
      .window_start_threshold_o(window.threshold),
      .window_range_minimum_o(window.minimum),
      .window_range_maximum_o(window.maximum),
      .window_idle_idle_time_o(window.idle_time),
      .window_idle_restart_o(window.restart),
      .reno_keep_o(window.reno_keep),
      .cubic_keep_o(window.cubic_keep),
      .cubic_friendly_o(cubic.friendly),
      .cubic_fast_convergence_o(cubic.fast_convergence),
      .cubic_curve_scale_o(cubic.scale),
      .dctcp_gain_o(dctcp_gain),
      .dctcp_grows_in_recovery_o(window.dctcp_grows_in_recovery),
      .swift_delay_target_o(swift.target),
      .swift_increase_increase_o(window.swift_increase),
      .swift_increase_minimum_o(window.swift_minimum),
      .swift_decrease_beta_o(swift.beta),
      .swift_decrease_keep_o(swift.keep),
      .dcqcn_gain_o(dcqcn.gain),
      .dcqcn_threshold_o(dcqcn.threshold),
      .dcqcn_alpha_first_o(dcqcn.alpha_first),
      .dcqcn_always_sets_target_o(dcqcn.always_sets_target),
      .dcqcn_decay_decay_o(dcqcn.decay),
      .dcqcn_alpha_alpha_frequency_o(dcqcn.alpha_frequency),
      .dcqcn_timer_timer_frequency_o(dcqcn.timer_frequency),
      .dcqcn_counter_bytes_o(dcqcn.bytes),
      .dcqcn_increase_increase_o(dcqcn.increase),
      .dcqcn_hyper_hyper_increase_o(dcqcn.hyper_increase),
      .dcqcn_floor_minimum_o(dcqcn.minimum),
      .dcqcn_ceiling_maximum_o(dcqcn.maximum),
      .mlcc_priority_reference_o(mlcc.log_reference),
      .mlcc_priority_patience_o(mlcc.patience),
      .mlcc_cut_least_window_o(mlcc.least_window),
      .mlcc_cut_cut_depth_o(mlcc.cut_depth),
      .mlcc_timer_frequency_o(mlcc.frequency),
      .mlcc_timer_increase_shift_o(mlcc.increase_shift),
      .mlcc_cnp_holdoff_o(mlcc.holdoff),
      .mlcc_floor_least_increase_o(mlcc.least_increase),
      .mlcc_ceiling_most_increase_o(mlcc.most_increase),
      .homa_window_o(terms.homa_window),
      .homa_level_cutoff_bytes_o(cutoffs),
      .shown_flow_alpha_i(shown_flow_i.alpha),
      .shown_flow_protocol_i(shown_flow_i.protocol),
      .shown_flow_priority_i(shown_flow_i.rank),
      .shown_flow_level_value_i(shown_flow_i.level),
      .shown_flow_target_value_i(shown_flow_i.target),
      .shown_flow_backlog_bytes_i(shown_flow_i.backlog),
      .shown_flow_flight_bytes_i(shown_flight_i),
      .shown_job_factor_i(shown_factor_i),
      .shown_job_active_flows_i(shown_job_i.active_flows),
      .shown_job_bytes_low_value_i(shown_job_i.bytes[31:0]),
      .shown_job_max_bytes_low_value_i(shown_job_i.max_bytes[31:0]),
      .shown_job_high_bytes_i(shown_job_i.bytes[39:32]),
      .shown_job_high_max_bytes_i(shown_job_i.max_bytes[39:32]),
      .shown_job_max_gap_value_i(shown_job_i.max_gap),
      .shown_job_phases_value_i(shown_job_i.phases),
      .shown_job_iterations_value_i(shown_job_i.iterations),
      .shown_job_iteration_start_value_i(shown_job_i.iteration_start),
      .counter_low_value_i(counts_low),
      .counter_high_value_i(counts_high)
  );
endmodule
