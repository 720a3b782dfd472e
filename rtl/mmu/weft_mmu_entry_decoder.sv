// What a RISC-V G-stage table entry means at its level. Combinational.
// The rules are listed in docs/blocks/mmu.md.
module weft_mmu_entry_decoder
  import weft_mmu_pkg::*;
#(
    parameter int unsigned SpaBits = 56
) (
    input  logic    [63:0] entry_i,
    input  logic           bus_error_i,
    input  level_t         level_i,
    output logic           pointer_o,    // a good one, to target_o.frame
    output status_e        status_o,     // of a walk that ends here
    output size_e          size_o,
    output target_t        target_o
);
  localparam frame_t FrameBits = frame_t'(page_bits(SpaBits));
  localparam int unsigned HighestLeaf = (SpaBits - 12) / 9;

  typedef struct packed {
    logic       napot;
    logic [8:0] reserved;
    frame_t     frame;
    logic [1:0] software;
    logic       dirty;
    logic       accessed;
    logic       is_global;
    logic       user;
    logic       executable;
    logic       writable;
    logic       readable;
    logic       valid;
  } entry_t;

  entry_t entry;
  logic well_formed, aligned, fits, good_leaf, good_pointer, has_leaf_bits, unused_ignored;

  assign entry = entry_i;
  assign unused_ignored = ^{entry.software, entry.is_global};

  assign well_formed = !bus_error_i && entry.valid && entry.reserved == '0 &&
      (!entry.napot || (level_i == 0 && entry.frame[3:0] == 4'b1000));
  assign aligned = (level_i < 1 || entry.frame[8:0] == '0) &&
      (level_i < 2 || entry.frame[17:9] == '0) && (level_i < 3 || entry.frame[26:18] == '0) &&
      (level_i < 4 || entry.frame[35:27] == '0);
  assign good_leaf = well_formed && entry.readable && entry.user && entry.accessed && aligned;
  assign has_leaf_bits = entry.readable || entry.writable || entry.executable || entry.accessed ||
      entry.dirty || entry.user;

  assign good_pointer = well_formed && level_i != 0 && !has_leaf_bits;
  assign fits = (entry.frame & ~FrameBits) == '0 && !(good_leaf && HighestLeaf < 4 && 32'(level_i) > HighestLeaf);

  assign pointer_o = good_pointer && fits;
  assign status_o = bus_error_i || ((good_leaf || good_pointer) && !fits) ? StatusAccessFault :
      good_leaf ? StatusOk : StatusPageFault;
  assign size_o = good_leaf && fits && entry.napot ? Size64KiB : level_size(level_i);
  assign target_o = '{frame: entry.frame & FrameBits, writable: entry.writable && entry.dirty};
endmodule
