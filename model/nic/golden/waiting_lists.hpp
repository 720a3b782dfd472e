// Every level's waiting lists and its expired list.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "model/nic/golden/flow_list.hpp"
#include "model/nic/golden/timebase.hpp"

namespace weft::nic::golden {

/// Nothing is done at a tick. A level's *turn* is the number of its ticks that moved the lists,
/// and each list is filed under the turn at which it expires. The first stays there as the expired
/// list, and holds the turn back, until it is taken.
class WaitingLists {
 public:
  struct Expired {
    unsigned level;
    FlowList flows;
  };

  WaitingLists(const Timebase& timebase, Links& links) : timebase_(timebase), links_(links) {}

  /// The levels with a waiting or an expired list.
  [[nodiscard]] LevelMask occupied() const { return occupied_; }

  /// The first cycle that starts with an expired list.
  [[nodiscard]] Cycle expired_from() const { return expired_from_; }

  /// The move in `now` to waiting list `number`.
  void add(Cycle now, unsigned index, unsigned number, FlowId flow) {
    Level& level = levels_[index];
    const Word turn =
        std::min(timebase_.ticks(index, now) - level.stalls, level.first_turn) + number;
    const auto bit = static_cast<Ring>(1U << turn % kRing);
    append(level.lists[turn % kRing], (level.filled & bit) != 0, {flow, flow}, links_);
    level.filled |= bit;
    occupied_ |= 1U << index;
    if (turn < level.first_turn) {
      level.first_turn = turn;
      expired_from_ = std::min(expired_from_, foresee(index, now + Cycles(1)));
    }
  }

  /// The move in `now` of the highest expired list.
  Expired take(Cycle now) {
    unsigned index = 0;
    for_each_level([&](unsigned i) { index = levels_[i].expired_from <= now ? i : index; });
    Level& level = levels_[index];
    const auto place = static_cast<int>(level.first_turn % kRing);
    level.stalls = timebase_.ticks(index, now) - level.first_turn;
    level.filled &= static_cast<Ring>(~(1U << place));
    if (level.filled == 0) {
      level.first_turn = kNoTurn;
      occupied_ &= ~(1U << index);
    } else {
      level.first_turn += std::countr_zero(std::rotr(level.filled, place));
      foresee(index, now + Cycles(1));
    }
    find_earliest();
    return {index, level.lists[place]};
  }

  /// The time has jumped in `now`.
  void foresee_again(Cycle now) {
    for_each_level([&](unsigned index) {
      if (levels_[index].expired_from > now) {
        foresee(index, now);
      }
    });
    find_earliest();
  }

 private:
  using Ring = std::uint16_t;
  static constexpr unsigned kRing = 16;
  static constexpr Word kNoTurn = ~Word{0};
  static_assert(kWaitingLists < kRing);

  struct Level {
    Word stalls = 0;  ///< Ticks that moved nothing.
    Word first_turn = kNoTurn;
    Cycle expired_from;
    Ring filled = 0;
    std::array<FlowList, kRing> lists;
  };

  template <typename Action>
  void for_each_level(Action action) const {
    for (LevelMask left = occupied_; left != 0; left &= left - 1) {
      action(static_cast<unsigned>(std::countr_zero(left)));
    }
  }

  Cycle foresee(unsigned index, Cycle first) {
    Level& level = levels_[index];
    level.expired_from =
        after(timebase_.cycle_of_tick(index, level.first_turn + level.stalls, first), Cycles(1));
    return level.expired_from;
  }

  void find_earliest() {
    expired_from_ = kNever;
    for_each_level(
        [&](unsigned i) { expired_from_ = std::min(expired_from_, levels_[i].expired_from); });
  }

  const Timebase& timebase_;
  Links& links_;
  LevelMask occupied_ = 0;
  Cycle expired_from_ = kNever;
  std::array<Level, kLevels> levels_;
};

}  // namespace weft::nic::golden
