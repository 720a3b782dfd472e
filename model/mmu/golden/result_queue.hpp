// Results on their way from the shared part to the stations.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "model/core/fifo.hpp"
#include "model/mmu/golden/station.hpp"

namespace weft::mmu::golden {

class ResultQueue {
 public:
  static constexpr unsigned kPlaces = 8;

  [[nodiscard]] unsigned size() const { return queue_.size(); }

  void push(Cycle now, const Result& result, StationMask stations) {
    // Results leave in order and nothing holds them up for ever, so the cycle is known now.
    Cycle leaves = std::max(now + Cycles(3), free_from_);
    for_each_station(stations, [&](unsigned s) { leaves = std::max(leaves, open_from_[s]); });
    for_each_station(stations, [&](unsigned s) { open_from_[s] = leaves + Cycles(8); });
    free_from_ = leaves + Cycles(1);
    queue_.push({result, stations, leaves});
  }

  /// The cycle in which the result that was pushed last leaves.
  [[nodiscard]] Cycle last_leaves() const { return free_from_ - Cycles(1); }

  void step(Cycle now, std::span<Station> stations) {
    if (now == next_event()) {
      const Queued& oldest = queue_.front();
      for_each_station(oldest.stations,
                       [&](unsigned s) { stations[s].expect(oldest.result, now + Cycles(2)); });
      queue_.pop();
    }
  }

  [[nodiscard]] Cycle next_event() const { return queue_.empty() ? kNever : queue_.front().leaves; }

 private:
  struct Queued {
    Result result;
    StationMask stations = 0;
    Cycle leaves;
  };

  Fifo<Queued> queue_{kPlaces};
  Cycle free_from_;
  std::array<Cycle, kMaxStations> open_from_{};
};

}  // namespace weft::mmu::golden
