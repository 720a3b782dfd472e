// The NIC rate limiter: turns doorbells into paced grants, under congestion control with MLCC.
//
// docs/blocks/nic.md describes the ports and parameters, and docs/blocks/nic-timing.md fixes every
// output in every cycle. No output depends on an input of the same cycle. The defaults are the
// `fpga` sizes.
module weft_nic #(
    parameter int unsigned Flows = 1024,  // 2 to 65536
    parameter int unsigned Jobs = 64,  // 1 to Flows
    // From bit 0: the fixed rate, which must be set, Reno, Cubic, DCTCP, DCQCN, Swift, Homa.
    parameter int unsigned Protocols = 127
) (
    input logic clk_i,
    input logic rst_i,  // synchronous
    input logic [31:0] time_i,  // ns

    input  logic        doorbell_valid_i,
    output logic        doorbell_ready_o,
    input  logic [15:0] doorbell_flow_i,
    input  logic [31:0] doorbell_bytes_i,

    input  logic        feedback_valid_i,
    output logic        feedback_ready_o,
    input  logic [15:0] feedback_flow_i,
    input  logic [ 1:0] feedback_kind_i,   // ACK, CNP, loss, timeout
    input  logic [31:0] feedback_bytes_i,
    input  logic        feedback_ecn_i,
    input  logic [27:0] feedback_delay_i,  // ns

    output logic        grant_valid_o,
    input  logic        grant_ready_i,
    output logic [15:0] grant_flow_o,
    output logic [13:0] grant_bytes_o,
    output logic [ 2:0] grant_priority_o,

    // AXI4-Lite subordinate: registers.
    input  logic        csr_awvalid_i,
    output logic        csr_awready_o,
    input  logic [ 8:0] csr_awaddr_i,
    input  logic        csr_wvalid_i,
    output logic        csr_wready_o,
    input  logic [31:0] csr_wdata_i,
    input  logic [ 3:0] csr_wstrb_i,
    output logic        csr_bvalid_o,
    input  logic        csr_bready_i,
    output logic [ 1:0] csr_bresp_o,
    input  logic        csr_arvalid_i,
    output logic        csr_arready_o,
    input  logic [ 8:0] csr_araddr_i,
    output logic        csr_rvalid_o,
    input  logic        csr_rready_i,
    output logic [31:0] csr_rdata_o,
    output logic [ 1:0] csr_rresp_o,

    output logic        idle_o,
    output logic [31:0] wake_time_o
);
  import weft_nic_pkg::*;

  localparam int unsigned FlowBits = weft_pkg::index_bits(Flows);
  localparam int unsigned JobBits = weft_pkg::index_bits(Jobs);

  if (Flows < 2 || Flows > 65536) begin : g_bad_flows
    $error("Flows must be 2 to 65536");
  end
  if (Jobs < 1 || Jobs > Flows) begin : g_bad_jobs
    $error("Jobs must be 1 to Flows");
  end
  if (Protocols > 127 || Protocols % 2 == 0) begin : g_bad_protocols
    $error("Protocols must be an odd mask below 128");
  end

  // After reset, every RAM that needs it is cleared.

  logic clearing, open;
  logic [FlowBits-1:0] clear_index;

  assign clearing = !open;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      open        <= 1'b0;
      clear_index <= '0;
    end else if (clearing) begin
      open        <= 32'(clear_index) == Flows - 1;
      clear_index <= clear_index + 1'b1;
    end
  end

  // The parts that rest in most cycles have clocks of their own. See weft_clock_gate.

  logic port_busy, command_busy, sent_write;
  logic registers_clk, front_clk, window_clk, dcqcn_clk, terms_clk;
  stages_t at;
  logic [60:22] window_at_q, dcqcn_at_q;

  weft_clock_gate u_registers_gate (
      .clk_i,
      .needed_i(rst_i || csr_awvalid_i || csr_wvalid_i || csr_arvalid_i || port_busy || command_busy),
      .clk_o(registers_clk)
  );
  weft_clock_gate u_front_gate (
      .clk_i,
      .needed_i(rst_i || clearing || sent_write || at[27:1] != '0),
      .clk_o(front_clk)
  );
  weft_clock_gate u_window_gate (
      .clk_i,
      .needed_i(rst_i || window_at_q != '0),
      .clk_o(window_clk)
  );
  weft_clock_gate u_dcqcn_gate (
      .clk_i,
      .needed_i(rst_i || dcqcn_at_q != '0),
      .clk_o(dcqcn_clk)
  );
  weft_clock_gate u_terms_gate (
      .clk_i,
      .needed_i(rst_i || at[8] || at[28] || at[80:60] != '0),
      .clk_o(terms_clk)
  );

  // Time.

  time_t now, past;
  levels_t ticks, watched;

  weft_nic_clock u_clock (
      .clk_i,
      .rst_i,
      .time_i,
      .now_o    (now),
      .past_o   (past),
      .ticks_o  (ticks),
      .watched_i(watched),
      .wake_time_o
  );

  // Registers.

  weft_pkg::register_bus_t bus;
  logic [31:0] read_data, shown_flight;
  logic [3:0] unused_address;
  logic command, command_pending, command_starts, refused, capture, clear, cut;
  id_t command_index;
  logic [3:0] operation;
  flow_settings_t flow_settings;
  job_settings_t job_settings;
  constants_t constants;
  shown_flow_t shown_flow;
  shown_job_t shown_job;
  factor_t shown_factor;
  counted_t counted;
  sum_t sum;
  logic [47:0] counts[Counters];

  assign csr_bresp_o = '0;
  assign csr_rresp_o = '0;
  assign unused_address = {csr_awaddr_i[1:0], csr_araddr_i[1:0]};

  weft_axi_lite_port #(
      .AddressBits(9)
  ) u_port (
      .clk_i      (registers_clk),
      .rst_i,
      .open_i     (open),
      .awvalid_i  (csr_awvalid_i),
      .awready_o  (csr_awready_o),
      .awaddr_i   (csr_awaddr_i[8:2]),
      .wvalid_i   (csr_wvalid_i),
      .wready_o   (csr_wready_o),
      .wdata_i    (csr_wdata_i),
      .wstrb_i    (csr_wstrb_i),
      .bvalid_o   (csr_bvalid_o),
      .bready_i   (csr_bready_i),
      .arvalid_i  (csr_arvalid_i),
      .arready_o  (csr_arready_o),
      .araddr_i   (csr_araddr_i[8:2]),
      .rvalid_o   (csr_rvalid_o),
      .rready_i   (csr_rready_i),
      .rdata_o    (csr_rdata_o),
      .bus_o      (bus),
      .read_data_i(read_data),
      .busy_o     (port_busy)
  );

  weft_nic_control #(Flows, Jobs, Protocols) u_control (
      .clk_i(registers_clk),
      .rst_i,
      .bus_i(bus),
      .read_data_o(read_data),
      .command_o(command),
      .index_o(command_index),
      .pending_i(command_pending),
      .starts_i(command_starts),
      .busy_i(command_busy),
      .refused_i(refused),
      .operation_o(operation),
      .flow_settings_o(flow_settings),
      .job_settings_o(job_settings),
      .constants_o(constants),
      .capture_o(capture),
      .clear_o(clear),
      .shown_flow_i(shown_flow),
      .shown_flight_i(shown_flight),
      .shown_job_i(shown_job),
      .shown_factor_i(shown_factor),
      .counts_i(counts)
  );

  weft_nic_counters u_counters (
      .clk_i,
      .rst_i,
      .grant_i(grant_valid_o && grant_ready_i),
      .grant_bytes_i(grant_bytes_o),
      .counted_i(at[7] ? counted : '0),
      .arrivals_i(sum.count),
      .cut_i(cut),
      .capture_i(capture),
      .clear_i(clear),
      .counts_o(counts)
  );

  // Events: from their start to their messages.

  arrival_t arrival;
  logic intake_holding;
  logic [FlowBits-1:0] sent_flow, index_7, index_21;
  logic [JobBits-1:0] job;
  count_t sent;
  job_event_t job_event;
  logic [37:0] job_time;
  event_t event_7, event_25;
  flow_t flow_7;

  weft_nic_intake u_intake (
      .clk_i,
      .rst_i,
      .open_i(open),
      .doorbell_valid_i,
      .doorbell_ready_o,
      .doorbell_flow_i,
      .doorbell_bytes_i,
      .feedback_valid_i,
      .feedback_ready_o,
      .feedback_flow_i,
      .feedback_kind_i,
      .feedback_bytes_i,
      .feedback_ecn_i,
      .feedback_delay_i,
      .command_i(command),
      .command_index_i(command_index),
      .command_pending_o(command_pending),
      .command_starts_o(command_starts),
      .command_busy_o(command_busy),
      .at_o(at),
      .arrival_o(arrival),
      .sum_o(sum),
      .holding_o(intake_holding)
  );

  weft_nic_flows #(Flows, Jobs, Protocols) u_flows (
      .clk_i(front_clk),
      .rst_i,
      .at_i(at),
      .clearing_i(clearing),
      .clear_index_i(clear_index),
      .past_i(past),
      .arrival_i(arrival),
      .sum_i(sum),
      .operation_i(operation),
      .settings_i(flow_settings),
      .sent_write_i(sent_write),
      .sent_flow_i(sent_flow),
      .sent_i(sent),
      .job_o(job),
      .job_event_o(job_event),
      .job_time_o(job_time),
      .index_o(index_7),
      .event_o(event_7),
      .flow_o(flow_7),
      .counted_o(counted),
      .refused_o(refused),
      .shown_flight_o(shown_flight)
  );

  progress_t progress;
  factors_t  factors;
  urgency_t  urgency;

  weft_nic_phases #(JobBits) u_phases (
      .clk_i(front_clk),
      .rst_i,
      .at_i(at),
      .clearing_i(clearing),
      .clear_index_i(clear_index[JobBits-1:0]),
      .constants_i(constants.phase),
      .settings_i(job_settings),
      .job_i(job),
      .event_i(job_event),
      .time_i(job_time),
      .progress_o(progress),
      .shown_o(shown_job)
  );

  weft_nic_factor u_factor (
      .clk_i(front_clk),
      .rst_i,
      .at_i(at),
      .reads_i(job_event.reads),
      .constants_i(constants.mlcc),
      .progress_i(progress),
      .factors_o(factors),
      .urgency_o(urgency),
      .shown_o(shown_factor)
  );

  // From stage 22 to 60 an event passes through its own protocol's stages only.
  localparam logic [7:0] Windowed = 8'(Protocols) & (8'b1 << Reno | 8'b1 << Cubic | 8'b1 << Dctcp | 8'b1 << Swift);

  logic [2:0] protocol_21;
  outcome_t window_outcome, dcqcn_outcome;
  exponent_t log_interval;

  always_ff @(posedge clk_i) begin
    window_at_q <= rst_i ? '0 : {window_at_q[59:22], at[21] && Windowed[protocol_21]};
    dcqcn_at_q  <= rst_i ? '0 : {dcqcn_at_q[59:22], at[21] && protocol_21 == Dcqcn};
  end

  weft_nic_carry #(logic [FlowBits+2:0], 8, 21) u_index (
      .clk_i (front_clk),
      .rst_i,
      .at_i  (at),
      .data_i({index_7, event_7.protocol}),
      .data_o({index_21, protocol_21})
  );
  weft_nic_carry #(event_t, 8, 25) u_event (
      .clk_i (front_clk),
      .rst_i,
      .at_i  (at),
      .data_i(event_7),
      .data_o(event_25)
  );

  if (Windowed != '0) begin : g_window
    weft_nic_window #(FlowBits, Protocols) u_window (
        .clk_i(window_clk),
        .rst_i,
        .at_i(stages_t'({window_at_q, 22'b0})),
        .constants_i(constants.window),
        .least_window_i(constants.mlcc.least_window),
        .cubic_constants_i(constants.cubic),
        .dctcp_gain_i(constants.dctcp_gain),
        .swift_constants_i(constants.swift),
        .index_i(index_21),
        .event_i(event_25),
        .factors_i(factors),
        .outcome_o(window_outcome),
        .log_interval_o(log_interval)
    );
  end else begin : g_no_window
    logic unused;
    assign unused = ^{constants, index_21, event_25, factors, window_clk};
    assign {window_outcome, log_interval} = '0;
  end

  if (Protocols[5'(Dcqcn)]) begin : g_dcqcn
    weft_nic_dcqcn #(FlowBits) u_dcqcn (
        .clk_i(dcqcn_clk),
        .rst_i,
        .at_i(stages_t'({dcqcn_at_q, 22'b0})),
        .constants_i(constants.dcqcn),
        .mlcc_i(constants.mlcc),
        .index_i(index_21),
        .event_i(event_25),
        .factors_i(factors),
        .outcome_o(dcqcn_outcome)
    );
  end else begin : g_no_dcqcn
    logic unused;
    assign unused = ^{constants.dcqcn, dcqcn_clk};
    assign dcqcn_outcome = '0;
  end

  logic backlogged, message;
  logic [FlowBits-1:0] soon, message_flow;
  terms_t terms;
  logic [29:0] burst_time;

  weft_nic_terms #(FlowBits, Protocols) u_terms (
      .clk_i(terms_clk),
      .rst_i,
      .at_i(at),
      .constants_i(constants.terms),
      .line_rate_i(constants.dcqcn.maximum),
      .index_i(index_7),
      .flow_i(flow_7),
      .urgency_i(urgency),
      .outcome_i(window_at_q[60] ? window_outcome : dcqcn_at_q[60] ? dcqcn_outcome : '0),
      .log_interval_i(log_interval),
      .backlogged_o(backlogged),
      .soon_o(soon),
      .message_o(message),
      .index_o(message_flow),
      .terms_o(terms),
      .burst_time_o(burst_time),
      .cut_o(cut),
      .shown_o(shown_flow)
  );

  // Grants.

  logic [FlowBits-1:0] grant_flow;
  logic expired, scheduler_working;

  assign grant_flow_o = 16'(grant_flow);

  weft_nic_scheduler #(FlowBits) u_scheduler (
      .clk_i,
      .rst_i,
      .clearing_i(clearing),
      .clear_index_i(clear_index),
      .now_i(now),
      .past_i(past),
      .ticks_i(ticks),
      .backlogged_i(backlogged),
      .soon_i(soon),
      .message_i(message),
      .message_flow_i(message_flow),
      .terms_i(terms),
      .burst_time_i(burst_time),
      .grant_valid_o,
      .grant_ready_i,
      .grant_flow_o(grant_flow),
      .grant_bytes_o,
      .grant_rank_o(grant_priority_o),
      .sent_write_o(sent_write),
      .sent_flow_o(sent_flow),
      .sent_o(sent),
      .watched_o(watched),
      .expired_o(expired),
      .working_o(scheduler_working)
  );

  weft_idle_timer #(
      .Parts(4)
  ) u_idle (
      .clk_i,
      .rst_i,
      .offered_i(doorbell_valid_i || feedback_valid_i || csr_awvalid_i || csr_wvalid_i ||
                 csr_arvalid_i || (grant_valid_o && grant_ready_i) || expired),
      .holding_i({clearing, port_busy, intake_holding, scheduler_working}),
      .idle_o
  );
endmodule
