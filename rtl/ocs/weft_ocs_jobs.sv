// Chooses the controller's next job, and names the pairs that a clear, a peek or a survey visits.
module weft_ocs_jobs
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic automatic_i,
    input logic [IndexBits-1:0] last_port_i,
    input status_t status_i,

    input  job_t job_i,
    output logic busy_o,
    output logic bad_command_o,
    output logic store_o,

    output logic free_o,  // no job runs, so the next one's settings are taken
    output logic [IndexBits-1:0] last_port_o,

    // One pair in each cycle, column by column.
    output logic clear_o,
    output logic wipe_o,  // the clear after reset also takes the backlogs
    output logic peek_o,
    output logic survey_o,
    output logic [IndexBits-1:0] source_o,
    output logic [IndexBits-1:0] destination_o,
    output logic peeked_o,  // in a peek's last cycle
    input logic called_i,

    output logic feed_o,  // as it begins
    output logic build_o,  // as that of a built matrix does
    output logic built_o,
    output logic muted_o,
    input logic row_taken_i,
    input logic last_row_i
);
  // From the last pair of a peek or a survey to its last cycle.
  localparam int unsigned Drain = 13;

  typedef enum logic [2:0] {
    None,
    Clear,
    Peek,
    Survey,
    Feed
  } running_e;

  running_e running_q;
  logic [IndexBits-1:0] peek_source_q, peek_destination_q, built_port_q;
  logic [Drain:1] draining_q;
  logic [2:0] asks;
  logic clear_asked_q, load_asked_q, peek_asked_q, any_asked, pair_exists, accepts;
  logic visiting_q, column_ends, last_pair, loads, due, promises_q, load_muted_q, muted_q;

  assign asks = {job_i.clear, job_i.load, job_i.peek};
  assign any_asked = clear_asked_q || load_asked_q || peek_asked_q;
  assign busy_o = any_asked || running_q inside {Clear, Peek} || (running_q == Feed && !built_o);
  assign pair_exists = 32'(job_i.source) < Ports && 32'(job_i.destination) < Ports;
  assign accepts = !busy_o && (asks inside {3'b100, 3'b010} || (asks == 3'b001 && pair_exists));
  assign store_o = job_i.store && !busy_o && pair_exists;
  assign bad_command_o = (asks != '0 && !accepts) || (job_i.store && !store_o);

  assign free_o = running_q == None;
  assign loads = free_o && load_asked_q && !status_i.solving;
  assign due = automatic_i && !status_i.solving && !status_i.waiting && !status_i.asked
      && (!status_i.playing || (promises_q && built_port_q == last_port_i));
  assign build_o = running_q == Survey && draining_q[Drain] && called_i && automatic_i;
  assign feed_o = loads || build_o;
  assign muted_o = muted_q || status_i.aborts;

  assign clear_o = running_q == Clear;
  assign peek_o = running_q == Peek && visiting_q;
  assign survey_o = running_q == Survey && visiting_q;
  assign peeked_o = running_q == Peek && draining_q[Drain];
  assign column_ends = source_o == last_port_o;
  assign last_pair = visiting_q && (running_q == Peek || (column_ends && destination_o == last_port_o));

  always_ff @(posedge clk_i) begin
    if (!busy_o)
      {peek_source_q, peek_destination_q} <= {
        IndexBits'(job_i.source), IndexBits'(job_i.destination)
      };
    if (build_o) built_port_q <= last_port_o;
    if (status_i.begins) promises_q <= row_taken_i && built_o;
    if (feed_o) built_o <= build_o;
    load_muted_q <= load_asked_q && (load_muted_q || status_i.aborts);
    muted_q <= running_q == Feed ? muted_o : free_o && (load_muted_q || status_i.aborts);
    draining_q <= {draining_q[Drain-1:1], last_pair && !clear_o};

    if (free_o) begin
      last_port_o <= clear_asked_q ? IndexBits'(Ports - 1) : last_port_i;
      {source_o, destination_o} <= peek_asked_q ? {peek_source_q, peek_destination_q} : '0;
      visiting_q <= any_asked ? !load_asked_q : due;
      {clear_asked_q, peek_asked_q} <= '0;
      if (loads) load_asked_q <= 1'b0;
      running_q <= clear_asked_q ? Clear : peek_asked_q ? Peek : loads ? Feed : due ? Survey : None;
    end else if (last_pair) begin
      {visiting_q, wipe_o} <= '0;
      if (clear_o) running_q <= None;
    end else if (visiting_q) begin
      source_o <= column_ends ? '0 : source_o + 1'b1;
      if (column_ends) destination_o <= destination_o + 1'b1;
    end else if (draining_q[Drain] || (row_taken_i && last_row_i)) begin
      running_q <= build_o ? Feed : None;
    end
    if (accepts) {clear_asked_q, load_asked_q, peek_asked_q} <= asks;

    if (rst_i) begin
      running_q <= Clear;
      last_port_o <= IndexBits'(Ports - 1);
      {visiting_q, wipe_o} <= '1;
      {source_o, destination_o, draining_q, promises_q, built_o} <= '0;
      {clear_asked_q, load_asked_q, peek_asked_q} <= '0;
    end
  end
endmodule
