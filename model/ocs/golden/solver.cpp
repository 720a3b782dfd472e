#include "model/ocs/golden/solver.hpp"

#include <algorithm>
#include <utility>

namespace weft::ocs::golden {
namespace {

constexpr Cycles kLastRowToNextStage{8};
constexpr Cycles kBeatDelay{5};

}  // namespace

Solver::Solver(const Config& config, Outputs& outputs, Player& player)
    : config_(config), out_(outputs), player_(player), loader_(config), tables_(config.schedules) {
  out_.demand_ready = true;
  out_.schedule_valid = false;
}

bool Solver::step(Cycle now, const Inputs& in, const Controls& controls) {
  bool closes = false;
  if (out_.demand_ready && in.demand_valid) {
    take_row(now, in, controls.setup);
  } else if (stage_ == Stage::kEmpty) {
    out_.demand_ready = true;
    if (asked_ && !controls.abort) {
      replay(now, controls.setup);
    }
  } else if (stage_ == Stage::kComputing && now >= due_ && !must_stay()) {
    fetch(now);
  } else if (stage_ == Stage::kFetching && now == due_) {
    offer();
  } else if (out_.schedule_valid && in.schedule_ready) {
    out_.schedule_valid = false;
    closes = out_.beat.last;
    if (closes) {
      report_.cycles = now + Cycles(1) - first_row_;
      stage_ = Stage::kEmpty;
      out_.demand_ready = !asked_;
    } else {
      fetch(now);
    }
  }
  // A matrix whose first row comes with the abort was not yet being solved.
  if (controls.abort && first_row_ != now) {
    setup_.play = false;
  }
  asked_ = controls.replay || (asked_ && !controls.abort);
  return closes;
}

void Solver::pass_on() {
  if (to_be_played()) {
    player_.enqueue(std::move(schedule_), setup_.delta, setup_.first_switch);
  }
}

Cycle Solver::next_event(Cycle now) const {
  if (stage_ == Stage::kEmpty) {
    return asked_ || !out_.demand_ready ? now + Cycles(1) : kNever;
  }
  const bool timed = stage_ == Stage::kFetching || (stage_ == Stage::kComputing && !must_stay());
  return timed ? std::max(due_, now + Cycles(1)) : kNever;
}

bool Solver::to_be_played() const {
  return setup_.play &&
         !std::ranges::all_of(schedule_, [](const auto& slots) { return slots.empty(); });
}

void Solver::begin(Cycle now, const Setup& setup) {
  stage_ = Stage::kLoading;
  first_row_ = now;
  setup_ = setup;
}

void Solver::take_row(Cycle now, const Inputs& in, const Setup& setup) {
  if (stage_ == Stage::kEmpty) {
    begin(now, setup);
    loader_.begin();
  }
  loader_.add_row(in.demand_row);
  if (in.demand_last) {
    end_load(now, {.refusals = loader_.refusals(setup_)});
    if (report_.refusals == 0) {
      solve();
    }
  }
}

void Solver::replay(Cycle now, const Setup& setup) {
  asked_ = false;
  begin(now, setup);
  end_load(now, {.refusals = replay_refusals(config_, setup), .replay = true});
  if (report_.refusals == 0) {
    schedule_ = tables_[setup.table];
  }
}

void Solver::end_load(Cycle now, const Report& report) {
  out_.demand_ready = false;
  stage_ = Stage::kComputing;
  due_ = now + kLastRowToNextStage;
  report_ = report;
  schedule_.clear();
  next_switch_ = next_slot_ = 0;
}

void Solver::solve() {
  const UnitProblem problem = loader_.problem(setup_);
  SpectraResult result = spectra(problem, {config_.demand_bits, config_.slots});
  schedule_ = std::move(result.schedule);
  tables_[setup_.table] = schedule_;
  report_.makespan = makespan_of(schedule_, problem.delta);
  report_.work = result.work;
  due_ += Cycles(problem.demand.ports() - result.work.rounds) + result.work.cycles;
}

void Solver::fetch(Cycle now) {
  stage_ = Stage::kFetching;
  due_ = now + kBeatDelay - Cycles(1);
}

void Solver::offer() {
  stage_ = Stage::kOffering;
  out_.schedule_valid = true;
  while (next_switch_ < schedule_.size() && next_slot_ == schedule_[next_switch_].size()) {
    ++next_switch_;
    next_slot_ = 0;
  }
  if (next_switch_ == schedule_.size()) {
    out_.beat = {.last = true, .refused = report_.refusals != 0};
  } else {
    const UnitSlot& slot = schedule_[next_switch_][next_slot_++];
    out_.beat = {
        .switch_index = next_switch_, .duration = slot.duration, .permutation = slot.permutation};
  }
  out_.beat.permutation.resize(config_.ports);
}

}  // namespace weft::ocs::golden
