#include "sw/cli/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "model/core/errors.hpp"
#include "sw/cli/checkpoint_packets.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/help.hpp"
#include "sw/cli/machine.hpp"
#include "sw/cli/setting_list.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

std::string_view name_of(Command command) {
  return kCommandNames.at(static_cast<std::size_t>(command));
}

/// The text between the dots.
std::vector<std::string_view> parts_of(std::string_view name) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('.', start), name.size());
    parts.push_back(name.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

/// What `name` has where the setting has its star, dots and all, if it has enough parts for that.
std::string_view member_in(std::string_view name, const Setting& setting) {
  const std::vector<std::string_view> known = parts_of(setting.name);
  const std::vector<std::string_view> typed = parts_of(name);
  const auto star = std::ranges::find(known, "*");
  if (star == known.end() || typed.size() < known.size()) {
    return "NAME";
  }
  const auto first = static_cast<std::size_t>(star - known.begin());
  return formats::trimmed(
      {typed.at(first).begin(), typed.at(first + typed.size() - known.size()).end()});
}

const Setting& find_among(Command command, std::string_view name, formats::Names more) {
  const std::string typed = formats::folded(name);
  std::vector<std::string> own;
  const Setting* of_another = nullptr;
  for (const Setting& setting : settings()) {
    std::string known = setting.name_for(member_in(name, setting));
    const bool matches = formats::folded(known) == typed;
    if (setting.serves(command)) {
      if (matches) {
        return setting;
      }
      own.push_back(std::move(known));
    } else if (matches && of_another == nullptr) {
      of_another = &setting;
    }
  }
  std::vector<std::string_view> names(own.begin(), own.end());
  names.insert(names.end(), more.begin(), more.end());
  if (of_another != nullptr) {
    throw BadInput(fmt::format("{} is a setting of `weft {}`, and has no effect on `weft {}`",
                               of_another->name_for(), name_of(of_another->commands.front()),
                               name_of(command)));
  }
  throw BadInput(fmt::format("there is no setting {}{}; `weft {} --help` lists them",
                             formats::shown(name), formats::suggestion(name, names),
                             name_of(command)));
}

void check_member(const Setting& setting, std::string_view member) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  if (member.empty() || member.size() > kLongestMemberName ||
      std::ranges::any_of(member, is_control)) {
    formats::refuse("the NAME in " + setting.name_for(), member,
                    fmt::format("1 to {} bytes of text on one line", kLongestMemberName));
  }
}

[[noreturn]] void refuse_at(const Assignment& assignment, std::string_view message) {
  throw BadInput(
      fmt::format("{}{}{}", assignment.where, assignment.where.empty() ? "" : ": ", message));
}

void apply(Scenario& scenario, const Assignment& assignment) {
  try {
    assignment.setting->binding_for(assignment.member)
        .set(scenario, assignment.what, assignment.text);
  } catch (const BadInput& error) {
    refuse_at(assignment, error.what());
  }
}

void apply_all_of(const Setting& setting, Scenario& scenario,
                  std::span<const Assignment> assignments) {
  std::map<std::string_view, const Assignment*> firsts;
  for (const Assignment& assignment : assignments) {
    if (assignment.setting != &setting) {
      continue;
    }
    const auto [first, is_new] = firsts.emplace(assignment.member, &assignment);
    if (is_new) {
      if (!assignment.is_of_the_machine && !scenario.was_given(assignment.name())) {
        scenario.given.push_back(assignment.name());
      }
      apply(scenario, assignment);
    } else if (first->second->value() != assignment.value()) {
      refuse_at(assignment,
                fmt::format("{} is given as {} and as {}; allowed: one value", assignment.name(),
                            formats::shown(first->second->text), formats::shown(assignment.text)));
    }
    if (setting.binding.members && setting.binding.members(scenario).size() > kMostMembers) {
      refuse_at(assignment, fmt::format("{} has one NAME too many; allowed: up to {}",
                                        setting.name_for(), kMostMembers));
    }
  }
  if (firsts.empty() && !setting.own_default.empty()) {
    setting.binding.set(scenario, setting.name, setting.own_default);
  }
}

/// Applies the settings that are `derived`, or those that are not.
void apply_stage(Scenario& scenario, std::span<const Assignment> assignments, bool derived) {
  for (const Setting& setting : settings()) {
    if (setting.derived == derived && setting.serves(scenario.command)) {
      apply_all_of(setting, scenario, assignments);
    }
  }
}

/// In a form that means the same from any folder, and to any reader of JSON or TOML.
report::Value portable(report::Value value, const Syntax& syntax) {
  constexpr std::uint64_t kLargestExact = (std::uint64_t{1} << 53U) - 1;
  if (const auto* number = std::get_if<std::uint64_t>(&value)) {
    return *number > kLargestExact ? std::to_string(*number) : value;
  }
  if (const auto* text = std::get_if<std::string>(&value);
      text != nullptr && syntax.is_path(*text)) {
    return portable_path(*text);
  }
  return value;
}

/// Unless it is given, the jobs together would fill this share of one link.
double default_duty(std::uint32_t jobs) { return std::max(0.9 / jobs, periodic::kDutyRange.min); }

}  // namespace

