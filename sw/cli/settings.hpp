// The one list of settings. Flags, `--set`, help and the JSON `settings` all come from it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sw/cli/scenario.hpp"
#include "sw/report/report.hpp"

namespace weft::cli {

/// How a setting's text goes into a scenario, and comes back out.
struct Binding {
  /// The range, with its unit.
  std::string allowed;
  /// Throws `BadInput`, which calls the setting `what`.
  std::function<void(Scenario&, std::string_view what, std::string_view text)> set;
  /// Nothing if the scenario has no value for it.
  std::function<std::optional<report::Value>(const Scenario&)> get;
};

struct Setting {
  std::string name;
  std::span<const Command> commands;
  std::string_view description;
  Binding binding;
  /// For help, where the default is no one value.
  std::string_view default_note;
  /// Its default follows from other settings, so it applies after them.
  bool derived = false;

  [[nodiscard]] bool serves(Command command) const;
  [[nodiscard]] std::string default_text() const;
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
};

/// Splits KEY=VALUE.
Assignment parse_assignment(Command command, std::string_view text);

/// The order does not matter: `config` applies before the sizes that change it, and a setting that
/// gets two different values is `BadInput`.
Scenario make_scenario(Command command, std::span<const Assignment> assignments);

/// The command, and each of its settings that has a value.
std::vector<report::UsedSetting> used_settings(const Scenario& scenario);

}  // namespace weft::cli
