// Holds a write while its beats go into the buffer, and passes it on with the last. The burst's
// length says which that is; a wlast anywhere else makes the burst illegal.
//
// Timing: one beat a cycle, with no gap between bursts. valid_o is high only while ready_i is.
module weft_mmu_axi_collector
  import weft_mmu_axi_pkg::*;
#(
    parameter  int unsigned DataBits = 64,
    parameter  int unsigned IdBits   = 4,
    parameter  int unsigned NodeBits = 9,
    localparam int unsigned Lanes    = DataBits / 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                valid_i,
    output logic                ready_o,
    input  logic   [IdBits-1:0] id_i,
    input  burst_t              burst_i,

    input  logic wvalid_i,
    output logic wready_o,
    input  logic wlast_i,

    input  logic                room_i,
    input  logic [NodeBits-1:0] node_i,   // where a beat would be stored
    output logic                store_o,
    output logic [   Lanes-1:0] lanes_o,  // that hold this beat's bytes

    output logic                  valid_o,
    input  logic                  ready_i,
    output logic   [  IdBits-1:0] id_o,
    output burst_t                burst_o,
    output logic   [NodeBits-1:0] first_node_o,
    output logic                  busy_o
);
  typedef logic [$clog2(Lanes)-1:0] lane_t;

  burst_t burst_q;
  len_t   left_q;
  logic first_q, last_q;
  logic [NodeBits-1:0] first_node_q;
  // The beat's first and last lane, and the bits of those that change within a beat and a burst.
  lane_t lane_q, end_lane, in_beat_q, in_burst_q;

  assign wready_o     = busy_o && room_i && (!last_q || ready_i);
  assign store_o      = wvalid_i && wready_o;
  assign valid_o      = store_o && last_q;
  assign ready_o      = !busy_o || valid_o;
  assign first_node_o = first_q ? node_i : first_node_q;
  assign end_lane     = lane_q | in_beat_q;
  assign lanes_o      = ~Lanes'(0) << lane_q & ~(~Lanes'(1) << end_lane);

  always_comb begin
    burst_o       = burst_q;
    burst_o.legal = burst_q.legal && wlast_i == last_q;
  end

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      id_o      <= id_i;
      burst_q   <= burst_i;
      left_q    <= burst_i.shape.len;
      first_q   <= 1'b1;
      last_q    <= burst_i.shape.len == '0;
      lane_q    <= lane_t'(burst_i.address);
      in_beat_q <= ~(~lane_t'(0) << burst_i.shape.size);
      case (burst_i.shape.kind)
        BurstFixed: in_burst_q <= '0;
        BurstWrap: in_burst_q <= lane_t'(burst_i.shape.len) << burst_i.shape.size;
        default: in_burst_q <= '1;
      endcase
    end else if (store_o) begin
      burst_q.legal <= burst_o.legal;
      left_q        <= left_q - 1'b1;
      first_q       <= 1'b0;
      last_q        <= left_q == len_t'(1);
      lane_q        <= lane_q & ~in_burst_q | (end_lane + 1'b1) & in_burst_q;
    end
    first_node_q <= first_node_o;
    busy_o       <= !rst_i && (valid_i || !ready_o);
  end
endmodule
