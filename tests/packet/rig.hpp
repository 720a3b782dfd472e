// A network of golden models, with a driver for each.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "model/nic/model.hpp"
#include "model/transport/packet/network.hpp"
#include "sw/driver/nic_driver.hpp"

namespace weft::packet {

inline constexpr Picoseconds kUs = driver::kMicrosecond;
/// Of a full packet at the default rate.
inline constexpr Picoseconds kPacketTime{655'360};

inline Bytes packets(std::uint64_t count) { return Bytes(4096) * count; }
inline double real(std::uint64_t count) { return static_cast<double>(count); }
inline double in_us(Picoseconds time) { return static_cast<double>(time.value()) / 1e6; }

/// The default network without jitter.
inline Settings steady() { return {.links = {.jitter = 0}}; }

using topology::LinkSettings;

struct Racks {
  std::uint32_t racks = 0;
  std::uint32_t hosts_per_rack = 0;
  BitsPerSecond storage_rate;
};

struct Delivery {
  FlowIndex flow = 0;
  Picoseconds time;
};

class Rig {
 public:
  using Block = std::unique_ptr<nic::Port>;

  /// `wrap` may put something between the network and each block.
  Rig(const Settings& settings, std::uint32_t hosts, const std::function<Block(Block)>& wrap = {})
      : Rig(settings, Topology(settings.links, {hosts}), hosts, wrap) {}
  /// Circuits join them.
  Rig(const Settings& settings, const Racks& racks)
      : Rig(settings, joined(settings.links, racks), racks.racks * racks.hosts_per_rack, {}) {}
  Rig(const Settings& settings, Topology links, std::uint32_t hosts,
      const std::function<Block(Block)>& wrap)
      : topology_(std::move(links)) {
    network_ =
        std::make_unique<Network>(settings, topology_, add_blocks(hosts, wrap), kPeriod, kernel_);
    program_blocks();
  }

  void send(FlowIndex flow, Bytes bytes) {
    network_->send(flow, bytes, [this, flow] { deliveries_.push_back({flow, kernel_.now()}); });
  }

  /// Stops at the instant of a delivery, and stands still while one waits to be taken.
  void run_until(Picoseconds time) {
    while (deliveries_.empty() && kernel_.now() < time) {
      kernel_.step(time);
    }
    kernel_.advance_to(kernel_.now());
  }

  std::optional<Delivery> take_delivery() {
    if (deliveries_.empty()) {
      return std::nullopt;
    }
    const Delivery first = deliveries_.front();
    deliveries_.pop_front();
    return first;
  }

  Network* operator->() { return network_.get(); }
  Network& operator*() { return *network_; }

  /// A fixed-rate flow sends at the line rate.
  FlowIndex open(HostIndex source, HostIndex destination,
                 nic::Protocol protocol = nic::Protocol::kFixed, unsigned priority = 0) {
    const LinkSettings& links = network_->settings().links;
    const std::uint16_t slot = slots_[source]++;
    drivers_[source].open_flow(driver::FlowId{slot},
                               {.protocol = protocol,
                                .packet = links.packet_size,
                                .overhead = links.overhead,
                                .limit = {.rate = links.link_rate, .priority = priority}});
    ++flows_;
    return network_->open_flow({source, destination, slot, protocol});
  }

  /// Runs until everything is delivered. Returns the microseconds until each flow's last delivery.
  std::vector<double> finish() {
    const Picoseconds start = network_->now();
    std::vector<double> times(flows_);
    while (network_->busy()) {
      run_until(kEndOfTime);
      while (const std::optional<Delivery> delivery = take_delivery()) {
        times[delivery->flow] = in_us(delivery->time - start);
      }
    }
    return times;
  }

  /// Waits first, so that no block is still busy with an earlier ACK.
  std::vector<double> send_on_all(Bytes bytes) {
    run_until(network_->now() + kUs);
    for (FlowIndex flow = 0; flow < flows_; ++flow) {
      send(flow, bytes);
    }
    return finish();
  }

  driver::NicDriver& block(HostIndex host) { return drivers_[host]; }

  /// After the block has taken the feedback that waits for it.
  driver::NicDriver& settled(HostIndex host) {
    run_until(network_->now() + kUs * 100);
    return drivers_[host];
  }

  Timeline timeline;

 private:
  static constexpr Picoseconds kPeriod = nic::Clock().period;

  static Topology joined(LinkSettings links, const Racks& racks) {
    links.shape = "ocs";
    return {links, {racks.racks * racks.hosts_per_rack, racks.hosts_per_rack, racks.storage_rate}};
  }

  std::vector<nic::Port*> add_blocks(std::uint32_t hosts, const std::function<Block(Block)>& wrap) {
    std::vector<nic::Port*> ports;
    for (HostIndex host = 0; host < hosts; ++host) {
      Block block = nic::make_model({.flows = 16, .jobs = 2, .protocols = 127}, {});
      ports.push_back(blocks_.emplace_back(wrap ? wrap(std::move(block)) : std::move(block)).get());
    }
    return ports;
  }

  void program_blocks() {
    for (HostIndex host = 0; host < blocks_.size(); ++host) {
      drivers_.emplace_back(network_->registers(host))
          .apply(driver::short_iteration_profile(kUs * 1000, network_->settings().links.link_rate));
    }
    slots_.resize(blocks_.size());
  }

  Kernel kernel_{timeline};
  Topology topology_;
  std::deque<Delivery> deliveries_;
  std::vector<Block> blocks_;
  std::unique_ptr<Network> network_;
  std::deque<driver::NicDriver> drivers_;
  std::vector<std::uint16_t> slots_;
  FlowIndex flows_ = 0;
};

}  // namespace weft::packet
