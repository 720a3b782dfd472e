// What the parts of weft_nic_corundum share.
package weft_nic_corundum_pkg;
  // The rate limiter fills a bucket in grants of 2^QuantumBits bytes.
  localparam int unsigned QuantumBits = 10;

  typedef logic [19:0] mbps_t;  // 0 is no cap
  typedef logic [15:0] length_t;
  // Wide enough for a full bucket and the longest packet for each of 256 tags, either way.
  typedef logic signed [25:0] level_t;
  typedef logic [$bits(level_t)-QuantumBits-1:0] quanta_t;

  // A bucket holds two quanta, and what its rate brings in 8 us: a byte for each Mb/s.
  function automatic level_t full_level(mbps_t rate);
    return level_t'(rate) + (level_t'(2) << QuantumBits);
  endfunction

  // What a queue asks of the transmit engine in its turn.
  typedef struct packed {
    logic    asks;
    logic    capped;
    length_t reserved;  // from its bucket, if it is capped
  } turn_t;

  typedef struct packed {
    logic   empty;
    level_t refund;  // what was reserved, less the packet's length
  } status_t;

  // An access by the host. One that sets nothing is a read.
  typedef struct packed {
    logic  sets_enabled;
    logic  enabled;
    logic  sets_rate;
    mbps_t rate;
  } access_t;

  typedef struct packed {
    logic  enabled;
    logic  active;
    logic  scheduled;
    mbps_t rate;
  } shown_t;
endpackage
