#include "sw/cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sw/cli/commands.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/run_options.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/tools.hpp"
#include "sw/report/rows.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kTermWidth = 28;

constexpr std::string_view kRunSummary = "Run a scenario file, or repeat a result from its JSON.";
constexpr std::string_view kRunExamples =
    "  weft run examples/allreduce.toml\n"
    "  weft run examples/allreduce.toml --size 64KiB --set mmu.l2_entries=64 --json\n";

constexpr std::string_view kExitStatus = "\nExit status: 0 done, 1 a check failed, 2 bad input.\n";

/// A term, and its meaning wrapped in a column beside it.
std::string entry(std::string_view term, std::string_view meaning) {
  constexpr std::size_t kRoom = kLineWidth - kTermWidth - 2;
  std::string text = term.size() < kTermWidth ? "" : fmt::format("  {}\n", term);
  for (const std::string_view line : report::wrapped(meaning, kRoom)) {
    text += fmt::format("  {:<{}}{}\n", text.empty() ? term : "", kTermWidth, line);
  }
  return text;
}

std::string meaning_of(const Setting& setting, bool required) {
  return fmt::format("{} [{}; {}]", setting.description, setting.binding.allowed,
                     required ? "required" : "default " + setting.default_text());
}

std::string term_of(const Flag& flag) {
  return fmt::format("{}{}{}", flag.name, flag.placeholder.empty() ? "" : " ", flag.placeholder);
}

}  // namespace

std::span<const Flag> flags(Command command) {
  static const auto with_common = [] {
    std::array<std::vector<Flag>, kCommandNames.size()> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      std::ranges::copy(description_of(static_cast<Command>(i)).flags,
                        std::back_inserter(all.at(i)));
      if (description_of(static_cast<Command>(i)).runs_on_racks) {
        std::ranges::copy(kFabricFlags, std::back_inserter(all.at(i)));
      }
      all.at(i).push_back({"--encoding", "NAME", "encoding"});
    }
    return all;
  }();
  return with_common.at(static_cast<std::size_t>(command));
}

std::string program_help() {
  std::string text =
      "Weft runs an AI cluster's traffic through synthesizable blocks: as a fast model, as RTL, "
      "or\n"
      "as both in lockstep.\n\nUsage: weft COMMAND [FLAGS]\n\nCommands:\n";
  std::string examples;
  for (std::size_t i = 0; i < kCommandNames.size(); ++i) {
    text += entry(kCommandNames.at(i), description_of(static_cast<Command>(i)).summary);
    examples += description_of(static_cast<Command>(i)).examples;
  }
  text += entry(kRun, kRunSummary);
  examples += kRunExamples;
  for (const Tool& tool : tools()) {
    text += entry(tool.name, tool.summary);
    examples += tool.examples;
  }
  text += "\nFlags:\n";
  text += entry("-h, --help", "Print this. After a command, print its flags and settings.");
  text += entry("--version", "Print the version.");
  return fmt::format("{}\nExamples:\n{}{}", text, examples, kExitStatus);
}

std::string run_help() {
  return fmt::format(
      "{}\n\nUsage: weft run SCENARIO [FLAGS]\n\nExamples:\n{}\nArguments and flags:\n{}{}{}",
      kRunSummary, kRunExamples,
      entry(
          "SCENARIO",
          fmt::format("A TOML file with format = {}, command = \"NAME\" and any of that command's "
                      "settings; or what --json printed. Its paths start at its own folder.",
                      kScenarioFormat)),
      entry("FLAGS",
            "Those of the scenario's command, which override the file. `weft run SCENARIO --help` "
            "lists them, and the settings."),
      kExitStatus);
}

std::string tool_help(const Tool& tool) {
  std::string text;
  for (const ToolFlag& flag : tool.flags) {
    text += entry(term_of({flag.name, flag.placeholder}), flag.description);
  }
  return fmt::format("{}\n\nUsage: weft {} {}\n\nExamples:\n{}\nArguments and flags:\n{}{}",
                     tool.summary, tool.name, tool.usage, tool.examples, text, kExitStatus);
}

std::string command_help(Command command) {
  const Description& description = description_of(command);
  std::string usage(kCommandNames.at(static_cast<std::size_t>(command)));
  std::string text = "Arguments and flags:\n";
  for (const Flag& flag : flags(command)) {
    if (flag.required) {
      usage += fmt::format(" {}", term_of(flag));
    } else if (!flag.name.starts_with('-')) {
      usage += fmt::format(" [{}]", term_of(flag));
    }
    text += entry(term_of(flag), meaning_of(find_setting(command, flag.setting), flag.required));
  }
  text += entry("--set KEY=VALUE", "Change a setting. May be given many times.");
  for (const RunOption& option : options_of(command)) {
    text += entry(term_of({option.flag, option.placeholder}), option.description);
  }
  text += "\nSettings:\n";
  for (const Setting& setting : settings()) {
    if (setting.serves(command) &&
        std::ranges::count(flags(command), setting.name, &Flag::setting) == 0) {
      text += entry(setting.name_for(), meaning_of(setting, false));
    }
  }
  return fmt::format("{}\n\nUsage: weft {} [FLAGS]\n\nExamples:\n{}\n{}{}", description.summary,
                     usage, description.examples, text, kExitStatus);
}

}  // namespace weft::cli
