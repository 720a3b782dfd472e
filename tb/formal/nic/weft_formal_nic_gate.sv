// The packet gate, between any source, any sink, and a block that opens the flow at any time and
// grants any part of what was rung since: both of its streams keep the handshake, each byte leaves
// once, in order, after its grant, and no byte stays unrung.
module weft_formal_nic_gate (
    input logic clk_i,
    pick_i,
    input logic in_tvalid_i,
    in_tlast_i,
    out_tready_i,
    doorbell_ready_i,
    grant_valid_i,
    grant_ready_i,
    input logic data_i,
    priority_i,
    other_flow_i,
    opens_i,
    input logic [1:0] bytes_i
);
  localparam int unsigned Depth = 2;

  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_o  (rst_i)
  );

  logic
      in_tready_o,
      out_tvalid_o,
      out_tkeep_o,
      out_tlast_o,
      doorbell_valid_o,
      sends,
      rings,
      grants,
      was_full_q;
  logic [7:0] out_tdata_o;
  logic open_q, rang_q, answered_q, doubled_q, whole_q;
  logic [2:0] out_tuser_o, quiet_q;
  logic [3:0] rung_q, granted_q;
  logic [ 1:0] held;
  logic [15:0] doorbell_flow_o;
  logic [31:0] doorbell_bytes_o;

  assign sends  = out_tvalid_o && out_tready_i;
  assign rings  = doorbell_valid_o && doorbell_ready_i && open_q;
  assign grants = grant_valid_i && grant_ready_i && !other_flow_i;

  weft_nic_gate #(1, Depth) dut (
      .*,
      .flow_i('0),
      .in_tdata_i(8'(data_i)),
      .in_tkeep_i(1'b1),
      .grant_flow_i(16'(other_flow_i)),
      .grant_bytes_i(14'(bytes_i)),
      .grant_priority_i(3'(priority_i))
  );
  weft_formal_stream #(13) u_packets (
      .*,
      .valid_i(out_tvalid_o),
      .ready_i(out_tready_i),
      .data_i ({out_tdata_o, out_tkeep_o, out_tlast_o, out_tuser_o})
  );
  weft_formal_stream #(48) u_doorbells (
      .*,
      .valid_i(doorbell_valid_o),
      .ready_i(doorbell_ready_i),
      .data_i ({doorbell_flow_o, doorbell_bytes_o})
  );
  weft_formal_order #(2, Depth) u_order (
      .*,
      .enters_i(in_tvalid_i && in_tready_o),
      .entering_i({in_tlast_i, data_i}),
      .leaves_i(sends),
      .leaving_i({out_tlast_o, out_tdata_o[0]}),
      .held_o(held),
      .following_o(),
      .ahead_o(),
      .word_o()
  );

  // Bytes that were rung and not granted, and granted and not sent.
  always_ff @(posedge clk_i) begin
    rung_q <= rung_q + (rings ? 4'(doorbell_bytes_o) : '0) - (grants ? 4'(bytes_i) : '0);
    granted_q <= granted_q + (grants ? 4'(bytes_i) : '0) - 4'(sends);
    if (held == Depth) was_full_q <= 1'b1;
    if (rst_i) {rung_q, granted_q, was_full_q} <= '0;
  end

  // A block that answers late is probed, and so has more than the gate holds.
  logic [1:0] answering_q;
  logic announces;

  assign announces = doorbell_valid_o && (doorbell_bytes_o != 0 || !doorbell_ready_i);

  always_ff @(posedge clk_i) begin
    open_q <= open_q || opens_i;
    rang_q <= rang_q || rings;
    answering_q <= {answering_q[0], grants || answering_q[0]};
    answered_q <= answering_q[1];
    if (doorbell_valid_o && rang_q && !answered_q) doubled_q <= 1'b1;
    if (in_tvalid_i && in_tready_o) whole_q <= in_tlast_i;
    if (!answered_q || (in_tvalid_i && in_tready_o) || announces) begin
      quiet_q <= '0;
    end else if (quiet_q != 6) begin
      quiet_q <= quiet_q + 1'b1;
    end
    if (rst_i) {open_q, rang_q, answering_q, answered_q, doubled_q, whole_q, quiet_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      if (grants) assume (bytes_i != 0 && 4'(bytes_i) <= rung_q);
      if (out_tvalid_o) sends_only_what_was_granted : assert (granted_q != 0);
      if (!doubled_q) rings_only_what_it_holds : assert (rung_q + granted_q <= 4'(held));
      if (quiet_q == 6 && whole_q) leaves_no_byte_unrung : assert (rung_q + granted_q >= 4'(held));
      fills_and_empties : cover (was_full_q && held == 0);
    end
  end
endmodule
