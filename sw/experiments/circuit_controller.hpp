// Steers the OCS scheduler: it has the planner's orders solved or replayed, and played in time.
#pragma once

#include <cstdint>
#include <optional>

#include "sw/experiments/circuit_planner.hpp"
#include "sw/experiments/circuit_tables.hpp"

namespace weft::experiments {

class CircuitController {
 public:
  /// The block is just out of reset. It is at rest when this, `prepare` or `finish` returns.
  CircuitController(ocs::Port& block, cluster::Cluster& cluster, std::uint32_t racks,
                    const CircuitClock& clock, unsigned switches, Picoseconds round_trip);

  /// Lights what a job in a steady state has lit as an iteration's last burst ends.
  void prepare(const cluster::RackTraffic& last_burst);
  /// It does nothing before `first`, and its times count from `origin`.
  void start(Picoseconds first, Picoseconds origin);
  /// Runs the cluster on a little. Throws `CheckFailed` if a schedule is wrong, or if the block
  /// plays something else.
  void advance();
  /// Throws `CheckFailed` if the block has counted something else.
  CircuitTotals finish();

 private:
  /// The order that is playing.
  struct Playing {
    CircuitOrder order;
    bool is_lit = false;  ///< Its first slots have been.
    bool is_paused = false;
    /// Of the intervals that end next: since when they are overdue, and what they lacked.
    std::optional<Cycle> overdue;
    ocs::Units lacked;
    Cycle stretched_until;
  };

  /// Of the lit pairs, while others wait in the dark.
  struct Turn {
    Picoseconds drain;
    Picoseconds since;
    Picoseconds until;
  };

  void act();
  [[nodiscard]] cluster::RackTraffic waiting() const;
  [[nodiscard]] cluster::RackTraffic unsent() const;
  void wake_at(Picoseconds time) { timer_ = std::min(timer_, clock_.cycle_at(time)); }
  void watch_for_resends();
  bool queue(const CircuitOrder& order);

  void decide();
  [[nodiscard]] bool is_overdue(const cluster::RackTraffic& waiting, const CircuitCounts& lit);
  [[nodiscard]] bool makes_do(const CircuitOrder& order, const cluster::RackTraffic& waiting,
                              const CircuitCounts& lit) const;
  [[nodiscard]] bool is_worth_it(const CircuitOrder& order) const;
  [[nodiscard]] bool must_wait(const CircuitOrder& order, const cluster::RackTraffic& waiting,
                               const CircuitCounts& lit);
  void begin(CircuitOrder order);

  void play();
  [[nodiscard]] bool is_outdated(const cluster::RackTraffic& waiting) const;
  [[nodiscard]] bool stretches(const cluster::RackTraffic& waiting);
  void on_first_light();
  void look_past_the_end(const cluster::RackTraffic& waiting);

  cluster::Cluster& cluster_;
  Kernel& kernel_;
  std::uint32_t racks_;
  CircuitClock clock_;
  Picoseconds round_trip_;
  OcsHost host_;
  CircuitPlayer player_;
  CircuitPlanner planner_;
  CircuitTables tables_;

  std::uint64_t news_ = 0;
  Cycle timer_ = kNever;
  CircuitOrder last_order_;  ///< That it has asked the block for.
  std::optional<Playing> playing_;

  /// Since when the next order has waited only for the block, and for how long the last ones did.
  std::optional<Picoseconds> wanted_since_;
  Picoseconds delay_;
  std::optional<Picoseconds> dark_since_;  ///< Of orders that have been given up, and the last.
  std::optional<Turn> turn_;
  Picoseconds stays_until_;  ///< What waits on the last order's circuits keeps them so long.
  struct {
    Picoseconds time;
    Picoseconds since;
  } drain_;  ///< Of what the next order waits for.
};

}  // namespace weft::experiments
