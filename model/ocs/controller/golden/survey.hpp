// Turns backlogs into a matrix, and decides whether that is worth a schedule.
#pragma once

#include <optional>

#include "model/circuits/problem.hpp"
#include "model/ocs/controller/config.hpp"
#include "model/ocs/controller/golden/settings.hpp"

namespace weft::ocs::controller::golden {

class Survey {
 public:
  explicit Survey(const Config& config);

  /// `promises` has no ports if they are all 0.
  void begin(const Settings& settings, const Matrix<Units>& promises);
  void take(Pair pair, Bytes backlog, bool held);
  /// In the last cycle of a survey that begins a feed, before `count`.
  void feed(Units patience);
  /// At the end of every cycle.
  void count(Units ticks);

  [[nodiscard]] bool called() const { return called_; }
  [[nodiscard]] const Matrix<Units>& entries() const { return entries_; }

 private:
  Units largest_entry_;
  Bytes unit_;
  Units worth_more_circuits_;
  Matrix<Units> entries_;  ///< A pair's promise, until it has been read.
  bool called_ = false;
  bool full_ = false;
  Units left_out_;  ///< The largest need that is taken as 0.
  Units timer_;
  std::optional<Units> next_timer_;
};

}  // namespace weft::ocs::controller::golden
