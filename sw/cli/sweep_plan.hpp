// What a sweep is to run, and what it finds out before it runs any of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sw/cli/arguments.hpp"
#include "sw/sweep/grid.hpp"
#include "sw/sweep/part.hpp"

namespace weft::cli {

struct SweepPlan {
  sweep::Grid grid;
  std::string out;
  std::vector<std::string> plotted;
  std::optional<unsigned> workers;
  sweep::Part part;
  std::vector<std::string> run;  ///< The words for `weft run`.
  std::string_view fidelity;     ///< If the sweep has chosen one for all points.

  [[nodiscard]] std::vector<std::string> arguments_of(sweep::Point point) const;
};

/// Sets points up without running them, and gives all one fidelity. Returns the first that parses.
/// A bad value fails only its own points; throws `BadInput` for what is wrong with every point,
/// and for a varied setting that no point reads.
Invocation rehearse_points(SweepPlan& plan);

}  // namespace weft::cli
