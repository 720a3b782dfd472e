// A line that sends one packet at a time.
#pragma once

#include <cstdint>

#include "model/core/units.hpp"
#include "model/nic/port.hpp"

namespace weft::experiments {

/// It keeps its time exactly, so a busy line loses nothing to the clock or to rounding.
class Line {
 public:
  Line(BitsPerSecond rate, Picoseconds period) : rate_(rate), period_(period) {}

  /// The first cycle in which it can take a packet.
  [[nodiscard]] Cycle free_from() const { return free_from_; }

  /// `now` is no earlier than `free_from()`.
  void send(Cycle now, Bytes size) {
    const std::uint64_t cycle = rate_.value() * period_.value();
    const std::uint64_t busy = (now == free_from_ ? into_cycle_ : 0) + cost_of(size);
    free_from_ = now + Cycles(busy / cycle);
    into_cycle_ = busy % cycle;
  }

  /// Without the costs.
  [[nodiscard]] nic::LineOutlook outlook() const {
    return {rate_.value() * period_.value(), free_from_, into_cycle_};
  }

  /// In 10^-12 bit.
  static std::uint64_t cost_of(Bytes size) { return size.value() * 8'000'000'000'000; }

 private:
  BitsPerSecond rate_;
  Picoseconds period_;
  Cycle free_from_;
  /// How far into that cycle it is busy, in 10^-12 bit.
  std::uint64_t into_cycle_ = 0;
};

}  // namespace weft::experiments
