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
constexpr std::size_t kMostWarningsListed = 20;
/// What a run of each command is mostly judged by.
constexpr std::array<std::string_view, 16> kUsuallyPlotted{
    "time_ns",         "slowdown",          "makespan",      "ratio",
    "cycles",          "lost.share",        "writers.mean",  "margin",
    "expected_cycles", "nic.granted_bytes", "step_ns",       "mfu",
    "translation_ns",  "tokens_per_s",      "best_interval", "goodput"};

/// A point's JSON, which has a `result`. Empty if the point failed.
js::object parse_point(const Outcome& outcome, Point point) {
  if (outcome.failed) {
    return {};
  }
  boost::system::error_code error;
  js::value whole = js::parse(outcome.text, error);
  const js::value* result = whole.find_pointer("/result", error);
  if (result == nullptr || !result->is_object()) {
    throw BadInput(
        fmt::format("points/{}.json in --out holds no result; remove it to run it again", point));
  }
  return std::move(whole.get_object());
}

const js::value* member(const js::object& whole, std::string_view part, std::string_view key) {
  const js::value* object = whole.if_contains(part);
  return object != nullptr && object->is_object() ? object->get_object().if_contains(key) : nullptr;
}

std::string text_at(const js::object& whole, std::string_view part, std::string_view key) {
  const js::value* value = member(whole, part, key);
  return value != nullptr && value->is_string() ? std::string(value->get_string()) : "";
}

/// Empty for a run that has no network.
std::string fidelity_of(const js::object& whole) {
  const std::string command = text_at(whole, "settings", "command");
  const bool usually_packets =
      command == "mlcc" || command == "pod" || command == "replay" ||
      (command == "checkpoint" && text_at(whole, "settings", "form") == "packet");
  const std::string chosen = text_at(whole, "settings", "fidelity");
  return chosen.empty() && usually_packets ? "packet" : chosen;
}

std::vector<std::string> warnings_of(const js::object& whole) {
  std::vector<std::string> warnings;
  if (const js::value* list = member(whole, "run", "warnings");
      list != nullptr && list->is_array()) {
    for (const js::value& warning : list->get_array()) {
      warnings.emplace_back(warning.is_string() ? warning.get_string() : "");
    }
  }
  return warnings;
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

js::object plain_values(const js::object& whole) {
  js::object flat;
  if (!whole.empty()) {
    flatten(whole.at("result").get_object(), "", flat);
  }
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

std::string json_line(const Grid& grid, Point point, const Outcome& outcome,
                      const js::object& whole) {
  std::vector<std::string> varied = grid.values_at(point);
  for (std::size_t key = 0; key < varied.size(); ++key) {
    varied[key] = json_string(grid.varied()[key].key) + ": " + json_string(varied[key]);
  }
  const std::string fidelity = fidelity_of(whole);
  std::vector<std::string> warnings = warnings_of(whole);
  std::ranges::transform(warnings, warnings.begin(), json_string);
  return fmt::format(R"({{"format": {}, "point": {}, "vary": {{{}}}, "status": {}{}, )"
                     R"("fidelity": {}, "warnings": [{}]}})",
                     kFolderFormat, point, fmt::join(varied, ", "),
                     outcome.failed ? R"("failed", "error": )" : R"("done", "result": )",
                     outcome.failed ? json_string(outcome.text) : result_on_one_line(outcome.text),
                     fidelity.empty() ? "null" : json_string(fidelity), fmt::join(warnings, ", "));
}

/// Then it has a column already.
bool varies_fidelity(const Grid& grid) {
  return std::ranges::count(grid.varied(), "fidelity", &Varied::key) > 0;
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
  return line + (varies_fidelity(grid) ? "" : ",fidelity") + ",warnings";
}

std::string csv_line(const Grid& grid, Point point, const Outcome& outcome, const js::object& whole,
                     const js::object& values, const js::object& columns) {
  std::string line = std::to_string(point);
  for (const std::string& value : grid.values_at(point)) {
    line += ',' + csv_text(value);
  }
  line += outcome.failed ? ",failed," + csv_text(outcome.text) : ",done,";
  for (const auto& column : columns) {
    line += ',' + csv_cell(values.if_contains(column.key()));
  }
  line += varies_fidelity(grid) ? "" : ',' + csv_text(fidelity_of(whole));
  return line + ',' + csv_text(fmt::to_string(fmt::join(warnings_of(whole), " | ")));
}

}  // namespace

Rows::Rows(const Grid& grid, const Folder& folder, std::span<const std::string> plotted)
    : grid_(grid), plotted_(plotted.begin(), plotted.end()), rows_(grid.size()) {
  js::object columns;  // Each says whether it ever held a number.
  folder.write("rows.jsonl", [&](std::ostream& file) {
    for (Point point = 0; point < grid.size(); ++point) {
      const Outcome outcome = folder.read(point);
      const js::object whole = parse_point(outcome, point);
      for (const std::string& warning : warnings_of(whole)) {
        note_warning(warning, point);
      }
      if (!outcome.failed) {
        versions_.insert(text_at(whole, "run", "version"));
        fidelities_.insert(fidelity_of(whole));
      }
      for (const auto& [key, value] : plain_values(whole)) {
        js::value& numeric = columns[key];
        numeric = value.is_number() || numeric == true;
      }
      file << json_line(grid, point, outcome, whole) << '\n';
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
      const js::object whole = parse_point(outcome, point);
      const js::object values = plain_values(whole);
      file << csv_line(grid, point, outcome, whole, values, columns) << '\n';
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

void check_fidelity(const Grid& grid, const Folder& folder, std::string_view fidelity) {
  for (Point point = 0; point < grid.size(); ++point) {
    if (folder.is_done(point) && fidelity_of(parse_point(folder.read(point), point)) != fidelity) {
      throw BadInput(fmt::format(
          "points/{}.json in --out is not at {} fidelity, which all points must share; remove it "
          "to run it again, or choose another --out",
          point, fidelity));
    }
  }
}

void Rows::note_warning(const std::string& text, Point point) {
  const auto known = std::ranges::find(warnings_, text, &Warning::text);
  if (known != warnings_.end()) {
    ++known->points;
  } else if (warnings_.size() <= kMostWarningsListed) {
    warnings_.push_back({text, point});
  }
}

void Rows::warn(Warnings& warnings) const {
  for (const auto& [text, first, points] : warnings_) {
    if (&text == &warnings_.back().text && warnings_.size() > kMostWarningsListed) {
      warnings.add("rows.csv has more warnings");
    } else {
      warnings.add(fmt::format("point {}{}: {}", first,
                               points > 1 ? fmt::format(" and {} more", points - 1) : "", text));
    }
  }
  if (fidelities_.size() - fidelities_.count("") > 1 && !varies_fidelity(grid_)) {
    warnings.add("the points differ in fidelity, so their times cannot be compared; see rows.csv");
  }
  if (versions_.size() > 1) {
    warnings.add("the points were run by different versions of Weft, whose results may differ");
  }
}

}  // namespace weft::sweep
