#include "model/cluster/cluster.hpp"

#include <algorithm>

#include "model/fabric/clos.hpp"

namespace weft::cluster {

Cluster::Cluster(const Hardware& hardware, Timeline& outer)
    : outer_(outer),
      gpus_per_rack_(hardware.racks.hosts_per_rack),
      racks_(
          hardware.rack, hardware.stations, hardware.gpus,
          [&](EventQueue& events, fabric::Network::Delivery delivery) {
            return std::make_unique<fabric::Clos>(events, hardware.rack, hardware.gpus.size(),
                                                  hardware.stations, std::move(delivery));
          },
          outer),
      network_(hardware.network, hardware.racks, hardware.nics, hardware.nic_period, outer),
      lit_until_(hardware.racks.racks) {
  keep_journal(outer.journal());
  const auto next_instant = [this] { advance_to(next_time()); };
  racks_.share_time(next_instant);
  network_.share_time(next_instant);
}

Picoseconds Cluster::next_time() const {
  return std::min(racks_.next_time(), network_.next_time());
}

void Cluster::advance_to(Picoseconds time) {
  while (true) {
    network_.run_until(std::min(racks_.next_time(), time));
    while (const std::optional<network::Delivery> delivery = network_.take_delivery()) {
      Ring<EventQueue::Action>& waiting = on_delivered_[delivery->flow];
      events().at(delivery->time, std::move(waiting.front()));
      waiting.pop();
    }
    if (racks_.next_time() > time) {
      break;
    }
    racks_.advance();
  }
  racks_.skip_past(time);
  outer_.advance_to(time);
  Timeline::advance_to(time);
}

void Cluster::send(network::FlowIndex flow, Bytes bytes, EventQueue::Action on_delivered) {
  on_delivered_.resize(std::max<std::size_t>(on_delivered_.size(), flow + 1));
  on_delivered_[flow].push() = std::move(on_delivered);
  network_.send(flow, bytes);
}

void Cluster::light(unsigned from, unsigned to, Picoseconds until) {
  for (const auto& watcher : watchers_) {
    watcher();
  }
  lit_until_.at(from, to) = std::max(lit_until_.at(from, to), until);
  network_.light(from, to, until);
}

}  // namespace weft::cluster
