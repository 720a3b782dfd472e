// What a job sends between racks: now, and by its first iteration also next.
#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "model/core/units.hpp"
#include "model/topology/route.hpp"

namespace weft::cluster {

using RackPair = std::pair<std::uint32_t, std::uint32_t>;
/// Packets, and never 0 of them.
using RackTraffic = boost::container::flat_map<RackPair, std::uint64_t>;

/// It learns the job's first iteration as a list of bursts, and follows later ones through that
/// list.
class Itinerary {
 public:
  /// Messages that are under way together, such as a step of a collective.
  struct Burst {
    RackTraffic packets;
    Picoseconds quiet;  ///< For so long before it, the job had nothing under way.
    Picoseconds after;  ///< From the beginning of the one before.
  };

  /// The job has at most `senders` GPUs in a rack.
  explicit Itinerary(unsigned senders) : senders_(senders) {}

  void begin_iteration(Picoseconds now, bool is_last);
  void end_iteration(Picoseconds now);
  /// Of one that has been learnt: from now on it repeats for ever, and last sent at `time`.
  void resume(Picoseconds time);

  /// A message between two GPUs, or one pair's part in a round of a whole group.
  struct Crossing {
    RackPair racks;
    std::optional<Route> gpus;
    std::size_t burst = 0;  ///< As `send` has set it.
  };
  void send(Picoseconds now, Crossing& crossing, std::uint64_t packets);
  void land(Picoseconds now, const Crossing& crossing);

  [[nodiscard]] unsigned senders() const { return senders_; }
  [[nodiscard]] bool is_learnt() const { return is_learnt_; }
  [[nodiscard]] bool is_over() const { return is_over_; }
  /// These are of the first iteration, as far as it has come.
  [[nodiscard]] const std::vector<Burst>& bursts() const { return bursts_; }
  [[nodiscard]] const RackTraffic& all() const { return all_; }
  [[nodiscard]] std::size_t bursts_with(RackPair racks) const {
    return pairs_.at(racks).bursts.size();
  }
  /// From its last landing to its end.
  [[nodiscard]] Picoseconds tail() const { return tail_; }

  /// The messages between each pair of racks.
  [[nodiscard]] const std::map<RackPair, std::uint64_t>& under_way() const { return under_way_; }
  /// Since when there have been some, or none.
  [[nodiscard]] Picoseconds since() const { return since_; }

  /// Adds what is still to be sent of the bursts that have begun.
  void add_unsent(RackTraffic& traffic) const;
  /// Calls `visit` with the next bursts that have not begun, while it returns true.
  template <typename Visit>
  void look_ahead(Visit visit) const {
    if (!is_learnt_ || is_over_) {
      return;
    }
    const std::size_t count = bursts_.size();
    for (std::size_t next = first_open_; next < count + (is_last_ ? 0 : first_open_); ++next) {
      if ((next >= count || !begun_.contains(next)) && !visit(bursts_[next % count])) {
        return;
      }
    }
  }

  /// In each iteration so far, by how much the scheduler's work has delayed its circuits.
  std::vector<Picoseconds> solver_waits;

 private:
  struct Pair {
    std::vector<std::size_t> bursts;  ///< That it is in.
    std::size_t done = 0;             ///< Of those, in this iteration,
    std::uint64_t sent = 0;           ///< and the packets of the next.
  };

  /// The burst that a GPU has last sent in, and the latest that it has received from.
  struct Gpu {
    std::size_t sent = 0;
    std::optional<std::size_t> received;
  };

  std::size_t burst_for(Picoseconds now, const Crossing& crossing);
  void follow(RackPair racks, std::uint64_t packets);

  unsigned senders_;
  bool is_learnt_ = false;
  bool is_last_ = false;
  bool is_over_ = false;
  bool never_ends_ = false;
  std::vector<Burst> bursts_;
  RackTraffic all_;
  std::map<RackPair, Pair> pairs_;
  Picoseconds tail_;
  std::map<RackPair, std::uint64_t> under_way_;
  Picoseconds since_;

  // While it learns.
  Picoseconds began_;  ///< The last burst.
  std::map<std::uint32_t, Gpu> gpus_;
  std::map<std::size_t, std::uint64_t> open_;  ///< The messages under way of each burst.

  /// The first burst of this iteration that has not been sent in full.
  std::size_t first_open_ = 0;
  /// For each from there on that has begun, the pairs that it has left.
  std::map<std::size_t, std::size_t> begun_;
};

}  // namespace weft::cluster
