// Rings for the gate's bytes, and rings again when the block's silence would never end:
//
// - The block ignores a doorbell for a flow that is not open. So until the first grant there is
//   only one. If no grant follows, it counts as lost, and single bytes probe for the flow.
// - A window that shuts inside a packet never opens, since nothing leaves to be acknowledged. A
//   doorbell of 0 bytes gets one more grant past it.
//
// Timing: bytes that are complete in cycle n are offered from n+1.
module weft_nic_gate_ringer #(
    parameter int unsigned CountBits = 16
) (
    input logic clk_i,
    input logic rst_i,

    // Counts of bytes since reset, which wrap.
    input logic [CountBits-1:0] complete_i,
    input logic [CountBits-1:0] granted_i,
    input logic                 grant_i,     // granted_i rises in the next cycle
    input logic                 stalled_i,   // the line holds the block's grants up
    input logic                 stuck_i,     // the window may have shut inside the first packet

    output logic                 valid_o,
    input  logic                 ready_i,
    output logic [CountBits-1:0] bytes_o
);
  // Longer than a busy block takes to answer, even behind a command.
  localparam int unsigned Patience = 512;

  logic [CountBits-1:0] rung_q, unrung, ungranted;
  logic [$clog2(Patience):0] waited_q;
  logic rang_q, open_q, overtaken, announces, waits, repeats;

  assign unrung    = complete_i - rung_q;
  assign ungranted = rung_q - granted_i;
  // Grants for a probe, or for a doorbell that was only late, pay for bytes not yet rung.
  assign overtaken = ungranted[CountBits-1];
  assign announces = !valid_o && (open_q || !rang_q) && !overtaken && $signed(unrung) > 0;
  assign waits     = !valid_o && !grant_i && (open_q ? stuck_i : rang_q);
  assign repeats   = waits && waited_q[$clog2(Patience)];

  always_ff @(posedge clk_i) begin
    if (!valid_o) bytes_o <= announces ? unrung : CountBits'(!open_q);
    if (rst_i || !waits) waited_q <= '0;
    else if (!stalled_i) waited_q <= waited_q + 1'b1;

    if (rst_i) begin
      rung_q  <= '0;
      rang_q  <= 1'b0;
      open_q  <= 1'b0;
      valid_o <= 1'b0;
      bytes_o <= '0;
    end else begin
      if (announces) rung_q <= complete_i;
      else if (overtaken || (repeats && !open_q)) rung_q <= granted_i;
      rang_q  <= rang_q || valid_o;
      open_q  <= open_q || grant_i;
      valid_o <= announces || repeats || (valid_o && !ready_i);
    end
  end

`ifndef SYNTHESIS
  logic probed_q;

  always_ff @(posedge clk_i) begin
    probed_q <= !rst_i && (probed_q || (repeats && !open_q));
    if (!rst_i) granted_only_what_was_rung : assert (!overtaken || probed_q);
  end
`endif
endmodule
