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

    input  logic        access_i,
    input  logic        write_i,
    input  logic [ 8:0] address_i,
    input  logic [31:0] write_data_i,
    input  logic [31:0] write_mask_i,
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

  logic start, apply_q;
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
  logic [23:0] cutoffs[Cutoffs-1:0];
  logic [31:0] counts_low[Counters-1:0];
  logic [15:0] counts_high[Counters-1:0];

  assign command_o = start && !busy_i;
  assign flow.protocol = protocol_e'(protocol);
  assign read_data_o = busy_i && address_i >= FirstShown ? '0 : read_data;

  for (genvar cutoff = 0; cutoff < Cutoffs; cutoff++) begin : g_cutoff
    assign terms.homa_cutoffs[cutoff] = cutoffs[cutoff];
  end
  for (genvar counter = 0; counter < Counters; counter++) begin : g_counter
    assign {counts_high[counter], counts_low[counter]} = counts_i[counter];
  end

  always_ff @(posedge clk_i) begin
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

  // The generated block answers in the same cycle, and never stalls or fails.
  logic [5:0] unused_handshake;

  weft_nic_registers u_registers (
      .clk(clk_i),
      .rst(rst_i),
      .s_cpuif_req(access_i),
      .s_cpuif_req_is_wr(write_i),
      .s_cpuif_addr(address_i),
      .s_cpuif_wr_data(write_data_i),
      .s_cpuif_wr_biten(write_mask_i),
      .s_cpuif_rd_data(read_data),
      .s_cpuif_req_stall_wr(unused_handshake[0]),
      .s_cpuif_req_stall_rd(unused_handshake[1]),
      .s_cpuif_rd_ack(unused_handshake[2]),
      .s_cpuif_rd_err(unused_handshake[3]),
      .s_cpuif_wr_ack(unused_handshake[4]),
      .s_cpuif_wr_err(unused_handshake[5]),
      .hwif_in_block_size_flows(16'(Flows)),
      .hwif_in_block_size_jobs(16'(Jobs)),
      .hwif_in_protocols_mask(7'(Protocols)),
      .hwif_in_status_busy(busy_i),
      .hwif_in_status_refused(refused_i && !busy_i),
      .hwif_in_status_overrun_hwset(start && busy_i),
      .hwif_out_command_index(index_o),
      .hwif_out_command_operation(operation),
      .hwif_out_command_start(start),
      .hwif_out_flow_setup_job(flow.job),
      .hwif_out_flow_setup_protocol(protocol),
      .hwif_out_flow_setup_priority_(flow.rank),
      .hwif_out_flow_packet_bytes(flow.packet),
      .hwif_out_flow_packet_overhead(flow.overhead),
      .hwif_out_flow_pace_low_value(flow.pace[31:0]),
      .hwif_out_flow_pace_high_value(flow.pace[35:32]),
      .hwif_out_flow_burst_bytes(flow.burst),
      .hwif_out_job_factor_slope(job.shape.slope),
      .hwif_out_job_factor_intercept(job.shape.intercept),
      .hwif_out_job_mode_scales_increase(job.shape.scales_increase),
      .hwif_out_job_mode_scales_decrease(job.shape.scales_decrease),
      .hwif_out_job_mode_scales_timer(job.shape.scales_timer),
      .hwif_out_job_mode_fixed_bytes(job.fixed_bytes),
      .hwif_out_job_mode_fixed_gap(job.fixed_gap),
      .hwif_out_job_mode_shares_increase(job.shape.shares_increase),
      .hwif_out_job_mode_paces_window(job.shape.paces_window),
      .hwif_out_job_mode_eases_cut(job.shape.eases_cut),
      .hwif_out_job_mode_adapts_dcqcn(job.shape.adapts_dcqcn),
      .hwif_out_job_mode_priorities(job.shape.priorities),
      .hwif_out_job_bytes_low_value(job.max_bytes[31:0]),
      .hwif_out_job_bytes_high_value(job.max_bytes[39:32]),
      .hwif_out_job_gap_value(job.max_gap),
      .hwif_out_pacer_credit(terms.credit),
      .hwif_out_phase_time_gap(phase.gap),
      .hwif_out_phase_iteration_share(phase.iteration_share),
      .hwif_out_phase_bytes_decay(phase.bytes_decay),
      .hwif_out_phase_gap_decay(phase.gap_decay),
      .hwif_out_window_start_initial_(window.first),
      .hwif_out_window_start_threshold(window.threshold),
      .hwif_out_window_range_minimum(window.minimum),
      .hwif_out_window_range_maximum(window.maximum),
      .hwif_out_window_idle_idle_time(window.idle_time),
      .hwif_out_window_idle_restart(window.restart),
      .hwif_out_reno_keep(window.reno_keep),
      .hwif_out_cubic_keep(window.cubic_keep),
      .hwif_out_cubic_friendly(cubic.friendly),
      .hwif_out_cubic_fast_convergence(cubic.fast_convergence),
      .hwif_out_cubic_curve_scale(cubic.scale),
      .hwif_out_dctcp_gain(dctcp_gain),
      .hwif_out_dctcp_grows_in_recovery(window.dctcp_grows_in_recovery),
      .hwif_out_swift_delay_target(swift.target),
      .hwif_out_swift_increase_increase(window.swift_increase),
      .hwif_out_swift_increase_minimum(window.swift_minimum),
      .hwif_out_swift_decrease_beta(swift.beta),
      .hwif_out_swift_decrease_keep(swift.keep),
      .hwif_out_dcqcn_gain(dcqcn.gain),
      .hwif_out_dcqcn_threshold(dcqcn.threshold),
      .hwif_out_dcqcn_alpha_first(dcqcn.alpha_first),
      .hwif_out_dcqcn_always_sets_target(dcqcn.always_sets_target),
      .hwif_out_dcqcn_decay_decay(dcqcn.decay),
      .hwif_out_dcqcn_alpha_alpha_frequency(dcqcn.alpha_frequency),
      .hwif_out_dcqcn_timer_timer_frequency(dcqcn.timer_frequency),
      .hwif_out_dcqcn_counter_bytes(dcqcn.bytes),
      .hwif_out_dcqcn_increase_increase(dcqcn.increase),
      .hwif_out_dcqcn_hyper_hyper_increase(dcqcn.hyper_increase),
      .hwif_out_dcqcn_floor_minimum(dcqcn.minimum),
      .hwif_out_dcqcn_ceiling_maximum(dcqcn.maximum),
      .hwif_out_mlcc_priority_reference(mlcc.log_reference),
      .hwif_out_mlcc_priority_patience(mlcc.patience),
      .hwif_out_mlcc_cut_least_window(mlcc.least_window),
      .hwif_out_mlcc_cut_cut_depth(mlcc.cut_depth),
      .hwif_out_mlcc_timer_frequency(mlcc.frequency),
      .hwif_out_mlcc_timer_increase_shift(mlcc.increase_shift),
      .hwif_out_mlcc_cnp_holdoff(mlcc.holdoff),
      .hwif_out_mlcc_floor_least_increase(mlcc.least_increase),
      .hwif_out_mlcc_ceiling_most_increase(mlcc.most_increase),
      .hwif_out_homa_window(terms.homa_window),
      .hwif_out_homa_level_cutoff_bytes(cutoffs),
      .hwif_in_shown_flow_alpha(shown_flow_i.alpha),
      .hwif_in_shown_flow_protocol(shown_flow_i.protocol),
      .hwif_in_shown_flow_priority_(shown_flow_i.rank),
      .hwif_in_shown_flow_level_value(shown_flow_i.level),
      .hwif_in_shown_flow_target_value(shown_flow_i.target),
      .hwif_in_shown_flow_backlog_bytes(shown_flow_i.backlog),
      .hwif_in_shown_flow_flight_bytes(shown_flight_i),
      .hwif_in_shown_job_factor(shown_factor_i),
      .hwif_in_shown_job_active_flows(shown_job_i.active_flows),
      .hwif_in_shown_job_bytes_low_value(shown_job_i.bytes[31:0]),
      .hwif_in_shown_job_max_bytes_low_value(shown_job_i.max_bytes[31:0]),
      .hwif_in_shown_job_high_bytes(shown_job_i.bytes[39:32]),
      .hwif_in_shown_job_high_max_bytes(shown_job_i.max_bytes[39:32]),
      .hwif_in_shown_job_max_gap_value(shown_job_i.max_gap),
      .hwif_in_shown_job_phases_value(shown_job_i.phases),
      .hwif_in_shown_job_iterations_value(shown_job_i.iterations),
      .hwif_in_shown_job_iteration_start_value(shown_job_i.iteration_start),
      .hwif_in_counter_low_value(counts_low),
      .hwif_in_counter_high_value(counts_high)
  );
endmodule
