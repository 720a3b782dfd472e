// A queue that feeds a pipeline which never stalls. Words are sent ahead of their turn and stay
// queued until they are popped. A rewind sends them again, from the oldest.
//
// Timing: a word pushed in cycle n is sent no earlier than n+2+Delay. After a rewind in cycle n
//   the oldest is sent in n+2. One word is sent in each cycle.
// Contract: push only while not full; pop only a word that was sent since the last rewind.
module weft_replay_queue #(
    parameter int unsigned Width = 8,
    parameter int unsigned Depth = 4,  // a power of two, at least 2
    parameter int unsigned Delay = 0
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             push_i,
    input  logic [Width-1:0] data_i,
    output logic             full_o,
    output logic             empty_o,
    output logic             valid_o,
    output logic [Width-1:0] data_o,
    input  logic             pop_i,
    input  logic             rewind_i
);
  localparam int unsigned IndexBits = $clog2(Depth);

  if (Depth < 2 || Depth != 2 ** IndexBits) begin : g_bad_depth
    $error("Depth must be a power of two, at least 2");
  end

  // In queue order. The top bit tells a full queue from an empty one.
  logic [IndexBits:0] oldest_q, next, next_q, ripe_q, write_q;
  logic ripens, send, sent_q, rewind_q;

  if (Delay == 0) begin : g_no_delay
    assign ripens = push_i;
  end else begin : g_delay
    logic [Delay-1:0] pushed_q;
    always_ff @(posedge clk_i) pushed_q <= rst_i ? '0 : Delay'({pushed_q, push_i});
    assign ripens = pushed_q[Delay-1];
  end

  assign full_o   = (write_q ^ oldest_q) == {1'b1, IndexBits'(0)};
  assign empty_o  = write_q == oldest_q;

  // A rewind is registered before it is used, so that rewind_i may come late in the cycle.
  assign next    = rewind_q ? oldest_q : next_q;
  assign send    = rewind_q ? oldest_q != ripe_q : next_q != ripe_q;
  assign valid_o = sent_q && !rewind_q;

  weft_ram #(
      .Width(Width),
      .Depth(Depth)
  ) u_words (
      .clk_i,
      .write_i      (push_i),
      .write_index_i(write_q[IndexBits-1:0]),
      .write_data_i (data_i),
      .read_i       (send),
      .read_index_i (next[IndexBits-1:0]),
      .read_data_o  (data_o)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      oldest_q <= '0;
      next_q   <= '0;
      ripe_q   <= '0;
      write_q  <= '0;
      sent_q   <= 1'b0;
      rewind_q <= 1'b0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (ripens) ripe_q <= ripe_q + 1'b1;
      if (pop_i) oldest_q <= oldest_q + 1'b1;
      next_q   <= send ? next + 1'b1 : next;
      sent_q   <= send;
      rewind_q <= rewind_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      pushed_only_with_room : assert (!(push_i && full_o));
      popped_only_after_sending : assert (!(pop_i && oldest_q == next));
    end
  end
`endif
endmodule
