// The Link MMU's types, and its arithmetic on addresses.
package weft_mmu_pkg;
  typedef logic [44:0] page_t;  // an NPA's bits 56:12
  typedef logic [43:0] frame_t;  // an SPA's bits 55:12
  typedef logic [55:0] system_address_t;
  typedef logic [9:0] source_t;
  typedef logic [7:0] context_t;
  typedef logic [2:0] level_t;  // 0 holds the smallest pages

  // The six page sizes, and the two wider scopes of an invalidation.
  typedef enum logic [2:0] {
    Size4KiB,
    Size64KiB,
    Size2MiB,
    Size1GiB,
    Size512GiB,
    Size256TiB,
    SizeContext,
    SizeEverything
  } size_e;

  typedef enum logic [1:0] {
    ModeOff,
    ModeSv39x4,
    ModeSv48x4,
    ModeSv57x4
  } mode_e;

  typedef enum logic [2:0] {
    StatusOk,
    StatusPageFault,
    StatusAccessFault,
    StatusRefused,
    StatusWarming,
    StatusIllegal,  // only in weft_mmu_axi, as is the next
    StatusBarred
  } status_e;

  typedef struct packed {
    status_e     verdict;         // unless it is OK, the answer, with no lookup
    page_t       page;
    logic [11:0] offset;
    source_t     source;
    logic [10:0] tag;
    logic [1:0]  channel;
    logic        write;
    logic        translate_only;
  } request_t;

  typedef struct packed {
    system_address_t address;
    source_t         source;
    logic [10:0]     tag;
    logic [1:0]      channel;
    status_e         status;
  } response_t;

  // The aligned range of `size` around `page`. The page keeps its low bits.
  typedef struct packed {
    context_t context_id;
    size_e    size;
    page_t    page;
  } block_t;

  // Where a block lies in memory. The frame's bits inside the block mean nothing.
  typedef struct packed {
    frame_t frame;
    logic   writable;
  } target_t;

  typedef struct packed {
    block_t  block;
    status_e status;
    target_t target;
  } translation_t;

  // What the shared part sends to stations. A fence's block is the scope of its invalidation.
  typedef struct packed {
    logic         fence;
    translation_t translation;
  } result_t;

  // What becomes of one place of the line TLB.
  typedef struct packed {
    logic       valid;
    logic [9:0] place;
    logic       in_use;
    context_t   context_id;
    page_t      page;
    target_t    target;
  } line_write_t;

  typedef struct packed {
    logic     mapped;
    context_t context_id;
  } source_entry_t;

  typedef struct packed {
    logic          valid;
    source_t       source;
    source_entry_t entry;
  } source_write_t;

  typedef struct packed {
    block_t scope;
    logic   sets_context;
    mode_e  mode;
    size_e  merge_size;
    frame_t root;
  } maintenance_t;

  typedef struct packed {
    block_t      first;
    logic [31:0] stride;
    logic [15:0] count;
  } prefetch_t;

  typedef struct packed {
    logic [56:0] address;
    source_t     source;
    logic        write;
    status_e     status;
  } fault_t;

  // A walk, as it stands when it asks for the entry at `level`.
  typedef struct packed {
    context_t context_id;
    page_t    page;
    level_t   first_level;
    level_t   level;
    logic     demand;
  } walk_t;

  // The first four and the last of the counters. See docs/reference/mmu-registers.md.
  typedef struct packed {
    logic fault;
    logic pretranslation;
    logic retry;
    logic l1_miss;
    logic l1_merge;
    logic l1_hit;
  } station_events_t;

  typedef struct packed {
    logic       warm_walk;
    logic       prefetch;
    logic [5:1] walk_of_reads;
    logic       l2_merge;
    logic       l2_hit;
  } shared_events_t;

  // For each size, the page bits that lie inside a block.
  localparam page_t InsideBits[8] = '{
      page_t'(0),
      page_t'(4'hf),
      page_t'(9'h1ff),
      page_t'(18'h3_ffff),
      page_t'(27'h7ff_ffff),
      page_t'(36'hf_ffff_ffff),
      ~page_t'(0),
      ~page_t'(0)
  };

  // The bits of a block that can be set. Masking with them lets synthesis drop the others.
  function automatic block_t block_bits(int unsigned contexts);
    return {context_t'(2 ** $clog2(contexts) - 1), SizeEverything, ~page_t'(0)};
  endfunction

  // The bits of a page's or a frame's number, where an address has this many.
  function automatic page_t page_bits(int unsigned address_bits);
    return ~(~page_t'(0) << (address_bits - 12));
  endfunction

  // Streams at any power-of-two distance get different groups of 64 places.
  function automatic logic [9:0] line_place(page_t page, int unsigned places);
    int unsigned group_bits = places > 64 ? $clog2(places) - 6 : 4;
    logic [3:0] group = '0;
    for (int unsigned low = 6; low < $bits(page_t); low += group_bits) group ^= 4'(page >> low);
    return {group, page[5:0]} & 10'(places - 1);
  endfunction

  // What one entry of a table at this level maps.
  function automatic size_e level_size(level_t level);
    level_t code = level == 0 ? level : level + 1'b1;
    return size_e'(code);
  endfunction

  function automatic level_t root_level(mode_e mode);
    return level_t'(mode) + 1'b1;
  endfunction

  function automatic logic too_wide(page_t page, mode_e mode);
    return (mode == ModeSv39x4 && page >> 29 != '0) || (mode == ModeSv48x4 && page >> 38 != '0);
  endfunction

  // The entry for `page` in a table. A root is four frames long, and aligned to that.
  function automatic system_address_t entry_address(frame_t table_frame, page_t page, level_t level,
                                                    logic is_root);
    logic [10:0] index;
    case (level)
      0: index = page[10:0];
      1: index = page[19:9];
      2: index = page[28:18];
      3: index = page[37:27];
      default: index = 11'(page[44:36]);
    endcase
    return {table_frame[43:2], is_root ? index[10:9] : table_frame[1:0], index[8:0], 3'b000};
  endfunction
endpackage
