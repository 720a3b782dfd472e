// A copy of the source map and the contexts, from which the host reads them back.
//
// Timing: after start_i in cycle c, the outputs show the source and the context from c+2.
module weft_mmu_inspector
  import weft_mmu_pkg::*;
#(
    parameter int unsigned Contexts = 4,
    parameter int unsigned Parity   = 0
) (
    input logic clk_i,
    input logic rst_i,
    input logic clearing_i, // each write of a source then also clears a context

    input source_write_t source_write_i,
    input logic          maintaining_i,
    input maintenance_t  maintenance_i,

    input  logic                 start_i,
    input  source_t              source_i,
    input  context_t             context_i,
    output source_entry_t        entry_o,
    output mode_e                mode_o,
    output size_e                merge_size_o,
    output logic          [41:0] root_o,        // its address's bits 55:14
    output logic                 corrupt_o
);
  localparam int unsigned ContextBits = weft_pkg::index_bits(Contexts);
  typedef logic [$bits(mode_e)+$bits(size_e)+$bits(root_o)-1:0] setup_t;
  typedef logic [$bits(source_entry_t)+Parity-1:0] source_word_t;
  typedef logic [$bits(setup_t)+Parity-1:0] setup_word_t;

  setup_t setup;
  source_word_t source_word;
  setup_word_t setup_word;
  logic maintaining_q, sets, started_q, unused;

  assign unused = ^{maintenance_i, context_i};
  assign sets = maintaining_i && !maintaining_q && maintenance_i.sets_context;
  assign setup = clearing_i ? '0 : {maintenance_i.mode, maintenance_i.merge_size, maintenance_i.root[43:2]};
  assign corrupt_o = Parity != 0 && started_q && (^source_word || ^setup_word);

  weft_ram #(
      .Width($bits(source_word_t)),
      .Depth(2 ** $bits(source_t))
  ) u_sources (
      .clk_i,
      .write_i      (source_write_i.valid),
      .write_index_i(source_write_i.source),
      .write_data_i (source_word_t'({^source_write_i.entry, source_write_i.entry})),
      .read_i       (start_i),
      .read_index_i (source_i),
      .read_data_o  (source_word)
  );

  weft_ram #(
      .Width($bits(setup_word_t)),
      .Depth(2 ** ContextBits)
  ) u_contexts (
      .clk_i,
      .write_i(clearing_i || sets),
      .write_index_i(clearing_i ? ContextBits'(source_write_i.source) : ContextBits'(maintenance_i.scope.context_id)),
      .write_data_i(setup_word_t'({^setup, setup})),
      .read_i(start_i),
      .read_index_i(ContextBits'(context_i)),
      .read_data_o(setup_word)
  );

  always_ff @(posedge clk_i) begin
    maintaining_q <= maintaining_i;
    started_q     <= !rst_i && start_i;
    if (rst_i) begin
      {entry_o, mode_o, merge_size_o, root_o} <= '0;
    end else if (started_q) begin
      entry_o <= source_entry_t'(source_word);
      {mode_o, merge_size_o, root_o} <= setup_t'(setup_word);
    end
  end
endmodule
