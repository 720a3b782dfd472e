// A rack's one-level Clos network: sending stations, links, switches and credits.
// docs/reference/rack.md describes the model.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "model/transport/store/network.hpp"

namespace weft::store {

/// Every queue is first in, first out and every latency is fixed, so a burst's way to the receiving
/// station is known when it leaves.
class Clos final : public Network {
 public:
  Clos(EventQueue& events, const RackSettings& settings, unsigned gpus, unsigned stations,
       Delivery delivery = {});

  void send(Transfer transfer) override;
  void pretranslate(Route route, NetworkAddress address) override;
  void acknowledge(Burst& burst, Picoseconds drained) override;
  [[nodiscard]] mmu::StationMask stations(Route route) const override;
  [[nodiscard]] Intake intake(unsigned gpu, unsigned station) const override;

  /// A burst is delivered as it leaves, so none can be stuck.
  void check_empty() const override {}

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
    std::uint32_t destination;
    NetworkAddress address;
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

  unsigned stations_;
  unsigned credits_;
  unsigned stores_in_burst_;
  BitsPerSecond link_rate_;
  Pace link_pace_;
  Picoseconds way_out_;      ///< From the sending GPU to the receiving station.
  Picoseconds into_memory_;  ///< From there into memory.
  Picoseconds way_back_;     ///< From memory to the sending GPU.
  std::vector<Gpu> gpus_;
  std::vector<Station> ports_;
  std::vector<std::unique_ptr<Burst>> bursts_;  ///< By station, then source, then credit.
  std::uint64_t transfers_sent_ = 0;
};

}  // namespace weft::store
