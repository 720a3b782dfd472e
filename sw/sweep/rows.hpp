// A finished sweep's points as rows. No row depends on where or when its point ran.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/core/warnings.hpp"
#include "sw/report/html/page.hpp"
#include "sw/sweep/folder.hpp"

namespace weft::sweep {

/// Keeps of each result only what is plotted, so that a sweep's size is limited by the disk.
class Rows {
 public:
  /// Every point is done or has failed. Writes rows.csv and rows.jsonl. With nothing `plotted` it
  /// chooses. Throws `BadInput`, after writing, if one of those is no number of the results.
  Rows(const Grid& grid, const Folder& folder, std::span<const std::string> plotted);

  [[nodiscard]] Point failures() const { return failures_; }
  /// Of what the points warned.
  void warn(Warnings& warnings) const;

  [[nodiscard]] std::string table(std::string_view title) const;
  [[nodiscard]] std::string json(std::span<const report::UsedSetting> settings,
                                 const report::RunFacts& facts) const;
  [[nodiscard]] report::Page page() const;

 private:
  struct Row {
    std::string error;
    std::vector<double> numbers;  ///< For each that is plotted, or NaN.
  };

  struct Warning {
    std::string text;
    Point first = 0;
    Point points = 1;
  };

  void note_warning(const std::string& text, Point point);
  [[nodiscard]] report::Figure figure(std::size_t metric) const;

  const Grid& grid_;
  std::vector<std::string> plotted_;
  std::vector<Row> rows_;
  Point failures_ = 0;
  std::vector<Warning> warnings_;
  std::set<std::string> versions_;
  std::set<std::string> fidelities_;
};

/// Throws `BadInput` if a point that is done has another.
void check_fidelity(const Grid& grid, const Folder& folder, std::string_view fidelity);

/// In place of `Rows::json`, while other parts have points to finish.
std::string json_of_a_part(std::span<const report::UsedSetting> settings, Point points,
                           Point missing, const report::RunFacts& facts);

}  // namespace weft::sweep
