#include "sw/experiments/pace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "model/core/axi_lite_master.hpp"
#include "model/core/errors.hpp"
#include "model/core/journal.hpp"
#include "sw/experiments/pace_line.hpp"

namespace weft::experiments {
namespace {

/// In an otherwise empty block, by the timing contract.
constexpr Cycles kDoorbellToGrant{98};
/// Four times what the largest block takes to clear itself.
constexpr Cycles kPacePatience{4 * std::uint64_t{nic::kMostFlows}};
/// A flow rings again when less than this is left, which lasts for milliseconds at any rate.
constexpr Bytes kLowBacklog{1U << 30U};
constexpr std::uint64_t kStepsInAReport = 1U << 16U;
constexpr std::uint64_t kCounterMask = (std::uint64_t{1} << 48U) - 1;

void validate(std::span<const driver::FlowSettings> flows, const PaceSettings& settings) {
  nic::validate(settings.nic);
  check_range("the number of flows", flows.size(), {1, settings.nic.flows});
  check_range("duration", settings.duration, kPaceDurationRange);
  check_range("line_rate", settings.line_rate, driver::kRateRange);
  check_range("the clock's period", settings.clock.period, {Picoseconds(1), nic::kLongestPeriod});
}

class PaceRun {
 public:
  PaceRun(std::span<const driver::FlowSettings> flows, const PaceSettings& settings,
          nic::Port& block, Timeline& timeline)
      : block_(block),
        timeline_(timeline),
        period_(settings.clock.period),
        duration_((settings.duration + period_ - Picoseconds(1)) / period_),
        line_(settings.line_rate, period_),
        bus_(block, "the NIC rate limiter", kPacePatience,
             {.wake = [] {}, .advance = [this] { await_response(); }}),
        driver_(bus_) {
    driver_.apply({.pacer_credit = settings.credit});
    for (const driver::FlowSettings& flow : flows) {
      const auto id = static_cast<std::uint16_t>(flows_.size());
      driver_.open_flow(driver::FlowId{id}, flow);
      flows_.push_back({.packet = flow.packet, .overhead = flow.overhead});
      queue_doorbell(id);
    }
  }

  PaceResult run(const Progress& progress) {
    const Cycle start = now_;
    if (Journal* journal = timeline_.journal()) {
      journal->start_at(period_ * start.value());
    }
    for (std::uint64_t steps = 1; now_ < end_; ++steps) {
      if (nic::Outlook* outlook = block_.outlook(); outlook != nullptr && doorbells_.empty()) {
        foresee(*outlook);
      }
      ring();
      take_grant();
      step();
      block_.inputs().doorbell_valid = false;
      block_.inputs().grant_ready = false;
      now_ = next_cycle();
      if (progress && steps % kStepsInAReport == 0) {
        progress(std::min(1.0, static_cast<double>((now_ - start).value()) /
                                   static_cast<double>(duration_.value())));
      }
    }
    PaceResult result{.counters = driver_.capture_counters()};
    if (result.counters.granted_bytes != (granted_.value() & kCounterMask)) {
      throw CheckFailed(
          fmt::format("the NIC rate limiter counted {} granted bytes; the line took {}",
                      result.counters.granted_bytes, granted_.value()));
    }
    for (const Flow& flow : flows_) {
      result.bytes.push_back(flow.measured);
    }
    return result;
  }

 private:
  struct Flow {
    Bytes packet;
    Bytes overhead;
    Bytes backlog;  ///< With the doorbells that wait.
    Cycle end = kNever;
    Bytes measured;
  };

  void step() {
    timeline_.advance_to(period_ * now_.value());
    bus_.drive(now_);
    block_.step(now_);
    now_ += Cycles(1);
  }

  void await_response() {
    if (nic::Outlook* outlook = block_.outlook()) {
      outlook->until = kNever;
    }
    step();
  }

