// Runs a scenario: reads its files, simulates it, and writes up the outcome.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sw/cli/help.hpp"
#include "sw/cli/run_options.hpp"
#include "sw/cli/scenario.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {

/// A file in commands/ has all that is particular to one command.
struct Description {
  std::span<const Flag> flags;
  std::string_view summary;
  std::string_view examples;
  /// Writes what it decides into the scenario, and returns the text for standard output.
  std::string (*run)(Scenario&, const RunOptions&);
  bool runs_on_racks = false;    ///< It then has the flags of a fabric too.
  bool runs_on_a_board = false;  ///< It then has `--device` too.
};

extern const Description kTranslateCommand, kCollectiveCommand, kPaceCommand, kMlccCommand,
    kOcsCommand, kCheckpointCommand, kPodCommand, kReplayCommand, kTrainCommand, kDecodeCommand;

const Description& description_of(Command command);
/// Those of `run_options` that the command can use.
std::vector<RunOption> options_of(Command command);

/// One of `names` is never a file. Any other word is one if it looks like a path or is in `folder`.
bool names_a_file(const std::string& word, formats::Names names, const std::string& folder = "");

/// Returns the text for standard output. Throws `BadInput` or `CheckFailed`; the waves of a failed
/// check are kept.
std::string run_scenario(Scenario scenario, RunOptions options);

struct Rehearsal {
  Scenario scenario;                ///< With what the run has decided.
  std::vector<std::string> unread;  ///< The settings that were given, and that it will not read.
};

/// Sets the run up and stops there. The scenario has no outputs. Throws as the run would by then.
Rehearsal rehearse(Scenario scenario, sysc::Engine engine);

}  // namespace weft::cli
