#include "sw/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "model/core/errors.hpp"
#include "sw/cli/help.hpp"
#include "sw/cli/scenario_file.hpp"
#include "sw/cli/settings.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

/// What was typed for one command, before any of it is understood.
struct Typed {
  std::map<std::string_view, std::vector<std::string>> flags;
  std::vector<std::string> assignments;
  std::map<std::string_view, std::string> options;
};

bool is_positional(const Flag& flag) { return !flag.name.starts_with('-'); }

/// CLI11 only splits the line. The settings judge the values, so that a flag and `--set` agree.
void declare(CLI::App& app, const ScenarioFile& file, Typed& typed) {
  app.allow_extras();
  for (const Flag& flag : flags(file.command)) {
    if (is_positional(flag) && !file.name.empty()) {
      continue;  // It would take a second scenario for the command's own argument.
    }
    if (!is_positional(flag) && flag.placeholder.empty()) {
      app.add_flag(std::string(flag.name), typed.flags[flag.name]);
      continue;
    }
    CLI::Option* option = app.add_option(std::string(flag.name), typed.flags[flag.name]);
    option->allow_extra_args(false);
    if (is_positional(flag)) {
      option->expected(1);
    }
  }
  app.add_option("--set", typed.assignments)->allow_extra_args(false);
  for (const RunOption& option : run_options()) {
    if (option.placeholder.empty()) {
      app.add_flag(std::string(option.flag), typed.options[option.flag])->take_last();
    } else {
      app.add_option(std::string(option.flag), typed.options[option.flag]);
    }
  }
}

/// Last first, as CLI11 takes them. It would give `--flag=` the next argument, so that becomes the
/// flag and an empty value.
std::vector<std::string> words_for(const CLI::App& app, std::span<const std::string> arguments) {
  std::vector<std::string> words;
  bool flags_ended = false;
  for (const std::string& argument : arguments) {
    flags_ended = flags_ended || argument == "--";
    const bool is_bare = !flags_ended && argument.starts_with("--") && argument.ends_with('=');
    const std::string flag = argument.substr(0, argument.size() - 1);
    const CLI::Option* option = is_bare ? app.get_option_no_throw(flag) : nullptr;
    if (option != nullptr && option->get_items_expected_max() > 0) {
      words.insert(words.end(), {flag, ""});
    } else {
      words.push_back(argument);
    }
  }
  std::ranges::reverse(words);
  return words;
}

void refuse_extras(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) {
    return;
  }
  const std::string& extra = extras.front();
  if (!extra.starts_with('-')) {
    throw BadInput(fmt::format("{} is one argument too many; a value with a blank needs quotes",
                               formats::shown(extra)));
  }
  std::vector<std::string> owned;
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) {
      owned.push_back(option->get_name());
    }
  }
  const std::vector<std::string_view> names(owned.begin(), owned.end());
  const std::string flag = extra.substr(0, extra.find('='));
  throw BadInput(fmt::format("there is no flag {}{}; `weft {} --help` lists them",
                             formats::shown(flag), formats::suggestion(flag, names),
                             app.get_name()));
}

std::vector<Assignment> assignments_of(Command command, const Typed& typed) {
  std::vector<Assignment> assignments;
  assignments.reserve(typed.assignments.size());
  for (const std::string& text : typed.assignments) {
    assignments.push_back(parse_assignment(command, text));
  }
  for (const Flag& flag : flags(command)) {
    if (const auto texts = typed.flags.find(flag.name); texts != typed.flags.end()) {
      for (const std::string& text : texts->second) {
        assignments.push_back({&find_setting(command, flag.setting), std::string(flag.name), text});
      }
    }
  }
  return assignments;
}

void check_required(const ScenarioFile& file, std::span<const Assignment> assignments) {
  for (const Flag& flag : flags(file.command)) {
    const Setting* setting = &find_setting(file.command, flag.setting);
    if (flag.required && std::ranges::count(assignments, setting, &Assignment::setting) == 0) {
      throw BadInput(
          fmt::format("{} is missing; allowed: {}",
                      file.name.empty() ? std::string(flag.name) : file.name + ": " + setting->name,
                      setting->binding.allowed));
    }
  }
}

RunOptions options_of(const CLI::App& app, const Typed& typed, RunOptions options) {
  for (const RunOption& option : run_options()) {
    if (app.count(std::string(option.flag)) > 0) {
      option.set(options, option.flag, typed.options.at(option.flag), "");
    }
  }
  if (app.count("--waves-block") > 0 && options.waves.empty()) {
    throw BadInput(
        fmt::format("--waves-block requires --waves; see `weft {} --help`", app.get_name()));
  }
  if (options.waves_block != 0 && options.waves.empty()) {
    options.of_the_scenario.emplace_back("waves_block has no effect without waves");
  }
  return options;
}

