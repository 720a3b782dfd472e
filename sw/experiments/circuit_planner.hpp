// Chooses which matrix the OCS scheduler gets next, if any.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sw/experiments/circuit_player.hpp"

namespace weft::experiments {

/// By how much `time` exceeds `other`, if it does.
inline Picoseconds beyond(Picoseconds time, Picoseconds other) {
  return time - std::min(time, other);
}

/// The most pairs that one rack sends to or receives from.
unsigned degree_of(const cluster::RackTraffic& traffic);

/// How many circuits join each pair of racks.
class CircuitCounts {
 public:
  explicit CircuitCounts(const Lights& lights);
  /// About those that a standing schedule has for these weights. They fit the switches.
  CircuitCounts(const cluster::RackTraffic& weights, unsigned racks, unsigned switches);

  [[nodiscard]] unsigned at(cluster::RackPair racks) const {
    return counts_.at(racks.first, racks.second);
  }
  [[nodiscard]] bool joins_all(const cluster::RackTraffic& traffic) const;
  /// The packets' times that the slowest pair takes, of those that they join.
  [[nodiscard]] std::uint64_t slowest(const cluster::RackTraffic& traffic) const;

 private:
  ocs::Matrix<std::uint8_t> counts_;
};

struct CircuitOrder {
  cluster::RackTraffic matrix;  ///< In ticks.
  unsigned switches = 0;        ///< The others keep their circuits.
  /// Its schedule has one slot for each switch, and the entries are only weights.
  bool stands = false;

  cluster::RackTraffic need;  ///< What it is for.
  Picoseconds expected;       ///< What that will take, if the order stands.
  bool is_early = false;      ///< That has not begun.
  /// This goes first, and the order waits until it takes no circuit from it.
  cluster::RackTraffic before;
  /// The lit circuits serve the need too, so the order is worth nothing unless it is quicker.
  Picoseconds to_beat = kEndOfTime;
};

/// It knows what waits, and the jobs' itineraries. docs/reference/cluster.md gives its rules.
class CircuitPlanner {
 public:
  /// How things stand once the switches are idle.
  struct Outlook {
    Picoseconds time;
    Lights lights;
    cluster::RackTraffic waiting;
    cluster::RackTraffic unsent;  ///< Of the bursts that have begun.
    bool is_overdue = false;      ///< A pair has had no circuit for too long.
  };
  using IsKept = std::function<bool(const CircuitOrder&)>;

  CircuitPlanner(const cluster::Cluster& cluster, const CircuitClock& clock, unsigned racks,
                 unsigned switches, ocs::Units widest, IsKept is_kept);

  [[nodiscard]] std::optional<CircuitOrder> plan(Outlook outlook);
  /// After a plan with no order: when one may be due, though nothing new has happened.
  [[nodiscard]] Picoseconds look_again() const { return look_again_; }
  /// The largest entry of a matrix that stands. With a δ of as much, no switch gets two slots.
  [[nodiscard]] ocs::Units heaviest_weight() const { return heaviest_weight_; }

 private:
  struct Need {
    cluster::RackTraffic packets;
    unsigned senders = 0;  ///< In one rack.
  };
  struct Coming {
    const Need* need;
    Picoseconds from;
    Picoseconds to;
  };
  /// A need, and what follows it.
  struct Prospect {
    Need need;
    cluster::RackTraffic phase;  ///< With the next bursts that have no other pairs.
    std::size_t next = 0;        ///< In `coming_`, the first after those.
    Picoseconds gap;             ///< For so long before it, the switches are not needed.
    Picoseconds dark_after;      ///< What the next change of circuits would cost.
  };
  struct Estimate {
    Picoseconds time;  ///< From the first light on.
    bool stands = false;
  };
  struct Summary {
    Need need;
    Picoseconds least;
  };

  void choose_base();
  [[nodiscard]] std::optional<CircuitOrder> restore_base(const Lights& lights) const;
  [[nodiscard]] cluster::RackTraffic without_base(cluster::RackTraffic traffic) const;
  const Summary& summary_of(const cluster::Itinerary::Burst& burst, unsigned senders);
  void look_ahead(Picoseconds now, Picoseconds end);
  [[nodiscard]] Prospect prospect_of(const Need& need, std::size_t next, Picoseconds end) const;

  /// How many times it counts a dark interval that nothing hides.
  [[nodiscard]] std::uint64_t caution() const;
  [[nodiscard]] Picoseconds time_on(const CircuitCounts& circuits,
                                    const cluster::RackTraffic& traffic, unsigned senders) const;
  [[nodiscard]] Estimate best_for(const cluster::RackTraffic& traffic, unsigned senders) const;
  [[nodiscard]] std::optional<CircuitOrder> improve(const Prospect& prospect,
                                                    const CircuitCounts& lit,
                                                    const cluster::RackTraffic& before,
                                                    bool is_overdue) const;
  [[nodiscard]] CircuitOrder order_for(const Prospect& prospect,
                                       const cluster::RackTraffic& before) const;
  [[nodiscard]] cluster::RackTraffic widen(const Prospect& prospect,
                                           const cluster::RackTraffic& before) const;
  [[nodiscard]] cluster::RackTraffic weights_of(cluster::RackTraffic traffic) const;
  [[nodiscard]] cluster::RackTraffic whole_iterations() const;

  const cluster::Cluster& cluster_;
  CircuitClock clock_;
  unsigned racks_;
  unsigned all_switches_;
  ocs::Units widest_;
  ocs::Units heaviest_weight_;
  IsKept is_kept_;

  /// The pairs that keep `base_circuits_` each on the upper switches, which leaves `switches_`.
  cluster::RackTraffic base_;
  unsigned base_circuits_ = 0;
  unsigned switches_;
  std::size_t jobs_changed_ = 0;  ///< When those were chosen.
  std::unordered_map<const cluster::Itinerary::Burst*, Summary> summaries_;
  std::vector<Coming> coming_;
  Picoseconds look_again_;
  unsigned most_pairs_ = 0;  ///< In a line of a learnt job's iteration.
};

}  // namespace weft::experiments
