// Turns a finished run into what was asked for: a table or JSON, a report, and a trace.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sw/cli/run_options.hpp"
#include "sw/report/html/page.hpp"
#include "sw/report/trace.hpp"

namespace weft::cli {

/// Each form is made only if it is needed.
struct Forms {
  std::vector<report::UsedSetting> settings;
  std::function<std::string(std::span<const report::UsedSetting>)> json;
  std::function<std::string()> table;
  std::function<report::Page(const Journal&)> page;
  report::TimeUnit unit = report::kNanosecond;
};

/// Writes the files, and returns the text for standard output. There is a journal if the options
/// want one. A run's ledger completes `facts` before any form is made; a tool has only
/// `options.warnings`.
std::string present(const RunOptions& options, report::RunFacts& facts, const Forms& forms);

}  // namespace weft::cli
