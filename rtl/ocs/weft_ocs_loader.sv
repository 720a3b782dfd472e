// Takes a matrix a row at a time, checks it, and finds its degree by counting down from its size.
// A replay passes as a matrix of no rows, which needs no solve.
//
// Timing: a row is announced on load_o in the cycle of its transfer, and its entries follow in the
//   next. Each touch_i ends a round, which no_rounds_left_o shows two cycles later.
module weft_ocs_loader #(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned CountBits  = $clog2(Ports + 1)
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic finish_i,   // the closing beat's transfer
    output logic clear_o,    // the cycle after that, or after reset
    output logic begin_o,    // a first row's transfer, or a replay's
    output logic solving_o,
    output logic done_o,

    input  logic ask_i,
    input  logic abort_i,
    output logic asked_o,
    output logic replaying_o,

    input  logic                   valid_i,
    output logic                   ready_o,
    input  logic                   last_i,
    input  logic [Ports-1:0][31:0] row_i,

    output logic                  load_o,
    output logic [ IndexBits-1:0] load_row_o,
    output logic [DemandBits-1:0] weights_o  [Ports],
    output logic [     Ports-1:0] nonzero_o,
    output logic [     Ports-1:0] active_o,
    output logic [ IndexBits-1:0] last_port_o,
    output logic                  empty_o,
    output logic                  overflow_o,
    output logic                  bad_shape_o,
    input  logic                  refused_i,

    input  logic             touch_i,
    input  logic [Ports-1:0] touched_rows_i,
    input  logic [Ports-1:0] touched_columns_i,
    output logic [Ports-1:0] critical_rows_o,
    output logic [Ports-1:0] critical_columns_o,
    output logic             no_rounds_left_o
);
  logic [IndexBits-1:0] counted_row_q;
  logic [CountBits-1:0] degree_q;
  logic [Ports-1:0] too_wide_q, used_columns_q, beyond_q;
  logic [6:1] since_last_q;
  logic at_end, counting_q, too_many_q, sweeping_q, watching_q, any_critical;
  logic wide_row_q, replays, closes, closed_d, closed_q;

  assign load_o   = valid_i && ready_o;
  assign at_end   = 32'(load_row_o) == Ports - 1;
  assign done_o   = watching_q && (any_critical || refused_i || replaying_o);
  assign replays  = asked_o && !solving_o && !load_o && !abort_i;
  assign begin_o  = replays || (load_o && !solving_o);
  assign closes   = replays || (load_o && last_i);
  assign closed_d = closes || (closed_q && !finish_i);

  for (genvar port = 0; port < Ports; port++) begin : g_port
    always_ff @(posedge clk_i) begin
      weights_o[port]  <= row_i[port][DemandBits-1:0];
      nonzero_o[port]  <= row_i[port] != '0;
      too_wide_q[port] <= row_i[port][31:DemandBits] != '0;
    end
  end

  weft_ocs_lines #(Ports) u_lines (
      .clk_i,
      .clear_i       (clear_o),
      .count_i       (counting_q),
      .row_i         (counted_row_q),
      .nonzero_i     (nonzero_o),
      .touch_i,
      .touched_rows_i,
      .touched_columns_i,
      .degree_i      (degree_q),
      .critical_rows_o,
      .critical_columns_o,
      .any_critical_o(any_critical)
  );

  always_ff @(posedge clk_i) begin
    clear_o       <= rst_i || finish_i;
    counted_row_q <= load_row_o;
    too_many_q    <= at_end && !last_i;
    if (load_o) last_port_o <= load_row_o;
    if (!solving_o) replaying_o <= replays;

    // The count-down has gone two too far by the time that a critical line is seen.
    if (since_last_q[4]) degree_q <= CountBits'(last_port_o) + 1'b1;
    else if (done_o) degree_q <= CountBits'(32'(degree_q) + 2);
    else if (sweeping_q || touch_i) degree_q <= degree_q - 1'b1;
    no_rounds_left_o <= degree_q == '0;
    empty_o          <= used_columns_q == '0;
    beyond_q         <= used_columns_q & ~active_o;
    wide_row_q       <= counting_q && too_wide_q != '0 && !clear_o;
    overflow_o       <= !clear_o && (overflow_o || wide_row_q);

    if (clear_o) begin
      {active_o, used_columns_q, bad_shape_o} <= '0;
    end else if (counting_q) begin
      active_o       <= Ports'({active_o, 1'b1});
      used_columns_q <= used_columns_q | nonzero_o;
      bad_shape_o    <= bad_shape_o || too_many_q;
    end else if (since_last_q[3]) begin
      bad_shape_o <= bad_shape_o || beyond_q != '0;
    end

    if (rst_i) begin
      {solving_o, asked_o, closed_q, counting_q, sweeping_q, watching_q, since_last_q, load_row_o} <= '0;
      ready_o <= 1'b1;
    end else begin
      ready_o      <= !closed_d && !(finish_i && asked_o);
      closed_q     <= closed_d;
      asked_o      <= ask_i || (asked_o && !replays && !abort_i);
      solving_o    <= begin_o || (solving_o && !finish_i);
      counting_q   <= load_o;
      since_last_q <= {since_last_q[5:1], closes};
      sweeping_q   <= since_last_q[4] || (sweeping_q && !done_o);
      watching_q   <= since_last_q[6] || (watching_q && !done_o);
      if (load_o) load_row_o <= last_i || at_end ? '0 : load_row_o + 1'b1;
    end
  end
endmodule
