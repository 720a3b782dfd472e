// How a scenario is run and shown. None of it changes the result.
#pragma once

#include <array>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/progress.hpp"
#include "model/core/warnings.hpp"
#include "sw/cli/output_file.hpp"
#include "sw/formats/inputs.hpp"
#include "sysc/simulator.hpp"

namespace weft::cli {

inline constexpr std::array<std::string_view, 4> kEngineNames{"model", "rtl", "lockstep", "fpga"};

class Ledger;

/// What is known of the stored result that a run repeats. All is empty if there is none.
struct Repeated {
  std::string version;
  std::map<std::string, std::string> checksums;  ///< As the file has them.
  /// The names of the settings that it lists, and that no flag has changed.
  std::vector<std::string> settings;
};

struct RunOptions {
  sysc::Engine engine = sysc::Engine::kModel;
  std::string device;
  bool json = false;
  std::string report;
  std::string trace;
  std::string waves;
  unsigned waves_block = 0;

  std::string scenario_file;
  Repeated repeated;
  std::vector<std::string> of_the_scenario;  ///< Warnings from reading it.
  std::string command_line;                  ///< For a POSIX shell.
  /// If there is one, a long text goes there in parts, and only its end is returned.
  std::ostream* stream = nullptr;
  std::ostream* errors = nullptr;  ///< For warnings, if anyone is to see them.

  // `run_scenario` sets these for the command that it calls.
  Journal* journal = nullptr;
  const formats::Inputs* inputs = nullptr;
  Warnings* warnings = nullptr;
  Ledger* ledger = nullptr;
  Progress progress;

  [[nodiscard]] bool wants_journal() const { return !report.empty() || !trace.empty(); }
};

/// A flag of every command that simulates. A scenario file may have it as a key.
struct RunOption {
  std::string_view flag;
  std::string_view key;
  std::string_view placeholder;  ///< None if the flag takes no value.
  std::string_view description;
  /// A path starts at `folder`. Throws `BadInput`, which calls the option `what`.
  void (*set)(RunOptions&, std::string_view what, std::string_view text, const std::string& folder);
};

std::span<const RunOption> run_options();

std::vector<Output> outputs_of(const RunOptions& options);

/// A file's name may hold a terminal's escape.
std::string harmless(std::string text);

/// A line for each, unless there is no stream.
void print(std::span<const std::string> warnings, std::ostream* errors);

}  // namespace weft::cli
