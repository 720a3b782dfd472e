// What lies between the sending GPUs and the receiving stations: a Clos network or a torus.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "model/core/event_queue.hpp"
#include "model/core/pool.hpp"
#include "model/mmu/port.hpp"
#include "model/transport/store/burst.hpp"
#include "model/transport/store/settings.hpp"
#include "model/transport/transport.hpp"

namespace weft::store {

/// It moves bursts. Nothing here is done store by store.
class Network : public Transport {
 public:
  /// Is given each burst no later than it arrives, and must `acknowledge` it. Those for one station
  /// come in the order of their arrival. With no delivery, a burst drains as it arrives:
  /// translation is free, and no payload lands.
  using Delivery = std::function<void(Burst&)>;

  /// Of the bursts that have been acknowledged, without translate-only requests.
  struct Totals {
    std::uint64_t stores = 0;
    Bytes bytes;
    Picoseconds last_acknowledged;
  };

  /// A receiving station.
  struct Intake {
    /// At which its stores arrive and drain.
    BitsPerSecond rate;
    /// A burst is at its source times the stride, plus its tag over the stores in a full burst.
    /// A place is null until it is first used, and may hold a burst for another GPU.
    std::span<const std::unique_ptr<Burst>> bursts;
    unsigned source_stride = 0;
  };

  /// Queues a translate-only request for each of the route's stations. Those that still wait when
  /// the source first sends a transfer are dropped.
  virtual void pretranslate(Route route, NetworkAddress address) = 0;

  /// The last of the burst leaves the receiving station at `drained`, which is not in the past.
  virtual void acknowledge(Burst& burst, Picoseconds drained) = 0;

  /// Those at which the route's stores may arrive.
  [[nodiscard]] virtual mmu::StationMask stations(Route route) const = 0;
  [[nodiscard]] virtual Intake intake(unsigned gpu, unsigned station) const = 0;

  /// Nothing is to come: no event, and no delivered burst that has yet to be acknowledged.
  [[nodiscard]] bool quiet() const { return unacknowledged_ == 0 && events_.next() == kEndOfTime; }

  /// Call it when it is quiet. Throws `CheckFailed`, saying who waits for what, if bursts are
  /// stuck.
  virtual void check_empty() const = 0;

  [[nodiscard]] const Totals& totals() const { return totals_; }

 protected:
  struct Sending {
    Transfer transfer;
    Bytes dealt;
    Bytes acknowledged;
    Picoseconds lands;
  };

  Network(EventQueue& events, const RackSettings& settings, Delivery delivery)
      : events_(events),
        delivery_(std::move(delivery)),
        store_bytes_(settings.store_size.value()),
        burst_bytes_(settings.burst_size.value()) {}

  [[nodiscard]] EventQueue& events() const { return events_; }
  [[nodiscard]] Pool<Sending>& transfers() { return transfers_; }

  /// Makes `burst` the next of this transfer. Returns whether it is the last.
  bool cut(std::uint32_t transfer, Burst& burst) {
    Sending& sending = transfers_[transfer];
    const Transfer& whole = sending.transfer;
    burst.transfer = transfer;
    burst.destination = static_cast<std::uint16_t>(whole.route.destination);
    burst.translate_only = false;
    burst.address = whole.address + sending.dealt;
    burst.end = std::min(whole.address + whole.size,
                         NetworkAddress((burst.address.value() | (burst_bytes_ - 1)) + 1));
    burst.payload = whole.payload.empty() ? nullptr : &whole.payload[sending.dealt.value()];
    sending.dealt += burst.size();
    return sending.dealt == whole.size;
  }

  /// A translate-only request takes the links for as long as a full store does.
  void make_hint(std::uint32_t destination, NetworkAddress address, Burst& burst) const {
    burst.destination = static_cast<std::uint16_t>(destination);
    burst.translate_only = true;
    burst.address = NetworkAddress(address.value() / store_bytes_ * store_bytes_);
    burst.end = burst.address + Bytes(store_bytes_);
    burst.payload = nullptr;
  }

  /// It takes `duration` to arrive.
  void deliver(Burst& burst, Picoseconds duration) {
    ++unacknowledged_;
    burst.stores = static_cast<std::uint8_t>((burst.end.value() - 1) / store_bytes_ -
                                             burst.address.value() / store_bytes_ + 1);
    if (delivery_) {
      delivery_(burst);
    } else {
      acknowledge(burst, burst.arrives + duration);
    }
  }

  /// Counts an acknowledged burst, whose receiver may use it `landing` after it has drained.
  void retire(const Burst& burst, Picoseconds drained, Picoseconds landing) {
    --unacknowledged_;
    if (burst.translate_only) {
      return;
    }
    totals_.stores += burst.stores;
    totals_.bytes += burst.size();
    totals_.last_acknowledged =
        std::max(totals_.last_acknowledged, drained + burst.acknowledgement_delay);

    Sending& sending = transfers_[burst.transfer];
    sending.acknowledged += burst.size();
    sending.lands = std::max(sending.lands, drained + landing);
    if (sending.acknowledged == sending.transfer.size) {
      Sending done = transfers_.take(burst.transfer);
      events_.at(done.lands, std::move(done.transfer.on_landed));
    }
  }

 private:
  EventQueue& events_;
  Delivery delivery_;
  std::uint64_t store_bytes_;
  std::uint64_t burst_bytes_;
  Pool<Sending> transfers_;
  std::uint64_t unacknowledged_ = 0;
  Totals totals_;
};

using MakeNetwork = std::function<std::unique_ptr<Network>(Network::Delivery)>;

}  // namespace weft::store
