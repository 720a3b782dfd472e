// DCTCP's alpha: a moving average of the share of bytes that were marked in each window of data.
//
// Timing: the stage of each port is beside it.
module weft_nic_dctcp
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic           clk_i,
    input logic           rst_i,
    input stages_t        at_i,
    input logic    [15:0] gain_i,

    input  logic   [FlowBits-1:0] read_index_i,  // 23
    input  logic   [FlowBits-1:0] index_i,       // 25 to 28, as are the next five
    input  logic                  mine_i,
    input  logic                  opens_i,
    input  logic                  ack_i,
    input  logic                  ecn_i,
    input  logic   [        31:0] bytes_i,
    input  logic   [        31:0] flight_i,      // 27: after the event
    output share_t                before_o,      // 25 to 28
    output share_t                after_o        // 60
);
  typedef struct packed {
    logic [31:0] total;
    logic [31:0] marked;
    logic [31:0] left;
  } counts_t;

  typedef struct packed {
    share_t  alpha;
    counts_t counts;
  } state_t;

  typedef struct packed {
    counts_t counts;
    logic [FlowBits-1:0] index;
    logic mine;
  } update_t;

  share_t alpha_40;
  counts_t counts_25, counts_28, counts_40;
  logic [FlowBits-1:0] index_40;
  logic mine_40;

  weft_nic_table #(state_t, FlowBits) u_states (
      .clk_i,
      .write_i      (at_i[40] && mine_40),
      .write_index_i(index_40),
      .write_data_i ({alpha_40, counts_40}),
      .read_i       (at_i[23]),
      .read_index_i,
      .read_data_o  ({before_o, counts_25})
  );

  logic [32:0] total_26, marked_26, left_26, loss_28;
  logic [31:0] total_27, marked_27, left_27;
  logic ends_27, ends_28, counts_marks_28, counts_marks_35;
  log_t log_total_31, log_marked_31;
  exponent_t exponent_32;
  share_t ratio_35, ratio_36, gain_39, loss_29, alpha_29, base_30, base_39;

  weft_nic_log #(32) u_log_total (
      .clk_i,
      .at_i(at_i[27+:4]),
      .value_i(total_27),
      .log_o(log_total_31)
  );
  weft_nic_log #(32) u_log_marked (
      .clk_i,
      .at_i(at_i[27+:4]),
      .value_i(marked_27),
      .log_o(log_marked_31)
  );
  weft_nic_exp #(17) u_ratio (
      .clk_i,
      .at_i(at_i[32+:3]),
      .exponent_i(exponent_32),
      .power_o(ratio_35)
  );
  weft_nic_multiplier #(17, 16) u_loss (
      .clk_i,
      .at_i(at_i[25+:3]),
      .a_i(before_o),
      .b_i(gain_i),
      .product_o(loss_28)
  );
  weft_nic_multiplier #(17, 16, 16) u_gain (
      .clk_i,
      .at_i(at_i[36+:3]),
      .a_i(ratio_36),
      .b_i(gain_i),
      .product_o(gain_39)
  );
  weft_nic_carry #(logic, 28, 35) u_counts_marks (
      .*,
      .data_i(counts_marks_28),
      .data_o(counts_marks_35)
  );
  weft_nic_carry #(logic [16:0], 30, 39) u_base (
      .*,
      .data_i(base_30),
      .data_o(base_39)
  );
  weft_nic_carry #(update_t, 28, 40) u_counts (
      .*,
      .data_i({counts_28, index_i, mine_i}),
      .data_o({counts_40, index_40, mine_40})
  );
  weft_nic_carry #(logic [16:0], 40, 60) u_after (
      .*,
      .data_i(alpha_40),
      .data_o(after_o)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[25]) begin
      total_26  <= 33'(counts_25.total) + (ack_i ? 33'(bytes_i) : '0);
      marked_26 <= 33'(counts_25.marked) + (ecn_i ? 33'(bytes_i) : '0);
      left_26   <= 33'(counts_25.left) - 33'(bytes_i);
    end
    if (at_i[26]) begin
      total_27  <= sat32(64'(total_26));
      marked_27 <= sat32(64'(marked_26));
      left_27   <= left_26[32] ? '0 : left_26[31:0];
      ends_27   <= ack_i && (left_26[32] || left_26 == '0);
    end
    if (at_i[27]) begin
      if (opens_i) counts_28 <= '0;
      else if (ends_27) counts_28 <= '{total: '0, marked: '0, left: flight_i};
      else counts_28 <= '{total: total_27, marked: marked_27, left: left_27};
      ends_28 <= ends_27;
      counts_marks_28 <= ends_27 && marked_27 != '0;
    end
    if (at_i[28]) begin
      // The loss is rounded up, so that alpha reaches 0.
      loss_29  <= ends_28 ? loss_28[32:16] + 17'(loss_28[15:0] != '0) : '0;
      alpha_29 <= opens_i ? Whole : before_o;
    end
    if (at_i[29]) base_30 <= alpha_29 - loss_29;
    if (at_i[31]) exponent_32 <= log_ratio(log_marked_31, log_total_31, 16);
    if (at_i[35]) ratio_36 <= counts_marks_35 ? at_most_whole(32'(ratio_35)) : '0;
    if (at_i[39]) alpha_40 <= base_39 + gain_39;
  end
endmodule
