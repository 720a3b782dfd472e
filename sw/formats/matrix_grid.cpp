// Reads the entries of a table or a list, as its labels say.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/core/errors.hpp"
#include "sw/formats/grid.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::formats {
namespace {

/// For each row or column: the unit of size in its label's brackets, or else `other`. All labels
/// must have one, as "London (GB)" has none.
Cells units_of(const Cells& labels, std::size_t count, std::string_view other) {
  const auto is_size = [](auto unit) {
    return !unit.empty() && unit_factor(unit, Dimension::kSize);
  };
  Cells units(labels.size());
  std::ranges::transform(labels, units.begin(),
                         [](auto own) { return unit_named_in(brackets_of(own)); });
  return !units.empty() && std::ranges::all_of(units, is_size)
             ? units
             : Cells(count, is_size(other) ? other : "");
}

/// The column of each port: in the rows' order, if both name the same ports.
std::vector<std::size_t> column_order(const Cells& rows, const Cells& columns, std::size_t ports) {
  std::vector<std::size_t> order(ports);
  std::iota(order.begin(), order.end(), 0);
  if (are_the_same_ports(rows, columns)) {
    std::vector<std::string> keys(columns.size());
    std::ranges::transform(columns, keys.begin(), key_of);
    std::ranges::transform(rows, order.begin(), [&](auto label) {
      return std::ranges::find(keys, key_of(label)) - keys.begin();
    });
  }
  return order;
}

/// Names what may have given a table of sound entries its wrong shape.
[[noreturn]] void refuse_shape(const TextFile& file, const Grid& grid, std::size_t ports) {
  const std::size_t rows = grid.rows.size();
  std::string problem = shape_problem(rows, ports);
  problem += grid.width == 3 && rows > 3 ? ", or rows under the header src,dst,bytes" : "";
  problem += rows != ports ? "; a row or column may be missing" : "";
  if (rows == ports + 1 && ports > 0 && counts_up(grid.rows[0].cells)) {
    problem += "; if the first row numbers the columns, leave it out";
  } else if (rows + 1 == grid.width && counts_up(column_of(grid.rows))) {
    problem += "; if the first column numbers the rows, leave it out";
  }
  file.fail_at(grid.rows[std::min({ports, std::size_t{ocs::kMostPorts}, rows - 1})].start, problem);
}

}  // namespace

ocs::Demand demand_in(const TextFile& file, const Grid& grid, Warnings& warnings) {
  const std::size_t skipped = grid.row_labels.empty() ? 0 : 1;
  const std::size_t ports = grid.width - skipped;
  const std::vector<std::size_t> order = column_order(grid.row_labels, grid.column_labels, ports);
  const Cells column_units = units_of(grid.column_labels, ports, "");
  const Cells row_units = units_of(grid.row_labels, grid.rows.size(), unit_named_in(grid.corner));
  const bool blank_diagonal = has_blank_diagonal(grid.rows) && std::ranges::is_sorted(order);
  bool any_unit = false;

  // Of any shape, because a bad entry is the likelier cause of a bad one.
  ocs::Demand demand(static_cast<unsigned>(std::max(ports, grid.rows.size())));
  for (unsigned row = 0; row < grid.rows.size(); ++row) {
    const auto& [start, cells] = grid.rows[row];
    if (cells.size() != grid.width) {
      refuse_width(file, start, cells.size(), grid.width,
                   "as in the other rows; write 0 for no demand");
    }
    for (unsigned port = 0; port < ports; ++port) {
      std::string entry(blank_diagonal && port == row ? "0" : cells[skipped + order[port]]);
      const std::string_view unit =
          column_units[order[port]].empty() ? row_units[row] : column_units[order[port]];
      if (!unit.empty() && is_number(entry) && !has_unit(entry)) {
        entry.append(" ").append(unit);
      }
      any_unit = any_unit || has_unit(entry);
      const auto [input, output] =
          grid.rows_are_outputs ? std::pair(port, row) : std::pair(row, port);
      try {
        demand.at(input, output) = parse_entry(entry_name(input, output), entry, grid.notation);
      } catch (const BadInput& error) {
        const bool is_label = ports > grid.rows.size() && !entry.empty() && !is_entry(entry);
        file.fail_at(
            start,
            error.what() + std::string(is_label ? "; only the first column may hold labels" : ""));
      }
    }
  }
  if (!shape_problem(grid.rows.size(), ports).empty()) {
    refuse_shape(file, grid, ports);
  }
  check_sums(file, demand, skipped > 0 ? grid.row_labels : grid.column_labels, warnings);
  if (!any_unit) {
    warn_of_units_around(file, grid.rows[0].start, warnings);
  }
  return demand;
}

}  // namespace weft::formats
