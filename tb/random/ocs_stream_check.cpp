#include "tb/random/ocs_stream_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/circuits/checker.hpp"
#include "model/core/errors.hpp"
#include "model/ocs/registers.hpp"
#include "tb/random/ocs_matrices.hpp"

namespace weft::tb {
namespace {

using ocs::Units;

void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw CheckFailed(otherwise);
  }
}

bool all_zero(auto first, auto last) {
  return std::all_of(first, last, [](auto value) { return value == 0; });
}

}  // namespace

std::optional<OcsOutcome> OcsStreamCheck::observe(Cycle now, const ocs::Inputs& in,
                                                  const ocs::Outputs& out,
                                                  const OcsControls& controls) {
  require(!(out.demand_ready && yields_), "a matrix may overtake a replay");
  require(out.demand_ready != (loaded_ || yields_),
          "demand_ready_o does not say whether there is room");
  require(!out.schedule_valid || loaded_, "a beat is offered for no matrix");
  require(!stalled_ || (out.schedule_valid && out.beat == *stalled_),
          "a beat changed before it was taken");
  if (controls.abort) {
    outcome_.setup.play = false;
  }
  const bool closes = take_beat(in, out);
  yields_ = closes && asked_;
  take_work(now, in, out.demand_ready, controls);
  asked_ = controls.replay || (asked_ && !controls.abort);
  if (!closes) {
    return std::nullopt;
  }
  rows_.clear();
  loaded_ = false;
  last_switch_ = 0;
  outcome_.cycles = now - first_row_ + Cycles(1);
  return std::exchange(outcome_, {});
}

void OcsStreamCheck::take_work(Cycle now, const ocs::Inputs& in, bool ready,
                               const OcsControls& controls) {
  const bool row = in.demand_valid && ready;
  const bool replay = asked_ && !solving() && !row && !controls.abort;
  if (replay || (row && !solving())) {
    first_row_ = now;
    outcome_ = {.setup = controls.setup, .replay = replay};
  }
  if (replay) {
    asked_ = false;
    judge_replay();
  } else if (row) {
    rows_.push_back(in.demand_row);
    if (in.demand_last) {
      judge_matrix();
    }
  }
}

std::uint32_t OcsStreamCheck::setup_refusals() const {
  const OcsSetup& setup = outcome_.setup;
  return ocs::reg::status::kOverflow.put(setup.delta >= Units(1U << config_.demand_bits)) |
         ocs::reg::status::kBadTable.put(setup.table >= tables_.size());
}

void OcsStreamCheck::judge_matrix() {
  namespace status = ocs::reg::status;
  const auto ports = static_cast<unsigned>(rows_.size());
  const std::uint64_t limit = std::uint64_t{1} << config_.demand_bits;
  const OcsSetup& setup = outcome_.setup;
  bool overflow = false;
  bool bad_shape = ports > config_.ports;
  for (const std::vector<std::uint32_t>& row : rows_) {
    overflow = overflow || std::ranges::max(row) >= limit;
    bad_shape = bad_shape || !all_zero(row.begin() + ports, row.end());
  }
  outcome_.refusals =
      setup_refusals() | status::kOverflow.put(overflow) | status::kBadShape.put(bad_shape) |
      status::kBadSwitches.put(setup.switches < 1 || setup.switches > config_.switches);
  loaded_ = true;
  ports_ = ports;
  if (outcome_.refusals == 0) {
    demand_ = ocs::Matrix<Units>(ports);
    for (unsigned entry = 0; entry < ports * ports; ++entry) {
      demand_.entries()[entry] = Units(rows_[entry / ports][entry % ports]);
    }
    outcome_.degree = degree_of(demand_);
    outcome_.schedule.resize(setup.switches);
  }
}

void OcsStreamCheck::judge_replay() {
  outcome_.refusals = setup_refusals();
  loaded_ = true;
  if (outcome_.refusals == 0) {
    const Table& table = tables_[outcome_.setup.table];
    ports_ = table.ports;
    outcome_.schedule.resize(table.schedule.size());
  }
}

bool OcsStreamCheck::take_beat(const ocs::Inputs& in, const ocs::Outputs& out) {
  if (!out.schedule_valid) {
    return false;
  }
  if (!in.schedule_ready) {
    stalled_ = out.beat;
    return false;
  }
  stalled_.reset();
  if (out.beat.last) {
    close(out.beat);
  } else {
    take_slot(out.beat);
  }
  return out.beat.last;
}

void OcsStreamCheck::take_slot(const ocs::Beat& beat) {
  require(outcome_.refusals == 0 && !beat.refused, "a refused matrix has a slot");
  require(beat.switch_index < outcome_.schedule.size(), "a slot is on a switch that is not in use");
  require(beat.switch_index >= std::exchange(last_switch_, beat.switch_index),
          "the switches' slots are out of order");
  require(beat.duration != Units(), "a slot has no duration");
  const auto end = beat.permutation.begin() + ports_;
  require(all_zero(end, beat.permutation.end()), "a slot has an output for an unused input");
  std::vector<ocs::UnitSlot>& slots = outcome_.schedule[beat.switch_index];
  require(slots.size() < config_.slots, "a switch has more slots than its table");
  slots.push_back({beat.duration, {beat.permutation.begin(), end}});
  ++outcome_.slots;
}

void OcsStreamCheck::close(const ocs::Beat& beat) {
  if (beat.refused != (outcome_.refusals != 0)) {
    throw CheckFailed(
        fmt::format("a {} was wrongly {}",
                    outcome_.replay ? "replay" : fmt::format("matrix of {} rows", rows_.size()),
                    beat.refused ? "refused" : "accepted"));
  }
  require(beat.switch_index == 0 && beat.duration == Units() &&
              all_zero(beat.permutation.begin(), beat.permutation.end()),
          "a closing beat carries a slot");
  if (beat.refused) {
    return;
  }
  Table& table = tables_[outcome_.setup.table];
  if (outcome_.replay) {
    require(outcome_.schedule == table.schedule, "a replay differs from its table");
  } else {
    ocs::check_schedule({demand_, outcome_.setup.switches, outcome_.setup.delta},
                        outcome_.schedule);
    table = {outcome_.schedule, ports_};
  }
}

}  // namespace weft::tb
