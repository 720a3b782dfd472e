#include "model/ocs/controller/golden/jobs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/ocs/controller_registers.hpp"

namespace weft::ocs::controller::golden {
namespace {

// From a job's first cycle, which is the contract's b + 1.
constexpr Cycles kToFirstRead{1};
constexpr Cycles kToEndOfPeek{13};
constexpr Cycles kToEndOfSurvey{12};  // and n^2
constexpr Cycles kToRow{2};           // and n

}  // namespace

Jobs::Jobs(const Config& config, Cycle first, Neighbours neighbours)
    : config_(config),
      neighbours_(neighbours),
      all_inputs_(InputSet().set() >> (kMostRacks - config.ports)),
      events_from_(first + Cycles(config.ports * config.ports + 1)),
      started_(first),
      host_matrix_(config.ports),
      survey_(config) {}

std::uint32_t Jobs::step(Cycle now, Units ticks, const Settings& settings, bool solver_ready,
                         ocs::Inputs& to_solver, ocs::golden::Controls& controls) {
  const bool was_busy = busy();
  load_aborted_ = asked_ == Job::kLoad && (load_aborted_ || controls.abort);
  feed_aborted_ = feed_aborted_ || controls.abort;
  to_solver.demand_valid = gave_built_row_ = false;

  switch (running_) {
    case Job::kNone:
      begin_next(now, settings);
      break;
    case Job::kClear:
      if (now + Cycles(1) == started_ + Cycles(config_.ports * config_.ports)) {
        host_matrix_ = Matrix<Units>(config_.ports);
        running_ = Job::kNone;
      }
      break;
    case Job::kPeek:
      if (read_in(now)) {
        peek_result_ = neighbours_.backlogs.at(peek_);
      } else if (now == started_ + kToEndOfPeek) {
        peeked_ = peek_result_;
        running_ = Job::kNone;
      }
      break;
    case Job::kSurvey:
      run_survey(now, settings);
      break;
    case Job::kLoad:
    case Job::kBuiltFeed:
      if (solver_ready && now >= started_ + kToRow + Cycles(ports_)) {
        give_row(now, to_solver, controls.setup);
      }
      break;
  }
  survey_.count(ticks);
  return reg::errors::kBadCommand.put(!take_command(settings, was_busy));
}

void Jobs::solver_began() { last_built_ = gave_built_row_ ? survey_.entries() : Matrix<Units>(); }

InputSet Jobs::inputs_ready(Cycle cycle) const {
  InputSet ready = cycle >= events_from_ ? all_inputs_ : InputSet();
  if (const std::optional<Pair> pair = read_in(cycle)) {
    ready.reset(pair->input);
  }
  return ready;
}

bool Jobs::busy() const {
  return asked_ != Job::kNone || running_ == Job::kClear || running_ == Job::kPeek ||
         running_ == Job::kLoad;
}

bool Jobs::take_command(const Settings& settings, bool was_busy) {
  if (settings.job == 0 && !settings.store) {
    return true;
  }
  const Pair pair = settings.pair;
  const bool peeks = reg::job::kPeek.get(settings.job) != 0;
  const bool bad_pair = std::max(pair.input, pair.destination) >= config_.ports;
  if (was_busy || std::popcount(settings.job) > 1 || (bad_pair && (peeks || settings.store))) {
    return false;
  }
  if (settings.store) {
    host_matrix_.at(pair.input, pair.destination) = *settings.store;
  } else if (peeks) {
    asked_ = Job::kPeek;
    peek_ = pair;
  } else {
    asked_ = reg::job::kLoad.get(settings.job) != 0 ? Job::kLoad : Job::kClear;
  }
  return true;
}

void Jobs::begin_next(Cycle now, const Settings& settings) {
  ports_ = settings.ports;
  if (asked_ == Job::kNone && survey_is_due(settings)) {
    survey_.begin(settings, neighbours_.player.playing() ? last_built_ : Matrix<Units>());
    begin(Job::kSurvey, now);
  } else if (asked_ != Job::kLoad || !neighbours_.solver.solving()) {
    begin(std::exchange(asked_, Job::kNone), now);
  }
}

void Jobs::begin(Job job, Cycle now) {
  running_ = job;
  started_ = now + Cycles(1);
  next_row_ = 0;
  feed_aborted_ = job == Job::kLoad && load_aborted_;
}

bool Jobs::survey_is_due(const Settings& settings) const {
  const ocs::golden::Solver& solver = neighbours_.solver;
  const ocs::golden::Player& player = neighbours_.player;
  return settings.automatic && !solver.solving() && !solver.asked() && !player.waiting() &&
         (!player.playing() || last_built_.ports() == settings.ports);
}

std::optional<Pair> Jobs::read_in(Cycle cycle) const {
  if (cycle < started_ + kToFirstRead) {
    return std::nullopt;
  }
  const std::uint64_t number = (cycle - started_ - kToFirstRead).value();
  if (running_ == Job::kPeek && number == 0) {
    return peek_;
  }
  if (running_ == Job::kSurvey && number < ports_ * ports_) {
    return Pair{static_cast<unsigned>(number) % ports_, static_cast<unsigned>(number) / ports_};
  }
  return std::nullopt;
}

void Jobs::run_survey(Cycle now, const Settings& settings) {
  if (const std::optional<Pair> pair = read_in(now)) {
    const auto holds = [&](const Steering& steering) { return steering.holds(*pair); };
    survey_.take(*pair, neighbours_.backlogs.at(*pair),
                 settings.scheduler.hold && std::ranges::any_of(neighbours_.steerings, holds));
  } else if (now == started_ + kToEndOfSurvey + Cycles(ports_ * ports_)) {
    begin(survey_.called() && settings.automatic ? Job::kBuiltFeed : Job::kNone, now);
    if (running_ == Job::kBuiltFeed) {
      survey_.feed(settings.patience);
    }
  }
}

void Jobs::give_row(Cycle now, ocs::Inputs& to_solver, ocs::golden::Setup& setup) {
  gave_built_row_ = running_ == Job::kBuiltFeed;
  if (gave_built_row_) {
    setup.play = true;
    setup.table = config_.schedules - 1;
  }
  setup.play = setup.play && !feed_aborted_;

  const Matrix<Units>& matrix = gave_built_row_ ? survey_.entries() : host_matrix_;
  to_solver.demand_valid = true;
  to_solver.demand_row.assign(config_.ports, 0);
  for (unsigned column = 0; column < ports_; ++column) {
    to_solver.demand_row[column] = static_cast<std::uint32_t>(matrix.at(next_row_, column).value());
  }
  to_solver.demand_last = ++next_row_ == ports_;
  started_ = now + Cycles(1);
  if (to_solver.demand_last) {
    running_ = Job::kNone;
  }
}

}  // namespace weft::ocs::controller::golden
