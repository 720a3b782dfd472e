// Turns the commands of LiteX's UART bridge into accesses of one word at a time.
//
// A command is its code, a count of words (0 means 256), a word's address, and for a write the
// words. Words go highest byte first. Bytes wait in a queue while an access lasts. A command that
// gets no byte for 2^17 bit times is dropped.
// crc_o covers every byte of both directions, each command before its reply. Sending it makes it 0.
// Contract: done_i answers each access_o once, in a later cycle.
module weft_board_bridge
  import weft_board_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic [7:0] bit_cycles_i,
    input  logic       rx_i,
    output logic       tx_o,

    output logic  access_o,
    output logic  write_o,    // these three hold until done_i
    output word_t address_o,
    output word_t data_o,
    input  logic  done_i,
    input  word_t data_i,

    output word_t crc_o,
    output logic  busy_o
);
  localparam int unsigned QueueBytes = 1024;

  typedef enum logic [2:0] {
    Code,
    Count,
    Address,
    Data,
    Access,
    Reply,
    Next
  } state_e;

  state_e state_q;
  logic received, uart_busy, send_ready, queued, push, pop, got_q, moved_q, steps_q, listening;
  logic [7:0] received_byte, queued_byte, byte_q, moved_byte_q, count_q, bit_wait_q;
  logic [1:0] bytes_q;
  logic [$clog2(QueueBytes):0] waiting_q;
  logic [17:0] silence_q;

  weft_board_uart u_uart (
      .clk_i,
      .rst_i,
      .bit_cycles_i,
      .rx_i,
      .received_o     (received),
      .received_byte_o(received_byte),
      .tx_o,
      .send_valid_i   (state_q == Reply),
      .send_ready_o   (send_ready),
      .send_byte_i    (data_o[31:24]),
      .busy_o         (uart_busy)
  );

  assign listening = state_q inside {Code, Count, Address, Data};
  assign push = received && !waiting_q[$clog2(QueueBytes)];
  assign pop = queued && listening && !got_q;
  assign busy_o = uart_busy || waiting_q != '0 || got_q || state_q != Code;

  weft_fifo #(
      .Width(8),
      .Depth(QueueBytes)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i (push),
      .data_i (received_byte),
      .valid_o(queued),
      .ready_i(pop),
      .data_o (queued_byte)
  );

  function automatic word_t with_byte(word_t crc, logic [7:0] value);
    word_t state = crc ^ {value, 24'b0};
    for (int i = 0; i < 8; i++) state = shifted(state);
    return state;
  endfunction

  always_ff @(posedge clk_i) begin
    got_q  <= pop;
    byte_q <= queued_byte;
    if (push != pop) waiting_q <= push ? waiting_q + 1'b1 : waiting_q - 1'b1;

    moved_q <= got_q || (state_q == Reply && send_ready);
    moved_byte_q <= got_q ? byte_q : data_o[31:24];
    if (moved_q) crc_o <= with_byte(crc_o, moved_byte_q);

    if (got_q || !listening || state_q == Code) begin
      bit_wait_q <= bit_cycles_i;
      silence_q  <= '0;
    end else if (bit_wait_q == 8'd1) begin
      bit_wait_q <= bit_cycles_i;
      silence_q  <= silence_q + 1'b1;
    end else begin
      bit_wait_q <= bit_wait_q - 1'b1;
    end

    access_o <= 1'b0;
    case (state_q)
      Code: begin
        // 1 writes and 2 reads at rising addresses; 3 and 4 do so at one address.
        write_o <= byte_q[0];
        steps_q <= byte_q < 8'd3;
        bytes_q <= '0;
        if (got_q && byte_q inside {[8'd1 : 8'd4]}) state_q <= Count;
      end
      Count: begin
        count_q <= byte_q;
        if (got_q) state_q <= Address;
      end
      Address:
      if (got_q) begin
        address_o <= {address_o[23:0], byte_q};
        bytes_q   <= bytes_q + 1'b1;
        if (bytes_q == '1) begin
          state_q  <= write_o ? Data : Access;
          access_o <= !write_o;
        end
      end
      Data:
      if (got_q) begin
        data_o  <= {data_o[23:0], byte_q};
        bytes_q <= bytes_q + 1'b1;
        if (bytes_q == '1) begin
          state_q  <= Access;
          access_o <= 1'b1;
        end
      end
      Access:
      if (done_i) begin
        data_o  <= data_i;
        state_q <= write_o ? Next : Reply;
      end
      Reply:
      if (send_ready) begin
        data_o  <= {data_o[23:0], byte_q};
        bytes_q <= bytes_q + 1'b1;
        if (bytes_q == '1) state_q <= Next;
      end
      default: begin
        address_o[15:0] <= address_o[15:0] + 16'(steps_q);
        count_q         <= count_q - 1'b1;
        state_q         <= count_q == 8'd1 ? Code : write_o ? Data : Access;
        access_o        <= count_q != 8'd1 && !write_o;
      end
    endcase

    if (rst_i || silence_q[17]) begin
      state_q  <= Code;
      access_o <= 1'b0;
    end
    if (rst_i) begin
      got_q     <= 1'b0;
      moved_q   <= 1'b0;
      waiting_q <= '0;
      crc_o     <= '0;
    end
  end
endmodule
