// Counts a stream's bytes, and gives the count at the end of each piece.
//
// Timing: a piece whose last beat comes in cycle n is reported in n+3.
module weft_nic_gate_meter #(
    parameter int unsigned DataBytes = 32,
    parameter int unsigned CountBits = 16
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 beat_i,
    input  logic [DataBytes-1:0] keep_i,
    input  logic                 end_i,
    output logic                 ended_o,
    output logic [CountBits-1:0] count_o   // all bytes since reset; it wraps
);
  localparam int unsigned Groups = (DataBytes + 7) / 8;
  localparam int unsigned BeatBits = $clog2(DataBytes + 1);

  logic [Groups-1:0][7:0] keep;
  logic [Groups-1:0][3:0] group_bytes_q;
  logic [BeatBits-1:0] beat_bytes_d, beat_bytes_q;
  logic [1:0] beat_q, end_q;

  assign keep = (Groups * 8)'(keep_i);

  always_comb begin
    beat_bytes_d = '0;
    for (int i = 0; i < Groups; i++) beat_bytes_d += BeatBits'(group_bytes_q[i]);
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Groups; i++) group_bytes_q[i] <= 4'($countones(keep[i]));
    beat_bytes_q <= beat_bytes_d;
    end_q        <= {end_q[0], end_i};
    if (rst_i) begin
      beat_q  <= '0;
      ended_o <= 1'b0;
      count_o <= '0;
    end else begin
      beat_q  <= {beat_q[0], beat_i};
      ended_o <= beat_q[1] && end_q[1];
      if (beat_q[1]) count_o <= count_o + CountBits'(beat_bytes_q);
    end
  end
endmodule
