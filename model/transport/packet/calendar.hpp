// The network's events, in order of time.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "model/core/event_queue.hpp"
#include "model/core/units.hpp"

namespace weft::packet {

/// The events of one instant happen in this order. Clock edges come first, so whatever else happens
/// at an edge is too late for it, whether or not an engine had asked for that edge.
enum class EventKind : std::uint8_t {
  kEdge,
  kPause,
  kDeparture,
  kArrival,
  kReturn,
  kReply,
  kTimer,
  kWatch
};

/// Events are ordered by time, kind, lot and subject, and never by when they were added.
class Event {
 public:
  Event() = default;
  /// The low 28 bits of `lot` count.
  Event(Picoseconds time, EventKind kind, std::uint32_t subject, std::uint32_t lot = 0)
      : time_(time.value()),
        rank_(std::uint64_t{static_cast<std::uint8_t>(kind)} << 60U |
              std::uint64_t{lot & 0xfff'ffffU} << 32U | subject) {}

  [[nodiscard]] Picoseconds time() const { return Picoseconds(time_); }
  [[nodiscard]] EventKind kind() const { return static_cast<EventKind>(rank_ >> 60U); }
  [[nodiscard]] std::uint32_t subject() const { return static_cast<std::uint32_t>(rank_); }

  bool operator>(const Event& other) const {
    return time_ != other.time_ ? time_ > other.time_ : rank_ > other.rank_;
  }

 private:
  std::uint64_t time_ = kEndOfTime.value();
  std::uint64_t rank_ = ~std::uint64_t{0};
};

/// A wheel of short sorted lists for the near future, and a heap for the rest. An event that comes
/// before all others when it is added, as most clock edges do, goes into neither.
class Calendar {
 public:
  /// The wheel has `slots`, a power of two from 64, and spans at least `horizon`.
  Calendar(Picoseconds horizon, std::uint32_t slots)
      : shift_(static_cast<unsigned>(std::bit_width(horizon.value() / slots))),
        last_slot_(slots - 1),
        heads_(slots),
        used_(slots / 64),
        nodes_(1) {
    far_.emplace();
  }

  [[nodiscard]] Picoseconds now() const { return now_; }

  /// `event` is no earlier than `now()`.
  void add(Event event) {
    if (!has_soonest_ && first_ > event) {
      soonest_ = event;
      has_soonest_ = true;
    } else {
      store(has_soonest_ && soonest_ > event ? std::exchange(soonest_, event) : event);
    }
  }

  /// `kEndOfTime` if there is no event.
  [[nodiscard]] Picoseconds next() const { return has_soonest_ ? soonest_.time() : first_.time(); }

  /// Takes the first event, and moves to its time.
  Event take() {
    const Event event = has_soonest_ ? soonest_ : first_;
    now_ = event.time();
    if (!std::exchange(has_soonest_, false)) {
      remove_first();
    }
    return event;
  }

  /// `time` lies between `now()` and `next()`.
  void skip_to(Picoseconds time) { now_ = time; }

 private:
  struct Node {
    Event event;
    std::uint32_t next = 0;
  };

  void store(Event event) {
    const std::uint64_t tick = event.time().value() >> shift_;
    const bool far = tick - (now_.value() >> shift_) > last_slot_;
    if (first_ > event) {
      first_ = event;
      first_is_far_ = far;
    }
    if (far) [[unlikely]] {
      push_far(event);
      return;
    }
    if (free_ == 0) [[unlikely]] {
      grow();
    }
    const std::uint32_t node = free_;
    free_ = nodes_[node].next;

    const std::uint64_t slot = tick & last_slot_;
    std::uint32_t* link = &heads_[slot];
    while (event > nodes_[*link].event) {
      link = &nodes_[*link].next;
    }
    nodes_[node].event = event;
    nodes_[node].next = std::exchange(*link, node);
    used_[slot / 64] |= std::uint64_t{1} << slot % 64;
    ++near_;
  }

  void remove_first() {
    if (first_is_far_) [[unlikely]] {
      pop_far();
    } else {
      const std::uint64_t slot = now_.value() >> shift_ & last_slot_;
      const std::uint32_t node = heads_[slot];
      heads_[slot] = std::exchange(nodes_[node].next, free_);
      used_[slot / 64] ^= std::uint64_t{heads_[slot] == 0} << slot % 64;
      free_ = node;
      --near_;
    }
    const Event& nearest = nodes_[heads_[first_slot()]].event;
    first_is_far_ = nearest > far_.top();
    first_ = first_is_far_ ? far_.top() : nearest;
  }

  [[gnu::noinline]] void push_far(Event event) { far_.push(event); }
  [[gnu::noinline]] void pop_far() { far_.pop(); }
  [[gnu::noinline]] void grow() {
    free_ = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back();
  }

  /// Any slot if the wheel is empty.
  [[nodiscard]] std::uint64_t first_slot() const {
    if (near_ == 0) {
      return 0;
    }
    const std::uint64_t from = now_.value() >> shift_ & last_slot_;
    std::uint64_t word = from / 64;
    std::uint64_t bits = used_[word] & ~std::uint64_t{0} << from % 64;
    while (bits == 0) {
      word = (word + 1) & last_slot_ / 64;
      bits = used_[word];
    }
    return word * 64 + std::countr_zero(bits);
  }

  unsigned shift_;
  std::uint64_t last_slot_;
  std::vector<std::uint32_t> heads_;
  std::vector<std::uint64_t> used_;
  /// Node 0 ends every list. It and the heap's last event lie at the end of time.
  std::vector<Node> nodes_;
  std::uint32_t free_ = 0;
  std::uint32_t near_ = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> far_;
  Event first_;  ///< Of the wheel and the heap.
  Event soonest_;
  bool first_is_far_ = false;
  bool has_soonest_ = false;
  Picoseconds now_;
};

}  // namespace weft::packet
