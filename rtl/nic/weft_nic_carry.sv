// Carries a value along with its event, in one register for every four stages or in a small RAM.
//
// Timing: data_i is taken at stage From. data_o is valid at stage To, and at all four stages of
//   that group, where the groups start at From + 1.
// Contract: at_i has the same events at From as at To. With eight groups or more, the clock may rest
//   between From and the last group.
module weft_nic_carry
  import weft_nic_pkg::*;
#(
    parameter type data_t = logic,
    parameter int unsigned From  = 0,
    parameter int unsigned To    = 4
) (
    input  logic    clk_i,
    input  logic    rst_i,
    input  stages_t at_i,
    input  data_t   data_i,
    output data_t   data_o
);
  localparam int unsigned Width = $bits(data_t);
  localparam int unsigned Steps = (To - From + Spacing - 1) / Spacing;
  localparam int unsigned Last = From + Spacing * (Steps - 1);

  logic unused;
  assign unused = ^{rst_i, at_i};

  if (Steps < 5 || Steps * Width < 8) begin : g_registers
    for (genvar step = 0; step < Steps; step++) begin : g_step
      data_t data_q;
      if (step == 0) begin : g_first
        always_ff @(posedge clk_i) if (at_i[From]) data_q <= data_i;
      end else begin : g_next
        always_ff @(posedge clk_i) if (at_i[From+Spacing*step]) data_q <= g_step[step-1].data_q;
      end
    end
    assign data_o = g_step[Steps-1].data_q;
  end else begin : g_ram
    logic [$clog2(Steps)-1:0] write_q, read_q;
    (* ram_style = "distributed" *) logic [Width-1:0] words[2**$clog2(Steps)];

    always_ff @(posedge clk_i) begin
      if (at_i[Last]) data_o <= words[read_q];
      if (at_i[From]) words[write_q] <= data_i;
      if (rst_i || at_i[Last]) read_q <= rst_i ? '0 : read_q + 1'b1;
      if (rst_i || at_i[From]) write_q <= rst_i ? '0 : write_q + 1'b1;
    end
  end
endmodule
