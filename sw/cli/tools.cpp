#include "sw/cli/tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/core/errors.hpp"

namespace weft::cli {

std::vector<std::string> Words::take_all(std::string_view flag) {
  std::vector<std::string> values;
  for (auto word = words_.begin(); word != words_.end() && *word != "--";) {
    if (word->starts_with(std::string(flag) + '=')) {
      values.push_back(word->substr(flag.size() + 1));
    } else if (*word == flag) {
      word = words_.erase(word);
      values.push_back(word == words_.end() ? "" : *word);
    } else {
      ++word;
      continue;
    }
    if (values.back().empty() || values.back().starts_with("--")) {
      throw BadInput(fmt::format("{} takes exactly one value", flag));
    }
    word = words_.erase(word);
  }
  return values;
}

std::optional<std::string> Words::take(std::string_view flag) {
  const std::vector<std::string> values = take_all(flag);
  if (values.size() > 1) {
    throw BadInput(fmt::format("{} takes exactly one value", flag));
  }
  return values.empty() ? std::nullopt : std::optional(values.front());
}

bool Words::take_switch(std::string_view flag) { return std::erase(words_, flag) > 0; }

void Words::take_options(std::initializer_list<std::string_view> flags, RunOptions& options) {
  for (const std::string_view flag : flags) {
    const RunOption& option = *std::ranges::find(run_options(), flag, &RunOption::flag);
    if (option.placeholder.empty() && take_switch(flag)) {
      option.set(options, flag, "true", "");
    } else if (const std::optional<std::string> value = take(flag)) {
      option.set(options, flag, *value, "");
    }
  }
}

std::span<const Tool> tools() {
  static const std::array all{sweep_tool(), calibrate_tool(), repro_tool(), self_test_tool(),
                              completion_tool()};
  return all;
}

}  // namespace weft::cli
