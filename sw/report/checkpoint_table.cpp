#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/checkpoint/phases.hpp"
#include "sw/report/checkpoint_report.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using checkpoint::FiringOrder;
using checkpoint::Fraction;
using checkpoint::Outcome;
using Cells = std::vector<std::string>;

constexpr std::size_t kMostRows = 12;
constexpr std::uint32_t kMostJobsListed = 6;
constexpr std::size_t kMostFractionBits = 24;
constexpr double kBarWidth = 30;

std::string percent(double share) { return fmt::format("{:.4g}%", 100 * share); }

std::string fraction_text(const Fraction& number) {
  return number.bits() <= kMostFractionBits ? number.text() : '~' + amount(number.to_double());
}

std::string heading_with_unit(std::string_view title, bool in_seconds) {
  return fmt::format("{}{}\n", title, in_seconds ? "; times in seconds" : "");
}

/// Of many rows, the first half of `kMostRows` and then some evenly up to the last.
bool is_shown(std::size_t index, std::size_t count) {
  constexpr std::size_t kHalf = kMostRows / 2;
  if (count <= kMostRows || index < kHalf) {
    return true;
  }
  const std::size_t rest = count - kHalf;
  return (index + 1 - kHalf) * kHalf / rest != (index - kHalf) * kHalf / rest;
}

std::string start_text(const Outcome& outcome, std::uint32_t cycle, std::uint32_t job) {
  return outcome.exact ? fraction_text(outcome.exact->start(cycle, job))
                       : amount(outcome.starts_in(cycle)[job]);
}

std::string gaps_text(const Outcome& outcome, const FiringOrder& order) {
  Cells gaps;
  if (outcome.exact) {
    std::ranges::transform(order.exact_gaps(), std::back_inserter(gaps), fraction_text);
  } else {
    std::ranges::transform(order.gaps(), std::back_inserter(gaps), amount);
  }
  return fmt::to_string(fmt::join(gaps, " "));
}

Cells cycle_headings(const Outcome& outcome) {
  if (outcome.jobs > kMostJobsListed) {
    return {"cycle", "first start", "last start", "smallest gap", "largest gap", "firing order"};
  }
  Cells cells{"cycle"};
  for (std::uint32_t job = 0; job < outcome.jobs; ++job) {
    cells.push_back(fmt::format("job {}", job));
  }
  cells.insert(cells.end(), {"gaps", "firing order"});
  return cells;
}

Cells cycle_cells(const Outcome& outcome, const FiringOrder& order) {
  const std::uint32_t cycle = order.cycle();
  const std::span<const std::uint32_t> jobs = order.jobs();
  if (outcome.jobs > kMostJobsListed) {
    const auto [smallest, largest] = std::ranges::minmax(order.gaps());
    return {grouped(cycle),
            start_text(outcome, cycle, jobs.front()),
            start_text(outcome, cycle, jobs.back()),
            amount(smallest),
            amount(largest),
            fmt::format("{} ... {}", fmt::join(jobs.first(3), " "), jobs.back())};
  }
  Cells cells{grouped(cycle)};
  for (std::uint32_t job = 0; job < outcome.jobs; ++job) {
    cells.push_back(start_text(outcome, cycle, job));
  }
  cells.insert(cells.end(), {gaps_text(outcome, order), fmt::to_string(fmt::join(jobs, " "))});
  return cells;
}

std::string cycles_table(const Outcome& outcome, const checkpoint::Phases& phases) {
  std::vector<Cells> rows{cycle_headings(outcome)};
  rows.back().emplace_back(phases.coherence.empty() ? "" : "coherence");
  for (FiringOrder order(outcome); order.next();) {
    if (is_shown(order.cycle(), outcome.cycles)) {
      rows.push_back(cycle_cells(outcome, order));
      if (!phases.coherence.empty()) {
        rows.back().push_back(fmt::format("{:.3f}", phases.coherence[order.cycle()]));
      }
    }
  }
  return columns(
      outcome.cycles > kMostRows ? "Write starts, in some of the cycles" : "Write starts", rows);
}

std::string writers_table(const Outcome& outcome) {
  const std::vector<double>& shares = outcome.writers;
  const std::size_t step = (shares.size() + kMostRows - 1) / kMostRows;
  std::vector<Cells> rows{{"writers", "of the time", "so many or more", "if independent"}};
  for (std::size_t least = 0; least < shares.size(); least += step) {
    const std::size_t most = std::min(least + step, shares.size()) - 1;
    const auto first = shares.begin() + static_cast<std::ptrdiff_t>(least);
    const auto end = shares.begin() + static_cast<std::ptrdiff_t>(most + 1);
    rows.push_back(
        {least == most ? grouped(least) : fmt::format("{} to {}", grouped(least), grouped(most)),
         percent(std::accumulate(first, end, 0.0)),
         percent(std::accumulate(first, shares.end(), 0.0)),
         percent(checkpoint::independent_tail(outcome, static_cast<std::uint32_t>(least)))});
  }
  return columns("Simultaneous writers", rows);
}

