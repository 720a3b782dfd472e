// Lights the circuits between racks as an OCS scheduler plays them.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "sw/experiments/ocs_host.hpp"

namespace weft::experiments {

/// How the block's units stand to time and packets. A tick is the fewest whole cycles that hold a
/// full packet, and no fewer than it takes to see what a tick did.
struct CircuitClock {
  CircuitClock() = default;
  CircuitClock(Picoseconds clock_period, Picoseconds packet_time, Picoseconds dark_time);

  Picoseconds period;
  Cycles tick;
  std::uint64_t packets_in_tick = 1;
  ocs::Units delta;  ///< Rounded up.

  [[nodiscard]] Picoseconds time_of(ocs::Units ticks) const {
    return period * (tick.value() * ticks.value());
  }
};

struct CircuitTotals {
  driver::OcsCounters counters;
  Cycles solving_cycles;
  Picoseconds solving;
  Picoseconds playing;
  /// Summed over the switches.
  Picoseconds dark;
  Picoseconds lit;
};

/// Whenever a packet is on its way to a circuit, it gives the block all that the NICs still have
/// for other racks, and plays the answer to its end. What has not crossed by then is in the next
/// matrix.
class CircuitController {
 public:
  /// The block is just out of reset. It is at rest when this or any other call returns.
  CircuitController(ocs::Port& block, cluster::Cluster& cluster, std::uint32_t racks,
                    const CircuitClock& clock, unsigned switches);

  /// Runs the cluster through one schedule if it needs one, and else to its next instant. Throws
  /// `CheckFailed` if a schedule is wrong, or if the block plays something else.
  void advance();
  /// Throws `CheckFailed` if the block has counted something else.
  CircuitTotals finish();

 private:
  /// Dark if it has no slot.
  struct Spell {
    ocs::Units ticks;
    const ocs::UnitSlot* slot = nullptr;
  };
  struct Switch {
    std::vector<Spell> spells;
    std::size_t next = 0;
    ocs::Units left;  ///< Of the spell before that.
  };

  void wait_until(Picoseconds time);
  [[nodiscard]] ocs::UnitProblem demand() const;
  void play(const ocs::UnitSchedule& schedule);
  void follow(unsigned index, Switch& own);

  cluster::Cluster& cluster_;
  Kernel& kernel_;
  std::uint32_t racks_;
  CircuitClock clock_;
  unsigned switches_;
  OcsHost host_;
  CircuitTotals totals_;
  std::uint32_t schedules_ = 0;
  std::uint32_t lit_spells_ = 0;
};

}  // namespace weft::experiments
