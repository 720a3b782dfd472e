// Generated from weft_nic_roce_registers.rdl by `./run registers`.
module weft_nic_roce_registers (
    input logic clk_i,
    input logic rst_i,
    input weft_pkg::register_bus_t bus_i,
    input logic [15:0] block_size_queue_pairs_i,
    input logic [15:0] block_size_cells_i,
    output logic [26:0] timeout_ns_o,
    input logic [0:0] status_busy_i,
    input logic [0:0] status_refused_i,
    input logic status_overrun_set_i,
    output logic [15:0] command_index_o,
    output logic [3:0] command_operation_o,
    output logic [0:0] command_start_o,
    output logic [31:0] remote_address_value_o[4],
    output logic [23:0] remote_number_value_o,
    output logic [23:0] local_number_value_o,
    output logic [15:0] share_cells_o,
    input logic [31:0] counter_count_value_i[15],
    output logic [31:0] read_data_o
);
  logic [27:0] chosen_q;
  logic [0:0] status_overrun_q;

  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) begin
      chosen_q[0] <= bus_i.next_address == 9'h0;
      chosen_q[1] <= bus_i.next_address == 9'h4;
      chosen_q[2] <= bus_i.next_address == 9'h8;
      chosen_q[3] <= bus_i.next_address == 9'h10;
      chosen_q[4] <= bus_i.next_address == 9'h20;
      chosen_q[5] <= bus_i.next_address == 9'h24;
      chosen_q[6] <= bus_i.next_address == 9'h30;
      chosen_q[7] <= bus_i.next_address == 9'h34;
      chosen_q[8] <= bus_i.next_address == 9'h38;
      chosen_q[9] <= bus_i.next_address == 9'h3c;
      chosen_q[10] <= bus_i.next_address == 9'h40;
      chosen_q[11] <= bus_i.next_address == 9'h44;
      chosen_q[12] <= bus_i.next_address == 9'h48;
      chosen_q[13] <= bus_i.next_address == 9'h80;
      chosen_q[14] <= bus_i.next_address == 9'h84;
      chosen_q[15] <= bus_i.next_address == 9'h88;
      chosen_q[16] <= bus_i.next_address == 9'h8c;
      chosen_q[17] <= bus_i.next_address == 9'h90;
      chosen_q[18] <= bus_i.next_address == 9'h94;
      chosen_q[19] <= bus_i.next_address == 9'h98;
      chosen_q[20] <= bus_i.next_address == 9'h9c;
      chosen_q[21] <= bus_i.next_address == 9'ha0;
      chosen_q[22] <= bus_i.next_address == 9'ha4;
      chosen_q[23] <= bus_i.next_address == 9'ha8;
      chosen_q[24] <= bus_i.next_address == 9'hac;
      chosen_q[25] <= bus_i.next_address == 9'hb0;
      chosen_q[26] <= bus_i.next_address == 9'hb4;
      chosen_q[27] <= bus_i.next_address == 9'hb8;
    end
  end

  always_ff @(posedge clk_i) begin
    command_start_o <= '0;
    if (bus_i.write) begin
      if (chosen_q[3] && bus_i.strobes[0]) timeout_ns_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[3] && bus_i.strobes[1]) timeout_ns_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[3] && bus_i.strobes[2]) timeout_ns_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[3] && bus_i.strobes[3]) timeout_ns_o[26:24] <= bus_i.data[26:24];
      if (chosen_q[4] && bus_i.strobes[0]) status_overrun_q[0:0] <= status_overrun_q[0:0] & ~bus_i.data[2:2];
      if (chosen_q[5] && bus_i.strobes[0]) command_index_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[5] && bus_i.strobes[1]) command_index_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[5] && bus_i.strobes[2]) command_operation_o[3:0] <= bus_i.data[19:16];
      if (chosen_q[5] && bus_i.strobes[3]) command_start_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[6] && bus_i.strobes[0]) remote_address_value_o[0][7:0] <= bus_i.data[7:0];
      if (chosen_q[6] && bus_i.strobes[1]) remote_address_value_o[0][15:8] <= bus_i.data[15:8];
      if (chosen_q[6] && bus_i.strobes[2]) remote_address_value_o[0][23:16] <= bus_i.data[23:16];
      if (chosen_q[6] && bus_i.strobes[3]) remote_address_value_o[0][31:24] <= bus_i.data[31:24];
      if (chosen_q[7] && bus_i.strobes[0]) remote_address_value_o[1][7:0] <= bus_i.data[7:0];
      if (chosen_q[7] && bus_i.strobes[1]) remote_address_value_o[1][15:8] <= bus_i.data[15:8];
      if (chosen_q[7] && bus_i.strobes[2]) remote_address_value_o[1][23:16] <= bus_i.data[23:16];
      if (chosen_q[7] && bus_i.strobes[3]) remote_address_value_o[1][31:24] <= bus_i.data[31:24];
      if (chosen_q[8] && bus_i.strobes[0]) remote_address_value_o[2][7:0] <= bus_i.data[7:0];
      if (chosen_q[8] && bus_i.strobes[1]) remote_address_value_o[2][15:8] <= bus_i.data[15:8];
      if (chosen_q[8] && bus_i.strobes[2]) remote_address_value_o[2][23:16] <= bus_i.data[23:16];
      if (chosen_q[8] && bus_i.strobes[3]) remote_address_value_o[2][31:24] <= bus_i.data[31:24];
      if (chosen_q[9] && bus_i.strobes[0]) remote_address_value_o[3][7:0] <= bus_i.data[7:0];
      if (chosen_q[9] && bus_i.strobes[1]) remote_address_value_o[3][15:8] <= bus_i.data[15:8];
      if (chosen_q[9] && bus_i.strobes[2]) remote_address_value_o[3][23:16] <= bus_i.data[23:16];
      if (chosen_q[9] && bus_i.strobes[3]) remote_address_value_o[3][31:24] <= bus_i.data[31:24];
      if (chosen_q[10] && bus_i.strobes[0]) remote_number_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[10] && bus_i.strobes[1]) remote_number_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[10] && bus_i.strobes[2]) remote_number_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[11] && bus_i.strobes[0]) local_number_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[11] && bus_i.strobes[1]) local_number_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[11] && bus_i.strobes[2]) local_number_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[12] && bus_i.strobes[0]) share_cells_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[12] && bus_i.strobes[1]) share_cells_o[15:8] <= bus_i.data[15:8];
    end
    if (status_overrun_set_i) status_overrun_q <= '1;
    if (rst_i) begin
      timeout_ns_o <= 27'hf4240;
      status_overrun_q <= 1'h0;
      command_index_o <= 16'h0;
      command_operation_o <= 4'h0;
      command_start_o <= 1'h0;
      remote_address_value_o[0] <= 32'h0;
      remote_address_value_o[1] <= 32'h0;
      remote_address_value_o[2] <= 32'h0;
      remote_address_value_o[3] <= 32'h0;
      remote_number_value_o <= 24'h0;
      local_number_value_o <= 24'h0;
      share_cells_o <= 16'hffff;
    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
      if (chosen_q[0]) read_data_o |= 32'(32'h57524f43) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h0) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 16;
      if (chosen_q[2]) read_data_o |= 32'(block_size_queue_pairs_i) << 0;
      if (chosen_q[2]) read_data_o |= 32'(block_size_cells_i) << 16;
      if (chosen_q[3]) read_data_o |= 32'(timeout_ns_o) << 0;
      if (chosen_q[4]) read_data_o |= 32'(status_busy_i) << 0;
      if (chosen_q[4]) read_data_o |= 32'(status_refused_i) << 1;
      if (chosen_q[4]) read_data_o |= 32'(status_overrun_q) << 2;
      if (chosen_q[5]) read_data_o |= 32'(command_index_o) << 0;
      if (chosen_q[5]) read_data_o |= 32'(command_operation_o) << 16;
      if (chosen_q[6]) read_data_o |= 32'(remote_address_value_o[0]) << 0;
      if (chosen_q[7]) read_data_o |= 32'(remote_address_value_o[1]) << 0;
      if (chosen_q[8]) read_data_o |= 32'(remote_address_value_o[2]) << 0;
      if (chosen_q[9]) read_data_o |= 32'(remote_address_value_o[3]) << 0;
      if (chosen_q[10]) read_data_o |= 32'(remote_number_value_o) << 0;
      if (chosen_q[11]) read_data_o |= 32'(local_number_value_o) << 0;
      if (chosen_q[12]) read_data_o |= 32'(share_cells_o) << 0;
      if (chosen_q[13]) read_data_o |= 32'(counter_count_value_i[0]) << 0;
      if (chosen_q[14]) read_data_o |= 32'(counter_count_value_i[1]) << 0;
      if (chosen_q[15]) read_data_o |= 32'(counter_count_value_i[2]) << 0;
      if (chosen_q[16]) read_data_o |= 32'(counter_count_value_i[3]) << 0;
      if (chosen_q[17]) read_data_o |= 32'(counter_count_value_i[4]) << 0;
      if (chosen_q[18]) read_data_o |= 32'(counter_count_value_i[5]) << 0;
      if (chosen_q[19]) read_data_o |= 32'(counter_count_value_i[6]) << 0;
      if (chosen_q[20]) read_data_o |= 32'(counter_count_value_i[7]) << 0;
      if (chosen_q[21]) read_data_o |= 32'(counter_count_value_i[8]) << 0;
      if (chosen_q[22]) read_data_o |= 32'(counter_count_value_i[9]) << 0;
      if (chosen_q[23]) read_data_o |= 32'(counter_count_value_i[10]) << 0;
      if (chosen_q[24]) read_data_o |= 32'(counter_count_value_i[11]) << 0;
      if (chosen_q[25]) read_data_o |= 32'(counter_count_value_i[12]) << 0;
      if (chosen_q[26]) read_data_o |= 32'(counter_count_value_i[13]) << 0;
      if (chosen_q[27]) read_data_o |= 32'(counter_count_value_i[14]) << 0;
    end
  end
endmodule
