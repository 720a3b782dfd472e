// A fitted machine beside the times that it was fitted to.
#pragma once

#include "model/collective/calibration.hpp"
#include "sw/report/html/page.hpp"

namespace weft::report {

struct Calibration {
  struct Row {
    collective::Measurement measured;
    Picoseconds simulated;

    [[nodiscard]] double error() const;
  };

  std::string base;
  std::string file;
  std::vector<Row> rows;

  /// Of the errors' sizes.
  [[nodiscard]] double mean_error() const;
  [[nodiscard]] double max_error() const;
};

std::string json(std::span<const UsedSetting> settings, const Calibration& fit,
                 const RunFacts& run);
std::string table(const Calibration& fit, const RunFacts& run);
Page page(const Calibration& fit);

}  // namespace weft::report
