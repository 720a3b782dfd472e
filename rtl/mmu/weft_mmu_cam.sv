// Holds blocks, and finds those that overlap a probe. Only the probe may be wider than a page size.
//
// Timing: a probe in cycle n sees the writes before n, and shows from n+1 until the next probe.
module weft_mmu_cam
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Entries = 4,
    parameter int unsigned Contexts = 4,
    parameter size_e Smallest = Size4KiB,  // of the blocks held
    localparam int unsigned IndexBits = weft_pkg::index_bits(Entries)
) (
    input  logic                   clk_i,
    input  logic                   write_i,
    input  logic   [IndexBits-1:0] write_index_i,
    input  block_t                 write_block_i,
    input  logic   [  Entries-1:0] in_use_i,
    input  logic                   probe_valid_i,
    input  block_t                 probe_i,
    output logic   [  Entries-1:0] overlaps_o
);
  localparam block_t BlockBits = block_bits(Contexts);

  // A key has seven fields: the page bits from each page size to the next, and the context. Field
  // n counts unless one of the two blocks is larger than size n.
  typedef logic [$bits(context_t)+$bits(page_t)-1:0] key_t;
  typedef logic [6:0] fields_t;

  localparam key_t Pairs = {8'h55, {4{9'h055}}, 5'h05, 4'h5};
  localparam key_t Octets = {8'h00, {4{9'h001}}, 5'h00, 4'h0};
  localparam key_t KeyBits = ~key_t'(InsideBits[Smallest]);

  function automatic fields_t counting(size_e size);
    return '1 << size;
  endfunction

  (* ram_style = "registers" *) block_t blocks[Entries];
  (* ram_style = "registers" *) logic [4:0] counts[Entries];

  // The steps from two keys to whether they differ. Each bit is one LUT of four inputs.
  typedef struct packed {
    key_t pairs;
    key_t octets;
    fields_t fields;
    logic [2:0] groups;
  } differences_t;

  function automatic differences_t differences(key_t key, logic [4:0] held);
    key_t bits = (key ^ {probe_i.context_id & BlockBits.context_id, probe_i.page}) & KeyBits;
    fields_t probed = counting(probe_i.size);
    key_t pairs = (bits | bits >> 1) & Pairs;
    key_t octets = (pairs | pairs >> 2 | pairs >> 4 | pairs >> 6) & Octets;
    fields_t fields = {
      probed[6] && pairs[52:45] != '0,
      probed[5] && (octets[36] || bits[44]),
      held[4] && (octets[27] || bits[35]),
      held[3] && (octets[18] || bits[26]),
      held[2] && (octets[9] || bits[17]),
      pairs[7:4] != '0 || bits[8],
      held[0] && probed[0] && pairs[3:0] != '0
    };
    logic [2:0] groups = {
      fields[6] || fields[5] || (fields[4] && probed[4]),
      (fields[3] && probed[3]) || (fields[2] && probed[2]),
      (fields[1] && held[1] && probed[1]) || fields[0]
    };
    return '{pairs, octets, fields, groups};
  endfunction

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      blocks[write_index_i] <= write_block_i & BlockBits;
      counts[write_index_i] <= 5'(counting(write_block_i.size));
    end
    if (probe_valid_i) begin
      for (int unsigned i = 0; i < Entries; i++) begin
        overlaps_o[i] <= 1'b0;
        if (in_use_i[i])
          overlaps_o[i] <= 3'(differences({blocks[i].context_id, blocks[i].page}, counts[i])) == '0;
      end
    end
  end

`ifdef SYNTHESIS
  // Only a hint. Left to find a structure of its own, synthesis takes a third more LUTs.
  for (genvar i = 0; i < Entries; i++) begin : g_entry
    (* keep *) differences_t kept;
    assign kept = differences({blocks[i].context_id, blocks[i].page}, counts[i]);
  end
`endif
endmodule
