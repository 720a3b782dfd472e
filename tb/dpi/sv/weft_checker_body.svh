// What the checker modules share. Each declares `handle` before it includes this, and defines
// sample_ports. Whatever depends on X or Z is decided in the library.

// Define this to report in another way, such as through UVM.
`ifndef WEFT_REPORT
`define WEFT_REPORT(message) $error("%s", message);
`endif

`ifndef WEFT_SAMPLE
`define WEFT_SAMPLE(port) \
  begin \
    logic [$bits(port)+WeftPieceBits-1:0] padded; \
    padded = {WeftPieceBits'(0), port}; \
    for (int unsigned low = 0; low < $bits(port); low += WeftPieceBits) begin \
      sample_piece(`"port`", low / 32, padded[low+:WeftPieceBits]); \
    end \
  end
`endif

import weft_dpi_pkg::*;

// For a testbench that decides its own verdict.
int unsigned failures;

function automatic void sample_piece(string port, int unsigned first,
                                     logic [WeftPieceBits-1:0] piece);
  if (weft_checker_sample(handle, port, first, WeftPieceWords, piece) != WeftOk) begin
    $fatal(1, "%s", weft_error());
  end
endfunction

initial if (handle == null) $fatal(1, "%s", weft_error());

// It reads the ports as the design's own flip-flops do.
always @(posedge clk_i) begin
  if (handle != null) begin
    sample_ports();
    if (weft_checker_step(handle) != WeftOk) begin
      failures <= failures + 1;
      `WEFT_REPORT(weft_error())
    end
  end
end

final begin
  $display("%m: %0d cycles agreed with the golden model, and %0d failed", weft_checker_cycles(handle),
           failures);
  if (weft_checker_cycles(handle) == 0 && failures == 0) begin
    $warning("nothing was checked: rst_i must be high at one clock edge, and low at a later one");
  end
  weft_checker_free(handle);
end
