#include "model/nic/golden/flow_table.hpp"

namespace weft::nic::golden {
namespace {

static_assert(kCounterNames.size() == reg::counter_low::kCount);

constexpr Word kMostOutstanding = ones(35);

void take_limits(Flow& flow, const RegisterWords& words) {
  using namespace reg;
  flow.pace = words.wide(flow_pace_low::kOffset, flow_pace_high::kOffset);
  flow.burst = words[flow_burst::kOffset];
  flow.priority = static_cast<std::uint8_t>(words.get(flow_setup::kOffset, flow_setup::kPriority));
}

}  // namespace

Word FlowTable::begin(Cycle now, FlowId id) {
  const Word sent = scheduler_.sent(id, now);
  if (flows_[id].protocol == Protocol::kFixed) {
    flows_[id].done = sent;
  }
  return sent;
}

void FlowTable::send_message(Cycle now, FlowId id, Word sent) {
  const Flow& flow = flows_[id];
  scheduler_.send(now, id, flow.terms(time(now), sent, jobs_[flow.job], constants_));
}

Job& FlowTable::job(unsigned index) {
  if (index >= jobs_.size()) {
    jobs_.resize(index + 1);
  }
  return jobs_[index];
}

[[gnu::noinline]] void FlowTable::ring(Cycle now, const Event& doorbell) {
  if (!is_open(doorbell.flow)) {
    counters_[kRefusedDoorbells] += doorbell.count;
    return;
  }
  const Word sent = begin(now, doorbell.flow);
  Flow& flow = flows_[doorbell.flow];
  if (wrap_bytes(flow.rung - flow.done) + doorbell.bytes > kMostOutstanding) {
    counters_[kRefusedDoorbells] += doorbell.count;
    return;
  }
  counters_[kDoorbells] += doorbell.count;
  const bool was_active = flow.active();
  flow.rung = wrap_bytes(flow.rung + doorbell.bytes);
  if (flow.active() && !was_active) {
    wake(now, flow);
  }
  Terms terms = flow.terms(time(now), sent, jobs_[flow.job], constants_);
  if (doorbell.bytes == 0 && terms.limited) {
    const Word flight = sat32(wrap_bytes(sent - flow.done));
    terms.limit = std::max(terms.limit, flow.done + flight + 1);
  }
  scheduler_.send(now, doorbell.flow, terms);
}

void FlowTable::wake(Cycle now, Flow& flow) {
  const Word elapsed = flow.touch(time(now));
  Job& its_job = jobs_[flow.job];
  its_job.flow_wakes(time(now), constants_.phase);
  if (auto* window = std::get_if<Window>(&flow.control)) {
    window->wake(elapsed, constants_);
  } else if (auto* dcqcn = std::get_if<Dcqcn>(&flow.control)) {
    dcqcn->wake(elapsed, its_job, constants_);
  }
}

[[gnu::flatten, gnu::noinline]] void FlowTable::feed(Cycle now, const Event& feedback) {
  if (!is_open(feedback.flow)) {
    counters_[kIgnoredFeedback] += feedback.count;
    return;
  }
  constexpr std::array kCounterOfKind{kAcks, kCnps, kLosses, kTimeouts};
  const FeedbackKind kind = feedback.feedback_kind();
  counters_[kCounterOfKind[static_cast<unsigned>(kind)]] += feedback.count;
  const bool ack = kind == FeedbackKind::kAck;
  const bool cnp = kind == FeedbackKind::kCnp;
  const bool ecn = feedback.kind == Kind::kMarkedAck;
  counters_[kMarkedAcks] += ecn ? feedback.count : 0;

  const Word sent = begin(now, feedback.flow);
  Flow& flow = flows_[feedback.flow];
  const Word flight = wrap_bytes(sent - flow.done);
  const Word landed = cnp ? 0 : std::min(feedback.bytes, flight);
  const Word bytes = sat32(landed);
  const Word elapsed = flow.touch(time(now));
  const bool was_active = flow.active();
  flow.done = wrap_bytes(flow.done + landed);

  Job& its_job = jobs_[flow.job];
  its_job.acknowledge(ack ? bytes : 0);
  if (was_active && !flow.active()) {
    its_job.flow_rests(time(now));
  }

  if (auto* window = std::get_if<Window>(&flow.control)) {
    const Touch touch{kind,          ecn,     feedback.delay, bytes,
                      sat32(flight), elapsed, flow.packet,    its_job};
    counters_[kCuts] += window->feed(touch, constants_) ? 1 : 0;
  } else if (auto* dcqcn = std::get_if<Dcqcn>(&flow.control)) {
    dcqcn->catch_up(elapsed, ack ? bytes : 0, its_job, constants_);
    if (cnp && dcqcn->cut(its_job, constants_)) {
      ++counters_[kCuts];
    }
  }
  send_message(now, feedback.flow, sent);
}

bool FlowTable::command(Cycle now, RegisterWords& words) {
  const auto index = static_cast<FlowId>(words.get(reg::command::kOffset, reg::command::kIndex));
  const auto operation =
      static_cast<Operation>(words.get(reg::command::kOffset, reg::command::kOperation));
  const bool needs_flow = operation >= Operation::kLimitFlow && operation <= Operation::kReadFlow;
  const bool needs_job = operation >= Operation::kSetJob && operation <= Operation::kReadJob;
  if ((needs_flow && !is_open(index)) || (needs_job && index >= config_.jobs)) {
    return false;
  }
  switch (operation) {
    case Operation::kOpenFlow:
      return open_flow(now, index, words);
    case Operation::kLimitFlow:
      take_limits(flows_[index], words);
      send_message(now, index, begin(now, index));
      return true;
    case Operation::kCloseFlow:
      close_flow(now, index);
      return true;
    case Operation::kReadFlow:
      show_flow(now, index, words);
      return true;
    case Operation::kSetJob:
      job(index).set(words);
      return true;
    case Operation::kClearJob:
      job(index).clear();
      return true;
    case Operation::kReadJob:
      job(index).show(words);
      return true;
    case Operation::kApply:
      return true;
    case Operation::kCapture:
      show_counters(words);
      return true;
    case Operation::kCaptureAndClear:
      show_counters(words);
      counters_ = {};
      return true;
  }
  return false;
}

bool FlowTable::open_flow(Cycle now, FlowId id, const RegisterWords& words) {
  using namespace reg;
  Flow flow;
  flow.protocol = static_cast<Protocol>(words.get(flow_setup::kOffset, flow_setup::kProtocol));
  flow.job = static_cast<std::uint16_t>(words.get(flow_setup::kOffset, flow_setup::kJob));
  flow.packet = static_cast<std::uint16_t>(words.get(flow_packet::kOffset, flow_packet::kBytes));
  if (id >= config_.flows || is_open(id) || flow.job >= config_.jobs ||
      !config_.has(flow.protocol) || flow.packet < kSmallestPacket ||
      flow.packet > kLargestPacket) {
    return false;
  }
  job(flow.job);
  scheduler_.admit(id);
  flows_.resize(std::max<std::size_t>(flows_.size(), id + 1));

  flow.open = true;
  flow.overhead =
      static_cast<std::uint8_t>(words.get(flow_packet::kOffset, flow_packet::kOverhead));
  take_limits(flow, words);
  flow.rung = flow.done = scheduler_.sent(id, now);
  flow.last = time(now);
  if (flow.protocol == Protocol::kDcqcn) {
    flow.control = Dcqcn(constants_.dcqcn);
  } else if (flow.protocol != Protocol::kFixed && flow.protocol != Protocol::kHoma) {
    flow.control = Window(flow.protocol, constants_);
  }
  flows_[id] = flow;
  send_message(now, id, flow.rung);
  return true;
}

void FlowTable::close_flow(Cycle now, FlowId id) {
  Flow& flow = flows_[id];
  if (flow.active()) {
    jobs_[flow.job].flow_rests(time(now));
  }
  flow.open = false;
  send_message(now, id, begin(now, id));
}

void FlowTable::show_flow(Cycle now, FlowId id, RegisterWords& words) {
  using namespace reg;
  const Word sent = begin(now, id);
  const Flow& flow = flows_[id];
  Word alpha = 0;
  Word level = 0;
  Word target = 0;
  if (const auto* window = std::get_if<Window>(&flow.control)) {
    alpha = window->alpha();
    level = window->size() >> (kWindowFraction - kShareFraction);
    target = window->threshold() >> (kWindowFraction - kShareFraction);
  } else if (const auto* dcqcn = std::get_if<Dcqcn>(&flow.control)) {
    alpha = dcqcn->alpha();
    level = dcqcn->rate();
    target = dcqcn->target();
  }
  words[shown_flow::kOffset] =
      shown_flow::kAlpha.put(alpha) | shown_flow::kProtocol.put(static_cast<Word>(flow.protocol)) |
      shown_flow::kPriority.put(flow.terms(time(now), sent, jobs_[flow.job], constants_).priority);
  words[shown_flow_level::kOffset] = shown_flow_level::kValue.put(level);
  words[shown_flow_target::kOffset] = shown_flow_target::kValue.put(target);
  words[shown_flow_backlog::kOffset] = sat32(wrap_bytes(flow.rung - sent));
  words[shown_flow_flight::kOffset] = sat32(wrap_bytes(sent - flow.done));
}

void FlowTable::show_counters(RegisterWords& words) const {
  using namespace reg;
  for (std::uint32_t i = 0; i < counters_.size(); ++i) {
    words[counter_low::kOffset + i * counter_low::kStride] = counter_low::kValue.put(counters_[i]);
    words[counter_high::kOffset + i * counter_high::kStride] =
        counter_high::kValue.put(counters_[i] >> 32U);
  }
}

}  // namespace weft::nic::golden
