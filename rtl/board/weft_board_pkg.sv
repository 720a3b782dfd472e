// What the board's parts share. docs/reference/board-registers.md gives each layout.
package weft_board_pkg;
  localparam int unsigned Blocks = 3;  // the Link MMU, the NIC, the OCS scheduler
  localparam int unsigned Lanes = 2;
  localparam int unsigned LaneRows = 512;
  localparam int unsigned LineRows = 128;
  localparam int unsigned HeldWords = 11;
  localparam int unsigned ShownWords = 13;
  localparam int unsigned CaptureWords = 4096;

  typedef logic [31:0] word_t;
  typedef logic [95:0] payload_t;
  typedef logic [15:0] stamp_t;  // cycles since the start of a run

  typedef struct packed {
    logic       awvalid;
    logic       wvalid;
    logic       arvalid;
    logic       bready;
    logic       rready;
    logic [8:0] awaddr;
    logic [8:0] araddr;
    logic [3:0] wstrb;
    word_t      wdata;
  } csr_t;

  // All that a block is given. It changes only while the block's clock stands still.
  typedef struct packed {
    logic                  rst;
    logic                  testing;  // the generator drives the block too
    csr_t                  csr;
    logic                  accept;   // ready, for the stream of results
    logic [Lanes-1:0]      valid;
    payload_t [Lanes-1:0]  payload;
    word_t [HeldWords-1:0] held;
  } drive_t;

  typedef struct packed {
    logic [23:0]      own;
    logic             result;   // valid, for the stream of results
    logic [Lanes-1:0] ready;
    logic             rvalid;
    logic             arready;
    logic             bvalid;
    logic             wready;
    logic             awready;
  } flags_t;

  // All that a block shows. Word 0 is its flags, and word 1 its register data.
  typedef struct packed {
    logic [ShownWords-1:0]  meant;  // not so for a payload whose valid bit is low
    word_t [ShownWords-1:0] words;
  } shown_t;

  // What is kept on a block's own clock, from its reset on.
  typedef struct packed {
    word_t signature;
    word_t edges;
  } tally_t;

  // One step of CRC-32's shift register, highest bit first.
  function automatic word_t shifted(word_t state);
    return {state[30:0], 1'b0} ^ (state[31] ? 32'h04c11db7 : '0);
  endfunction
endpackage
