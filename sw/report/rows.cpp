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

std::string whole_nanoseconds(Picoseconds time) { return grouped((time.value() + 500) / 1000); }

std::string amount(double value) {
  if (value >= 1e5 && value < 1e9) {
    return grouped(static_cast<std::uint64_t>(std::llround(value)));
  }
  return fmt::format("{:.6g}", value);
}

std::string row(std::string_view label, std::string_view value, std::string_view after) {
  return fmt::format("  {:<38}{:>12}{}\n", label, value, after);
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
