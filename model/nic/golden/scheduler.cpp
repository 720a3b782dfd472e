#include "model/nic/golden/scheduler.hpp"

#include <algorithm>
#include <bit>

namespace weft::nic::golden {
namespace {

constexpr Cycles kPickToEdge = kPickToOffer - Cycles(1);
constexpr Cycles kMoveToEdge = kMoveToReadySeen + kPickToEdge;

// `rest` relies on this: work that is still to be made up for is too recent for the block to idle.
static_assert(kMoveToEdge <= kQuietBeforeIdle);
static_assert(kLatency > kPickToRelease);
static_assert(kPickToSlowPick >= kPickToOffer);

}  // namespace

Scheduler::Scheduler(const Clock& clock) : timebase_(clock) {}

[[gnu::noinline]] void Scheduler::jump(Cycle now, Word ns) {
  if (now > next_work_) {
    catch_up(now - Cycles(1));
  }
  ready_.settle(now);
  timebase_.jump(now, ns);
  waiting_.foresee_again(now);
  plan();
}

void Scheduler::admit(FlowId flow) {
  if (flow >= pacers_.size()) {
    pacers_.resize(flow + 1);
    links_.resize(flow + 1);
  }
}

void Scheduler::send(Cycle start, FlowId flow, const Terms& terms) {
  deliver(start);
  Message& message = messages_.push();
  message.arrives = start + kLatency;
  message.flow = flow;
  message.terms = terms;
  const Cycle asks = message.arrives + kMessageToMove;
  if (asks < next_move_ && wakes(message)) {
    next_move_ = asks;
    next_work_ = std::min(next_work_, asks);
    next_event_ = std::min(next_event_, asks + kMoveToEdge);
  }
}

void Scheduler::transfer(Cycle now) {
  last_transfer_seen_ = now + kTransferToLead;
  last_transfer_bytes_ = grants_.front().grant.bytes;
  granted_bytes_ -= last_transfer_bytes_;
  if (--grants_.front().copies == 0) {
    grants_.pop();
  }
  picks_from_ = std::max(picks_from_, now + Cycles(1));
  if (held_back_) {
    plan();
  }
}

Rest Scheduler::rest(Cycle cycle) const {
  if (next_work_ < cycle || cycle <= last_work_ + kQuietBeforeIdle) {
    return {};
  }
  const LevelMask watched = waiting_.occupied() | ready_.ageing(cycle - kWatchedToWakeTime);
  const unsigned bits = watched != 0 ? slot_bits(std::countr_zero(watched)) : kUnwatchedSlotBits;
  const Word slot_end = (timebase_.time(cycle - kTimeToWakeTime) | ones(bits)) + 1;
  return {true, static_cast<std::uint32_t>(slot_end)};
}

[[gnu::flatten, gnu::noinline]] void Scheduler::catch_up(Cycle now) {
  do {
    last_work_ = next_work_;
    deliver(next_work_);
    if (next_pick_ == next_work_) {
      pick(next_work_);
    } else {
      move(next_work_);
    }
    plan();
  } while (next_work_ <= now);
}

/// For a cycle after the last pick and the last transfer.
unsigned Scheduler::lead(Cycle cycle) const {
  unsigned bytes = granted_bytes_ + (cycle < last_transfer_seen_ ? last_transfer_bytes_ : 0);
  for (unsigned i = grants_.size(); i != 0 && grants_[i - 1].from > cycle; --i) {
    bytes -= grants_[i - 1].copies * grants_[i - 1].grant.bytes;
  }
  return bytes;
}

/// If no more grants are transferred.
Cycle Scheduler::first_pick_within_lead(Cycle from) const {
  for (Cycle cycle = from;; cycle += Cycles(1)) {
    if (lead(cycle) < (cycle < slow_picks_from_ ? kLongLead : kFullLead)) {
      return cycle;
    }
    // From here on the lead can only rise, and it has done so before a slow pick.
    if (cycle >= last_transfer_seen_) {
      return granted_bytes_ < kFullLead ? slow_picks_from_ : kNever;
    }
  }
}

void Scheduler::plan() {
  const Cycle unhindered = std::max(ready_.ready_from(), picks_from_);
  next_pick_ = unhindered;
  if (places_are_taken()) {
    next_pick_ = std::max(next_pick_, idle_places_.empty() ? kNever : idle_places_.front());
  }
  if (granted_bytes_ + last_transfer_bytes_ >= kLongLead && next_pick_ != kNever) {
    next_pick_ = first_pick_within_lead(next_pick_);
  }
  held_back_ = next_pick_ != unhindered;

  Cycle asks = waiting_.expired_from();
  if (!visited_.empty()) {
    asks = std::min(asks, visited_.front().from);
  }
  if (!woken_.empty()) {
    asks = std::min(asks, woken_.front().from);
  }
  // A flow that is queued now is released only by a pick, and then there is a new plan.
  for (unsigned i = 0; i < messages_.size() && messages_[i].arrives + kMessageToMove < asks; ++i) {
    if (wakes(messages_[i])) {
      asks = messages_[i].arrives + kMessageToMove;
    } else if (messages_[i].arrives > after(next_pick_, kPickToRelease)) {
      break;
    }
  }
  next_move_ = std::max(asks, moves_from_);

  next_work_ = std::min(next_pick_, next_move_);
  next_event_ = std::min(after(next_pick_, kPickToEdge), after(next_move_, kMoveToEdge));
}

/// Takes in the messages that a pick in `now` would see.
void Scheduler::deliver(Cycle now) {
  while (!messages_.empty() && messages_.front().arrives <= now + kPickToLastMessageSeen) {
    const Message& message = messages_.front();
    Pacer& pacer = pacers_[message.flow];
    if (wakes(message)) {
      pacer.queued = true;
      woken_.push(
          {message.arrives + kMessageToMove, message.flow,
           std::min<decltype(message.terms.level)>(message.terms.level, kHighestWakeLevel)});
    }
    pacer.terms = message.terms;
    messages_.pop();
  }
}

bool Scheduler::is_called_back(FlowId flow, Cycle pick) const {
  for (unsigned i = 0; i < messages_.size() && messages_[i].arrives < pick + kPickToRelease; ++i) {
    if (messages_[i].flow == flow && messages_[i].terms.backlogged) {
      return true;
    }
  }
  return false;
}

void Scheduler::pick(Cycle now) {
  picks_from_ = now + kPickToPick;
  slow_picks_from_ = now + kPickToSlowPick;
  while (!idle_places_.empty() && idle_places_.front() <= now) {
    idle_places_.pop();
  }
  const FlowId flow = ready_.pick(now);
  Pacer& pacer = pacers_[flow];
  Verdict verdict = pacer.visit(now, timebase_.time(now), [&] { return lead(now) >= kLongLead; });

  if (verdict.grants != 0) {
    grants_.push() = {now + kPickToOffer,
                      {flow, static_cast<std::uint16_t>(verdict.bytes), pacer.terms.priority},
                      static_cast<std::uint8_t>(verdict.grants)};
    granted_bytes_ += verdict.grants * verdict.bytes;
  } else {
    idle_places_.push(now + kPickToRelease);
  }
  if (verdict.list == Verdict::kReleased) {
    if (!is_called_back(flow, now)) {
      pacer.queued = false;
      return;
    }
    verdict.list = Verdict::kReadyList;
  }
  visited_.push(
      {now + kPickToMove, flow, pacer.terms.level, static_cast<std::uint8_t>(verdict.list)});
}

void Scheduler::move(Cycle now) {
  moves_from_ = now + Cycles(1);
  if (!visited_.empty() && visited_.front().from == now) {
    const Move visited = visited_.front();
    visited_.pop();
    if (visited.list == Verdict::kReadyList) {
      ready_.add(now, visited.level, {visited.flow, visited.flow});
    } else {
      waiting_.add(now, visited.level, visited.list, visited.flow);
    }
  } else if (!woken_.empty() && woken_.front().from <= now) {
    const Move woken = woken_.front();
    woken_.pop();
    pacers_[woken.flow].wake(timebase_.time(woken.from - kMessageToMove));
    ready_.add(now, woken.level, {woken.flow, woken.flow});
  } else {
    const WaitingLists::Expired expired = waiting_.take(now);
    ready_.add(now, expired.level, expired.flows);
  }
}

}  // namespace weft::nic::golden
