// The holders of the two streams, and the way of an arrival from there to its event.
#pragma once

#include <algorithm>

#include "model/nic/golden/flow_table.hpp"
#include "model/nic/golden/seats.hpp"

namespace weft::nic::golden {

class Intake {
 public:
  [[nodiscard]] bool doorbell_ready() const { return doorbell_.from == kNever; }
  [[nodiscard]] bool feedback_ready() const { return feedback_.from == kNever; }

  void hold(Cycle now, const Doorbell& doorbell) {
    doorbell_ = {now + kTransferToAdmission, {doorbell.bytes, 1, 0, doorbell.flow}};
  }
  void hold(Cycle now, const Feedback& feedback) {
    feedback_ = {now + kTransferToAdmission,
                 {feedback.bytes, 1, feedback.delay_ns, feedback.flow, kind_of(feedback)}};
  }

  /// `status.busy` is high until just before `free_from`.
  void wait_for_command(Cycle free_from) {
    allowed_from_ = std::max(allowed_from_, free_from + kBusyToAdmission);
    admits_from_ = std::max(admits_from_, allowed_from_);
  }

  /// The next admission, return or start.
  [[nodiscard]] Cycle next_event() const { return std::min(next_admission(), seats_event_); }

  /// In `next_event()`. True if an event starts.
  bool step(Cycle now, FlowTable& table) {
    if (now != seats_event_ || (now != seats_.next_return() && now >= next_admission())) {
      const bool rings = doorbell_.from <= now && (feedback_.from > now || !feedback_is_first_);
      Holder& holder = rings ? doorbell_ : feedback_;
      holder.from = kNever;
      feedback_is_first_ = rings;
      admits_from_ = allowed_from_ = now + kAdmissionToAdmission;
      if (seats_.admit(now, holder.arrival)) [[likely]] {
        wait_for_room();
        table.start(now, holder.arrival);
        return true;
      }
    }
    return step_seats(now, table);
  }

 private:
  struct Holder {
    Cycle from = kNever;  ///< Never, while it is empty.
    Event arrival;
  };

  [[nodiscard]] Cycle next_admission() const {
    return std::max(std::min(doorbell_.from, feedback_.from), admits_from_);
  }

  void wait_for_room() {
    if (seats_.may_be_full()) [[unlikely]] {
      admits_from_ = std::max(allowed_from_, after(seats_.room_from(), kRoomToAdmission));
    }
  }

  [[gnu::noinline]] bool step_seats(Cycle now, FlowTable& table) {
    if (now == seats_.next_return()) {
      seats_.rejoin(now);
      admits_from_ = allowed_from_ = std::max(allowed_from_, now + Cycles(1));
    }
    const bool starts = now >= seats_.next_start();
    if (starts) {
      table.start(now, seats_.start(now));
    }
    seats_event_ = std::min(seats_.next_return(), seats_.next_start());
    wait_for_room();
    return starts;
  }

  Holder doorbell_;
  Holder feedback_;
  Cycle admits_from_;
  Cycle allowed_from_;  ///< The same, if a seat were always free.
  Cycle seats_event_ = kNever;
  bool feedback_is_first_ = true;
  Seats seats_;
};

}  // namespace weft::nic::golden
