#include "model/transport/packet/sender.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::packet {
namespace {

/// Well within the 32 bits of a doorbell or of feedback.
constexpr std::uint64_t kLargestReport = 1U << 30U;
constexpr unsigned kMostBackoffs = 10;
constexpr Picoseconds kNanosecond{1000};
constexpr std::uint64_t kLongestDelayNs = (1U << nic::kDelayBits) - 1;

[[noreturn, gnu::noinline]] void refuse(nic::Grant grant, HostIndex host, std::uint64_t rung) {
  throw CheckFailed(fmt::format("host {}: flow {} was granted {} bytes, and had rung for {}", host,
                                grant.flow, grant.bytes, rung));
}

}  // namespace

Sender::Sender(Commons& commons, Host& host, FlowIndex index, FlowEnds ends)
    : commons_(commons),
      host_(host),
      index_(index),
      ends_(ends),
      entropy_(ends.entropy.value_or(commons.draws.word())),
      message_size_(ends.protocol == nic::Protocol::kHoma
                        ? commons.settings.transport.message_size->value()
                        : kLargestReport),
      round_trip_(commons.settings.links.round_trip) {
  if (commons.settings.links.routing == Routing::kSpray) {
    reordering_ = round_trip_;
  }
}

void Sender::send(Bytes bytes, EventQueue::Action on_delivered) {
  unrung_ += bytes.value();
  total_ += bytes.value();
  sends_.push() = {total_, std::move(on_delivered)};
  ring_next_message();
}

void Sender::ring_next_message() {
  if (unsent_ > 0 || unrung_ == 0) {
    return;
  }
  unsent_ = std::min(unrung_, message_size_);
  unrung_ -= unsent_;
  host_.ring({static_cast<std::uint32_t>(unsent_), ends_.slot});
}

PacketIndex Sender::make_packet(nic::Grant grant, Picoseconds start) {
  if (grant.bytes == 0 || grant.bytes > unsent_) {
    refuse(grant, ends_.source, unsent_);
  }
  unsent_ -= grant.bytes;
  const PacketIndex packet =
      new_packet(grant.bytes, grant.priority, flight_.popped() + flight_.size());
  ++commons_.totals.packets;
  if (commons_.settings.links.routing == Routing::kSpray) {
    entropy_ = commons_.draws.word();
  }
  if (flight_.empty()) {
    last_progress_ = start;
    set_timer();
  }
  Sent& sent = flight_.push();
  sent.time = start;
  sent.bytes = grant.bytes;
  sent.priority = grant.priority;
  ring_next_message();
  return packet;
}

PacketIndex Sender::new_packet(std::uint16_t bytes, std::uint8_t priority, std::uint32_t sequence) {
  const PacketIndex index = commons_.packets.add();
  Packet& packet = commons_.packets[index];
  packet.flow = index_;
  packet.sequence = sequence;
  packet.left = static_cast<std::uint32_t>(std::min(unsent_, kLargestReport));
  packet.entropy = entropy_;
  packet.link = first_link();
  packet.destination = ends_.destination;
  packet.bytes = bytes;
  packet.priority = priority;
  return index;
}

bool Sender::on_reply(const Packet& reply) {
  if (reply.cnp) {
    host_.feed({.flow = ends_.slot, .kind = nic::FeedbackKind::kCnp});
  }
  const std::uint32_t place = reply.sequence - flight_.popped();
  if (reply.probe) {
    if (place <= flight_.size()) {
      give_up(nic::FeedbackKind::kTimeout, place);
    }
    return false;
  }
  const bool news = reply.bytes > 0 && place < flight_.size();
  if (news) {
    acknowledge(place);
  } else if (reply.bytes > 0) {
    // The packet was given up too soon.
    reordering_ = std::min(reordering_ * 2, commons_.settings.transport.timeout);
  }
  if (reply.grants && ungranted_ > 0) {
    host_.feed({.bytes = std::exchange(ungranted_, 0),
                .delay_ns = static_cast<std::uint32_t>(
                    std::min(round_trip_ / kNanosecond, kLongestDelayNs)),
                .flow = ends_.slot,
                .ecn = reply.marked});
  }
  return news;
}

