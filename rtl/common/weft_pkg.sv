// What every block shares.
package weft_pkg;
  // The width of an index into `count` things. It is never zero.
  function automatic int unsigned index_bits(int unsigned count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  function automatic int unsigned larger(int unsigned a, int unsigned b);
    return a > b ? a : b;
  endfunction
endpackage
