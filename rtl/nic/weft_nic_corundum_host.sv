// The host's two words for each queue, on AXI4-Lite: all the control words, and then all the rates.
//
// Timing: one access at a time, and a write is answered when it has had its effect.
module weft_nic_corundum_host
  import weft_nic_corundum_pkg::*;
#(
    parameter int unsigned QueueBits   = 2,
    parameter int unsigned AddressBits = 5
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                   awvalid_i,
    input  logic [AddressBits-1:2] awaddr_i,
    input  logic                   wvalid_i,
    input  logic [           31:0] wdata_i,
    input  logic [            3:0] wstrb_i,
    output logic                   write_ready_o,  // for the address and the data
    output logic                   bvalid_o,
    input  logic                   bready_i,
    output logic                   refused_o,
    input  logic                   arvalid_i,
    output logic                   arready_o,
    input  logic [AddressBits-1:2] araddr_i,
    output logic                   rvalid_o,
    input  logic                   rready_i,
    output logic [           31:0] rdata_o,

    output logic    [QueueBits-1:0] queue_o,
    output access_t                 access_o,
    output logic                    pace_start_o,
    input  logic                    pace_done_i,
    output logic                    access_valid_o,
    input  logic                    access_ready_i,
    input  logic                    shown_valid_i,
    input  shown_t                  shown_i
);
  typedef enum logic [2:0] {
    Idle,
    Taking,
    Pacing,
    Offering,
    Waiting,
    Answering
  } state_e;

  state_e state_q;
  logic writes, writes_q, is_rate, is_rate_q, mapped, mapped_q, whole_rate;
  logic [AddressBits-1:2] address;

  assign writes         = awvalid_i && wvalid_i;
  assign address        = writes ? awaddr_i : araddr_i;
  assign is_rate        = address[QueueBits+2];
  assign mapped         = address >> (QueueBits + 1) == '0;
  assign whole_rate     = &wstrb_i && wdata_i >> $bits(mbps_t) == '0;

  assign write_ready_o  = state_q == Taking && writes_q;
  assign arready_o      = state_q == Taking && !writes_q;
  assign pace_start_o   = state_q == Taking && access_o.sets_rate && access_o.rate != '0;
  assign access_valid_o = state_q == Offering;
  assign bvalid_o       = state_q == Answering && writes_q;
  assign rvalid_o       = state_q == Answering && !writes_q;

  always_ff @(posedge clk_i) begin
    if (state_q == Idle) begin
      {writes_q, is_rate_q, mapped_q} <= {writes, is_rate, mapped};
      queue_o <= address[2+:QueueBits];
      refused_o <= writes && (!mapped || (is_rate && !whole_rate));
      access_o <= '{
          sets_enabled: writes && mapped && !is_rate && wstrb_i[0],
          enabled: wdata_i[0],
          sets_rate: writes && mapped && is_rate && whole_rate,
          rate: mbps_t'(wdata_i)
      };
    end
    if (shown_valid_i) begin
      if (!mapped_q) rdata_o <= '0;
      else if (is_rate_q) rdata_o <= 32'(shown_i.rate);
      else rdata_o <= {8'(shown_i.scheduled), 8'(shown_i.active), 16'(shown_i.enabled)};
    end

    case (state_q)
      Idle: if (writes || arvalid_i) state_q <= Taking;
      // The flow must be open before the queue rings for it.
      Taking: state_q <= pace_start_o ? Pacing : Offering;
      Pacing: if (pace_done_i) state_q <= Offering;
      Offering: if (access_ready_i) state_q <= Waiting;
      Waiting: if (shown_valid_i) state_q <= Answering;
      default: if (writes_q ? bready_i : rready_i) state_q <= Idle;
    endcase
    if (rst_i) begin
      state_q <= Idle;
      {refused_o, rdata_o} <= '0;
    end
  end
endmodule
