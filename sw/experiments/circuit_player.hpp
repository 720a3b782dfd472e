// Gives the OCS scheduler its ticks, checks what it grants, and lights that between the racks.
#pragma once

#include <vector>

#include "model/cluster/cluster.hpp"
#include "sw/experiments/circuit_clock.hpp"
#include "sw/experiments/circuit_totals.hpp"

namespace weft::experiments {

/// For each switch, the output of each input whose circuit is lit.
using Lights = std::vector<ocs::Permutation>;

/// The block is set up to hold its circuits. Each call that moves a switch throws `CheckFailed` if
/// the block's outputs then show something else than the schedule says.
class CircuitPlayer {
 public:
  CircuitPlayer(OcsHost& host, cluster::Cluster& cluster, const CircuitClock& clock, unsigned racks,
                unsigned switches);

  /// The schedule that is waiting in the block, whose switches are idle.
  void start(ocs::UnitSchedule schedule);
  /// When the last tick of the next interval to end begins. A later call lengthens all intervals.
  [[nodiscard]] Cycle due() const { return shown_ + clock_.tick * (least_left().value() - 1); }
  /// Takes a tick, in which packets leave the circuits that go dark.
  void end_interval() { give(least_left(), host_.now() + clock_.tick); }
  /// The time since the last interval began or ended does not count.
  void restart_clock() { shown_ = host_.now(); }
  /// Of a schedule in which each switch is in its last lit interval, so that nothing changes.
  void end_at_once();
  void abort();

  [[nodiscard]] bool playing() const { return least_left() > ocs::Units(); }
  /// Whether a switch has yet to light its first slot.
  [[nodiscard]] bool in_first_dark() const;
  /// About when the schedule will end.
  [[nodiscard]] Cycle end() const;
  /// Now, or once the schedule has ended.
  [[nodiscard]] Lights lights() const;
  [[nodiscard]] Lights last_lights() const;
  /// What the rest of the schedule leaves of this.
  [[nodiscard]] cluster::RackTraffic unplanned(const cluster::RackTraffic& traffic) const;
  /// The most ticks that a pair lacks for its `waiting`, of those that lose a circuit next.
  [[nodiscard]] ocs::Units shortfall(const cluster::RackTraffic& waiting) const;

  /// The times count from `origin`.
  void count_from(Picoseconds origin) { counted_ = origin; }
  /// Those times, and the plays and reconfigurations that it has seen.
  [[nodiscard]] CircuitTotals finish();

 private:
  struct Switch {
    ocs::Permutation lit;
    std::size_t slot = 0;
    bool is_dark = false;
    ocs::Units left;  ///< Of its interval, or 0 if it is idle.
    Picoseconds since;
  };

  [[nodiscard]] ocs::Units least_left() const;
  /// Moves it to the start of its `slot`.
  void enter_slot(unsigned index, Switch& own) const;
  [[nodiscard]] Switch after(unsigned index, ocs::Units ticks) const;
  void give(ocs::Units ticks, Cycle shown);
  /// Has the block's outputs show `next` in that cycle, by so many ticks.
  void move_to(std::vector<Switch> next, ocs::Units ticks, Cycle shown);
  void check(unsigned index, const Switch& own) const;
  void note(unsigned index, const Switch& own) const;
  void count();

  OcsHost& host_;
  cluster::Cluster& cluster_;
  CircuitClock clock_;
  unsigned racks_;
  ocs::UnitSchedule schedule_;
  std::vector<Switch> switches_;
  Cycle shown_;
  CircuitTotals totals_;
  Picoseconds counted_ = kEndOfTime;
};

}  // namespace weft::experiments
