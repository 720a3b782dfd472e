// Finds the sums that a spreadsheet adds to a matrix.

#include <fmt/format.h>

#include <cmath>

#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

/// A table may show its entries rounded.
bool is_sum(double value, double sum) { return std::abs(value - sum) <= sum / 200; }

}  // namespace

void refuse_named_totals(const TextFile& file, const Cells& labels) {
  if (const auto total = std::ranges::find_if(labels, is_word_for_total); total != labels.end()) {
    file.fail_at(*total, fmt::format("found the label {}; allowed: ports only, without totals",
                                     shown(*total)));
  }
}

void check_sums(const TextFile& file, const ocs::Demand& demand, const Cells& labels,
                Warnings& warnings) {
  const unsigned ports = demand.ports();
  std::vector<double> sent(ports);
  std::vector<double> received(ports);
  double all = 0;
  for (unsigned i = 0; i < ports; ++i) {
    for (unsigned j = 0; j < ports; ++j) {
      sent[i] += demand.at(i, j);
      received[j] += demand.at(i, j);
    }
    all += sent[i];
  }
  const auto filled = std::ranges::count_if(demand.entries(), [](double x) { return x > 0; });
  for (unsigned port = 0; port < ports; ++port) {
    bool column_of_sums = true;
    bool row_of_sums = true;
    std::ptrdiff_t in_column = 0;
    std::ptrdiff_t in_row = 0;
    for (unsigned i = 0; i < ports; ++i) {
      if (i != port) {
        column_of_sums &= is_sum(demand.at(i, port), sent[i] - demand.at(i, port));
        row_of_sums &= is_sum(demand.at(port, i), received[i] - demand.at(port, i));
        in_column += demand.at(i, port) > 0 ? 1 : 0;
        in_row += demand.at(port, i) > 0 ? 1 : 0;
      }
    }
    const double corner = demand.at(port, port);
    const std::ptrdiff_t summed = filled - in_column - in_row - (corner > 0 ? 1 : 0);
    // Without a grand total, it takes lines of several entries to rule out chance.
    const bool beyond_chance =
        corner > 0 ? summed >= 2 && is_sum(corner, all - sent[port] - received[port] + corner)
                   : (column_of_sums || row_of_sums) && summed >= std::max(in_column, in_row) + 2;
    if (!beyond_chance || (!column_of_sums && in_column > 0) || (!row_of_sums && in_row > 0)) {
      continue;
    }
    if (!labels.empty() && is_word(labels[port])) {
      file.fail_at(labels[port],
                   fmt::format("{} holds the sums of the other ports; allowed: ports "
                               "only, without totals; if it is a port, put a number in its label",
                               shown(labels[port])));
    }
    if (column_of_sums && row_of_sums) {
      warnings.add(
          fmt::format("{}: row and column {} hold the sums of the others, and are read as "
                      "a port; leave them out if they are totals",
                      file.name(), port));
    }
  }
}

}  // namespace weft::formats