std::string power_table(const Outcome& outcome) {
  const checkpoint::Power& power = outcome.power;
  if (power.bins.empty()) {
    return "";
  }
  const auto time_at = [&](std::size_t bin) {
    return std::min(static_cast<double>(bin) * power.bin_width, outcome.duration);
  };
  const std::size_t step = (power.bins.size() + kMostRows - 1) / kMostRows;
  std::vector<Cells> rows{{"from", "least", "mean", "most", ""}};
  for (std::size_t first = 0; first < power.bins.size(); first += step) {
    const std::size_t end = std::min(first + step, power.bins.size());
    checkpoint::PowerSpan span{.min = HUGE_VAL};
    for (std::size_t bin = first; bin < end; ++bin) {
      span.mean += power.bins[bin].mean * (time_at(bin + 1) - time_at(bin)) /
                   (time_at(end) - time_at(first));
      span.min = std::min(span.min, power.bins[bin].min);
      span.max = std::max(span.max, power.bins[bin].max);
    }
    const double share = power.whole.max > 0 ? span.mean / power.whole.max : 0;
    std::string bar(static_cast<std::size_t>(std::lround(share * kBarWidth)), '#');
    bar.resize(static_cast<std::size_t>(kBarWidth), ' ');
    rows.push_back(
        {amount(time_at(first)), amount(span.min), amount(span.mean), amount(span.max), bar});
  }
  return columns("Power over time", rows);
}

std::string summary(const Outcome& outcome, const checkpoint::Phases& phases) {
  const checkpoint::Lost lost = checkpoint::total_lost(outcome);
  const std::optional<checkpoint::Collision>& collision = outcome.first_collision;
  return row("duration", amount(outcome.duration)) +
         (collision ? row("first collision", amount(collision->time),
                          fmt::format(", in cycle {}", grouped(collision->cycle)))
                    : row("first collision", "none")) +
         row("changes of the firing order", grouped(phases.order_changes)) +
         row("writers at once, on average", amount(checkpoint::mean_writers(outcome))) +
         row("power, on average", amount(outcome.power.whole.mean)) +
         row("time lost to shared storage, all jobs", amount(lost.storage)) +
         row("time lost to the power cap, all jobs", amount(lost.cap)) +
         row("share of the jobs' time that is lost", percent(checkpoint::lost_share(outcome)));
}

std::string packets_rows(const packet::Totals& totals) {
  return row("packets", grouped(totals.packets)) + row("marks", grouped(totals.marks)) +
         row("drops", grouped(totals.drops));
}

std::string offsets_table(const std::vector<Fraction>& offsets) {
  std::vector<Cells> rows{{"job", "offset"}};
  for (std::size_t job = 0; job < offsets.size(); ++job) {
    if (is_shown(job, offsets.size())) {
      rows.push_back({grouped(job), amount(offsets[job].to_double())});
    }
  }
  return columns(fmt::format("First writes{}, as --start staggered gives them",
                             offsets.size() > kMostRows ? " of some of the jobs" : ""),
                 rows);
}

}  // namespace

std::string table(std::string_view title, const CheckpointRun& run, const RunFacts& facts) {
  const Outcome& outcome = run.outcome;
  const checkpoint::Phases phases = checkpoint::phases_of(outcome);
  return heading_with_unit(title, run.in_seconds) + summary(outcome, phases) +
         (run.packets ? packets_rows(run.packets->network) : "") + cycles_table(outcome, phases) +
         writers_table(outcome) + power_table(outcome) + footer(facts);
}

std::string table(std::string_view title, const CheckpointPlan& planned, const RunFacts& facts) {
  const checkpoint::Plan& plan = planned.plan;
  std::string text =
      heading_with_unit(title, planned.in_seconds) +
      row("period", amount(plan.period.to_double())) +
      row("margin between two writes", amount(plan.margin.to_double())) +
      row("most jobs that fit", grouped(plan.most_jobs)) +
      row("least compute at which these fit", amount(plan.least_compute.to_double()));
  if (plan.offsets.empty()) {
    return text + "\nThe writes do not fit in one period, so every stagger collides.\n" +
           footer(facts);
  }
  if (plan.expected_cycles && plan.safe_cycles) {
    text += row("expected cycles to the first collision", amount(*plan.expected_cycles)) +
            row("cycles that 95 runs in 100 get through", amount(*plan.safe_cycles));
  } else {
    text += row("first collision", "never");
  }
  return text + offsets_table(plan.offsets) + footer(facts);
}

}  // namespace weft::report
