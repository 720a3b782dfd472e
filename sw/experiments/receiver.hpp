// One GPU's Link MMU, with one other GPU that stores into it at the rate of its links.
#pragma once

#include "sw/experiments/simulation.hpp"

namespace weft::experiments {

class Receiver {
 public:
  /// Its offset in the receiver's buffers, and its size.
  using Landing = std::pair<Bytes, Bytes>;

  /// Gives `body` one whose buffers have this extent, and returns its counters.
  static mmu::Counters run(const CollectiveSettings& settings, Bytes extent,
                           Translation translation, const Platform& platform,
                           const std::function<void(Receiver&)>& body);

  /// Sends them together, and returns how long the last took to land. The links are then idle.
  Picoseconds store(std::span<const Landing> landings);
  /// As the settings say, for the first pages of each. It returns when their lead is over.
  void warm_up(std::span<const Landing> landings);

 private:
  Receiver(const CollectiveSettings& settings, Simulation& simulation)
      : settings_(settings), simulation_(simulation) {}

  const CollectiveSettings& settings_;
  Simulation& simulation_;
};

}  // namespace weft::experiments
