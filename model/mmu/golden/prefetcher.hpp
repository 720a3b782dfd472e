// The queue of prefetch commands, and the active one.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/core/fifo.hpp"
#include "model/mmu/golden/translation.hpp"

namespace weft::mmu::golden {

struct PrefetchCommand {
  Question first;
  Bytes stride;
  unsigned count = 0;
};

class Prefetcher {
 public:
  explicit Prefetcher(unsigned npa_bits) : npa_bits_(npa_bits) {}

  [[nodiscard]] bool full() const { return queue_.full(); }
  [[nodiscard]] bool busy(Cycle now) const {
    return !queue_.empty() || offering() || now < inactive_from_;
  }
  [[nodiscard]] bool offering() const { return active_.count != 0; }

  void accept(Cycle now, const PrefetchCommand& command) {
    queue_.push({command, now + Cycles(2)});
  }

  /// Moves on at once, which nothing can tell from a cycle later: no grant follows another.
  Question grant(Cycle now) {
    const Question question = active_.first;
    const NetworkAddress next = question.page.address() + active_.stride;
    active_.first.page =
        Page(NetworkAddress(low_bits(next.value(), npa_bits_)), question.page.context());
    --active_.count;
    inactive_from_ = now + Cycles(2);
    return question;
  }

  /// Comes after this cycle's grant.
  void step(Cycle now) {
    if (now >= next_event()) {
      active_ = queue_.front().command;
      queue_.pop();
    }
  }

  [[nodiscard]] Cycle next_event() const {
    return offering() || queue_.empty() ? kNever : std::max(queue_.front().due, inactive_from_);
  }

 private:
  struct Queued {
    PrefetchCommand command;
    Cycle due;
  };

  unsigned npa_bits_;
  Fifo<Queued> queue_{4};
  PrefetchCommand active_;
  Cycle inactive_from_;
};

}  // namespace weft::mmu::golden
