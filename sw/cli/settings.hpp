// The one list of settings. Flags, `--set`, help and the JSON `settings` all come from it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sw/cli/output_file.hpp"
#include "sw/cli/run_options.hpp"
#include "sw/cli/scenario.hpp"
#include "sw/report/report.hpp"

namespace weft::cli {

/// Of scenario files, and of the `settings` of a result.
inline constexpr std::uint64_t kScenarioFormat = 1;
inline constexpr std::size_t kMostMembers = 256;
inline constexpr std::size_t kLongestMemberName = 64;

/// What a scenario file must know of a setting's text.
struct Syntax {
  /// It has commas between its values, so it may be written as an array.
  bool list = false;
  /// It names a file or a folder, unless it is one of `words`.
  bool path = false;
  std::vector<std::string_view> words;
  /// The run writes that file.
  bool output = false;
  /// It only records what a run found, so it is void in a result, or once a flag changes anything.
  bool found_by_the_run = false;

  [[nodiscard]] bool is_path(const std::string& text, const std::string& folder = "") const;
};

using WasRead = std::function<bool()>;

/// How a setting's text goes into a scenario, and comes back out.
struct Binding {
  /// The range, with its unit.
  std::string allowed;
  /// Throws `BadInput`, which calls the setting `what`.
  std::function<void(Scenario&, std::string_view what, std::string_view text)> set;
  /// Nothing if the scenario has no value for it.
  std::function<std::optional<report::Value>(const Scenario&)> get;
  Syntax syntax;
  /// Starts to watch whether a run of the scenario reads it.
  std::function<WasRead(Scenario&)> watch;

  /// A family has these two in place of `set`, `get` and `watch`.
  std::function<std::vector<std::string>(const Scenario&)> members;
  std::function<Binding(const std::string& member)> of_member;
};

struct Setting {
  /// That of a family, such as job.*.compute, has a star where the user names a member.
  std::string name;
  std::span<const Command> commands;
  std::string_view description;
  Binding binding;
  /// For help, where the default is no one value.
  std::string_view default_note;
  /// Its default follows from other settings, so it applies after them.
  bool derived = false;
  /// Applies unless the setting is given, in place of what the scenario starts with.
  std::string_view own_default;
  /// It is a copy of another command's.
  bool borrowed = false;
  /// If there is one, a scenario for which it is false does not use the setting.
  bool (*is_used)(const Scenario&) = nullptr;

  [[nodiscard]] bool serves(Command command) const;
  [[nodiscard]] std::string default_text() const;
  /// With the member in place of a family's star.
  [[nodiscard]] std::string name_for(std::string_view member = "NAME") const;
  [[nodiscard]] Binding binding_for(const std::string& member) const;
};

/// Two commands may each have a setting of their own under one name.
std::span<const Setting> settings();

/// As `--set` takes it.
std::string text_of(const report::Value& value);

/// Throws `BadInput`, with the nearest name, unless the command has this setting.
const Setting& find_setting(Command command, std::string_view name);

struct Assignment {
  const Setting* setting;
  std::string what;  ///< As the user named it, such as "--size".
  std::string text;
  std::string member;  ///< Of a family.
  std::string where;   ///< FILE:LINE, or empty on the command line.
  bool is_of_the_machine = false;

  [[nodiscard]] std::string name() const { return setting->name_for(member); }
  /// What the text means, in the form that a result gives it.
  [[nodiscard]] std::optional<report::Value> value() const;
};

/// Throws as `find_setting` does. `more` are other names that a misspelt one may be near.
Assignment assignment_to(Command command, std::string_view name, std::string text,
                         std::span<const std::string_view> more = {});

/// Splits KEY=VALUE.
Assignment parse_assignment(Command command, std::string_view text);

/// The order does not matter: `config` applies before the sizes that change it, and a setting that
/// gets two different values is `BadInput`.
Scenario make_scenario(Command command, std::span<const Assignment> given);

/// Makes anew the defaults that follow from other settings.
void derive_defaults(Scenario& scenario);

/// The format, the command, and each of its settings that has a value: a scenario that repeats this
/// one. So its paths are absolute, and a count that a double would round is text.
std::vector<report::UsedSetting> used_settings(const Scenario& scenario);

/// The files and folders that its settings name for reading.
std::vector<std::string> inputs_of(const Scenario& scenario);
/// All that a run writes.
std::vector<Output> outputs_of(const Scenario& scenario, const RunOptions& options);

/// The same from any folder.
std::string portable_path(const std::filesystem::path& path);

}  // namespace weft::cli
