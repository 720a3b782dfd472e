// Holds blocks, and finds those that overlap a probe.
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
  (* ram_style = "registers" *) block_t blocks[Entries];

  always_ff @(posedge clk_i) begin
    if (write_i) blocks[write_index_i] <= trimmed(write_block_i, Contexts);
    if (probe_valid_i) begin
      overlaps_o <= '0;
      if (in_use_i != '0) begin
        for (int unsigned i = 0; i < Entries; i++) begin
          if (in_use_i[i]) overlaps_o[i] <= overlap(blocks[i], trimmed(probe_i, Contexts));
        end
      end
    end
  end
endmodule
