// The one reader for tables, as people and their tools write them.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "sw/formats/number.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

/// Below the header, comments and blank lines among them.
inline constexpr std::ptrdiff_t kMostTableLines = 1 << 24;

/// The headings that a column may have. Messages use the first.
using Column = std::vector<std::string_view>;

struct Row {
  std::vector<std::string_view> cells;  ///< One for each column that was asked for, in that order.
  Notation notation = Notation::kUnknown;
};

/// Calls `on_row` for each row, and puts the file and line before any `BadInput` that it throws.
///
/// Cells are separated by commas, semicolons, tabs, bars or blanks. Titles, comments, blank lines,
/// rules and other columns are passed over. Without a header the columns stand in the order given,
/// perhaps after a label, and the first must hold numbers. Anything that may be a damaged row is
/// an error, and so is a file with neither a header nor a row.
///
/// The cells of the `optional` columns follow the others, and are empty unless a header names them.
void read_table(const TextFile& file, std::span<const Column> columns,
                const std::function<void(const Row&)>& on_row,
                std::span<const Column> optional = {});

/// Whether a header, rather than a sentence, names all these columns.
bool has_header(const TextFile& file, std::span<const Column> columns);

}  // namespace weft::formats
