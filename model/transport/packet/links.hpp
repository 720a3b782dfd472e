// The links, with the switches' queues in front of them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/transport/packet/circuits.hpp"
#include "model/transport/packet/commons.hpp"
#include "model/transport/packet/receivers.hpp"

namespace weft::packet {

/// A switch stores a whole packet, and then queues it at its output. Priority is strict.
class Links {
 public:
  Links(Commons& commons, Receivers& receivers, Replies& replies);

  /// A host starts a packet on `packet.link` at `start`. Returns when it has sent it.
  Picoseconds inject(PacketIndex index, Picoseconds start);

  [[nodiscard]] bool paused(LinkIndex link, unsigned priority) const {
    return (links_[link].paused >> priority & 1U) != 0;
  }

  void on_arrival(PacketIndex index);
  /// A reply has come to a link that data takes too. Returns that link.
  LinkIndex on_return(PacketIndex index);
  [[nodiscard]] Picoseconds free_at(LinkIndex link) const { return links_[link].free_at; }
  void on_departure(LinkIndex index);
  /// Returns the link that was paused or resumed.
  LinkIndex on_pause(std::uint32_t subject);

  /// Gives a link between two racks one more circuit, from now on.
  void light(LinkIndex link, Picoseconds until);
  void darken(LinkIndex link, Picoseconds time);
  /// The packets that have left their hosts and have yet to cross this link.
  [[nodiscard]] std::uint64_t coming(LinkIndex link) const { return circuits_[link].coming; }

  /// Throws `CheckFailed`, with the cycle of waits, if some pauses can never end.
  void check_for_deadlock() const;

  /// For how long the busiest link has been sending.
  [[nodiscard]] Picoseconds longest_busy() const;

 private:
  /// One priority of a link: its index times `kPriorities`, plus the priority.
  using LaneIndex = std::uint32_t;

  struct Lane {
    PacketIndex first = 0;
    PacketIndex last = 0;
    std::uint64_t queued = 0;  ///< Bytes that wait for it.
    std::uint64_t held = 0;    ///< Bytes that came over it and wait in the next switch.
    std::uint32_t frames = 0;  ///< Pause and resume frames on their way to its sender.
    bool pausing = false;      ///< As the last of those frames says.
  };
  struct Link {
    Picoseconds free_at;
    Picoseconds busy;
    Picoseconds last_arrival;
    Picoseconds last_reply;
    /// A bit for each priority.
    std::uint8_t waiting = 0;
    std::uint8_t paused = 0;
    /// Set whenever a priority is waiting and not paused.
    bool departure_due = false;
    /// It joins two racks, and sends only on its circuits. `departure_due` then stays set.
    bool switched = false;

    [[nodiscard]] unsigned ready() const { return waiting & ~unsigned{paused}; }
  };

  static LaneIndex lane_of(LinkIndex link, unsigned priority) {
    return link * kPriorities + priority;
  }

  void enqueue(LinkIndex link, PacketIndex index);
  void append(LinkIndex link, PacketIndex index);
  void transmit_reply(LinkIndex number, PacketIndex index);
  bool marks(std::uint64_t queued);
  /// The lane that is served next, of a link that is ready.
  [[nodiscard]] LaneIndex first_lane(LinkIndex link) const;
  PacketIndex dequeue(LinkIndex link);
  void transmit(LinkIndex link, PacketIndex index);
  void count_coming(const Packet& packet);
  void serve_circuits(LinkIndex index);
  void plan_departure(LinkIndex index);
  void send_frame(LaneIndex index);
  template <typename Visit>
  void for_each_queued(LaneIndex index, Visit visit) const;

  Commons& commons_;
  Receivers& receivers_;
  Replies& replies_;
  std::uint64_t jitter_;        ///< In picoseconds.
  std::uint64_t resume_level_;  ///< A paused link resumes when no more than this is held.
  std::uint64_t buffer_ = 0;
  std::uint64_t marking_begins_ = 0;
  double marking_chance_ = 0;
  std::uint32_t pausing_lanes_ = 0;
  std::vector<Link> links_;
  std::vector<Lane> lanes_;
  std::vector<Circuits> circuits_;  ///< For each link, if there are racks.
};

}  // namespace weft::packet
