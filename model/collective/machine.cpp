#include "model/collective/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::collective {
namespace {

constexpr std::size_t kMostWaitsShown = 12;
constexpr std::uint64_t kStepsPerReport = 1024;

std::uint64_t step_key(Machine::LaneId lane, std::uint32_t step) {
  return std::uint64_t{lane} << 32U | step;
}

std::uint64_t inbound(StepId id, const Step& step) {
  return connection(step.receive_from, id.rank, step.channel);
}

std::uint64_t outbound(StepId id, const Step& step) {
  return connection(id.rank, step.send_to, step.channel);
}

}  // namespace

Machine::Machine(const Program& program, OnSteps on_steps)
    : program_(program),
      on_steps_(std::move(on_steps)),
      symbols_(program),
      connections_(program.shape().ranks, {}) {
  for (std::uint32_t rank = 0; rank < program.shape().ranks; ++rank) {
    first_lanes_.push_back(static_cast<LaneId>(lanes_.size()));
    for (std::uint32_t lane = 0; lane < program.lanes(rank); ++lane) {
      lanes_.push_back({.next = {rank, lane, 0}});
    }
  }
  first_lanes_.push_back(static_cast<LaneId>(lanes_.size()));
}

std::optional<Machine::Started> Machine::start_next() {
  while (!ready_.empty() || never_tried_ < lanes_.size()) {
    if (ready_.empty()) {
      make_ready(never_tried_++);
      continue;
    }
    const LaneId lane = ready_.top();
    ready_.pop();
    const Step step = program_.step(lanes_[lane].next);
    if (!must_wait(lane, step)) {
      return start(lane, step);
    }
  }
  return std::nullopt;
}

void Machine::finish(LaneId lane) {
  if (const auto waiters = step_waiters_.extract(step_key(lane, lanes_[lane].next.step++))) {
    wake(waiters.mapped());
  }
  make_ready(lane);
}

void Machine::deliver(MessageId message) {
  const StepId sender = messages_[message].sender;
  messages_[message].delivered = true;
  Connection& link = connections_[outbound(sender, program_.step(sender))];
  wake(std::exchange(link.first_waiter, kNone));
}

void Machine::check_finished() const {
  for (LaneId lane = 0; lane < lanes_.size(); ++lane) {
    if (!finished(lane)) {
      throw CheckFailed(describe_deadlock(lane));
    }
  }
  if (unreceived_ > 0) {
    const auto has_message = [](const Connection& link) { return link.oldest != kNone; };
    const StepId sender = messages_[connections_.find_first(has_message)->oldest].sender;
    const Step step = program_.step(sender);
    throw CheckFailed(fmt::format("{}: sends to rank {} on channel {}, and no step receives it",
                                  program_.origin(sender), step.send_to, step.channel));
  }
  symbols_.check_outputs();
}

bool Machine::finished(LaneId lane) const {
  const StepId next = lanes_[lane].next;
  return next.step == program_.steps(next.rank, next.lane);
}

bool Machine::blocked_by_dependency(StepId id, const Step& step) const {
  return step.after &&
         lanes_[first_lanes_[id.rank] + step.after->lane].next.step <= step.after->step;
}

void Machine::make_ready(LaneId lane) {
  if (!finished(lane)) {
    ready_.push(lane);
  }
}

void Machine::wake(LaneId first_waiter) {
  for (LaneId lane = first_waiter; lane != kNone; lane = lanes_[lane].next_waiter) {
    make_ready(lane);
  }
}

/// If it must, the lane joins the waiters.
bool Machine::must_wait(LaneId lane, const Step& step) {
  const StepId id = lanes_[lane].next;
  LaneId* first_waiter = nullptr;
  if (step.after && blocked_by_dependency(id, step)) {
    const std::uint64_t key = step_key(first_lanes_[id.rank] + step.after->lane, step.after->step);
    first_waiter = &step_waiters_.try_emplace(key, kNone).first->second;
  } else if (uses(step.action).receives) {
    Connection& link = connections_[inbound(id, step)];
    if (link.oldest == kNone || !messages_[link.oldest].delivered) {
      first_waiter = &link.first_waiter;
    }
  }
  if (first_waiter != nullptr) {
    lanes_[lane].next_waiter = std::exchange(*first_waiter, lane);
  }
  return first_waiter != nullptr;
}

Machine::Started Machine::start(LaneId lane, const Step& step) {
  if (++steps_started_ % kStepsPerReport == 0 && on_steps_) {
    on_steps_(kStepsPerReport);
  }
  Started started{.lane = lane, .id = lanes_[lane].next, .step = step};
  const Uses used = uses(step.action);
  result_.clear();
  if (used.receives) {
    started.received = take_message(started.id, step);
  }
  compute(started.id, step);
  if (used.sends) {
    started.sent = post_message(started.id, step);
  }
  started.result = result_;
  return started;
}

