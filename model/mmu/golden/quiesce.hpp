// The request to quiesce, and how long the block has been calm.
#pragma once

#include <algorithm>

#include "model/core/units.hpp"

namespace weft::mmu::golden {

class Quiesce {
 public:
  [[nodiscard]] bool requested() const { return requested_; }
  /// For a cycle no earlier than the last `request`.
  [[nodiscard]] bool quiescing(Cycle now) const {
    return now >= follows_from_ ? requested_ : was_requested_;
  }
  [[nodiscard]] bool quiet(Cycle now) const { return now >= quiet_from_; }

  /// The register's bit has this value from this cycle.
  void request(Cycle now, bool requested) {
    was_requested_ = requested_;
    requested_ = requested;
    follows_from_ = now + Cycles(1);
    quiet_from_ = requested ? quiet_from_ : kNever;
  }

  /// Nothing can enter while the block is quiescing, so the cycles after a calm one are calm too.
  void calm_from(Cycle cycle) { quiet_from_ = std::min(quiet_from_, cycle + kCalmBeforeQuiet); }

 private:
  static constexpr Cycles kCalmBeforeQuiet{16};

  bool requested_ = false;
  bool was_requested_ = false;
  Cycle follows_from_;
  Cycle quiet_from_ = kNever;
};

}  // namespace weft::mmu::golden
