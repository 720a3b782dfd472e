// A matrix as rows of cells, before its entries are read.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/circuits/problem.hpp"
#include "sw/formats/cells.hpp"

namespace weft::formats {

struct GridRow {
  std::string_view start;  ///< Its place in the file.
  Cells cells;             ///< With its label, if rows have labels.
};

struct Grid {
  std::vector<GridRow> rows;  ///< At least one. They may be ragged.
  std::size_t width = 0;
  Notation notation = Notation::kDecimalPoint;

  // Each may be empty.
  Cells row_labels;
  Cells column_labels;
  std::string_view corner;
  bool rows_are_outputs = false;
};

// All throw `BadInput`.

/// Finds a table's rows below its titles, and their labels.
Grid split_grid(const TextFile& file, Warnings& warnings);
/// `heading` is the line above the rows: a header, a title or nothing. The first row may be labels.
void take_labels(const TextFile& file, Cells heading, char separator, Grid& grid);
ocs::Demand demand_in(const TextFile& file, const Grid& grid, Warnings& warnings);

Cells column_of(std::span<const GridRow> rows);
Cells last_cells(const Cells& cells, std::size_t count);
/// 0, 1, 2 and so on, or 1, 2, 3.
bool counts_up(const Cells& cells);
bool are_the_same_ports(const Cells& one, const Cells& other);
/// Whether each of these rows has a blank, a dash or a cross where its port meets itself.
bool has_blank_diagonal(std::span<const GridRow> rows);

}  // namespace weft::formats
