// Shows how far a run has come, and how long it has yet to go.
#pragma once

#include <chrono>
#include <string>

namespace weft::cli {

/// The bar's text, with an estimate once a second has passed.
std::string progress_text(double share, std::chrono::duration<double> elapsed);

/// Draws on standard error, and only if that is a terminal. Erases itself at the end. One that is
/// made while another exists draws nothing.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// As a `Progress`.
  void show(double share);
  /// Makes room for a line of text.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  static inline unsigned existing = 0;

  bool visible_;
  std::size_t drawn_ = 0;  ///< The longest text since the last erasure.
  double share_ = 0;
  Clock::time_point stage_began_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace weft::cli
