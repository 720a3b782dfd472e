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

  (* ram_style = "registers" *)block_t blocks[Entries];
  block_t probe;

  assign probe = probe_i & BlockBits;

  // A field of the page counts only if it lies above both blocks' sizes. Comparing field by field
  // takes half the LUTs of masking each bit.
  always_ff @(posedge clk_i) begin
    if (write_i) blocks[write_index_i] <= write_block_i & BlockBits;
    if (probe_valid_i) overlaps_o <= '0;
    if (probe_valid_i && in_use_i != '0) begin
      for (int unsigned i = 0; i < Entries; i++) begin
        if (in_use_i[i]) begin
          automatic size_e size = blocks[i].size;
          automatic page_t differs = blocks[i].page ^ probe.page;
          if (differs[17:9] == '0 || size > Size2MiB || probe.size > Size2MiB) begin
            overlaps_o[i] <= (differs[3:0] == '0 || size > Size4KiB || probe.size > Size4KiB)
              && (differs[8:4] == '0 || size > Size64KiB || probe.size > Size64KiB)
              && (differs[26:18] == '0 || size > Size1GiB || probe.size > Size1GiB)
              && (differs[35:27] == '0 || size > Size512GiB || probe.size > Size512GiB)
              && (differs[44:36] == '0 || probe.size > Size256TiB)
              && (blocks[i].context_id == probe.context_id || probe.size == SizeEverything);
          end
        end
      end
    end
  end
endmodule
