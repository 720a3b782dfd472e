// A round's matching so far, which the auction starts and the phases complete.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/circuits/spectra/lanes.hpp"

namespace weft::ocs::matching {

inline constexpr unsigned kMostBlocks = kMostPorts / kLanes;

template <typename Label>
struct Matching {
  /// A matched column's row, and the weight between them.
  struct Partner {
    Label row;
    Label weight;
  };

  explicit Matching(unsigned ports) : column_of(ports), partners(ports) {}

  void clear() {
    std::ranges::fill(column_of, kNoOutput);
    matched.fill(0);
  }

  [[nodiscard]] bool is_matched(unsigned column) const {
    return (matched[column / kLanes] >> (column % kLanes) & 1U) != 0;
  }

  /// Returns the column that the row had. The caller sees to the row that the column had.
  std::int16_t join(unsigned row, unsigned column, Label weight) {
    matched[column / kLanes] |= Mask{1} << (column % kLanes);
    partners[column] = {static_cast<Label>(row), weight};
    return std::exchange(column_of[row], static_cast<std::int16_t>(column));
  }

  Permutation column_of;
  std::vector<Partner> partners;
  std::array<Mask, kMostBlocks> matched{};  ///< Columns.
};

}  // namespace weft::ocs::matching
