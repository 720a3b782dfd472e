#include "tb/random/ocs_scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "model/ocs/registers.hpp"

namespace weft::tb {
namespace {

/// After so many cycles without inputs, more of them show nothing new.
constexpr Cycles kLongestMemory{8};

}  // namespace

OcsScoreboard::OcsScoreboard(const ocs::Config& config)
    : config_(config), stream_(config), player_(config), registers_(config) {
  quiet_.links.assign(config.switches, std::vector<std::uint32_t>(config.ports));
}

void OcsScoreboard::observe(Cycle now, const ocs::Inputs& in, const ocs::Outputs& out) {
  try {
    for (Cycle left_out = next_; left_out < std::min(now, next_ + kLongestMemory);
         left_out += Cycles(1)) {
      check(left_out, quiet_, out);
    }
    if (in.reset) {
      reset();
    } else {
      check(now, in, out);
    }
  } catch (const CheckFailed& failure) {
    throw CheckFailed(fmt::format("cycle {}: {}", now.value(), failure.what()));
  }
  next_ = now + Cycles(1);
  quiet_.links = in.links;
}

void OcsScoreboard::check(Cycle now, const ocs::Inputs& in, const ocs::Outputs& out) {
  const OcsControls controls = registers_.controls();
  player_.observe(out);
  registers_.observe(in.registers, out.registers, stream_, player_);
  player_.take(in, controls, out);
  if (out.idle && stream_.solving()) {
    throw CheckFailed("idle_o is high with a matrix in the solver");
  }
  if (out.idle && stream_.asked()) {
    throw CheckFailed("idle_o is high with a replay asked");
  }
  if (out.schedule_valid && !out.beat.last && stream_.wants_play() && player_.waiting()) {
    throw CheckFailed("a schedule is written over one that waits");
  }
  if (controls.abort) {
    count_abort(in, out);
  }
  events_[kYields] += in.demand_valid && !out.demand_ready && !stream_.solving();
  if (const auto outcome = stream_.observe(now, in, out, controls)) {
    close(*outcome);
  }
  const bool ends_load = in.demand_valid && in.demand_last && out.demand_ready;
  events_[kStays] += ends_load && stream_.wants_play() && player_.waiting();
}

void OcsScoreboard::count_abort(const ocs::Inputs& in, const ocs::Outputs& out) {
  const bool row = in.demand_valid && out.demand_ready;
  const bool beat = out.schedule_valid && in.schedule_ready && stream_.wants_play();
  events_[kAbortedRows] += row && !stream_.solving();
  events_[kAbortedAsks] += !row && !stream_.solving() && stream_.asked();
  events_[out.beat.last ? kAbortedCloses : kAbortedSlots] += beat;
}

void OcsScoreboard::close(const OcsOutcome& outcome) {
  namespace status = ocs::reg::status;
  events_[outcome.replay ? kReplays : kSchedules] += outcome.refusals == 0;
  events_[kEmptyReplays] += outcome.replay && outcome.refusals == 0 && outcome.slots == 0;
  events_[kSplits] += outcome.splits();
  events_[kFullTables] += std::ranges::any_of(
      outcome.schedule, [this](const auto& slots) { return slots.size() == config_.slots; });
  events_[kOverflows] += status::kOverflow.get(outcome.refusals);
  events_[kBadShapes] += status::kBadShape.get(outcome.refusals);
  events_[kBadSwitches] += status::kBadSwitches.get(outcome.refusals);
  events_[kBadTables] += status::kBadTable.get(outcome.refusals);
  events_[kLostClears] += registers_.cleared(outcome.refusals);
  registers_.record(outcome);
  if (outcome.is_played()) {
    ++events_[kPlays];
    events_[kWaits] += player_.playing();
    player_.expect(outcome.schedule, outcome.setup.delta);
  }
}

OcsEvents OcsScoreboard::events() const {
  const OcsPlayCheck::Tally& tally = player_.tally();
  OcsEvents events = events_;
  events[kUnchangedSlots] += tally.unchanged_slots;
  events[kShrunkSlots] += tally.shrunk_slots;
  events[kPartialHolds] += tally.partial_holds;
  events[kReleases] += tally.releases;
  events[kAbortedPlays] += tally.aborted_plays;
  events[kAbortedStarts] += tally.aborted_starts;
  return events;
}

void OcsScoreboard::reset() {
  events_ = events();
  events_[kLoadResets] += loading();
  events_[kSolveResets] += solving();
  events_[kPlayResets] += playing();
  stream_ = OcsStreamCheck(config_);
  player_ = OcsPlayCheck(config_);
  registers_ = OcsRegisterCheck(config_);
}

}  // namespace weft::tb
