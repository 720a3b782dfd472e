// The one reader for tables, as people and their tools write them.
#pragma once

#include <functional>
#include <string_view>

#include "sw/formats/header.hpp"

namespace weft::formats {

/// Below the header, comments and blank lines among them.
inline constexpr std::ptrdiff_t kMostTableLines = 1 << 24;

struct Row {
  /// One for each column, with the unit that a heading or a column of units gives it. That of an
  /// absent column is empty. A text's cell is a part of the file.
  Cells cells;
  Notation notation = Notation::kUnknown;
  std::string_view start;  ///< Its place in the file.
  std::string_view label;  ///< The first cell, unless that is read.
};

/// Calls `on_row` for each row, and puts the file and line before any `BadInput` that it throws.
///
/// Titles, comments, blank lines and rules are passed over, and other columns with a warning.
/// Without a header the columns stand in the order given, perhaps after a label, and the first must
/// hold numbers. What may be a damaged row is an error, and so is a file with no header and no row.
void read_table(const TextFile& file, Columns columns, Warnings& warnings,
                const std::function<void(const Row&)>& on_row);

}  // namespace weft::formats
