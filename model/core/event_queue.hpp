// Things that are to happen later.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "model/core/pool.hpp"
#include "model/core/units.hpp"

namespace weft {

inline constexpr Picoseconds kEndOfTime{std::numeric_limits<std::uint64_t>::max()};

/// Runs actions in order of time, and those of one instant in the order in which they were added.
class EventQueue {
 public:
  using Action = std::function<void()>;

  [[nodiscard]] Picoseconds now() const { return now_; }
  [[nodiscard]] Picoseconds next() const {
    return chains_.empty() ? kEndOfTime : chains_.top().time;
  }

  /// `time` is no earlier than `now()`.
  void at(Picoseconds time, Action action) {
    const std::uint32_t added = entries_.add({std::move(action)});
    Tail& tail = tail_for(time);
    if (tail.time == time && tail.entry != kNone) {
      entries_[tail.entry].next = added;
    } else {
      chains_.push({time, chains_begun_++, added});
    }
    tail = {time, added};
  }

  void run_next() {
    const Chain& chain = chains_.top();
    now_ = chain.time;
    const Entry entry = entries_.take(chain.first);
    if (entry.next != kNone) {
      chain.first = entry.next;
    } else {
      if (Tail& tail = tail_for(now_); tail.entry == chain.first) {
        tail = {};
      }
      chains_.pop();
    }
    entry.action();
  }

  /// `time` lies between `now()` and `next()`.
  void skip_to(Picoseconds time) { now_ = time; }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr unsigned kTailBits = 8;

  struct Entry {
    Action action;
    std::uint32_t next = kNone;
  };
  /// GPUs that run in step add thousands of actions for one instant. Those share a place in the
  /// heap, for as long as the end of their chain is remembered.
  struct Chain {
    Picoseconds time;
    std::uint64_t order;
    mutable std::uint32_t first;

    bool operator>(const Chain& other) const {
      return time.value() != other.time.value() ? time.value() > other.time.value()
                                                : order > other.order;
    }
  };
  struct Tail {
    Picoseconds time;
    std::uint32_t entry = kNone;
  };

  Tail& tail_for(Picoseconds time) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return tails_[time.value() * kGoldenRatio >> (64 - kTailBits)];
  }

  std::priority_queue<Chain, std::vector<Chain>, std::greater<>> chains_;
  std::array<Tail, std::size_t{1} << kTailBits> tails_;
  Pool<Entry> entries_;
  Picoseconds now_;
  std::uint64_t chains_begun_ = 0;
};

}  // namespace weft
