#include "tb/random/nic_scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::tb {
namespace {

using nic::Operation;
using nic::Protocol;

constexpr unsigned kPaceFraction = 22;
constexpr std::uint64_t kTooManyBytes = std::uint64_t{1} << 35U;

std::int64_t time_for(std::uint64_t bytes, const NicCommand& settings) {
  return static_cast<std::int64_t>(bytes * settings.pace >> kPaceFraction);
}

bool changes_a_flow(Operation operation) { return operation <= Operation::kCloseFlow; }

}  // namespace

template <typename... Values>
void NicScoreboard::require(bool condition, const char* complaint, const Values&... values) const {
  if (!condition) {
    throw CheckFailed(fmt::format("cycle {}: {}", now_.cycle.value(),
                                  fmt::format(fmt::runtime(complaint), values...)));
  }
}

const NicScoreboard::Flow* NicScoreboard::find(std::uint16_t id) const {
  const auto found = flows_.find(id);
  return found != flows_.end() && found->second.open ? &found->second : nullptr;
}

bool NicScoreboard::may_open(std::uint16_t id) const {
  const auto found = flows_.find(id);
  return found == flows_.end() || found->second.open || horizon_.cycle >= found->second.changed;
}

void NicScoreboard::observe(Instant now, const nic::Inputs& in, const nic::Outputs& out) {
  now_ = now;
  // A holder that is ready again has had its arrival admitted, which no later command overtakes.
  if (doorbell_ && out.doorbell_ready) {
    admit(*doorbell_, doorbell_ns_);
    doorbell_.reset();
  }
  if (feedback_ && out.feedback_ready) {
    admit(*feedback_);
    feedback_.reset();
  }
  if (in.doorbell_valid && out.doorbell_ready) {
    doorbell_ = in.doorbell;
    doorbell_ns_ = now.ns;
  }
  if (in.feedback_valid && out.feedback_ready) {
    feedback_ = in.feedback;
  }

  require(!waiting_grant_ || (out.grant_valid && out.grant == *waiting_grant_),
          "a grant changed before it was taken");
  waiting_grant_ = out.grant_valid && !in.grant_ready ? std::optional(out.grant) : std::nullopt;
  const Instant earlier = std::exchange(recent_[observed_++ % recent_.size()], now);
  if (out.grant_valid && in.grant_ready) {
    take(out.grant);
    note_transfer(out.grant.bytes);
  } else if (!waiting_grant_ && earlier.cycle > horizon_.cycle) {
    horizon_ = earlier;
  }
}

void NicScoreboard::note_transfer(unsigned bytes) {
  transfers_.push_back({now_, bytes});
  if (transfers_.size() > kUncounted) {
    counted_bytes_ += transfers_[transfers_.size() - 1 - kUncounted].bytes;
  }
  while (transfers_.size() == kMostWaitingGrants || counted_bytes_ >= kFullLead) {
    const Transfer& awaited = transfers_.front();
    if (awaited.when.cycle > horizon_.cycle) {
      horizon_ = awaited.when;
    }
    counted_bytes_ -= awaited.bytes;
    transfers_.pop_front();
  }
}

void NicScoreboard::admit(const nic::Doorbell& doorbell, std::int64_t ns) {
  if (find(doorbell.flow) == nullptr) {
    ++seen_[nic::kRefusedDoorbells];
    return;
  }
  Flow& flow = flows_[doorbell.flow];
  ++seen_[nic::kDoorbells];
  flow.rung += doorbell.bytes;
  ++flow.mergeable_doorbells;
  if (flow.rung >= kTooManyBytes) {
    doubtful_doorbells_ += std::exchange(flow.mergeable_doorbells, 0);
  }
  if (std::exchange(flow.released, false)) {
    flow.floor = ns - time_for(flow.settings.burst, flow.settings);
  }
}

void NicScoreboard::admit(const nic::Feedback& feedback) {
  if (find(feedback.flow) == nullptr) {
    ++seen_[nic::kIgnoredFeedback];
    return;
  }
  constexpr std::array kCounters{nic::kAcks, nic::kCnps, nic::kLosses, nic::kTimeouts};
  ++seen_[kCounters.at(static_cast<unsigned>(feedback.kind))];
  seen_[nic::kMarkedAcks] += feedback.kind == nic::FeedbackKind::kAck && feedback.ecn ? 1 : 0;
  const Protocol protocol = flows_[feedback.flow].settings.protocol;
  seen_[nic::kCuts] += protocol != Protocol::kFixed && protocol != Protocol::kHoma ? 1 : 0;
}

void NicScoreboard::take(const nic::Grant& grant) {
  ++seen_[nic::kGrants];
  seen_[nic::kGrantedBytes] += grant.bytes;
  require(flows_.contains(grant.flow), "a grant for flow {}, which was never open", grant.flow);
  Flow& flow = flows_[grant.flow];
  const NicCommand& settings = flow.settings;
  flow.granted += grant.bytes;
  require(flow.granted <= flow.rung, "flow {} was granted {} bytes, but only {} were rung",
          grant.flow, flow.granted, flow.rung);
  require(grant.bytes > 0 && grant.bytes <= settings.packet,
          "flow {} was granted {} bytes, but its packet size is {}", grant.flow, grant.bytes,
          settings.packet);
  if (horizon_.cycle < flow.changed) {
    flow.next = kLongAgo;
    return;
  }
  require(flow.open, "a grant for flow {}, long after it was closed", grant.flow);
  const bool fixed = settings.protocol == Protocol::kFixed;
  const bool raised = flow.mode.priorities && !fixed && grant.priority > settings.priority;
  require(settings.protocol == Protocol::kHoma || grant.priority == settings.priority || raised,
          "flow {} was granted priority {}, not {}", grant.flow, grant.priority, settings.priority);
  // A protocol that sets a pace of its own has a longer credit with it.
  if (fixed || settings.protocol == Protocol::kHoma ||
      (settings.protocol != Protocol::kDcqcn && settings.protocol != Protocol::kSwift &&
       !flow.mode.paces_window)) {
    check_pace(grant, flow);
  }
}

