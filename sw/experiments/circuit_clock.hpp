// How the OCS scheduler's units stand to time and packets.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/core/amounts.hpp"
#include "sw/experiments/ocs_host.hpp"

namespace weft::experiments {

/// A tick is the fewest whole cycles that hold a full packet, and no fewer than it takes to see
/// what a tick did.
struct CircuitClock {
  CircuitClock() = default;
  CircuitClock(Picoseconds clock_period, Picoseconds packet_time, Picoseconds dark_time)
      : period(clock_period),
        packet(packet_time),
        tick(std::max(divide_up(packet.value(), period.value()), OcsHost::kTicksShown.value())),
        packets_in_tick(time_of(ocs::Units(1)) / packet),
        delta(divide_up(dark_time.value(), time_of(ocs::Units(1)).value())) {}

  Picoseconds period;
  Picoseconds packet;
  Cycles tick;
  std::uint64_t packets_in_tick = 1;
  ocs::Units delta;  ///< Rounded up.

  [[nodiscard]] Picoseconds time_of(ocs::Units ticks) const {
    return period * (tick.value() * ticks.value());
  }
  [[nodiscard]] Picoseconds dark() const { return time_of(delta); }
  [[nodiscard]] ocs::Units ticks_for(std::uint64_t packets) const {
    return ocs::Units(divide_up(packets, packets_in_tick));
  }
  /// The first edge that is no earlier.
  [[nodiscard]] Cycle cycle_at(Picoseconds time) const {
    return Cycle(divide_up(time.value(), period.value()));
  }
  /// About how long the block takes for a matrix whose fullest line has `degree` entries.
  [[nodiscard]] Picoseconds solving(std::uint64_t racks, std::uint64_t degree) const {
    return period * (degree * (12 * racks + 100));
  }
};

}  // namespace weft::experiments
