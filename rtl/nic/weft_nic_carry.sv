// Carries a value along with its event, in one register for every four stages or in a small RAM.
//
// Timing: data_i is taken at stage From. data_o is valid at stage To, and at all four stages of
//   that group, where the groups start at From + 1.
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

  if (Steps < 5 || Width < 8) begin : g_registers
    data_t data_q[Steps];

    always_ff @(posedge clk_i) begin
      if (at_i[From]) data_q[0] <= data_i;
    end
    for (genvar step = 1; step < Steps; step++) begin : g_step
      always_ff @(posedge clk_i) begin
        if (at_i[From+Spacing*step]) data_q[step] <= data_q[step-1];
      end
    end
    assign data_o = data_q[Steps-1];
  end else begin : g_ram
    logic [$clog2(Steps)-1:0] write_q, read_q;
    data_t oldest;

    weft_lutram #(
        .Width(Width),
        .Depth(Steps)
    ) u_ram (
        .clk_i,
        .write_i      (at_i[From]),
        .write_index_i(write_q),
        .write_data_i (data_i),
        .read_index_i (read_q),
        .read_data_o  (oldest)
    );

    always_ff @(posedge clk_i) begin
      if (at_i[From]) write_q <= write_q + 1'b1;
      if (at_i[Last]) begin
        read_q <= read_q + 1'b1;
        data_o <= oldest;
      end
      if (rst_i) begin
        write_q <= '0;
        read_q  <= '0;
      end
    end
  end
endmodule
