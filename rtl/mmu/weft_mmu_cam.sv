// Holds blocks, and finds those that overlap a probe. Only the probe may be wider than a page size.
//
// Timing: a probe in cycle n sees the writes before n, and shows from n+1 until the next probe.
module weft_mmu_cam
  import weft_mmu_pkg::*;
#(
    parameter  int unsigned Entries   = 4,
    parameter  int unsigned Contexts  = 4,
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
  localparam key_t Octets = {8'h01, {4{9'h001}}, 5'h00, 4'h0};

  function automatic fields_t counting(size_e size);
    return '1 << size;
  endfunction

  (* ram_style = "registers" *)block_t  blocks[Entries];
  (* ram_style = "registers" *)fields_t counts[Entries];

  // Where two keys differ: by pairs of bits, by four pairs, and by field. Each bit is one LUT.
  typedef struct packed {
    key_t pairs;
    key_t octets;
    fields_t ninths;
    fields_t fields;
  } differences_t;

  function automatic differences_t differences(key_t key, fields_t key_counts);
    key_t bits = key ^ {probe_i.context_id & BlockBits.context_id, probe_i.page};
    fields_t both = key_counts & counting(probe_i.size);
    key_t pairs = (bits | bits >> 1) & Pairs;
    key_t octets = (pairs | pairs >> 2 | pairs >> 4 | pairs >> 6) & Octets;
    fields_t ninths = both & {1'b0, bits[44], bits[35], bits[26], bits[17], bits[8], 1'b0};
    fields_t others = {
      octets[45], octets[36], octets[27], octets[18], octets[9], pairs[7:4] != '0, pairs[3:0] != '0
    };
    return '{pairs, octets, ninths, ninths | both & others};
  endfunction

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      blocks[write_index_i] <= write_block_i & BlockBits;
      counts[write_index_i] <= counting(write_block_i.size) | counting(Size256TiB);
    end
    if (probe_valid_i) overlaps_o <= '0;
    if (probe_valid_i && in_use_i != '0) begin
      for (int unsigned i = 0; i < Entries; i++) begin
        if (in_use_i[i])
          overlaps_o[i] <= fields_t'(differences(
              {blocks[i].context_id, blocks[i].page}, counts[i]
          )) == '0;
      end
    end
  end

`ifdef SYNTHESIS
  // Only a hint. Left to find a structure of its own, synthesis takes a sixth more LUTs.
  for (genvar i = 0; i < Entries; i++) begin : g_entry
    (* keep *) differences_t kept;
    assign kept = differences({blocks[i].context_id, blocks[i].page}, counts[i]);
  end
`endif
endmodule
