// Stores the beats of writes, and drains whole bursts in any order: to memory, or to nowhere.
//
// Timing: one beat a cycle each way. A drain that starts in cycle n offers its first beat from n+3,
//   and follows the one before with no gap.
// Contract: a beat with wrong parity leaves with no strobe set, as does each after stopped_i.
module weft_mmu_axi_buffer
  import weft_mmu_axi_pkg::*;
#(
    parameter  int unsigned DataBits = 64,
    parameter  int unsigned NodeBits = 9,
    parameter  int unsigned Parity   = 0,
    localparam int unsigned Lanes    = DataBits / 8
) (
    input  logic clk_i,
    input  logic rst_i,
    output logic open_o,

    output logic                room_o,
    output logic [NodeBits-1:0] node_o,
    input  logic                store_i,
    input  logic [DataBits-1:0] data_i,
    input  logic [   Lanes-1:0] strobes_i,

    output logic                can_drain_o,
    input  logic                drain_i,
    input  logic [NodeBits-1:0] first_node_i,
    input  len_t                len_i,
    input  logic                discard_i,

    output logic                wvalid_o,
    input  logic                wready_i,
    output logic [DataBits-1:0] wdata_o,
    output logic [   Lanes-1:0] wstrb_o,
    output logic                wlast_o,

    input  logic stopped_i,
    output logic corrupt_o,
    output logic busy_o
);
  localparam int unsigned BeatBits = Lanes + DataBits;
  localparam int unsigned WordBits = BeatBits + Parity;
  // Parity is checked in two steps, because little logic fits behind a block RAM.
  localparam int unsigned Groups = (WordBits + 15) / 16;

  logic [BeatBits-1:0] stored_q;
  logic [WordBits-1:0] word;
  logic [Groups-1:0][15:0] groups;
  logic [Groups-1:0] odd_q;
  logic [Lanes-1:0] strobes_q;
  logic [NodeBits-1:0] stored_node_q, first_node_q, next_node, node;
  len_t left_q;
  logic store_q, draining_q, first_q, last_q, discard_q, read_q, read_last_q;
  logic advance, step, wrong, stopped_q, wrong_q, wrong_link;

  assign advance     = !wvalid_o || wready_i;
  assign step        = draining_q && advance;
  assign can_drain_o = !draining_q || (last_q && advance);
  assign node        = first_q ? first_node_q : next_node;
  assign groups      = (16 * Groups)'(word);
  assign wrong       = Parity != 0 && ^odd_q;
  assign wstrb_o     = wrong || stopped_q ? '0 : strobes_q;
  assign corrupt_o   = wrong_q || wrong_link;
  assign busy_o      = !open_o || draining_q || read_q || wvalid_o;

  weft_mmu_axi_links #(
      .NodeBits(NodeBits),
      .Parity  (Parity)
  ) u_links (
      .clk_i,
      .rst_i,
      .ready_o  (open_o),
      .room_o,
      .head_o   (node_o),
      .take_i   (store_i),
      .give_i   (step),
      .given_i  (node),
      .follow_i (step && !last_q),
      .next_o   (next_node),
      .corrupt_o(wrong_link)
  );

  weft_ram #(
      .Width(WordBits),
      .Depth(2 ** NodeBits)
  ) u_beats (
      .clk_i,
      .write_i      (store_q),
      .write_index_i(stored_node_q),
      .write_data_i (WordBits'({^stored_q, stored_q})),
      .read_i       (step),
      .read_index_i (node),
      .read_data_o  (word)
  );

  always_ff @(posedge clk_i) begin
    stored_q      <= {strobes_i, data_i};
    stored_node_q <= node_o;

    if (can_drain_o) begin
      first_node_q <= first_node_i;
      left_q       <= len_i;
      first_q      <= 1'b1;
      last_q       <= len_i == '0;
      discard_q    <= discard_i;
    end else if (advance) begin
      left_q  <= left_q - 1'b1;
      first_q <= 1'b0;
      last_q  <= left_q == len_t'(1);
    end

    if (advance) read_last_q <= last_q;
    if (advance && read_q) begin
      {strobes_q, wdata_o} <= BeatBits'(word);
      wlast_o              <= read_last_q;
      stopped_q            <= stopped_i;
      for (int unsigned group = 0; group < Groups; group++) odd_q[group] <= ^groups[group];
    end

    if (rst_i) begin
      {store_q, draining_q, read_q, wvalid_o, wrong_q} <= '0;
      {strobes_q, wdata_o, wlast_o} <= '0;
    end else begin
      store_q    <= store_i;
      draining_q <= drain_i || !can_drain_o;
      wrong_q    <= wvalid_o && wrong;
      if (advance) {wvalid_o, read_q} <= {read_q, draining_q && !discard_q};
    end
  end
endmodule
