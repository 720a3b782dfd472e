// A transmit scheduler for Corundum that gives each queue a rate. The ports and parameters are
// those of Corundum's mqnic_tx_scheduler_block, and so have its names and defaults.
//
// docs/blocks/nic-corundum.md describes it. No output depends on an input of the same cycle.
module weft_nic_corundum #(
    parameter int unsigned PORTS = 1,
    parameter int unsigned INDEX = 0,
    // The period of clk, which the rates rest on.
    parameter int unsigned CLK_PERIOD_NS_NUM = 4,
    parameter int unsigned CLK_PERIOD_NS_DENOM = 1,
    parameter int unsigned PTP_CLK_PERIOD_NS_NUM = 4,
    parameter int unsigned PTP_CLK_PERIOD_NS_DENOM = 1,
    parameter int unsigned PTP_CLOCK_CDC_PIPELINE = 0,
    parameter int unsigned PTP_PEROUT_ENABLE = 0,
    parameter int unsigned PTP_PEROUT_COUNT = 1,
    parameter int unsigned QUEUE_INDEX_WIDTH = 13,  // 1 to 16
    parameter int unsigned TX_SCHEDULER_OP_TABLE_SIZE = 8,  // requests in flight, 1 to 256
    parameter int unsigned TX_SCHEDULER_PIPELINE = 3,
    parameter int unsigned TDMA_INDEX_WIDTH = 6,
    parameter int unsigned DMA_LEN_WIDTH = 16,  // up to 16
    parameter int unsigned TX_REQ_TAG_WIDTH = 8,
    parameter int unsigned MAX_TX_SIZE = 9214,
    parameter int unsigned REG_ADDR_WIDTH = 16,  // at least 7
    parameter int unsigned REG_DATA_WIDTH = 32,
    parameter int unsigned REG_STRB_WIDTH = REG_DATA_WIDTH / 8,
    parameter int unsigned RB_BASE_ADDR = 0,
    parameter int unsigned RB_NEXT_PTR = 0,
    parameter int unsigned AXIL_DATA_WIDTH = 32,
    parameter int unsigned AXIL_ADDR_WIDTH = 16,  // at least QUEUE_INDEX_WIDTH + 3
    parameter int unsigned AXIL_STRB_WIDTH = AXIL_DATA_WIDTH / 8,
    parameter int unsigned AXIL_OFFSET = 0,
    parameter int unsigned AXIS_TX_DEST_WIDTH = $clog2(PORTS) + 4
) (
    input logic clk,
    input logic rst,  // synchronous

    // Corundum's register bus: the register blocks.
    input  logic [REG_ADDR_WIDTH-1:0] ctrl_reg_wr_addr,
    input  logic [REG_DATA_WIDTH-1:0] ctrl_reg_wr_data,
    input  logic [REG_STRB_WIDTH-1:0] ctrl_reg_wr_strb,
    input  logic                      ctrl_reg_wr_en,
    output logic                      ctrl_reg_wr_wait,
    output logic                      ctrl_reg_wr_ack,
    input  logic [REG_ADDR_WIDTH-1:0] ctrl_reg_rd_addr,
    input  logic                      ctrl_reg_rd_en,
    output logic [REG_DATA_WIDTH-1:0] ctrl_reg_rd_data,
    output logic                      ctrl_reg_rd_wait,
    output logic                      ctrl_reg_rd_ack,

    // AXI4-Lite subordinate: the queues' words.
    input  logic [AXIL_ADDR_WIDTH-1:0] s_axil_awaddr,
    input  logic [                2:0] s_axil_awprot,
    input  logic                       s_axil_awvalid,
    output logic                       s_axil_awready,
    input  logic [AXIL_DATA_WIDTH-1:0] s_axil_wdata,
    input  logic [AXIL_STRB_WIDTH-1:0] s_axil_wstrb,
    input  logic                       s_axil_wvalid,
    output logic                       s_axil_wready,
    output logic [                1:0] s_axil_bresp,
    output logic                       s_axil_bvalid,
    input  logic                       s_axil_bready,
    input  logic [AXIL_ADDR_WIDTH-1:0] s_axil_araddr,
    input  logic [                2:0] s_axil_arprot,
    input  logic                       s_axil_arvalid,
    output logic                       s_axil_arready,
    output logic [AXIL_DATA_WIDTH-1:0] s_axil_rdata,
    output logic [                1:0] s_axil_rresp,
    output logic                       s_axil_rvalid,
    input  logic                       s_axil_rready,

    output logic [ QUEUE_INDEX_WIDTH-1:0] m_axis_tx_req_queue,
    output logic [  TX_REQ_TAG_WIDTH-1:0] m_axis_tx_req_tag,
    output logic [AXIS_TX_DEST_WIDTH-1:0] m_axis_tx_req_dest,
    output logic                          m_axis_tx_req_valid,
    input  logic                          m_axis_tx_req_ready,

    input logic [   DMA_LEN_WIDTH-1:0] s_axis_tx_req_status_len,   // 0: the queue was empty
    input logic [TX_REQ_TAG_WIDTH-1:0] s_axis_tx_req_status_tag,
    input logic                        s_axis_tx_req_status_valid,

    input logic [QUEUE_INDEX_WIDTH-1:0] s_axis_doorbell_queue,
    input logic                         s_axis_doorbell_valid,

    // Not used: PTP time may be stepped, and a rate must not be.
    input logic                        ptp_clk,
    input logic                        ptp_rst,
    input logic                        ptp_sample_clk,
    input logic                        ptp_td_sd,
    input logic                        ptp_pps,
    input logic                        ptp_pps_str,
    input logic                        ptp_sync_locked,
    input logic [                63:0] ptp_sync_ts_rel,
    input logic                        ptp_sync_ts_rel_step,
    input logic [                96:0] ptp_sync_ts_tod,
    input logic                        ptp_sync_ts_tod_step,
    input logic                        ptp_sync_pps,
    input logic                        ptp_sync_pps_str,
    input logic [PTP_PEROUT_COUNT-1:0] ptp_perout_locked,
    input logic [PTP_PEROUT_COUNT-1:0] ptp_perout_error,
    input logic [PTP_PEROUT_COUNT-1:0] ptp_perout_pulse,

    input logic [DMA_LEN_WIDTH-1:0] mtu  // the longest packet to expect
);
  import weft_nic_corundum_pkg::*;

  localparam int unsigned QueueBits = QUEUE_INDEX_WIDTH;
  localparam int unsigned TagBits = weft_pkg::index_bits(TX_SCHEDULER_OP_TABLE_SIZE);
  localparam logic [1:0] Okay = 2'b00, SubordinateError = 2'b10;

  if (PORTS < 1) begin : g_bad_ports
    $error("PORTS must be at least 1");
  end
  if (CLK_PERIOD_NS_DENOM < 1 || CLK_PERIOD_NS_NUM < CLK_PERIOD_NS_DENOM
      || CLK_PERIOD_NS_NUM > 20 * CLK_PERIOD_NS_DENOM) begin : g_bad_period
    $error("CLK_PERIOD_NS_NUM / CLK_PERIOD_NS_DENOM must be 1 to 20");
  end
  if (QueueBits < 1 || QueueBits > 16) begin : g_bad_queues
    $error("QUEUE_INDEX_WIDTH must be 1 to 16");
  end
  if (TX_SCHEDULER_OP_TABLE_SIZE < 1 || TX_SCHEDULER_OP_TABLE_SIZE > 256
      || TagBits > TX_REQ_TAG_WIDTH) begin : g_bad_tags
    $error("TX_SCHEDULER_OP_TABLE_SIZE must be 1 to 256, and fit TX_REQ_TAG_WIDTH");
  end
  if (DMA_LEN_WIDTH < 1 || DMA_LEN_WIDTH > 16) begin : g_bad_lengths
    $error("DMA_LEN_WIDTH must be 1 to 16");
  end
  if (REG_DATA_WIDTH != 32 || REG_STRB_WIDTH != 4 || AXIL_DATA_WIDTH != 32
      || AXIL_STRB_WIDTH != 4) begin : g_bad_data
    $error("REG_DATA_WIDTH and AXIL_DATA_WIDTH must be 32, with 4 strobes");
  end
  if (REG_ADDR_WIDTH < 7 || AXIL_ADDR_WIDTH < QueueBits + 3) begin : g_bad_addresses
    $error("REG_ADDR_WIDTH must be at least 7, and AXIL_ADDR_WIDTH QUEUE_INDEX_WIDTH + 3");
  end

  typedef logic [QueueBits-1:0] queue_t;

  logic clk_i, rst_i;

  assign clk_i = clk;
  assign rst_i = rst;

  // After reset the queues' RAMs are cleared.

  logic   clearing;
  queue_t clear_queue;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      clearing    <= 1'b1;
      clear_queue <= '0;
    end else if (clearing) begin
      clearing    <= clear_queue != '1;
      clear_queue <= clear_queue + 1'b1;
    end
  end

  // The host.

  logic enable;
  logic [AXIS_TX_DEST_WIDTH-1:0] dest;

  weft_nic_corundum_blocks #(
      .AddressBits(REG_ADDR_WIDTH),
      .Base       (RB_BASE_ADDR),
      .Next       (RB_NEXT_PTR),
      .Offset     (AXIL_OFFSET),
      .Queues     (2 ** QueueBits),
      .DestBits   (AXIS_TX_DEST_WIDTH),
      .FirstDest  (INDEX % PORTS * 16)
  ) u_blocks (
      .clk_i,
      .rst_i,
      .write_i        (ctrl_reg_wr_en),
      .write_address_i(ctrl_reg_wr_addr[REG_ADDR_WIDTH-1:2]),
      .write_data_i   (AXIS_TX_DEST_WIDTH'(ctrl_reg_wr_data[7:0])),
      .write_strobe_i (ctrl_reg_wr_strb[0]),
      .write_ack_o    (ctrl_reg_wr_ack),
      .read_i         (ctrl_reg_rd_en),
      .read_address_i (ctrl_reg_rd_addr[REG_ADDR_WIDTH-1:2]),
      .read_data_o    (ctrl_reg_rd_data),
      .read_ack_o     (ctrl_reg_rd_ack),
      .enable_o       (enable),
      .dest_o         (dest)
  );

  assign ctrl_reg_wr_wait = 1'b0;
  assign ctrl_reg_rd_wait = 1'b0;

  logic refused, pace_start, pace_done, access_valid, access_ready, was_access;
  queue_t  access_queue;
  access_t access;
  shown_t  shown;

  weft_nic_corundum_host #(
      .QueueBits  (QueueBits),
      .AddressBits(AXIL_ADDR_WIDTH)
  ) u_host (
      .clk_i,
      .rst_i,
      .awvalid_i     (s_axil_awvalid),
      .awaddr_i      (s_axil_awaddr[AXIL_ADDR_WIDTH-1:2]),
      .wvalid_i      (s_axil_wvalid),
      .wdata_i       (s_axil_wdata),
      .wstrb_i       (s_axil_wstrb),
      .write_ready_o (s_axil_awready),
      .bvalid_o      (s_axil_bvalid),
      .bready_i      (s_axil_bready),
      .refused_o     (refused),
      .arvalid_i     (s_axil_arvalid),
      .arready_o     (s_axil_arready),
      .araddr_i      (s_axil_araddr[AXIL_ADDR_WIDTH-1:2]),
      .rvalid_o      (s_axil_rvalid),
      .rready_i      (s_axil_rready),
      .rdata_o       (s_axil_rdata),
      .queue_o       (access_queue),
      .access_o      (access),
      .pace_start_o  (pace_start),
      .pace_done_i   (pace_done),
      .access_valid_o(access_valid),
      .access_ready_i(access_ready),
      .shown_valid_i (was_access),
      .shown_i       (shown)
  );

  assign s_axil_wready = s_axil_awready;
  assign s_axil_bresp  = refused ? SubordinateError : Okay;
  assign s_axil_rresp  = Okay;

  // The queues, between the doorbells and the transmit engine.

  logic doorbell_valid, doorbell_ready, doorbell_missed;
  queue_t doorbell_queue;

  weft_nic_corundum_doorbells #(
      .QueueBits(QueueBits)
  ) u_doorbells (
      .clk_i,
      .rst_i,
      .clearing_i   (clearing),
      .clear_queue_i(clear_queue),
      .ring_i       (s_axis_doorbell_valid),
      .queue_i      (s_axis_doorbell_queue),
      .valid_o      (doorbell_valid),
      .ready_i      (doorbell_ready),
      .queue_o      (doorbell_queue),
      .missed_o     (doorbell_missed)
  );

  logic status_valid, status_ready, grant_valid, grant_ready;
  logic turn_room, turn_starts, event_room, done, was_turn, was_grant;
  queue_t status_queue, grant_queue, queue;
  status_t status;
  turn_t   turn;
  level_t  missing;

  weft_nic_corundum_queues #(
      .QueueBits(QueueBits)
  ) u_queues (
      .clk_i,
      .rst_i,
      .clearing_i       (clearing),
      .clear_queue_i    (clear_queue),
      .mtu_i            (length_t'(mtu)),
      .doorbell_valid_i (doorbell_valid),
      .doorbell_ready_o (doorbell_ready),
      .doorbell_queue_i (doorbell_queue),
      .doorbell_missed_i(doorbell_missed),
      .status_valid_i   (status_valid),
      .status_ready_o   (status_ready),
      .status_queue_i   (status_queue),
      .status_i         (status),
      .grant_valid_i    (grant_valid),
      .grant_ready_o    (grant_ready),
      .grant_queue_i    (grant_queue),
      .access_valid_i   (access_valid),
      .access_ready_o   (access_ready),
      .access_queue_i   (access_queue),
      .access_i         (access),
      .turn_room_i      (turn_room),
      .turn_starts_o    (turn_starts),
      .event_room_i     (event_room),
      .done_o           (done),
      .queue_o          (queue),
      .was_turn_o       (was_turn),
      .turn_o           (turn),
      .was_access_o     (was_access),
      .shown_o          (shown),
      .was_grant_o      (was_grant),
      .missing_o        (missing)
  );

  logic [TagBits-1:0] request_tag;

  weft_nic_corundum_requests #(
      .QueueBits(QueueBits),
      .Tags     (TX_SCHEDULER_OP_TABLE_SIZE)
  ) u_requests (
      .clk_i,
      .rst_i,
      .enable_i       (enable),
      .turn_room_o    (turn_room),
      .turn_starts_i  (turn_starts),
      .turn_valid_i   (was_turn),
      .turn_queue_i   (queue),
      .turn_i         (turn),
      .request_valid_o(m_axis_tx_req_valid),
      .request_ready_i(m_axis_tx_req_ready),
      .request_queue_o(m_axis_tx_req_queue),
      .request_tag_o  (request_tag),
      .answer_valid_i (s_axis_tx_req_status_valid),
      .answer_tag_i   (s_axis_tx_req_status_tag[TagBits-1:0]),
      .answer_length_i(length_t'(s_axis_tx_req_status_len)),
      .status_valid_o (status_valid),
      .status_ready_i (status_ready),
      .status_queue_o (status_queue),
      .status_o       (status)
  );

  assign m_axis_tx_req_tag = TX_REQ_TAG_WIDTH'(request_tag);

  // A request that is offered keeps its destination.
  always_ff @(posedge clk_i) begin
    if (rst_i) m_axis_tx_req_dest <= '0;
    else if (!m_axis_tx_req_valid) m_axis_tx_req_dest <= dest;
  end

  // The rate limiter, which fills the buckets.

  weft_nic_corundum_limiter #(
      .QueueBits        (QueueBits),
      .PeriodNumerator  (CLK_PERIOD_NS_NUM),
      .PeriodDenominator(CLK_PERIOD_NS_DENOM)
  ) u_limiter (
      .clk_i,
      .rst_i,
      .clearing_i   (clearing),
      .clear_queue_i(clear_queue),
      .pace_start_i (pace_start),
      .pace_queue_i (access_queue),
      .pace_rate_i  (access.rate),
      .pace_done_o  (pace_done),
      .room_o       (event_room),
      .visit_i      (done),
      .queue_i      (queue),
      .granted_i    (was_grant),
      .missing_i    (missing),
      .grant_valid_o(grant_valid),
      .grant_ready_i(grant_ready),
      .grant_queue_o(grant_queue)
  );

  logic unused;

  assign unused = ^{
    PTP_CLK_PERIOD_NS_NUM, PTP_CLK_PERIOD_NS_DENOM, PTP_CLOCK_CDC_PIPELINE, PTP_PEROUT_ENABLE,
    TX_SCHEDULER_PIPELINE, TDMA_INDEX_WIDTH, MAX_TX_SIZE,
    ctrl_reg_wr_addr[1:0], ctrl_reg_wr_data, ctrl_reg_wr_strb[3:1], ctrl_reg_rd_addr[1:0],
    s_axil_awaddr[1:0], s_axil_awprot, s_axil_araddr[1:0], s_axil_arprot, s_axis_tx_req_status_tag,
    ptp_clk, ptp_rst, ptp_sample_clk, ptp_td_sd, ptp_pps, ptp_pps_str, ptp_sync_locked,
    ptp_sync_ts_rel, ptp_sync_ts_rel_step, ptp_sync_ts_tod, ptp_sync_ts_tod_step, ptp_sync_pps,
    ptp_sync_pps_str, ptp_perout_locked, ptp_perout_error, ptp_perout_pulse
  };
endmodule
