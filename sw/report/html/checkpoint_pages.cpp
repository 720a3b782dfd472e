#include <fmt/format.h>

#include "model/checkpoint/phases.hpp"
#include "sw/report/html/figures.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::report {
namespace {

using checkpoint::Outcome;

constexpr double kCyclesShown = 25;
constexpr unsigned kPeriodsNoted = 3;

Figure writers(const Outcome& outcome) {
  Figure figure{.title = "How many write at once",
                .x = {"writers"},
                .y = {.label = "share of the time, %", .from_zero = true},
                .series = {{"share"}}};
  for (std::size_t count = 0; count < outcome.writers.size();
       count += stride_for(outcome.writers.size())) {
    figure.series[0].marks.push_back(
        {static_cast<double>(figure.x.names.size()), 100 * outcome.writers[count]});
    figure.x.names.push_back(std::to_string(count));
  }
  return figure;
}

Figure power(const checkpoint::Power& power, const TimeScale& scale) {
  Figure figure{.title = "Power",
                .caption = "A job that waits for its write draws none.",
                .x = scale.axis(),
                .y = {.label = "power, in the units of the draw", .from_zero = true},
                .series = {{"mean"}, {"least"}}};
  for (std::size_t bin = 0; bin < power.bins.size(); ++bin) {
    const double time = scale(power.bin_width * static_cast<double>(bin));
    figure.series[0].marks.push_back({time, power.bins[bin].mean});
    figure.series[1].marks.push_back({time, power.bins[bin].min});
  }
  return figure;
}

}  // namespace

Page page(const CheckpointRun& run, const Journal& journal) {
  const Outcome& outcome = run.outcome;
  const TimeUnit unit = time_unit(run.in_seconds);
  const TimeScale scale(outcome.duration, unit);
  Page page{outcome.first_collision
                ? fmt::format("Writes first overlapped at {}, and up to {} jobs wrote at once.",
                              scale.text(outcome.first_collision->time), outcome.writers.size() - 1)
                : "No two writes overlapped."};
  page.conclusion += fmt::format(" Contention cost the jobs {} of their time.",
                                 percent_text(checkpoint::lost_share(outcome)));

  TimeLine raster{"Checkpoint writes", "", "job", {"writing"}, unit};
  if (outcome.cycles > 2 * kCyclesShown) {
    const double window = outcome.duration * kCyclesShown / outcome.cycles;
    page.figures.push_back(time_line(
        journal, {"Checkpoint writes: the start", "", "job", {"writing"}, unit, 0, window}));
    raster.title += ": the end";
    raster.from = outcome.duration - window;
  }
  page.figures.insert(page.figures.end(),
                      {time_line(journal, raster), writers(outcome), power(outcome.power, scale)});
  return page;
}

void note_plan(const CheckpointPlan& planned, Journal& journal) {
  const checkpoint::Plan& plan = planned.plan;
  const double period = plan.period.to_double();
  for (unsigned turn = 0; turn < kPeriodsNoted; ++turn) {
    for (std::uint32_t job = 0; job < plan.offsets.size(); ++job) {
      const double start = plan.offsets[job].to_double() + turn * period;
      const double write =
          period / static_cast<double>(plan.offsets.size()) - plan.margin.to_double();
      journal.add({{"job", job}, "writing", start, start + write});
    }
  }
}

Page page(const CheckpointPlan& planned, const Journal& journal) {
  const checkpoint::Plan& plan = planned.plan;
  const TimeUnit unit = time_unit(planned.in_seconds);
  const auto text = [&](const checkpoint::Fraction& time) {
    return TimeScale(time.to_double(), unit).text(time.to_double());
  };
  if (plan.offsets.empty()) {
    return {fmt::format(
        "Every stagger collides. One exists for at most {}, or with a compute of {} or more.",
        counted(plan.most_jobs, "job"), text(plan.least_compute))};
  }
  return {fmt::format(
              "This stagger leaves {} between writes. {}", text(plan.margin),
              plan.expected_cycles
                  ? fmt::format("Under the jitter, two first overlap after about {:.3g} cycles.",
                                *plan.expected_cycles)
                  : "No two ever overlap."),
          {time_line(journal, {"The planned writes", "", "job", {"writing"}, unit})}};
}

}  // namespace weft::report
