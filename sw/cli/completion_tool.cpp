#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>
#include <set>

#include "sw/cli/commands.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/tools.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

constexpr std::array<ToolFlag, 1> kCompletionFlags{
    {{"SHELL", "", "Which shell. [bash, zsh; default bash]"}}};
constexpr std::array<std::string_view, 2> kShells{"bash", "zsh"};

constexpr std::string_view kZshPrologue = "autoload -U +X bashcompinit && bashcompinit\n";
constexpr std::string_view kScript = R"(_weft() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}} offers=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:$before:$word in
    1:* | 2:help:*) offers='{commands} --help --version' ;;
    *:--engine:*) offers='{engines}' ;;
{cases}  esac
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
  [[ $before != --set && $before != --vary ]] || compopt -o nospace 2>/dev/null || true
}}
complete -o default -F _weft weft
)";

/// The plain words in a setting's list of what is allowed, if it starts with several.
std::string choices_of(const Setting& setting) {
  std::vector<std::string_view> words;
  for (std::string_view rest = setting.binding.allowed; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(", "));
    if (word.find(' ') != std::string_view::npos) {
      break;
    }
    words.push_back(word);
    rest.remove_prefix(std::min(word.size() + 2, rest.size()));
  }
  return words.size() > 1 ? fmt::to_string(fmt::join(words, " ")) : "";
}

struct Offers {
  std::set<std::string> flags{"--help"};
  std::set<std::string> keys;

  void add(Command command) {
    flags.insert("--set");
    for (const RunOption& option : options_of(command)) {
      flags.emplace(option.flag);
    }
    for (const Flag& flag : cli::flags(command)) {
      flags.emplace(flag.name);
    }
    for (const Setting& setting : settings()) {
      if (setting.serves(command)) {
        keys.insert(setting.name_for() + '=');
      }
    }
  }

  [[nodiscard]] std::string cases(std::string_view name) const {
    return fmt::format(
        "    *:{0}:--set:* | *:{0}:--vary:*) offers='{1}' ;;\n    *:{0}:*:-*) offers='{2}' ;;\n",
        name, fmt::join(keys, " "), fmt::join(flags, " "));
  }
};

std::string choice_cases(Command command, std::string_view name) {
  std::string text;
  for (const Flag& flag : flags(command)) {
    const std::string choices = choices_of(find_setting(command, flag.setting));
    const bool is_positional = !flag.name.starts_with('-');
    if (!choices.empty() && (is_positional || !flag.placeholder.empty())) {
      text += fmt::format("    *:{}:{}:*) offers='{}' ;;\n", name, is_positional ? name : flag.name,
                          choices);
    }
  }
  return text;
}

std::string script() {
  std::vector<std::string_view> names(kCommandNames.begin(), kCommandNames.end());
  std::string cases;
  Offers of_any;
  for (std::size_t i = 0; i < kCommandNames.size(); ++i) {
    Offers own;
    own.add(static_cast<Command>(i));
    of_any.add(static_cast<Command>(i));
    cases += own.cases(names[i]) + choice_cases(static_cast<Command>(i), names[i]);
  }
  cases += of_any.cases(names.emplace_back(kRun));
  for (const Tool& tool : tools()) {
    Offers own{.keys = of_any.keys};
    for (const ToolFlag& flag : tool.flags) {
      own.flags.emplace(flag.name);
    }
    own.flags.insert(tool.passed_flags.begin(), tool.passed_flags.end());
    cases += own.cases(names.emplace_back(tool.name));
    if (!tool.arguments.empty()) {
      cases +=
          fmt::format("    2:{}:*) offers='{}' ;;\n", tool.name, fmt::join(tool.arguments, " "));
    }
  }
  return fmt::format(
      fmt::runtime(kScript), fmt::arg("commands", fmt::to_string(fmt::join(names, " "))),
      fmt::arg("engines", fmt::to_string(fmt::join(kEngineNames, " "))), fmt::arg("cases", cases));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): every tool has this signature.
void print_script(Words words, RunOptions /*options*/, std::ostream& out) {
  const std::string shell =
      words.rest().empty() ? "bash" : fmt::to_string(fmt::join(words.rest(), " "));
  out << (kShells.at(formats::parse_choice("SHELL", shell, kShells)) == "zsh" ? kZshPrologue : "")
      << script();
}

}  // namespace

Tool completion_tool() {
  return {"completion",
          "Print a script that completes commands, flags and settings.",
          "[SHELL]",
          "  source <(weft completion bash)\n",
          kCompletionFlags,
          print_script,
          {kShells.begin(), kShells.end()}};
}

}  // namespace weft::cli
