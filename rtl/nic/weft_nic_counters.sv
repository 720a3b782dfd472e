// The event counters, in the order of docs/blocks/nic-arithmetic.md.
//
// Timing: a capture or a clear in cycle c applies to the grants before c - 1.
module weft_nic_counters
  import weft_nic_pkg::*;
(
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            grant_i,
    input  packet_t         grant_bytes_i,
    input  counted_t        counted_i,
    input  logic            cut_i,
    input  logic            capture_i,
    input  logic            clear_i,
    output logic     [47:0] counts_o     [Counters]
);
  localparam int unsigned GrantedBytes = 1;

  logic grant_q;
  packet_t bytes_q;
  logic [Counters-1:0] events;
  logic [47:0] total_bytes_q, captured_bytes_q;

  assign events = {cut_i, counted_i, 1'b0, grant_q};

  always_ff @(posedge clk_i) begin
    grant_q <= !rst_i && grant_i;
    bytes_q <= !rst_i && grant_i ? grant_bytes_i : '0;
    if (rst_i) begin
      total_bytes_q    <= '0;
      captured_bytes_q <= '0;
    end else begin
      total_bytes_q <= (clear_i ? '0 : total_bytes_q) + 48'(bytes_q);
      if (capture_i) captured_bytes_q <= total_bytes_q;
    end
  end

  for (genvar counter = 0; counter < Counters; counter++) begin : g_counter
    if (counter == GrantedBytes) begin : g_bytes
      logic unused;
      assign unused = events[counter];
      assign counts_o[counter] = captured_bytes_q;
    end else begin : g_events
      weft_event_counter u_counter (
          .clk_i,
          .rst_i,
          .events_i  (events[counter]),
          .capture_i,
          .clear_i,
          .captured_o(counts_o[counter])
      );
    end
  end
endmodule
