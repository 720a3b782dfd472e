#include "sw/report/html/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sw/report/html/assets.hpp"
#include "sw/report/json_text.hpp"

namespace weft::report {
namespace {

constexpr std::size_t kMostTableLines = 300;
constexpr std::array<std::string_view, 4> kKindNames{"lines", "points", "spans", "shades"};

constexpr std::string_view kTemplate = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Weft: {title}</title>
<style>{style}</style>
</head>
<body>
<h1>{title}</h1>
<p class="conclusion">{conclusion}</p>
{warnings}{figures}<h2>The numbers</h2>
<pre>{table}</pre>
<h2>Settings</h2>
<dl class="settings">
{settings}</dl>
<h2>To repeat the run</h2>
<pre class="command">{command}</pre>
<script id="figures" type="application/json">[{data}]</script>
<script>{library}</script>
<script>{script}</script>
</body>
</html>
)";

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : as_utf8(text)) {
    if (std::string_view("&<>\"").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += fmt::format("&#{};", int{c});
    }
  }
  return safe;
}

std::string axis_json(const Axis& axis) {
  std::vector<std::string> names;
  std::ranges::transform(axis.names, std::back_inserter(names), json_string);
  return fmt::format(R"({{"label":{},"names":[{}],"logarithmic":{},"from_zero":{}}})",
                     json_string(axis.label), fmt::join(names, ","), axis.logarithmic,
                     axis.from_zero);
}

std::string series_json(const Series& series) {
  std::vector<std::string> marks;
  for (const auto& [x, y, x_end, value] : series.marks) {
    if (std::isfinite(x + y + x_end + value)) {
      marks.push_back(fmt::format("[{:.9g},{:.9g},{:.9g},{:.6g}]", x, y, x_end, value));
    }
  }
  return fmt::format(R"({{"name":{},"marks":[{}]}})", json_string(series.name),
                     fmt::join(marks, ","));
}

std::string figure_json(const Figure& figure) {
  std::vector<std::string> series;
  std::ranges::transform(figure.series, std::back_inserter(series), series_json);
  return fmt::format(R"({{"kind":"{}","x":{},"y":{},"series":[{}]}})",
                     kKindNames.at(static_cast<std::size_t>(figure.kind)), axis_json(figure.x),
                     axis_json(figure.y), fmt::join(series, ","));
}

std::string figure_html(const Figure& figure) {
  return fmt::format(
      "<figure>\n<h2>{0}</h2>\n<figcaption>{1}</figcaption>\n"
      "<div class=\"plot\"><canvas role=\"img\" aria-label=\"{0}\"></canvas></div>\n</figure>\n",
      escaped(figure.title), escaped(figure.caption));
}

std::string first_lines(std::string_view text) {
  std::size_t end = 0;
  for (std::size_t line = 0; line < kMostTableLines && end < text.size(); ++line) {
    end = std::min(text.find('\n', end), text.size() - 1) + 1;
  }
  return std::string(text.substr(0, end)) +
         (end < text.size() ? "The command prints the rest.\n" : "");
}

}  // namespace

std::string html(const Page& page, const PageFrame& frame) {
  std::string figures;
  std::vector<std::string> data;
  for (const Figure& figure : page.figures) {
    if (std::ranges::any_of(figure.series, [](const Series& one) { return !one.marks.empty(); })) {
      figures += figure_html(figure);
      data.push_back(figure_json(figure));
    }
  }
  std::string settings;
  for (const auto& [name, value] : frame.settings) {
    settings += fmt::format(
        "<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(name),
        escaped(std::visit([](const auto& plain) { return fmt::to_string(plain); }, value)));
  }
  std::string warnings;
  for (const std::string& warning : frame.warnings) {
    warnings += fmt::format("<p class=\"warning\">Warning: {}</p>\n", escaped(warning));
  }
  const std::string heading(frame.table.substr(0, frame.table.find('\n')));
  using fmt::arg;
  return fmt::format(
      fmt::runtime(kTemplate), arg("title", escaped(page.title.empty() ? heading : page.title)),
      arg("style", kStyleSheet), arg("conclusion", escaped(page.conclusion)),
      arg("warnings", warnings), arg("figures", figures),
      arg("table", escaped(first_lines(frame.table))), arg("settings", settings),
      arg("command", escaped(frame.command)), arg("data", fmt::to_string(fmt::join(data, ",\n"))),
      arg("library", kChartLibrary), arg("script", kPlotsScript));
}

}  // namespace weft::report
