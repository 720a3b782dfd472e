#include "model/training/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "model/core/errors.hpp"
#include "model/core/event_queue.hpp"

namespace weft::training {
namespace {

constexpr std::uint64_t kMostBackgroundWaiting = 100'000;
constexpr Picoseconds kReportPeriod{1'000'000'000};

class Run {
 public:
  Run(const Settings& settings, const Plan& plan, network::Network& network, const Hooks& hooks)
      : settings_(settings),
        plan_(plan),
        network_(network),
        hooks_(hooks),
        origin_(network.now()),
        job_of_(plan.first_background_flow),
        background_draws_(network.settings().seed, kBackgroundStream),
        background_starts_(plan.flows.size() - plan.first_background_flow) {
    if (hooks.journal != nullptr) {
      hooks.journal->start_at(origin_);
    }
    const Bytes packet = network.settings().links.packet_size;
    for (std::uint32_t index = 0; index < plan.jobs.size(); ++index) {
      const JobPlan& job = plan.jobs[index];
      for (const Phase& phase : job.phases) {
        std::fill_n(job_of_.begin() + phase.first_flow, phase.flows, index);
        const std::uint64_t packets = (phase.bytes + packet - Bytes(1)) / packet;
        all_packets_ += static_cast<double>(packets) * phase.flows * job.iterations;
      }
      results_.push_back({job.ideal_iteration, job.start});
      jobs_.push_back({{network.settings().seed, kFirstJobStream + index}, origin_ + job.start});
      compute(index, origin_ + job.start);
    }
    if (!background_starts_.empty()) {
      plan_background(origin_);
    }
  }

  Result finish() {
    while (ended_ < jobs_.size() || background_waiting_ > 0) {
      const bool reporting = hooks_.progress && network_.busy();
      network_.run_until(
          std::min(events_.next(), reporting ? network_.now() + kReportPeriod : kEndOfTime));
      while (const std::optional<network::Delivery> delivery = network_.take_delivery()) {
        on_delivery(*delivery);
      }
      while (events_.next() <= network_.now()) {
        events_.run_next();
      }
      if (hooks_.progress) {
        const network::Totals& totals = network_.totals();
        const std::uint64_t sent = totals.packets - totals.resent;
        reported_ = std::clamp(static_cast<double>(sent) / all_packets_, reported_, 1.0);
        hooks_.progress(reported_);
      }
    }
    return summarize(std::move(results_), std::move(background_times_));
  }

 private:
  struct Job {
    /// Its own, so that it computes for the same times whatever the network does.
    Draws draws;
    Picoseconds iteration_start;
    std::uint32_t phase = 0;
    std::uint32_t sending = 0;
    Picoseconds computes_from;
    Picoseconds sends_from;
  };

  void compute(std::uint32_t index, Picoseconds from) {
    Job& job = jobs_[index];
    const JobPlan& plan = plan_.jobs[index];
    const Phase& phase = plan.phases[job.phase];
    job.computes_from = from;
    from += share_of(phase.compute, 1 + settings_.jitter * (2 * job.draws.uniform() - 1));
    if (job.phase == 0 && job.draws.uniform() < settings_.straggler_chance) {
      from += share_of(plan.ideal_iteration, plan_.straggler_delay * (1 + job.draws.uniform()) / 2);
    }
    job.sends_from = from;
    job.sending = phase.flows;
    events_.at(from, [this, &phase] {
      for (std::uint32_t flow = 0; flow < phase.flows; ++flow) {
        network_.send(phase.first_flow + flow, phase.bytes);
      }
    });
  }

  void on_delivery(network::Delivery delivery) {
    if (delivery.flow >= plan_.first_background_flow) {
      std::deque<Picoseconds>& starts =
          background_starts_[delivery.flow - plan_.first_background_flow];
      background_times_.push_back(delivery.time - starts.front());
      starts.pop_front();
      --background_waiting_;
      return;
    }
    const std::uint32_t index = job_of_[delivery.flow];
    Job& job = jobs_[index];
    if (--job.sending > 0) {
      return;
    }
    if (hooks_.journal != nullptr) {
      hooks_.journal->add({"job", index}, "computing", job.computes_from, job.sends_from);
      hooks_.journal->add({"job", index}, "communicating", job.sends_from, delivery.time);
    }
    if (++job.phase < plan_.jobs[index].phases.size()) {
      compute(index, delivery.time);
      return;
    }
    job.phase = 0;
    std::vector<Picoseconds>& iterations = results_[index].iterations;
    iterations.push_back(delivery.time - std::exchange(job.iteration_start, delivery.time));
    if (iterations.size() == plan_.jobs[index].iterations) {
      ++ended_;
    } else {
      compute(index, delivery.time + (hooks_.between_iterations ? hooks_.between_iterations(index)
                                                                : Picoseconds(0)));
    }
  }

  void plan_background(Picoseconds after) {
    const Picoseconds time =
        after + share_of(plan_.background_gap, background_draws_.exponential());
    events_.at(time, [this, time] {
      if (ended_ == jobs_.size()) {
        return;
      }
      if (++background_waiting_ > kMostBackgroundWaiting) {
        throw CheckFailed(
            fmt::format("{} background transfers are waiting: the network cannot carry that load",
                        kMostBackgroundWaiting));
      }
      const std::uint32_t flow = background_draws_.below(background_starts_.size());
      background_starts_[flow].push_back(time);
      network_.send(plan_.first_background_flow + flow, plan_.background_size);
      plan_background(time);
    });
  }

  const Settings& settings_;
  const Plan& plan_;
  network::Network& network_;
  const Hooks& hooks_;
  Picoseconds origin_;
  EventQueue events_;
  std::vector<Job> jobs_;
  std::vector<std::uint32_t> job_of_;  ///< For each flow.
  std::vector<JobResult> results_;
  std::size_t ended_ = 0;
  double all_packets_ = 0;
  double reported_ = 0;

  Draws background_draws_;
  std::vector<std::deque<Picoseconds>> background_starts_;  ///< For each of its flows.
  std::vector<Picoseconds> background_times_;
  std::uint64_t background_waiting_ = 0;
};

}  // namespace

Result run(const Settings& settings, const Plan& plan, network::Network& network,
           const Hooks& hooks) {
  return Run(settings, plan, network, hooks).finish();
}

}  // namespace weft::training
