// Shows how far a run has come.
#pragma once

#include <chrono>

namespace weft::cli {

/// Draws on standard error, and only if that is a terminal. Erases itself at the end. One that is
/// made while another exists draws nothing.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `share` runs from 0 to 1.
  void show(double share);

 private:
  using Clock = std::chrono::steady_clock;

  static inline unsigned existing = 0;

  bool visible_;
  bool drawn_ = false;
  Clock::time_point next_draw_;
};

}  // namespace weft::cli
