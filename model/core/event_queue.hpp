// Things that are to happen later.
#pragma once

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
    return events_.empty() ? kEndOfTime : events_.top().time;
  }

  /// `time` is no earlier than `now()`.
  void at(Picoseconds time, Action action) {
    events_.push({time, added_++, actions_.add(std::move(action))});
  }

  void run_next() {
    const Event event = events_.top();
    events_.pop();
    now_ = event.time;
    actions_.take(event.action)();
  }

  /// `time` lies between `now()` and `next()`.
  void skip_to(Picoseconds time) { now_ = time; }

 private:
  struct Event {
    Picoseconds time;
    std::uint64_t order;
    std::uint32_t action;

    bool operator>(const Event& other) const {
      return time.value() != other.time.value() ? time.value() > other.time.value()
                                                : order > other.order;
    }
  };

  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  Pool<Action> actions_;
  Picoseconds now_;
  std::uint64_t added_ = 0;
};

}  // namespace weft
