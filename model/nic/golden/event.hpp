// What the intake makes of a flow's arrivals of one kind.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/nic/golden/fixed_point.hpp"
#include "model/nic/golden/flow_list.hpp"
#include "model/nic/port.hpp"

namespace weft::nic::golden {

/// In their cyclic order.
enum class Kind : std::uint8_t { kDoorbell, kAck, kMarkedAck, kCnp, kLoss, kTimeout };

inline constexpr unsigned kKinds = 6;
inline constexpr Word kMostEventBytes = Word{1} << 35U;

constexpr Kind kind_of(const Feedback& feedback) {
  return feedback.kind == FeedbackKind::kAck
             ? (feedback.ecn ? Kind::kMarkedAck : Kind::kAck)
             : static_cast<Kind>(static_cast<unsigned>(feedback.kind) + 2);
}

struct Event {
  Word bytes = 0;
  std::uint32_t count = 0;
  std::uint32_t delay = 0;  ///< Only an ACK has one.
  FlowId flow = 0;
  Kind kind = Kind::kDoorbell;

  [[nodiscard]] bool is_ack() const { return kind == Kind::kAck || kind == Kind::kMarkedAck; }
  /// Not for a doorbell.
  [[nodiscard]] FeedbackKind feedback_kind() const {
    return static_cast<FeedbackKind>(std::max(static_cast<unsigned>(kind), 2U) - 2);
  }
};

static_assert(kind_of({.kind = FeedbackKind::kCnp}) == Kind::kCnp &&
              kind_of({.kind = FeedbackKind::kLoss}) == Kind::kLoss &&
              kind_of({.kind = FeedbackKind::kTimeout}) == Kind::kTimeout);

}  // namespace weft::nic::golden