/// Leaves the symbols of a send in `result_`, and those of a put in their place.
Machine::MessageId Machine::take_message(StepId id, const Step& step) {
  Connection& link = connections_[inbound(id, step)];
  const MessageId number = link.oldest;
  const Message message = messages_.take(number);
  link.oldest = message.next;
  --unreceived_;

  const Step sending = program_.step(message.sender);
  const bool put = sending.action == Action::kPut;
  if (put != (step.action == Action::kAwait) || sending.count != step.count) {
    throw CheckFailed(
        fmt::format("{}: expects a {} of {} chunks, but meets a {} of {} from {}",
                    program_.origin(id), step.action == Action::kAwait ? "put" : "send", step.count,
                    put ? "put" : "send", sending.count, program_.origin(message.sender)));
  }
  if (put) {
    for (std::uint32_t n = 0; n < step.count; ++n) {
      symbols_.write(message.sender, id.rank, sending.destination, n, message.symbols[n]);
    }
  } else {
    result_.assign(message.symbols.begin(), message.symbols.end());
  }
  return number;
}

Machine::MessageId Machine::post_message(StepId id, const Step& step) {
  const MessageId number =
      messages_.add({.sender = id, .symbols = {result_.begin(), result_.end()}});
  Connection& link = connections_[outbound(id, step)];
  (link.oldest == kNone ? link.oldest : messages_[link.newest].next) = number;
  link.newest = number;
  ++unreceived_;
  return number;
}

/// Reads all its chunks before it writes any, so source and destination may overlap.
void Machine::compute(StepId id, const Step& step) {
  const Uses used = uses(step.action);
  for (std::uint32_t n = 0; used.source && n < step.count; ++n) {
    const Symbol source = symbols_.read(id, step.source, n);
    if (used.receives) {
      result_[n] = symbols_.add(id, source, result_[n]);
    } else if (step.action == Action::kReduce) {
      result_.push_back(symbols_.add(id, symbols_.read(id, step.destination, n), source));
    } else {
      result_.push_back(source);
    }
  }
  if (used.destination && step.action != Action::kPut) {
    for (std::uint32_t n = 0; n < step.count; ++n) {
      symbols_.write(id, id.rank, step.destination, n, result_[n]);
    }
  }
}

/// A lane of the peer that has yet to send on the connection from which `step` receives.
std::optional<Machine::LaneId> Machine::find_sender(StepId id, const Step& step) const {
  for (LaneId lane = first_lanes_[step.receive_from]; lane < first_lanes_[step.receive_from + 1];
       ++lane) {
    for (StepId at = lanes_[lane].next; at.step < program_.steps(at.rank, at.lane); ++at.step) {
      const Step later = program_.step(at);
      if (uses(later.action).sends && outbound(at, later) == inbound(id, step)) {
        return lane;
      }
    }
  }
  return std::nullopt;
}

/// Follows who waits for whom until the chain ends or closes.
std::string Machine::describe_deadlock(LaneId first_stuck) const {
  std::vector<std::string> waits;
  std::unordered_set<LaneId> seen;
  std::optional<LaneId> lane = first_stuck;
  while (lane && seen.insert(*lane).second) {
    const StepId id = lanes_[*lane].next;
    const Step step = program_.step(id);
    std::string awaited;
    if (step.after && blocked_by_dependency(id, step)) {
      awaited = program_.origin({id.rank, step.after->lane, step.after->step});
      lane = first_lanes_[id.rank] + step.after->lane;
    } else {
      lane = find_sender(id, step);
      awaited = fmt::format("a message from rank {} on channel {}{}", step.receive_from,
                            step.channel, lane ? "" : ", which no step is left to send");
    }
    waits.push_back(fmt::format("{} waits for {}", program_.origin(id), awaited));
  }
  if (lane) {
    waits.back() += fmt::format(", and so for {} again", program_.origin(lanes_[*lane].next));
  }
  if (waits.size() > kMostWaitsShown) {
    const std::size_t hidden = waits.size() - kMostWaitsShown + 1;
    waits.erase(waits.begin() + kMostWaitsShown - 1, waits.end() - 1);
    waits[kMostWaitsShown - 2] = fmt::format("({} more)", hidden);
  }
  return fmt::format("deadlock:\n  {}", fmt::join(waits, "\n  "));
}

}  // namespace weft::collective
