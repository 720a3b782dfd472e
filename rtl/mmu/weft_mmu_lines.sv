// One copy of the line TLB: pages of 4 KiB, each in one place. It is written beside its lookups, so
// a fill costs no cycle.
//
// Timing: a page is read in cycle t-3 and probed in t-1, and the outputs show it in t. A place that
//   is written as it is read is empty.
module weft_mmu_lines
  import weft_mmu_pkg::*;
#(
    parameter int unsigned LinePages = 8,
    parameter int unsigned Contexts  = 4,
    parameter int unsigned Parity    = 0
) (
    input  logic        clk_i,
    input  line_write_t write_i,
    input  logic        read_i,
    input  page_t       read_page_i,
    input  context_t    probe_context_i,
    input  page_t       probe_page_i,
    output logic        holds_o,
    output target_t     target_o
);
  if (LinePages == 0) begin : g_none
    logic unused;
    assign unused = ^{clk_i, write_i, read_i, read_page_i, probe_context_i, probe_page_i};
    assign {holds_o, target_o} = '0;
  end else begin : g_places
    localparam int unsigned PlaceBits = $clog2(LinePages);
    localparam int unsigned ContextBits = weft_pkg::index_bits(Contexts);
    // The place and the tag together give the page.
    localparam int unsigned TagFrom = PlaceBits < 6 ? PlaceBits : 6;
    typedef logic [ContextBits+$bits(page_t)-TagFrom-1:0] tag_t;

    typedef struct packed {
      target_t target;
      logic    in_use;
      tag_t    tag;
    } entry_t;
    typedef logic [$bits(entry_t)+Parity-1:0] word_t;

    entry_t written, entry;
    word_t word, word_q;
    logic [PlaceBits-1:0] place;
    logic read_q, probe_q, unused;
    logic [1:0] collided_q;

    assign unused = ^{write_i, probe_context_i, probe_page_i};
    assign written = {
      write_i.target, write_i.in_use, ContextBits'(write_i.context_id), write_i.page[44:TagFrom]
    };
    assign place = PlaceBits'(line_place(read_page_i, LinePages));
    assign entry = entry_t'(word_q);

    weft_ram #(
        .Width($bits(word_t)),
        .Depth(LinePages)
    ) u_entries (
        .clk_i,
        .write_i      (write_i.valid),
        .write_index_i(PlaceBits'(write_i.place)),
        .write_data_i (word_t'({^written, written})),
        .read_i,
        .read_index_i (place),
        .read_data_o  (word)
    );

    always_ff @(posedge clk_i) begin
      {probe_q, read_q} <= {read_q, read_i};
      collided_q <= {collided_q[0], write_i.valid && PlaceBits'(write_i.place) == place};
      if (read_q) word_q <= word;
      if (probe_q) begin
        holds_o <= entry.in_use && !collided_q[1] && !(Parity != 0 && ^word_q) &&
            entry.tag == {ContextBits'(probe_context_i), probe_page_i[44:TagFrom]};
        target_o <= entry.target;
      end
    end
  end
endmodule
