// The nodes of any number of first-in, first-out lists. The user keeps each list's ends.
//
// Timing: after read_i in cycle n, first_o is the list's first node from n+2. next_o is
//   combinational, and after a pop it is right from n+2 too.
// Contract: list_i stays the same from the read to the write. Push an index that is in no list, or
//   pop a list that is not empty, but not both. Do not read while writing. A list of zeros is empty.
module weft_nic_roce_lists #(
    parameter  int unsigned Nodes     = 4,
    parameter  int unsigned Width     = 8,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Nodes)
) (
    input logic clk_i,

    input  logic [2*IndexBits:0] list_i,
    output logic                 any_o,
    output logic                 several_o,
    output logic [IndexBits-1:0] first_index_o,

    input  logic             read_i,
    output logic [Width-1:0] first_o,

    input  logic                 write_i,
    input  logic                 push_i,
    input  logic [IndexBits-1:0] index_i,
    input  logic [    Width-1:0] node_i,
    input  logic                 pop_i,
    output logic [2*IndexBits:0] next_o
);
  logic [IndexBits-1:0] last, second, second_q;
  logic [Width-1:0] first;

  assign {any_o, first_index_o, last} = list_i;

  weft_ram #(Width, 2 ** IndexBits) u_nodes (
      .clk_i,
      .write_i      (write_i && push_i),
      .write_index_i(index_i),
      .write_data_i (node_i),
      .read_i,
      .read_index_i (first_index_o),
      .read_data_o  (first)
  );

  weft_ram #(IndexBits, 2 ** IndexBits) u_links (
      .clk_i,
      .write_i      (write_i && push_i && any_o),
      .write_index_i(last),
      .write_data_i (index_i),
      .read_i,
      .read_index_i (first_index_o),
      .read_data_o  (second)
  );

  always_ff @(posedge clk_i) begin
    first_o   <= first;
    second_q  <= second;
    several_o <= any_o && first_index_o != last;
  end

  always_comb begin
    if (push_i) next_o = {1'b1, any_o ? first_index_o : index_i, index_i};
    else if (pop_i) next_o = {several_o, several_o ? second_q : last, last};
    else next_o = list_i;
  end
endmodule
