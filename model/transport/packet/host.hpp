// What stands at one NIC rate limiter's ports.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "model/core/axi_lite_master.hpp"
#include "model/core/ring.hpp"
#include "model/nic/port.hpp"
#include "model/transport/packet/commons.hpp"
#include "model/transport/packet/feedback_queue.hpp"

namespace weft::packet {

/// Queues doorbells, feedback and register accesses for the block, and asks the calendar for the
/// clock edges at which anything can happen.
class Host {
 public:
  /// `advance` runs the network's next instant.
  Host(Calendar& calendar, HostIndex index, nic::Port& port, Picoseconds period,
       std::function<void()> advance);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  [[nodiscard]] RegisterBus& registers() { return registers_; }

  void ring(nic::Doorbell doorbell) {
    doorbells_.push() = doorbell;
    if (port_.outputs().doorbell_ready) {
      wake();
    }
  }
  void feed(nic::Feedback feedback) {
    feedback_.push(feedback);
    if (port_.outputs().feedback_ready) {
      wake();
    }
  }
  /// Whether there is feedback that the block has yet to start on.
  [[nodiscard]] bool feedback_waits() const {
    return !feedback_.empty() || !port_.outputs().feedback_ready;
  }
  /// Asks for the next edge.
  void wake() { ask_for(cycle_of(calendar_.now()) + Cycles(1)); }

  /// The grant that the block offers, if any.
  [[nodiscard]] const nic::Grant* offer() const {
    return port_.outputs().grant_valid ? &port_.outputs().grant : nullptr;
  }

  /// The line takes a grant in the cycle in which it becomes free, so no time is lost between two.
  [[nodiscard]] bool line_is_free() const { return wanted_ >= free_cycle_; }
  [[nodiscard]] Picoseconds free_at() const { return free_at_; }
  void occupy_until(Picoseconds time) {
    free_at_ = time;
    free_cycle_ = cycle_of(time);
  }

  /// To be called for each of this host's edge events. If it returns true, `step` and `plan`
  /// follow.
  bool edge_is_wanted() {
    const Cycle cycle = std::exchange(booked_, booked_later_.back());
    booked_later_.pop_back();
    if (cycle != wanted_) {
      book();
    }
    return cycle == wanted_;
  }

  void step(bool take_grant) {
    nic::Inputs& in = port_.inputs();
    const nic::Outputs& out = port_.outputs();
    if (!doorbells_.empty() && out.doorbell_ready) {
      in.doorbell_valid = true;
      in.doorbell = doorbells_.front();
      doorbells_.pop();
    }
    if (!feedback_.empty() && out.feedback_ready) {
      in.feedback_valid = true;
      in.feedback = feedback_.front();
      feedback_.pop();
    }
    in.grant_ready = take_grant;
    registers_.drive(wanted_);
    port_.step(wanted_);
    in.doorbell_valid = false;
    in.feedback_valid = false;
    in.grant_ready = false;
  }

  /// `sendable` says that a grant is offered and its priority is not paused. Returns the time of
  /// the next edge, which the caller books or steps.
  Picoseconds plan(bool sendable) {
    const nic::Outputs& out = port_.outputs();
    const Cycle next = wanted_ + Cycles(1);
    if ((!doorbells_.empty() && out.doorbell_ready) || (!feedback_.empty() && out.feedback_ready) ||
        registers_.pending()) {
      wanted_ = next;
    } else {
      wanted_ = std::min(port_.next_event(), sendable ? std::max(next, free_cycle_) : kNever);
    }
    return wanted_ == kNever ? kEndOfTime : period_ * wanted_.value();
  }

  void book() {
    if (wanted_ < booked_) {
      booked_later_.push_back(std::exchange(booked_, wanted_));
      calendar_.add({period_ * wanted_.value(), EventKind::kEdge, index_});
    }
  }

 private:
  [[nodiscard]] Cycle cycle_of(Picoseconds time) const { return Cycle(time / period_); }

  void ask_for(Cycle cycle) {
    if (cycle < wanted_) {
      wanted_ = cycle;
      book();
    }
  }

  Calendar& calendar_;
  HostIndex index_;
  nic::Port& port_;
  Picoseconds period_;
  Cycle wanted_ = kNever;  ///< The next cycle to step, or the one that is being stepped.
  /// The first edge that is in the calendar, and the others from the last on. None is ever
  /// withdrawn.
  Cycle booked_ = kNever;
  std::vector<Cycle> booked_later_;
  Picoseconds free_at_;
  Cycle free_cycle_;
  Ring<nic::Doorbell> doorbells_;
  FeedbackQueue feedback_;
  AxiLiteMaster registers_;
};

inline Host::Host(Calendar& calendar, HostIndex index, nic::Port& port, Picoseconds period,
                  std::function<void()> advance)
    : calendar_(calendar),
      index_(index),
      port_(port),
      period_(period),
      // The longest wait is for a block of 65,536 flows to clear its RAMs.
      registers_(port, "the NIC rate limiter", Cycles(1U << 17U),
                 {[this] { wake(); }, std::move(advance)}) {
  ask_for(port.next_event());
}

}  // namespace weft::packet
