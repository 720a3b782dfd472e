// A matrix in brackets: JSON, Python, MATLAB, or what numpy and PyTorch print.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/formats/grammar.hpp"
#include "sw/formats/grid.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

using x3::char_;
using x3::lit;

/// What stands before a list, such as a title or a JSON object's other keys, is at most this long.
constexpr std::size_t kLongestPreamble = 1U << 16U;

const auto kBlanks = *char_(" \t");
const auto kRestOfLine = *~char_('\n');
const auto kComment = (lit('#') | "//" | "```") >> kRestOfLine;
const auto kGap = *(char_(" \t\n") | kComment | ('%' >> kRestOfLine));
const auto kName = char_("a-zA-Z") >> *char_("a-zA-Z0-9_.");
const auto kQuoted = ('"' >> +~char_("\"\n") >> '"') | ('\'' >> +~char_("'\n") >> '\'');
const auto kPlainEntry = +~char_(" \t\n,;[]()");

/// From the first list that starts with a list, or else nothing.
std::string_view from_nested_list(std::string_view text) {
  const auto start = char_("[(") >> kGap >> ((kName >> '(' >> kGap >> '[') | char_("[("));
  const auto string = '"' >> *~char_("\"\n") >> '"';
  std::string_view rest = text.substr(0, kLongestPreamble);
  const bool found =
      take(rest, *(kComment | string | (kName >> -lit('(')) | (char_ - start)) >> &start);
  return found ? text.substr(rest.data() - text.data()) : "";
}

/// From a list of entries that starts a line or follows "=", if the file ends with a list.
std::string_view from_flat_list(std::string_view text) {
  const std::size_t last = text.rfind(']');
  if (last == text.npos || !starts_as(text.substr(last + 1), *char_(" \t,;") >> kGap >> x3::eoi)) {
    return "";
  }
  const auto name = *(~char_("\n[=")) >> '=' >> kBlanks;
  const auto entry = where([](std::string_view rest) {
    return is_entry(rest.substr(0, rest.find_first_of(" \t\n,;[]()")));
  });
  const auto start = '[' >> kGap >> entry;
  std::string_view rest = text.substr(0, kLongestPreamble);
  const bool found =
      take(rest, kGap >> *(!(-name >> start) >> +~char_('\n') >> kGap) >> -name >> &start);
  return found ? text.substr(rest.data() - text.data()) : "";
}

/// How many more brackets this opens than it closes.
std::ptrdiff_t brackets_opened(std::string_view text) {
  const auto opens = [](char c) { return c == '(' || c == '[' || c == '{'; };
  const auto closes = [](char c) { return c == ')' || c == ']' || c == '}'; };
  return std::ranges::count_if(text, opens) - std::ranges::count_if(text, closes);
}

[[noreturn]] void refuse_next(const TextFile& file, std::string_view rest,
                              std::string_view allowed) {
  if (rest.empty()) {
    file.fail_at(file.text().find_last_not_of(" \t\n"),
                 fmt::format("the file ends inside the list; allowed: {}", allowed));
  }
  file.fail_at(rest, fmt::format("found {}; allowed: {}", shown_line(rest), allowed));
}

std::vector<GridRow> take_rows(const TextFile& file, std::string_view& text, bool nested) {
  std::vector<GridRow> rows;
  Cells cells;
  const auto add_entry = [&](std::string_view own) {
    if (cells.size() == ocs::kMostPorts) {
      file.fail_at(own, too_many("columns"));
    }
    cells.push_back(starts_as(own, kQuoted) ? own.substr(1, own.size() - 2) : own);
  };
  const auto add_row = [&](std::string_view own) {
    if (rows.size() == ocs::kMostPorts) {
      file.fail_at(own, too_many("rows"));
    }
    rows.push_back({own, std::exchange(cells, {})});
  };
  const auto expected = [&](std::string_view allowed) {
    return where(
        [&file, allowed](std::string_view rest) -> bool { refuse_next(file, rest, allowed); });
  };
  const auto close = [&](char bracket) { return bracket | expected("a closing bracket"); };
  // An item may stand in a call, such as array(..., dtype=float32).
  const auto list_of = [&](const auto& item) {
    const auto call = kName >> '(' >> kGap >> item >> kGap >>
                      -(',' >> kGap >> kName >> '=' >> *~char_(')')) >> close(')');
    const auto items = kGap >> *(!char_("])") >> (call | item) >> kGap >> -lit(',') >> kGap);
    return ('[' >> items >> close(']')) | ('(' >> items >> close(')'));
  };
  const auto entry = on(kQuoted | kPlainEntry, add_entry) | expected("a number, or the row's end");
  const auto row = on(list_of(entry) | (&lit("...") >> entry), add_row) |
                   expected("a row in brackets, or the list's end");
  // Within one pair of brackets, a semicolon or the line's end closes a row.
  const auto matlab_row =
      on(+(!char_(";]\n%#") >> entry >> kBlanks >> -lit(',') >> kBlanks), add_row);
  if (nested) {
    take(text, list_of(row));
  } else if (text.find('[', 1) == text.npos || text.find(';') < text.find(']')) {
    take(text, '[' >> kGap >> *(matlab_row >> kGap >> -lit(';') >> kGap) >> close(']'));
  } else {
    take(text, +(&lit('[') >> row >> kGap >> -char_(",;") >> kGap));
  }
  return rows;
}

/// Titles, `D = np.array(…, dtype=int)` and a JSON object may surround the list; rows may not.
void check_surroundings(const TextFile& file, std::string_view before, std::string_view after) {
  std::ptrdiff_t open = 0;
  while (!before.empty()) {
    const std::string_view line = trimmed(take_line(before));
    if (open == 0 && looks_numeric(line) && starts_as(line, +char_("-0-9.,;+ \t") >> x3::eoi)) {
      file.fail_at(line, "found numbers above the list; allowed there: titles and comments");
    }
    open += starts_as(line, kComment) ? 0 : brackets_opened(line);
  }
  if (const std::string_view second = from_nested_list(after); !second.empty()) {
    file.fail_at(second, "found a second matrix; allowed: one");
  }
  for (; open > 0 && !after.empty(); after.remove_prefix(1)) {
    open += brackets_opened(after.substr(0, 1));
  }
  take(after, kGap >> -lit(';') >> kGap);
  if (open > 0 || !after.empty()) {
    refuse_next(file, after, open > 0 ? "a closing bracket" : "only comments after the matrix");
  }
}

}  // namespace

std::optional<ocs::Demand> read_list(const TextFile& file, Warnings& warnings) {
  const std::string_view nested = from_nested_list(file.text());
  std::string_view rest = nested.empty() ? from_flat_list(file.text()) : nested;
  if (rest.empty()) {
    return std::nullopt;
  }
  const std::string_view before = file.text().substr(0, file.offset_of(rest));
  Grid grid{.rows = take_rows(file, rest, !nested.empty())};
  grid.width = grid.rows.at(0).cells.size();
  check_surroundings(file, before, rest);
  warn_of_unit(file, rest, warnings);
  return demand_in(file, grid, warnings);
}

}  // namespace weft::formats
