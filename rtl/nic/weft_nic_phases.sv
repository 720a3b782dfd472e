// The phase tracker: how far each job is through its phase, and where its iterations start.
//
// Timing: job_i is valid at stages 4 to 7. event_i and time_i hold from stage 7 until the next
//   event's, and the outputs from stage 11. Events for one job can be 4 cycles apart, so a result
//   that is not yet in the RAM is passed on directly.
module weft_nic_phases
  import weft_nic_pkg::*;
#(
    parameter int unsigned JobBits = 1
) (
    input logic                           clk_i,
    input logic                           rst_i,
    input stages_t                        at_i,
    input logic                           clearing_i,
    input logic             [JobBits-1:0] clear_index_i,
    input phase_constants_t               constants_i,
    input job_settings_t                  settings_i,

    input logic       [JobBits-1:0] job_i,
    input job_event_t               event_i,
    input logic       [       37:0] time_i,

    output progress_t  progress_o,
    output shown_job_t shown_o
);
  typedef struct packed {
    logic [16:0]   active_flows;
    logic [37:0]   quiet_since;
    job_settings_t settings;
    logic          started;
    logic [39:0]   bytes;
    logic [31:0]   phases;
    logic [31:0]   phase_start;
    logic [31:0]   iterations;
    logic [31:0]   iteration_start;
  } state_t;

  state_t stored_6, state_7, result_10, result_11;
  logic [JobBits-1:0] job_7, job_11;
  logic [31:0] now_11;
  logic same_job_6, changes_11, unused_stages;

  assign unused_stages = ^at_i;

  weft_nic_table #(state_t, JobBits) u_states (
      .clk_i,
      .write_i      (clearing_i || (at_i[11] && changes_11)),
      .write_index_i(clearing_i ? clear_index_i : job_11),
      .write_data_i (result_11),
      .read_i       (at_i[4]),
      .read_index_i (job_i),
      .read_data_o  (stored_6)
  );

  // Stages 7 to 10 all see state_7.

  logic [37:0] gap_8;
  logic [39:0] bytes_decay_8, decayed_bytes_9, bytes_9;
  logic [40:0] bytes_8;
  logic [31:0] gap_decay_8, gap_9, decayed_gap_9, iteration_gap_9, phases_8, iterations_8;
  logic [16:0] active_flows_8;
  logic first_8, phase_10, long_gap_10, more_bytes_10, longer_gap_10;

  weft_nic_multiplier #(32, 8, 8) u_iteration_gap (
      .clk_i,
      .at_i(at_i[6+:3]),
      .a_i(same_job_6 ? result_10.settings.max_gap : stored_6.settings.max_gap),
      .b_i(constants_i.iteration_share),
      .product_o(iteration_gap_9)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[7]) begin
      gap_8 <= time_i - state_7.quiet_since;
      bytes_8 <= 41'(state_7.bytes) + 41'(event_i.acked);
      bytes_decay_8 <= state_7.settings.max_bytes >> constants_i.bytes_decay;
      gap_decay_8 <= state_7.settings.max_gap >> constants_i.gap_decay;
      phases_8 <= state_7.phases + 1'b1;
      iterations_8 <= state_7.iterations + 1'b1;
      active_flows_8  <= state_7.active_flows + {{16{event_i.finishes}}, event_i.finishes || event_i.wakes};
      first_8 <= event_i.wakes && state_7.active_flows == '0;
    end
    if (at_i[8]) begin
      gap_9 <= sat32(64'(gap_8));
      bytes_9 <= bytes_8[40] ? '1 : bytes_8[39:0];
      decayed_bytes_9 <= state_7.settings.max_bytes - bytes_decay_8;
      decayed_gap_9 <= state_7.settings.max_gap - gap_decay_8;
    end
    if (at_i[9]) begin
      phase_10 <= first_8 && (!state_7.started || gap_9 > constants_i.gap);
      long_gap_10 <= !state_7.started || gap_9 > iteration_gap_9;
      more_bytes_10 <= state_7.bytes > decayed_bytes_9;
      longer_gap_10 <= gap_9 > decayed_gap_9;
    end
  end

  always_comb begin
    result_10 = state_7;
    result_10.active_flows = active_flows_8;
    result_10.bytes = bytes_9;
    if (event_i.finishes) result_10.quiet_since = time_i;

    if (phase_10) begin
      result_10.started = 1'b1;
      result_10.bytes = '0;
      result_10.phases = phases_8;
      result_10.phase_start = time_i[31:0];
      if (long_gap_10) begin
        result_10.iterations = iterations_8;
        result_10.iteration_start = time_i[31:0];
      end
      if (state_7.started && !state_7.settings.fixed_bytes) begin
        result_10.settings.max_bytes = more_bytes_10 ? state_7.bytes : decayed_bytes_9;
      end
      if (state_7.started && !state_7.settings.fixed_gap) begin
        result_10.settings.max_gap = longer_gap_10 ? gap_9 : decayed_gap_9;
      end
    end

    if (event_i.sets) begin
      result_10.settings.shape = settings_i.shape;
      result_10.settings.fixed_bytes = settings_i.fixed_bytes;
      result_10.settings.fixed_gap = settings_i.fixed_gap;
      if (settings_i.fixed_bytes) result_10.settings.max_bytes = settings_i.max_bytes;
      if (settings_i.fixed_gap) result_10.settings.max_gap = settings_i.max_gap;
    end

    if (event_i.clears) begin
      result_10 = '0;
      result_10.active_flows = state_7.active_flows;
      result_10.quiet_since = state_7.quiet_since;
    end
  end

  always_ff @(posedge clk_i) begin
    if (at_i[5]) same_job_6 <= at_i[12:9] != '0 && job_i == job_7;
    if (at_i[6]) begin
      job_7   <= job_i;
      state_7 <= same_job_6 ? result_10 : stored_6;
    end
    if (at_i[10]) begin
      result_11  <= result_10;
      now_11     <= time_i[31:0];
      job_11     <= job_7;
      changes_11 <= event_i != '0;
    end
    if (at_i[10] && event_i.reads) begin
      shown_o <= '{
          active_flows: sat16(64'(state_7.active_flows)),
          bytes: state_7.bytes,
          max_bytes: state_7.settings.max_bytes,
          max_gap: state_7.settings.max_gap,
          phases: state_7.phases,
          iterations: state_7.iterations,
          iteration_start: state_7.iteration_start
      };
    end
    if (rst_i) begin
      result_11 <= '0;  // which clears the RAM
      shown_o   <= '0;
    end
  end

  assign progress_o = '{
          shape: result_11.settings.shape,
          active_flows: result_11.active_flows,
          bytes: result_11.bytes,
          max_bytes: result_11.settings.max_bytes,
          phase_start: result_11.phase_start,
          now: now_11
      };
endmodule
