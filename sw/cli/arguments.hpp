// The command line.
#pragma once

#include <span>
#include <string>
#include <variant>

#include "sw/cli/commands.hpp"
#include "sw/cli/scenario.hpp"

namespace weft::cli {

struct Invocation {
  Scenario scenario;
  RunOptions options;
};

/// `arguments` starts with the program's name. Returns what to run, or the text that `--help` or
/// `--version` asks for. Throws `BadInput`.
std::variant<Invocation, std::string> parse_arguments(std::span<const std::string> arguments);

/// For a POSIX shell: the same command, but recording the waves of this block.
std::string command_with_waves(std::span<const std::string> arguments, unsigned block);

}  // namespace weft::cli
