#include "model/transport/flow/network.hpp"

#include <algorithm>
#include <cmath>

#include "model/nic/pace.hpp"

namespace weft::flow {
namespace {

// From docs/blocks/nic-timing.md.
constexpr std::uint64_t kDoorbellCycles = 98;

/// All pairs of a group this small are quicker to route one by one than all links are to visit.
constexpr std::size_t kMostRouted = 128;
/// Beyond this there are so many pairs that their hashes spread them evenly.
constexpr std::size_t kMostHashed = 1024;

}  // namespace

Network::Network(const topology::LinkSettings& settings, const topology::Topology& topology,
                 Protocol protocol, std::uint64_t seed, Solver& solver, EventQueue& events)
    : settings_(settings),
      topology_(topology),
      protocol_(protocol),
      seed_(seed),
      solver_(solver),
      events_(events),
      pipes_(solver, events),
      senders_(2 * std::size_t{topology.hosts()}),
      lit_(topology.circuit_ports() > 0 ? topology.links() : 0) {
  for (LinkIndex link = 0; link < topology.links(); ++link) {
    const auto& [at_host, at_switch, on_circuit] = protocol.losses;
    if (topology.is_circuit(link)) {
      solver.add_link(0, on_circuit);
    } else {
      solver.add_link(payload_rate(topology.link(link).rate),
                      topology.starts_at_host(link) ? at_host : at_switch);
    }
  }
}

Rate Network::payload_rate(BitsPerSecond rate) const {
  return rate_of(rate) * ratio(settings_.packet_size, settings_.packet_size + settings_.overhead);
}

void Network::set_terms(HostIndex host, const Sender::Terms& terms) {
  senders_[2 * host].terms = senders_[2 * host + 1].terms = terms;
}

/// From the last byte leaving its host until it is acknowledged, with the wait for the first grant.
Picoseconds Network::round_trip(unsigned hops, double bytes) const {
  const auto last = static_cast<std::uint32_t>(std::min(bytes, real(settings_.packet_size)));
  return topology_.latency() * (2 * hops) + topology_.wire_time(last) * (hops - 1) +
         topology_.wire_time(0) * hops + protocol_.period * kDoorbellCycles;
}

Pipes::Path Network::path_of(std::vector<Use> uses, HostIndex source, bool to_storage,
                             unsigned hops) {
  Sender& sender = senders_[2 * source + (to_storage ? 1 : 0)];
  const double packet = real(settings_.packet_size);
  const double window =
      protocol_.window * packet /
      (real(round_trip(hops, packet)) + packet / payload_rate(settings_.link_rate));
  const Rate cap = std::min({sender.terms.cap * packet / (packet + real(settings_.overhead)),
                             window, packet / (nic::kCyclesPerPacket * real(protocol_.period))});
  double host_share = 0;
  for (const auto& [link, share] : uses) {
    host_share += topology_.link(link).from == source ? share : 0;
  }
  return {std::move(uses), cap, &sender, std::max(host_share, 1.0)};
}

std::function<void()> Network::landing(Picoseconds delay, EventQueue::Action on_landed) {
  ++under_way_;
  return [this, delay, landed = std::move(on_landed)]() mutable {
    events_.at(events_.now() + delay, [this, landed = std::move(landed)] {
      --under_way_;
      landed();
    });
  };
}

void Network::send(Transfer transfer) {
  const Route route = transfer.route;
  const double bytes = real(transfer.size);
  const unsigned hops = topology_.hops(route.source, route.destination);
  const auto path = [&] {
    add(route, 1);
    return path_of(take().uses, route.source, topology_.is_storage(route.destination), hops);
  };
  Pipes::Message message{bytes, landing(round_trip(hops, bytes), std::move(transfer.on_landed))};
  if (topology_.circuit_ports() > 0 && !topology_.is_storage(route.destination)) {
    cross_circuits(path(), message, route);
  } else {
    pipes_.send(route, std::move(message), path);
  }
}

double Network::add(Route route, double bytes) {
  unsigned hops = 0;
  if (settings_.routing == topology::Routing::kSpray) {
    hops = topology_.spray(route.source, route.destination,
                           [&](LinkIndex link, double share) { loads_.add(link, share * bytes); });
  } else {
    topology_.walk(route.source, route.destination, topology::entropy_of(route, seed_),
                   [&](LinkIndex link) {
                     loads_.add(link, bytes);
                     ++hops;
                   });
  }
  loads_.note(bytes);
  most_hops_ = std::max(most_hops_, hops);
  first_source_ = first_source_.value_or(route.source);
  return bytes;
}

double Network::add_all_pairs(std::span<const HostIndex> hosts, double bytes) {
  const bool hashed =
      settings_.routing == topology::Routing::kEcmp && topology_.circuit_ports() == 0;
  double sum = 0;
  if (hosts.size() <= (hashed ? kMostHashed : kMostRouted)) {
    for (const HostIndex from : hosts) {
      for (const HostIndex to : hosts) {
        sum += topology_.rack_of(from) == topology_.rack_of(to) ? 0 : add({from, to}, bytes);
      }
    }
    return sum;
  }
  topology_.spread_all_pairs(hosts, [&](LinkIndex link, double pairs) {
    loads_.add(link, pairs * bytes);
    sum += topology_.starts_at_host(link) ? pairs * bytes : 0;
  });
  if (sum > 0) {
    const auto [lowest, highest] = std::ranges::minmax(hosts);
    loads_.note(bytes);
    most_hops_ = topology_.hops(lowest, highest);
    first_source_ = lowest;
  }
  return sum;
}

Network::Batch Network::take() {
  Batch batch{.bytes = loads_.largest(),
              .source = *std::exchange(first_source_, {}),
              .hops = std::exchange(most_hops_, 0)};
  batch.uses = loads_.take();
  batch.latency = round_trip(batch.hops, batch.bytes);
  return batch;
}

Network::Crossings Network::launch(const Batch& batch, std::uint64_t repeats,
                                   EventQueue::Action on_landed) {
  Pipes::Path path = path_of(batch.uses, batch.source, false, batch.hops);
  Pipes::Message message{batch.bytes * static_cast<double>(repeats),
                         landing(batch.latency * repeats, std::move(on_landed))};
  Crossings crossings;
  for (const auto& [link, share] : batch.uses) {
    if (topology_.is_circuit(link)) {
      const topology::Link& ends = topology_.link(link);
      crossings.emplace_back(std::pair(ends.from - topology_.hosts(), ends.to - topology_.hosts()),
                             Bytes(std::llround(std::max(1.0, message.bytes * share))));
    }
  }
  if (crossings.empty() || is_rehearsal_) {
    pipes_.send(std::move(message), std::move(path));
  } else {
    cross_circuits(std::move(path), message, {});
  }
  return crossings;
}

/// Packets queue at both ends of a circuit, so the three legs do not hold each other back: to the
/// rack's leaf, across each circuit, and from the far leaf once that circuit has first been lit.
void Network::cross_circuits(Pipes::Path path, const Pipes::Message& message,
                             std::optional<Route> route) {
  std::vector<Use> circuits;
  std::map<std::uint32_t, std::vector<Use>> into_rack;
  std::erase_if(path.uses, [&](const Use& use) {
    if (topology_.is_circuit(use.link)) {
      circuits.push_back(use);
    } else if (topology_.ends_at_host(use.link)) {
      into_rack[topology_.leaf_of(topology_.link(use.link).to)].push_back(use);
    }
    return !topology_.starts_at_host(use.link);
  });
  const double bytes = message.bytes;
  const std::function<void()> leg_done = after(1 + 2 * circuits.size(), message.on_drained);
  // A route's messages keep their order on each leg, which the way tells apart.
  const auto start = [this, route](collective::Way leg, Pipes::Message own, Pipes::Path links) {
    if (route) {
      pipes_.send({route->source, route->destination, leg, route->entropy}, std::move(own),
                  [&] { return links; });
    } else {
      pipes_.send(std::move(own), std::move(links));
    }
  };
  start(collective::Way::kUp, {bytes, leg_done}, std::move(path));

  for (const Use& use : circuits) {
    const std::uint32_t to = topology_.link(use.link).to - topology_.hosts();
    Circuit& circuit = circuits_[use.link];
    ++circuit.messages;
    circuit.bytes += bytes * use.share;
    const auto crossed = [this, &circuit, link = use.link, own = bytes * use.share, leg_done] {
      circuit.bytes -= own;
      if (--circuit.messages == 0) {
        circuits_.erase(link);
      }
      leg_done();
    };
    start(collective::Way::kShortest, {bytes, crossed}, {{use}});
    Pipes::Path onward{into_rack[to]};
    double all = 0;
    for (const Use& down : onward.uses) {
      all += down.share;
    }
    for (Use& down : onward.uses) {
      down.share *= use.share / all;
    }
    circuit.behind.emplace_back([=] { start(collective::Way::kDown, {bytes, leg_done}, onward); });
    set_light(use.link, 0);
  }
}

void Network::light(std::uint32_t from, std::uint32_t to, Picoseconds until) {
  set_light(topology_.between(from, to), 1);
  if (until != kEndOfTime) {
    darken(from, to, until);
  }
}

void Network::darken(std::uint32_t from, std::uint32_t to, Picoseconds time) {
  events_.at(time, [this, link = topology_.between(from, to)] { set_light(link, -1); });
}

void Network::set_light(LinkIndex link, int change) {
  lit_[link] += change;
  solver_.set_rate(link, lit_[link] * payload_rate(topology_.link(link).rate));
  if (const auto found = circuits_.find(link); found != circuits_.end() && lit_[link] > 0) {
    for (const auto& start : std::exchange(found->second.behind, {})) {
      start();
    }
  }
}

std::vector<std::uint64_t> Network::circuit_demand() const {
  const std::uint32_t racks = topology_.circuit_ports();
  std::vector<std::uint64_t> packets(std::size_t{racks} * racks);
  for (const auto& [link, circuit] : circuits_) {
    const double bytes = std::max(1.0, circuit.bytes - solver_.carried_in_part(link));
    packets[link - topology_.between(0, 0)] =
        static_cast<std::uint64_t>(std::ceil(bytes / real(settings_.packet_size)));
  }
  return packets;
}

Picoseconds Network::on_circuits() const {
  double time = 0;
  for (LinkIndex link = 0; link < topology_.links(); ++link) {
    if (topology_.is_circuit(link)) {
      time += solver_.carried(link) / payload_rate(topology_.link(link).rate);
    }
  }
  return Picoseconds(std::llround(time));
}

std::vector<LinkIndex> Network::busiest_by_tier() const {
  std::map<std::pair<std::string_view, std::string_view>, LinkIndex> busiest;
  for (LinkIndex link = 0; link < topology_.links(); ++link) {
    if (!topology_.is_circuit(link) && solver_.carried(link) > 0) {
      const topology::Link& ends = topology_.link(link);
      LinkIndex& known =
          busiest.try_emplace({topology_.tier(ends.from), topology_.tier(ends.to)}, link)
              .first->second;
      known = busy_time(link) > busy_time(known) ? link : known;
    }
  }
  std::vector<LinkIndex> links(busiest.size());
  std::ranges::transform(busiest, links.begin(), [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(links, std::greater<>(),
                           [&](LinkIndex link) { return busy_time(link); });
  return links;
}

Picoseconds Network::longest_busy() const {
  Picoseconds longest;
  for (LinkIndex link = 0; link < topology_.links(); ++link) {
    if (!topology_.is_circuit(link)) {
      longest = std::max(longest, busy_time(link));
    }
  }
  return longest;
}

}  // namespace weft::flow
