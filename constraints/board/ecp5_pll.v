// An ECP5's PLL, with its oscillator at 600 MHz.
module ecp5_pll #(
    parameter InMhz  = 25,
    parameter OutMhz = 50   // a multiple of InMhz that divides 300
) (
    input  clk_i,
    output clk_o,
    output locked_o
);
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(1),
      .CLKFB_DIV(OutMhz / InMhz),
      .CLKOP_DIV(600 / OutMhz),
      .CLKOP_CPHASE(300 / OutMhz - 1),
      .CLKOP_ENABLE("ENABLED"),
      .FEEDBK_PATH("CLKOP")
  ) u_pll (
      .CLKI(clk_i), .CLKFB(clk_o), .CLKOP(clk_o), .LOCK(locked_o),
      .RST(1'b0), .STDBY(1'b0), .PLLWAKESYNC(1'b0), .ENCLKOP(1'b0),
      .PHASESEL0(1'b0), .PHASESEL1(1'b0), .PHASEDIR(1'b1), .PHASESTEP(1'b1), .PHASELOADREG(1'b1)
  );
endmodule
