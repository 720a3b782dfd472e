// A torus's links and routers: buffers, credits and the choice of what goes next.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/core/event_queue.hpp"
#include "model/core/pool.hpp"
#include "model/topology/torus_routes.hpp"
#include "model/transport/store/burst.hpp"
#include "model/transport/store/torus_settings.hpp"

namespace weft::store {

/// Virtual cut-through: a burst starts on a link only if the buffer at the far end has room for all
/// of it, and may go on before its last byte is there. Each link is shared evenly, by bytes, among
/// the sources that wait for it.
class TorusRouters {
 public:
  using PacketId = std::uint32_t;

  struct Packet {
    Burst burst;
    collective::Way way = collective::Way::kShortest;
    torus::Routes::Hop next;  ///< What it waits for.
    std::optional<torus::Routes::Hop>
        held;  ///< Whose buffer it is in, once it has left its source.

    [[nodiscard]] Route route() const { return {burst.source, burst.destination, way}; }
  };

  /// The nodes' own side of the routers.
  class Ends {
   public:
    /// The packet is starting on its first link.
    virtual void left(const Packet& packet) = 0;
    /// How long a station takes to read these bytes from a link of this port.
    [[nodiscard]] virtual Picoseconds reading_time(std::uint32_t port, Bytes size) const = 0;
    /// The packet can be read at its destination without a gap, and waits to be removed.
    virtual void arrived(PacketId id) = 0;

   protected:
    Ends() = default;
    Ends(const Ends&) = default;
    Ends& operator=(const Ends&) = default;
    ~Ends() = default;
  };

  TorusRouters(EventQueue& events, const torus::Routes& routes, const RackSettings& pod,
               const TorusSettings& settings, Ends& ends);

  /// Queues a burst at its source.
  void inject(const Burst& burst, collective::Way way);

  [[nodiscard]] const Packet& packet(PacketId id) const { return packets_[id]; }

  /// Takes a packet that has arrived. Its last byte leaves the buffer at `read`.
  Burst remove(PacketId id, Picoseconds read);

  /// The bytes of stores that have crossed the link.
  [[nodiscard]] Bytes carried(std::uint32_t link) const { return links_[link].carried; }

  /// Call it when no event is left and all that arrived was removed. Throws `CheckFailed`, with a
  /// cycle of waits, if any packet remains.
  void check_empty() const;

 private:
  /// Start-time fair queueing: the lowest turn goes first, and of equals the first to come.
  struct Waiting {
    std::uint64_t turn;
    std::uint64_t order;
    PacketId packet;

    friend auto operator<=>(const Waiting&, const Waiting&) = default;
  };
  struct Channel {
    std::vector<Waiting> waiting;  ///< A heap.
    Bytes room;                    ///< At the far end, as far as credits have told.
  };
  struct Link {
    std::array<Channel, torus::kVirtualChannels> channels;
    bool busy = false;
    std::uint64_t turn = 0;                                              ///< The highest served.
    boost::unordered_flat_map<std::uint16_t, std::uint64_t> next_turns;  ///< By source.
    Bytes carried;
  };

  void queue(PacketId id);
  void serve(std::uint32_t number);
  void transmit(PacketId id);
  void release(const Packet& packet, Picoseconds read);
  [[nodiscard]] Picoseconds time_on(std::uint32_t link, Bytes size) const;
  [[nodiscard]] Bytes room_for(const Burst& burst) const;
  [[nodiscard]] const Packet& packet_in(torus::Routes::Hop buffer) const;

  EventQueue& events_;
  const torus::Routes& routes_;
  Ends& ends_;
  std::uint64_t store_bytes_;
  std::vector<Pace> paces_;  ///< By port.
  std::vector<Link> links_;
  Pool<Packet> packets_;
  std::uint64_t queued_ = 0;
};

}  // namespace weft::store
