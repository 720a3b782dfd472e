// The pod up to the receiving stations: sending stations, links, switches and credits.
// docs/pod.md describes the model.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "model/core/event_queue.hpp"
#include "model/core/pool.hpp"
#include "model/fabric/burst.hpp"
#include "model/fabric/pod_settings.hpp"

namespace weft::fabric {

/// Every queue is first in, first out and every latency is fixed, so a burst's way to the receiving
/// station is known when it leaves. Nothing here is done store by store.
class Network {
 public:
  /// Is given each burst as it leaves, and must `acknowledge` it. Those for one station come in the
  /// order of their arrival.
  using Delivery = std::function<void(Burst&)>;

  /// Of the bursts that have been acknowledged, without translate-only requests.
  struct Totals {
    std::uint64_t stores = 0;
    Bytes bytes;
    Picoseconds last_acknowledged;
  };

  /// With no delivery, a burst drains as it arrives: translation is free, and no payload lands.
  Network(EventQueue& events, const PodSettings& settings, unsigned gpus, unsigned stations,
          Delivery delivery = {});

  void send(Transfer transfer);

  /// Queues a translate-only request on each of the source's stations. Those that have not left
  /// when it first sends a transfer are dropped.
  void pretranslate(unsigned source, unsigned destination, NetworkAddress address);

  /// The last of the burst leaves the receiving station at `drained`, which is not in the past.
  void acknowledge(Burst& burst, Picoseconds drained);

  /// From a store leaving the receiving station to its acknowledgement reaching the sender.
  [[nodiscard]] Picoseconds acknowledgement_delay() const { return into_memory_ + way_back_; }

  /// The burst of each credit, by station, then source, then credit. Null until it is first used.
  [[nodiscard]] std::span<const std::unique_ptr<Burst>> bursts() const { return bursts_; }

  /// Nothing is to come: no event, and no burst that has yet to be acknowledged.
  [[nodiscard]] bool quiet() const { return unacknowledged_ == 0 && events_.next() == kEndOfTime; }

  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  struct Credit {
    Picoseconds returns;
    std::uint32_t number;

    bool operator>(const Credit& other) const { return returns.value() > other.returns.value(); }
  };
  struct Station {
    Picoseconds uplink_free;
    Picoseconds downlink_free;
    /// Those whose time of return is known, so that a return needs no event.
    std::priority_queue<Credit, std::vector<Credit>, std::greater<>> credits;
    std::uint32_t credits_ever_used = 0;
    std::uint32_t hints_sent = 0;
  };
  struct Hint {
    std::uint16_t destination;
    NetworkAddress address;
  };
  struct Sending {
    Transfer transfer;
    Bytes dealt;
    Bytes acknowledged;
    Picoseconds lands;
  };
  /// A GPU's unfinished transfers, by the distance to their destination and then by age.
  using Rotation = std::map<std::pair<unsigned, std::uint64_t>, std::uint32_t>;
  struct Gpu {
    Rotation rotation;
    Rotation::iterator next_transfer = rotation.end();
    unsigned next_station = 0;
    std::vector<Hint> hints;
    Picoseconds deal_at = kEndOfTime;
  };

  Station& station(unsigned gpu, unsigned index) { return ports_[gpu * stations_ + index]; }
  [[nodiscard]] Picoseconds next_send(const Gpu& dealer, const Station& sender) const;
  void deal_at(unsigned gpu, Picoseconds time);
  void deal(unsigned gpu);
  void deal_stores(unsigned gpu, unsigned index);
  void deal_hint(unsigned gpu, unsigned index);
  Burst& take_credit(unsigned gpu, unsigned index);
  void launch(Burst& burst);

  EventQueue& events_;
  Delivery delivery_;
  unsigned stations_;
  unsigned credits_;
  std::uint64_t store_bytes_;
  std::uint64_t burst_bytes_;
  unsigned stores_in_burst_;
  Pace link_pace_;
  Picoseconds way_out_;      ///< From the sending GPU to the receiving station.
  Picoseconds into_memory_;  ///< From there into memory.
  Picoseconds way_back_;     ///< From memory to the sending GPU.
  std::vector<Gpu> gpus_;
  std::vector<Station> ports_;
  std::vector<std::unique_ptr<Burst>> bursts_;
  Pool<Sending> transfers_;
  std::uint64_t transfers_sent_ = 0;
  std::uint64_t unacknowledged_ = 0;
  Totals totals_;
};

}  // namespace weft::fabric
