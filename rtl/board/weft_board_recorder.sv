// Notes in the capture RAM how a block's outputs change. A record is a header, and then each word
// that changed, from the lowest.
//
// Timing: flags_o and rdata_o follow sample_i by a cycle. busy_o is high from 2 cycles after it until
//   the record is written, and stamp_i and taken_i hold meanwhile. A read takes one cycle.
// Contract: no sample while busy_o or full_o, unless keep_i is low.
module weft_board_recorder
  import weft_board_pkg::*;
#(
    localparam int unsigned IndexBits = $clog2(CaptureWords)
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic                sample_i,
    input  logic                keep_i,    // without it nothing is written
    input  logic                all_i,     // every word counts as changed
    input  logic   [       1:0] block_i,
    input  shown_t [Blocks-1:0] shown_i,
    input  stamp_t              stamp_i,
    input  logic                taken_i,   // the line took a grant in the cycle before
    output flags_t              flags_o,
    output word_t               rdata_o,
    output logic                busy_o,
    output logic                full_o,

    output logic  [IndexBits-1:0] words_o,
    input  logic                  read_i,
    input  logic  [IndexBits-1:0] read_index_i,
    output word_t                 read_data_o
);
  word_t [ShownWords-1:0] seen_q;
  logic [ShownWords-1:0] changed_q;
  logic [3:0] next_q;
  logic sampled_q, write_q;
  word_t data_q;

  assign {rdata_o, flags_o} = seen_q[1:0];

  weft_ram #(
      .Width(32),
      .Depth(CaptureWords)
  ) u_capture (
      .clk_i,
      .write_i      (write_q),
      .write_index_i(words_o),
      .write_data_i (data_q),
      .read_i,
      .read_index_i,
      .read_data_o
  );

  always_ff @(posedge clk_i) begin
    sampled_q <= sample_i && keep_i;
    write_q   <= 1'b0;
    if (sample_i) begin
      for (int b = 0; b < Blocks; b++) begin
        if (block_i == 2'(b)) begin
          for (int w = 0; w < ShownWords; w++) begin
            changed_q[w] <= all_i || (shown_i[b].meant[w] && shown_i[b].words[w] != seen_q[w]);
            if (all_i || shown_i[b].meant[w]) seen_q[w] <= shown_i[b].words[w];
          end
        end
      end
    end else if (sampled_q) begin
      data_q  <= {taken_i, 15'(changed_q), stamp_i};
      write_q <= taken_i || changed_q != '0;
      busy_o  <= taken_i || changed_q != '0;
      next_q  <= '0;
    end else if (busy_o) begin
      data_q    <= seen_q[next_q];
      write_q   <= changed_q[0];
      busy_o    <= changed_q != '0;
      changed_q <= changed_q >> 1;
      next_q    <= next_q + 1'b1;
    end

    if (write_q) words_o <= words_o + 1'b1;
    // It lags by a word, and still leaves room for a whole record.
    full_o <= words_o[IndexBits-1:4] == '1;
    if (clear_i || rst_i) words_o <= '0;
    if (rst_i) busy_o <= 1'b0;
  end
endmodule
