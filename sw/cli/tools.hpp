// The commands that run no scenario of their own, and how they read their flags.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sw/cli/help.hpp"
#include "sw/cli/run_options.hpp"

namespace weft::cli {

/// The words after a tool's name. What its own flags leave may be for the runs that it starts.
class Words {
 public:
  explicit Words(std::span<const std::string> words) : words_(words.begin(), words.end()) {}

  /// These remove what they find, and throw `BadInput` if a value is missing or one too many.
  std::vector<std::string> take_all(std::string_view flag);
  std::optional<std::string> take(std::string_view flag);
  bool take_switch(std::string_view flag);
  /// Those of `run_options` that are listed.
  void take_options(std::initializer_list<std::string_view> flags, RunOptions& options);

  [[nodiscard]] const std::vector<std::string>& rest() const { return words_; }

 private:
  std::vector<std::string> words_;
};

struct ToolFlag {
  std::string_view name;
  std::string_view placeholder;
  std::string_view description;
};

struct Tool {
  std::string_view name;
  std::string_view summary;
  std::string_view usage;
  std::string_view examples;
  std::span<const ToolFlag> flags;
  /// `options` has only the command line and the stream for warnings.
  void (*run)(Words words, RunOptions options, std::ostream& out);
  /// For completion: what its first argument may be, and the flags of runs that it passes on.
  std::vector<std::string_view> arguments;
  std::vector<std::string> passed_flags;
};

Tool sweep_tool();
Tool calibrate_tool();
Tool repro_tool();
Tool self_test_tool();
Tool completion_tool();

std::span<const Tool> tools();

}  // namespace weft::cli
