#include "sw/cli/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

std::string_view name_of(Command command) {
  return kCommandNames.at(static_cast<std::size_t>(command));
}

std::optional<report::Value> value_of(const Assignment& assignment) {
  Scenario scratch;
  assignment.setting->binding.set(scratch, assignment.what, assignment.text);
  return assignment.setting->binding.get(scratch);
}

}  // namespace

bool Setting::serves(Command command) const {
  return std::ranges::find(commands, command) != commands.end();
}

std::string Setting::default_text() const {
  const std::optional<report::Value> value = binding.get(Scenario{});
  if (!default_note.empty() || !value) {
    return std::string(default_note);
  }
  return std::visit([](const auto& content) { return fmt::to_string(content); }, *value);
}

const Setting& find_setting(Command command, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Setting& setting : settings()) {
    const bool matches = formats::folded(setting.name) == formats::folded(name);
    if (matches && setting.serves(command)) {
      return setting;
    }
    if (matches) {
      throw BadInput(fmt::format("{} is a setting of `weft {}`, and has no effect on `weft {}`",
                                 setting.name, name_of(setting.commands.front()),
                                 name_of(command)));
    }
    if (setting.serves(command)) {
      names.emplace_back(setting.name);
    }
  }
  throw BadInput(fmt::format("there is no setting {}{}; `weft {} --help` lists them",
                             formats::shown(name), formats::suggestion(name, names),
                             name_of(command)));
}

Assignment parse_assignment(Command command, std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    formats::refuse("--set", text, "KEY=VALUE, such as mmu.l2_entries=64");
  }
  const Setting& setting = find_setting(command, text.substr(0, equals));
  return {&setting, setting.name, std::string(formats::trimmed(text.substr(equals + 1)))};
}

Scenario make_scenario(Command command, std::span<const Assignment> assignments) {
  Scenario scenario{.command = command};
  for (const Setting& setting : settings()) {
    const Assignment* first = nullptr;
    for (const Assignment& assignment : assignments) {
      if (assignment.setting != &setting) {
        continue;
      }
      if (first == nullptr) {
        first = &assignment;
        setting.binding.set(scenario, assignment.what, assignment.text);
      } else if (value_of(*first) != value_of(assignment)) {
        throw BadInput(fmt::format("{} is given as {} and as {}; allowed: one value", setting.name,
                                   formats::shown(first->text), formats::shown(assignment.text)));
      }
    }
  }
  const auto given = [&](std::string_view name) {
    return std::ranges::any_of(assignments, [&](const Assignment& assignment) {
      return assignment.setting->name == name;
    });
  };
  fabric::fit_defaults(scenario.run.pod, {.store_size = given("pod.store_size"),
                                          .burst_size = given("pod.burst_size"),
                                          .credits = given("pod.credits")});
  return scenario;
}

std::vector<report::UsedSetting> used_settings(const Scenario& scenario) {
  std::vector<report::UsedSetting> used{{"command", std::string(name_of(scenario.command))}};
  for (const Setting& setting : settings()) {
    std::optional<report::Value> value = setting.binding.get(scenario);
    if (value && setting.serves(scenario.command)) {
      used.push_back({setting.name, std::move(*value)});
    }
  }
  return used;
}

}  // namespace weft::cli
