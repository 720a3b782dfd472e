// Every level's ready list, and the choice among them.
#pragma once

#include <array>
#include <bit>

#include "model/core/fifo.hpp"
#include "model/nic/golden/flow_list.hpp"
#include "model/nic/golden/timebase.hpp"

namespace weft::nic::golden {

/// A pick does at once what the contract spreads over three cycles, and notes what the next pick
/// must not see yet. An age is the count of ticks since a noted one.
class ReadyLists {
 public:
  ReadyLists(const Timebase& timebase, Links& links) : timebase_(timebase), links_(links) {}

  /// No cycle before this one, and after the last pick, starts with a ready flow.
  [[nodiscard]] Cycle ready_from() const {
    return occupied_ != 0 ? joined_ : arrivals_.empty() ? kNever : arrivals_.front().seen_from;
  }

  /// The move in `now` to a ready list.
  void add(Cycle now, unsigned level, FlowList flows) {
    settle(now);
    arrivals_.push({now + kMoveToReadySeen, level, flows});
  }

  /// Carries out the moves that are seen in `cycle`.
  void settle(Cycle cycle) {
    for (; !arrivals_.empty() && arrivals_.front().seen_from <= cycle; arrivals_.pop()) {
      const Arrival& arrival = arrivals_.front();
      Level& level = levels_[arrival.level];
      const bool exists = (occupied_ >> arrival.level & 1U) != 0;
      if (!exists) {
        level.born = timebase_.ticks(arrival.level, arrival.seen_from - Cycles(1));
        joined_ = occupied_ == 0 ? arrival.seen_from : joined_;
        occupied_ |= 1U << arrival.level;
      }
      append(level.flows, exists, arrival.flows, links_);
    }
  }

  FlowId pick(Cycle now) {
    settle(now);
    const LevelMask overdue = highest_overdue(now);
    const auto index = static_cast<unsigned>(std::countr_zero(overdue != 0 ? overdue : occupied_));
    const LevelMask bit = 1U << index;
    last_pick_ = now;
    newly_owed_ = ended_overdue_ = 0;

    settle(now + Cycles(1));
    Level& level = levels_[index];
    const FlowId flow = level.flows.first;
    if ((in_round_ & bit) == 0) {
      in_round_ |= bit;
      level.ends_round = level.flows.last;
    }
    if (flow == level.flows.last) {
      occupied_ &= ~bit;
    } else {
      level.flows.first = links_[flow];
    }
    if (flow == level.ends_round) {
      end_round(now + Cycles(1), index, overdue == 0);
    }
    return flow;
  }

  /// The levels whose ready list is not empty and whose age is below 7, long after the last move.
  [[nodiscard]] LevelMask ageing(Cycle cycle) const {
    LevelMask young = 0;
    for (unsigned index = 0; index < kLevels; ++index) {
      if ((occupied_ >> index & 1U) != 0 && !is_old(index, levels_[index].born, cycle)) {
        young |= 1U << index;
      }
    }
    LevelMask known = occupied_;
    for (unsigned i = 0; i < arrivals_.size(); ++i) {
      const Arrival& arrival = arrivals_[i];
      const Word born = timebase_.ticks(arrival.level, arrival.seen_from - Cycles(1));
      young |= is_old(arrival.level, born, cycle) ? 0 : 1U << arrival.level & ~known;
      known |= 1U << arrival.level;
    }
    return young;
  }

 private:
  /// A level becomes owed in p + 2, which shows in p + 3, where the pick in p + 4 looks.
  static constexpr Cycles kPickToOwedSeen{4};

  struct Arrival {
    Cycle seen_from;
    unsigned level = 0;
    FlowList flows;
  };

  struct Level {
    FlowList flows;
    FlowId ends_round = 0;
    Word born = 0;  ///< The count of ticks at which the age was 0.
  };

  [[nodiscard]] bool is_old(unsigned index, Word born, Cycle cycle) const {
    return timebase_.ticks(index, cycle - Cycles(1)) >= born + kOverdueAge;
  }

  /// The level for a pick out of order, or none.
  [[nodiscard]] LevelMask highest_overdue(Cycle now) const {
    const LevelMask just_ended = now == last_pick_ + Cycles(2) ? ended_overdue_ : 0;
    LevelMask owed = owed_ & occupied_ & ~(now < last_pick_ + kPickToOwedSeen ? newly_owed_ : 0);
    while (owed > just_ended) {
      const LevelMask bit = std::bit_floor(owed);
      const auto index = static_cast<unsigned>(std::countr_zero(bit));
      if (is_old(index, levels_[index].born, now - Cycles(1))) {
        return bit;
      }
      owed &= ~bit;
    }
    return 0;
  }

  void end_round(Cycle cycle, unsigned index, bool in_order) {
    const LevelMask bit = 1U << index;
    Level& level = levels_[index];
    if ((owed_ & bit) != 0 && is_old(index, level.born, cycle)) {
      ended_overdue_ = bit;
    }
    in_round_ &= ~bit;
    owed_ &= ~bit;
    if ((occupied_ & bit) != 0) {
      level.born = timebase_.ticks(index, cycle);
    }
    if (in_order) {
      const LevelMask carries = (laps_ ^ (laps_ + bit)) & ~bit;
      laps_ += bit;
      newly_owed_ = carries & ~owed_;
      owed_ |= carries;
    }
  }

  const Timebase& timebase_;
  Links& links_;
  Fifo<Arrival, kMoveToReadySeen.value() + 1> arrivals_;
  LevelMask occupied_ = 0;
  Cycle joined_;  ///< Since when some list has not been empty.
  LevelMask in_round_ = 0;
  LevelMask owed_ = 0;
  LevelMask laps_ = 0;  ///< Its bits above the highest level mean nothing.

  Cycle last_pick_;
  LevelMask newly_owed_ = 0;
  LevelMask ended_overdue_ = 0;

  std::array<Level, kLevels> levels_;
};

}  // namespace weft::nic::golden