void NicScoreboard::check_pace(const nic::Grant& grant, Flow& flow) const {
  require(flow.next <= now_.ns, "flow {} is {} ns ahead of its rate, burst and credit", grant.flow,
          flow.next - now_.ns);
  const NicCommand& settings = flow.settings;
  const std::int64_t credit = settings.credit +
                              time_for(settings.packet + settings.overhead, settings) + 1 +
                              time_for(settings.burst, settings);
  if (const std::int64_t least = std::max(flow.floor, horizon_.ns - credit); least > flow.next) {
    flow.next = least;
    flow.next_fraction = 0;
  }
  const unsigned charged =
      std::max<unsigned>(grant.bytes, nic::kSmallestPacket) + settings.overhead;
  flow.next_fraction += charged * settings.pace;
  flow.next += static_cast<std::int64_t>(flow.next_fraction >> kPaceFraction);
  flow.next_fraction %= std::uint64_t{1} << kPaceFraction;
}

bool NicScoreboard::is_refused(const NicCommand& command) const {
  const bool open = find(command.index) != nullptr;
  if (command.operation == Operation::kOpenFlow) {
    return open || command.index >= config_.flows || command.job >= config_.jobs ||
           !config_.has(command.protocol) || command.packet < nic::kSmallestPacket ||
           command.packet > nic::kLargestPacket;
  }
  if (command.operation <= Operation::kReadFlow) {
    return !open;
  }
  if (command.operation <= Operation::kReadJob) {
    return command.index >= config_.jobs;
  }
  return command.operation > Operation::kCaptureAndClear;
}

void NicScoreboard::set_mode(unsigned job, NicJobMode mode) {
  jobs_[job] = mode;
  for (auto& [id, flow] : flows_) {
    if (flow.settings.job == job) {
      flow.mode.paces_window |= mode.paces_window;
      flow.mode.priorities |= mode.priorities;
    }
  }
}

void NicScoreboard::begin(const NicCommand& command) {
  command_ = command;
  must_refuse_ = is_refused(command);
  for (auto& [id, flow] : flows_) {
    flow.mergeable_doorbells = 0;
  }
  if (command.operation == Operation::kApply) {
    credit_ = command.credit;
    for (auto& [id, flow] : flows_) {
      flow.settings.credit = std::max(flow.settings.credit, credit_);
    }
  }
  if (command.operation == Operation::kSetJob || command.operation == Operation::kClearJob) {
    set_mode(command.index, command.mode);
  }
  least_ = seen_;
  least_[nic::kGrants] = before_command_[nic::kGrants];
  least_[nic::kGrantedBytes] = before_command_[nic::kGrantedBytes];
  least_[nic::kDoorbells] -= doubtful_doorbells_;
  least_[nic::kCuts] = totals_[nic::kCuts];
  most_ = seen_;
  most_[nic::kRefusedDoorbells] += doubtful_doorbells_;
  if (must_refuse_ || !changes_a_flow(command.operation)) {
    return;
  }
  Flow& flow = flows_[command.index];
  if (command.operation == Operation::kOpenFlow) {
    flow = {.open = true, .settings = command};
    flow.settings.credit = credit_;
  } else if (command.operation == Operation::kLimitFlow) {
    flow.settings.pace = command.pace;
    flow.settings.burst = command.burst;
    flow.settings.priority = command.priority;
  } else {
    flow.open = false;
  }
  flow.mode = jobs_[flow.settings.job];
  flow.changed = kNever;
  flow.released = false;
  flow.floor = flow.next = kLongAgo;
}

void NicScoreboard::end(bool refused) {
  require(refused == must_refuse_, "operation {} on {} was wrongly {}",
          static_cast<unsigned>(command_.operation), command_.index,
          refused ? "refused" : "accepted");
  if (!refused && changes_a_flow(command_.operation)) {
    flows_[command_.index].changed = now_.cycle;
  }
  most_[nic::kGrants] = seen_[nic::kGrants];
  most_[nic::kGrantedBytes] = seen_[nic::kGrantedBytes];
}

void NicScoreboard::check_counters(const nic::Counters& shown) {
  for (std::size_t i = 0; i < shown.size(); ++i) {
    totals_[i] = cleared_[i] + shown[i];
    require(totals_[i] >= least_[i] && totals_[i] <= most_[i], "{} is {}; the host saw {} to {}",
            nic::kCounterNames[i], totals_[i], least_[i], most_[i]);
  }
  const std::uint64_t counted = totals_[nic::kDoorbells] + totals_[nic::kRefusedDoorbells];
  const std::uint64_t rung = most_[nic::kDoorbells] + least_[nic::kRefusedDoorbells];
  require(counted == rung, "{} doorbells were counted, but {} were rung", counted, rung);
  if (command_.operation == Operation::kCaptureAndClear) {
    cleared_ = totals_;
  }
}

void NicScoreboard::drained() {
  for (auto& [id, flow] : flows_) {
    flow.released = true;
  }
}

}  // namespace weft::tb
