// The owner of simulated time.
#pragma once

#include "model/core/units.hpp"

namespace weft {

class Journal;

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

  /// Where the run is to note what happens, if anywhere.
  [[nodiscard]] Journal* journal() const { return journal_; }
  void keep_journal(Journal* journal) { journal_ = journal; }

 private:
  Journal* journal_ = nullptr;
  Picoseconds now_;
};

}  // namespace weft
