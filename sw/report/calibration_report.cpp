#include "sw/report/calibration_report.hpp"

#include <fmt/format.h>

#include <map>

#include "sw/report/json_document.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

std::string_view collective_name(const Calibration::Row& row) {
  return collective::kCollectiveNames.at(static_cast<std::size_t>(row.measured.collective));
}

std::map<std::string, Calibration> by_test(const Calibration& fit) {
  std::map<std::string, Calibration> tests;
  for (const Calibration::Row& each : fit.rows) {
    tests[fmt::format("{} on {} x {} GPUs", collective_name(each),
                      each.measured.gpus / each.measured.gpus_per_rack,
                      each.measured.gpus_per_rack)]
        .rows.push_back(each);
  }
  return tests;
}

}  // namespace

double Calibration::Row::error() const { return ratio(simulated, measured.time) - 1; }

double Calibration::mean_error() const {
  double sum = 0;
  for (const Row& each : rows) {
    sum += std::abs(each.error());
  }
  return sum / static_cast<double>(rows.size());
}

double Calibration::max_error() const {
  return std::abs(
      std::ranges::max(rows, {}, [](const Row& each) { return std::abs(each.error()); }).error());
}

std::string json(std::span<const UsedSetting> settings, const Calibration& fit,
                 const RunFacts& run) {
  js::object object{{"mean_error", to_millionths(fit.mean_error())},
                    {"max_error", to_millionths(fit.max_error())}};
  js::array& rows = object["rows"].emplace_array();
  for (const Calibration::Row& each : fit.rows) {
    rows.push_back(js::object{{"collective", collective_name(each)},
                              {"gpus", each.measured.gpus},
                              {"gpus_per_rack", each.measured.gpus_per_rack},
                              {"size_bytes", each.measured.size.value()},
                              {"measured_ns", nanoseconds(each.measured.time)},
                              {"time_ns", nanoseconds(each.simulated)}});
  }
  return document(settings, std::move(object), run);
}

std::string table(const Calibration& fit, const RunFacts& run) {
  std::vector<std::vector<std::string>> rows{{"test", "rows", "mean, %", "worst, %"}};
  const auto add = [&](const std::string& name, const Calibration& part) {
    rows.push_back({name, grouped(part.rows.size()), fmt::format("{:.1f}", 100 * part.mean_error()),
                    fmt::format("{:.1f}", 100 * part.max_error())});
  };
  for (const auto& [name, test] : by_test(fit)) {
    add(name, test);
  }
  add("all", fit);
  return fmt::format("{}, fitted from {}\n{}{}", fit.file, fit.base,
                     columns("The error on the rows that it was fitted to", rows), footer(run));
}

Page page(const Calibration& fit) {
  Figure errors{.title = "The fitted machine over the measured time",
                .caption = "At 1 they agree.",
                .x = {.label = "size, bytes", .logarithmic = true},
                .y = {"simulated over measured"}};
  for (const auto& [name, test] : by_test(fit)) {
    Series& series = errors.series.emplace_back(Series{name});
    for (const Calibration::Row& each : test.rows) {
      series.marks.push_back({real(each.measured.size), 1 + each.error()});
    }
  }
  return {fmt::format("On the {} that it was fitted to, the machine is off by {:.1f}% on average.",
                      counted(fit.rows.size(), "row"), 100 * fit.mean_error()),
          {errors}};
}

}  // namespace weft::report
