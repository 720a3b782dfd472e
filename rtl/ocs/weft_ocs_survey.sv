// Turns backlogs into a matrix, and says whether that is worth solving. It keeps two: the one that
// it writes, and the last that was built, whose entries are the promises.
//
// Timing: of a pair that is named in cycle w, hold_i is taken in w+1, held_i in w+3 and bytes_i in
//   w+7. Its entry is stored, and called_o shows it, by w+12. entry_o answers fed_pair_i a cycle later.
// Contract: a feed reads only while no survey runs.
module weft_ocs_survey #(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    parameter  int unsigned CountBits  = 8,
    localparam int unsigned PairBits   = 2 * weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic [DemandBits-1:0] ticks_i,
    input logic [31:0] patience_i,

    // Taken while free_i is high.
    input logic free_i,
    input logic playing_i,
    input logic [4:0] unit_shift_i,
    input logic [31:0] delta_i,
    input logic [15:0] guard_i,

    input logic visit_i,
    input logic [PairBits-1:0] pair_i,
    input logic hold_i,
    input logic held_i,
    input logic [CountBits-1:0] bytes_i,
    output logic called_o,

    input logic build_i,
    input logic [PairBits-1:0] fed_pair_i,
    output logic [DemandBits-1:0] entry_o
);
  localparam int unsigned NeedBits = weft_pkg::larger(CountBits, DemandBits) + 1;
  localparam int unsigned CostBits = 35;

  // Each is indexed by the cycles since w.
  logic [11:1][PairBits-1:0] pair_q;
  logic [11:1] visit_q;
  logic [10:4] held_q;
  logic [3:2] hold_q;

  // Rounding up is ((bytes - 1) >> shift) + 1, which also holds for no bytes.
  logic signed [NeedBits-1:0] below_q, shifted_q, credit_q, need_q;
  logic [CostBits-1:0] cost_q, need;  // cost_q is the ticks of one reconfiguration
  logic [32:0] timer_q;  // less one, so its top bit says that it has run out
  logic [DemandBits-1:0] promise_q, entry_q;
  logic [4:0] shift_q;
  logic promised_q, built_bank_q, full_q, small_q, calls_q, negative;

  assign negative = need_q[NeedBits-1];
  assign need = CostBits'($unsigned(need_q));

  weft_ram #(
      .Width(DemandBits),
      .Depth(2 ** (1 + PairBits))
  ) u_matrices (
      .clk_i,
      .write_i(visit_q[11]),
      .write_index_i({!built_bank_q, pair_q[11]}),
      .write_data_i(small_q ? '0 : entry_q),
      .read_i(1'b1),
      .read_index_i({built_bank_q, visit_q[6] ? pair_q[6] : fed_pair_i}),
      .read_data_o(entry_o)
  );

  always_ff @(posedge clk_i) begin
    if (free_i) begin
      {promised_q, full_q, shift_q} <= {playing_i, timer_q[32], unit_shift_i};
      cost_q <= CostBits'(delta_i) + CostBits'(guard_i);
    end

    if (rst_i) timer_q <= '1;
    else if (build_i && full_q) timer_q <= 33'(patience_i) - 1'b1;
    else if (!timer_q[32]) timer_q <= timer_q - 33'(ticks_i);

    pair_q <= {pair_q[10:1], pair_i};
    visit_q <= rst_i ? '0 : {visit_q[10:1], visit_i};
    hold_q <= {hold_q[2], hold_i};
    held_q <= {held_q[9:4], held_i && hold_q[3]};

    below_q <= NeedBits'(bytes_i) - 1'b1;
    promise_q <= promised_q ? entry_o : '0;
    shifted_q <= below_q >>> shift_q;
    credit_q <= NeedBits'(1) - NeedBits'(promise_q);
    need_q <= shifted_q + credit_q;
    entry_q <= negative ? '0 : need_q[NeedBits-1:DemandBits] != '0 ? '1 : need_q[DemandBits-1:0];
    calls_q <= !negative && (held_q[10] ? need > cost_q << 2 : need != '0);
    small_q <= !full_q && need <= cost_q >> 2;
    called_o <= !free_i && (called_o || (visit_q[11] && calls_q && !small_q));
    built_bank_q <= !rst_i && built_bank_q != build_i;
  end
endmodule
