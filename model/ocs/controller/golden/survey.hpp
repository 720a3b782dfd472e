// Turns backlogs into a matrix, and decides whether that is worth a schedule.
#pragma once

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

  [[nodiscard]] bool called() const { return called_; }
  [[nodiscard]] const Matrix<Units>& entries() const { return entries_; }

 private:
  Units largest_entry_;
  Bytes unit_;
  Units worth_more_circuits_;
  Matrix<Units> entries_;  ///< A pair's promise, until it has been read.
  bool called_ = false;
};

}  // namespace weft::ocs::controller::golden
