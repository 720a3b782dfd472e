// The types that the NIC rate limiter's modules share. docs/blocks/nic-arithmetic.md gives their
// units.
//
// An event that starts in cycle s is at *stage* n in cycle s + n, and bit n of a `stages_t` is set
// while one is. Events are at least 4 cycles apart. A signal whose name ends in a number is valid
// at that stage. A register is loaded only when an event passes, which saves power and simulation
// time.
package weft_nic_pkg;
  localparam int unsigned Spacing = 4;
  localparam int unsigned Hold = 40;
  localparam int unsigned Return = 44;
  localparam int unsigned Latency = 80;
  localparam int unsigned Drain = 88;

  localparam int unsigned Seats = 24;
  localparam int unsigned Kinds = 6;
  localparam int unsigned Levels = 21;
  localparam int unsigned FirstSlotBits = 5;
  localparam int unsigned WaitingLists = 9;
  localparam int unsigned Cutoffs = 7;
  localparam int unsigned Counters = 11;

  typedef logic [Drain-1:0] stages_t;
  typedef logic [47:0] time_t;
  typedef logic [15:0] id_t;  // of a flow or a job
  typedef logic [$clog2(Seats)-1:0] seat_t;
  typedef logic [8:0] arrivals_t;
  typedef logic [35:0] count_t;  // bytes, modulo 2^36
  typedef logic [13:0] packet_t;
  typedef logic [35:0] window_t;
  typedef logic [31:0] rate_t;
  typedef logic [35:0] pace_t;
  typedef logic [14:0] factor_t;
  typedef logic [16:0] share_t;
  typedef logic [15:0] log_t;
  typedef logic signed [18:0] exponent_t;
  typedef logic [4:0] level_t;
  typedef logic [Levels-1:0] levels_t;

  localparam window_t OnePacket = 36'h10_0000;
  localparam factor_t UnitFactor = 15'h1000;
  localparam share_t Whole = 17'h1_0000;

  typedef enum logic [2:0] {
    Fixed,
    Reno,
    Cubic,
    Dctcp,
    Dcqcn,
    Swift,
    Homa,
    NoProtocol
  } protocol_e;

  typedef enum logic [2:0] {
    Doorbell,
    Ack,
    MarkedAck,
    Cnp,
    Loss,
    Timeout
  } kind_e;

  typedef enum logic [3:0] {
    OpenFlow,
    LimitFlow,
    CloseFlow,
    ReadFlow,
    SetJob,
    ClearJob,
    ReadJob,
    Apply,
    Capture,
    CaptureAndClear
  } operation_e;

  // Commands and constants.

  typedef struct packed {
    id_t         job;
    protocol_e   protocol;
    logic [2:0]  rank;      // the priority, which is a keyword
    packet_t     packet;
    logic [7:0]  overhead;
    pace_t       pace;
    logic [23:0] burst;
  } flow_settings_t;

  typedef struct packed {
    logic signed [15:0] slope;
    logic signed [15:0] intercept;
    logic               scales_increase;
    logic               scales_decrease;
    logic               scales_timer;
    logic               shares_increase;
    logic               paces_window;
    logic               eases_cut;
    logic               adapts_dcqcn;
    logic               priorities;
  } shape_t;

  typedef struct packed {
    shape_t      shape;
    logic        fixed_bytes;
    logic        fixed_gap;
    logic [39:0] max_bytes;
    logic [31:0] max_gap;
  } job_settings_t;

  typedef struct packed {
    logic [31:0] gap;
    logic [7:0]  iteration_share;
    logic [3:0]  bytes_decay;
    logic [3:0]  gap_decay;
  } phase_constants_t;

  typedef struct packed {
    logic [15:0] first;
    logic [15:0] threshold;
    logic [15:0] minimum;
    logic [15:0] maximum;
    logic [30:0] idle_time;
    logic        restart;
    logic [15:0] reno_keep;
    logic [15:0] cubic_keep;
    logic        dctcp_grows_in_recovery;
    logic [11:0] swift_increase;
    logic [15:0] swift_minimum;
  } window_constants_t;

  typedef struct packed {
    logic [12:0] friendly;
    logic        fast_convergence;
    logic [16:0] scale;
  } cubic_constants_t;

  typedef struct packed {
    logic [27:0] target;
    logic [15:0] beta;
    logic [15:0] keep;
  } swift_constants_t;

  typedef struct packed {
    logic [15:0] gain;
    logic [7:0]  threshold;
    logic        alpha_first;
    logic        always_sets_target;
    logic [19:0] decay;
    logic [23:0] alpha_frequency;
    logic [23:0] timer_frequency;
    logic [31:0] bytes;
    rate_t       increase;
    rate_t       hyper_increase;
    rate_t       minimum;
    rate_t       maximum;
  } dcqcn_constants_t;

  typedef struct packed {
    logic [29:0]              credit;
    logic [15:0]              homa_window;
    logic [Cutoffs-1:0][23:0] homa_cutoffs;
  } terms_constants_t;

  typedef struct packed {
    logic [15:0] log_reference;
    logic [15:0] patience;
    logic [15:0] least_window;
    logic [13:0] cut_depth;
    logic [23:0] frequency;
    logic [23:0] holdoff;
    logic [3:0] increase_shift;
    rate_t least_increase;
    rate_t most_increase;
  } mlcc_constants_t;

  typedef struct packed {
    mlcc_constants_t   mlcc;
    phase_constants_t  phase;
    window_constants_t window;
    cubic_constants_t  cubic;
    logic [15:0]       dctcp_gain;
    swift_constants_t  swift;
    dcqcn_constants_t  dcqcn;
    terms_constants_t  terms;
  } constants_t;

  // Events, in the order in which they pass through the block.

  typedef struct packed {
    id_t   index;
    seat_t seat;
    kind_e kind;
  } turn_t;

  // A command has only the index of its turn.
  typedef struct packed {
    logic  command;
    turn_t turn;
  } arrival_t;

  // Of the arrivals that an event takes.
  typedef struct packed {
    arrivals_t   count;
    count_t      bytes;  // with bit 35 set, 2^35 or more
    logic [27:0] delay;
  } sum_t;

  // What an event does to its job. An event without effect has no bit set.
  typedef struct packed {
    logic        wakes;
    logic        finishes;
    logic        sets;
    logic        clears;
    logic        reads;
    logic [31:0] acked;
  } job_event_t;

  // What the protocols see. An event without effect has the protocol NoProtocol.
  typedef struct packed {
    protocol_e   protocol;
    logic        opens;
    logic        wakes;
    logic        ack;
    logic        cnp;
    logic        loss;
    logic        timeout;
    logic        ecn;
    logic [31:0] bytes;
    logic [31:0] flight;
    logic [31:0] elapsed;
    logic [27:0] delay;
    packet_t     packet;
  } event_t;

  // A job after an event.
  typedef struct packed {
    shape_t shape;
    logic [16:0] active_flows;
    logic [39:0] bytes;
    logic [39:0] max_bytes;
    logic [31:0] phase_start;
    logic [31:0] now;
  } progress_t;

  // It scales what a cut keeps, or what it loses.
  typedef struct packed {
    logic of_loss;
    factor_t factor;
  } down_t;

  typedef struct packed {
    factor_t up;
    down_t down;
    factor_t timer;
    logic paces_window;
    logic adapts_dcqcn;
  } factors_t;

  // What a job has to say about its flows' priority.
  typedef struct packed {
    logic by_rank;
    logic [2:0] rank;
    logic by_factor;
    factor_t factor;
  } urgency_t;

  // A flow after an event, for its message.
  typedef struct packed {
    logic        sends;
    logic        reads;
    logic        open;
    protocol_e   protocol;
    logic [2:0]  rank;
    packet_t     packet;
    logic [7:0]  overhead;
    pace_t       pace;
    logic [23:0] burst;
    count_t      rung;
    count_t      done;
    logic        pushes;    // a doorbell of 0 bytes, which opens a full window
    logic [31:0] flight;
    logic [31:0] backlog;
  } flow_t;

  // A protocol's state after an event. It is 0 for Homa and a fixed rate.
  typedef struct packed {
    logic [35:0] level;   // the window, or R_C in bits 35:4
    logic [31:0] target;  // as `shown_flow_target`
    share_t      alpha;
    logic        cut;
    logic        paced;   // if its window is below one packet
  } outcome_t;

  typedef struct packed {
    logic        open;
    logic        windowed;
    count_t      rung;
    count_t      limit;
    packet_t     packet;
    logic [7:0]  overhead;
    pace_t       pace;
    logic [27:0] cost;
    level_t      level;
    logic [29:0] credit;
    logic [2:0]  rank;
  } terms_t;

  // What the registers show.

  typedef struct packed {
    share_t      alpha;
    protocol_e   protocol;
    logic [2:0]  rank;
    logic [31:0] level;
    logic [31:0] target;
    logic [31:0] backlog;
  } shown_flow_t;

  typedef struct packed {
    logic [15:0] active_flows;  // saturated
    logic [39:0] bytes;
    logic [39:0] max_bytes;
    logic [31:0] max_gap;
    logic [31:0] phases;
    logic [31:0] iterations;
    logic [31:0] iteration_start;
  } shown_job_t;

  // In the order of the counters, from bit 0.
  typedef struct packed {
    logic ignored_feedback;
    logic timeout;
    logic loss;
    logic cnp;
    logic marked_ack;
    logic ack;
    logic refused_doorbell;
    logic doorbell;
  } counted_t;

  // The index of the highest bit that is set, or 0. Four bits at a time keep the logic shallow.
  function automatic logic [4:0] highest(logic [31:0] bits);
    logic [4:0] index = '0;
    if (bits == '0) return '0;
    for (int unsigned first = 0; first < 32; first += 4) begin
      logic [3:0] four = bits[first+:4];
      if (four != '0 && (bits >> first >> 4) == '0) begin
        index |= 5'(first) | 5'({four[3] || four[2], four[3] || (!four[2] && four[1])});
      end
    end
    return index;
  endfunction

  // Each bit that is set, and all below it.
  function automatic logic [31:0] and_below(logic [31:0] bits);
    logic [31:0] filled = bits;
    for (int unsigned step = 0; step < 5; step++) filled |= filled >> (1 << step);
    return filled;
  endfunction

  function automatic logic [31:0] and_above(logic [31:0] bits);
    logic [31:0] filled = bits;
    for (int unsigned step = 0; step < 5; step++) filled |= filled << (1 << step);
    return filled;
  endfunction

  function automatic logic is_ack(kind_e kind);
    return kind == Ack || kind == MarkedAck;
  endfunction

  function automatic logic [15:0] sat16(logic [63:0] value);
    return value[63:16] != '0 ? '1 : value[15:0];
  endfunction

  function automatic logic [31:0] sat32(logic [63:0] value);
    return value[63:32] != '0 ? '1 : value[31:0];
  endfunction

  function automatic window_t packets(logic [15:0] count);
    return {count, 20'b0};
  endfunction

  function automatic share_t at_most_whole(logic [31:0] value);
    return value[31:16] != '0 ? Whole : 17'(value[15:0]);
  endfunction

  // The logarithm of a / b, scaled by 2^fraction_bits.
  function automatic exponent_t log_ratio(log_t a, log_t b, int unsigned fraction_bits);
    return exponent_t'(a) - exponent_t'(b) + exponent_t'(fraction_bits * 1024);
  endfunction
endpackage