std::string text_of(const report::Value& value) {
  return std::visit([](const auto& content) { return fmt::format("{}", content); }, value);
}

bool Setting::serves(Command command) const {
  return std::ranges::find(commands, command) != commands.end();
}

std::string Setting::default_text() const {
  if (!default_note.empty()) {
    return std::string(default_note);
  }
  const std::optional<report::Value> value =
      binding_for("NAME").get(make_scenario(commands.front(), {}));
  return value ? text_of(*value) : "";
}

std::string Setting::name_for(std::string_view member) const {
  const std::size_t star = name.find('*');
  return star == std::string::npos ? name : std::string(name).replace(star, 1, member);
}

Binding Setting::binding_for(const std::string& member) const {
  return binding.of_member ? binding.of_member(member) : binding;
}

bool Syntax::is_path(const std::string& text, const std::string& folder) const {
  return path && !text.empty() && (words.empty() || names_a_file(text, words, folder));
}

std::optional<report::Value> Assignment::value() const {
  Scenario scratch;
  apply(scratch, *this);
  return setting->binding_for(member).get(scratch);
}

const Setting& find_setting(Command command, std::string_view name) {
  return find_among(command, name, {});
}

Assignment assignment_to(Command command, std::string_view name, std::string text,
                         formats::Names more) {
  Assignment assignment{.setting = &find_among(command, name, more), .text = std::move(text)};
  if (assignment.setting->binding.members) {
    assignment.member = member_in(name, *assignment.setting);
    check_member(*assignment.setting, assignment.member);
  }
  assignment.what = assignment.name();
  return assignment;
}

Assignment parse_assignment(Command command, std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    formats::refuse("--set", text, "KEY=VALUE, such as mmu.l2_entries=64");
  }
  return assignment_to(command, text.substr(0, equals),
                       std::string(formats::trimmed(text.substr(equals + 1))));
}

Scenario make_scenario(Command command, std::span<const Assignment> given) {
  Scenario scenario{.command = command};
  const std::vector<Assignment> assignments = with_machine(given, scenario);
  apply_stage(scenario, assignments, false);
  store::fit_defaults(scenario.run.edit().pod, {.store_size = scenario.was_given("pod.store_size"),
                                                .burst_size = scenario.was_given("pod.burst_size"),
                                                .credits = scenario.was_given("pod.credits")});
  if (!scenario.was_given("ocs.slots")) {
    ocs::Config& block = scenario.ocs.block.edit();
    block.slots = std::max(block.slots, block.ports);
  }
  scenario.apply_derived = [all = std::make_shared<const std::vector<Assignment>>(
                                assignments.begin(), assignments.end())](Scenario& own) {
    apply_stage(own, *all, true);
  };
  derive_defaults(scenario);
  return scenario;
}

void derive_defaults(Scenario& scenario) {
  const Command command = scenario.command;
  if (command == Command::kMlcc) {
    if (!scenario.was_given("duty")) {
      scenario.mlcc.training.duty = default_duty(scenario.mlcc.training.jobs);
    }
    experiments::derive_defaults(scenario.mlcc);
  } else if (command == Command::kCheckpoint) {
    derive_packet_defaults(scenario);
  } else if (description_of(command).runs_on_racks) {
    derive_fabric_defaults(scenario);
  }
  scenario.apply_derived(scenario);
  fit_protocol_defaults(scenario);
}

std::vector<report::UsedSetting> used_settings(const Scenario& scenario) {
  std::vector<report::UsedSetting> used{{"format", kScenarioFormat},
                                        {"command", std::string(name_of(scenario.command))}};
  for (const Setting& setting : settings()) {
    if (!setting.serves(scenario.command) ||
        (setting.is_used != nullptr && !setting.is_used(scenario))) {
      continue;
    }
    const Binding& binding = setting.binding;
    for (const std::string& member :
         binding.members ? binding.members(scenario) : std::vector<std::string>(1)) {
      if (std::optional<report::Value> value = setting.binding_for(member).get(scenario)) {
        used.push_back({setting.name_for(member), portable(std::move(*value), binding.syntax)});
      }
    }
  }
  return used;
}

std::vector<std::string> inputs_of(const Scenario& scenario) {
  std::vector<std::string> files;
  for (const std::string& name : scenario.given) {
    const Assignment given = assignment_to(scenario.command, name, "");
    const Binding binding = given.setting->binding_for(given.member);
    const std::string text = text_of(binding.get(scenario).value_or(""));
    if (binding.syntax.is_path(text) && !binding.syntax.output) {
      files.push_back(portable_path(text));
    }
  }
  return files;
}

std::vector<Output> outputs_of(const Scenario& scenario, const RunOptions& options) {
  std::vector<Output> outputs = outputs_of(options);
  for (const Flag& flag : flags(scenario.command)) {
    if (const Binding& binding = find_setting(scenario.command, flag.setting).binding;
        binding.syntax.output && scenario.was_given(flag.setting)) {
      outputs.push_back({std::string(flag.name), text_of(binding.get(scenario).value_or(""))});
    }
  }
  return outputs;
}

std::string portable_path(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  const fs::path folder = fs::weakly_canonical(whole.parent_path(), error);
  return (error ? path : folder / whole.filename()).string();
}

}  // namespace weft::cli
