#include "model/transport/store/clos.hpp"

#include <algorithm>

namespace weft::store {

Clos::Clos(EventQueue& events, const RackSettings& settings, unsigned gpus, unsigned stations,
           Delivery delivery)
    : Network(events, settings, std::move(delivery)),
      stations_(stations),
      credits_(settings.credits),
      stores_in_burst_(static_cast<unsigned>(settings.burst_size / settings.store_size)),
      link_rate_(settings.link_rate),
      link_pace_(settings.link_rate),
      way_out_(settings.local_fabric_latency + settings.link_latency * 2 + settings.switch_latency),
      into_memory_(settings.local_fabric_latency + settings.memory_latency),
      way_back_(way_out_ + settings.local_fabric_latency),
      gpus_(gpus),
      ports_(std::size_t{gpus} * stations),
      bursts_(ports_.size() * credits_) {}

void Clos::send(Transfer transfer) {
  const unsigned source = transfer.route.source;
  const auto distance =
      static_cast<unsigned>((transfer.route.destination + gpus_.size() - source) % gpus_.size());
  Gpu& gpu = gpus_[source];
  for (unsigned index = 0; !gpu.hints.empty() && index < stations_; ++index) {
    station(source, index).hints_sent = 0;
  }
  gpu.hints.clear();
  gpu.rotation.emplace(std::pair(distance, transfers_sent_++),
                       transfers().add({.transfer = std::move(transfer)}));
  deal_at(source, events().now());
}

void Clos::pretranslate(Route route, NetworkAddress address) {
  gpus_[route.source].hints.push_back({route.destination, address});
  deal_at(route.source, events().now());
}

mmu::StationMask Clos::stations(Route /*route*/) const {
  return ~mmu::StationMask{0} >> (mmu::kMaxStations - stations_);
}

Network::Intake Clos::intake(unsigned /*gpu*/, unsigned station) const {
  const std::size_t places = gpus_.size() * credits_;
  return {link_rate_, std::span(bursts_).subspan(station * places, places), credits_};
}

/// When the station has work, a free link and a credit, as far as that is known.
Picoseconds Clos::next_send(const Gpu& dealer, const Station& sender) const {
  if (dealer.rotation.empty() && sender.hints_sent >= dealer.hints.size()) {
    return kEndOfTime;
  }
  if (sender.credits_ever_used < credits_) {
    return sender.uplink_free;
  }
  return sender.credits.empty() ? kEndOfTime
                                : std::max(sender.uplink_free, sender.credits.top().returns);
}

void Clos::deal_at(unsigned gpu, Picoseconds time) {
  if (time < gpus_[gpu].deal_at) {
    gpus_[gpu].deal_at = time;
    events().at(time, [this, gpu] {
      if (gpus_[gpu].deal_at == events().now()) {
        deal(gpu);
      }
    });
  }
}

/// Goes once round the stations, and gives work to each that is free and has a credit.
void Clos::deal(unsigned gpu) {
  Gpu& dealer = gpus_[gpu];
  dealer.deal_at = kEndOfTime;
  Picoseconds again = kEndOfTime;
  unsigned index = dealer.next_station;
  for (unsigned n = 0; n < stations_; ++n, index = (index + 1) % stations_) {
    const Station& sender = station(gpu, index);
    if (next_send(dealer, sender) <= events().now()) {
      if (dealer.rotation.empty()) {
        deal_hint(gpu, index);
      } else {
        deal_stores(gpu, index);
      }
    }
    again = std::min(again, next_send(dealer, sender));
  }
  deal_at(gpu, again);
}

void Clos::deal_stores(unsigned gpu, unsigned index) {
  Gpu& dealer = gpus_[gpu];
  const auto turn = dealer.next_transfer == dealer.rotation.end() ? dealer.rotation.begin()
                                                                  : dealer.next_transfer;
  Burst& burst = take_credit(gpu, index);
  const bool last = cut(turn->second, burst);
  dealer.next_station = (index + 1) % stations_;
  dealer.next_transfer = std::next(turn);
  if (last) {
    dealer.rotation.erase(turn);
    events().at(events().now(), std::move(transfers()[burst.transfer].transfer.on_sent));
  }
  launch(burst);
}

void Clos::deal_hint(unsigned gpu, unsigned index) {
  const Hint hint = gpus_[gpu].hints[station(gpu, index).hints_sent++];
  Burst& burst = take_credit(gpu, index);
  make_hint(hint.destination, hint.address, burst);
  launch(burst);
}

/// Prefers a credit that has been used before, so that memory follows what is in flight.
Burst& Clos::take_credit(unsigned gpu, unsigned index) {
  Station& sender = station(gpu, index);
  const std::size_t first = (index * gpus_.size() + gpu) * credits_;
  if (!sender.credits.empty() && sender.credits.top().returns <= events().now()) {
    const unsigned number = sender.credits.top().number;
    sender.credits.pop();
    return *bursts_[first + number];
  }
  const unsigned number = sender.credits_ever_used++;
  bursts_[first + number] = std::make_unique<Burst>(
      Burst{.acknowledgement_delay = into_memory_ + way_back_,
            .source = static_cast<std::uint16_t>(gpu),
            .first_tag = static_cast<std::uint16_t>(number * stores_in_burst_),
            .station = static_cast<std::uint8_t>(index)});
  return *bursts_[first + number];
}

void Clos::launch(Burst& burst) {
  burst.leaves = events().now();

  const Picoseconds duration = link_pace_(burst.size());
  station(burst.source, burst.station).uplink_free = burst.leaves + duration;
  Picoseconds& downlink_free = station(burst.destination, burst.station).downlink_free;
  // What a GPU's own NIC stores does not cross the switch.
  const Picoseconds way_out = burst.source == burst.destination ? Picoseconds(0) : way_out_;
  burst.arrives = std::max(burst.leaves + way_out, downlink_free);
  downlink_free = burst.arrives + duration;
  deliver(burst, duration);
}

void Clos::acknowledge(Burst& burst, Picoseconds drained) {
  const Picoseconds back =
      drained + (burst.translate_only ? way_out_ : burst.acknowledgement_delay);
  Station& sender = station(burst.source, burst.station);
  sender.credits.push({back, burst.first_tag / stores_in_burst_});
  deal_at(burst.source, std::max(events().now(), next_send(gpus_[burst.source], sender)));
  retire(burst, drained, into_memory_);
}

}  // namespace weft::store
