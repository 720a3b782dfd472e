// The time and the levels' ticks, as functions of the cycle.
#pragma once

#include <array>

#include "model/nic/golden/fixed_point.hpp"
#include "model/nic/golden/timing.hpp"
#include "model/nic/port.hpp"

namespace weft::nic::golden {

/// Answers for any cycle from a few before the last jump. For cycles to come, it assumes that
/// there will be no jump.
class Timebase {
 public:
  explicit Timebase(const Clock& clock) : period_ps_(clock.period.value()) {
    latest_.offset_ns = clock.start_ns;
  }

  /// T(cycle), before it is cut to 48 bits.
  [[nodiscard]] Word time(Cycle cycle) const { return time(stretch_of(cycle), cycle); }

  /// Rises by one in each cycle in which `level` ticks.
  [[nodiscard]] Word ticks(unsigned level, Cycle cycle) const {
    const Cycle sampled = cycle - kTimeToTick;
    const Stretch& stretch = stretch_of(sampled);
    return (time(stretch, sampled) >> slot_bits(level)) - stretch.slots_jumped[level];
  }

  /// The cycle in which `ticks` reaches `count`, which it has not before `first`. With no
  /// period that may be never.
  [[nodiscard]] Cycle cycle_of_tick(unsigned level, Word count, Cycle first) const {
    for (Cycle cycle = first; cycle <= latest_.first + kTimeToTick; cycle += Cycles(1)) {
      if (ticks(level, cycle) >= count) {
        return cycle;
      }
    }
    if (period_ps_ == 0) [[unlikely]] {
      return kNever;
    }
    const Word ns = ((count + latest_.slots_jumped[level]) << slot_bits(level)) - latest_.offset_ns;
    return Cycle((ns * kPicosecondsPerNs + period_ps_ - 1) / period_ps_) + kTimeToTick;
  }

  void jump(Cycle now, Word ns) {
    const Word before = time(now == Cycle(0) ? now : now - Cycles(1));
    earlier_[jumps_++ % earlier_.size()] = latest_;
    latest_.first = now;
    latest_.offset_ns += ns;
    for (unsigned level = 0; level < kLevels; ++level) {
      const unsigned bits = slot_bits(level);
      latest_.slots_jumped[level] += monus((time(now) >> bits) - (before >> bits), 1);
    }
  }

 private:
  static constexpr Word kPicosecondsPerNs = 1000;

  /// The cycles from one jump to the next.
  struct Stretch {
    Cycle first;
    Word offset_ns = 0;
    std::array<Word, kLevels> slots_jumped{};  ///< Those that passed without a tick.
  };

  [[nodiscard]] Word time(const Stretch& stretch, Cycle cycle) const {
    return cycle.value() * period_ps_ / kPicosecondsPerNs + stretch.offset_ns;
  }

  [[nodiscard]] const Stretch& stretch_of(Cycle cycle) const {
    return cycle >= latest_.first ? latest_ : earlier_stretch_of(cycle);
  }

  [[nodiscard, gnu::cold, gnu::noinline]] const Stretch& earlier_stretch_of(Cycle cycle) const {
    Word index = jumps_ - 1;
    while (cycle < earlier_[index % earlier_.size()].first) {
      --index;
    }
    return earlier_[index % earlier_.size()];
  }

  Word period_ps_;
  Stretch latest_;
  Word jumps_ = 0;
  std::array<Stretch, 16> earlier_{};
};

}  // namespace weft::nic::golden
