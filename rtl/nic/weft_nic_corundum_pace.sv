// Gives a queue's flow in the rate limiter its rate: it divides, and then writes the registers.
//
// Contract: rate_i is not 0. It and queue_i stay the same from start_i until done_o.
module weft_nic_corundum_pace
  import weft_nic_corundum_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         start_i,
    input  logic  [15:0] queue_i,
    input  mbps_t        rate_i,
    output logic         done_o,

    // AXI4-Lite manager, which takes every response at once.
    output logic        awvalid_o,
    input  logic        awready_i,
    output logic [ 8:0] awaddr_o,
    output logic        wvalid_o,
    input  logic        wready_i,
    output logic [31:0] wdata_o,
    input  logic        bvalid_i,
    output logic        arvalid_o,
    input  logic        arready_i,
    output logic [ 8:0] araddr_o,
    input  logic        rvalid_i,
    input  logic        busy_i      // bit 0 of the data read
);
  // The pace at 1 Mb/s, in 2^-22 ns a byte.
  localparam logic [35:0] SlowestPace = 36'd8000 << 22;
  // How far a flow may fall behind and still catch up, in ns: as far as a bucket reaches.
  localparam logic [31:0] Credit = 8000;

  // From docs/reference/nic-registers.md.
  localparam logic [8:0] Status = 9'h020, Command = 9'h024, FlowPacket = 9'h034;
  localparam logic [8:0] FlowPaceLow = 9'h038, FlowPaceHigh = 9'h03c, Pacer = 9'h080;
  localparam logic [15:0] OpenFlow = 16'h8000, LimitFlow = 16'h8001, Apply = 16'h8007;

  // Only the first rate after reset takes the first three steps. `open_flow` is refused for a flow
  // that is open, and then `limit_flow` has the effect.
  localparam logic [2:0] FirstOfFlow = 3, Last = 6;

  typedef enum logic [2:0] {
    Idle,
    Dividing,
    Choosing,
    Writing,
    Polling
  } state_e;

  state_e state_q;
  logic [2:0] step_q;
  logic [5:0] bits_left_q;
  logic [35:0] pace_q;  // the dividend leaves at the top as the quotient enters
  mbps_t remainder_q;
  logic [$bits(mbps_t):0] shifted;
  logic fits;

  assign shifted  = {remainder_q, pace_q[35]};
  assign fits     = shifted >= {1'b0, rate_i};
  assign araddr_o = Status;

  always_ff @(posedge clk_i) begin
    if (state_q == Idle) begin
      pace_q      <= SlowestPace;
      remainder_q <= '0;
      bits_left_q <= 6'd36;
    end else if (state_q == Dividing) begin
      pace_q      <= {pace_q[34:0], fits};
      remainder_q <= fits ? mbps_t'(shifted) - rate_i : mbps_t'(shifted);
      bits_left_q <= bits_left_q - 1'b1;
    end

    if (state_q == Choosing) begin
      case (step_q)
        3'd0: {awaddr_o, wdata_o} <= {Pacer, Credit};
        3'd1: {awaddr_o, wdata_o} <= {Command, Apply, 16'b0};
        3'd2: {awaddr_o, wdata_o} <= {FlowPacket, 32'd1 << QuantumBits};
        3'd3: {awaddr_o, wdata_o} <= {FlowPaceLow, pace_q[31:0]};
        3'd4: {awaddr_o, wdata_o} <= {FlowPaceHigh, 32'(pace_q[35:32])};
        3'd5: {awaddr_o, wdata_o} <= {Command, OpenFlow, queue_i};
        default: {awaddr_o, wdata_o} <= {Command, LimitFlow, queue_i};
      endcase
    end

    done_o <= 1'b0;
    if (awready_i) awvalid_o <= 1'b0;
    if (wready_i) wvalid_o <= 1'b0;
    if (arready_i) arvalid_o <= 1'b0;
    case (state_q)
      Idle: if (start_i) state_q <= Dividing;
      Dividing: if (bits_left_q == 6'd1) state_q <= Choosing;
      Choosing: begin
        state_q   <= Writing;
        awvalid_o <= 1'b1;
        wvalid_o  <= 1'b1;
      end
      Writing:
      if (bvalid_i) begin
        state_q   <= Polling;
        arvalid_o <= 1'b1;
      end
      default:
      if (rvalid_i && busy_i) begin
        arvalid_o <= 1'b1;
      end else if (rvalid_i) begin
        done_o  <= step_q == Last;
        state_q <= step_q == Last ? Idle : Choosing;
        step_q  <= step_q == Last ? FirstOfFlow : step_q + 1'b1;
      end
    endcase

    if (rst_i) begin
      state_q <= Idle;
      step_q <= '0;
      {done_o, awvalid_o, wvalid_o, arvalid_o} <= '0;
    end
  end
endmodule
