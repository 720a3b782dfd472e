// The sending end of one flow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/transport/packet/commons.hpp"
#include "model/transport/packet/host.hpp"

namespace weft::packet {

struct FlowEnds {
  HostIndex source = 0;
  HostIndex destination = 0;
  /// The flow's number in the source's block, and the protocol that the driver gave it there.
  std::uint16_t slot = 0;
  nic::Protocol protocol = nic::Protocol::kFixed;
  std::optional<std::uint32_t> entropy;  ///< Else it is drawn.
};

/// Rings for what there is to send, turns grants into packets, finds out what was lost, and tells
/// the block what has left flight.
class Sender {
 public:
  Sender(Commons& commons, Host& host, FlowIndex index, FlowEnds ends);

  [[nodiscard]] Host& host() { return host_; }

  void send(Bytes bytes, EventQueue::Action on_delivered);
  /// The action of the next `send` that is acknowledged in full, if there is one.
  std::optional<EventQueue::Action> take_delivery() {
    if (sends_.empty() || acknowledged_ < sends_.front().end) {
      return std::nullopt;
    }
    std::optional action(std::move(sends_.front().on_delivered));
    sends_.pop();
    return action;
  }

  [[nodiscard]] const FlowEnds& ends() const { return ends_; }
  /// What no packet has taken yet.
  [[nodiscard]] Bytes backlog() const { return Bytes(unrung_ + unsent_); }

  [[nodiscard]] std::uint32_t entropy() const { return entropy_; }
  /// The link that the next packet will take.
  [[nodiscard]] LinkIndex first_link() const {
    return commons_.topology.first_link(ends_.source, entropy_);
  }
  /// Throws `CheckFailed` if the block grants what was not rung for.
  PacketIndex make_packet(nic::Grant grant, Picoseconds start);

  /// Returns whether the reply acknowledged anything new.
  bool on_reply(const Packet& reply);
  /// Returns a probe for the host to send, if Homa's timer has run out.
  std::optional<PacketIndex> on_timer();

  /// What it waits for; empty if everything is delivered.
  [[nodiscard]] std::string describe_wait() const;

 private:
  struct Send {
    std::uint64_t end;
    EventQueue::Action on_delivered;
  };
  struct Sent {
    Picoseconds time;
    std::uint16_t bytes;  ///< 0 once it is acknowledged.
    std::uint8_t priority;
  };

  PacketIndex new_packet(std::uint16_t bytes, std::uint8_t priority, std::uint32_t sequence);
  void ring_next_message();
  void acknowledge(std::uint32_t place);
  /// Gives up what is unacknowledged among the first `count` packets, up to the first that was sent
  /// after `sent_by` or below `priority`.
  void give_up(nic::FeedbackKind kind, std::uint32_t count, Picoseconds sent_by = kEndOfTime,
               unsigned priority = 0);
  PacketIndex make_probe();
  void pop_flight();
  [[nodiscard]] Picoseconds deadline() const;
  void set_timer();

  Commons& commons_;
  Host& host_;
  FlowIndex index_;
  FlowEnds ends_;
  std::uint32_t entropy_;
  std::uint32_t ungranted_ = 0;  ///< Acknowledged, but the block has not been told.
  unsigned backoff_ = 0;
  std::uint64_t message_size_;
  std::uint64_t unrung_ = 0;
  std::uint64_t unsent_ = 0;  ///< Rung for, and not yet granted.
  std::uint64_t acknowledged_ = 0;
  std::uint64_t total_ = 0;
  Picoseconds round_trip_;  ///< The last one measured.
  /// How much longer than a later packet one may take. 0 if packets cannot overtake.
  Picoseconds reordering_;
  Picoseconds last_progress_;
  Picoseconds timer_ = kEndOfTime;
  /// From the oldest packet that is unacknowledged, whose number is `popped()`.
  Ring<Sent> flight_;
  Ring<Send> sends_;
};

}  // namespace weft::packet