void Sender::acknowledge(std::uint32_t place) {
  Sent& sent = flight_[place];
  acknowledged_ += sent.bytes;
  ungranted_ += std::exchange(sent.bytes, 0);
  round_trip_ = commons_.now() - sent.time;
  last_progress_ = commons_.now();
  backoff_ = 0;
  if (place == 0) {
    pop_flight();
  } else if (!commons_.lossless() && sent.time >= reordering_) {
    give_up(nic::FeedbackKind::kLoss, place, sent.time - reordering_, sent.priority);
  }
  if (!flight_.empty()) {
    set_timer();
  }
}

[[gnu::noinline]] void Sender::give_up(nic::FeedbackKind kind, std::uint32_t count,
                                       Picoseconds sent_by, unsigned priority) {
  std::uint32_t lost = 0;
  const auto report = [&] {
    commons_.totals.timeouts += kind == nic::FeedbackKind::kTimeout ? 1 : 0;
    host_.feed({.bytes = lost, .flow = ends_.slot, .kind = kind});
    host_.ring({lost, ends_.slot});
    unsent_ += std::exchange(lost, 0);
  };
  const std::uint32_t first = flight_.popped();
  while (flight_.popped() - first < count && flight_.front().time <= sent_by &&
         flight_.front().priority >= priority) {
    lost += flight_.front().bytes;
    ++commons_.totals.resent;
    pop_flight();
    if (lost >= kLargestReport) {
      report();
    }
  }
  if (lost > 0) {
    report();
  }
}

void Sender::pop_flight() {
  do {
    flight_.pop();
  } while (!flight_.empty() && flight_.front().bytes == 0);
}

Picoseconds Sender::deadline() const {
  const Picoseconds wait = std::max(commons_.timeout, round_trip_ * 2);
  return last_progress_ + std::max(wait, std::min(wait * (1U << backoff_), kTimeoutRange.max));
}

void Sender::set_timer() {
  // A timer that is too early stays, and sets the next when it fires.
  if (commons_.timeout > Picoseconds(0) && deadline() < timer_) {
    timer_ = deadline();
    commons_.calendar.add({timer_, EventKind::kTimer, index_});
  }
}

[[gnu::noinline]] std::optional<PacketIndex> Sender::on_timer() {
  if (commons_.now() != timer_) {
    return std::nullopt;
  }
  timer_ = kEndOfTime;
  std::optional<PacketIndex> probe;
  if (!flight_.empty() && commons_.now() >= deadline()) {
    backoff_ = std::min(backoff_ + 1, kMostBackoffs);
    last_progress_ = commons_.now();
    if (ends_.protocol == nic::Protocol::kHoma && !commons_.lossless()) {
      probe = make_probe();
    } else {
      give_up(nic::FeedbackKind::kTimeout, flight_.size());
    }
  }
  if (!flight_.empty()) {
    set_timer();
  }
  return probe;
}

// In Homa a low priority is meant to wait, so silence is no sign of loss. A probe queues behind the
// packets that it asks after: what is unacknowledged when its reply comes was dropped.
PacketIndex Sender::make_probe() {
  std::uint8_t priority = kPriorities - 1;
  std::uint32_t count = 0;
  for (; count < flight_.size() && flight_[count].time + reordering_ <= commons_.now(); ++count) {
    if (flight_[count].bytes > 0) {
      priority = std::min(priority, flight_[count].priority);
    }
  }
  const PacketIndex probe = new_packet(nic::kSmallestPacket, priority, flight_.popped() + count);
  commons_.packets[probe].probe = true;
  return probe;
}

std::string Sender::describe_wait() const {
  if (acknowledged_ == total_) {
    return "";
  }
  return fmt::format("flow {} of host {} waits for {}, with {} bytes to go", ends_.slot,
                     ends_.source,
                     flight_.empty() ? "a grant from its NIC rate limiter"
                                     : fmt::format("an ACK from host {}", ends_.destination),
                     total_ - acknowledged_);
}

}  // namespace weft::packet
