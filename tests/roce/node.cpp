#include "tests/roce/node.hpp"

#include <Vroce.h>

#include <bit>
#include <utility>

#include "model/core/axi_lite_master.hpp"
#include "tb/register_pins.hpp"

namespace weft::roce {

namespace {

using Beat = VlWide<kBeatBytes / 4>;

void expect(bool holds, const char* rule) {
  if (!holds) {
    throw CheckFailed(fmt::format("the top broke the rule: {}", rule));
  }
}

/// The bytes after a frame's end are random. Returns `tlast`.
bool put_beat(const Frame& frame, std::size_t offset, tb::Rng& rng, Beat& data, QData& keep) {
  const std::size_t bytes = std::min<std::size_t>(kBeatBytes, frame.size() - offset);
  if (bytes < kBeatBytes) {
    std::generate_n(data.data(), kBeatBytes / 4, [&] { return rng.word(); });
  }
  std::copy_n(frame.data() + offset, bytes, reinterpret_cast<std::uint8_t*>(data.data()));
  keep = bytes == kBeatBytes ? ~QData{0} : (QData{1} << bytes) - 1;
  return offset + bytes == frame.size();
}

void get_beat(Frame& frame, const Beat& data, QData keep, bool last) {
  expect((keep & (keep + 1)) == 0 && (last || ~keep == 0), "only a last beat lacks bytes");
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(data.data());
  frame.insert(frame.end(), bytes, bytes + std::popcount(keep));
}

/// The wires of one register port, as `AxiLiteMaster` takes them.
struct RegisterWires {
  struct Inputs {
    AxiLiteInputs registers;
  } in;
  struct Outputs {
    AxiLiteOutputs registers;
  } out;

