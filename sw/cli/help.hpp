// Each command's flags, and the text of `--help`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sw/cli/scenario.hpp"

namespace weft::cli {

/// Another way to give a setting. A name without dashes is the command's positional argument. A
/// flag with no placeholder takes no value, and makes its setting true.
struct Flag {
  std::string_view name;
  std::string_view placeholder;
  std::string_view setting;
  bool required = false;
};

/// Runs any command from a scenario file.
inline constexpr std::string_view kRun = "run";

std::span<const Flag> flags(Command command);

std::string program_help();
std::string command_help(Command command);
std::string run_help();

struct Tool;
std::string tool_help(const Tool& tool);

}  // namespace weft::cli
