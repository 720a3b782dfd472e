// How a scenario is run and shown. None of it changes the result.
#pragma once

#include <array>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "model/core/warnings.hpp"
#include "sw/formats/inputs.hpp"
#include "sysc/simulator.hpp"

namespace weft::cli {

inline constexpr std::array<std::string_view, 3> kEngineNames{"model", "rtl", "lockstep"};

struct RunOptions {
  sysc::Engine engine = sysc::Engine::kModel;
  bool json = false;
  std::string report;
  std::string trace;
  std::string waves;
  unsigned waves_block = 0;

  std::string scenario_file;
  std::string command_line;  ///< For a POSIX shell.
  /// If there is one, a long text goes there in parts, and only its end is returned.
  std::ostream* stream = nullptr;

  // `run_scenario` sets these for the command that it calls.
  Journal* journal = nullptr;
  const formats::Inputs* inputs = nullptr;
  Warnings* warnings = nullptr;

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

}  // namespace weft::cli
