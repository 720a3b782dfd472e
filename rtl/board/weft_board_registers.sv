// Generated from weft_board_registers.rdl by `./run registers`.
module weft_board_registers (
    input logic clk_i,
    input logic rst_i,
    input weft_pkg::register_bus_t bus_i,
    output logic [31:0] scratch_value_o,
    input logic [31:0] signature_value_i,
    input logic [31:0] edges_value_i,
    input logic [15:0] outcome_cycles_i,
    input logic [11:0] outcome_words_i,
    input logic [31:0] crc_value_i,
    output logic [1:0] setup_block_o,
    output logic [0:0] setup_testing_o,
    output logic [0:0] setup_line_o,
    output logic [15:0] setup_results_o,
    output logic [8:0] lane_rows_first_o[2],
    output logic [9:0] lane_rows_most_o[2],
    output logic [31:0] write_data_value_o,
    output logic [8:0] drive_write_address_o,
    output logic [8:0] drive_read_address_o,
    output logic [3:0] drive_strobes_o,
    output logic [2:0] drive_valid_o,
    output logic [1:0] drive_ready_o,
    output logic [0:0] drive_accept_o,
    output logic [0:0] drive_block_reset_o,
    output logic [20:0] run_cycles_o,
    output logic [0:0] run_full_speed_o,
    output logic [0:0] run_start_o,
    output logic [15:0] busy_cycles_value_o,
    output logic [31:0] busy_parts_value_o[2],
    output logic [31:0] cycle_parts_value_o[2],
    output logic [31:0] held_word_value_o[11],
    output logic [31:0] read_data_o
);
  logic [28:0] chosen_q;

  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) begin
      chosen_q[0] <= bus_i.next_address == 9'h0;
      chosen_q[1] <= bus_i.next_address == 9'h4;
      chosen_q[2] <= bus_i.next_address == 9'h8;
      chosen_q[3] <= bus_i.next_address == 9'hc;
      chosen_q[4] <= bus_i.next_address == 9'h10;
      chosen_q[5] <= bus_i.next_address == 9'h14;
      chosen_q[6] <= bus_i.next_address == 9'h18;
      chosen_q[7] <= bus_i.next_address == 9'h20;
      chosen_q[8] <= bus_i.next_address == 9'h24;
      chosen_q[9] <= bus_i.next_address == 9'h28;
      chosen_q[10] <= bus_i.next_address == 9'h2c;
      chosen_q[11] <= bus_i.next_address == 9'h30;
      chosen_q[12] <= bus_i.next_address == 9'h34;
      chosen_q[13] <= bus_i.next_address == 9'h40;
      chosen_q[14] <= bus_i.next_address == 9'h44;
      chosen_q[15] <= bus_i.next_address == 9'h48;
      chosen_q[16] <= bus_i.next_address == 9'h4c;
      chosen_q[17] <= bus_i.next_address == 9'h50;
      chosen_q[18] <= bus_i.next_address == 9'h80;
      chosen_q[19] <= bus_i.next_address == 9'h84;
      chosen_q[20] <= bus_i.next_address == 9'h88;
      chosen_q[21] <= bus_i.next_address == 9'h8c;
      chosen_q[22] <= bus_i.next_address == 9'h90;
      chosen_q[23] <= bus_i.next_address == 9'h94;
      chosen_q[24] <= bus_i.next_address == 9'h98;
      chosen_q[25] <= bus_i.next_address == 9'h9c;
      chosen_q[26] <= bus_i.next_address == 9'ha0;
      chosen_q[27] <= bus_i.next_address == 9'ha4;
      chosen_q[28] <= bus_i.next_address == 9'ha8;
    end
  end

  always_ff @(posedge clk_i) begin
    run_start_o <= '0;
    if (bus_i.write) begin
      if (chosen_q[2] && bus_i.strobes[0]) scratch_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[2] && bus_i.strobes[1]) scratch_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[2] && bus_i.strobes[2]) scratch_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[2] && bus_i.strobes[3]) scratch_value_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[7] && bus_i.strobes[0]) setup_block_o[1:0] <= bus_i.data[1:0];
      if (chosen_q[7] && bus_i.strobes[0]) setup_testing_o[0:0] <= bus_i.data[2:2];
      if (chosen_q[7] && bus_i.strobes[0]) setup_line_o[0:0] <= bus_i.data[3:3];
      if (chosen_q[7] && bus_i.strobes[2]) setup_results_o[7:0] <= bus_i.data[23:16];
      if (chosen_q[7] && bus_i.strobes[3]) setup_results_o[15:8] <= bus_i.data[31:24];
      if (chosen_q[8] && bus_i.strobes[0]) lane_rows_first_o[0][7:0] <= bus_i.data[7:0];
      if (chosen_q[8] && bus_i.strobes[1]) lane_rows_first_o[0][8:8] <= bus_i.data[8:8];
      if (chosen_q[8] && bus_i.strobes[2]) lane_rows_most_o[0][7:0] <= bus_i.data[23:16];
      if (chosen_q[8] && bus_i.strobes[3]) lane_rows_most_o[0][9:8] <= bus_i.data[25:24];
      if (chosen_q[9] && bus_i.strobes[0]) lane_rows_first_o[1][7:0] <= bus_i.data[7:0];
      if (chosen_q[9] && bus_i.strobes[1]) lane_rows_first_o[1][8:8] <= bus_i.data[8:8];
      if (chosen_q[9] && bus_i.strobes[2]) lane_rows_most_o[1][7:0] <= bus_i.data[23:16];
      if (chosen_q[9] && bus_i.strobes[3]) lane_rows_most_o[1][9:8] <= bus_i.data[25:24];
      if (chosen_q[10] && bus_i.strobes[0]) write_data_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[10] && bus_i.strobes[1]) write_data_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[10] && bus_i.strobes[2]) write_data_value_o[23:16] <= bus_i.data[23:16];
      if (chosen_q[10] && bus_i.strobes[3]) write_data_value_o[31:24] <= bus_i.data[31:24];
      if (chosen_q[11] && bus_i.strobes[0]) drive_write_address_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[11] && bus_i.strobes[1]) drive_write_address_o[8:8] <= bus_i.data[8:8];
      if (chosen_q[11] && bus_i.strobes[1]) drive_read_address_o[6:0] <= bus_i.data[15:9];
      if (chosen_q[11] && bus_i.strobes[2]) drive_read_address_o[8:7] <= bus_i.data[17:16];
      if (chosen_q[11] && bus_i.strobes[2]) drive_strobes_o[3:0] <= bus_i.data[21:18];
      if (chosen_q[11] && bus_i.strobes[2]) drive_valid_o[1:0] <= bus_i.data[23:22];
      if (chosen_q[11] && bus_i.strobes[3]) drive_valid_o[2:2] <= bus_i.data[24:24];
      if (chosen_q[11] && bus_i.strobes[3]) drive_ready_o[1:0] <= bus_i.data[26:25];
      if (chosen_q[11] && bus_i.strobes[3]) drive_accept_o[0:0] <= bus_i.data[27:27];
      if (chosen_q[11] && bus_i.strobes[3]) drive_block_reset_o[0:0] <= bus_i.data[28:28];
      if (chosen_q[12] && bus_i.strobes[0]) run_cycles_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[12] && bus_i.strobes[1]) run_cycles_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[12] && bus_i.strobes[2]) run_cycles_o[20:16] <= bus_i.data[20:16];
      if (chosen_q[12] && bus_i.strobes[3]) run_full_speed_o[0:0] <= bus_i.data[30:30];
      if (chosen_q[12] && bus_i.strobes[3]) run_start_o[0:0] <= bus_i.data[31:31];
      if (chosen_q[13] && bus_i.strobes[0]) busy_cycles_value_o[7:0] <= bus_i.data[7:0];
      if (chosen_q[13] && bus_i.strobes[1]) busy_cycles_value_o[15:8] <= bus_i.data[15:8];
      if (chosen_q[14] && bus_i.strobes[0]) busy_parts_value_o[0][7:0] <= bus_i.data[7:0];
      if (chosen_q[14] && bus_i.strobes[1]) busy_parts_value_o[0][15:8] <= bus_i.data[15:8];
      if (chosen_q[14] && bus_i.strobes[2]) busy_parts_value_o[0][23:16] <= bus_i.data[23:16];
      if (chosen_q[14] && bus_i.strobes[3]) busy_parts_value_o[0][31:24] <= bus_i.data[31:24];
      if (chosen_q[15] && bus_i.strobes[0]) busy_parts_value_o[1][7:0] <= bus_i.data[7:0];
      if (chosen_q[15] && bus_i.strobes[1]) busy_parts_value_o[1][15:8] <= bus_i.data[15:8];
      if (chosen_q[15] && bus_i.strobes[2]) busy_parts_value_o[1][23:16] <= bus_i.data[23:16];
      if (chosen_q[15] && bus_i.strobes[3]) busy_parts_value_o[1][31:24] <= bus_i.data[31:24];
      if (chosen_q[16] && bus_i.strobes[0]) cycle_parts_value_o[0][7:0] <= bus_i.data[7:0];
      if (chosen_q[16] && bus_i.strobes[1]) cycle_parts_value_o[0][15:8] <= bus_i.data[15:8];
      if (chosen_q[16] && bus_i.strobes[2]) cycle_parts_value_o[0][23:16] <= bus_i.data[23:16];
      if (chosen_q[16] && bus_i.strobes[3]) cycle_parts_value_o[0][31:24] <= bus_i.data[31:24];
      if (chosen_q[17] && bus_i.strobes[0]) cycle_parts_value_o[1][7:0] <= bus_i.data[7:0];
      if (chosen_q[17] && bus_i.strobes[1]) cycle_parts_value_o[1][15:8] <= bus_i.data[15:8];
      if (chosen_q[17] && bus_i.strobes[2]) cycle_parts_value_o[1][23:16] <= bus_i.data[23:16];
      if (chosen_q[17] && bus_i.strobes[3]) cycle_parts_value_o[1][31:24] <= bus_i.data[31:24];
      if (chosen_q[18] && bus_i.strobes[0]) held_word_value_o[0][7:0] <= bus_i.data[7:0];
      if (chosen_q[18] && bus_i.strobes[1]) held_word_value_o[0][15:8] <= bus_i.data[15:8];
      if (chosen_q[18] && bus_i.strobes[2]) held_word_value_o[0][23:16] <= bus_i.data[23:16];
      if (chosen_q[18] && bus_i.strobes[3]) held_word_value_o[0][31:24] <= bus_i.data[31:24];
      if (chosen_q[19] && bus_i.strobes[0]) held_word_value_o[1][7:0] <= bus_i.data[7:0];
      if (chosen_q[19] && bus_i.strobes[1]) held_word_value_o[1][15:8] <= bus_i.data[15:8];
      if (chosen_q[19] && bus_i.strobes[2]) held_word_value_o[1][23:16] <= bus_i.data[23:16];
      if (chosen_q[19] && bus_i.strobes[3]) held_word_value_o[1][31:24] <= bus_i.data[31:24];
      if (chosen_q[20] && bus_i.strobes[0]) held_word_value_o[2][7:0] <= bus_i.data[7:0];
      if (chosen_q[20] && bus_i.strobes[1]) held_word_value_o[2][15:8] <= bus_i.data[15:8];
      if (chosen_q[20] && bus_i.strobes[2]) held_word_value_o[2][23:16] <= bus_i.data[23:16];
      if (chosen_q[20] && bus_i.strobes[3]) held_word_value_o[2][31:24] <= bus_i.data[31:24];
      if (chosen_q[21] && bus_i.strobes[0]) held_word_value_o[3][7:0] <= bus_i.data[7:0];
      if (chosen_q[21] && bus_i.strobes[1]) held_word_value_o[3][15:8] <= bus_i.data[15:8];
      if (chosen_q[21] && bus_i.strobes[2]) held_word_value_o[3][23:16] <= bus_i.data[23:16];
      if (chosen_q[21] && bus_i.strobes[3]) held_word_value_o[3][31:24] <= bus_i.data[31:24];
      if (chosen_q[22] && bus_i.strobes[0]) held_word_value_o[4][7:0] <= bus_i.data[7:0];
      if (chosen_q[22] && bus_i.strobes[1]) held_word_value_o[4][15:8] <= bus_i.data[15:8];
      if (chosen_q[22] && bus_i.strobes[2]) held_word_value_o[4][23:16] <= bus_i.data[23:16];
      if (chosen_q[22] && bus_i.strobes[3]) held_word_value_o[4][31:24] <= bus_i.data[31:24];
      if (chosen_q[23] && bus_i.strobes[0]) held_word_value_o[5][7:0] <= bus_i.data[7:0];
      if (chosen_q[23] && bus_i.strobes[1]) held_word_value_o[5][15:8] <= bus_i.data[15:8];
      if (chosen_q[23] && bus_i.strobes[2]) held_word_value_o[5][23:16] <= bus_i.data[23:16];
      if (chosen_q[23] && bus_i.strobes[3]) held_word_value_o[5][31:24] <= bus_i.data[31:24];
      if (chosen_q[24] && bus_i.strobes[0]) held_word_value_o[6][7:0] <= bus_i.data[7:0];
      if (chosen_q[24] && bus_i.strobes[1]) held_word_value_o[6][15:8] <= bus_i.data[15:8];
      if (chosen_q[24] && bus_i.strobes[2]) held_word_value_o[6][23:16] <= bus_i.data[23:16];
      if (chosen_q[24] && bus_i.strobes[3]) held_word_value_o[6][31:24] <= bus_i.data[31:24];
      if (chosen_q[25] && bus_i.strobes[0]) held_word_value_o[7][7:0] <= bus_i.data[7:0];
      if (chosen_q[25] && bus_i.strobes[1]) held_word_value_o[7][15:8] <= bus_i.data[15:8];
      if (chosen_q[25] && bus_i.strobes[2]) held_word_value_o[7][23:16] <= bus_i.data[23:16];
      if (chosen_q[25] && bus_i.strobes[3]) held_word_value_o[7][31:24] <= bus_i.data[31:24];
      if (chosen_q[26] && bus_i.strobes[0]) held_word_value_o[8][7:0] <= bus_i.data[7:0];
      if (chosen_q[26] && bus_i.strobes[1]) held_word_value_o[8][15:8] <= bus_i.data[15:8];
      if (chosen_q[26] && bus_i.strobes[2]) held_word_value_o[8][23:16] <= bus_i.data[23:16];
      if (chosen_q[26] && bus_i.strobes[3]) held_word_value_o[8][31:24] <= bus_i.data[31:24];
      if (chosen_q[27] && bus_i.strobes[0]) held_word_value_o[9][7:0] <= bus_i.data[7:0];
      if (chosen_q[27] && bus_i.strobes[1]) held_word_value_o[9][15:8] <= bus_i.data[15:8];
      if (chosen_q[27] && bus_i.strobes[2]) held_word_value_o[9][23:16] <= bus_i.data[23:16];
      if (chosen_q[27] && bus_i.strobes[3]) held_word_value_o[9][31:24] <= bus_i.data[31:24];
      if (chosen_q[28] && bus_i.strobes[0]) held_word_value_o[10][7:0] <= bus_i.data[7:0];
      if (chosen_q[28] && bus_i.strobes[1]) held_word_value_o[10][15:8] <= bus_i.data[15:8];
      if (chosen_q[28] && bus_i.strobes[2]) held_word_value_o[10][23:16] <= bus_i.data[23:16];
      if (chosen_q[28] && bus_i.strobes[3]) held_word_value_o[10][31:24] <= bus_i.data[31:24];
    end
    if (rst_i) begin
      scratch_value_o <= 32'h0;
      setup_block_o <= 2'h0;
      setup_testing_o <= 1'h0;
      setup_line_o <= 1'h0;
      setup_results_o <= 16'h0;
      lane_rows_first_o[0] <= 9'h0;
      lane_rows_most_o[0] <= 10'h0;
      lane_rows_first_o[1] <= 9'h0;
      lane_rows_most_o[1] <= 10'h0;
      write_data_value_o <= 32'h0;
      drive_write_address_o <= 9'h0;
      drive_read_address_o <= 9'h0;
      drive_strobes_o <= 4'h0;
      drive_valid_o <= 3'h0;
      drive_ready_o <= 2'h0;
      drive_accept_o <= 1'h0;
      drive_block_reset_o <= 1'h0;
      run_cycles_o <= 21'h0;
      run_full_speed_o <= 1'h0;
      run_start_o <= 1'h0;
      busy_cycles_value_o <= 16'h0;
      busy_parts_value_o[0] <= 32'h0;
      busy_parts_value_o[1] <= 32'h0;
      cycle_parts_value_o[0] <= 32'h0;
      cycle_parts_value_o[1] <= 32'h0;
      held_word_value_o[0] <= 32'h0;
      held_word_value_o[1] <= 32'h0;
      held_word_value_o[2] <= 32'h0;
      held_word_value_o[3] <= 32'h0;
      held_word_value_o[4] <= 32'h0;
      held_word_value_o[5] <= 32'h0;
      held_word_value_o[6] <= 32'h0;
      held_word_value_o[7] <= 32'h0;
      held_word_value_o[8] <= 32'h0;
      held_word_value_o[9] <= 32'h0;
      held_word_value_o[10] <= 32'h0;
    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
      if (chosen_q[0]) read_data_o |= 32'(32'h57425244) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h0) << 0;
      if (chosen_q[1]) read_data_o |= 32'(16'h1) << 16;
      if (chosen_q[2]) read_data_o |= 32'(scratch_value_o) << 0;
      if (chosen_q[3]) read_data_o |= 32'(signature_value_i) << 0;
      if (chosen_q[4]) read_data_o |= 32'(edges_value_i) << 0;
      if (chosen_q[5]) read_data_o |= 32'(outcome_cycles_i) << 0;
      if (chosen_q[5]) read_data_o |= 32'(outcome_words_i) << 16;
      if (chosen_q[6]) read_data_o |= 32'(crc_value_i) << 0;
      if (chosen_q[7]) read_data_o |= 32'(setup_block_o) << 0;
      if (chosen_q[7]) read_data_o |= 32'(setup_testing_o) << 2;
      if (chosen_q[7]) read_data_o |= 32'(setup_line_o) << 3;
      if (chosen_q[7]) read_data_o |= 32'(setup_results_o) << 16;
      if (chosen_q[8]) read_data_o |= 32'(lane_rows_first_o[0]) << 0;
      if (chosen_q[8]) read_data_o |= 32'(lane_rows_most_o[0]) << 16;
      if (chosen_q[9]) read_data_o |= 32'(lane_rows_first_o[1]) << 0;
      if (chosen_q[9]) read_data_o |= 32'(lane_rows_most_o[1]) << 16;
      if (chosen_q[10]) read_data_o |= 32'(write_data_value_o) << 0;
      if (chosen_q[11]) read_data_o |= 32'(drive_write_address_o) << 0;
      if (chosen_q[11]) read_data_o |= 32'(drive_read_address_o) << 9;
      if (chosen_q[11]) read_data_o |= 32'(drive_strobes_o) << 18;
      if (chosen_q[11]) read_data_o |= 32'(drive_valid_o) << 22;
      if (chosen_q[11]) read_data_o |= 32'(drive_ready_o) << 25;
      if (chosen_q[11]) read_data_o |= 32'(drive_accept_o) << 27;
      if (chosen_q[11]) read_data_o |= 32'(drive_block_reset_o) << 28;
      if (chosen_q[12]) read_data_o |= 32'(run_cycles_o) << 0;
      if (chosen_q[12]) read_data_o |= 32'(run_full_speed_o) << 30;
      if (chosen_q[13]) read_data_o |= 32'(busy_cycles_value_o) << 0;
      if (chosen_q[14]) read_data_o |= 32'(busy_parts_value_o[0]) << 0;
      if (chosen_q[15]) read_data_o |= 32'(busy_parts_value_o[1]) << 0;
      if (chosen_q[16]) read_data_o |= 32'(cycle_parts_value_o[0]) << 0;
      if (chosen_q[17]) read_data_o |= 32'(cycle_parts_value_o[1]) << 0;
      if (chosen_q[18]) read_data_o |= 32'(held_word_value_o[0]) << 0;
      if (chosen_q[19]) read_data_o |= 32'(held_word_value_o[1]) << 0;
      if (chosen_q[20]) read_data_o |= 32'(held_word_value_o[2]) << 0;
      if (chosen_q[21]) read_data_o |= 32'(held_word_value_o[3]) << 0;
      if (chosen_q[22]) read_data_o |= 32'(held_word_value_o[4]) << 0;
      if (chosen_q[23]) read_data_o |= 32'(held_word_value_o[5]) << 0;
      if (chosen_q[24]) read_data_o |= 32'(held_word_value_o[6]) << 0;
      if (chosen_q[25]) read_data_o |= 32'(held_word_value_o[7]) << 0;
      if (chosen_q[26]) read_data_o |= 32'(held_word_value_o[8]) << 0;
      if (chosen_q[27]) read_data_o |= 32'(held_word_value_o[9]) << 0;
      if (chosen_q[28]) read_data_o |= 32'(held_word_value_o[10]) << 0;
    end
  end
endmodule
