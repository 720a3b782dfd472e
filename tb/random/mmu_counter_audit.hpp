// Holds the Link MMU's counters to what was seen at its ports.
#pragma once

#include <cstdint>

#include "model/mmu/counters.hpp"

namespace weft::tb {

class CounterAudit {
 public:
  /// With `streams`, the block starts warm walks that nobody asked for.
  explicit CounterAudit(bool streams) : streams_(streams) {}

  /// Events since the last audit.
  struct Seen {
    std::uint64_t demand_with_context = 0;
    std::uint64_t demand_in_doubt = 0;  ///< The source gained or lost its context meanwhile.
    std::uint64_t translate_only = 0;
    std::uint64_t warming = 0;
    std::uint64_t faults = 0;
    std::uint64_t prefetches = 0;
    std::uint64_t table_reads = 0;
  };

  [[nodiscard]] Seen& seen() { return seen_; }

  /// The counters were captured and cleared at one instant.
  void collect(const mmu::Counters& counters);
  /// They were cleared without a capture, so the next audit cannot add them up.
  void lose() { lost_ = true; }
  /// Call it when the block was idle at the last `collect`. Throws `CheckFailed`.
  void audit();

  /// All that was collected in the run.
  [[nodiscard]] const mmu::Counters& totals() const { return totals_; }

 private:
  void check() const;

  bool streams_;
  Seen seen_;
  mmu::Counters counted_;
  mmu::Counters totals_;
  bool lost_ = false;
};

}  // namespace weft::tb
