// weft_axi_lite_port obeys AXI4-Lite, and makes each transaction exactly one access, on time.
// Nothing is assumed of the manager.
module weft_formal_axi_lite_port (
    input logic clk_i,
    reset_i,
    open_i,
    awvalid_i,
    wvalid_i,
    bready_i,
    arvalid_i,
    rready_i,
    input logic [8:2] awaddr_i,
    araddr_i,
    input logic [31:0] wdata_i,
    read_data_i,
    input logic [3:0] wstrb_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic awready_o, wready_o, bvalid_o, arready_o, rvalid_o, busy_o;
  logic [31:0] rdata_o;
  weft_pkg::register_bus_t bus_o;

  weft_axi_lite_port #(9) dut (.*);
  weft_formal_stream u_b (
      .*,
      .valid_i(bvalid_o),
      .ready_i(bready_i),
      .data_i (1'b0)
  );
  weft_formal_stream #(32) u_r (
      .*,
      .valid_i(rvalid_o),
      .ready_i(rready_i),
      .data_i (rdata_o)
  );

  // What has been transferred and is not yet answered.
  logic has_aw_q, has_w_q, has_ar_q, was_read_q;
  logic [8:0] address_q;
  logic [3:0] wstrb_q;
  logic [2:0] written_q;  // a thermometer of the cycles since the access
  logic [8:2] awaddr_q, araddr_q;
  logic [31:0] wdata_q, rdata_q;

  always_ff @(posedge clk_i) begin
    if (awvalid_i && awready_o) {has_aw_q, awaddr_q} <= {1'b1, awaddr_i};
    if (arvalid_i && arready_o) {has_ar_q, araddr_q} <= {1'b1, araddr_i};
    if (wvalid_i && wready_o) {has_w_q, wdata_q, wstrb_q} <= {1'b1, wdata_i, wstrb_i};
    if (bus_o.in_use) address_q <= bus_o.next_address;
    if (bus_o.read) {was_read_q, rdata_q} <= {1'b1, read_data_i};
    written_q <= {written_q[1:0], written_q[0] || bus_o.write};
    if (rst_i || (bvalid_o && bready_i)) {has_aw_q, has_w_q, written_q} <= '0;
    if (rst_i || (rvalid_o && rready_i)) {has_ar_q, was_read_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      ready_while_empty :
      assert ({awready_o, wready_o, arready_o} == (open_i ? ~{has_aw_q, has_w_q, has_ar_q} : '0));
      busy_while_holding : assert (busy_o == (has_aw_q || has_w_q || has_ar_q));
      writes_once : assert (bus_o.write == (has_aw_q && has_w_q && !written_q[0]));
      reads_once : assert (bus_o.read == (has_ar_q && !was_read_q && !bus_o.write));
      answers_on_time : assert (bvalid_o == written_q[2] && rvalid_o == was_read_q);
      if (bus_o.write) begin
        writes_what_came :
        assert ({address_q, bus_o.data, bus_o.strobes} == {awaddr_q, 2'b00, wdata_q, wstrb_q});
      end
      if (bus_o.read) reads_where_asked : assert (address_q == {araddr_q, 2'b00});
      if (rvalid_o) returns_what_it_read : assert (rdata_o == rdata_q);
      write_delays_a_read : cover (bus_o.write && has_ar_q && !was_read_q);
      answers_both : cover (bvalid_o && bready_i && rvalid_o && rready_i);
    end
  end
endmodule
