// Finds the commands that a page of the manual shows.
#pragma once

#include <string>
#include <vector>

namespace weft::cli {

struct Example {
  int line = 0;
  std::string command;
  /// After a `$` prompt, the lines up to the next prompt or the end of the block.
  std::string output;
  bool in_a_sentence = false;
};

/// README.md, and all of docs.
std::vector<std::string> manual_pages();

/// These are commands: every line of a shell's block; in any block, what follows a `$` prompt; and
/// anywhere in code, what starts with a program that the manual uses and has an argument.
std::vector<Example> examples_in(const std::string& markdown);

}  // namespace weft::cli
