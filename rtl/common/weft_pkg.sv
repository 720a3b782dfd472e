// What every block shares.
package weft_pkg;
  // From weft_axi_lite_port to a block's registers.
  typedef struct packed {
    logic        in_use;        // at least in the cycle before an access
    logic [8:0]  next_address;  // of the next cycle's access
    logic        read;
    logic        write;
    logic [3:0]  strobes;
    logic [31:0] data;
  } register_bus_t;

  // The width of an index into `count` things. It is never zero.
  function automatic int unsigned index_bits(int unsigned count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  function automatic int unsigned larger(int unsigned a, int unsigned b);
    return a > b ? a : b;
  endfunction
endpackage
