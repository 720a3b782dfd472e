#include "sw/report/html/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using Span = Journal::Span;

constexpr double kFinestGap = 1e-3;  ///< Of a time line's width.

}  // namespace

TimeScale::TimeScale(double longest, TimeUnit unit) {
  constexpr std::array<std::pair<double, std::string_view>, 6> kUnits{
      {{1, "ns"}, {1e3, "µs"}, {1e6, "ms"}, {1e9, "s"}, {60e9, "min"}, {3600e9, "h"}}};
  for (const auto& [length, name] : kUnits) {
    if (unit && (name_.empty() || longest * unit->count() >= 2 * length)) {
      factor_ = unit->count() / length;
      name_ = name;
    }
  }
}

Axis TimeScale::axis(std::string_view what) const {
  return {fmt::format("{}, {}", what, name_.empty() ? "in the input's units" : name_)};
}

std::string TimeScale::text(double time) const {
  return fmt::format("{:.4g}{}{}", time * factor_, name_.empty() ? "" : " ", name_);
}

std::string time_text(Picoseconds time) { return TimeScale(time).text(in_ns(time)); }

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string rows_note(std::size_t rows) {
  return rows > kMostRowsPlotted
             ? fmt::format(" The first {} of {} are shown.", kMostRowsPlotted, grouped(rows))
             : "";
}

Figure time_line(const Journal& journal, const TimeLine& wanted) {
  std::map<Track, std::vector<const Span*>> tracks;
  double end = wanted.from;
  for (const Span& span : journal.spans()) {
    if (std::ranges::count(wanted.activities, span.activity) > 0 && span.to > wanted.from &&
        span.from < wanted.to && span.to > span.from) {
      tracks[span.track].push_back(&span);
      end = std::clamp(span.to, end, wanted.to);
    }
  }
  const TimeScale scale(end, wanted.unit);
  Figure figure = stacked(wanted.title, wanted.caption + rows_note(tracks.size()), scale.axis(),
                          wanted.rows, wanted.activities);
  figure.x.from_zero = wanted.from == 0;
  if (journal.left_out() > 0 && end < wanted.to) {
    figure.caption += " The run is too long to show to its end.";
  }
  const double finest_gap = scale(end - wanted.from) * kFinestGap;
  for (auto& [track, spans] : tracks) {
    if (figure.y.names.size() == kMostRowsPlotted) {
      break;
    }
    const auto row = static_cast<double>(figure.y.names.size());
    figure.y.names.push_back(track.text());
    std::ranges::stable_sort(spans, {}, &Span::from);
    for (const Span* span : spans) {
      std::vector<Mark>& marks =
          std::ranges::find(figure.series, span->activity, &Series::name)->marks;
      const Mark mark{scale(std::max(span->from, wanted.from)), row,
                      scale(std::min(span->to, end))};
      if (!marks.empty() && marks.back().y == row && mark.x <= marks.back().x_end + finest_gap) {
        marks.back().x_end = std::max(marks.back().x_end, mark.x_end);
      } else {
        marks.push_back(mark);
      }
    }
  }
  return figure;
}

Figure stacked(std::string title, std::string caption, Axis amounts, std::string rows,
               const std::vector<std::string_view>& parts) {
  Figure figure{Figure::Kind::kSpans,
                std::move(title),
                std::move(caption),
                std::move(amounts),
                {std::move(rows)}};
  figure.x.from_zero = true;
  for (const std::string_view part : parts) {
    figure.series.push_back({std::string(part)});
  }
  return figure;
}

void add_row(Figure& figure, std::string name, const std::vector<double>& parts) {
  if (figure.y.names.size() == kMostRowsPlotted) {
    return;
  }
  const auto row = static_cast<double>(figure.y.names.size());
  figure.y.names.push_back(std::move(name));
  double from = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part] > 0) {
      figure.series.at(part).marks.push_back({from, row, from + parts[part]});
      from += parts[part];
    }
  }
}

}  // namespace weft::report
