// A fully associative cache of blocks: an L1 TLB or a walk cache.
//
// Timing, for a probe in cycle n:
//   n+1  hit_o; the user may touch the entry hit, or drop all that overlap and perhaps store
//   n+2  data_o, of the entry hit
//   n+3  a store takes store_block_i and store_data_i; probes see it from n+4
// Contract: a store follows a probe of its own block, so that no two entries overlap. No touch
//   comes in the two cycles after a store. With Parity the data has even parity, and an entry whose data
//   has not is a miss, until a store replaces it.
module weft_mmu_cache
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Entries = 4,
    parameter int unsigned Contexts = 4,
    parameter size_e Smallest = Size4KiB,
    parameter int unsigned DataBits = 8,
    parameter int unsigned Parity = 0
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  probe_valid_i,
    input  block_t                probe_i,
    output logic                  hit_o,
    input  logic                  touch_i,
    input  logic                  drop_i,
    input  logic                  store_i,
    output logic   [DataBits-1:0] data_o,
    input  block_t                store_block_i,
    input  logic   [DataBits-1:0] store_data_i
);
  localparam int unsigned IndexBits = weft_pkg::index_bits(Entries);

  logic [Entries-1:0] in_use_q, overlaps;
  logic [IndexBits-1:0] hit_index_d, hit_index_q, victim;
  logic touch_q, choose_q, write_q;

  logic [DataBits-1:0] data;

  if (Parity == 0) begin : g_unchecked
    assign hit_o  = overlaps != '0;
    assign data_o = data;
  end else begin : g_checked
    assign hit_o = overlaps != '0 && !(^data);
    always_ff @(posedge clk_i) data_o <= data;
  end

  weft_mmu_cam #(
      .Entries (Entries),
      .Contexts(Contexts),
      .Smallest(Smallest)
  ) u_blocks (
      .clk_i,
      .write_i      (write_q),
      .write_index_i(victim),
      .write_block_i(store_block_i),
      .in_use_i     (in_use_q),
      .probe_valid_i,
      .probe_i,
      .overlaps_o   (overlaps)
  );

  weft_encoder #(
      .Width(Entries)
  ) u_hit_index (
      .one_hot_i(overlaps),
      .index_o  (hit_index_d)
  );

  weft_lutram #(
      .Width(DataBits),
      .Depth(Entries)
  ) u_data (
      .clk_i,
      .write_i      (write_q),
      .write_index_i(victim),
      .write_data_i (store_data_i),
      .read_index_i (Parity == 0 ? hit_index_q : hit_index_d),
      .read_data_o  (data)
  );

  weft_replacer #(
      .Entries(Entries)
  ) u_replacer (
      .clk_i,
      .rst_i,
      .touch_i      (touch_q || write_q),
      .touch_index_i(write_q ? victim : hit_index_q),
      .in_use_i     (in_use_q),
      .choose_i     (choose_q),
      .victim_o     (victim)
  );

  always_ff @(posedge clk_i) begin
    hit_index_q <= hit_index_d;
    if (rst_i) begin
      in_use_q <= '0;
      touch_q  <= 1'b0;
      choose_q <= 1'b0;
      write_q  <= 1'b0;
    end else begin
      if (drop_i) in_use_q <= in_use_q & ~overlaps;
      else if (write_q) in_use_q <= in_use_q | Entries'(1) << victim;
      touch_q  <= touch_i;
      choose_q <= store_i;
      write_q  <= choose_q;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      if (touch_i) one_entry_hits : assert ($countones(overlaps) == 1);
      if (store_i) store_drops_overlaps : assert (drop_i);
      if (write_q) store_is_undisturbed : assert (!touch_q && !drop_i);
    end
  end
`endif
endmodule
