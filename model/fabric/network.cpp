#include "model/fabric/network.hpp"

#include <algorithm>

namespace weft::fabric {

Network::Network(EventQueue& events, const PodSettings& settings, unsigned gpus, unsigned stations,
                 Delivery delivery)
    : events_(events),
      delivery_(std::move(delivery)),
      stations_(stations),
      credits_(settings.credits),
      store_bytes_(settings.store_size.value()),
      burst_bytes_(settings.burst_size.value()),
      stores_in_burst_(static_cast<unsigned>(settings.burst_size / settings.store_size)),
      link_pace_(settings.link_rate),
      way_out_(settings.local_fabric_latency + settings.link_latency * 2 + settings.switch_latency),
      into_memory_(settings.local_fabric_latency + settings.memory_latency),
      way_back_(way_out_ + settings.local_fabric_latency),
      gpus_(gpus),
      ports_(std::size_t{gpus} * stations),
      bursts_(ports_.size() * credits_) {}

void Network::send(Transfer transfer) {
  const unsigned source = transfer.source;
  const auto distance =
      static_cast<unsigned>((transfer.destination + gpus_.size() - source) % gpus_.size());
  Gpu& gpu = gpus_[source];
  gpu.hints.clear();
  gpu.rotation.emplace(std::pair(distance, transfers_sent_++),
                       transfers_.add({.transfer = std::move(transfer)}));
  deal_at(source, events_.now());
}

void Network::pretranslate(unsigned source, unsigned destination, NetworkAddress address) {
  gpus_[source].hints.push_back({static_cast<std::uint16_t>(destination), address});
  deal_at(source, events_.now());
}

/// When the station has work, a free link and a credit, as far as that is known.
Picoseconds Network::next_send(const Gpu& dealer, const Station& sender) const {
  if (dealer.rotation.empty() && sender.hints_sent >= dealer.hints.size()) {
    return kEndOfTime;
  }
  if (sender.credits_ever_used < credits_) {
    return sender.uplink_free;
  }
  return sender.credits.empty() ? kEndOfTime
                                : std::max(sender.uplink_free, sender.credits.top().returns);
}

void Network::deal_at(unsigned gpu, Picoseconds time) {
  if (time < gpus_[gpu].deal_at) {
    gpus_[gpu].deal_at = time;
    events_.at(time, [this, gpu] {
      if (gpus_[gpu].deal_at == events_.now()) {
        deal(gpu);
      }
    });
  }
}

/// Goes once round the stations, and gives work to each that is free and has a credit.
void Network::deal(unsigned gpu) {
  Gpu& dealer = gpus_[gpu];
  dealer.deal_at = kEndOfTime;
  Picoseconds again = kEndOfTime;
  unsigned index = dealer.next_station;
  for (unsigned n = 0; n < stations_; ++n, index = (index + 1) % stations_) {
    const Station& sender = station(gpu, index);
    if (next_send(dealer, sender) <= events_.now()) {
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

void Network::deal_stores(unsigned gpu, unsigned index) {
  Gpu& dealer = gpus_[gpu];
  const auto turn = dealer.next_transfer == dealer.rotation.end() ? dealer.rotation.begin()
                                                                  : dealer.next_transfer;
  Sending& sending = transfers_[turn->second];
  Transfer& transfer = sending.transfer;

  Burst& burst = take_credit(gpu, index);
  burst.transfer = turn->second;
  burst.destination = transfer.destination;
  burst.translate_only = false;
  burst.address = transfer.address + sending.dealt;
  burst.end = std::min(transfer.address + transfer.size,
                       NetworkAddress((burst.address.value() | (burst_bytes_ - 1)) + 1));
  burst.payload = transfer.payload.empty() ? nullptr : &transfer.payload[sending.dealt.value()];

  sending.dealt += burst.size();
  dealer.next_station = (index + 1) % stations_;
  dealer.next_transfer = std::next(turn);
  if (sending.dealt == transfer.size) {
    dealer.rotation.erase(turn);
    events_.at(events_.now(), std::move(transfer.on_sent));
  }
  launch(burst);
}

/// A translate-only request takes the links for as long as a full store does.
void Network::deal_hint(unsigned gpu, unsigned index) {
  const Hint hint = gpus_[gpu].hints[station(gpu, index).hints_sent++];
  Burst& burst = take_credit(gpu, index);
  burst.destination = hint.destination;
  burst.translate_only = true;
  burst.address = NetworkAddress(hint.address.value() / store_bytes_ * store_bytes_);
  burst.end = burst.address + Bytes(store_bytes_);
  burst.payload = nullptr;
  launch(burst);
}

/// Prefers a credit that has been used before, so that memory follows what is in flight.
Burst& Network::take_credit(unsigned gpu, unsigned index) {
  Station& sender = station(gpu, index);
  const std::size_t first = (index * gpus_.size() + gpu) * credits_;
  if (!sender.credits.empty() && sender.credits.top().returns <= events_.now()) {
    const unsigned number = sender.credits.top().number;
    sender.credits.pop();
    return *bursts_[first + number];
  }
  const unsigned number = sender.credits_ever_used++;
  bursts_[first + number] = std::make_unique<Burst>(
      Burst{.source = static_cast<std::uint16_t>(gpu),
            .first_tag = static_cast<std::uint16_t>(number * stores_in_burst_),
            .station = static_cast<std::uint8_t>(index)});
  return *bursts_[first + number];
}

void Network::launch(Burst& burst) {
  ++unacknowledged_;
  burst.stores = static_cast<std::uint8_t>((burst.end.value() - 1) / store_bytes_ -
                                           burst.address.value() / store_bytes_ + 1);
  burst.leaves = events_.now();

  const Picoseconds duration = link_pace_(burst.size());
  station(burst.source, burst.station).uplink_free = burst.leaves + duration;
  Picoseconds& downlink_free = station(burst.destination, burst.station).downlink_free;
  burst.arrives = std::max(burst.leaves + way_out_, downlink_free);
  downlink_free = burst.arrives + duration;

  if (delivery_) {
    delivery_(burst);
  } else {
    acknowledge(burst, burst.arrives + duration);
  }
}

void Network::acknowledge(Burst& burst, Picoseconds drained) {
  --unacknowledged_;
  const Picoseconds back = drained + (burst.translate_only ? way_out_ : acknowledgement_delay());
  Station& sender = station(burst.source, burst.station);
  sender.credits.push({back, burst.first_tag / stores_in_burst_});
  deal_at(burst.source, std::max(events_.now(), next_send(gpus_[burst.source], sender)));
  if (burst.translate_only) {
    return;
  }
  totals_.stores += burst.stores;
  totals_.bytes += burst.size();
  totals_.last_acknowledged = std::max(totals_.last_acknowledged, back);

  Sending& sending = transfers_[burst.transfer];
  sending.acknowledged += burst.size();
  sending.lands = std::max(sending.lands, drained + into_memory_);
  if (sending.acknowledged == sending.transfer.size) {
    Sending done = transfers_.take(burst.transfer);
    events_.at(done.lands, std::move(done.transfer.on_landed));
  }
}

}  // namespace weft::fabric
