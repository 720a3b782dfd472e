// Hands out the nodes of the write buffer, and takes them back in any order.
//
// The free nodes form a chain. Nodes that are taken in a row are therefore linked already, and a
// burst needs to remember only its first. The links are kept twice, for two readers.
//
// Timing: after reset it frees every node, one a cycle. A node given back in cycle n can be taken
//   from n+2. next_o follows a cycle after follow_i, and holds.
// Contract: take only with room; give back only when ready; follow only a node that is being given
//   back, and after which another was taken.
module weft_mmu_axi_links #(
    parameter int unsigned NodeBits = 9,
    parameter int unsigned Parity   = 0
) (
    input  logic clk_i,
    input  logic rst_i,
    output logic ready_o,

    output logic                room_o,
    output logic [NodeBits-1:0] head_o,
    input  logic                take_i,

    input  logic                give_i,
    input  logic [NodeBits-1:0] given_i,
    input  logic                follow_i,
    output logic [NodeBits-1:0] next_o,

    output logic corrupt_o
);
  localparam int unsigned LinkBits = NodeBits + Parity;
  typedef logic [NodeBits-1:0] node_t;

  logic [NodeBits:0] free_q;
  node_t appended_q, tail_q, only_q;
  logic append_q, several, runs_out, head_is_only_q;
  logic [1:0] read, read_q;
  logic [1:0][LinkBits-1:0] links;

  assign several  = free_q >> 1 != '0;
  assign runs_out = !several && (take_i || !room_o);
  assign read     = {follow_i, take_i && several};
  assign head_o   = head_is_only_q ? only_q : node_t'(links[0]);
  assign next_o   = node_t'(links[1]);

  // The tail of a chain that ran out is in use. Its burst may go on, so it is linked all the same.
  for (genvar copy = 0; copy < 2; copy++) begin : g_copy
    weft_ram #(
        .Width(LinkBits),
        .Depth(2 ** NodeBits)
    ) u_links (
        .clk_i,
        .write_i      (append_q),
        .write_index_i(tail_q),
        .write_data_i (LinkBits'({^appended_q, appended_q})),
        .read_i       (read[copy]),
        .read_index_i (copy == 0 ? head_o : given_i),
        .read_data_o  (links[copy])
    );
  end

  always_ff @(posedge clk_i) begin
    if (runs_out) only_q <= appended_q;
    head_is_only_q <= runs_out || (head_is_only_q && !take_i);

    if (rst_i) begin
      ready_o    <= 1'b0;
      append_q   <= 1'b1;
      appended_q <= '0;
      tail_q     <= '0;
      free_q     <= '0;
      room_o     <= 1'b0;
      read_q     <= '0;
      corrupt_o  <= 1'b0;
    end else begin
      if (appended_q == '1) ready_o <= 1'b1;
      append_q   <= ready_o ? give_i : appended_q != '1;
      appended_q <= ready_o ? given_i : appended_q + 1'b1;
      if (append_q) tail_q <= appended_q;
      if (append_q != take_i) free_q <= append_q ? free_q + 1'b1 : free_q - 1'b1;
      room_o    <= append_q || !runs_out;
      read_q    <= read;
      corrupt_o <= Parity != 0 && (read_q & {^links[1], ^links[0]}) != '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      taken_only_with_room : assert (!take_i || room_o);
      given_only_when_ready : assert (!give_i || ready_o);
    end
  end
`endif
endmodule
