// The bursts of weft_mmu_axi, and which of them it accepts.
package weft_mmu_axi_pkg;
  typedef logic [7:0] len_t;  // a burst's beats, less one

  localparam logic [1:0] BurstFixed = 2'b00;
  localparam logic [1:0] BurstIncr = 2'b01;
  localparam logic [1:0] BurstWrap = 2'b10;

  typedef enum logic [1:0] {
    Okay,
    ExOkay,
    SlvErr,
    DecErr
  } code_e;

  typedef struct packed {
    len_t       len;
    logic [2:0] size;
    logic [1:0] kind;
  } shape_t;

  typedef struct packed {
    logic [56:0]           address;
    weft_mmu_pkg::source_t source;
    shape_t                shape;
    logic                  legal;
  } burst_t;

  // Whether AXI4 allows this burst at this offset in a page of 4 KiB. It then stays in that page.
  function automatic logic allowed(shape_t shape, logic [11:0] offset, int unsigned data_bits);
    logic [14:0] last_beat = 15'(offset) + (15'(shape.len) << shape.size);
    logic aligned = (offset & ~(12'hfff << shape.size)) == '0;
    logic fits;
    case (shape.kind)
      BurstFixed: fits = shape.len >> 4 == '0;
      BurstIncr: fits = last_beat >> 12 == '0;
      BurstWrap: fits = aligned && shape.len inside {8'd1, 8'd3, 8'd7, 8'd15};
      default: fits = 1'b0;
    endcase
    return fits && shape.size <= 3'($clog2(data_bits / 8));
  endfunction
endpackage
