// The pages of pace and mlcc.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sw/report/html/figures.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::report {
namespace {

constexpr std::size_t kGrantsShown = 150;
constexpr double kIterationsShown = 3;

template <typename Tag>
double gigabits(Amount<Tag> bits_a_second) {
  return static_cast<double>(bits_a_second.value()) / 1e9;
}

/// The mean over the jobs that ran that many.
Series slowdowns(std::string_view name, const periodic::Result& result) {
  std::size_t most = 0;
  for (const periodic::JobResult& job : result.jobs) {
    most = std::max(most, job.iterations.size());
  }
  Series series{std::string(name)};
  for (std::size_t iteration = 0; iteration < most; iteration += stride_for(most)) {
    double sum = 0;
    double jobs = 0;
    for (const periodic::JobResult& job : result.jobs) {
      if (iteration < job.iterations.size()) {
        sum += in_ns(job.iterations[iteration]) / in_ns(job.ideal_iteration);
        ++jobs;
      }
    }
    series.marks.push_back({static_cast<double>(iteration + 1), sum / jobs});
  }
  return series;
}

std::vector<double> iteration_ends(const periodic::JobResult& job) {
  std::vector<double> ends;
  ends.reserve(job.iterations.size());
  Picoseconds end = job.start;
  for (const Picoseconds time : job.iterations) {
    ends.push_back(in_ns(end += time));
  }
  return ends;
}

Figure offsets(const periodic::Result& result) {
  Figure figure{.kind = Figure::Kind::kPoints,
                .title = "Jobs sliding apart",
                .caption =
                    "Where in job 0's iteration each other job's ends. Jobs at the same height, "
                    "or at 0 and 100, send together." +
                    rows_note(result.jobs.size()),
                .x = {"iteration of job 0"},
                .y = {.label = "place in that iteration, %", .from_zero = true},
                .series = {{"job 0"}}};
  const std::vector<double> first = iteration_ends(result.jobs.front());
  for (std::size_t job = 1; job < std::min(result.jobs.size(), kMostRowsPlotted); ++job) {
    Series& series = figure.series.emplace_back(Series{fmt::format("job {}", job)});
    const std::vector<double> ends = iteration_ends(result.jobs[job]);
    for (std::size_t i = 0; i < ends.size(); i += stride_for(ends.size())) {
      const auto next = std::ranges::upper_bound(first, ends[i]);
      if (next != first.begin() && next != first.end()) {
        series.marks.push_back({static_cast<double>(next - first.begin() + 1),
                                100 * (ends[i] - next[-1]) / (*next - next[-1])});
      }
    }
  }
  return figure;
}

std::string conclusion_of(const MlccRuns& runs) {
  const periodic::Result& asked = runs.asked.training;
  std::string text = fmt::format("{} MLCC, the last iterations took {:.3f} times their ideal. ",
                                 runs.asked_has_mlcc ? "With" : "Without", asked.final_slowdown);
  text += asked.settled_iteration
              ? fmt::format("From iteration {} on, the jobs stayed within 5% of it.",
                            *asked.settled_iteration)
              : "The jobs did not settle within 5% of it.";
  if (runs.plain) {
    const periodic::Result& plain = runs.plain->training;
    text += fmt::format(
        " Without MLCC they ended at {:.3f}. Over the whole run, its speed-up is {:.2f}.",
        plain.final_slowdown, in_ns(plain.iteration.mean) / in_ns(asked.iteration.mean));
  }
  return text;
}

}  // namespace

Page page(std::span<const driver::FlowSettings> flows, const experiments::PaceSettings& settings,
          const experiments::PaceResult& result, const Journal& journal) {
  Figure rates = stacked("What each flow got", "With its wire overhead." + rows_note(flows.size()),
                         {"rate, Gb/s"}, "flow", {"granted", "short of its rate"});
  double asked = 0;
  double granted = 0;
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const Bytes on_wire =
        (flows[i].packet + flows[i].overhead) * (result.bytes[i] / flows[i].packet);
    const double got = 8 * static_cast<double>(on_wire.value()) / in_ns(settings.duration);
    const double rate =
        flows[i].limit.rate ? gigabits(*flows[i].limit.rate) : gigabits(settings.line_rate);
    add_row(rates, fmt::format("flow {}", i), {got, rate - got > rate / 100 ? rate - got : 0});
    asked += rate;
    granted += got;
  }
  TimeLine first{"The first packets on the line", "", "flow", {"on the line"}};
  if (journal.spans().size() > kGrantsShown) {
    first.to = journal.spans()[kGrantsShown].from;
  }
  return {
      fmt::format("{} asked for {:.4g} Gb/s in all, and got {:.4g} Gb/s of a line of {:.4g} Gb/s.",
                  counted(flows.size(), "flow"), asked, granted, gigabits(settings.line_rate)),
      {rates, time_line(journal, first)},
      "Flows through one NIC rate limiter"};
}

Page page(const MlccRuns& runs, const Journal& journal) {
  const periodic::Result& asked = runs.asked.training;
  Figure times{.title = "Iteration time",
               .caption = "The mean over the jobs.",
               .x = {"iteration"},
               .y = {"time over the ideal"},
               .series = {slowdowns(runs.heading(), asked)}};
  if (runs.plain) {
    times.series.push_back(slowdowns("plain", runs.plain->training));
  }
  const double window = kIterationsShown * in_ns(ideal_iteration(asked));
  const double end = in_ns(asked.time);
  TimeLine turns{"Who sends when: the start", "", "job", {"communicating"}, kNanosecond, 0, window};
  Page page{conclusion_of(runs), {offsets(asked), times, time_line(journal, turns)}};
  if (end > 2 * window) {
    turns.title = "Who sends when: the end";
    turns.from = end - window;
    turns.to = end;
    page.figures.push_back(time_line(journal, turns));
  }
  return page;
}

}  // namespace weft::report
