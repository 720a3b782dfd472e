// What a run was given and did not use, or could not honour.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace weft {

/// The user sees each on standard error, in `run.warnings` and in the report.
class Warnings {
 public:
  /// One line, in the form of an error's message. A repeated one counts once.
  void add(std::string text) {
    if (std::ranges::find(all_, text) == all_.end()) {
      all_.push_back(std::move(text));
    }
  }

  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }

 private:
  std::vector<std::string> all_;
};

}  // namespace weft
