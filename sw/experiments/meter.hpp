// Turns the work that a run has done into its progress.
#pragma once

#include <algorithm>
#include <utility>

#include "model/core/progress.hpp"
#include "sw/experiments/plan.hpp"

namespace weft::experiments {

/// Work is in translated stores, of which a core does about five million a second.
class Meter {
 public:
  static constexpr double kStep = 16;  ///< Of a program, in the checker and in each run.
  static constexpr double kSetUp = 4;  ///< Of each page and each source, on each GPU.
  static constexpr double kFreeStore = 0.125;

  /// For a plan that is proved and run; and before that run with free translation, if `ideal`.
  Meter(const ClusterSetup& setup, const Plan& plan, bool ideal, Progress progress);

  /// It shows nothing before this call, by which the run has read its settings.
  void show() {
    shown_ = true;
    add(0);
  }
  void add(double work) {
    done_ += work;
    if (shown_ && progress_) {
      progress_(std::min(done_ / all_, 1.0));
    }
  }
  void end() { add(all_); }

 private:
  Progress progress_;
  double all_ = 1;
  double done_ = 0;
  bool shown_ = false;
};

}  // namespace weft::experiments
