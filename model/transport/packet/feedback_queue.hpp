// The feedback that waits for a NIC rate limiter, which may take it more slowly than it comes.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "model/core/ring.hpp"
#include "model/nic/port.hpp"

namespace weft::packet {

/// Behind the front, which is on offer and never changes, a flow has at most one unmarked ACK, one
/// marked ACK and one CNP after its last loss or timeout. A further one is merged into its like:
/// the bytes add up, and the later delay counts.
class FeedbackQueue {
 public:
  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  [[nodiscard]] const nic::Feedback& front() { return waiting_.front(); }
  void pop() { waiting_.pop(); }

  void push(nic::Feedback feedback) {
    if (empty() || !merge(feedback)) {
      waiting_.push() = feedback;
    }
  }

 private:
  /// Where a flow's last unmarked ACK, marked ACK and CNP went, counted as `Ring::popped` is.
  using Positions = std::array<std::optional<std::uint32_t>, 3>;

  /// If it returns false, the caller pushes `feedback`.
  [[gnu::noinline]] bool merge(nic::Feedback feedback) {
    using enum nic::FeedbackKind;
    if (feedback.flow >= positions_.size()) {
      positions_.resize(feedback.flow + 1);
    }
    Positions& positions = positions_[feedback.flow];
    if (feedback.kind == kLoss || feedback.kind == kTimeout) {
      positions = {};
      return false;
    }
    const unsigned ack = feedback.ecn ? 1 : 0;
    std::optional<std::uint32_t>& position = positions.at(feedback.kind == kCnp ? 2 : ack);
    const std::uint32_t place = position ? *position - waiting_.popped() : 0;
    if (place > 0 && place < waiting_.size()) {
      nic::Feedback& earlier = waiting_[place];
      // Positions wrap, so a very old one may be another event's by now.
      if (earlier.flow == feedback.flow && earlier.kind == feedback.kind &&
          earlier.ecn == feedback.ecn &&
          feedback.bytes <= std::numeric_limits<std::uint32_t>::max() - earlier.bytes) {
        earlier.bytes += feedback.bytes;
        earlier.delay_ns = feedback.delay_ns;
        return true;
      }
    }
    position = waiting_.popped() + waiting_.size();
    return false;
  }

  Ring<nic::Feedback> waiting_;
  std::vector<Positions> positions_;  ///< For each flow.
};

}  // namespace weft::packet
