// The owner of simulated time.
#pragma once

#include "model/core/units.hpp"

namespace weft {

/// Whoever steps blocks first moves the time line to the instant of that clock edge. This base
/// class jumps there; under SystemC the caller's thread waits in the kernel.
class Timeline {
 public:
  Timeline() = default;
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  virtual ~Timeline() = default;

  /// `time` counts from the start of the run and never goes back.
  virtual void advance_to(Picoseconds time) { now_ = time; }

  [[nodiscard]] Picoseconds now() const { return now_; }

 private:
  Picoseconds now_;
};

}  // namespace weft
