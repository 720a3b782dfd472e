// Watches a stream of Ethernet frames, and says of each what it is to RoCEv2.
//
// Timing: a frame whose last beat comes in cycle n is reported in n+6, with the tag of cycle n.
module weft_nic_roce_parser
  import weft_nic_roce_pkg::*;
#(
    parameter bit          Received = 1'b0,  // the remote address is the source
    parameter int unsigned TagBits  = 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic               beat_i,
    input logic [      511:0] data_i,
    input logic [       63:0] keep_i,
    input logic               last_i,
    input logic [TagBits-1:0] tag_i,

    output logic                 valid_o,
    output kind_e                kind_o,
    output logic                 asks_o,
    output heard_t               heard_o,
    output key_t                 key_o,
    output bytes_t               bytes_o,
    output logic   [TagBits-1:0] tag_o
);
  typedef struct packed {
    logic [7:0]  version_and_words;
    logic [7:0]  service;
    logic [15:0] length;
    logic [17:0] identity;
    logic        more_fragments;
    logic [12:0] fragment_offset;
    logic [7:0]  hops;
    logic [7:0]  protocol;
    logic [15:0] checksum;
    logic [31:0] source;
    logic [31:0] destination;
  } ipv4_t;

  typedef struct packed {
    logic [3:0]   version;
    logic [27:0]  class_and_label;
    logic [15:0]  payload_length;
    logic [7:0]   protocol;
    logic [7:0]   hops;
    logic [127:0] source;
    logic [127:0] destination;
  } ipv6_t;

  // UDP's header, the base transport header, and the first byte of an AETH.
  typedef struct packed {
    logic [15:0] source_port;
    logic [15:0] port;
    logic [15:0] length;
    logic [15:0] checksum;
    logic [2:0]  service;
    logic [4:0]  operation;
    logic [3:0]  flags;
    logic [3:0]  version;
    logic [16:0] partition_and_fecn;
    logic        becn;
    logic [5:0]  reserved;
    logic [23:0] number;
    logic        ack_request;
    logic [6:0]  reserved_too;
    psn_t        psn;
    logic [7:0]  syndrome;
  } transport_t;

  localparam int unsigned TypeOffset = 12;
  localparam int unsigned PacketBits = 16 + $bits(ipv6_t) + $bits(transport_t);
  localparam int unsigned HeadBytes = 4 + PacketBits / 8;
  localparam logic [15:0] Vlan = 16'h8100, Ipv4 = 16'h0800, Ipv6 = 16'h86dd, RocePort = 4791;
  localparam logic [7:0] Udp = 17;
  // UDP's header, the base transport header and the ICRC; and with an AETH.
  localparam logic [15:0] Shortest = 24, ShortestWithAeth = 28;

  localparam logic [2:0] Rc = 0, Uc = 1, Ud = 3, Notice = 4, Xrc = 5;
  localparam logic [4:0] Cnp = 1, ReadFirst = 13, ReadMiddle = 14, ReadOnly = 16, AtomicAck = 18;
  localparam logic [1:0] Ack = 0, Nak = 3;

  logic [5:1] ends_q;
  logic [6:1][TagBits-1:0] tags_q;

  assign tag_o = tags_q[6];

  always_ff @(posedge clk_i) begin
    {valid_o, ends_q} <= rst_i ? '0 : {ends_q, beat_i && last_i};
    tags_q            <= {tags_q[5:1], tag_i};
  end

  // Cycles 1 and 2: the bytes from the EtherType on, the first at the top; and the length.

  logic beat_q;
  logic [511:0] data_q;
  logic [63:0] keep_q;
  logic [64:0] keep_end_q;
  logic [6:0] last_bytes;
  logic [9:0] number_q, full_beats_q;
  logic first_q, second_q;
  logic [HeadBytes-1:0][7:0] head_q;

  weft_encoder #(65) u_last_bytes (
      .one_hot_i(keep_end_q),
      .index_o  (last_bytes)
  );

  always_ff @(posedge clk_i) begin
    beat_q       <= !rst_i && beat_i;
    data_q       <= data_i;
    keep_q       <= keep_i;
    keep_end_q   <= {keep_q, 1'b1} & ~{1'b0, keep_q};
    full_beats_q <= number_q;
    if (rst_i || ends_q[1]) {number_q, second_q, first_q} <= {10'd0, 2'b01};
    else if (beat_q) {number_q, second_q, first_q} <= {number_q + 1'b1, first_q, 1'b0};
  end

  for (genvar i = 0; i < HeadBytes; i++) begin : g_head
    localparam int unsigned Offset = TypeOffset + i;

    always_ff @(posedge clk_i) begin
      if (Offset < 64 ? first_q : second_q) head_q[HeadBytes-1-i] <= data_q[8*(Offset%64)+:8];
    end
  end

  // Cycle 3: without the VLAN tag.

  logic has_tag, has_tag_q;
  logic [PacketBits-1:0] packet_q;
  logic [5:3][15:0] bytes_q;

  assign has_tag = head_q[HeadBytes-1-:2] == Vlan;

  always_ff @(posedge clk_i) begin
    has_tag_q <= has_tag;
    packet_q  <= has_tag ? head_q[HeadBytes-5:0] : head_q[HeadBytes-1:4];
    bytes_q   <= {bytes_q[4:3], {full_beats_q, 6'd0} + 16'(last_bytes)};
  end

  // Cycle 4: without IP's header.

  logic [15:0] ether_type, payload_q;
  ipv4_t v4;
  ipv6_t v6;
  transport_t after_v4, after_v6, transport_q;
  logic is_v6, udp_q, fragment_q;
  logic [127:0] address_q;
  logic [  6:0] port_end_q;
  logic [ 16:0] ip_end_q;

  assign {ether_type, v6, after_v6} = packet_q;
  assign {v4, after_v4} = packet_q[PacketBits-17-:$bits(ipv4_t)+$bits(transport_t)];
  assign is_v6 = ether_type[15];

  always_ff @(posedge clk_i) begin
    if (is_v6) begin
      udp_q       <= ether_type == Ipv6 && v6.version == 6 && v6.protocol == Udp;
      fragment_q  <= 1'b0;
      address_q   <= Received ? v6.source : v6.destination;
      payload_q   <= v6.payload_length;
      port_end_q  <= has_tag_q ? 62 : 58;
      ip_end_q    <= 17'(v6.payload_length) + (has_tag_q ? 58 : 54);
      transport_q <= after_v6;
    end else begin
      udp_q <= ether_type == Ipv4 && v4.version_and_words == 8'h45 && v4.protocol == Udp &&
               v4.fragment_offset == '0;
      fragment_q <= v4.more_fragments;
      address_q <= {96'hffff, Received ? v4.source : v4.destination};
      payload_q <= v4.length - 20;
      port_end_q <= has_tag_q ? 42 : 38;
      ip_end_q <= 17'(v4.length) + (has_tag_q ? 18 : 14);
      transport_q <= after_v4;
    end
  end

  // Cycle 5: the checks.

  logic reliable, answers, roce_q, whole_q, sound_q, holds_base_q, holds_aeth_q, has_aeth_q;
  kind_e  kind_q;
  logic   asks_q;
  heard_t heard_q;
  key_t   key_q;

  assign reliable = transport_q.service inside {Rc, Xrc};
  assign answers  = reliable && transport_q.operation inside {[ReadFirst : AtomicAck]};

  always_ff @(posedge clk_i) begin
    roce_q <= udp_q && transport_q.port == RocePort && bytes_q[4] >= 16'(port_end_q);
    whole_q <= 17'(bytes_q[4]) >= ip_end_q && payload_q[15:14] == '0;
    sound_q <= transport_q.length == payload_q && !fragment_q && transport_q.version == '0;
    holds_base_q <= payload_q >= Shortest;
    holds_aeth_q <= payload_q >= ShortestWithAeth;
    has_aeth_q <= answers && transport_q.operation != ReadMiddle;
    key_q <= '{address: address_q, number: transport_q.number};

    if (answers && transport_q.operation == AtomicAck) kind_q <= AtomicAcknowledge;
    else if (answers) kind_q <= transport_q.operation <= ReadOnly ? Response : Acknowledge;
    else if (reliable) kind_q <= Request;
    else kind_q <= transport_q.service inside {Uc, Ud} ? Datagram : Other;

    asks_q <= transport_q.ack_request;
    heard_q.psn <= transport_q.psn;
    heard_q.becn <= transport_q.becn;
    if (transport_q.service == Notice && transport_q.operation == Cnp) heard_q.news <= Congested;
    else if (!answers || transport_q.operation == ReadMiddle) heard_q.news <= NoNews;
    else if (transport_q.syndrome[6:5] == Ack) heard_q.news <= Arrived;
    else heard_q.news <= transport_q.syndrome[6:0] == {Nak, 5'd0} ? Lost : Refused;
  end

  // Cycle 6.

  logic good;

  assign good = whole_q && sound_q && (has_aeth_q ? holds_aeth_q : holds_base_q);

  always_ff @(posedge clk_i) begin
    kind_o  <= !roce_q ? Other : good ? kind_q : Malformed;
    asks_o  <= asks_q;
    heard_o <= heard_q;
    if (!roce_q || !good) heard_o.news <= NoNews;
    key_o   <= key_q;
    bytes_o <= bytes_t'(bytes_q[5]);
  end

  logic unused;
  assign unused = ^{v4, v6, transport_q, data_q};
endmodule
