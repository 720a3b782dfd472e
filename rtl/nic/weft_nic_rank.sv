// A job's rank: the less of its phase is left, and the longer that has lasted, the higher.
//
// Timing: the stage of each port is beside it.
module weft_nic_rank
  import weft_nic_pkg::*;
(
    input logic           clk_i,
    input stages_t        at_i,
    input logic    [15:0] reference_i,
    input logic    [15:0] patience_i,

    input  progress_t       progress_i,   // 11 to 14
    input  log_t            log_bytes_i,  // 15, as is the next
    input  log_t            log_max_i,
    output logic      [2:0] rank_o        // 21 to 24
);
  logic [40:0] short_12, left_14;
  logic [39:0] beyond_12, distance_13, left_15;
  logic [31:0] lasted_12;
  log_t log_lasted_16, log_size_16, log_left_19;
  logic [16:0] allowed_17;
  logic [17:0] age_18, urgency_19;
  logic [18:0] lead_20;
  logic unused;

  assign unused = ^{at_i, progress_i.active_flows, progress_i.shape, lead_20[9:0], age_18[16]};

  weft_nic_log #(32) u_log_lasted (
      .clk_i,
      .at_i(at_i[12+:4]),
      .value_i(lasted_12),
      .log_o(log_lasted_16)
  );
  weft_nic_log #(40) u_log_left (
      .clk_i,
      .at_i(at_i[15+:4]),
      .value_i(left_15),
      .log_o(log_left_19)
  );

  always_ff @(posedge clk_i) begin
    if (at_i[11]) begin
      short_12  <= 41'(progress_i.max_bytes) - 41'(progress_i.bytes);
      beyond_12 <= progress_i.bytes - progress_i.max_bytes;
      lasted_12 <= progress_i.now - progress_i.phase_start;
    end
    if (at_i[12]) distance_13 <= short_12[40] ? beyond_12 : short_12[39:0];
    if (at_i[13]) left_14 <= 41'(distance_13) + 41'(progress_i.max_bytes[39:4]);
    if (at_i[14]) left_15 <= left_14[40] ? '1 : left_14[39:0];
    if (at_i[15]) log_size_16 <= log_bytes_i > log_max_i ? log_bytes_i : log_max_i;
    if (at_i[16]) allowed_17 <= 17'(log_size_16) + 17'(patience_i);
    if (at_i[17]) age_18 <= (18'(log_lasted_16) | 18'h8000) - 18'(allowed_17);
    if (at_i[18]) urgency_19 <= 18'(reference_i) + (age_18[17] ? '0 : 18'({age_18[15:0], 1'b0}));
    if (at_i[19]) lead_20 <= 19'(urgency_19) - 19'(log_left_19);
    if (at_i[20]) rank_o <= lead_20[18] ? '0 : lead_20[17:13] != '0 ? '1 : lead_20[12:10];
  end
endmodule
