// The share of a sweep's points that one of several independent tasks runs.
#pragma once

#include <cstdint>
#include <optional>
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
/// That of this task of a job array, of srun, or of both. Elsewhere it is the whole.
Part part_from_slurm();

/// Nothing unless srun itself started this process.
std::optional<Part> task_of_srun();

}  // namespace weft::sweep
