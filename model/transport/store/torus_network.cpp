#include "model/transport/store/torus_network.hpp"

#include <algorithm>
#include <utility>

namespace weft::store {

TorusNetwork::TorusNetwork(EventQueue& events, const RackSettings& pod,
                           const TorusSettings& settings, unsigned stations, Delivery delivery)
    : Network(events, pod, std::move(delivery)),
      routes_(settings.routes()),
      routers_(events, routes_, pod, settings, *this),
      used_stations_(std::min(stations, static_cast<unsigned>(routes_.ports().size()))),
      stores_in_burst_(static_cast<unsigned>(pod.burst_size / pod.store_size)),
      local_fabric_(pod.local_fabric_latency),
      into_memory_(pod.local_fabric_latency + pod.memory_latency),
      step_overhead_(settings.step_overhead),
      station_rates_(used_stations_),
      outlets_(routes_.links()),
      stations_(std::size_t{settings.shape.nodes()} * used_stations_) {
  for (std::uint32_t port = 0; port < routes_.ports().size(); ++port) {
    station_rates_[station_of(port)] += routes_.ports()[port].link.rate;
  }
  for (const BitsPerSecond rate : station_rates_) {
    station_paces_.emplace_back(rate);
  }
  for (Station& station : stations_) {
    station.places.resize(pod.credits);
  }
}

void TorusNetwork::send(Transfer transfer) {
  const Route route = transfer.route;
  for (std::uint32_t port = 0; port < routes_.ports().size(); ++port) {
    outlets_[routes_.link(route.source, port)].hints = {};
  }
  const std::uint32_t link = routes_.next(route, route.source).link;
  outlets_[link].transfers.push() = transfers().add({.transfer = std::move(transfer)});
  offer(link);
}

void TorusNetwork::pretranslate(Route route, NetworkAddress address) {
  const std::uint32_t link = routes_.next(route, route.source).link;
  outlets_[link].hints.push() = {route, address};
  offer(link);
}

mmu::StationMask TorusNetwork::stations(Route route) const {
  return mmu::StationMask{1} << station_of(routes_.last_port(route));
}

Network::Intake TorusNetwork::intake(unsigned gpu, unsigned station) const {
  if (station >= used_stations_) {
    return {.rate = kLinkRateRange.min};
  }
  return {station_rates_[station], stations_[gpu * used_stations_ + station].places};
}

/// Gives the router the link's next burst, unless it still has the last.
void TorusNetwork::offer(std::uint32_t link) {
  Outlet& outlet = outlets_[link];
  if (outlet.offered || (outlet.transfers.empty() && outlet.hints.empty())) {
    return;
  }
  Burst burst;
  Route route;
  if (outlet.transfers.empty()) {
    route = outlet.hints.front().route;
    make_hint(route.destination, outlet.hints.front().address, burst);
    outlet.hints.pop();
  } else {
    const std::uint32_t transfer = outlet.transfers.front();
    outlet.transfers.pop();
    route = transfers()[transfer].transfer.route;
    if (!cut(transfer, burst)) {
      outlet.transfers.push() = transfer;
    }
  }
  burst.source = static_cast<std::uint16_t>(route.source);
  burst.acknowledgement_delay =
      into_memory_ + local_fabric_ * 2 + routes_.latency({route.destination, route.source});
  outlet.offered = true;
  routers_.inject(burst, route.way);
}

void TorusNetwork::left(const TorusRouters::Packet& packet) {
  if (!packet.burst.translate_only) {
    Transfer& transfer = transfers()[packet.burst.transfer].transfer;
    if (packet.burst.end == transfer.address + transfer.size) {
      events().at(events().now(), std::move(transfer.on_sent));
    }
  }
  outlets_[packet.next.link].offered = false;
  offer(packet.next.link);
}

Picoseconds TorusNetwork::reading_time(std::uint32_t port, Bytes size) const {
  return station_paces_[station_of(port)](size);
}

void TorusNetwork::arrived(TorusRouters::PacketId id) {
  const TorusRouters::Packet& packet = routers_.packet(id);
  const std::uint32_t number =
      packet.burst.destination * used_stations_ + station_of(routes_.port_of(packet.next.link));
  stations_[number].arrivals.push() = id;
  admit(number);
}

/// Moves the station's first arrival out of its link's buffer, if it has a place for it.
void TorusNetwork::admit(std::uint32_t number) {
  Station& station = stations_[number];
  if (station.arrivals.empty()) {
    return;
  }
  if (station.free_places.empty()) {
    if (station.places_ever_used == station.places.size()) {
      return;
    }
    station.places[station.places_ever_used] = std::make_unique<Burst>();
    station.free_places.push_back(station.places_ever_used++);
  }
  const std::uint16_t place = station.free_places.back();
  station.free_places.pop_back();
  const TorusRouters::PacketId id = station.arrivals.front();
  station.arrivals.pop();

  const std::uint32_t index = number % used_stations_;
  const Picoseconds duration = station_paces_[index](routers_.packet(id).burst.size());
  const Picoseconds start = std::max(events().now(), station.free);
  station.free = start + duration;

  Burst& burst = *station.places[place];
  burst = routers_.remove(id, station.free);
  burst.arrives = start + local_fabric_;
  burst.station = static_cast<std::uint8_t>(index);
  burst.first_tag = static_cast<std::uint16_t>(place * stores_in_burst_);
  deliver(burst, duration);
}

void TorusNetwork::acknowledge(Burst& burst, Picoseconds drained) {
  const std::uint32_t number = burst.destination * used_stations_ + burst.station;
  const auto place = static_cast<std::uint16_t>(burst.first_tag / stores_in_burst_);
  events().at(drained, [this, number, place] {
    stations_[number].free_places.push_back(place);
    admit(number);
  });
  retire(burst, drained, into_memory_ + step_overhead_);
}

}  // namespace weft::store
