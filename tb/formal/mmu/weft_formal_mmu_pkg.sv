// How the Link MMU's proofs follow a translation. The solver picks one page of one context, the
// *watched* page. The top bits of each frame, which no page size replaces, carry labels.
package weft_formal_mmu_pkg;
  import weft_mmu_pkg::*;

  localparam int unsigned ContextBit = 43;  // the context whose table it was read from
  localparam int unsigned StaleBit = 42;  // it maps the watched page, and is out of date
  localparam int unsigned WatchedBit = 41;  // it maps the watched page's address

  typedef struct packed {
    logic  context_id;
    page_t page;
  } watched_t;

  function automatic logic has_page(block_t block, page_t page);
    return ((block.page ^ page) & ~InsideBits[block.size]) == '0;
  endfunction

  function automatic logic contains(block_t block, watched_t watched);
    return has_page(block, watched.page) &&
        (block.context_id[0] == watched.context_id || block.size == SizeEverything);
  endfunction

  function automatic logic is_at(block_t block, watched_t watched);
    return {block.context_id[0], block.page} == watched;
  endfunction

  function automatic logic overlap(block_t a, block_t b);
    return a.context_id == b.context_id && ((a.page ^ b.page) & ~InsideBits[a.size] & ~InsideBits[b.size]) == '0;
  endfunction

  // In one of the two contexts, and of a page size.
  function automatic logic is_page(block_t block);
    return block.context_id <= 1 && block.size <= Size256TiB;
  endfunction

  // What weft_mmu_cam keeps beside a block.
  function automatic logic [4:0] counted_fields(block_t block);
    return '1 << block.size;
  endfunction

  // A place of a line TLB of 8 pages and 2 contexts.
  typedef struct packed {
    target_t     target;
    logic        in_use;
    logic        context_id;
    logic [41:0] line;
  } line_entry_t;

  function automatic block_t line_block(line_entry_t entry, int unsigned place);
    return {context_t'(entry.context_id), Size4KiB, entry.line, 3'(place)};
  endfunction

  // A search for a cover or a fault is quicker among few pages.
  function automatic page_t narrowed(page_t page, bit narrow);
    return narrow ? page & page_t'(1) : page;
  endfunction
endpackage
