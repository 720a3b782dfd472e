// The way back of acknowledgements, grants and CNPs.
#pragma once

#include <vector>

#include "model/transport/packet/commons.hpp"

namespace weft::packet {

/// A reply retraces one path of its flow, and has no payload. It needs no circuit, and takes only
/// the latency where a link has no twin that goes the other way. It is never dropped.
class Replies {
 public:
  explicit Replies(Commons& commons)
      : commons_(commons),
        twins_(commons.topology.twins()),
        has_data_(commons.topology.links() + 1) {}

  /// Flows are numbered in the order of these calls.
  void open(HostIndex source, HostIndex destination, std::uint32_t entropy) {
    const auto first = static_cast<std::uint32_t>(ways_.size());
    ways_.push_back(kHome);
    commons_.topology.walk(source, destination, entropy, [&](LinkIndex link) {
      ways_.push_back(commons_.topology.is_circuit(link) ? commons_.topology.links()
                                                         : twins_[link]);
    });
    std::reverse(ways_.begin() + first, ways_.end());
    firsts_.push_back(first);
  }

  void note_data_on(LinkIndex link) { has_data_[link] = 1; }

  /// The packet becomes a reply, which is at the receiver at `time`.
  void start(PacketIndex index, Picoseconds time, std::uint32_t lot) {
    Packet& packet = commons_.packets[index];
    packet.is_reply = true;
    packet.link = firsts_[packet.flow];
    go_on(index, time, lot);
  }
  /// The link that it has come to.
  [[nodiscard]] LinkIndex link_of(const Packet& reply) const { return ways_[reply.link]; }
  /// It has crossed that link by `time`.
  void cross(PacketIndex index, Picoseconds time) {
    ++commons_.packets[index].link;
    go_on(index, time, commons_.packets[index].sequence);
  }

 private:
  static constexpr LinkIndex kHome = ~LinkIndex{0};

  /// Nothing can wait for a link that has never had data, so those need no event.
  void go_on(PacketIndex index, Picoseconds time, std::uint32_t lot) {
    std::uint32_t& place = commons_.packets[index].link;
    for (; ways_[place] != kHome && has_data_[ways_[place]] == 0; ++place) {
      time += idle_hop_;
    }
    commons_.calendar.add(
        {time, ways_[place] == kHome ? EventKind::kReply : EventKind::kReturn, index, lot});
  }

  Commons& commons_;
  Picoseconds idle_hop_ = commons_.topology.latency() + commons_.topology.wire_time(0);
  std::vector<LinkIndex> twins_;
  std::vector<std::uint8_t> has_data_;  ///< By link, and for none.
  std::vector<LinkIndex> ways_;         ///< Of all flows, each up to `kHome`.
  std::vector<std::uint32_t> firsts_;
};

}  // namespace weft::packet
