// Tells a square table's labels from its entries, and reads what they say.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sw/formats/grammar.hpp"
#include "sw/formats/grid.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

/// A shorter 0, 1, 2 is as likely to be demand as labels, unless something else marks it.
constexpr std::size_t kFewestBareLabels = 4;

using Rows = std::span<const GridRow>;

std::set<std::string> keys_of(const Cells& labels) {
  std::set<std::string> keys;
  std::ranges::transform(labels, std::inserter(keys, keys.end()), key_of);
  return keys;
}

enum class End : std::uint8_t { kNone, kInput, kOutput };

/// The end that a text such as dst, "to rack 3" or dst\src names first. All-to-all names none.
End end_named_by(std::string_view text) {
  Cells words;
  starts_as(text,
            *(on(+x3::char_("a-zA-Z"), [&](auto word) { words.push_back(word); }) | x3::char_));
  const auto first = [&](std::string_view list) {
    return std::ranges::find_if(words, [&](auto word) { return is_one_of(word, list); });
  };
  const auto input = first("src source sources from sender senders input tx");
  const auto output =
      first("dst dest destination destinations to receiver receivers recv target output rx");
  if (std::max(input, output) == words.end() &&
      (words.empty() || std::min(input, output) != words.begin() ||
       first("bytes") != words.end())) {
    return End::kNone;
  }
  const bool columns_first = is_one_of(words[0], "col cols column columns") ||
                             (text.find("→") < text.find("↓") && text.find("↓") != text.npos);
  return (input < output) != columns_first ? End::kInput : End::kOutput;
}

bool all_name(const Cells& labels, End end) {
  return !labels.empty() && std::ranges::count(labels, end, end_named_by) == std::ssize(labels);
}

bool are_names(const Cells& cells) {
  const auto is_name = [](std::string_view cell) { return !cell.empty() && !is_entry(cell); };
  return 2 * std::ranges::count_if(cells, is_name) > std::ssize(cells);
}

/// Whether a header's first cell says that labels stand below it.
bool is_corner(std::string_view cell) {
  return cell.empty() || is_one_of(cell, "index id port rank unnamed:0") ||
         cell.find('\\') != cell.npos || (end_named_by(cell) != End::kNone && is_word(cell));
}

/// Whether the first row holds numbers that label the columns, above a column of labels.
bool starts_with_labels(const TextFile& file, const Grid& grid, bool headed) {
  const Cells& first = grid.rows[0].cells;
  const Cells below = column_of(Rows(grid.rows).subspan(1));
  const bool square = grid.rows.size() == grid.width;
  if (first.size() + 1 == grid.width) {
    return square && (are_the_same_ports(first, below) || (counts_up(first) && are_names(below)));
  }
  if (below.empty() || grid.width < 2 || first.size() != grid.width || is_entry(first[0])) {
    return false;
  }
  const Cells above = last_cells(first, grid.width - 1);
  if (are_names(below) && counts_up(above)) {
    return square || (!headed && is_corner(first[0]));
  }
  const bool agree = are_the_same_ports(above, below) || (counts_up(above) && counts_up(below));
  if (!agree || !has_blank_diagonal(grid.rows) || !number_of(above[0]) ||
      (counts_up(above) && (number_of(above[0]) == 0 || above.size() >= kFewestBareLabels))) {
    return agree;
  }
  if (above.size() > 1 && std::ranges::is_sorted(above, {}, key_of)) {  // Or a symmetric matrix.
    file.fail_at(grid.rows[0].start,
                 "the row may hold labels or entries; write 0 on the diagonal, or name the ports");
  }
  return false;
}

/// Whether numbers that nothing else marks are labels. The entries start at `row` and `column`.
bool are_bare_labels(const Cells& cells, const Grid& grid, std::size_t row, std::size_t column) {
  const auto has_zero = [&](const GridRow& own) {
    const std::size_t at = column++;
    return at < own.cells.size() && number_of(own.cells[at]) == 0;
  };
  return counts_up(cells) && (cells.size() >= kFewestBareLabels ||
                              (cells.size() == kFewestBareLabels - 1 && number_of(cells[0]) == 0 &&
                               std::ranges::all_of(Rows(grid.rows).subspan(row), has_zero)));
}

