// The one loop that advances a cluster's time.
#pragma once

#include <algorithm>

#include "model/core/event_queue.hpp"
#include "model/core/timeline.hpp"

namespace weft {

/// A part that is too busy for the kernel's events, and keeps a queue of its own.
class Domain {
 public:
  /// `kEndOfTime` if it has nothing to do. It may differ between engines.
  [[nodiscard]] virtual Picoseconds next_time() const = 0;
  /// Runs what it has up to and including `time`, and returns how far it came. It stops at the
  /// instant of any event that it adds.
  virtual Picoseconds run_until(Picoseconds time) = 0;

 protected:
  Domain() = default;
  Domain(const Domain&) = default;
  Domain& operator=(const Domain&) = default;
  ~Domain() = default;
};

/// In one instant the early domain comes first (the NICs and their network), then the events, and
/// then the late domain (the Link MMUs, or the rates of flows). To whoever waits for a block, it is
/// the time line: moving that on runs all that happens until then.
class Kernel final : public Timeline {
 public:
  /// `blocks` stands at 0. A domain moves it to each clock edge that it gives.
  explicit Kernel(Timeline& blocks) : blocks_(blocks) { keep_journal(blocks.journal()); }

  [[nodiscard]] EventQueue& events() { return events_; }
  [[nodiscard]] const EventQueue& events() const { return events_; }
  [[nodiscard]] Timeline& blocks() { return blocks_; }

  void attach_early(Domain& domain) { early_ = &domain; }
  void attach_late(Domain& domain) { late_ = &domain; }

  /// Nothing happens before it.
  [[nodiscard]] Picoseconds next_time() const {
    return std::min({next_of(early_), events_.next(), next_of(late_)});
  }

  /// Runs the early domain up to the next event or the late domain's turn, and then that. It goes
  /// no further than `limit`. Without a limit, something must be to come.
  void step(Picoseconds limit = kEndOfTime) {
    const Picoseconds late = next_of(late_);
    Picoseconds time = std::min({limit, events_.next(), late});
    if (early_ != nullptr) {
      time = early_->run_until(time);
    }
    Timeline::advance_to(time);
    if (events_.next() == time) {
      events_.run_next();
      return;
    }
    events_.skip_to(time);
    if (late == time) {
      late_->run_until(time);
    }
  }

  /// Runs everything up to `time`, that instant included.
  void advance_to(Picoseconds time) override {
    do {
      step(time);
    } while (now() < time || next_time() <= time);
    if (late_ != nullptr) {
      late_->run_until(time);
    }
    blocks_.advance_to(time);
  }

  void run_next_instant() { advance_to(next_time()); }

 private:
  static Picoseconds next_of(const Domain* domain) {
    return domain == nullptr ? kEndOfTime : domain->next_time();
  }

  Timeline& blocks_;
  EventQueue events_;
  Domain* early_ = nullptr;
  Domain* late_ = nullptr;
};

}  // namespace weft