/// A command that is typed in full starts from an empty file with no name.
Parsed parse_command(const ScenarioFile& file, std::span<const std::string> arguments) {
  const Command command = file.command;
  CLI::App app("", std::string(kCommandNames.at(static_cast<std::size_t>(command))));
  Typed typed;
  declare(app, file, typed);
  try {
    app.parse(words_for(app, arguments));
  } catch (const CLI::CallForHelp&) {
    return command_help(command);
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();  // It starts with the flag's name.
    throw BadInput(fmt::format("{} takes exactly one value", message.substr(0, message.find(':'))));
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{}; see `weft {} --help`", error.what(), app.get_name()));
  }
  refuse_extras(app);
  RunOptions options = options_of(app, typed, file.options);
  options.scenario_file = file.name;
  const std::vector<Assignment> assignments =
      overridden(file, assignments_of(command, typed), options);
  check_required(file, assignments);
  return Invocation{make_scenario(command, assignments), options};
}

/// Of any command, because the scenario has yet to name its own.
bool is_followed_by_a_value(std::string_view word) {
  std::vector<Flag> all{{"--set", "KEY=VALUE"}, {"--help"}, {"-h"}};
  for (const RunOption& option : run_options()) {
    all.push_back({option.flag, option.placeholder});
  }
  for (std::size_t i = 0; i < kCommandNames.size(); ++i) {
    std::ranges::copy(flags(static_cast<Command>(i)), std::back_inserter(all));
  }
  const std::string_view name = word.substr(0, word.find('='));
  const auto flag = std::ranges::find(all, name, &Flag::name);
  if (flag == all.end()) {
    std::vector<std::string_view> names;
    std::ranges::transform(all, std::back_inserter(names), &Flag::name);
    throw BadInput(fmt::format("there is no flag {}{}; see `weft run --help`", formats::shown(name),
                               formats::suggestion(name, names)));
  }
  return name == word && !flag->placeholder.empty();
}

bool asks_for_help(std::span<const std::string> arguments) {
  return std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0;
}

Parsed parse_run(std::span<const std::string> arguments) {
  std::size_t at = 0;
  while (at < arguments.size() && arguments[at].starts_with('-') && arguments[at] != "--") {
    at += is_followed_by_a_value(arguments[at]) ? 2 : 1;
  }
  at += at < arguments.size() && arguments[at] == "--" ? 1 : 0;
  if (at >= arguments.size() || arguments[at].empty()) {
    if (asks_for_help(arguments)) {
      return run_help();
    }
    throw BadInput("SCENARIO is missing; allowed: a TOML file, or the JSON of a result");
  }
  std::vector<std::string> others(arguments.begin(), arguments.end());
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
  const std::vector<std::string> encodings = Words(others).take_all("--encoding");
  const formats::Inputs inputs(encodings.empty() ? formats::kDefaultEncoding : encodings.front());
  return parse_command(read_scenario(arguments[at], inputs), others);
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("+,-./:=_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return quoted + "'";
}

}  // namespace

Parsed parse_arguments(std::span<const std::string> arguments) {
  std::vector<std::string_view> names(kCommandNames.begin(), kCommandNames.end());
  names.push_back(kRun);
  std::ranges::transform(tools(), std::back_inserter(names), &Tool::name);
  if (arguments.size() < 2) {
    throw BadInput(fmt::format("a command is missing; allowed: {}; see `weft --help`",
                               fmt::join(names, ", ")));
  }
  const std::string& first = arguments[1];
  if (first == "--version") {
    return fmt::format("weft {}\n", report::kVersion);
  }
  if (first == "--help" || first == "-h" || (first == "help" && arguments.size() == 2)) {
    return program_help();
  }
  const bool helps = first == "help";
  const std::size_t index = formats::parse_choice("the command", arguments[helps ? 2 : 1], names);
  if (names[index] == kRun) {
    return helps ? run_help() : parse_run(arguments.subspan(2));
  }
  if (index > kCommandNames.size()) {
    const Tool& tool = tools()[index - kCommandNames.size() - 1];
    return helps || asks_for_help(arguments) ? Parsed(tool_help(tool)) : Parsed(&tool);
  }
  const auto command = static_cast<Command>(index);
  return helps ? command_help(command) : parse_command({.command = command}, arguments.subspan(2));
}

std::string command_line(std::span<const std::string> arguments) {
  std::string line = "weft";
  for (const std::string& argument : arguments.subspan(1)) {
    line += ' ' + shell_word(argument);
  }
  return line;
}

std::string command_with_waves(std::span<const std::string> arguments, unsigned block) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string flag = arguments[i].substr(0, arguments[i].find('='));
    if (flag != "--waves" && flag != "--waves-block") {
      words.push_back(shell_word(arguments[i]));
    } else if (flag == arguments[i]) {
      ++i;  // Its value.
    }
    if (i == 1) {  // After the command's name, and so before any "--".
      words.push_back(fmt::format("--waves mismatch.fst --waves-block {}", block));
    }
  }
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace weft::cli
