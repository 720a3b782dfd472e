#include "sw/formats/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "sw/formats/matrix_forms.hpp"

namespace weft::formats {
namespace {

/// Room for labels and margins. The exact limit is checked once they are known.
constexpr std::size_t kMostCells = ocs::kMostPorts + 16;
constexpr std::size_t kMostRows = ocs::kMostPorts + 1 + kMostTitleLines;

std::size_t margin_of(const Cells& cells) {
  return std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
}

/// Two entries or more, or a label and entries. One may be the blank of a diagonal.
bool is_sound_row(const Cells& cells) {
  const auto filled = std::span(cells).subspan(margin_of(cells));
  // In "1 2,5" and "1, 2" the first cell is no label: it shows that the separator is wrong.
  const auto is_allowed = [](std::string_view cell) { return cell.empty() || is_entry(cell); };
  return filled.size() >= 2 && std::ranges::all_of(filled.subspan(1), is_allowed) &&
         std::ranges::count(filled, "") <= 1 &&
         (!looks_numeric(filled[0]) || is_entry(filled[0]) ||
          filled[0].find_first_of(", ") == std::string_view::npos);
}

/// Each line votes for the first separator that makes a sound row of it. That a separator merely
/// splits a line counts only if no line is sound.
char find_separator(std::string_view text) {
  std::array<std::pair<int, int>, kSeparators.size()> votes{};
  for (const std::string_view line : head_of(text).lines) {
    for (std::size_t i = 0; i < kSeparators.size(); ++i) {
      const Cells cells = split(line, kSeparators[i]);
      votes.at(i).second += cells.size() > 1 ? 1 : 0;
      if (is_sound_row(cells)) {
        ++votes.at(i).first;
        break;
      }
    }
  }
  return kSeparators[std::ranges::max_element(votes) - votes.begin()];
}

/// That of the last line with an entry, unless such lines above it agree on another.
std::size_t usual_width(std::span<const GridRow> lines) {
  std::array<std::size_t, 3> last{};
  for (const GridRow& line : lines) {
    if (std::ranges::any_of(line.cells, is_entry)) {
      last = {last[1], last[2], line.cells.size()};
    }
  }
  const bool two_by_two = last[0] == 0 && last[1] == 2;
  return two_by_two || (last[0] == last[1] && last[0] > 0) ? last[1] : last[2];
}

/// Whether a line has numbers where a row would, and is no sentence. It may be damaged.
bool is_row(const Cells& cells, std::size_t width, char separator) {
  std::ptrdiff_t words = 0;
  bool spaced = separator == ' ';
  for (const std::string_view cell : cells) {
    if (!cell.empty() && !is_entry(cell)) {
      words += 1 + std::ranges::count(cell, ' ');
      spaced = spaced || cell.find(' ') != std::string_view::npos;
    }
  }
  const std::ptrdiff_t numbers = std::ranges::count_if(cells, is_number);
  if (words > 0 && (numbers == 0 || (spaced && words >= std::max<std::ptrdiff_t>(numbers, 2)))) {
    return numbers > 1 && cells.size() == width && is_sound_row(cells);
  }
  return cells.size() == width ||
         (is_number(cells[margin_of(cells)]) && (separator != ' ' || numbers > 2 * words));
}

/// What the numbers show, if they agree; otherwise what the separator suggests.
Notation notation_in(std::span<const GridRow> rows, char separator) {
  std::set<Notation> shown;
  for (const GridRow& row : rows) {
    for (const std::string_view cell : row.cells) {
      shown.insert(is_entry(cell) ? notation_shown_by(cell) : Notation::kUnknown);
    }
  }
  shown.erase(Notation::kUnknown);
  return shown.size() == 1 ? *shown.begin() : notation_of(separator);
}

std::vector<GridRow> lines_in(const TextFile& file, char separator, Warnings& warnings) {
  std::vector<GridRow> lines;
  for_each_row(file, file.text(), separator, warnings, [&](std::string_view start, Cells cells) {
    cells.resize(filled_width(cells));
    if (cells.size() > kMostCells || lines.size() == kMostRows) {
      file.fail_at(start, too_many(cells.size() > kMostCells ? "columns" : "rows"));
    }
    lines.push_back({start, cells});
  });
  if (lines.size() > 1) {  // A blank diagonal ends in a blank.
    const Cells& above = lines.rbegin()[1].cells;
    Cells& last = lines.back().cells;
    last.resize(above.size() == last.size() + 1 && above.rbegin()[1].empty() ? above.size()
                                                                             : last.size());
  }
  return lines;
}

/// pandas prints the name of the rows' labels on a line of its own, below the header.
void join_corner(std::vector<GridRow>& lines, std::size_t width) {
  if (width < 2 || lines.size() <= width) {
    return;
  }
  const auto name = lines.end() - static_cast<std::ptrdiff_t>(width);
  if (Cells& header = name[-1].cells;
      name->cells.size() == 1 && header.size() == width &&
      are_the_same_ports(last_cells(header, width - 1), column_of({name + 1, lines.end()}))) {
    header[0] = name->cells[0];
    lines.erase(name);
  }
}

}  // namespace

Grid split_grid(const TextFile& file, Warnings& warnings) {
  const char separator = find_separator(file.text());
  std::vector<GridRow> lines = lines_in(file, separator, warnings);
  const std::size_t width = usual_width(lines);
  join_corner(lines, width);
  const auto first = std::ranges::find_if(
      lines, [&](const GridRow& line) { return is_row(line.cells, width, separator); });
  if (first == lines.end()) {
    file.fail_at(lines.empty() ? file.text() : lines[0].start,
                 fmt::format("found {}; allowed: a square table of numbers, a nested list, or rows "
                             "under the header src,dst,bytes",
                             lines.empty() ? "no matrix" : shown_line(lines[0].start)));
  }
  const auto own_margin = [](const GridRow& line) { return margin_of(line.cells); };
  const std::size_t margin =
      own_margin(*std::ranges::min_element(first, lines.end(), {}, own_margin));
  for (GridRow& line : lines) {
    line.cells = last_cells(line.cells, line.cells.size() - std::min(margin, own_margin(line)));
  }
  Grid grid{.rows = {first, lines.end()}, .width = std::max(width, margin + 1) - margin};
  const Cells heading = first == lines.begin() ? Cells() : first[-1].cells;
  if (std::ranges::none_of(heading, is_entry)) {
    std::erase_if(grid.rows, [&](const GridRow& row) { return row.cells == heading; });
  }
  grid.notation = notation_in(grid.rows, separator);
  take_labels(file, heading, separator, grid);
  return grid;
}

}  // namespace weft::formats
