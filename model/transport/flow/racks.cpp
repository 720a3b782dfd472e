#include "model/transport/flow/racks.hpp"

#include <algorithm>
#include <map>

namespace weft::flow {

Racks::Racks(const Hardware& hardware, TranslationCost translation, Solver& solver,
             EventQueue& events)
    : rack_(hardware.rack),
      stations_(hardware.stations),
      gpus_(hardware.gpus),
      gpus_per_rack_(hardware.gpus_per_rack),
      translation_(translation),
      events_(events),
      pipes_(solver, events),
      first_(solver.links()),
      has_walked_(gpus_) {
  const double burst = real(rack_.burst_size);
  const Rate link = rate_of(rack_.link_rate);
  for (std::uint32_t gpu = 0; gpu < gpus_; ++gpu) {
    solver.add_link(std::min(hardware.torus ? kUnlimited : link * stations_, translation.rate));
  }
  if (!hardware.torus) {
    // A credit is away for a whole round trip.
    const double round_trip = real(delays({0, 1}, burst).acknowledgement + translation.warm);
    const Rate station = std::min(link, rack_.credits * burst / (round_trip + burst / link));
    for (std::uint32_t gpu = 0; gpu < gpus_; ++gpu) {
      solver.add_link(station * stations_);
    }
    return;
  }
  routes_ = hardware.torus->routes();
  step_overhead_ = hardware.torus->step_overhead;
  for (std::uint32_t number = 0; number < routes_->links(); ++number) {
    const torus::Routes::Port& port = routes_->ports()[routes_->port_of(number)];
    const Rate rate = rate_of(port.link.rate);
    const double room = real(hardware.torus->buffer(port.dimension, port.down, rack_.burst_size));
    solver.add_link(
        std::min(rate, room / (real(port.link.latency + port.latency_back) + burst / rate)));
  }
}

void Racks::add_links(Route route, double bytes) {
  loads_.note(bytes);
  loads_.add(intake(route.destination), bytes);
  if (!routes_ && route.source != route.destination) {
    loads_.add(outlet(route.source), bytes);
  }
  for (std::uint32_t node = route.source; routes_ && node != route.destination;) {
    const std::uint32_t link = routes_->next(route, node).link;
    loads_.add(outlet(link), bytes);
    node = routes_->end_of(link);
  }
}

Racks::Delays Racks::over_torus(Picoseconds out, Picoseconds back) const {
  const Picoseconds stored = out + rack_.local_fabric_latency * 2 + rack_.memory_latency;
  return {stored + step_overhead_, stored + rack_.local_fabric_latency * 2 + back};
}

Racks::Delays Racks::delays(Route route, double bytes) const {
  if (routes_) {
    return over_torus(routes_->latency(route), routes_->latency({route.destination, route.source}));
  }
  const Picoseconds across =
      rack_.local_fabric_latency + rack_.link_latency * 2 + rack_.switch_latency;
  // The last burst takes one station, not all.
  const double last = std::min(bytes, real(rack_.burst_size)) / rate_of(rack_.link_rate);
  const Picoseconds landing = (route.source == route.destination ? Picoseconds(0) : across) +
                              rack_.local_fabric_latency + rack_.memory_latency +
                              Picoseconds(std::llround(last * (stations_ - 1) / stations_ / 2));
  return {landing, landing + across + rack_.local_fabric_latency};
}

/// Its walks overlap, and what waits behind one never catches up, so a message pays for one.
Picoseconds Racks::translate(std::uint32_t gpu, NetworkAddress address, Bytes size) {
  if (translation_.pages_held == 0) {
    return translation_.warm;
  }
  pages_.resize(gpus_);
  auto& held = pages_[gpu];
  const std::uint64_t last = (address + size).value() / translation_.page.value();
  std::uint64_t page = address.value() / translation_.page.value();
  bool fresh = false;
  for (page = std::max(page, last - std::min(last, translation_.pages_held));
       page * translation_.page.value() < (address + size).value(); ++page) {
    if (!held.contains(page)) {
      fresh = true;
      if (held.size() >= translation_.pages_held) {
        held.clear();
      }
      held.insert(page);
    }
  }
  if (!has_walked_[gpu]) {
    events_.at(events_.now() + Picoseconds(1), [this, gpu] { has_walked_[gpu] = true; });
    return translation_.cold;
  }
  return fresh ? translation_.fresh : translation_.warm;
}

void Racks::land(Delays delays, EventQueue::Action on_landed) {
  last_acknowledged_ = std::max(last_acknowledged_, events_.now() + delays.acknowledgement);
  events_.at(events_.now() + delays.landing, std::move(on_landed));
}

void Racks::send(Transfer transfer) {
  const Route route = transfer.route;
  const double bytes = real(transfer.size);
  const Picoseconds cost = translate(route.destination, transfer.address, transfer.size);
  const auto [landing, acknowledgement] = delays(route, bytes);
  auto on_drained = [this, late = Delays{landing + cost, acknowledgement + cost},
                     sent = std::move(transfer.on_sent),
                     landed = std::move(transfer.on_landed)]() mutable {
    events_.at(events_.now(), std::move(sent));
    land(late, std::move(landed));
  };
  // A GPU's transfers take turns, so each is a flow of its own.
  add_links(route, 1);
  pipes_.send({bytes, std::move(on_drained)}, {loads_.take()});
}

double Racks::add(Route route, double bytes) {
  add_links(route, bytes);
  if (const Delays own = delays(route, bytes); own.landing > longest_.landing) {
    longest_ = own;
  }
  return bytes;
}

double Racks::add_all_pairs(std::span<const std::uint32_t> gpus, double bytes) {
  double sum = 0;
  if (routes_) {
    for (const std::uint32_t from : gpus) {
      for (const std::uint32_t to : gpus) {
        sum += from == to ? 0 : add({from, to}, bytes);
      }
    }
    return sum;
  }
  std::map<std::uint32_t, double> members;
  for (const std::uint32_t gpu : gpus) {
    ++members[gpu / gpus_per_rack_];
  }
  for (const std::uint32_t gpu : gpus) {
    if (const double each = bytes * (members[gpu / gpus_per_rack_] - 1); each > 0) {
      loads_.note(bytes);
      loads_.add(intake(gpu), each);
      loads_.add(outlet(gpu), each);
      sum += each;
    }
  }
  longest_ = delays({0, 1}, bytes);
  return sum;
}

/// Parallel rings carry alike, so node 0's links stand for the busiest of each kind.
void Racks::add_rings(std::span<const torus::Load> loads, double vector) {
  for (const torus::Load& load : loads) {
    const auto& ports = routes_->ports();
    const auto port = std::ranges::find_if(ports, [&](const torus::Routes::Port& each) {
      return each.dimension == load.dimension && each.down == load.down;
    });
    loads_.note(load.share * vector);
    loads_.add(outlet(static_cast<std::uint32_t>(port - ports.begin())), load.share * vector);
    loads_.add(intake(0), load.share * vector / load.hops);
    const Delays own = over_torus(port->link.latency * load.hops, port->latency_back * load.hops);
    longest_ = own.landing > longest_.landing ? own : longest_;
  }
}

Racks::Batch Racks::take(std::optional<Route> onto) {
  Batch batch{.bytes = loads_.largest(), .delays = std::exchange(longest_, {})};
  batch.uses = loads_.take();
  if (batch.uses.empty()) {
    return {};
  }
  batch.latency = (routes_ ? batch.delays : delays({0, 1}, 0)).landing + translation_.warm;
  if (onto) {
    std::vector<Use> busiest{{intake(onto->destination), 0}, {outlet(onto->source), 0}};
    for (const auto& [link, share] : batch.uses) {
      double& most = busiest[link < intake(gpus_) ? 0 : 1].share;
      most = std::max(most, share);
    }
    std::erase_if(busiest, [](const Use& use) { return use.share == 0; });
    batch.uses = std::move(busiest);
  }
  return batch;
}

bool Racks::launch(const Batch& batch, std::uint64_t repeats, Buffers buffers, Bytes footprint,
                   EventQueue::Action on_landed) {
  const double bytes = batch.bytes;
  const Delays each = batch.delays;
  std::vector<Use> uses = batch.uses;
  if (uses.empty()) {
    return false;
  }
  bool cold = false;
  double received = 0;
  for (const auto& [link, share] : uses) {
    if (link < intake(gpus_)) {
      cold = cold || (!has_walked_[link - first_] && buffers != Buffers::kAlwaysUsed);
      has_walked_[link - first_] = true;
      received = std::max(received, share * bytes * static_cast<double>(repeats));
    }
  }
  const auto pages = static_cast<std::uint64_t>(std::ceil(received / real(translation_.page)));
  const bool stays =
      buffers != Buffers::kNew && footprint / translation_.page <= translation_.pages_held;
  const std::uint64_t fresh = stays && !cold ? 0 : std::clamp<std::uint64_t>(pages, 1, repeats);
  const Picoseconds cost = translation_.warm * (repeats - fresh) +
                           translation_.fresh * (cold ? fresh - 1 : fresh) +
                           (cold ? translation_.cold : Picoseconds(0));
  const Picoseconds earlier = each.landing * (repeats - 1) + cost;
  pipes_.send({bytes * static_cast<double>(repeats),
               [this, each, earlier, landed = std::move(on_landed)] {
                 land({earlier + each.landing, earlier + each.acknowledgement}, landed);
               }},
              {std::move(uses)});
  return true;
}

}  // namespace weft::flow
