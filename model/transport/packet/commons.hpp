// What the parts of one network share.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/core/draws.hpp"
#include "model/topology/topology.hpp"
#include "model/transport/packet/calendar.hpp"
#include "model/transport/packet/settings.hpp"
#include "model/transport/packet/totals.hpp"

namespace weft::packet {

using topology::HostIndex;
using topology::LinkIndex;
using topology::Routing;
using topology::Topology;

using FlowIndex = std::uint32_t;
using PacketIndex = std::uint32_t;

/// At the receiver a packet becomes its own reply.
struct Packet {
  FlowIndex flow = 0;
  /// A packet that is sent again gets a new number.
  std::uint32_t sequence = 0;
  /// What its sender had yet to send of the message.
  std::uint32_t left = 0;
  std::uint32_t entropy = 0;
  LinkIndex link = 0;      ///< The last that it took; or how far a reply has come.
  PacketIndex behind = 0;  ///< The next in its queue.
  HostIndex destination = 0;
  std::uint16_t bytes = 0;  ///< 0 in a reply that only grants.
  std::uint8_t priority = 0;
  bool is_reply : 1 = false;
  bool marked : 1 = false;
  bool cnp : 1 = false;
  /// It carries no data, and asks after the packets before `sequence`.
  bool probe : 1 = false;
  /// The reply lets the sender use again all that is acknowledged. Only Homa ever holds this back.
  bool grants : 1 = true;
};

/// Numbered places for the packets in flight. `add` may move them all.
class Packets {
 public:
  PacketIndex add() {
    if (free_ == kNone) [[unlikely]] {
      grow();
    }
    const PacketIndex index = std::exchange(free_, packets_[free_].behind);
    packets_[index] = {};
    return index;
  }
  void remove(PacketIndex index) { packets_[index].behind = std::exchange(free_, index); }

  Packet& operator[](PacketIndex index) { return packets_[index]; }

 private:
  static constexpr PacketIndex kNone = ~PacketIndex{0};

  [[gnu::noinline]] void grow() {
    packets_.emplace_back();
    remove(static_cast<PacketIndex>(packets_.size() - 1));
  }

  std::vector<Packet> packets_;
  PacketIndex free_ = kNone;
};

struct Commons {
  Commons(const Settings& chosen, const Topology& links)
      : settings(chosen),
        topology(links),
        calendar(chosen.links.round_trip, topology.hosts() < 32 ? 512 : 32768),
        draws(chosen.seed, 0),
        timeout(lossless() ? *chosen.transport.pfc_timeout : chosen.transport.timeout) {}

  [[nodiscard]] Picoseconds now() const { return calendar.now(); }
  [[nodiscard]] bool lossless() const { return settings.switches.pfc_threshold > Bytes(0); }

  Settings settings;
  const Topology& topology;
  Calendar calendar;
  Draws draws;
  Picoseconds timeout;  ///< The shortest wait for an ACK, or 0 for no timer.
  Packets packets;
  Totals totals;
};

}  // namespace weft::packet
