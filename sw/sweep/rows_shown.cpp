// A sweep's rows for people, and its summary for scripts.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "sw/report/html/figures.hpp"
#include "sw/report/json_document.hpp"
#include "sw/report/rows.hpp"
#include "sw/sweep/rows.hpp"

namespace weft::sweep {
namespace {

namespace js = boost::json;

constexpr Point kMostRowsListed = 100;
constexpr Point kMostLinesPlotted = 40;
constexpr double kWidestLinearRange = 50;

std::string cell(double number) {
  if (std::isnan(number)) {
    return "none";
  }
  return number >= 1e5 && number < 1e15 ? fmt::format("{:.0f}", number)
                                        : fmt::format("{:.6g}", number);
}

}  // namespace

std::string Rows::table(std::string_view title) const {
  std::vector<std::vector<std::string>> cells{{"point"}};
  std::ranges::transform(grid_.varied(), std::back_inserter(cells[0]), &Varied::key);
  cells[0].insert(cells[0].end(), plotted_.begin(), plotted_.end());
  std::string errors;
  for (Point point = 0, listed = 0; point < grid_.size(); ++point) {
    const Row& row = rows_[point];
    if (!row.error.empty() && listed++ < kMostRowsListed) {
      errors += fmt::format("Point {} failed: {}\n", point, row.error);
    }
    if (point < kMostRowsListed) {
      std::vector<std::string>& line = cells.emplace_back(grid_.values_at(point));
      line.insert(line.begin(), std::to_string(point));
      for (const double number : row.numbers) {
        line.push_back(row.error.empty() ? cell(number) : "failed");
      }
    }
  }
  return report::columns(title, cells).substr(1) +
         (grid_.size() > kMostRowsListed ? "  and more, in rows.csv\n" : "") +
         (errors.empty() ? "" : '\n' + errors);
}

std::string Rows::json(std::span<const report::UsedSetting> settings,
                       const report::RunFacts& facts) const {
  js::array failed;
  for (Point point = 0; point < grid_.size(); ++point) {
    if (!rows_[point].error.empty()) {
      failed.push_back(
          js::object{{"point", point}, {"error", report::as_utf8(rows_[point].error)}});
    }
  }
  return report::document(settings, {{"points", grid_.size()}, {"missing", 0}, {"failed", failed}},
                          facts);
}

std::string json_of_a_part(std::span<const report::UsedSetting> settings, Point points,
                           Point missing, const report::RunFacts& facts) {
  return report::document(settings, {{"points", points}, {"missing", missing}}, facts);
}

/// The first key is on the x axis, and each combination of the others is a line.
report::Figure Rows::figure(std::size_t metric) const {
  const Varied& first = grid_.varied().front();
  const auto lines = static_cast<Point>(grid_.size() / first.values.size());
  report::Figure figure{
      .title = fmt::format("{} against {}", plotted_[metric], first.key),
      .caption = lines > kMostLinesPlotted
                     ? fmt::format("The first {} of {} lines.", kMostLinesPlotted, lines)
                     : "",
      .x = {first.key, first.values},
      .y = {plotted_[metric]}};
  double least = HUGE_VAL;
  double most = 0;
  for (Point line = 0; line < std::min(lines, kMostLinesPlotted); ++line) {
    const std::vector<std::string> assignments = grid_.assignments_at(line);
    report::Series& series = figure.series.emplace_back(report::Series{
        lines > 1 ? fmt::to_string(fmt::join(assignments.begin() + 1, assignments.end(), ", "))
                  : plotted_[metric]});
    for (std::size_t x = 0; x < first.values.size(); ++x) {
      if (const double y = rows_[x * lines + line].numbers[metric]; !std::isnan(y)) {
        series.marks.push_back({static_cast<double>(x), y});
        least = std::min(least, y);
        most = std::max(most, y);
      }
    }
  }
  figure.y.logarithmic = least > 0 && most > kWidestLinearRange * least;
  return figure;
}

report::Page Rows::page() const {
  report::Page page{fmt::format("{} of {} ran to the end.", grid_.size() - failures_,
                                report::counted(grid_.size(), "point"))};
  for (std::size_t metric = 0; metric < plotted_.size(); ++metric) {
    page.figures.push_back(figure(metric));
    std::vector<std::pair<double, Point>> known;
    for (Point point = 0; point < grid_.size(); ++point) {
      if (!std::isnan(rows_[point].numbers[metric])) {
        known.emplace_back(rows_[point].numbers[metric], point);
      }
    }
    if (known.empty()) {
      continue;
    }
    const auto text = [&](const std::pair<double, Point>& one) {
      return fmt::format("{} at {}", report::amount(one.first),
                         fmt::join(grid_.assignments_at(one.second), ", "));
    };
    const auto [least, most] = std::ranges::minmax(known);
    page.conclusion +=
        least.first == most.first
            ? fmt::format(" {} is {} at all of them.", plotted_[metric],
                          report::amount(least.first))
            : fmt::format(" {} runs from {} to {}.", plotted_[metric], text(least), text(most));
  }
  return page;
}

}  // namespace weft::sweep
