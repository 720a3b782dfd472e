// Runs a program on symbols, at a pace that its caller sets.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/collective/connection_table.hpp"
#include "model/collective/program.hpp"
#include "model/collective/symbols.hpp"
#include "model/core/pool.hpp"

namespace weft::collective {

/// It knows which steps may start and what they compute. The caller says when a step finishes and
/// when a message arrives: the checker at once, the executor when the fabric does.
class Machine {
 public:
  /// Small numbers, which are used again once a message has been received.
  using MessageId = std::uint32_t;
  /// Numbers the lanes of all ranks.
  using LaneId = std::uint32_t;

  struct Started {
    LaneId lane = 0;
    StepId id;
    Step step;
    MessageId received = 0;  ///< If the step receives.
    MessageId sent = 0;      ///< If it sends.
    /// What it writes or sends, chunk by chunk. Valid until the next start.
    std::span<const Symbol> result;
  };

  /// Told now and then how many more steps have started. It may be empty.
  using OnSteps = std::function<void(std::uint64_t)>;

  /// The program must have passed `validate`.
  explicit Machine(const Program& program, OnSteps on_steps = {});

  /// Starts a step that need not wait, if there is one. It reads and writes its chunks at once.
  /// Throws `CheckFailed` if it meets a message that does not fit it.
  std::optional<Started> start_next();
  void finish(LaneId lane);
  void deliver(MessageId message);

  /// Call it when nothing more can start. Throws `CheckFailed` unless all steps have finished, all
  /// messages were received and all outputs are right.
  void check_finished() const;

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Lane {
    StepId next;                 ///< The first step that has not finished.
    LaneId next_waiter = kNone;  ///< Links the lanes that wait for the same thing.
  };
  struct Message {
    StepId sender;
    boost::container::small_vector<Symbol, 1> symbols;
    bool delivered = false;
    MessageId next = kNone;
  };
  struct Connection {
    MessageId oldest = kNone;
    MessageId newest = kNone;
    LaneId first_waiter = kNone;
  };

  [[nodiscard]] bool finished(LaneId lane) const;
  [[nodiscard]] bool blocked_by_dependency(StepId id, const Step& step) const;
  void make_ready(LaneId lane);
  void wake(LaneId first_waiter);
  bool must_wait(LaneId lane, const Step& step);
  Started start(LaneId lane, const Step& step);
  MessageId take_message(StepId id, const Step& step);
  MessageId post_message(StepId id, const Step& step);
  void compute(StepId id, const Step& step);
  [[nodiscard]] std::optional<LaneId> find_sender(StepId id, const Step& step) const;
  [[nodiscard]] std::string describe_deadlock(LaneId first_stuck) const;

  const Program& program_;
  OnSteps on_steps_;
  std::uint64_t steps_started_ = 0;
  Symbols symbols_;
  std::vector<LaneId> first_lanes_;  ///< Of each rank, and one more.
  std::vector<Lane> lanes_;
  /// The least goes first. The lanes from `never_tried_` on are ready too, and kept out of the
  /// heap.
  std::priority_queue<LaneId, std::vector<LaneId>, std::greater<>> ready_;
  LaneId never_tried_ = 0;
  std::unordered_map<std::uint64_t, LaneId> step_waiters_;  ///< By the awaited lane and step.
  ConnectionTable<Connection> connections_;
  std::uint64_t unreceived_ = 0;
  Pool<Message> messages_;
  std::vector<Symbol> result_;
};

}  // namespace weft::collective
