// What the parts of weft_nic_roce share.
package weft_nic_roce_pkg;
  typedef logic [23:0] psn_t;
  typedef logic [31:0] position_t;  // in all the bytes that a queue pair has stored; it wraps
  typedef logic [27:0] stamp_t;  // ns
  typedef logic [13:0] bytes_t;  // of a frame or a grant
  typedef logic [7:0] beat_t;  // a beat's number in its frame

  typedef struct packed {
    logic [127:0] address;  // the remote one
    logic [23:0]  number;   // the frame's destination queue pair
  } key_t;

  // What a frame is, for the side that sends it.
  typedef enum logic [2:0] {
    Other,
    Malformed,
    Request,
    Response,
    Datagram,
    Acknowledge,
    AtomicAcknowledge
  } kind_e;

  // What a frame tells the side that receives it.
  typedef enum logic [2:0] {
    NoNews,
    Arrived,
    Lost,
    Refused,
    Congested
  } news_e;

  typedef struct packed {
    kind_e kind;
    logic asks;  // for an ACK
    psn_t psn;
    bytes_t bytes;
    beat_t last_beat;
  } sent_t;

  typedef struct packed {
    news_e news;
    psn_t  psn;
    logic  becn;
  } heard_t;

  // A stored frame, while it waits for a grant.
  typedef struct packed {
    kind_e     kind;
    logic      asks;
    psn_t      psn;
    position_t end_position;
    beat_t     last_beat;
  } waiting_t;

  // How a frame leaves the buffer.
  typedef struct packed {
    logic       dropped;
    logic       paced;
    logic [2:0] rank;
    beat_t      last_beat;
  } exit_t;

  // What a turn does for its queue pair. At most one is set.
  typedef struct packed {
    logic store;
    logic grant;
    logic ack;
    logic nak;
    logic cnp;
    logic timer;
    logic open;
    logic close;
  } step_t;

  // A turn lasts six cycles, and bit n is set in its stage n.
  typedef logic [5:0] stage_t;

  // A queue pair's waiting frames, as a turn finds and leaves them.
  typedef struct packed {
    logic      open;          // this and the next four: before the turn, from stage 2
    logic      waits;
    position_t stored;
    position_t granted;
    position_t released;
    logic      sends;         // from stage 4: the first frame is released
    logic      rewinds;       // this and the rest: in stage 5
    logic      opens;
    logic      unasked;       // the grant is for more than was stored
    position_t granted_next;
  } progress_t;

  typedef enum logic [1:0] {
    Probe,
    Insert,
    Remove
  } edit_e;

  // One bit for each counter, the first in bit 0.
  typedef struct packed {
    logic malformed_received;
    logic missed;
    logic unknown;
    logic cnp;
    logic other_nak;
    logic sequence_nak;
    logic ack;
    logic timeout;
    logic unrecorded;
    logic rewind;
    logic flushed;
    logic too_long;
    logic malformed_sent;
    logic passed;
    logic paced;
  } events_t;

  // Whether no later ACK may pass it, once it waits.
  function automatic logic returns_data(kind_e kind);
    return kind inside {Response, AtomicAcknowledge};
  endfunction

  function automatic logic precedes(position_t a, position_t b);
    return $signed(a - b) < 0;
  endfunction

  function automatic logic psn_precedes(psn_t a, psn_t b);
    return $signed(a - b) < 0;
  endfunction
endpackage
