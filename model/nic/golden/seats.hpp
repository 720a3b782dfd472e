// The seats in which arrivals wait and merge, and the queue of seated flows.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "model/core/fifo.hpp"
#include "model/nic/golden/event.hpp"
#include "model/nic/golden/timing.hpp"

namespace weft::nic::golden {

/// Nothing is done when a seat becomes free: the next admission finds that out.
class Seats {
 public:
  /// The first cycle with a free seat, if there are no more admissions or starts.
  [[nodiscard]] Cycle room_from() const {
    return std::ranges::min(seats_, {}, &Seat::free_from).free_from;
  }
  /// False if a seat is surely free.
  [[nodiscard]] bool may_be_full() const { return taken_ == ones(kSeats); }
  [[nodiscard]] Cycle next_return() const { return next_return_; }
  [[nodiscard]] Cycle next_start() const { return queue_.empty() ? kNever : starts_from_; }

  /// True if the arrival is an event that starts in `now`. Otherwise it waits.
  bool admit(Cycle now, const Event& arrival) {
    for (Mask left = taken_; left != 0; left &= left - 1) {
      const auto index = static_cast<unsigned>(std::countr_zero(left));
      if (seats_[index].free_from <= now) {
        taken_ &= ~(1U << index);
      } else if (seats_[index].flow == arrival.flow) {
        merge(now, index, arrival);
        return false;
      }
    }
    const auto index = static_cast<unsigned>(std::countr_one(taken_));
    taken_ |= 1U << index;
    Seat& seat = seats_[index];
    seat.flow = arrival.flow;
    seat.kind = arrival.kind;
    if (queue_.empty() && now >= starts_from_) [[likely]] {
      note_start(now, seat);
      return true;
    }
    seat.free_from = kNever;
    queue_.push(index);
    merge(now, index, arrival);
    return false;
  }

  /// In `next_return()`.
  void rejoin(Cycle now) {
    next_return_ = kNever;
    for (Mask left = returning_; left != 0; left &= left - 1) {
      const auto index = static_cast<unsigned>(std::countr_zero(left));
      Seat& seat = seats_[index];
      if (seat.returns() == now) {
        returning_ &= ~(1U << index);
        seat.kind = kind_after(seat.kind, seat.candidates);
        queue_.push(index);
      } else {
        next_return_ = std::min(next_return_, seat.returns());
      }
    }
  }

  /// In `next_start()`, or when a flow has just rejoined after it.
  Event start(Cycle now) {
    const unsigned index = queue_.front();
    queue_.pop();
    Seat& seat = seats_[index];
    const Sum sum = std::exchange(sums_[index][static_cast<unsigned>(seat.kind)], {});
    note_start(now, seat);
    seat.waiting &= ~bit_of(seat.kind);
    if (seat.waiting != 0) {
      plan_return(index);
    }
    return {sum.bytes, sum.count, seat.delay, seat.flow, seat.kind};
  }

 private:
  using Mask = unsigned;

  struct Seat {
    Cycle free_from;   ///< Never, while an arrival waits.
    Cycle held_until;  ///< The end of the hold of the last event that started here.
    std::uint32_t delay = 0;
    Mask waiting = 0;     ///< A bit for each kind.
    Mask candidates = 0;  ///< The kinds that waited when the hold ended.
    FlowId flow = 0;
    Kind kind = Kind::kDoorbell;  ///< With which the flow last joined the queue.

    [[nodiscard]] Cycle returns() const { return held_until + (kReturn - kHold); }
  };
  struct Sum {
    Word bytes = 0;
    std::uint32_t count = 0;
  };

  static Mask bit_of(Kind kind) { return 1U << static_cast<unsigned>(kind); }

  static Kind kind_after(Kind last, Mask kinds) {
    const Mask later = kinds & ~(2 * bit_of(last) - 1);
    return static_cast<Kind>(std::countr_zero(later != 0 ? later : kinds));
  }

  void note_start(Cycle now, Seat& seat) {
    starts_from_ = now + kSpacing;
    seat.free_from = seat.held_until = now + kHold;
  }

  void plan_return(unsigned index) {
    Seat& seat = seats_[index];
    seat.free_from = kNever;
    seat.candidates = seat.waiting;
    returning_ |= 1U << index;
    next_return_ = std::min(next_return_, seat.returns());
  }

  [[gnu::noinline]] void merge(Cycle now, unsigned index, const Event& arrival) {
    Seat& seat = seats_[index];
    Sum& sum = sums_[index][static_cast<unsigned>(arrival.kind)];
    sum = {std::min(sum.bytes + arrival.bytes, kMostEventBytes), sum.count + 1};
    seat.waiting |= bit_of(arrival.kind);
    if (arrival.is_ack()) {
      seat.delay = arrival.delay;
    }
    if (now < seat.held_until) {
      plan_return(index);
    }
  }

  Mask taken_ = 0;  ///< Also those that have become free since the last admission.
  Mask returning_ = 0;
  Cycle starts_from_;
  Cycle next_return_ = kNever;
  Fifo<unsigned, kSeats> queue_;
  std::array<Seat, kSeats> seats_;
  std::array<std::array<Sum, kKinds>, kSeats> sums_;
};

}  // namespace weft::nic::golden
