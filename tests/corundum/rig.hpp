// weft_nic_corundum in RTL, between a host and the model of Corundum's transmit engine.
#pragma once

#include <Vcorundum.h>
#include <verilated.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>

#include "tests/corundum/checker.hpp"
#include "tests/corundum/engine.hpp"

namespace weft::corundum {

inline constexpr std::uint32_t kBlocks = 0x1'3000;     ///< `RB_BASE_ADDR`
inline constexpr std::uint32_t kNextBlock = 0x1'4000;  ///< `RB_NEXT_PTR`
inline constexpr std::uint32_t kControls = 0x6'0000;   ///< `AXIL_OFFSET`
inline constexpr std::uint32_t kRates = kControls + 4 * kQueues;
inline constexpr std::uint32_t kEnable = kBlocks + 0x28;
inline constexpr std::uint32_t kDest = kBlocks + 0x2c;
inline constexpr std::uint64_t kEndless = 1U << 30U;

/// A fault on the scheduler's wires, which looks from outside like a fault in it.
enum class Fault { kNone, kHalvesLengths, kLosesDoorbells, kRepeatsTags, kStaysEnabled, kWavers };

struct RigSettings {
  EngineSettings engine{};
  unsigned mtu = 1514;
  std::uint64_t seed = 1;
  Fault fault = Fault::kNone;
};

class Rig {
 public:
  /// Every register and RAM starts at a random value, and reset lasts one cycle.
  explicit Rig(const RigSettings& settings = {})
      : engine(kQueues, settings.engine, settings.seed),
        fault_(settings.fault),
        checker_(settings.mtu),
        rng_(~settings.seed) {
    context_.threads(1);
    context_.randReset(2);
    context_.randSeed(static_cast<int>(settings.seed));
    context_.fatalOnError(false);
    top_ = std::make_unique<Vcorundum>(&context_, "weft");
    top_->rst = 1;
    tick();
    top_->rst = top_->ctrl_reg_wr_en = top_->ctrl_reg_rd_en = 0;
    top_->s_axil_awvalid = top_->s_axil_wvalid = top_->s_axil_arvalid = 0;
    top_->s_axil_bready = top_->s_axil_rready = 0;
    put(top_->mtu, settings.mtu);
  }

  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig() { Verilated::threadContextp(&context_); }

  /// Corundum's register bus, on which nobody answers for an address that is not theirs.
  std::optional<std::uint32_t> read_block(std::uint32_t address) {
    put(top_->ctrl_reg_rd_addr, address);
    top_->ctrl_reg_rd_en = 1;
    step();
    const bool answered = top_->ctrl_reg_rd_ack != 0;
    const std::uint32_t data = top_->ctrl_reg_rd_data;
    step();
    top_->ctrl_reg_rd_en = 0;
    check(top_->ctrl_reg_rd_ack == 0, "a read has one answer");
    return answered ? std::optional(data) : std::nullopt;
  }

  bool write_block(std::uint32_t address, std::uint32_t data, std::uint8_t strobes = 0xf) {
    put(top_->ctrl_reg_wr_addr, address);
    top_->ctrl_reg_wr_data = data;
    top_->ctrl_reg_wr_strb = strobes;
    top_->ctrl_reg_wr_en = 1;
    step();
    const bool answered = top_->ctrl_reg_wr_ack != 0;
    step();
    top_->ctrl_reg_wr_en = 0;
    check(top_->ctrl_reg_wr_ack == 0, "a write has one answer");
    return answered;
  }

  /// AXI4-Lite. Returns whether the response is OKAY.
  bool write(std::uint32_t address, std::uint32_t data, std::uint8_t strobes = 0xf) {
    put(top_->s_axil_awaddr, address);
    top_->s_axil_wdata = data;
    top_->s_axil_wstrb = strobes;
    (rng_.percent(50) ? top_->s_axil_awvalid : top_->s_axil_wvalid) = 1;
    run(rng_.below(2));
    top_->s_axil_awvalid = top_->s_axil_wvalid = 1;
    wait_for(top_->s_axil_awready);
    check(top_->s_axil_wready != 0, "a write's address and data are taken together");
    step();
    top_->s_axil_awvalid = top_->s_axil_wvalid = 0;
    put(top_->s_axil_awaddr, rng_.word());
    top_->s_axil_wdata = rng_.word();
    return take(top_->s_axil_bvalid, top_->s_axil_bready, top_->s_axil_bresp) == 0;
  }

  std::uint32_t read(std::uint32_t address) {
    put(top_->s_axil_araddr, address);
    top_->s_axil_arvalid = 1;
    wait_for(top_->s_axil_arready);
    step();
    top_->s_axil_arvalid = 0;
    put(top_->s_axil_araddr, rng_.word());
    return take(top_->s_axil_rvalid, top_->s_axil_rready, top_->s_axil_rdata);
  }

  /// Enables the scheduler and its first queues, as Corundum's driver does.
  void start(std::size_t queues) {
    write_block(kEnable, 1);
    for (unsigned queue = 0; queue < queues; ++queue) {
      enable(queue);
    }
  }

