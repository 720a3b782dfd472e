// The command line.
#pragma once

#include <span>
#include <string>
#include <variant>

#include "sw/cli/commands.hpp"
#include "sw/cli/scenario.hpp"
#include "sw/cli/tools.hpp"

namespace weft::cli {

struct Invocation {
  Scenario scenario;
  RunOptions options;
};

using Parsed = std::variant<Invocation, const Tool*, std::string>;

/// `arguments` starts with the program's name. Returns what to run, or the text that `--help` or
/// `--version` asks for. Throws `BadInput`.
Parsed parse_arguments(std::span<const std::string> arguments);

/// For a POSIX shell.
std::string command_line(std::span<const std::string> arguments);

/// For a POSIX shell: the same command, but recording the waves of this block.
std::string command_with_waves(std::span<const std::string> arguments, unsigned block);

}  // namespace weft::cli
