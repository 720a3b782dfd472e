// The share of a sweep's points that one task of a job array runs.
#pragma once

#include <cstdint>
#include <string_view>

#include "sw/sweep/grid.hpp"

namespace weft::sweep {

struct Part {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  /// Each round of dealing starts at another part, so that none gets all the points with one slow
  /// value. Parts differ by at most one point.
  [[nodiscard]] bool has(Point point) const;
};

/// K/N, with K from 1. Both throw `BadInput`.
Part parse_part(std::string_view text);
/// The whole, outside a Slurm job array.
Part part_from_slurm();

}  // namespace weft::sweep
