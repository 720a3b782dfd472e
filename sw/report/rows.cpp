#include "sw/report/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace weft::report {

std::string grouped(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

std::string counted(std::uint64_t count, std::string_view thing, std::string_view plural) {
  return fmt::format("{} {}{}", grouped(count), thing, count == 1 ? "" : plural);
}

std::string whole_nanoseconds(Picoseconds time) { return grouped((time.value() + 500) / 1000); }

std::string amount(double value) {
  if (value >= 1e5 && value < 1e9) {
    return grouped(static_cast<std::uint64_t>(std::llround(value)));
  }
  return fmt::format("{:.6g}", value);
}

std::string row(std::string_view label, std::string_view value, std::string_view after) {
  // A long value takes room from the label's padding.
  const std::size_t width = std::clamp<std::size_t>(value.size(), 12, 30);
  return fmt::format("  {:<{}}{:>{}}{}\n", label, 50 - width, value, width, after);
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.size() <= width ? text.size() : text.rfind(' ', width)));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string columns(std::string_view heading, const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& cells : rows) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], cells[i].size());
    }
  }
  std::string text = fmt::format("\n{}\n", heading);
  for (const std::vector<std::string>& cells : rows) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      text += fmt::format("{}{:>{}}", i == 0 ? "  " : "   ", cells[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string footer(const RunFacts& run) {
  const std::string compared =
      run.cycles_compared ? fmt::format("; the RTL and the model agreed in all {} busy cycles",
                                        grouped(*run.cycles_compared))
                          : "";
  return fmt::format("\nEngine {}, {:.2f} s{}\n{}{}", run.engine, run.wall_seconds, compared,
                     run.note, run.note.empty() ? "" : "\n");
}

}  // namespace weft::report
