// What one run was given, and what it has used.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "sw/cli/progress_bar.hpp"
#include "sw/cli/run_options.hpp"
#include "sw/cli/settings.hpp"

namespace weft::cli {

/// Watches a run's settings and files, and tells the user of what it left unused or found changed.
class Ledger {
 public:
  /// Sets what `options` has for a command, and outlives both. Throws `BadInput` if an output
  /// cannot be written, and later if one is read.
  Ledger(Scenario& scenario, RunOptions& options);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  /// Call it after `derive_defaults`, which replaces some of what it watches.
  void watch();

  /// The names of the settings that were given and have not been read.
  [[nodiscard]] std::vector<std::string> unread() const;

  /// Once the run is over: prints the warnings that are still due, and completes `facts`.
  void close(report::RunFacts& facts);

 private:
  struct Given {
    Assignment assignment;
    WasRead was_read;
  };

  void on_read(const std::filesystem::path& path, std::string_view bytes);
  void on_progress(double share);
  [[nodiscard]] bool only_repeats(const Assignment& assignment, const Scenario& defaults) const;
  void warn_of_unread();
  void print_warnings();

  Scenario& scenario_;
  const RunOptions& options_;
  std::vector<Given> given_;
  std::vector<Output> outputs_;
  report::Checksums checksums_;
  formats::Inputs inputs_;
  Warnings warnings_;
  std::size_t printed_ = 0;
  ProgressBar bar_;
  /// A run that lasts longer gives its warnings then, when it can still be stopped.
  std::chrono::steady_clock::time_point warn_at_;
};

}  // namespace weft::cli