  /// Only the line acts, until a flow may have to ring again.
  void foresee(nic::Outlook& outlook) const {
    outlook.until = end_;
    outlook.results = kCounterMask;
    outlook.line = line_.outlook();
    for (const Flow& flow : flows_) {
      outlook.results = std::min(outlook.results, (flow.backlog - kLowBacklog) / flow.packet + 1);
      outlook.line->costs.push_back(Line::cost_of(flow.packet + flow.overhead));
    }
  }

  [[nodiscard]] Cycle next_cycle() const {
    if (!doorbells_.empty()) {
      return now_;
    }
    const Cycle grant = block_.outputs().grant_valid ? line_.free_from() : kNever;
    return std::max(now_, std::min({block_.next_event(), grant, end_}));
  }

  void queue_doorbell(std::uint16_t id) {
    Flow& flow = flows_[id];
    const Bytes whole_packets = flow.packet * (kLowBacklog * 2 / flow.packet);
    flow.backlog += whole_packets;
    doorbells_.push_back({static_cast<std::uint32_t>(whole_packets.value()), id});
  }

  void ring() {
    if (doorbells_.empty()) {
      return;
    }
    const nic::Doorbell doorbell = doorbells_.front();
    block_.inputs().doorbell_valid = true;
    block_.inputs().doorbell = doorbell;
    if (!block_.outputs().doorbell_ready) {
      waited_ += Cycles(1);
      if (waited_ == kPacePatience) {
        throw CheckFailed(fmt::format(
            "deadlock: flow {} has waited {} cycles for the NIC rate limiter to take its doorbell",
            doorbell.flow, kPacePatience.value()));
      }
      return;
    }
    doorbells_.pop_front();
    waited_ = Cycles(0);
    Flow& flow = flows_[doorbell.flow];
    flow.end = std::min(flow.end, now_ + kDoorbellToGrant + duration_);
    end_ = flows_.back().end;
  }

  void take_grant() {
    if (!block_.outputs().grant_valid || now_ < line_.free_from()) {
      return;
    }
    const nic::Grant grant = block_.outputs().grant;
    const Bytes bytes(grant.bytes);
    if (grant.flow >= flows_.size() || bytes != flows_[grant.flow].packet) {
      throw CheckFailed(
          fmt::format("the NIC rate limiter granted {} bytes to flow {}, which has no "
                      "packet of that size",
                      grant.bytes, grant.flow));
    }
    block_.inputs().grant_ready = true;
    Flow& flow = flows_[grant.flow];
    line_.send(now_, bytes + flow.overhead);
    if (Journal* journal = timeline_.journal()) {
      journal->add({"flow", grant.flow}, "on the line", period_ * now_.value(),
                   period_ * line_.free_from().value());
    }
    granted_ += bytes;
    flow.measured += now_ < flow.end ? bytes : Bytes(0);
    flow.backlog -= bytes;
    if (flow.backlog < kLowBacklog) {
      queue_doorbell(grant.flow);
    }
  }

  nic::Port& block_;
  Timeline& timeline_;
  Picoseconds period_;
  Cycles duration_;
  Line line_;
  Cycle now_;
  Cycle end_ = kNever;
  AxiLiteMaster bus_;
  driver::NicDriver driver_;
  std::vector<Flow> flows_;
  std::deque<nic::Doorbell> doorbells_;
  Cycles waited_;
  Bytes granted_;
};

}  // namespace

PaceResult run_pace(std::span<const driver::FlowSettings> flows, const PaceSettings& settings,
                    sysc::Simulator& simulator, const Progress& progress) {
  validate(flows, settings);
  nic::Port& block = simulator.add_nic(settings.nic, settings.clock);
  PaceResult result;
  simulator.run(
      [&](Timeline& timeline) { result = run_pace(flows, settings, block, timeline, progress); });
  return result;
}

PaceResult run_pace(std::span<const driver::FlowSettings> flows, const PaceSettings& settings,
                    nic::Port& block, Timeline& timeline, const Progress& progress) {
  validate(flows, settings);
  return PaceRun(flows, settings, block, timeline).run(progress);
}

}  // namespace weft::experiments
