// What the parts of the OCS scheduler share. The terms are those of docs/blocks/ocs-timing.md.
//
// A part that runs a stage has start_i high in the cycle before its first, and done_o in its last.
// "Stage k" of the scan pipeline is k cycles after a scan, a claim or a probe was picked.
package weft_ocs_pkg;
  // A label is an offset plus the sum along a simple path, so it is within (ports + 5) entries of
  // zero. That leaves the most negative value to mean "not reached".
  function automatic int unsigned label_bits(int unsigned ports, int unsigned demand_bits);
    return demand_bits + $clog2(ports + 6) + 1;
  endfunction

  // The contract's T.
  function automatic int unsigned tree_depth(int unsigned ports);
    return weft_pkg::larger(7, $clog2(ports));
  endfunction

  function automatic int unsigned load_bits(int unsigned slots, int unsigned demand_bits);
    return demand_bits + 1 + $clog2(slots);
  endfunction

  // What the matcher tells every lane.
  typedef struct packed {
    logic restart;   // no column is reached
    logic reprice;   // a reached column's price becomes its label
    logic scan;      // stage 5 holds a scan
    logic critical;  // stage 5's row is critical
    logic probe;     // stage 6 holds a probe, which replaces every label
  } search_t;

  // What the decomposer tells every lane.
  typedef struct packed {
    logic own_row;    // each lane addresses the row that it is matched to
    logic adopt;      // that row is taken from a stored permutation
    logic refining;   // prices are 0, and every entry is allowed
    logic probe;
    logic rank_held;  // the tree gets the untouched entries of the matching
    logic write;      // stage 6's sum is written back, as a touched entry
  } trim_t;

  typedef struct packed {
    logic overflow;
    logic bad_shape;
    logic bad_switches;
  } refusal_t;

  // One pulse for each.
  typedef struct packed {
    logic round;
    logic phase;
    logic scan;
    logic step;
    logic split;
  } events_t;
endpackage
