#include "model/transport/store/torus_routers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string>

#include "model/core/errors.hpp"

namespace weft::store {
namespace {

using Hop = torus::Routes::Hop;

/// Of a longer cycle, the message gives only the first waits.
constexpr std::size_t kMostWaitsNamed = 8;

}  // namespace

TorusRouters::TorusRouters(EventQueue& events, const torus::Routes& routes, const RackSettings& pod,
                           const TorusSettings& settings, Ends& ends)
    : events_(events),
      routes_(routes),
      ends_(ends),
      store_bytes_(pod.store_size.value()),
      links_(routes.links()) {
  for (const torus::Routes::Port& port : routes.ports()) {
    paces_.emplace_back(port.link.rate);
  }
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    const torus::Routes::Port& port = routes.ports()[routes.port_of(link)];
    for (Channel& channel : links_[link].channels) {
      channel.room = settings.buffer(port.dimension, port.down, pod.burst_size);
    }
  }
}

void TorusRouters::inject(const Burst& burst, collective::Way way) {
  Packet packet{.burst = burst, .way = way};
  packet.next = routes_.next(packet.route(), burst.source);
  queue(packets_.add(packet));
}

Burst TorusRouters::remove(PacketId id, Picoseconds read) {
  release(packets_[id], read);
  return packets_.take(id).burst;
}

void TorusRouters::queue(PacketId id) {
  const Packet& packet = packets_[id];
  Link& link = links_[packet.next.link];
  std::uint64_t& next_turn = link.next_turns[packet.burst.source];
  const std::uint64_t turn = std::max(link.turn, next_turn);
  next_turn = turn + packet.burst.size().value();

  std::vector<Waiting>& waiting = link.channels[packet.next.channel].waiting;
  waiting.push_back({turn, queued_++, id});
  std::ranges::push_heap(waiting, std::greater<>());
  serve(packet.next.link);
}

/// If the link is free, starts the first packet of a channel that has room for it.
void TorusRouters::serve(std::uint32_t number) {
  Link& link = links_[number];
  if (link.busy) {
    return;
  }
  Channel* chosen = nullptr;
  for (Channel& channel : link.channels) {
    if (!channel.waiting.empty() &&
        channel.room >= room_for(packets_[channel.waiting.front().packet].burst) &&
        (chosen == nullptr || channel.waiting.front() < chosen->waiting.front())) {
      chosen = &channel;
    }
  }
  if (chosen == nullptr) {
    return;
  }
  const Waiting first = chosen->waiting.front();
  std::ranges::pop_heap(chosen->waiting, std::greater<>());
  chosen->waiting.pop_back();
  link.turn = std::max(link.turn, first.turn);
  transmit(first.packet);
}

void TorusRouters::transmit(PacketId id) {
  Packet& packet = packets_[id];
  const Hop hop = packet.next;
  const Bytes size = packet.burst.size();
  const Picoseconds duration = time_on(hop.link, size);

  Link& link = links_[hop.link];
  link.busy = true;
  link.channels[hop.channel].room -= room_for(packet.burst);
  link.carried += packet.burst.translate_only ? Bytes(0) : size;
  events_.at(events_.now() + duration, [this, number = hop.link] {
    links_[number].busy = false;
    serve(number);
  });

  if (packet.held) {
    release(packet, events_.now() + duration);
  } else {
    packet.burst.leaves = events_.now();
    ends_.left(packet);
  }
  packet.held = hop;

  // What reads it next may be faster than this link, and must not overtake its last byte.
  const std::uint32_t port = routes_.port_of(hop.link);
  const auto ready_for = [&](Picoseconds reading) {
    return events_.now() + routes_.ports()[port].link.latency + duration -
           std::min(duration, reading);
  };
  const std::uint32_t node = routes_.end_of(hop.link);
  if (node == packet.burst.destination) {
    events_.at(ready_for(ends_.reading_time(port, size)), [this, id] { ends_.arrived(id); });
  } else {
    packet.next = routes_.next(packet.route(), node);
    events_.at(ready_for(time_on(packet.next.link, size)), [this, id] { queue(id); });
  }
}

/// Sends the credit for the packet's room back over the opposite link.
void TorusRouters::release(const Packet& packet, Picoseconds read) {
  const Hop hop = packet.held.value();
  // The captures are narrow, so that the event needs no allocation.
  const auto channel = static_cast<std::uint16_t>(hop.channel);
  const auto room = static_cast<std::uint16_t>(room_for(packet.burst).value());
  static_assert(kBurstSizeRange.max < Bytes(1U << 16U));
  events_.at(read + routes_.ports()[routes_.port_of(hop.link)].latency_back,
             [this, number = hop.link, channel, room] {
               links_[number].channels[channel].room += Bytes(room);
               serve(number);
             });
}

Picoseconds TorusRouters::time_on(std::uint32_t link, Bytes size) const {
  return paces_[routes_.port_of(link)](size);
}

/// A short store takes a whole store's room.
Bytes TorusRouters::room_for(const Burst& burst) const {
  return Bytes(((burst.end.value() - 1) | (store_bytes_ - 1)) + 1 -
               (burst.address.value() & -store_bytes_));
}

/// One that waits there for its next link.
const TorusRouters::Packet& TorusRouters::packet_in(Hop buffer) const {
  for (std::uint32_t port = 0; port < routes_.ports().size(); ++port) {
    for (const Channel& channel :
         links_[routes_.link(routes_.end_of(buffer.link), port)].channels) {
      for (const Waiting& waiting : channel.waiting) {
        if (packets_[waiting.packet].held == buffer) {
          return packets_[waiting.packet];
        }
      }
    }
  }
  throw CheckFailed(fmt::format("deadlock: a burst waits for room on {}, whose credits are lost",
                                routes_.name(buffer)));
}

void TorusRouters::check_empty() const {
  std::vector<const Packet*> chain;
  for (const Link& link : links_) {
    for (const Channel& channel : link.channels) {
      if (chain.empty() && !channel.waiting.empty()) {
        chain.push_back(&packets_[channel.waiting.front().packet]);
      }
    }
  }
  if (chain.empty()) {
    return;
  }
  const Packet* holder = &packet_in(chain.back()->next);
  for (; std::ranges::find(chain, holder) == chain.end(); holder = &packet_in(holder->next)) {
    chain.push_back(holder);
  }
  chain.erase(chain.begin(), std::ranges::find(chain, holder));

  std::string waits;
  for (std::size_t n = 0; n < std::min(chain.size(), kMostWaitsNamed); ++n) {
    waits += fmt::format("a burst from node {} for node {} waits for room on {}, where ",
                         chain[n]->burst.source, chain[n]->burst.destination,
                         routes_.name(chain[n]->next));
  }
  throw CheckFailed(fmt::format("deadlock of {} buffers in the torus: {}{}", chain.size(), waits,
                                chain.size() > kMostWaitsNamed
                                    ? "the next waits, and so on round to the first"
                                    : "the first waits"));
}

}  // namespace weft::store
