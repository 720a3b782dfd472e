// Runs the torus algorithms at step fidelity, and compares them.
#pragma once

#include <optional>
#include <vector>

#include "model/collective/torus/choice.hpp"

namespace weft::experiments {

struct Timed {
  torus::Algorithm algorithm;
  torus::Form form;
  torus::Nanoseconds time;
};

struct SteppedResult {
  Timed timed;
  std::vector<double> busiest_link_bytes;  ///< For each step.
};

SteppedResult run_steps(const torus::Candidate& candidate, Bytes size,
                        const torus::StepSettings& settings, Journal* journal = nullptr);

/// Runs the checker, unless that would take more than about a second, and returns whether it did.
/// Throws `CheckFailed` if the plan is wrong.
bool prove_if_small(const torus::Plan& plan);

/// All algorithms at one size. Of equally fast ones, the first counts as the fastest.
struct Comparison {
  Bytes size;
  std::vector<Timed> forms;  ///< Each that was timed, by algorithm.

  /// Each algorithm in its fastest form.
  [[nodiscard]] std::vector<Timed> algorithms() const;
  [[nodiscard]] Timed winner() const;
  [[nodiscard]] Timed best_trivance() const;
  [[nodiscard]] Timed best_rival() const;
  /// The best rival's time over Trivance's, less 1. It is 0 if neither takes time.
  [[nodiscard]] double trivance_gain() const;
  /// The same if Bruck and `swing-latency` may not be mirrored. Empty if one of them was timed only
  /// mirrored.
  [[nodiscard]] std::optional<double> gain_over_unmirrored() const;
};

}  // namespace weft::experiments
