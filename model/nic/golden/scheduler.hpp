// Messages in, grants out.
#pragma once

#include <vector>

#include "model/core/fifo.hpp"
#include "model/core/ring.hpp"
#include "model/nic/golden/pacer.hpp"
#include "model/nic/golden/ready_lists.hpp"
#include "model/nic/golden/waiting_lists.hpp"

namespace weft::nic::golden {

/// Works late: a pick or a move is made up for at the first step after it, and a step is asked for
/// only when a grant could follow. Messages are known long before they arrive, so a pick settles
/// its whole visit at once.
class Scheduler {
 public:
  explicit Scheduler(const Clock& clock);

  [[nodiscard]] const Timebase& timebase() const { return timebase_; }

  /// Makes every pick and move up to and including `now`. The other calls in a cycle follow it.
  void run_through(Cycle now) {
    if (now >= next_work_) {
      catch_up(now);
    }
  }
  /// Comes before `run_through(now)`.
  void jump(Cycle now, Word ns);

  /// Makes room for a flow that is being opened.
  void admit(FlowId flow);
  [[nodiscard]] Word sent(FlowId flow, Cycle start) const { return pacers_[flow].sent(start); }
  /// The message of the event that starts in `start`.
  void send(Cycle start, FlowId flow, const Terms& terms);

  /// The grant that is offered in `cycle`, if any.
  [[nodiscard]] const Grant* offer(Cycle cycle) const {
    return !grants_.empty() && grants_.front().from <= cycle ? &grants_.front().grant : nullptr;
  }
  void transfer(Cycle now);

  /// After the step in `now`: no edge before this one makes `offer` find a new grant.
  [[nodiscard]] Cycle next_event(Cycle now) const {
    return grants_.empty() || grants_.front().from <= now + Cycles(1)
               ? next_event_
               : std::min(next_event_, grants_.front().from - Cycles(1));
  }

  /// `idle_o` and `wake_time_o`, if the rest of the block is idle.
  [[nodiscard]] Rest rest(Cycle cycle) const;

 private:
  struct Message {
    Cycle arrives;
    FlowId flow = 0;
    Terms terms;
  };
  struct Move {
    Cycle from;
    FlowId flow = 0;
    std::uint8_t level = 0;
    std::uint8_t list = 0;
  };
  /// What one place holds.
  struct Offer {
    Cycle from;
    Grant grant;
    std::uint8_t copies = 0;  ///< That are still to be transferred.
  };

  [[nodiscard]] bool places_are_taken() const {
    return grants_.size() + idle_places_.size() == kPlaces;
  }
  [[nodiscard]] bool wakes(const Message& message) const {
    return message.terms.backlogged && !pacers_[message.flow].queued;
  }
  [[nodiscard]] bool is_called_back(FlowId flow, Cycle pick) const;
  [[nodiscard]] unsigned lead(Cycle cycle) const;
  [[nodiscard]] Cycle first_pick_within_lead(Cycle from) const;

  void catch_up(Cycle now);
  void plan();
  void deliver(Cycle now);
  void pick(Cycle now);
  void move(Cycle now);

  Cycle next_work_ = kNever;
  Cycle next_event_ = kNever;
  Cycle next_pick_ = kNever;
  Cycle next_move_ = kNever;
  Cycle picks_from_;
  Cycle moves_from_;
  Cycle last_work_;
  Cycle slow_picks_from_;
  Cycle last_transfer_seen_;  ///< From when the lead leaves out the last transfer.
  unsigned last_transfer_bytes_ = 0;
  unsigned granted_bytes_ = 0;  ///< Of all in `grants_`.
  bool held_back_ = false;      ///< A transfer may bring the next pick forward.

  Ring<Offer> grants_;
  /// When each place that got no grant is free again.
  Fifo<Cycle, kPickToRelease / kPickToPick> idle_places_;
  Fifo<Message, kLatency / kSpacing + 2> messages_;
  Fifo<Move, kPickToMove / kPickToPick + 2> visited_;
  Fifo<Move, 4> woken_;
  std::vector<Pacer> pacers_;
  Links links_;
  Timebase timebase_;
  ReadyLists ready_{timebase_, links_};
  WaitingLists waiting_{timebase_, links_};
};

}  // namespace weft::nic::golden
