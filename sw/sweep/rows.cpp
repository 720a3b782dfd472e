#include "sw/sweep/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"
#include "sw/report/json_document.hpp"

namespace weft::sweep {
namespace {

namespace js = boost::json;
using report::json_string;

constexpr std::size_t kMostPlottedUnasked = 2;
/// What a run of each command is mostly judged by.
constexpr std::array<std::string_view, 10> kUsuallyPlotted{
    "time_ns",    "slowdown",     "makespan", "ratio",           "cycles",
    "lost.share", "writers.mean", "margin",   "expected_cycles", "nic.granted_bytes"};

js::object parse_result(const Outcome& outcome, Point point) {
  if (outcome.failed) {
    return {};
  }
  boost::system::error_code error;
  js::value whole = js::parse(outcome.text, error);
  js::value* result = whole.is_object() ? whole.get_object().if_contains("result") : nullptr;
  if (result == nullptr || !result->is_object()) {
    throw BadInput(
        fmt::format("points/{}.json in --out holds no result; remove it to run it again", point));
  }
  return std::move(result->get_object());
}

/// The plain values, by their keys with dots between. Lists are left to the JSON.
void flatten(const js::object& object, const std::string& prefix, js::object& flat) {
  for (const auto& [key, value] : object) {
    const std::string name = prefix + std::string(key);
    if (value.is_object()) {
      flatten(value.get_object(), name + '.', flat);
    } else if (!value.is_array()) {
      flat[name] = value;
    }
  }
}

js::object plain_values(const Outcome& outcome, Point point) {
  js::object flat;
  flatten(parse_result(outcome, point), "", flat);
  return flat;
}

/// Cut from the text, so that every digit stays as the run printed it.
std::string result_on_one_line(std::string_view text) {
  constexpr std::string_view kOpens = "\n  \"result\": ";
  const std::size_t start = text.find(kOpens);
  const std::size_t end = text.rfind(",\n  \"run\": ");
  if (start == std::string_view::npos ||
      end == std::string_view::npos) {  // Someone reformatted it.
    return js::serialize(js::parse(text).at("result"));
  }
  std::string line;
  bool indenting = false;
  for (const char c : text.substr(start + kOpens.size(), end - start - kOpens.size())) {
    indenting = c == '\n' || (indenting && c == ' ');
    if (!indenting) {
      line += c;
    }
  }
  return line;
}

/// A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
std::string csv_text(std::string_view raw) {
  std::string text = report::as_utf8(raw);
  char* end = nullptr;
  const bool is_number = std::isfinite(std::strtod(text.c_str(), &end)) && *end == '\0';
  if (!is_number && text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted = "\"";
  for (const char c : text) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

std::string csv_cell(const js::value* value) {
  if (value == nullptr || value->is_null()) {
    return "";
  }
  if (value->is_string()) {
    return csv_text(value->get_string());
  }
  return value->is_double() ? fmt::format("{:.15g}", value->get_double()) : js::serialize(*value);
}

std::string json_line(const Grid& grid, Point point, const Outcome& outcome) {
  std::vector<std::string> varied = grid.values_at(point);
  for (std::size_t key = 0; key < varied.size(); ++key) {
    varied[key] = json_string(grid.varied()[key].key) + ": " + json_string(varied[key]);
  }
  return fmt::format(R"({{"format": {}, "point": {}, "vary": {{{}}}, "status": {}{}}})",
                     kFolderFormat, point, fmt::join(varied, ", "),
                     outcome.failed ? R"("failed", "error": )" : R"("done", "result": )",
                     outcome.failed ? json_string(outcome.text) : result_on_one_line(outcome.text));
}

/// A result's key may also be a setting's, as `algorithm` is.
std::string csv_header(const Grid& grid, const js::object& columns) {
  std::string line = "point";
  for (const Varied& varied : grid.varied()) {
    line += ',' + csv_text(varied.key);
  }
  line += ",status,error";
  for (const auto& column : columns) {
    const std::string key = column.key();
    line +=
        ',' +
        csv_text(std::ranges::count(grid.varied(), key, &Varied::key) > 0 ? "result." + key : key);
  }
  return line;
}

std::string csv_line(const Grid& grid, Point point, const Outcome& outcome,
                     const js::object& values, const js::object& columns) {
  std::string line = std::to_string(point);
  for (const std::string& value : grid.values_at(point)) {
    line += ',' + csv_text(value);
  }
  line += outcome.failed ? ",failed," + csv_text(outcome.text) : ",done,";
  for (const auto& column : columns) {
    line += ',' + csv_cell(values.if_contains(column.key()));
  }
  return line;
}

}  // namespace

Rows::Rows(const Grid& grid, const Folder& folder, std::span<const std::string> plotted)
    : grid_(grid), plotted_(plotted.begin(), plotted.end()), rows_(grid.size()) {
  js::object columns;  // Each says whether it ever held a number.
  folder.write("rows.jsonl", [&](std::ostream& file) {
    for (Point point = 0; point < grid.size(); ++point) {
      const Outcome outcome = folder.read(point);
      for (const auto& [key, value] : plain_values(outcome, point)) {
        js::value& numeric = columns[key];
        numeric = value.is_number() || numeric == true;
      }
      file << json_line(grid, point, outcome) << '\n';
    }
  });
  std::vector<std::string_view> numbers;
  for (const auto& column : columns) {
    if (column.value() == true) {
      numbers.emplace_back(column.key());
    }
  }
  for (const std::string_view key : kUsuallyPlotted) {
    if (plotted.empty() && plotted_.size() < kMostPlottedUnasked &&
        std::ranges::count(numbers, key) > 0) {
      plotted_.emplace_back(key);
    }
  }

  folder.write("rows.csv", [&](std::ostream& file) {
    file << csv_header(grid, columns) << '\n';
    for (Point point = 0; point < grid.size(); ++point) {
      const Outcome outcome = folder.read(point);
      const js::object values = plain_values(outcome, point);
      file << csv_line(grid, point, outcome, values, columns) << '\n';
      failures_ += outcome.failed ? 1 : 0;
      rows_[point].error = outcome.failed ? outcome.text : "";
      for (const std::string& key : plotted_) {
        const js::value* value = values.if_contains(key);
        rows_[point].numbers.push_back(
            value != nullptr && value->is_number() ? value->to_number<double>() : NAN);
      }
    }
  });
  for (const std::string& key : plotted) {
    if (failures_ < grid.size() && std::ranges::count(numbers, key) == 0) {
      throw BadInput(
          fmt::format("--plot is {}{}; allowed: a column of numbers in rows.csv, which is written",
                      formats::shown(key), formats::suggestion(key, numbers)));
    }
  }
}

}  // namespace weft::sweep
