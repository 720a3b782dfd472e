#include "model/fabric/network.hpp"

#include <bit>
#include <utility>

namespace weft::fabric {

Network::Network(EventQueue& events, const PodSettings& settings, unsigned gpus, unsigned stations,
                 Translator translator)
    : events_(events),
      translator_(std::move(translator)),
      stations_(stations),
      credits_(settings.credits),
      store_bytes_(settings.store_size.value()),
      burst_bytes_(settings.burst_size.value()),
      tag_bits_(std::countr_zero(settings.burst_size / settings.store_size)),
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

const Burst& Network::oldest_unanswered(unsigned destination) const {
  return **std::ranges::min_element(bursts_, {}, [&](const std::unique_ptr<Burst>& burst) {
    const bool waits = burst && burst->destination == destination && burst->unanswered != 0;
    return waits ? burst->arrives : kEndOfTime;
  });
}

bool Network::has_credit(const Station& sender) const {
  return sender.spare != nullptr || sender.bursts_made < credits_;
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
  const auto has_work = [&](const Station& sender) {
    return has_credit(sender) &&
           (!dealer.rotation.empty() || sender.hints_sent < dealer.hints.size());
  };

  Picoseconds again = kEndOfTime;
  unsigned index = dealer.next_station;
  for (unsigned n = 0; n < stations_; ++n, index = (index + 1) % stations_) {
    const Station& sender = station(gpu, index);
    if (sender.uplink_free <= events_.now() && has_work(sender)) {
      if (dealer.rotation.empty()) {
        deal_hint(gpu, index);
      } else {
        deal_stores(gpu, index);
      }
    }
    if (has_work(sender)) {
      again = std::min(again, sender.uplink_free);
    }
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
  burst.size = std::min(transfer.size - sending.dealt,
                        Bytes(burst_bytes_ - burst.address.value() % burst_bytes_));
  burst.payload = transfer.payload.empty() ? nullptr : &transfer.payload[sending.dealt.value()];

  sending.dealt += burst.size;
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
  burst.size = Bytes(store_bytes_);
  burst.payload = nullptr;
  launch(burst);
}

Burst& Network::take_credit(unsigned gpu, unsigned index) {
  Station& sender = station(gpu, index);
  if (sender.spare != nullptr) {
    return *std::exchange(sender.spare, sender.spare->next);
  }
  const unsigned credit = sender.bursts_made++;
  auto& burst = bursts_[(gpu * stations_ + index) * std::size_t{credits_} + credit];
  burst =
      std::make_unique<Burst>(Burst{.source = static_cast<std::uint16_t>(gpu),
                                    .first_tag = static_cast<std::uint16_t>(credit << tag_bits_),
                                    .station = static_cast<std::uint8_t>(index)});
  return *burst;
}

void Network::launch(Burst& burst) {
  const std::uint64_t first = burst.address.value();
  burst.stores = static_cast<std::uint8_t>((first + burst.size.value() - 1) / store_bytes_ -
                                           first / store_bytes_ + 1);
  ++bursts_in_flight_;
  burst.next = nullptr;
  burst.leaves = events_.now();

  const Picoseconds duration = wire_time(burst.size);
  station(burst.source, burst.station).uplink_free = burst.leaves + duration;
  Picoseconds& downlink_free = station(burst.destination, burst.station).downlink_free;
  burst.arrives = std::max(burst.leaves + way_out_, downlink_free);
  downlink_free = burst.arrives + duration;

  if (translator_) {
    translator_(burst);
    return;
  }
  Bytes begin;
  for (unsigned i = 1; i <= burst.stores && !burst.translate_only; ++i) {
    const Bytes end = store_offset(burst, i);
    translated(burst, begin, end, burst.arrives + wire_time(begin));
    begin = end;
  }
  acknowledge(burst);
}

void Network::acknowledge(Burst& burst) {
  const Picoseconds back = burst.translate_only ? std::max(burst.arrives, events_.now()) + way_out_
                                                : burst.lands + way_back_;
  events_.at(back, [this, &burst] { return_credit(burst); });
  if (burst.translate_only) {
    return;
  }
  statistics_.stores += burst.stores;
  statistics_.bytes += burst.size;
  statistics_.last_acknowledged = std::max(statistics_.last_acknowledged, back);

  Sending& sending = transfers_[burst.transfer];
  sending.acknowledged += burst.size;
  sending.lands = std::max(sending.lands, burst.lands);
  if (sending.acknowledged == sending.transfer.size) {
    Sending done = transfers_.take(burst.transfer);
    events_.at(done.lands, std::move(done.transfer.on_landed));
  }
}

void Network::return_credit(Burst& burst) {
  Station& sender = station(burst.source, burst.station);
  if (!has_credit(sender)) {
    deal_at(burst.source, std::max(events_.now(), sender.uplink_free));
  }
  --bursts_in_flight_;
  burst.next = std::exchange(sender.spare, &burst);
}

}  // namespace weft::fabric
