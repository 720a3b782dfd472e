#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sw/report/html/figures.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::report {
namespace {

constexpr std::array<std::string_view, 5> kParts{"computing", "collectives inside racks",
                                                 "collectives between racks",
                                                 "waiting for circuits", "checkpoints"};

std::array<Picoseconds, kParts.size()> parts_of(const cluster::JobResult& job) {
  return {
      job.compute, job.alltoall.in_racks + job.allreduce.in_racks + job.program.in_racks,
      job.alltoall.on_circuits + job.allreduce.on_circuits + job.program.on_circuits,
      job.alltoall.without_circuits + job.allreduce.without_circuits + job.program.without_circuits,
      job.checkpoint.all()};
}

}  // namespace

Page page(const experiments::ClusterResult& result, const Journal& journal) {
  const TimeScale scale(result.time);
  Figure shares = stacked("Where each job's time went", rows_note(result.jobs.size()), scale.axis(),
                          "job", {kParts.begin(), kParts.end()});
  const TimeScale each(std::ranges::max(result.jobs.front().iterations));
  Figure iterations{.title = "Iteration time",
                    .caption = "With its checkpoint, if it has one.",
                    .x = {"iteration"},
                    .y = each.axis()};
  iterations.y.from_zero = true;
  std::array<double, kParts.size()> totals{};
  double whole = 0;
  for (const cluster::JobResult& job : result.jobs) {
    std::vector<double> parts;
    for (const Picoseconds part : parts_of(job)) {
      totals.at(parts.size()) += scale(part);
      whole += parts.emplace_back(scale(part));
    }
    add_row(shares, job.name, parts);
    Series& series = iterations.series.emplace_back(Series{job.name});
    for (std::size_t i = 0; i < std::min(job.iterations.size(), kMostPointsPlotted); ++i) {
      series.marks.push_back({static_cast<double>(i), each(job.iterations[i])});
      if (i == iterations.x.names.size()) {
        iterations.x.names.push_back(std::to_string(i + 1));
      }
    }
  }

  Page page{fmt::format("The pod ran {} in {}.", counted(result.jobs.size(), "job"),
                        time_text(result.time))};
  if (const auto* most = std::max_element(totals.begin() + 1, totals.end()); *most > 0) {
    page.conclusion +=
        fmt::format(" Computing took {} of job time. Of the rest, the most went to {}: {}.",
                    percent_text(totals[0] / whole), kParts.at(most - totals.begin()),
                    percent_text(*most / whole));
  }
  if (result.circuits.lit > Picoseconds(0)) {
    page.conclusion += fmt::format(" Lit circuits carried packets {} of the time.",
                                   percent_text(result.circuit_use));
  }
  page.figures = {
      time_line(journal,
                {"The pod's time line",
                 "Each job's phases, and the circuits that the OCS scheduler lights for them.",
                 "job, or part of the circuits",
                 {"computing", "All-to-All", "all-reduce", "program", "checkpoint", "in a call",
                  "forward", "backward", "solving", "lit"},
                 kNanosecond,
                 0,
                 in_ns(result.time)}),
      shares, iterations};
  return page;
}

}  // namespace weft::report
