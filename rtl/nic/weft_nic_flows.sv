// The flow table: each flow's settings and byte counts, and whether an event has any effect.
//
// Timing: arrival_i is valid at stages 1 to 4, sum_i and job_o at 4 to 7, and the other outputs from stage 7
//   until the next event's. A command's operation and settings hold while it runs.
module weft_nic_flows
  import weft_nic_pkg::*;
#(
    parameter  int unsigned Flows     = 4,
    parameter  int unsigned Jobs      = 2,
    parameter  int unsigned Protocols = 127,
    localparam int unsigned FlowBits  = weft_pkg::index_bits(Flows),
    localparam int unsigned JobBits   = weft_pkg::index_bits(Jobs)
) (
    input logic                   clk_i,
    input logic                   rst_i,
    input stages_t                at_i,
    input logic                   clearing_i,
    input logic    [FlowBits-1:0] clear_index_i,
    input time_t                  past_i,

    input arrival_t             arrival_i,
    input sum_t                 sum_i,
    input logic           [3:0] operation_i,
    input flow_settings_t       settings_i,

    // The scheduler's writes to each flow's count of bytes sent.
    input logic                  sent_write_i,
    input logic   [FlowBits-1:0] sent_flow_i,
    input count_t                sent_i,

    output logic       [ JobBits-1:0] job_o,
    output job_event_t                job_event_o,
    output logic       [        37:0] job_time_o,
    output logic       [FlowBits-1:0] index_o,
    output event_t                    event_o,
    output flow_t                     flow_o,
    output counted_t                  counted_o,
    output logic                      refused_o,      // the last command was
    output logic       [        31:0] shown_flight_o
);
  typedef struct packed {
    logic           open;
    flow_settings_t settings;
    count_t         rung;
    count_t         done;
    time_t          last;
  } state_t;

  state_t state_3, state_7, written;
  count_t   sent_3;
  arrival_t arrival_3;
  logic flow_exists_3, job_exists_3, settings_legal_3, unused_stages;

  assign unused_stages = ^{at_i, arrival_3.turn.seat, sum_i.count};

  always_comb begin
    written = state_7;
    written.settings.job = id_t'(state_7.settings.job[JobBits-1:0]);
  end

  weft_nic_table #(state_t, FlowBits) u_states (
      .clk_i,
      .write_i      (clearing_i || (at_i[7] && flow_o.sends)),
      .write_index_i(clearing_i ? clear_index_i : index_o),
      .write_data_i (written),
      .read_i       (at_i[1]),
      .read_index_i (arrival_i.turn.index[FlowBits-1:0]),
      .read_data_o  (state_3)
  );

  weft_nic_table #(count_t, FlowBits, 1'b1) u_sent (
      .clk_i,
      .write_i      (sent_write_i),
      .write_index_i(sent_flow_i),
      .write_data_i (sent_i),
      .read_i       (at_i[1]),
      .read_index_i (arrival_i.turn.index[FlowBits-1:0]),
      .read_data_o  (sent_3)
  );

  // Stages 3 to 6 all see state_3, sent_3 and arrival_3.

  function automatic logic commands(operation_e operation);
    return arrival_3.command && operation_i == operation;
  endfunction

  logic open_4, fixed_4, opens_4, limits_4, closes_4, reads_4, job_command_4, feedback_4;
  logic doorbell_4, reports;
  count_t flight_4, backlog_4, unfinished_4;
  time_t now_5, elapsed_5;
  logic active_5, overflows_5, within_flight_5, rings_6, wakes_6;
  count_t rung_6, bytes_6;
  logic [31:0] elapsed_6;
  logic fixed, effective, ack;

  assign fixed = state_3.settings.protocol == Fixed;
  assign effective = rings_6 || feedback_4 || opens_4 || limits_4 || closes_4 || reads_4;
  assign ack = feedback_4 && is_ack(arrival_3.turn.kind);
  assign reports = !arrival_3.command && arrival_3.turn.kind != Doorbell;

  always_ff @(posedge clk_i) begin
    if (at_i[2]) begin
      settings_legal_3 <= 32'(settings_i.job) < Jobs && 1'(Protocols >> settings_i.protocol) &&
        settings_i.packet >= 64 && settings_i.packet <= 9216;
      arrival_3 <= arrival_i;
      flow_exists_3 <= 32'(arrival_i.turn.index) < Flows;
      job_exists_3 <= 32'(arrival_i.turn.index) < Jobs;
    end
    if (at_i[3]) begin
      open_4 <= flow_exists_3 && state_3.open;
      fixed_4 <= fixed;
      doorbell_4 <= !arrival_3.command && arrival_3.turn.kind == Doorbell;
      feedback_4 <= flow_exists_3 && state_3.open && reports;
      opens_4 <= flow_exists_3 && !state_3.open && commands(OpenFlow) && settings_legal_3;
      limits_4 <= flow_exists_3 && state_3.open && commands(LimitFlow);
      closes_4 <= flow_exists_3 && state_3.open && commands(CloseFlow);
      reads_4 <= flow_exists_3 && state_3.open && commands(ReadFlow);
      job_command_4 <= job_exists_3 && arrival_3.command && operation_i inside {[SetJob : ReadJob]};
      flight_4 <= fixed ? '0 : sent_3 - state_3.done;
      backlog_4 <= state_3.rung - sent_3;
      unfinished_4 <= state_3.rung - state_3.done;
      if (commands(OpenFlow)) job_o <= settings_i.job[JobBits-1:0];
      else if (arrival_3.command && operation_i >= SetJob)
        job_o <= arrival_3.turn.index[JobBits-1:0];
      else job_o <= flow_exists_3 ? state_3.settings.job[JobBits-1:0] : '0;
    end
    if (at_i[4]) begin
      now_5 <= past_i;
      elapsed_5 <= past_i - state_3.last;
      active_5 <= open_4 && !fixed_4 && unfinished_4 != '0;
      overflows_5 <= sum_i.bytes[35] || 1'(((fixed_4 ? backlog_4 : unfinished_4) + sum_i.bytes) >> 35);
      within_flight_5 <= sum_i.bytes < flight_4;
    end
    if (at_i[5]) begin
      rings_6 <= open_4 && doorbell_4 && !overflows_5;
      wakes_6 <= open_4 && doorbell_4 && !overflows_5 && !fixed_4 && !active_5 && sum_i.bytes != '0;
      rung_6 <= doorbell_4 ? sum_i.bytes : '0;
      if (!feedback_4 || arrival_3.turn.kind == Cnp) bytes_6 <= '0;
      else bytes_6 <= within_flight_5 ? sum_i.bytes : flight_4;
      elapsed_6 <= sat32(64'(elapsed_5));
    end
  end

  count_t backlog_7;

  always_ff @(posedge clk_i) begin
    if (at_i[6]) begin
      state_7      <= state_3;
      state_7.open <= !closes_4;
      state_7.rung <= opens_4 ? sent_3 : state_3.rung + rung_6;
      state_7.done <= opens_4 || fixed_4 ? sent_3 : state_3.done + bytes_6;
      if (opens_4 || feedback_4 || wakes_6) state_7.last <= now_5;
      if (opens_4) state_7.settings <= settings_i;
      if (limits_4) begin
        state_7.settings.rank  <= settings_i.rank;
        state_7.settings.pace  <= settings_i.pace;
        state_7.settings.burst <= settings_i.burst;
      end
      backlog_7 <= opens_4 ? '0 : backlog_4 + rung_6;
      index_o <= arrival_3.turn.index[FlowBits-1:0];

      job_time_o <= now_5[47:10];
      job_event_o <= '{
          wakes: wakes_6,
          finishes: active_5 && (closes_4 || bytes_6 == unfinished_4),
          sets: job_command_4 && operation_i == SetJob,
          clears: job_command_4 && operation_i == ClearJob,
          reads: job_command_4 && operation_i == ReadJob,
          acked: ack ? sat32(64'(bytes_6)) : '0
      };

      event_o <= '{
          protocol: NoProtocol,
          opens: opens_4,
          wakes: wakes_6,
          ack: ack,
          cnp: feedback_4 && arrival_3.turn.kind == Cnp,
          loss: feedback_4 && arrival_3.turn.kind == Loss,
          timeout: feedback_4 && arrival_3.turn.kind == Timeout,
          ecn: feedback_4 && arrival_3.turn.kind == MarkedAck,
          bytes: sat32(64'(bytes_6)),
          flight: sat32(64'(flight_4)),
          elapsed: elapsed_6,
          delay: sum_i.delay,
          packet: opens_4 ? settings_i.packet : state_3.settings.packet
      };
      if (opens_4) event_o.protocol <= settings_i.protocol;
      else if (effective) event_o.protocol <= state_3.settings.protocol;
    end
    if (rst_i) state_7 <= '0;  // which clears the RAM
  end

  logic sends_7, pushes_7, reads_7, rings_7, refused_doorbell_7, ignored_feedback_7;

  always_ff @(posedge clk_i) begin
    if (at_i[6]) begin
      sends_7            <= effective && !reads_4;
      pushes_7           <= doorbell_4 && rung_6 == '0;
      reads_7            <= reads_4;
      rings_7            <= rings_6;
      refused_doorbell_7 <= doorbell_4 && !rings_6;
      ignored_feedback_7 <= reports && !open_4;
    end
    if (at_i[6] && arrival_3.command) begin
      refused_o <= !(effective || job_command_4 || operation_i inside {[Apply : CaptureAndClear]});
    end
    if (at_i[7] && reads_7) shown_flight_o <= event_o.flight;
    if (rst_i) begin
      refused_o      <= 1'b0;
      shown_flight_o <= '0;
    end
  end

  assign flow_o = '{
          sends: sends_7,
          reads: reads_7,
          open: state_7.open,
          protocol: state_7.settings.protocol,
          rank: state_7.settings.rank,
          packet: state_7.settings.packet,
          overhead: state_7.settings.overhead,
          pace: state_7.settings.pace,
          burst: state_7.settings.burst,
          rung: state_7.rung,
          done: state_7.done,
          pushes: pushes_7,
          flight: event_o.flight,
          backlog: sat32(64'(backlog_7))
      };

  assign counted_o = '{
          doorbell: rings_7,
          refused_doorbell: refused_doorbell_7,
          ack: event_o.ack,
          marked_ack: event_o.ecn,
          cnp: event_o.cnp,
          loss: event_o.loss,
          timeout: event_o.timeout,
          ignored_feedback: ignored_feedback_7
      };
endmodule