void refuse_repeats(const TextFile& file, const Cells& labels, std::string_view lines) {
  std::set<std::string> seen;
  for (const std::string_view label : labels) {
    if (!label.empty() && !seen.insert(key_of(label)).second) {
      file.fail_at(label,
                   fmt::format("two {} have the label {}; allowed: one", lines, shown(label)));
    }
  }
}

/// Refuses labels that leave in doubt which port is which, or may be damaged entries.
void check_labels(const TextFile& file, const Cells& rows, const Cells& columns, char separator) {
  refuse_near_pairs(file, columns, separator);
  if (separator != ' ' || !rows.empty()) {  // A sentence may repeat a word.
    refuse_repeats(file, columns, "columns");
  }
  refuse_repeats(file, rows, "rows");
  const std::set<std::string> keys = keys_of(columns);
  for (const std::string_view label : rows) {
    if (label.empty()) {
      file.fail_at(label, "the row's label is empty; allowed: a label on every row, or on none");
    }
    if (is_number(label) != is_number(rows[0])) {
      file.fail_at(label,
                   fmt::format("the first column has both {} and {}; allowed: entries, or labels "
                               "that are all names, all numbers or the same as the header's",
                               shown(rows[0]), shown(label)));
    }
    if (const bool shared = keys.contains(key_of(label));
        shared != keys.contains(key_of(rows[0]))) {
      file.fail_at(shared ? rows[0] : label,
                   fmt::format("{} labels a row and a column, but {} only a row; allowed: the same "
                               "labels for both, or none in common",
                               shown(shared ? label : rows[0]), shown(shared ? rows[0] : label)));
    }
  }
}

}  // namespace

Cells column_of(Rows rows) {
  Cells column(rows.size());
  std::ranges::transform(rows, column.begin(), [](const GridRow& row) { return row.cells[0]; });
  return column;
}

Cells last_cells(const Cells& cells, std::size_t count) {
  return {cells.end() - static_cast<std::ptrdiff_t>(count), cells.end()};
}

bool counts_up(const Cells& cells) {
  std::uint64_t next = !cells.empty() && number_of(cells[0]) == 1 ? 1 : 0;
  return std::ranges::all_of(cells,
                             [&](std::string_view cell) { return number_of(cell) == next++; });
}

bool are_the_same_ports(const Cells& one, const Cells& other) {
  const std::set<std::string> keys = keys_of(one);
  return keys.size() == one.size() && keys.size() == other.size() && keys == keys_of(other);
}

bool has_blank_diagonal(Rows rows) {
  std::size_t from_end = rows.size();
  return rows.size() > 1 && std::ranges::all_of(rows, [&](const GridRow& row) {
           const std::size_t back = from_end--;
           const std::string_view cell =
               back <= row.cells.size() ? row.cells[row.cells.size() - back] : "0";
           return folded(cell).empty() || is_one_of(cell, "x —");
         });
}

void take_labels(const TextFile& file, Cells heading, char separator, Grid& grid) {
  const bool both = starts_with_labels(file, grid, heading.size() == grid.width);
  if (both || (grid.rows.size() == grid.width + 1 && grid.rows[0].cells.size() == grid.width &&
               are_bare_labels(grid.rows[0].cells, grid, 1, 0))) {
    heading = grid.rows[0].cells;
    grid.rows.erase(grid.rows.begin());
  }
  const Cells column = column_of(grid.rows);
  const bool headed = heading.size() == grid.width;
  const bool labelled =
      grid.width > 1 &&
      (both || are_names(column) || (headed && heading[0].empty()) ||
       (grid.rows.size() + 1 == grid.width &&
        ((headed && is_corner(heading[0])) || are_bare_labels(column, grid, 0, 1))));
  grid.row_labels = labelled ? column : Cells();
  if (const std::size_t ports = grid.width - (labelled ? 1 : 0);
      headed || heading.size() == ports) {
    grid.column_labels = last_cells(heading, ports);
    grid.corner = headed && labelled ? heading[0] : "";
  }
  refuse_named_totals(file, grid.column_labels);
  refuse_named_totals(file, grid.row_labels);
  if (!are_the_same_ports(grid.row_labels, grid.column_labels)) {
    check_labels(file, grid.row_labels, grid.column_labels, separator);
    grid.rows_are_outputs =
        all_name(grid.row_labels, End::kOutput) || all_name(grid.column_labels, End::kInput);
  }
  if (const End end = end_named_by(grid.corner); end != End::kNone) {
    grid.rows_are_outputs = end == End::kOutput;
  }
}

}  // namespace weft::formats
