// The pod without its Link MMUs: sending stations, links, switches, credits and the drain into
// memory. docs/pod.md describes the model.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "model/core/event_queue.hpp"
#include "model/core/pool.hpp"
#include "model/fabric/burst.hpp"
#include "model/fabric/histogram.hpp"
#include "model/fabric/pod_settings.hpp"

namespace weft::fabric {

/// Of the stores that have been translated.
struct StoreStatistics {
  std::uint64_t stores = 0;
  Bytes bytes;
  Picoseconds last_acknowledged;
  Histogram round_trip_ns;
  /// Sums over all stores, in picoseconds. They would overflow 64 bits in the largest runs.
  double round_trips = 0;
  double translating = 0;
};

/// Every queue is first in, first out and every latency is fixed, so a burst's way to the receiving
/// station is known when it leaves. Events are therefore needed for bursts only, not for stores.
class Network {
 public:
  /// Is given each burst as it leaves. Those for one station come in the order of their arrival.
  /// It must call `translated` for each store and then `acknowledge`.
  using Translator = std::function<void(Burst&)>;

  /// With no translator, translation takes no time and no payload lands.
  Network(EventQueue& events, const PodSettings& settings, unsigned gpus, unsigned stations,
          Translator translator = {});

  void send(Transfer transfer);

  /// Queues a translate-only request on each of the source's stations. Those that have not left
  /// when it first sends a transfer are dropped.
  void pretranslate(unsigned source, unsigned destination, NetworkAddress address);

  /// Where store i starts in its burst. For i = `burst.stores` it is the burst's size.
  [[nodiscard]] Bytes store_offset(const Burst& burst, unsigned i) const {
    const std::uint64_t skew = burst.address.value() & (store_bytes_ - 1);
    return i == 0 ? Bytes(0) : std::min(Bytes(i * store_bytes_ - skew), burst.size);
  }

  [[nodiscard]] Picoseconds wire_time(Bytes bytes) const { return link_pace_(bytes); }

  /// The burst that last used this tag, if any did.
  [[nodiscard]] Burst* find(unsigned source, unsigned station, unsigned tag) const {
    const unsigned credit = tag >> tag_bits_;
    return source < gpus_.size() && credit < credits_
               ? bursts_[(source * stations_ + station) * std::size_t{credits_} + credit].get()
               : nullptr;
  }

  /// Of the bursts for this GPU that wait for its translator, of which there must be one.
  [[nodiscard]] const Burst& oldest_unanswered(unsigned destination) const;

  /// Drains the store that lies between two offsets of its burst into memory.
  void translated(Burst& burst, Bytes begin, Bytes end, Picoseconds now) {
    const Picoseconds behind_first = wire_time(begin);
    Picoseconds& drained = station(burst.destination, burst.station).drain_free;
    drained = std::max(drained, now) + (wire_time(end) - behind_first);
    burst.lands = drained + into_memory_;

    const Picoseconds round_trip = burst.lands + way_back_ - burst.leaves - behind_first;
    statistics_.round_trip_ns.add(round_trip.value() / 1000);
    statistics_.round_trips += as_double(round_trip);
    statistics_.translating += as_double(now - burst.arrives - behind_first);
  }

  /// Sends the credit back: from memory for stores, and from the station for translate-only.
  void acknowledge(Burst& burst);

  /// Nothing is to come: no event, and no burst that waits for its translator.
  [[nodiscard]] bool quiet() const {
    return bursts_in_flight_ == 0 && events_.next() == kEndOfTime;
  }

  [[nodiscard]] const StoreStatistics& statistics() const { return statistics_; }

 private:
  struct Station {
    Picoseconds uplink_free;
    Picoseconds downlink_free;
    Picoseconds drain_free;
    Burst* spare = nullptr;
    std::uint32_t bursts_made = 0;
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

  static double as_double(Picoseconds time) {
    return static_cast<double>(static_cast<std::int64_t>(time.value()));
  }

  Station& station(unsigned gpu, unsigned index) { return ports_[gpu * stations_ + index]; }
  [[nodiscard]] bool has_credit(const Station& sender) const;
  void deal_at(unsigned gpu, Picoseconds time);
  void deal(unsigned gpu);
  void deal_stores(unsigned gpu, unsigned index);
  void deal_hint(unsigned gpu, unsigned index);
  Burst& take_credit(unsigned gpu, unsigned index);
  void launch(Burst& burst);
  void return_credit(Burst& burst);

  EventQueue& events_;
  Translator translator_;
  unsigned stations_;
  unsigned credits_;
  std::uint64_t store_bytes_;
  std::uint64_t burst_bytes_;
  unsigned tag_bits_;  ///< That number a store in its burst.
  Pace link_pace_;
  Picoseconds way_out_;      ///< From the sending GPU to the receiving station.
  Picoseconds into_memory_;  ///< From there into memory.
  Picoseconds way_back_;     ///< From memory to the sending GPU.
  std::vector<Gpu> gpus_;
  std::vector<Station> ports_;
  std::vector<std::unique_ptr<Burst>> bursts_;  ///< One for each credit that was ever used.
  Pool<Sending> transfers_;
  std::uint64_t transfers_sent_ = 0;
  std::uint64_t bursts_in_flight_ = 0;
  StoreStatistics statistics_;
};

}  // namespace weft::fabric
