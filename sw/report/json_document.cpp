#include "sw/report/json_document.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <cmath>

namespace weft::report {
namespace {

constexpr int kFormat = 1;

js::object run_object(const RunFacts& run) {
  js::object object{{"engine", run.engine}, {"wall_seconds", to_millionths(run.wall_seconds)}};
  if (run.cycles_compared) {
    object["cycles_compared"] = *run.cycles_compared;
  }
  if (!run.note.empty()) {
    object["note"] = run.note;
  }
  js::array& warnings = object["warnings"].emplace_array();
  for (const std::string& warning : run.warnings) {
    warnings.emplace_back(as_utf8(warning));
  }
  object["version"] = kVersion;
  if (!run.checksums.empty()) {
    object["crc32"] = js::value_from(run.checksums);
  }
  return object;
}

/// A line for each value, so that two runs can be compared with `diff`. Boost.JSON's own output is
/// one line, with 1.4 as 1.4E0.
void append(std::string& text, const js::value& value, std::size_t depth) {
  if (!value.is_structured()) {
    text += value.is_double() ? fmt::to_string(value.get_double()) : js::serialize(value);
    return;
  }
  std::string_view separator = "\n";
  const auto start_line = [&] {
    text.append(std::exchange(separator, ",\n")).append(2 * depth + 2, ' ');
  };
  text += value.is_object() ? '{' : '[';
  if (value.is_object()) {
    for (const js::key_value_pair& member : value.get_object()) {
      start_line();
      text += js::serialize(member.key()) + ": ";
      append(text, member.value(), depth + 1);
    }
  } else {
    for (const js::value& item : value.get_array()) {
      start_line();
      append(text, item, depth + 1);
    }
  }
  text.append("\n").append(2 * depth, ' ') += value.is_object() ? '}' : ']';
}

}  // namespace

const std::string_view kVersion = WEFT_VERSION;

std::string as_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

std::string json_string(std::string_view text) {
  std::string quoted;
  for (const char c : js::serialize(js::string(as_utf8(text)))) {
    quoted += c == '<' ? std::string("\\u003c") : std::string(1, c);
  }
  return quoted;
}

js::value nanoseconds(Picoseconds time) {
  if (time.value() % 1000 == 0) {
    return time.value() / 1000;
  }
  return static_cast<double>(time.value()) / 1000;
}

// Adding 0 turns -0 into 0.
double to_millionths(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

js::object counters_object(const mmu::Counters& counters) {
  js::object object;
  for (std::size_t i = 0; i < mmu::kCounterNames.size(); ++i) {
    object[mmu::kCounterNames.at(i)] = counters.values.at(i);
  }
  return object;
}

js::object counters_object(const driver::NicCounters& counters) {
  js::object object;
  for (std::size_t i = 0; i < nic::kCounterNames.size(); ++i) {
    object[nic::kCounterNames.at(i)] = counters.*driver::kNicCounters.at(i);
  }
  return object;
}

void add_totals(js::object& object, const packet::Totals& totals) {
  object.insert({{"packets", totals.packets},
                 {"marks", totals.marks},
                 {"drops", totals.drops},
                 {"resent", totals.resent},
                 {"timeouts", totals.timeouts},
                 {"cnps", totals.cnps},
                 {"pauses", totals.pauses}});
}

js::object settings_object(std::span<const UsedSetting> settings) {
  js::object object;
  for (const auto& [name, value] : settings) {
    if (const auto* text = std::get_if<std::string>(&value)) {
      object[name] = as_utf8(*text);
    } else {
      object[name] = std::visit([](const auto& plain) { return js::value_from(plain); }, value);
    }
  }
  return object;
}

std::string pretty(const js::value& value) {
  std::string text;
  append(text, value, 0);
  return text + '\n';
}

std::string document(std::span<const UsedSetting> settings, js::object result,
                     const RunFacts& run) {
  js::object whole;
  whole["format"] = kFormat;
  whole["settings"] = settings_object(settings);
  whole["result"] = std::move(result);
  whole["run"] = run_object(run);
  return pretty(std::move(whole));
}

}  // namespace weft::report