  Inputs& inputs() { return in; }
  [[nodiscard]] const Outputs& outputs() const { return out; }
};

}  // namespace

struct Node::Rtl {
  Rtl(Node& node, std::uint64_t seed)
      : top({.seed = seed}),
        block_bus(block, "the block", Cycles(10'000), {[] {}, [&node] { node.step(); }}),
        pair_bus(pairs, "the top", Cycles(10'000), {[] {}, [&node] { node.step(); }}) {}

  void drive_registers(Cycle now) {
    block.out.registers = tb::sample_registers(top);
    block_bus.drive(now);
    tb::drive_registers(top, block.in.registers);

    expect(top->qp_csr_bresp_o == 0 && top->qp_csr_rresp_o == 0, "every response is OKAY");
    pairs.out.registers = {top->qp_csr_awready_o != 0, top->qp_csr_wready_o != 0,
                           top->qp_csr_bvalid_o != 0,  top->qp_csr_arready_o != 0,
                           top->qp_csr_rvalid_o != 0,  top->qp_csr_rdata_o};
    pair_bus.drive(now);
    const AxiLiteInputs& in = pairs.in.registers;
    top->qp_csr_awvalid_i = in.awvalid;
    top->qp_csr_awaddr_i = static_cast<CData>(in.awaddr);
    top->qp_csr_wvalid_i = in.wvalid;
    top->qp_csr_wdata_i = in.wdata;
    top->qp_csr_wstrb_i = in.wstrb;
    top->qp_csr_bready_i = in.bready;
    top->qp_csr_arvalid_i = in.arvalid;
    top->qp_csr_araddr_i = static_cast<CData>(in.araddr);
    top->qp_csr_rready_i = in.rready;
  }

  tb::VerilatedTop<Vroce> top;
  RegisterWires block;
  RegisterWires pairs;
  AxiLiteMaster block_bus;
  AxiLiteMaster pair_bus;
};

Node::Node(std::uint64_t seed) : rng_(seed), rtl_(std::make_unique<Rtl>(*this, seed)) {
  nic_.emplace(rtl_->block_bus);
  roce_.emplace(rtl_->pair_bus, *nic_);
  nic_->apply({.dcqcn_maximum = driver::kGigabit * 52});
}

Node::~Node() = default;

driver::NicDriver& Node::nic() { return *nic_; }
driver::RoceDriver& Node::roce() { return *roce_; }
RegisterBus& Node::queue_pair_bus() { return rtl_->pair_bus; }

void Node::open(unsigned id, const driver::QueuePair& pair, const driver::FlowSettings& flow) {
  roce_->open(driver::FlowId{id}, pair, flow);
  scoreboard_.open(id, pair);
}

void Node::close(unsigned id) {
  scoreboard_.close(id);
  roce_->close(driver::FlowId{id});
}

bool Node::stopped(unsigned id) const {
  return (rtl_->top->tx_stop_o[id / 32] >> id % 32 & 1U) != 0;
}
bool Node::full() const { return rtl_->top->tx_full_o != 0; }

void Node::step() {
  // Time starts 100 µs before it wraps.
  rtl_->top->time_i = static_cast<std::uint32_t>(now_ * kNsPerCycle - 100'000);
  rtl_->drive_registers(Cycle(now_));
  offer_sent();
  take_sent();
  offer_received();
  rtl_->top.tick(Cycle(now_));
  take_received();
  ++now_;
}

void Node::run(std::uint64_t cycles) {
  for (std::uint64_t i = 0; i < cycles; ++i) {
    step();
  }
}

void Node::drain(std::uint64_t patience) {
  const std::uint64_t deadline = now_ + patience;
  while (!to_send_.empty() || !to_receive_.empty() || scoreboard_.owed() > 0) {
    expect(now_ < deadline, "every frame leaves in the end");
    run(20);
  }
  run(400);
}

void Node::offer_sent() {
  auto& top = rtl_->top;
  if (!sending_ && !to_send_.empty() && !rng_.percent(idle_percent)) {
    sending_ = true;
    top->tx_in_tlast_i =
        put_beat(to_send_.front(), send_offset_, rng_, top->tx_in_tdata_i, top->tx_in_tkeep_i);
  }
  top->tx_in_tvalid_i = sending_;
  if (sending_ && top->tx_in_tready_o == 0) {
    ++refusals;
  } else if (std::exchange(sending_, false)) {
    send_offset_ += kBeatBytes;
    if (top->tx_in_tlast_i != 0) {
      scoreboard_.enter(to_send_.front());
      to_send_.pop_front();
      send_offset_ = 0;
    }
  }
}

void Node::take_sent() {
  auto& top = rtl_->top;
  top->tx_out_tready_i = !rng_.percent(stall_percent);
  if (top->tx_out_tvalid_o == 0) {
    expect(!in_frame_, "a frame leaves without a gap");
    return;
  }
  const bool paced = top->tx_out_tuser_o >= 8;
  const unsigned priority = top->tx_out_tuser_o % 8;
  if (!std::exchange(in_frame_, true)) {
    leaving_ = {.paced = paced, .priority = priority};
  }
  expect(paced == leaving_.paced && priority == leaving_.priority, "a frame has one tuser");
  if (top->tx_out_tready_i != 0) {
    get_beat(leaving_.frame, top->tx_out_tdata_o, top->tx_out_tkeep_o, top->tx_out_tlast_o != 0);
    if (top->tx_out_tlast_o != 0) {
      scoreboard_.leave(leaving_.frame, paced);
      leaving_.cycle = now_;
      sent.push_back(std::exchange(leaving_, {}));
      in_frame_ = false;
    }
  }
}

void Node::offer_received() {
  auto& top = rtl_->top;
  if (!receiving_ && !to_receive_.empty() && !rng_.percent(idle_percent)) {
    receiving_ = true;
    const auto& [frame, damaged] = to_receive_.front();
    const bool last =
        put_beat(frame, receive_offset_, rng_, top->rx_in_tdata_i, top->rx_in_tkeep_i);
    top->rx_in_tlast_i = last;
    top->rx_in_tuser_i = last && damaged;
  }
  top->rx_in_tvalid_i = receiving_;
  top->rx_out_tready_i = !rng_.percent(stall_percent % 100);
}

/// After the clock's edge, since these outputs follow the inputs.
void Node::take_received() {
  auto& top = rtl_->top;
  expect(top->rx_out_tvalid_o == top->rx_in_tvalid_i && top->rx_in_tready_o == top->rx_out_tready_i,
         "received frames are not held up");
  if (!receiving_ || top->rx_in_tready_o == 0) {
    return;
  }
  receiving_ = false;
  receive_offset_ += kBeatBytes;
  get_beat(arriving_, top->rx_out_tdata_o, top->rx_out_tkeep_o, top->rx_out_tlast_o != 0);
  if (top->rx_out_tlast_o != 0) {
    const auto& [frame, damaged] = to_receive_.front();
    expect(arriving_ == frame && (top->rx_out_tuser_o != 0) == damaged,
           "received frames pass untouched");
    delivered.push_back(std::exchange(arriving_, {}));
    to_receive_.pop_front();
    receive_offset_ = 0;
  }
}

}  // namespace weft::roce
