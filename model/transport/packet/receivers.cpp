#include "model/transport/packet/receivers.hpp"

#include <algorithm>

namespace weft::packet {

Receivers::Receivers(Commons& commons, Replies& replies)
    : commons_(commons), replies_(replies), messages_(commons.topology.hosts()) {}

void Receivers::open(nic::Protocol protocol) {
  flows_.push_back({protocol});
  if (protocol == nic::Protocol::kDcqcn) {
    cnp_spacing_ = *commons_.settings.transport.cnp_spacing;
  } else if (protocol == nic::Protocol::kHoma) {
    overcommit_ = *commons_.settings.transport.overcommit;
  }
}

void Receivers::receive(PacketIndex index, Picoseconds arrival) {
  Packet& packet = commons_.packets[index];
  Flow& flow = flows_[packet.flow];
  if (flow.protocol == nic::Protocol::kHoma && !packet.probe) {
    grant(packet, arrival);
  } else if (packet.marked && flow.protocol == nic::Protocol::kDcqcn && arrival >= flow.next_cnp) {
    flow.next_cnp = arrival + cnp_spacing_;
    packet.cnp = true;
    ++commons_.totals.cnps;
  }
  reply(index, arrival);
}

void Receivers::reply(PacketIndex index, Picoseconds time) {
  Flow& flow = flows_[commons_.packets[index].flow];
  // One flow's replies stay in order.
  flow.last_reply = std::max(time, flow.last_reply + Picoseconds(1));
  // Homa's grants must pass the packets that wait for them.
  if (flow.protocol == nic::Protocol::kHoma) {
    commons_.packets[index].priority = kPriorities - 1;
  }
  replies_.start(index, flow.last_reply, commons_.draws.word());
}

void Receivers::grant(Packet& packet, Picoseconds time) {
  std::uint32_t& expected = flows_[packet.flow].next_sequence;
  if (static_cast<std::int32_t>(packet.sequence - expected) < 0) {
    return;  // It was overtaken, so what it says of its message is out of date.
  }
  expected = packet.sequence + 1;

  std::vector<Message>& messages = messages_[packet.destination];
  std::erase_if(messages, [&](const Message& message) { return message.flow == packet.flow; });
  const std::size_t granted = overcommit_;
  if (packet.left > 0) {
    const auto place = std::ranges::find_if(messages, [&](const Message& other) {
      return other.priority != packet.priority ? other.priority < packet.priority
                                               : other.left > packet.left;
    });
    packet.grants = static_cast<std::size_t>(place - messages.begin()) < granted;
    messages.insert(place, {packet.flow, packet.left, packet.priority, !packet.grants});
  }
  for (std::size_t rank = 0; rank < std::min(granted, messages.size()); ++rank) {
    if (std::exchange(messages[rank].owed, false)) {
      const PacketIndex late = commons_.packets.add();
      commons_.packets[late].flow = messages[rank].flow;
      reply(late, time);
    }
  }
}

}  // namespace weft::packet
