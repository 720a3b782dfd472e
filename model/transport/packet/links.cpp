#include "model/transport/packet/links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <string>

#include "model/core/errors.hpp"

namespace weft::packet {
namespace {

/// What it adds to a queue, which is empty only at 0.
std::uint64_t length_of(const Packet& packet) { return packet.is_reply ? 1 : packet.bytes; }

}  // namespace

Links::Links(Commons& commons, Receivers& receivers, Replies& replies)
    : commons_(commons),
      receivers_(receivers),
      replies_(replies),
      links_(commons.topology.links()),
      lanes_(links_.size() * kPriorities) {
  const auto packet = static_cast<std::uint32_t>(commons.settings.links.packet_size.value());
  jitter_ =
      static_cast<std::uint64_t>(commons.settings.links.jitter *
                                 static_cast<double>(commons.topology.wire_time(packet).value()));
  const std::uint64_t threshold = commons.settings.switches.pfc_threshold.value();
  resume_level_ = threshold - std::min<std::uint64_t>(threshold, 2 * packet);
  const SwitchSettings& switches = commons.settings.switches;
  if (!commons.lossless()) {
    buffer_ = switches.buffer->value();
  }
  if (switches.ecn_max > Bytes(0)) {
    marking_begins_ = switches.ecn_min->value();
    marking_chance_ = *switches.ecn_min < switches.ecn_max ? *switches.ecn_chance : 0;
  }

  const std::uint32_t racks = commons.topology.circuit_ports();
  circuits_.resize(racks > 0 ? links_.size() : 0);
  for (std::uint32_t pair = 0; pair < racks * racks; ++pair) {
    Link& link = links_[commons.topology.between(pair / racks, pair % racks)];
    link.switched = link.departure_due = true;
  }
}

Picoseconds Links::inject(PacketIndex index, Picoseconds start) {
  const Packet& packet = commons_.packets[index];
  Link& link = links_[packet.link];
  const Picoseconds sending = commons_.topology.wire_time(packet.bytes);
  replies_.note_data_on(packet.link);
  link.busy += sending;
  link.free_at = start + sending;
  if (!circuits_.empty()) {
    count_coming(packet);
  }

  const Picoseconds jitter(commons_.draws.below(jitter_));
  link.last_arrival = std::max(link.free_at + commons_.topology.latency() + jitter,
                               link.last_arrival + Picoseconds(1));
  commons_.calendar.add({link.last_arrival, EventKind::kArrival, index, commons_.draws.word()});
  return link.free_at;
}

void Links::on_arrival(PacketIndex index) {
  const Packet& packet = commons_.packets[index];
  const LinkIndex out =
      commons_.topology.next_link(packet.link, packet.destination, packet.entropy);
  const Link& link = links_[out];
  if (!link.departure_due && link.free_at <= commons_.now() && !paused(out, packet.priority)) {
    transmit(out, index);
  } else {
    enqueue(out, index);
  }
}

LinkIndex Links::on_return(PacketIndex index) {
  const Packet& reply = commons_.packets[index];
  const LinkIndex out = replies_.link_of(reply);
  // With nothing queued it is next, and a host lets it go after the packet that it is sending.
  if (commons_.topology.starts_at_host(out) ||
      (!links_[out].departure_due && !paused(out, reply.priority))) {
    transmit_reply(out, index);
  } else {
    append(out, index);
  }
  return out;
}

void Links::transmit_reply(LinkIndex number, PacketIndex index) {
  Link& link = links_[number];
  const Picoseconds sending = commons_.topology.wire_time(number, 0);
  link.busy += sending;
  link.free_at = std::max(link.free_at, commons_.now()) + sending;
  link.last_reply =
      std::max(link.free_at + commons_.topology.latency(), link.last_reply + Picoseconds(1));
  replies_.cross(index, link.last_reply);
}

void Links::enqueue(LinkIndex link, PacketIndex index) {
  const SwitchSettings& settings = commons_.settings.switches;
  Packet& packet = commons_.packets[index];
  Lane& lane = lanes_[lane_of(link, packet.priority)];
  if (commons_.lossless()) {
    const LaneIndex from = lane_of(packet.link, packet.priority);
    lanes_[from].held += packet.bytes;
    if (lanes_[from].held > settings.pfc_threshold.value() && !lanes_[from].pausing) {
      ++commons_.totals.pauses;
      send_frame(from);
    }
  } else if (lane.queued + packet.bytes > buffer_) {
    ++commons_.totals.drops;
    if (links_[link].switched) {
      --circuits_[link].coming;
    }
    commons_.packets.remove(index);
    return;
  }
  if (!packet.marked && marks(lane.queued)) {
    packet.marked = true;
    ++commons_.totals.marks;
  }
  append(link, index);
}

void Links::append(LinkIndex link, PacketIndex index) {
  const Packet& packet = commons_.packets[index];
  Lane& lane = lanes_[lane_of(link, packet.priority)];
  (lane.queued == 0 ? lane.first : commons_.packets[lane.last].behind) = index;
  lane.last = index;
  lane.queued += length_of(packet);
  links_[link].waiting |= static_cast<std::uint8_t>(1U << packet.priority);
  plan_departure(link);
}

bool Links::marks(std::uint64_t queued) {
  const std::uint64_t low = marking_begins_;
  const std::uint64_t high = commons_.settings.switches.ecn_max.value();
  if (high == 0 || queued <= low) {
    return false;
  }
  return queued > high || commons_.draws.uniform() * static_cast<double>(high - low) <
                              marking_chance_ * static_cast<double>(queued - low);
}

void Links::on_departure(LinkIndex index) {
  Link& link = links_[index];
  if (!link.switched) {
    link.departure_due = false;
    while (link.ready() != 0 && link.free_at <= commons_.now()) {
      const PacketIndex first = dequeue(index);
      if (commons_.packets[first].is_reply) {
        transmit_reply(index, first);
      } else {
        transmit(index, first);
      }
    }
  }
  plan_departure(index);
}

Links::LaneIndex Links::first_lane(LinkIndex link) const {
  return lane_of(link, static_cast<unsigned>(std::bit_width(links_[link].ready())) - 1);
}

PacketIndex Links::dequeue(LinkIndex link) {
  Lane& lane = lanes_[first_lane(link)];
  const PacketIndex first = lane.first;
  const Packet& packet = commons_.packets[first];
  const unsigned priority = packet.priority;
  lane.first = packet.behind;
  lane.queued -= length_of(packet);
  if (lane.queued == 0) {
    links_[link].waiting ^= static_cast<std::uint8_t>(1U << priority);
  }
  if (commons_.lossless() && !packet.is_reply) {
    const LaneIndex from = lane_of(packet.link, priority);
    lanes_[from].held -= packet.bytes;
    if (lanes_[from].pausing && lanes_[from].held <= resume_level_) {
      send_frame(from);
    }
  }
  return first;
}

void Links::transmit(LinkIndex link, PacketIndex index) {
  Packet& packet = commons_.packets[index];
  const Picoseconds sending = commons_.topology.wire_time(link, packet.bytes);
  packet.link = link;
  replies_.note_data_on(link);
  links_[link].busy += sending;
  links_[link].free_at = commons_.now() + sending;

  const Picoseconds arrival = links_[link].free_at + commons_.topology.latency();
  if (commons_.topology.ends_at_host(link)) {
    receivers_.receive(index, arrival);
  } else {
    commons_.calendar.add({arrival, EventKind::kArrival, index, commons_.draws.word()});
  }
}

[[gnu::noinline]] void Links::count_coming(const Packet& packet) {
  const LinkIndex next =
      commons_.topology.next_link(packet.link, packet.destination, packet.entropy);
  if (links_[next].switched) {
    ++circuits_[next].coming;
  }
}

void Links::light(LinkIndex link, Picoseconds until) {
  circuits_[link].light(commons_.now(), until);
  serve_circuits(link);
}

void Links::darken(LinkIndex link, Picoseconds time) {
  circuits_[link].darken(time);
  serve_circuits(link);
}

[[gnu::noinline]] void Links::serve_circuits(LinkIndex index) {
  Link& link = links_[index];
  Circuits& circuits = circuits_[index];
  while (link.ready() != 0) {
    Packet& packet = commons_.packets[lanes_[first_lane(index)].first];
    const Picoseconds sending = commons_.topology.wire_time(packet.bytes);
    const Picoseconds start = circuits.claim(commons_.now(), sending);
    if (start > commons_.now()) {
      if (start != kEndOfTime && std::exchange(circuits.planned, start) != start) {
        commons_.calendar.add({start, EventKind::kDeparture, index});
      }
      return;
    }
    const PacketIndex first = dequeue(index);
    packet.link = index;
    --circuits.coming;
    commons_.totals.on_circuits += sending;
    // A short packet does not overtake a long one on another circuit.
    link.last_arrival =
        std::max(start + sending + commons_.topology.latency(), link.last_arrival + Picoseconds(1));
    commons_.calendar.add({link.last_arrival, EventKind::kArrival, first, commons_.draws.word()});
  }
}

void Links::plan_departure(LinkIndex index) {
  Link& link = links_[index];
  if (link.switched) {
    serve_circuits(index);
  } else if (!link.departure_due && link.ready() != 0) {
    link.departure_due = true;
    commons_.calendar.add({std::max(link.free_at, commons_.now()), EventKind::kDeparture, index});
  }
}

void Links::send_frame(LaneIndex index) {
  Lane& lane = lanes_[index];
  lane.pausing = !lane.pausing;
  pausing_lanes_ = lane.pausing ? pausing_lanes_ + 1 : pausing_lanes_ - 1;
  ++lane.frames;
  commons_.calendar.add({commons_.now() + commons_.topology.latency(), EventKind::kPause, index});
}

LinkIndex Links::on_pause(std::uint32_t subject) {
  const LinkIndex link = subject / kPriorities;
  --lanes_[subject].frames;
  links_[link].paused ^= static_cast<std::uint8_t>(1U << subject % kPriorities);
  plan_departure(link);
  return link;
}

template <typename Visit>
void Links::for_each_queued(LaneIndex index, Visit visit) const {
  PacketIndex next = lanes_[index].first;
  for (std::uint64_t left = lanes_[index].queued; left > 0;) {
    const Packet& packet = commons_.packets[next];
    if (!packet.is_reply) {
      visit(lane_of(packet.link, packet.priority), packet.bytes);
    }
    left -= length_of(packet);
    next = packet.behind;
  }
}

[[gnu::noinline]] void Links::check_for_deadlock() const {
  if (pausing_lanes_ == 0) {
    return;
  }
  std::set<LaneIndex> stuck;
  for (LaneIndex lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].pausing && lanes_[lane].frames == 0) {
      stuck.insert(lane);
    }
  }
  // A pause can end unless the packets that keep it up wait for lanes that are stuck themselves.
  std::map<LaneIndex, LaneIndex> waits_for;
  std::map<LaneIndex, std::uint64_t> held;
  do {
    held.clear();
    for (const LaneIndex lane : stuck) {
      for_each_queued(lane, [&](LaneIndex from, std::uint64_t bytes) {
        held[from] += bytes;
        waits_for[from] = lane;
      });
    }
  } while (std::erase_if(stuck, [&](LaneIndex lane) { return held[lane] <= resume_level_; }) > 0);
  if (stuck.empty()) {
    return;
  }

  LaneIndex first = *stuck.begin();
  for (std::set<LaneIndex> seen; seen.insert(first).second;) {
    first = waits_for[first];
  }
  std::string cycle;
  LaneIndex lane = first;
  do {
    lane = waits_for[lane];
    cycle += fmt::format("{} waits for ({})", cycle.empty() ? "" : ", which",
                         commons_.topology.name(lane / kPriorities));
  } while (lane != first);
  throw CheckFailed(fmt::format("deadlock: PFC has paused a cycle of links in priority {}: ({}){}",
                                first % kPriorities, commons_.topology.name(first / kPriorities),
                                cycle));
}

Picoseconds Links::longest_busy() const {
  Picoseconds longest;
  for (const Link& link : links_) {
    const Picoseconds to_come = std::max(link.free_at, commons_.now()) - commons_.now();
    longest = std::max(longest, link.busy - std::min(link.busy, to_come));
  }
  return longest;
}

}  // namespace weft::packet
