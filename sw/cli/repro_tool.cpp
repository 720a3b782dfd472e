#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <ostream>
#include <set>
#include <sstream>

#include "sw/cli/arguments.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/progress_bar.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/tools.hpp"
#include "sw/repro/verdicts.hpp"

namespace weft::cli {
namespace {

constexpr std::array<ToolFlag, 9> kReproFlags{{
    {"NAME", "",
     "One paper, or one claim. [translation, mlcc, spectra, trivance, checkpoint, or a name such "
     "as mlcc.reno-2; default all]"},
    {"--full", "", "Use the papers' sizes, which takes much longer."},
    {"--set", "KEY=VALUE",
     "Change a setting in each run that has it, unless the claim is about its value."},
    {"--config", "NAME", "The same, for the blocks' sizes."},
    {"--seed", "N", "The same, for the seed."},
    {"--engine", "NAME",
     "What stands behind the blocks' ports. [model, rtl, lockstep; default model]"},
    {"--json", "", "Print one JSON object in place of the table."},
    {"--report", "FILE.html", "Write the verdicts and their plots as one page that works offline."},
    {"--trace", "FILE.json", "Write how long each claim took to measure, for Perfetto."},
}};

/// A key and its value.
using Changes = std::vector<std::pair<std::string, std::string>>;

const Setting* setting_of(Command command, std::string_view key) {
  const auto found = std::ranges::find_if(settings(), [&](const Setting& setting) {
    return setting.serves(command) && formats::folded(setting.name) == formats::folded(key);
  });
  return found == settings().end() ? nullptr : &*found;
}

Changes take_changes(Words& words) {
  Changes changes;
  for (const std::string key : {"config", "seed"}) {
    if (const std::optional<std::string> value = words.take("--" + key)) {
      changes.emplace_back(key, *value);
    }
  }
  for (const std::string& text : words.take_all("--set")) {
    const std::string key = text.substr(0, text.find('='));
    const std::array commands{Command::kCollective, Command::kMlcc, Command::kOcs,
                              Command::kCheckpoint};
    const auto* has_it = std::ranges::find_if(
        commands, [&](Command one) { return setting_of(one, key) != nullptr; });
    const Assignment assignment =
        parse_assignment(has_it == commands.end() ? commands[0] : *has_it, text);
    changes.emplace_back(assignment.name(), assignment.text);
  }
  return changes;
}

std::string take_name(const Words& words) {
  std::vector<std::string_view> flags;
  std::ranges::transform(kReproFlags, std::back_inserter(flags), &ToolFlag::name);
  for (const std::string& word : words.rest()) {
    if (word.starts_with('-')) {
      throw BadInput(fmt::format("there is no flag {}{}; `weft repro --help` lists them",
                                 formats::shown(word), formats::suggestion(word, flags)));
    }
  }
  if (words.rest().size() > 1) {
    throw BadInput(fmt::format("{} is one argument too many", formats::shown(words.rest()[1])));
  }
  return words.rest().empty() ? "" : words.rest().front();
}

/// Takes the keys that the run reads out of `unread`.
std::string run_command(const std::string& command, const Changes& changes, sysc::Engine engine,
                        std::set<std::string>& unread) {
  std::istringstream text("weft " + command);
  std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
  Scenario scenario = std::get<Invocation>(parse_arguments(words)).scenario;
  std::vector<std::string> changed;
  for (const auto& [key, value] : changes) {
    const Setting* setting = setting_of(scenario.command, key);
    if (setting != nullptr && !scenario.was_given(key) &&
        (setting->is_used == nullptr || setting->is_used(scenario))) {
      words.insert(words.end(), {"--set", fmt::format("{}={}", key, value)});
      changed.push_back(key);
    }
  }
  if (!changed.empty()) {
    scenario = std::get<Invocation>(parse_arguments(words)).scenario;
    const std::vector<std::string> idle = rehearse(scenario, engine).unread;
    for (const std::string& key : changed) {
      if (std::ranges::count(idle, key) == 0) {
        unread.erase(key);
      }
    }
  }
  return run_scenario(scenario, {.engine = engine, .json = true});
}

void run_repro(Words words, RunOptions options, std::ostream& out) {
  words.take_options({"--engine", "--json", "--report", "--trace"}, options);
  const bool full = words.take_switch("--full");
  const Changes changes = take_changes(words);
  const std::string name = take_name(words);
  const std::vector<repro::Paper> papers = repro::papers();
  std::vector<repro::Verdict> verdicts = repro::choose(papers, name);
  check_outputs(outputs_of(options), {});
  std::set<std::string> unread;
  for (const auto& [key, value] : changes) {
    unread.insert(key);
  }

  const auto seconds = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  Journal journal;
  Warnings warnings;
  options.journal = &journal;
  options.warnings = &warnings;
  repro::Lab lab(
      [&](const std::string& command) {
        return run_command(command, changes, options.engine, unread);
      },
      full);
  {
    ProgressBar bar;
    for (repro::Verdict& verdict : verdicts) {
      bar.show(static_cast<double>(journal.spans().size()) / static_cast<double>(verdicts.size()));
      const double from = seconds();
      verdict.measured = verdict.claim->measure(lab);
      verdict.commands = lab.take_commands();
      journal.add(
          {{std::string(verdict.paper->name)}, "measuring", from, seconds(), verdict.name()});
    }
  }

  for (const std::string& key : unread) {
    warnings.add(
        fmt::format("{} has no effect: these claims set it themselves, or do not read it", key));
  }
  report::RunFacts facts{kEngineNames.at(static_cast<std::size_t>(options.engine)), seconds()};
  std::vector<report::UsedSetting> used{{"name", name.empty() ? "all" : name}, {"full", full}};
  for (const auto& [key, value] : changes) {
    used.push_back({key, value});
  }
  out << present(options, facts,
                 {.settings = used,
                  .json = [&](auto listed) { return repro::json(listed, verdicts, facts); },
                  .table = [&] { return repro::table(verdicts, facts); },
                  .page = [&](const Journal&) { return repro::page(verdicts); },
                  .unit = report::kSecond});
}

}  // namespace

Tool repro_tool() {
  std::vector<std::string_view> papers;
  std::ranges::transform(repro::papers(), std::back_inserter(papers), &repro::Paper::name);
  return {"repro",
          "Measure the five papers' claims, and say which hold.",
          "[NAME] [FLAGS]",
          "  weft repro trivance\n",
          kReproFlags,
          run_repro,
          papers};
}

}  // namespace weft::cli
