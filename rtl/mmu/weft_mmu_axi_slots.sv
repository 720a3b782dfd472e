// The bursts of one direction, from their request to the core until their answer. Each leaves as
// an address to memory, or as an error.
//
// Timing: one burst in 2 cycles. A response in cycle n can give an address from n+4.
// Contract: once stopped_i is high, every burst that has not left becomes an error.
module weft_mmu_axi_slots
  import weft_mmu_pkg::*;
  import weft_mmu_axi_pkg::*;
#(
    parameter  int unsigned Write    = 0,
    parameter  int unsigned Bursts   = 4,
    parameter  int unsigned IdBits   = 4,
    parameter  int unsigned NodeBits = 1,
    parameter  int unsigned SpaBits  = 56,
    parameter  int unsigned Parity   = 0,
    localparam int unsigned SlotBits = weft_pkg::index_bits(Bursts)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                  valid_i,
    output logic                  ready_o,
    input  logic   [  IdBits-1:0] id_i,
    input  burst_t                burst_i,
    input  logic   [NodeBits-1:0] node_i,   // where its data starts

    // The tag is the slot, and below it Write.
    output logic     request_valid_o,
    input  logic     request_ready_i,
    output request_t request_o,

    input logic                decide_i,
    input logic [SlotBits-1:0] decided_i,
    input logic                faults_i,
    input logic [ SpaBits-1:0] address_i,

    input logic can_leave_i,
    input logic can_fail_i,
    output logic leaves_o,
    output logic fails_o,  // of the burst that is to leave, as are the next three
    output logic [IdBits-1:0] id_o,
    output len_t len_o,
    output logic [NodeBits-1:0] node_o,

    output logic                         memory_valid_o,
    input  logic                         memory_ready_i,
    output logic            [IdBits-1:0] memory_id_o,
    output system_address_t              memory_address_o,
    output shape_t                       memory_shape_o,

    input logic              answered_i,
    input logic [IdBits-1:0] answered_id_i,

    input  logic mark_i,
    output logic marked_o,
    input  logic stopped_i,
    output logic corrupt_o,
    output logic busy_o
);
  typedef struct packed {
    logic [2:0]          size;
    logic [1:0]          kind;
    logic [NodeBits-1:0] node;
  } details_t;

  localparam int unsigned DetailsBits = $bits(details_t) + Parity;
  localparam int unsigned AddressBits = SpaBits + Parity;

  logic [Bursts-1:0] used, oldest;
  logic [SlotBits-1:0] admitted, pick, fetched_slot_q;
  logic [IdBits-1:0] id_q, pick_id;
  logic [NodeBits-1:0] node_q;
  logic [DetailsBits-1:0] details_word;
  logic [AddressBits-1:0] address_word;
  logic [SpaBits-1:0] fetched_address_q;
  burst_t burst_q;
  details_t details, fetched_q;
  // Registers, like the IDs, so that a burst can be answered whatever happens to a RAM.
  len_t [Bursts-1:0] lens_q;
  logic
      valid_q, room, admit_q, pick_valid, pick_faulted, fetch, fetched_valid_q, faulted_q, in_turn;

  weft_mmu_axi_order #(
      .Bursts(Bursts),
      .IdBits(IdBits)
  ) u_order (
      .clk_i,
      .rst_i,
      .used_o        (used),
      .room_o        (room),
      .id_i          (id_q),
      .admit_i       (admit_q),
      .admitted_o    (admitted),
      .decide_i,
      .decided_i,
      .faults_i,
      .stopped_i,
      .pick_valid_o  (pick_valid),
      .pick_o        (pick),
      .pick_id_o     (pick_id),
      .pick_faulted_o(pick_faulted),
      .fetch_i       (fetch),
      .oldest_o      (oldest),
      .answered_i,
      .answered_id_i,
      .mark_i,
      .marked_o
  );

  assign details = '{size: burst_q.shape.size, kind: burst_q.shape.kind, node: node_q};

  weft_lutram #(
      .Width(DetailsBits),
      .Depth(Bursts)
  ) u_details (
      .clk_i,
      .write_i      (admit_q),
      .write_index_i(admitted),
      .write_data_i (DetailsBits'({^details, details})),
      .read_index_i (pick),
      .read_data_o  (details_word)
  );

  weft_lutram #(
      .Width(AddressBits),
      .Depth(Bursts)
  ) u_addresses (
      .clk_i,
      .write_i      (decide_i),
      .write_index_i(decided_i),
      .write_data_i (AddressBits'({^address_i, address_i})),
      .read_index_i (pick),
      .read_data_o  (address_word)
  );

  assign ready_o = !valid_q || admit_q;
  assign fetch = pick_valid && !fetched_valid_q;
  assign fails_o = faulted_q || stopped_i;
  // A burst that was picked for memory, and fails after all, must not pass those that went there.
  assign in_turn = faulted_q || oldest[fetched_slot_q];
  assign leaves_o = fetched_valid_q && can_leave_i &&
      (fails_o ? can_fail_i && in_turn : !memory_valid_o);
  assign node_o = fetched_q.node;
  assign busy_o = valid_q || used != '0;

  always_ff @(posedge clk_i) begin
    if (ready_o) {id_q, burst_q, node_q} <= {id_i, burst_i, node_i};
    for (int unsigned slot = 0; slot < Bursts; slot++) begin
      if (!used[slot]) lens_q[slot] <= burst_q.shape.len;
    end

    if (admit_q) begin
      request_o                          <= '0;
      {request_o.page, request_o.offset} <= burst_q.address;
      request_o.source                   <= burst_q.source;
      request_o.tag                      <= 11'({admitted, Write != 0});
      request_o.write                    <= Write != 0;
      request_o.verdict                  <= burst_q.legal ? StatusOk : StatusIllegal;
    end

    if (fetch) begin
      fetched_slot_q    <= pick;
      fetched_q         <= details_t'(details_word);
      fetched_address_q <= SpaBits'(address_word);
      faulted_q         <= pick_faulted;
      id_o              <= pick_id;
      len_o             <= lens_q[pick];
    end

    if (fetched_valid_q && !memory_valid_o) begin
      memory_id_o      <= id_o;
      memory_address_o <= system_address_t'(fetched_address_q);
      memory_shape_o   <= '{len: len_o, size: fetched_q.size, kind: fetched_q.kind};
    end

    if (rst_i) begin
      {valid_q, admit_q, request_valid_o, fetched_valid_q, memory_valid_o, corrupt_o} <= '0;
      {memory_id_o, memory_address_o, memory_shape_o} <= '0;
    end else begin
      valid_q         <= valid_i || !ready_o;
      admit_q         <= !ready_o && room && (!request_valid_o || request_ready_i);
      request_valid_o <= admit_q || (request_valid_o && !request_ready_i);
      fetched_valid_q <= fetch || (fetched_valid_q && !leaves_o);
      memory_valid_o  <= memory_valid_o ? !memory_ready_i : leaves_o && !fails_o;
      corrupt_o       <= Parity != 0 && fetch && (^details_word || ^address_word);
    end
  end
endmodule
