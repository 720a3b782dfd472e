// What the parts of the OCS scheduler share. The terms are those of docs/blocks/ocs-timing.md.
//
// A part that runs a stage has start_i high in the cycle before its first, and done_o in its last.
// "Stage k" of the scan pipeline is k cycles after a scan or a claim was picked.
package weft_ocs_pkg;
  // A label is an offset plus the sum along a simple path, so it is within (ports + 5) entries of
  // zero. That leaves the most negative value to mean "not reached".
  function automatic int unsigned label_bits(int unsigned ports, int unsigned demand_bits);
    return demand_bits + $clog2(ports + 6) + 1;
  endfunction

  // A price less an entry, in an auction, is within three entries of zero.
  function automatic int unsigned rank_bits(int unsigned demand_bits);
    return demand_bits + 3;
  endfunction

  // What the most ports need, so that no schedule depends on the block's size.
  localparam int unsigned TreeDepth = 9;

  function automatic int unsigned load_bits(int unsigned slots, int unsigned demand_bits);
    return demand_bits + 1 + $clog2(slots);
  endfunction

  // What the matcher tells every lane.
  typedef struct packed {
    logic new_round;  // in an auction's first cycle
    logic restart;    // in a search's first cycle
    logic restarted;  // in its second
    logic rests;      // in the last cycle of either
    logic scan;       // stage 4 holds a scan
    logic strict;     // only the untouched entries of stage 4 are allowed
  } search_t;

  // What the decomposer tells every lane.
  typedef struct packed {
    logic adopt;      // its row is taken from a stored permutation
    logic refining;   // prices are 0, and every entry is allowed
    logic rank_held;  // in the next cycle the tree gets the untouched entries of the matching
  } trim_t;

  // What a switch is doing.
  typedef struct packed {
    logic lit;
    logic lighting;   // in a lit spell's first cycle
    logic darkening;  // in a dark spell's
  } spell_t;

  typedef struct packed {
    logic overflow;
    logic bad_shape;
    logic bad_switches;
    logic bad_table;
  } refusal_t;

  // What a top tells the core, beside its registers.
  typedef struct packed {
    logic built;  // the offered matrix is played, and kept in the last table
    logic muted;  // it is not played after all
    logic keep_lit;
    logic [7:0] first_switch;
  } orders_t;

  // What the core tells its top.
  typedef struct packed {
    logic solving;
    logic waiting;
    logic playing;
    logic asked;
    logic begins;   // a matrix or a replay
    logic aborts;
  } status_t;

  // The controller's commands, each a pulse, and their pair.
  typedef struct packed {
    logic clear;
    logic load;
    logic peek;
    logic store;
    logic [7:0] source;
    logic [7:0] destination;
  } job_t;

  typedef struct packed {
    logic saturated;
    logic underflow;
    logic bad_event;
  } queue_errors_t;

  // One pulse for each.
  typedef struct packed {
    logic round;
    logic phase;
    logic scan;
    logic step;
    logic split;
  } events_t;
endpackage
