#include "sw/report/goodput_report.hpp"

#include <fmt/format.h>

#include "sw/report/json_document.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {

std::string json(std::span<const UsedSetting> settings, const IntervalPlan& plan,
                 const RunFacts& run) {
  js::object object{{"time_unit", plan.in_seconds ? js::value("s") : js::value()},
                    {"best_interval", plan.best.interval},
                    {"goodput", to_millionths(plan.best.share)},
                    {"write_time", plan.best.write_time}};
  if (plan.asked) {
    object["goodput_at_compute"] = to_millionths(plan.asked->share);
  }
  return document(settings, std::move(object), run);
}

std::string table(const IntervalPlan& plan, const RunFacts& run) {
  const std::string_view unit = plan.in_seconds ? " s" : "";
  const auto share = [](std::string_view label, double value) {
    return row(label, fmt::format("{:.2f}", 100 * value), " %");
  };
  return fmt::format("Checkpoints for {} that can fail\n", counted(plan.failures.jobs, "job")) +
         row("the best interval", amount(plan.best.interval), unit) +
         row("a write, with its wait for storage", amount(plan.best.write_time), unit) +
         share("goodput", plan.best.share) +
         (plan.asked ? share("  at the interval that was given", plan.asked->share) : "") +
         footer(run);
}

Page page(const IntervalPlan& plan) {
  constexpr int kPointsEachWay = 16;
  Figure curve{.title = "Goodput by the interval",
               .caption = "Short intervals lose time to writes, and long ones to failures.",
               .x = {.label = plan.in_seconds ? "interval, s" : "interval", .logarithmic = true},
               .y = {"goodput, %"},
               .series = {{"goodput"}}};
  for (int point = -kPointsEachWay; point <= kPointsEachWay; ++point) {
    const double interval = plan.best.interval * std::exp2(point / 4.0);
    curve.series[0].marks.push_back({interval, 100 * goodput_at(plan.failures, interval).share});
  }
  return {
      fmt::format("With a checkpoint after each {}{} of work, a job keeps {:.1f}% of its time.",
                  amount(plan.best.interval), plan.in_seconds ? " s" : "", 100 * plan.best.share),
      {curve}};
}

}  // namespace weft::report
