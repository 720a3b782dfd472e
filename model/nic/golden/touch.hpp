// What a protocol is told about one piece of feedback.
#pragma once

#include "model/nic/golden/job.hpp"
#include "model/nic/port.hpp"

namespace weft::nic::golden {

struct Touch {
  FeedbackKind kind = FeedbackKind::kAck;
  bool ecn = false;
  Word delay = 0;
  Word bytes = 0;    ///< b.
  Word flight = 0;   ///< Before the event.
  Word elapsed = 0;  ///< dt.
  Word packet = 0;
  const Job& job;  ///< After the event.

  [[nodiscard]] bool is_ack() const { return kind == FeedbackKind::kAck; }
};

}  // namespace weft::nic::golden