  void enable(unsigned queue) {
    checker_.set_enabled(queue, true);
    write(kControls + 4 * queue, 3);
  }

  void disable(unsigned queue) {
    write(kControls + 4 * queue, fault_ == Fault::kStaysEnabled ? 3 : 0);
    checker_.set_enabled(queue, false);
  }

  /// While the write is under way the checker allows anything.
  void set_rate(unsigned queue, unsigned mbps) {
    checker_.set_rate(now, queue, 0);
    check(write(kRates + 4 * queue, mbps), "a rate is taken");
    checker_.set_rate(now, queue, mbps);
  }

  /// Adds packets to a queue, and rings for it in the next cycle that has no other doorbell.
  void post(unsigned queue, std::uint64_t packets, const Sizes& sizes = {}) {
    posts_.push_back({queue, packets, sizes});
  }

  void run(std::uint64_t cycles) {
    for (std::uint64_t i = 0; i < cycles; ++i) {
      step();
    }
  }

  /// Runs until all that was posted has been sent, and the scheduler has stopped asking.
  void drain(std::uint64_t cycles) {
    const auto sent = [this] {
      return posts_.empty() && std::ranges::count(engine.queues, 0U, &Engine::Queue::waiting) ==
                                   std::ptrdiff_t{kQueues};
    };
    const std::uint64_t end = now + cycles;
    while (now < end && !(sent() && engine.idle() && now > last_busy_ + 100)) {
      run(100);
    }
    check(sent(), "no packet is left behind");
    check(now < end, "an empty queue is left alone");
  }

  Engine engine;
  std::uint64_t now = 0;
  Request last_request;

 private:
  struct Post {
    unsigned queue = 0;
    std::uint64_t packets = 0;
    Sizes sizes;
  };

  /// A wire takes the low bits, as Corundum's interconnect gives it those of an address.
  template <typename Wire>
  static void put(Wire& wire, std::uint32_t value) {
    wire = static_cast<Wire>(value);
  }

  void tick() {
    Verilated::threadContextp(&context_);
    for (const bool clock : {false, true}) {
      top_->clk = clock;
      top_->eval();
    }
    check(!context_.gotError(), "its assertions hold");
  }

  void step() {
    check(top_->ctrl_reg_rd_ack != 0 || top_->ctrl_reg_rd_data == 0, "the shared bus is left at 0");
    ring();
    take_request();
    if (const auto packet = engine.look_up(now)) {
      checker_.see_packet(now, *packet);
    }
    give_status();
    tick();
    ++now;
  }

  void ring() {
    top_->s_axis_doorbell_valid = !posts_.empty();
    put(top_->s_axis_doorbell_queue, rng_.below(kQueues));
    if (!posts_.empty()) {
      const Post post = posts_.front();
      posts_.pop_front();
      engine.queues.at(post.queue).waiting += post.packets;
      engine.queues.at(post.queue).sizes = post.sizes;
      put(top_->s_axis_doorbell_queue, post.queue);
      top_->s_axis_doorbell_valid = fault_ != Fault::kLosesDoorbells || now % 64 != 0;
    }
  }

  void take_request() {
    const bool ready = engine.ready(now);
    top_->m_axis_tx_req_ready = ready;
    std::optional<Request> offer;
    if (top_->m_axis_tx_req_valid != 0 && (fault_ != Fault::kWavers || ready || now % 2 == 0)) {
      const unsigned tag = top_->m_axis_tx_req_tag;
      offer = {top_->m_axis_tx_req_queue, fault_ == Fault::kRepeatsTags ? tag % 16 : tag,
               top_->m_axis_tx_req_dest};
    }
    checker_.see_offer(offer, ready);
    if (offer && ready) {
      engine.take(now, *offer);
      last_request = *offer;
    }
    if (offer || !engine.idle() || top_->s_axis_doorbell_valid != 0) {
      last_busy_ = now;
    }
  }

  void give_status() {
    const std::optional<Status> status = engine.status(now);
    const Status shown = status.value_or(Status{rng_.below(256), rng_.below(65'536)});
    top_->s_axis_tx_req_status_valid = status.has_value();
    put(top_->s_axis_tx_req_status_tag, shown.tag);
    put(top_->s_axis_tx_req_status_len, shown.length / (fault_ == Fault::kHalvesLengths ? 2 : 1));
    if (status) {
      checker_.see_status(*status);
    }
  }

  void wait_for(const CData& signal) {
    const std::uint64_t end = now + 2000;
    while (signal == 0) {
      check(now < end, "an access is answered");
      step();
    }
  }

  template <typename Data>
  Data take(const CData& valid, CData& ready, const Data& data) {
    wait_for(valid);
    const Data first = data;
    run(rng_.below(3));
    check(valid != 0 && data == first, "a response stays until it is taken");
    ready = 1;
    step();
    ready = 0;
    return first;
  }

  Fault fault_;
  Checker checker_;
  tb::Rng rng_;
  std::deque<Post> posts_;
  std::uint64_t last_busy_ = 0;
  VerilatedContext context_;
  std::unique_ptr<Vcorundum> top_;
};

}  // namespace weft::corundum
