// The holders of the two event streams, and when each held event starts.
#pragma once

#include <algorithm>
#include <array>

#include "model/nic/golden/flow_table.hpp"

namespace weft::nic::golden {

class Intake {
 public:
  [[nodiscard]] bool doorbell_ready() const { return doorbell_from_ == kNever; }
  [[nodiscard]] bool feedback_ready() const { return feedback_from_ == kNever; }

  void hold(Cycle now, const Doorbell& doorbell) {
    doorbell_ = doorbell;
    doorbell_from_ = first_start(now, doorbell.flow);
  }
  void hold(Cycle now, const Feedback& feedback) {
    feedback_ = feedback;
    feedback_from_ = first_start(now, feedback.flow);
  }

  /// If no command is in the way.
  [[nodiscard]] Cycle next_start() const {
    return std::max(std::min(doorbell_from_, feedback_from_), spaced_from_);
  }

  /// In `next_start()` or later.
  void start(Cycle now, FlowTable& table) {
    const bool rings = doorbell_from_ <= now && (feedback_from_ > now || !feedback_is_first_);
    const FlowId flow = rings ? doorbell_.flow : feedback_.flow;
    feedback_is_first_ = rings;
    spaced_from_ = now + kSpacing;
    recent_[++starts_ % recent_.size()] = {now + kHold, flow};
    (rings ? doorbell_from_ : feedback_from_) = kNever;
    if (doorbell_.flow == feedback_.flow) {
      Cycle& other = rings ? feedback_from_ : doorbell_from_;
      other = std::max(other, now + kHold);
    }
    if (rings) {
      table.ring(now, doorbell_);
    } else {
      table.feed(now, feedback_);
    }
  }

 private:
  struct Start {
    Cycle holds_until;
    FlowId flow = 0;
  };

  [[nodiscard]] Cycle first_start(Cycle transfer, FlowId flow) const {
    const Cycle earliest = transfer + kTransferToStart;
    for (unsigned i = starts_; recent_[i % recent_.size()].holds_until > earliest; --i) {
      if (recent_[i % recent_.size()].flow == flow) {
        return recent_[i % recent_.size()].holds_until;
      }
    }
    return earliest;
  }

  /// Never, while the holder is empty.
  Cycle doorbell_from_ = kNever;
  Cycle feedback_from_ = kNever;
  Cycle spaced_from_;
  Doorbell doorbell_;
  Feedback feedback_;
  bool feedback_is_first_ = true;
  unsigned starts_ = 0;
  /// So long that the oldest holds nothing back.
  std::array<Start, std::bit_ceil(kHold / kSpacing + 2)> recent_;
};

}  // namespace weft::nic::golden
