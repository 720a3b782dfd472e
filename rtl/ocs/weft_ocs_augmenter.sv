// Records the forest as rows are scanned, settles the claims, and walks the winners' paths. It
// also keeps which rows are free, and passes on the auction's matches as steps.
//
// Timing: a column's link is given at stage 2. A winner's first step is at stage 8 or later, and a
//   step's strobes are in the cycle after it.
module weft_ocs_augmenter #(
    parameter  int unsigned Ports     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Ports)
) (
    input logic clk_i,
    input logic rst_i,
    input logic new_round_i, // every row is with the auction

    // A bid's row is told its column whether it wins or not: a loser gets another later.
    input logic                 bid_i,
    input logic [IndexBits-1:0] bid_row_i,
    input logic [IndexBits-1:0] bid_column_i,
    input logic                 bid_untouched_i,
    input logic                 left_i,
    input logic [IndexBits-1:0] left_row_i,

    input logic                 claim_i,
    input logic [IndexBits-1:0] column_i,
    input logic [IndexBits-1:0] parent_i,
    input logic                 untouched_i,
    input logic [IndexBits-1:0] row4_i,
    input logic                 root4_i,
    input logic                 inner4_i,

    output logic [    Ports-1:0] free_rows_o,
    output logic                 busy_o,           // a path is offered or being walked
    output logic                 stepped_o,
    output logic [    Ports-1:0] step_rows_o,
    output logic [    Ports-1:0] step_columns_o,
    output logic [IndexBits-1:0] step_column_o,
    output logic                 step_untouched_o
);
  // How a column was reached.
  typedef struct packed {
    logic [IndexBits-1:0] column;
    logic [IndexBits-1:0] parent;
    logic                 untouched;
  } link_t;

  typedef struct packed {
    link_t                link;
    logic [IndexBits-1:0] root;
  } path_t;

  localparam int unsigned LinkBits = $bits(link_t);
  localparam int unsigned PathBits = $bits(path_t);

  link_t link3_q, onward, step;
  path_t path4_q, path5_q, offered, step_q;
  logic [IndexBits-1:0] root;
  logic claim3_q, claim4_q, won5_q, waiting, walking_q, take;

  // A row is scanned again whenever its column improves, so both are right when the search ends.
  weft_lutram #(
      .Width(IndexBits),
      .Depth(Ports)
  ) u_roots (
      .clk_i,
      .write_i      (root4_i || inner4_i),
      .write_index_i(row4_i),
      .write_data_i (root4_i ? row4_i : path4_q.root),
      .read_index_i (link3_q.parent),
      .read_data_o  (root)
  );

  weft_lutram #(
      .Width(LinkBits),
      .Depth(Ports)
  ) u_links (
      .clk_i,
      .write_i      (inner4_i),
      .write_index_i(row4_i),
      .write_data_i (path4_q.link),
      .read_index_i (step_q.link.parent),
      .read_data_o  (onward)
  );

  weft_fifo #(
      .Width(PathBits),
      .Depth(Ports)
  ) u_winners (
      .clk_i,
      .rst_i,
      .push_i (won5_q),
      .data_i (path5_q),
      .valid_o(waiting),
      .ready_i(take),
      .data_o (offered)
  );

  assign take   = !walking_q || step_q.link.parent == step_q.root;
  assign step   = bid_i ? {bid_column_i, bid_row_i, bid_untouched_i} : step_q.link;
  assign busy_o = waiting || walking_q;

  always_ff @(posedge clk_i) begin
    link3_q <= {column_i, parent_i, untouched_i};
    path4_q <= {link3_q, root};
    path5_q <= path4_q;
    if (take) step_q <= offered;
    else step_q.link <= onward;

    step_rows_o      <= (walking_q || bid_i) && !rst_i ? Ports'(1) << step.parent : '0;
    step_columns_o   <= walking_q && !rst_i ? Ports'(1) << step_q.link.column : '0;
    step_column_o    <= step.column;
    step_untouched_o <= step.untouched;

    if (new_round_i) free_rows_o <= '0;
    else if (left_i) free_rows_o <= free_rows_o | Ports'(1) << left_row_i;
    else if (claim4_q) free_rows_o <= free_rows_o & ~(Ports'(1) << path4_q.root);

    if (rst_i) begin
      {claim3_q, claim4_q, won5_q, walking_q, stepped_o} <= '0;
    end else begin
      claim3_q  <= claim_i;
      claim4_q  <= claim3_q;
      won5_q    <= claim4_q && free_rows_o[path4_q.root];
      walking_q <= waiting || !take;
      stepped_o <= walking_q;
    end
  end
endmodule
