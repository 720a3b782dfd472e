#include "model/checkpoint/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weft::checkpoint {
namespace {

/// Times near `now` differ by this much through their rounding to doubles alone.
double without_noise(double difference, double now) {
  return std::abs(difference) <= now * 0x1p-50 ? 0 : difference;
}

std::vector<std::uint32_t> places_of(const std::vector<double>& starts) {
  std::vector<std::uint32_t> order(starts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t job) { return starts[job]; });
  std::vector<std::uint32_t> places(starts.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    places[order[place]] = place;
  }
  return places;
}

}  // namespace

Recorder::Recorder(const Fleet& fleet)
    : asynchronous_(fleet.asynchronous),
      seed_(fleet.seed),
      journal_(fleet.journal),
      starts_(to_doubles(fleet.starts)),
      compute_(to_doubles(fleet.compute)),
      write_alone_(to_doubles(fleet.write, fleet.throughput.front())),
      jitter_step_(fleet.jitter.to_double() / kJitterStepsInSigma),
      jobs_(fleet.jobs()),
      places_(places_of(starts_)),
      computing_(fleet.jobs()),
      unreported_(std::uint64_t{fleet.jobs()} * fleet.cycles),
      meter_(std::min(std::ranges::min(compute_), std::ranges::min(write_alone_)) / 4),
      outcome_{.jobs = fleet.jobs(), .cycles = fleet.cycles} {
  const DrawGroups groups(fleet);
  groups_ = groups.groups;
  draws_ = to_doubles(groups.draws);
  computing_in_group_.resize(draws_.size());
  for (std::uint32_t job = 0; job < fleet.jobs(); ++job) {
    ++computing_in_group_[of_job(groups_, job)];
  }
  if (fleet.cap) {
    cap_ = fleet.cap->to_double();
  }
  if (fleet.lag != 0) {
    seen_ = computing_;
  }
  outcome_.starts.resize(unreported_);
  outcome_.writers.resize(fleet.jobs() + 1);
}

void Recorder::advance(double now) {
  if (now > now_) {
    outcome_.writers[writers_] += now - now_;
    meter_.hold(power(), now);
    now_ = now;
  }
}

void Recorder::end_write(std::uint32_t job) {
  if (journal_ != nullptr) {
    journal_->add({{"job", job}, "writing", jobs_[places_[job]].since, now_});
    writing_.erase(job);
  }
  --writers_;
  if (!asynchronous_) {
    resume_computing(job);
  }
}

void Recorder::start_write(std::uint32_t job) {
  Job& state = jobs_[places_[job]];
  if (!state.computing) {
    resume_computing(job);
  }
  if (++writers_ > 1 && !outcome_.first_collision) {
    outcome_.first_collision = {now_, state.started};
  }
  if (state.started < outcome_.cycles) {
    outcome_.starts[std::size_t{state.started} * outcome_.jobs + places_[job]] = now_;
    count_losses(job);
    --unreported_;
  }
  if (journal_ != nullptr) {
    writing_.insert(job);
  }
  ++state.started;
  state.since = now_;
  state.waited = 0;
  if (!asynchronous_) {
    stop_computing(job);
  }
}

void Recorder::stall(std::uint32_t job) { stop_computing(job); }

double Recorder::share_done() const {
  return 1 - static_cast<double>(unreported_) / static_cast<double>(outcome_.starts.size());
}

Outcome Recorder::finish() && {
  for (const std::uint32_t job : writing_) {
    journal_->add({{"job", job}, "writing", jobs_[places_[job]].since, now_, "until the run ends"});
  }
  number_by_job();
  outcome_.duration = now_;
  outcome_.power = meter_.reading(power());
  std::vector<double>& writers = outcome_.writers;
  if (now_ > 0) {
    std::ranges::for_each(writers, [&](double& time) { time /= now_; });
  } else {  // A run of one instant is described by that instant.
    writers[writers_] = 1;
  }
  while (writers.back() == 0) {
    writers.pop_back();
  }
  return std::move(outcome_);
}

void Recorder::stop_computing(std::uint32_t job) {
  Job& state = jobs_[places_[job]];
  state.computing = false;
  state.stopped = now_;
  --computing_;
  --computing_in_group_[of_job(groups_, job)];
}

void Recorder::resume_computing(std::uint32_t job) {
  Job& state = jobs_[places_[job]];
  state.computing = true;
  state.waited += now_ - state.stopped;
  ++computing_;
  ++computing_in_group_[of_job(groups_, job)];
}

/// Those of the cycle that ends now.
void Recorder::count_losses(std::uint32_t job) {
  Job& state = jobs_[places_[job]];
  Lost& lost = state.lost;
  if (state.started == 0) {
    lost.cap = cap_ ? without_noise(now_ - starts_[job], now_) : 0;
    return;
  }
  double work = of_job(compute_, job);
  if (jitter_step_ > 0) {
    work += jitter_step_ * jitter_steps(seed_, job, state.started);
  }
  const double write = of_job(write_alone_, job);
  const double waited_alone = asynchronous_ ? std::max(0.0, write - work) : write;
  lost.storage += without_noise(state.waited - waited_alone, now_);
  if (cap_) {
    lost.cap += without_noise(now_ - state.since - state.waited - work, now_);
  }
}

void Recorder::number_by_job() {
  std::vector<double> by_place;
  for (auto row = outcome_.starts.begin(); row != outcome_.starts.end(); row += outcome_.jobs) {
    by_place.assign(row, row + outcome_.jobs);
    std::ranges::transform(places_, row, [&](std::uint32_t place) { return by_place[place]; });
  }
  for (const std::uint32_t place : places_) {
    outcome_.lost.push_back(jobs_[place].lost);
  }
}

double Recorder::power() const {
  const std::uint32_t seen = seen_.value_or(computing_);
  const double allowance = cap_ && seen > 0 ? *cap_ / seen : HUGE_VAL;
  double total = 0;
  for (std::size_t group = 0; group < draws_.size(); ++group) {
    total += computing_in_group_[group] * std::min(draws_[group], allowance);
  }
  return total;
}

}  // namespace weft::checkpoint
