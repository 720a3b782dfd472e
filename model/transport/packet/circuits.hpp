// The circuits that carry the links between racks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/core/event_queue.hpp"

namespace weft::packet {

/// Those of one link. Each carries one packet at a time, and only one that ends before its light.
class Circuits {
 public:
  void light(Picoseconds now, Picoseconds until) {
    std::erase_if(lit_, [&](const Circuit& circuit) { return circuit.until <= now; });
    lit_.push_back({now, until});
  }

  /// Of one that has no end yet.
  void darken(Picoseconds time) {
    std::ranges::find(lit_, kEndOfTime, &Circuit::until)->until = time;
  }

  /// Returns when a packet that takes `sending` can start, or `kEndOfTime`. If that is `now`, it
  /// has started, on the circuit that goes dark first.
  Picoseconds claim(Picoseconds now, Picoseconds sending) {
    Circuit* best = nullptr;
    Picoseconds soonest = kEndOfTime;
    for (Circuit& circuit : lit_) {
      const Picoseconds start = std::max(now, circuit.free_at);
      if (start + sending <= circuit.until && (best == nullptr || start < soonest ||
                                               (start == soonest && circuit.until < best->until))) {
        best = &circuit;
        soonest = start;
      }
    }
    if (best != nullptr && soonest == now) {
      best->free_at = now + sending;
    }
    return soonest;
  }

  /// The packets that have left their hosts for this link, and have neither crossed nor dropped.
  std::uint64_t coming = 0;
  /// Of the last departure that was put in the calendar.
  Picoseconds planned = kEndOfTime;

 private:
  struct Circuit {
    Picoseconds free_at;
    Picoseconds until;
  };

  std::vector<Circuit> lit_;
};

}  // namespace weft::packet
