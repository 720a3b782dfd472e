// A torus at packet fidelity: how bursts enter and leave its routers.
// docs/reference/torus.md describes the model.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/core/ring.hpp"
#include "model/transport/store/network.hpp"
#include "model/transport/store/torus_routers.hpp"

namespace weft::store {

/// A node sends on all its links at once. The links of port p end at station p, modulo the
/// stations, which is as fast as its links together and gives each burst its tags.
///
/// Every burst first crosses its sender's local fabric. That latency is added as it arrives, so
/// the routers all run that much ahead of time.
class TorusNetwork final : public Network, private TorusRouters::Ends {
 public:
  /// The settings must have passed `validate`.
  TorusNetwork(EventQueue& events, const RackSettings& pod, const TorusSettings& settings,
               unsigned stations, Delivery delivery = {});

  void send(Transfer transfer) override;
  void pretranslate(Route route, NetworkAddress address) override;
  void acknowledge(Burst& burst, Picoseconds drained) override;
  [[nodiscard]] mmu::StationMask stations(Route route) const override;
  [[nodiscard]] Intake intake(unsigned gpu, unsigned station) const override;
  void check_empty() const override { routers_.check_empty(); }

  /// The bytes of stores that have crossed a link, as `torus::Routes` numbers them.
  [[nodiscard]] Bytes carried(std::uint32_t link) const { return routers_.carried(link); }

 private:
  struct Hint {
    Route route;
    NetworkAddress address;
  };
  /// What a node has yet to send on one link. The router has one of its bursts at a time.
  struct Outlet {
    Ring<std::uint32_t> transfers;  ///< They take turns.
    Ring<Hint> hints;
    bool offered = false;
  };
  struct Station {
    Ring<TorusRouters::PacketId> arrivals;  ///< Still in their links' buffers.
    std::vector<std::unique_ptr<Burst>> places;
    std::vector<std::uint16_t> free_places;  ///< Of those that have been used.
    std::uint16_t places_ever_used = 0;
    Picoseconds free;
  };

  void left(const TorusRouters::Packet& packet) override;
  [[nodiscard]] Picoseconds reading_time(std::uint32_t port, Bytes size) const override;
  void arrived(TorusRouters::PacketId id) override;

  void offer(std::uint32_t link);
  void admit(std::uint32_t number);
  [[nodiscard]] std::uint32_t station_of(std::uint32_t port) const { return port % used_stations_; }

  torus::Routes routes_;
  TorusRouters routers_;
  unsigned used_stations_;  ///< Of each node.
  unsigned stores_in_burst_;
  Picoseconds local_fabric_;
  Picoseconds into_memory_;
  Picoseconds step_overhead_;
  std::vector<BitsPerSecond> station_rates_;
  std::vector<Pace> station_paces_;
  std::vector<Outlet> outlets_;    ///< By link.
  std::vector<Station> stations_;  ///< By node.
};

}  // namespace weft::store
