// Simulation models of the two ECP5 cells that Yosys has none for, in the modes that it uses. Any
// other mode stops elaboration.
// verilog_format: off

// The 18-kbit block RAM, with one clock and no output register. A read of a word that the other
// port writes in the same cycle is undefined, and gives neither the old word nor the new.
module DP16KD #(
    parameter int DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
    parameter REGMODE_A = "NOREG", REGMODE_B = "NOREG", CLKAMUX = "CLKA", CLKBMUX = "CLKB",
    parameter WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL", GSR = "AUTO",
    parameter RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC",
    parameter CSDECODE_A = "0b000", CSDECODE_B = "0b000",
    parameter logic [319:0] INITVAL_00=0, INITVAL_01=0, INITVAL_02=0, INITVAL_03=0, INITVAL_04=0,
      INITVAL_05=0, INITVAL_06=0, INITVAL_07=0, INITVAL_08=0, INITVAL_09=0, INITVAL_0A=0,
      INITVAL_0B=0, INITVAL_0C=0, INITVAL_0D=0, INITVAL_0E=0, INITVAL_0F=0, INITVAL_10=0,
      INITVAL_11=0, INITVAL_12=0, INITVAL_13=0, INITVAL_14=0, INITVAL_15=0, INITVAL_16=0,
      INITVAL_17=0, INITVAL_18=0, INITVAL_19=0, INITVAL_1A=0, INITVAL_1B=0, INITVAL_1C=0,
      INITVAL_1D=0, INITVAL_1E=0, INITVAL_1F=0, INITVAL_20=0, INITVAL_21=0, INITVAL_22=0,
      INITVAL_23=0, INITVAL_24=0, INITVAL_25=0, INITVAL_26=0, INITVAL_27=0, INITVAL_28=0,
      INITVAL_29=0, INITVAL_2A=0, INITVAL_2B=0, INITVAL_2C=0, INITVAL_2D=0, INITVAL_2E=0,
      INITVAL_2F=0, INITVAL_30=0, INITVAL_31=0, INITVAL_32=0, INITVAL_33=0, INITVAL_34=0,
      INITVAL_35=0, INITVAL_36=0, INITVAL_37=0, INITVAL_38=0, INITVAL_39=0, INITVAL_3A=0,
      INITVAL_3B=0, INITVAL_3C=0, INITVAL_3D=0, INITVAL_3E=0, INITVAL_3F=0
) (
    input logic CLKA, CEA, OCEA, WEA, RSTA, CSA2, CSA1, CSA0,
    input logic ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1,
      ADA0,
    input logic DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
      DIA5, DIA4, DIA3, DIA2, DIA1, DIA0,
    output logic DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6,
      DOA5, DOA4, DOA3, DOA2, DOA1, DOA0,
    input logic CLKB, CEB, OCEB, WEB, RSTB, CSB2, CSB1, CSB0,
    input logic ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1,
      ADB0,
    input logic DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6,
      DIB5, DIB4, DIB3, DIB2, DIB1, DIB0,
    output logic DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6,
      DOB5, DOB4, DOB3, DOB2, DOB1, DOB0
);
  if (REGMODE_A != "NOREG" || REGMODE_B != "NOREG" || CLKAMUX != "CLKA" || CLKBMUX != "CLKB" ||
      CSDECODE_A != "0b000" || CSDECODE_B != "0b000") begin : g_bad_mode
    $error("this mode of DP16KD has no model");
  end

  // Each 18 bits of contents take 20 here.
  localparam logic [1023:0][19:0] Contents = {INITVAL_3F, INITVAL_3E, INITVAL_3D, INITVAL_3C,
    INITVAL_3B, INITVAL_3A, INITVAL_39, INITVAL_38, INITVAL_37, INITVAL_36, INITVAL_35, INITVAL_34,
    INITVAL_33, INITVAL_32, INITVAL_31, INITVAL_30, INITVAL_2F, INITVAL_2E, INITVAL_2D, INITVAL_2C,
    INITVAL_2B, INITVAL_2A, INITVAL_29, INITVAL_28, INITVAL_27, INITVAL_26, INITVAL_25, INITVAL_24,
    INITVAL_23, INITVAL_22, INITVAL_21, INITVAL_20, INITVAL_1F, INITVAL_1E, INITVAL_1D, INITVAL_1C,
    INITVAL_1B, INITVAL_1A, INITVAL_19, INITVAL_18, INITVAL_17, INITVAL_16, INITVAL_15, INITVAL_14,
    INITVAL_13, INITVAL_12, INITVAL_11, INITVAL_10, INITVAL_0F, INITVAL_0E, INITVAL_0D, INITVAL_0C,
    INITVAL_0B, INITVAL_0A, INITVAL_09, INITVAL_08, INITVAL_07, INITVAL_06, INITVAL_05, INITVAL_04,
    INITVAL_03, INITVAL_02, INITVAL_01, INITVAL_00};

  logic [8:0] bytes[2048];
  logic [13:0] address_a, address_b;
  logic [17:0] in_a, in_b;
  logic [35:0] out_a, out_b;
  logic on_a, on_b;

  initial for (int i = 0; i < 1024; i++) {bytes[2*i+1], bytes[2*i]} = Contents[i][17:0];

  assign address_a = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2,
    ADA1, ADA0};
  assign in_a = {DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
    DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
  assign on_a = CEA && {CSA2, CSA1, CSA0} == '0;
  assign address_b = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2,
    ADB1, ADB0};
  assign in_b = {DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6,
    DIB5, DIB4, DIB3, DIB2, DIB1, DIB0};
  assign on_b = CEB && {CSB2, CSB1, CSB0} == '0;
  // At 36 bits, A writes with the inputs of both ports, and B reads with the outputs of both.
  assign {DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5,
    DOA4, DOA3, DOA2, DOA1, DOA0} = DATA_WIDTH_B == 36 ? out_b[17:0] : out_a[17:0];
  assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
    DOB4, DOB3, DOB2, DOB1, DOB0} = DATA_WIDTH_B == 36 ? out_b[35:18] : out_b[17:0];

  // An address counts bits as if a byte had 8. In a word of several bytes, its low bits enable them.
  function automatic logic [13:0] aligned(logic [13:0] address, int width);
    return address & ~14'(width - width / 9 - 1);
  endfunction

  function automatic logic [35:0] read(logic [13:0] address, int width);
    logic [13:0] first = aligned(address, width);
    logic [10:0] at = first[13:3];
    return {bytes[at|3], bytes[at|2], bytes[at|1], bytes[at]} >> first[2:0];
  endfunction

  task automatic write(logic [13:0] address, int width, logic [35:0] data);
    logic [13:0] first = aligned(address, width);
    if (width < 9) begin
      for (int i = 0; i < width; i++) bytes[first[13:3]][first[2:0]+i] = data[i];
    end else begin
      for (int i = 0; i < width / 9; i++) begin
        if (width == 9 || address[i]) bytes[first[13:3]+i] = data[9*i+:9];
      end
    end
  endtask

  function automatic logic writes(logic enabled, logic [13:0] address, int width);
    return enabled && (width < 18 || address != aligned(address, width));
  endfunction

  always @(posedge CLKA) begin
    automatic int widest = DATA_WIDTH_A > DATA_WIDTH_B ? DATA_WIDTH_A : DATA_WIDTH_B;
    automatic logic meet = aligned(address_a, widest) == aligned(address_b, widest);
    automatic logic writes_a = writes(on_a && WEA, address_a, DATA_WIDTH_A);
    automatic logic writes_b = writes(on_b && WEB, address_b, DATA_WIDTH_B);
    automatic logic [35:0] old_a = read(address_a, DATA_WIDTH_A);
    automatic logic [35:0] old_b = read(address_b, DATA_WIDTH_B);
    if (writes_a) write(address_a, DATA_WIDTH_A, {in_b, in_a});
    if (writes_b) write(address_b, DATA_WIDTH_B, 36'(in_b));

    if (on_a && !WEA) out_a <= meet && writes_b ? ~read(address_a, DATA_WIDTH_A) : old_a;
    if (on_b && !WEB) out_b <= meet && writes_a ? ~read(address_b, DATA_WIDTH_B) : old_b;
    if (on_a && WEA && WRITEMODE_A == "READBEFOREWRITE") out_a <= old_a;
    if (on_b && WEB && WRITEMODE_B == "READBEFOREWRITE") out_b <= old_b;
    if (on_a && WEA && WRITEMODE_A == "WRITETHROUGH") out_a <= read(address_a, DATA_WIDTH_A);
    if (on_b && WEB && WRITEMODE_B == "WRITETHROUGH") out_b <= read(address_b, DATA_WIDTH_B);
    // Yosys asks for an asynchronous reset where it ties the reset low.
    if (RESETMODE != "SYNC" && (RSTA || RSTB)) $fatal(1, "an asynchronous reset has no model");
    if (RSTA) out_a <= '0;
    if (RSTB) out_b <= '0;
  end
endmodule

// The multiplier, with or without its input registers.
module MULT18X18D #(
    parameter REG_INPUTA_CLK = "NONE", REG_INPUTB_CLK = "NONE"
) (
    input logic CLK0, CE0, RST0, SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
    input logic A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5, A4, A3, A2, A1, A0,
    input logic B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5, B4, B3, B2, B1, B0,
    input logic C17, C16, C15, C14, C13, C12, C11, C10, C9, C8, C7, C6, C5, C4, C3, C2, C1, C0,
    output logic P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20,
      P19, P18, P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0
);
  logic [35:0] a, b, a_q, b_q;

  always_ff @(posedge CLK0) if (RST0 || CE0) {a_q, b_q} <= RST0 ? '0 : {a, b};

  assign a = {{18{SIGNEDA && A17}}, A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5, A4,
    A3, A2, A1, A0};
  assign b = {{18{SIGNEDB && B17}}, B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5, B4,
    B3, B2, B1, B0};
  assign {P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19, P18,
    P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0} =
    (REG_INPUTA_CLK == "CLK0" ? a_q : a) * (REG_INPUTB_CLK == "CLK0" ? b_q : b);
endmodule
