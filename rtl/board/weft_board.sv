// All three blocks behind one UART. docs/blocks/board.md describes it.
//
// A board's own top in constraints/board adds the PLL. Only clk_i need be clean: the other inputs may
// change at any time, but for bit_cycles_i, which is a constant.
module weft_board
  import weft_board_pkg::*;
(
    input  logic       clk_i,
    input  logic       awake_i,       // low resets everything
    input  logic [7:0] bit_cycles_i,  // the UART's, at least 4
    input  logic       rx_i,
    output logic       tx_o,
    output logic       busy_o         // a byte, a command or a run is under way
);
  logic clk, awake, rst_q, rx, bridge_busy;

  // So that this clock is as late as the blocks' own.
  weft_board_gate u_gate (
      .clk_i,
      .open_i(1'b1),
      .clk_o (clk)
  );

  weft_board_synchronizer u_awake (
      .clk_i  (clk),
      .level_i(awake_i),
      .level_o(awake)
  );

  weft_board_synchronizer u_rx (
      .clk_i  (clk),
      .level_i(rx_i),
      .level_o(rx)
  );

  // The reset outlasts a short pulse, for long enough that the blocks' gates open.
  logic [4:0] waking_q;

  always_ff @(posedge clk) begin
    waking_q <= awake ? waking_q + 5'(!waking_q[4]) : '0;
    rst_q    <= !waking_q[4];
    busy_o   <= bridge_busy;
  end

  logic access, write, done_q;
  word_t address, write_data, read_data_q, crc;

  weft_board_bridge u_bridge (
      .clk_i    (clk),
      .rst_i    (rst_q),
      .bit_cycles_i,
      .rx_i     (rx),
      .tx_o,
      .access_o (access),
      .write_o  (write),
      .address_o(address),
      .data_o   (write_data),
      .done_i   (done_q),
      .data_i   (read_data_q),
      .crc_o    (crc),
      .busy_o   (bridge_busy)
  );

  // An access is decoded, acts in its step 1, and is answered after step 3 unless a run has begun.

  logic [3:0] step_q;
  logic [1:0] window_q;  // 1 + the block whose registers it reaches, or 0
  logic [Lanes-1:0] to_lane_q;
  logic to_registers_q, to_costs_q, to_capture_q, in_window_q, read_q, write_q;
  logic started, running_q, run_done;
  word_t register_data, capture_data, window_data;

  always_ff @(posedge clk) begin
    step_q  <= {step_q[2:0], access};
    read_q  <= step_q[0] && to_registers_q && !write;
    write_q <= step_q[0] && to_registers_q && write;
    if (access) begin
      to_registers_q <= address[31:7] == '0;
      window_q       <= address[11:10];
      in_window_q    <= address[31:12] == '0 && address[11:10] != '0 && address[9:7] == '0;
      to_costs_q     <= address[31:9] == 23'h8 && write;
      to_lane_q      <= {address[31:11] == 21'h5 && write, address[31:11] == 21'h4 && write};
      to_capture_q   <= address[31:12] == 20'h3 && !write;
      read_data_q    <= '0;
    end
    if (read_q) read_data_q <= register_data;
    if (step_q[2] && to_capture_q) read_data_q <= capture_data;
    if (run_done) read_data_q <= window_data;

    if (started || (step_q[1] && in_window_q)) running_q <= 1'b1;
    if (run_done || rst_q) {running_q, in_window_q} <= '0;
    done_q <= (step_q[3] && !running_q) || run_done;
    if (rst_q) step_q <= '0;
  end

  drive_t drive;
  logic [Blocks-1:0] open;
  logic mmu_clk, nic_clk, ocs_clk;
  shown_t mmu_shown, nic_shown, ocs_shown;
  tally_t mmu_tally, nic_tally, ocs_tally;
  weft_pkg::register_bus_t bus;

  assign bus = '{
          in_use: step_q[0],
          next_address: {address[6:0], 2'b00},
          read: read_q,
          write: write_q,
          strobes: '1,
          data: write_data
      };

  weft_board_player u_player (
      .clk_i         (clk),
      .rst_i         (rst_q),
      .bus_i         (bus),
      .register_o    (register_data),
      .crc_i         (crc),
      .word_i        (address[11:0]),
      .data_i        (write_data),
      .write_lane_i  (step_q[1] ? to_lane_q : '0),
      .write_costs_i (step_q[1] && to_costs_q),
      .read_capture_i(step_q[1]),
      .capture_o     (capture_data),
      .access_i      (in_window_q),
      .access_start_i(step_q[1] && in_window_q),
      .access_block_i(window_q - 1'b1),
      .access_write_i(write),
      .access_data_o (window_data),
      .started_o     (started),
      .done_o        (run_done),
      .drive_o       (drive),
      .open_o        (open),
      .shown_i       ({ocs_shown, nic_shown, mmu_shown}),
      .tally_i       ({ocs_tally, nic_tally, mmu_tally})
  );

  weft_board_gate u_mmu_gate (
      .clk_i,
      .open_i(open[0]),
      .clk_o (mmu_clk)
  );

  weft_board_mmu u_mmu (
      .clk_i  (mmu_clk),
      .drive_i(drive),
      .shown_o(mmu_shown),
      .tally_o(mmu_tally)
  );

  weft_board_gate u_nic_gate (
      .clk_i,
      .open_i(open[1]),
      .clk_o (nic_clk)
  );

  weft_board_nic u_nic (
      .clk_i  (nic_clk),
      .drive_i(drive),
      .shown_o(nic_shown),
      .tally_o(nic_tally)
  );

  weft_board_gate u_ocs_gate (
      .clk_i,
      .open_i(open[2]),
      .clk_o (ocs_clk)
  );

  weft_board_ocs u_ocs (
      .clk_i  (ocs_clk),
      .drive_i(drive),
      .shown_o(ocs_shown),
      .tally_o(ocs_tally)
  );
endmodule
