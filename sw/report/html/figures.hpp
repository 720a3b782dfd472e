// The figures and phrases that several pages use.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/journal.hpp"
#include "sw/report/html/page.hpp"
#include "sw/report/rows.hpp"
#include "sw/report/trace.hpp"

namespace weft::report {

inline constexpr std::size_t kMostRowsPlotted = 32;
inline constexpr std::size_t kMostPointsPlotted = 1000;

inline double in_ns(Picoseconds time) { return static_cast<double>(time.value()) / 1000; }

/// The unit in which times up to `longest` read best.
class TimeScale {
 public:
  explicit TimeScale(double longest, TimeUnit unit = kNanosecond);
  explicit TimeScale(Picoseconds longest) : TimeScale(in_ns(longest)) {}

  [[nodiscard]] double operator()(double time) const { return time * factor_; }
  [[nodiscard]] double operator()(Picoseconds time) const { return in_ns(time) * factor_; }
  [[nodiscard]] Axis axis(std::string_view what = "time") const;
  [[nodiscard]] std::string text(double time) const;

 private:
  double factor_ = 1;
  std::string_view name_;
};

/// Such as 4.3 µs.
std::string time_text(Picoseconds time);
/// Such as 29.4%.
std::string percent_text(double share);
/// For a caption: nothing, or which of the rows are shown.
std::string rows_note(std::size_t rows);
/// How far apart to take items so that `kMostPointsPlotted` of them are left.
inline std::size_t stride_for(std::size_t items) { return items / kMostPointsPlotted + 1; }

struct TimeLine {
  std::string title;
  std::string caption;
  std::string rows;  ///< The y axis's label.
  /// Those that are shown. Where two overlap, the first is on top.
  std::vector<std::string_view> activities;
  TimeUnit unit = kNanosecond;
  double from = 0;
  double to = std::numeric_limits<double>::infinity();
};

/// A row for each track. Spans that are too close to tell apart are joined.
Figure time_line(const Journal& journal, const TimeLine& wanted);

/// Spans with a series for each part, to which `add_row` adds.
Figure stacked(std::string title, std::string caption, Axis amounts, std::string rows,
               const std::vector<std::string_view>& parts);
/// Lays the parts end to end. Does nothing once the figure has `kMostRowsPlotted`.
void add_row(Figure& figure, std::string name, const std::vector<double>& parts);

}  // namespace weft::report
