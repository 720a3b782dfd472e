// A scenario file: TOML, or the JSON of a result.
#pragma once

#include <string>
#include <vector>

#include "sw/cli/commands.hpp"
#include "sw/cli/settings.hpp"

namespace weft::cli {

struct ScenarioFile {
  std::string name;
  Command command = Command::kCollective;
  /// Their paths start at the working folder.
  std::vector<Assignment> assignments;
  RunOptions options;
  /// It is a result or its `settings`, so it lists what nobody asked for too.
  bool is_result = false;
};

/// Throws `BadInput` with the file and the line. `make_scenario` judges the settings' values.
ScenarioFile read_scenario(const std::string& path, const formats::Inputs& inputs);

/// `changes`, and those of the file's assignments that they leave standing. Says in `options`
/// whether they repeat a result.
std::vector<Assignment> overridden(const ScenarioFile& file, std::vector<Assignment> changes,
                                   RunOptions& options);

}  // namespace weft::cli
