// Random traffic and random resets for the three blocks. No bench has a scoreboard: the checkers,
// which the Makefile binds to the blocks, are all that judges them.
module testbench;
  import weft_dpi_pkg::*;

  logic clk_i = 1'b0, rst_i = 1'b1;
  int unsigned cycle = 0, cycles = 40_000;
  string fault = "";

  mmu_bench u_mmu (.*);
  nic_bench u_nic (.*);
  ocs_bench u_ocs (.*);

  initial forever #1 clk_i = !clk_i;

  always @(posedge clk_i) begin
    cycle <= cycle + 1;
    rst_i <= $urandom_range(rst_i ? 1 : 8000) == 0;
    if (cycle == cycles) $finish;
  end

  function automatic void must(int status);
    if (status != WeftOk) $fatal(1, "%s", weft_error());
  endfunction

  // A model also works with no design beside it, as a scoreboard's predictor would use it.
  function automatic longint unsigned predict_register(longint unsigned offset);
    longint unsigned valid = 0, word;
    chandle model = weft_model_new("weft_ocs", "tiny");
    must(weft_model_set(model, "csr_araddr_i", 0, offset));
    must(weft_model_set(model, "csr_arvalid_i", 0, 1));
    while (valid == 0) begin
      must(weft_model_step(model));
      must(weft_model_get(model, "csr_rvalid_o", 0, valid));
    end
    must(weft_model_get(model, "csr_rdata_o", 0, word));
    weft_model_free(model);
    return word;
  endfunction

  initial begin
    $display("a model alone says that it is a %s", 32'(predict_register(0)));
    void'($value$plusargs("cycles=%d", cycles));
    void'($value$plusargs("fault=%s", fault));
    @(negedge clk_i);  // A force at time 0 is lost under Verilator 5.006.
    case (fault)
      "": ;
      // A walk uses an entry that came with a bus error.
      "mmu": force u_mmu.u_dut.u_core.u_shared.u_reader.error_q = 1'b0;
      // A loss or a timeout is taken for an ACK.
      "nic": force u_nic.u_dut.u_intake.feedback_kind_q = weft_nic_pkg::Ack;
      // Circuits go dark between two slots that both need them.
      "ocs": force u_ocs.u_dut.u_core.setup_hold = 1'b0;
      default: $fatal(1, "+fault is '%s'; allowed: mmu, nic, ocs", fault);
    endcase
  end
endmodule
