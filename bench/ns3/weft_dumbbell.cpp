#include <array>
#include <deque>
#include <memory>

#include "bench/ns3/dumbbell.hpp"
#include "model/nic/model.hpp"
#include "model/transport/packet/network.hpp"
#include "sw/driver/nic_driver.hpp"

namespace weft::crosscheck {
namespace {

constexpr Picoseconds kNanosecond{1000};
constexpr std::array kOfTheBlock{nic::Protocol::kReno, nic::Protocol::kCubic,
                                 nic::Protocol::kDctcp};

/// A block's model, with a count of the ACKs that it takes.
class Tapped final : public nic::Port {
 public:
  void step(Cycle now) override {
    const nic::Feedback& feedback = inputs().feedback;
    if (inputs().feedback_valid && outputs().feedback_ready &&
        feedback.kind == nic::FeedbackKind::kAck) {
      bytes += feedback.bytes;
      delay_ns += feedback.delay_ns;
      acks += 1;
    }
    block_->inputs() = inputs();
    block_->step(now);
    driven_outputs() = block_->outputs();
    set_next_event(block_->next_event());
  }
  [[nodiscard]] nic::Rest rest(Cycle cycle) const override { return block_->rest(cycle); }

  double bytes = 0;
  double delay_ns = 0;
  double acks = 0;

 private:
  std::unique_ptr<nic::Port> block_ = nic::make_model(nic::named_config("paper"), {});
};

packet::Settings network_for(nic::Protocol protocol) {
  packet::Settings settings{.links = {.link_rate = BitsPerSecond(kBitsASecond),
                                      .round_trip = kNanosecond * kRoundTripNs,
                                      .packet_size = Bytes(kPacketBytes),
                                      .overhead = Bytes(kHeaderBytes)},
                            .switches = {.buffer = Bytes(kPacketBytes) * kBufferPackets},
                            .transport = {.timeout = kNanosecond * kTimeoutNs}};
  if (protocol == nic::Protocol::kDctcp) {
    settings.switches.ecn_min = settings.switches.ecn_max =
        Bytes(kPacketBytes * kMarkingPackets - 1);
  }
  return settings;
}

}  // namespace

Measured run_weft(const Case& run) {
  const unsigned flows = run.flows;
  const nic::Protocol protocol = kOfTheBlock.at(static_cast<std::size_t>(run.protocol));
  std::deque<Tapped> blocks(2 * flows);
  std::vector<nic::Port*> ports;
  ports.reserve(blocks.size());
  for (Tapped& block : blocks) {
    ports.push_back(&block);
  }
  Timeline timeline;
  Kernel kernel(timeline);
  const packet::Settings settings = network_for(protocol);
  const topology::Topology dumbbell(settings.links, {2 * flows});
  packet::Network network(settings, dumbbell, ports, kNanosecond, kernel);
  for (topology::HostIndex host = 0; host < flows; ++host) {
    driver::NicDriver driver(network.registers(host));
    driver.apply({.pacer_credit = driver::kMicrosecond, .cubic_c = run.cubic_c});
    driver.open_flow({}, {.protocol = protocol,
                          .packet = Bytes(kPacketBytes),
                          .overhead = Bytes(kHeaderBytes),
                          .limit = {.rate = BitsPerSecond(kBitsASecond)}});
    network.open_flow({host, flows + host, 0, protocol});
  }
  for (packet::FlowIndex flow = 0; flow < flows; ++flow) {
    network.send(flow, Bytes(kBitsASecond / 8), [] {});  // Enough for a second.
  }

  kernel.advance_to(network.now() + kNanosecond * kWarmUpNs);
  const packet::Totals before = network.totals();
  for (Tapped& block : blocks) {
    block.bytes = block.delay_ns = block.acks = 0;
  }
  kernel.advance_to(network.now() + kNanosecond * kMeasuredNs);

  Measured measured{.drops = network.totals().drops - before.drops,
                    .marks = network.totals().marks - before.marks,
                    .timeouts = network.totals().timeouts - before.timeouts};
  // By Little's law, from what the round trips took beyond an empty network's with its jitter.
  for (unsigned flow = 0; flow < flows; ++flow) {
    const Tapped& block = blocks[flow];
    measured.bytes.push_back(block.bytes);
    measured.queue_packets +=
        (block.delay_ns - block.acks * (kRoundTripNs + kPacketNs / 2)) / kMeasuredNs;
  }
  return measured;
}

}  // namespace weft::crosscheck
