// What a report says and shows, before it is HTML.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sw/report/values.hpp"

namespace weft::report {

struct Axis {
  std::string label;  ///< With the unit.
  /// With names, a mark's coordinate is a place among them.
  std::vector<std::string> names;
  bool logarithmic = false;
  bool from_zero = false;
};

struct Mark {
  double x = 0;
  double y = 0;
  double x_end = 0;  ///< Of a span.
  double value = 0;  ///< Of a shade.
};

/// Its colour follows from its place in the figure, even if one before it is empty.
struct Series {
  std::string name;
  std::vector<Mark> marks;
};

struct Figure {
  /// Spans and shades lie on the named rows of the y axis.
  enum class Kind : std::uint8_t { kLines, kPoints, kSpans, kShades };

  Kind kind = Kind::kLines;
  std::string title;
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

struct Page {
  std::string conclusion;
  std::vector<Figure> figures;  ///< Those with no mark are left out.
  std::string title;            ///< If empty, the first line of the table.
};

/// What every report has around its page.
struct PageFrame {
  std::string_view table;  ///< The command's usual text.
  std::span<const UsedSetting> settings;
  std::string_view command;
  std::span<const std::string> warnings;
};

/// One file, which loads nothing. All text stays text.
std::string html(const Page& page, const PageFrame& frame);

}  // namespace weft::report
