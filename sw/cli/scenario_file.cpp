#include "sw/cli/scenario_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <map>
#include <set>

#include "model/core/errors.hpp"
#include "sw/cli/bindings.hpp"
#include "sw/cli/help.hpp"
#include "sw/formats/entries.hpp"
#include "sw/formats/number.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using formats::Entry;
using formats::folded;

/// The keys that are not settings.
formats::Names own_keys() {
  static const auto kKeys = [] {
    std::vector<std::string_view> keys{"format", "command"};
    std::ranges::transform(run_options(), std::back_inserter(keys), &RunOption::key);
    return keys;
  }();
  return kKeys;
}

constexpr std::array<std::string_view, 1> kSkippedKeys{"result"};

/// Two settings that make one choice, so that a flag for either overrides both.
constexpr std::array<std::array<std::string_view, 2>, 2> kAlternatives{
    {{"form", "exact"}, {"matrix", "workload"}}};

bool take_prefix(Entry& entry, std::string_view prefix) {
  const bool has_it = entry.key.starts_with(prefix);
  entry.key.erase(0, has_it ? prefix.size() : 0);
  return has_it;
}

/// Of a whole result, its `settings` and its `format`. What its `run` says goes to `scenario`.
std::vector<Entry> read_entries(const formats::TextFile& file, ScenarioFile& scenario) {
  const std::size_t first = file.text().find_first_not_of(" \t\n");
  if (first == std::string_view::npos || file.text()[first] != '{') {
    return formats::read_toml(file);
  }
  std::vector<Entry> entries = formats::read_json(file, kSkippedKeys);
  scenario.is_result = std::ranges::any_of(
      entries, [](const Entry& entry) { return entry.key.starts_with("settings."); });
  if (!scenario.is_result) {
    return entries;
  }
  std::vector<Entry> kept;
  Repeated& repeated = scenario.options.repeated;
  for (Entry& entry : entries) {
    if (entry.key == "run.version") {
      repeated.version = entry.text;
    } else if (take_prefix(entry, "run.crc32.")) {
      repeated.checksums[entry.key] = entry.text;
    } else if (take_prefix(entry, "settings.") ||
               (entry.kind != Entry::Kind::kSkipped && !(entry.key + '.').starts_with("run."))) {
      kept.push_back(std::move(entry));
    }
  }
  return kept;
}

/// A pipe has no folder of its own.
std::string folder_of(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = path.parent_path();
  const bool is_stream = !fs::is_regular_file(path, ignored) || path == "/dev/stdin" ||
                         folder == "/dev/fd" || folder == "/proc/self/fd";
  return is_stream ? "" : folder.string();
}

void check_format(const Entry& entry) {
  const std::uint64_t format =
      formats::parse_count("format", entry.text, 1, std::numeric_limits<std::uint64_t>::max());
  if (format > kScenarioFormat) {
    throw BadInput(fmt::format("format is {}, so the file needs a newer weft; this one reads {}",
                               format, kScenarioFormat));
  }
}

/// Without its dashes, as a user might take it for a key.
const Flag* flag_named(Command command, std::string_view key) {
  const std::span<const Flag> all = flags(command);
  const auto flag =
      std::ranges::find(all, folded(key), [](const Flag& f) { return folded(f.name); });
  return flag == all.end() ? nullptr : &*flag;
}

bool has_setting(Command command, const std::function<bool(const std::string& name)>& matches) {
  return std::ranges::any_of(settings(), [&](const Setting& setting) {
    return setting.serves(command) && matches(folded(setting.name));
  });
}

/// Explains the two mistakes for which the nearest name is no help.
void check_unknown_key(Command command, const std::string& key) {
  const auto is_known = [&](const std::string& name) {
    return has_setting(command, [&](const std::string& known) { return known == folded(name); }) ||
           std::ranges::count(own_keys(), folded(name), folded) > 0;
  };
  if (const Flag* flag = flag_named(command, key)) {
    throw BadInput(fmt::format("there is no setting {} (did you mean '{}'?)", formats::shown(key),
                               flag->setting));
  }
  // A member's own settings may share their last name with one at the top.
  if (const std::string last = key.substr(key.rfind('.') + 1);
      std::ranges::count(key, '.') == 1 && is_known(last)) {
    throw BadInput(fmt::format("there is no setting {}; {} belongs above the first [table]",
                               formats::shown(key), formats::shown(last)));
  }
}

class Reader {
 public:
  Reader(const std::string& path, const formats::Inputs& inputs)
      : file_{.name = path},
        entries_(read_entries(inputs.text(path, formats::Punctuation::kKept), file_)),
        folder_(folder_of(path)) {}

  /// The format comes first, because another one may have other commands and keys.
  ScenarioFile read() && {
    require("format", fmt::format("format = {}", kScenarioFormat), check_format);
    require("command",
            fmt::format("command = \"NAME\", with one of {}", fmt::join(kCommandNames, ", ")),
            [&](const Entry& entry) {
              file_.command =
                  static_cast<Command>(formats::parse_choice("command", entry.text, kCommandNames));
            });
    for (const Entry& entry : entries_) {
      at_line_of(entry, [&](const Entry& each) { take(each); });
    }
    return std::move(file_);
  }

 private:
  using Step = std::function<void(const Entry&)>;

  [[nodiscard]] std::string where(const Entry& entry) const {
    return fmt::format("{}:{}", file_.name, entry.line);
  }

  void at_line_of(const Entry& entry, const Step& step) const {
    try {
      step(entry);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", where(entry), error.what()));
    }
  }

  void require(std::string_view key, std::string_view wanted, const Step& step) const {
    bool found = false;
    for (const Entry& entry : entries_) {
      if (folded(entry.key) == key) {
        at_line_of(entry, step);
        found = true;
      }
    }
    if (found) {
      return;
    }
    const auto near = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return formats::nearest_name(entry.key, {&key, 1}).has_value();
    });
    throw BadInput(
        near == entries_.end()
            ? fmt::format("{}: {} is missing; above its first [table], a scenario needs {}",
                          file_.name, key, wanted)
            : fmt::format("{}: found {}, but no {} (did you mean '{}'?)", where(*near),
                          formats::shown(near->key), key, key));
  }

  void take(const Entry& entry) {
    const auto own = std::ranges::find(own_keys(), folded(entry.key), folded);
    if (entry.kind == Entry::Kind::kEmptyTable) {
      check_empty_table(entry);
    } else if (own != own_keys().end()) {
      check_one_value(entry);
      take_own(*own, entry.text);
    } else {
      take_setting(entry);
    }
  }

  static void check_one_value(const Entry& entry) {
    if (entry.kind == Entry::Kind::kArray) {
      throw BadInput(
          fmt::format("{} is an array; allowed: one value", formats::trimmed(entry.key)));
    }
  }

  /// That of a family's member would make no member.
  void check_empty_table(const Entry& entry) const {
    const std::string prefix = folded(entry.key) + '.';
    if (!has_setting(file_.command,
                     [&](const std::string& name) { return name.starts_with(prefix); })) {
      throw BadInput(fmt::format("the table {} is empty; give it a setting, or leave it out",
                                 formats::shown(entry.key)));
    }
  }

  void take_own(std::string_view key, const std::string& text) {
    if (const std::string& first = own_.emplace(key, text).first->second; first != text) {
      throw BadInput(fmt::format("{} is given as {} and as {}; allowed: one value", key,
                                 formats::shown(first), formats::shown(text)));
    }
    for (const RunOption& option : run_options()) {
      if (option.key == key) {
        option.set(file_.options, key, text, folder_);
      }
    }
  }

  [[nodiscard]] Assignment assignment_of(const Entry& entry) const {
    try {
      return assignment_to(file_.command, entry.key, entry.text, own_keys());
    } catch (const BadInput&) {
      check_unknown_key(file_.command, entry.key);
      throw;
    }
  }

  void take_setting(const Entry& entry) {
    Assignment assignment = assignment_of(entry);
    assignment.where = where(entry);
    const Syntax& syntax = assignment.setting->binding.syntax;
    if (!syntax.list) {
      check_one_value(entry);
    }
    if (entry.text.find('\0') != std::string::npos) {
      formats::refuse(formats::trimmed(entry.key), entry.text, "text without a zero byte");
    }
    assignment.text = syntax.is_path(entry.text, folder_)
                          ? (fs::path(folder_) / entry.text).string()
                          : std::string(formats::trimmed(entry.text));
    file_.assignments.push_back(std::move(assignment));
  }

  ScenarioFile file_;
  std::vector<Entry> entries_;
  std::string folder_;
  std::map<std::string_view, std::string> own_;
};

bool make_one_choice(std::string_view name, std::string_view other) {
  return name == other || std::ranges::any_of(kAlternatives, [&](const auto& pair) {
           return std::ranges::is_permutation(pair, std::array{name, other});
         });
}

const Assignment* find_named(std::span<const Assignment> assignments, std::string_view name) {
  const auto found = std::ranges::find(assignments, name, &Assignment::name);
  return found == assignments.end() ? nullptr : &*found;
}

/// A result lists all that its configuration and its machine set, which would leave another nothing
/// to change.
void drop_what_follows(const Assignment* old, const Assignment& other, Command command,
                       std::vector<Assignment>& assignments) {
  const Scenario before = make_scenario(command, {old, old != nullptr ? 1U : 0U});
  const Scenario after = make_scenario(command, {&other, 1});
  std::erase_if(assignments, [&](const Assignment& assignment) {
    const Binding binding = assignment.setting->binding_for(assignment.member);
    return binding.get(before) != binding.get(after) && binding.get(before) == assignment.value();
  });
}

/// They must follow a flag, or another protocol would run with this one's marking.
void drop_derived_defaults(Command command, std::vector<Assignment>& assignments) {
  std::vector<Assignment> basic = assignments;
  std::erase_if(basic, [](const Assignment& assignment) { return assignment.setting->derived; });
  const Scenario defaults = make_scenario(command, basic);
  std::erase_if(assignments, [&](const Assignment& assignment) {
    return assignment.setting->derived &&
           assignment.setting->binding.get(defaults) == assignment.value();
  });
}

/// A misspelt name would otherwise add a job, and leave the intended one as it was.
void check_members(const ScenarioFile& file, std::span<const Assignment> changes) {
  std::set<std::string_view> known;
  for (const Assignment& assignment : file.assignments) {
    known.insert(assignment.member);
  }
  known.erase("");
  const std::vector<std::string_view> names(known.begin(), known.end());
  for (const Assignment& change : changes) {
    if (!known.empty() && !change.member.empty() && !known.contains(change.member)) {
      throw BadInput(fmt::format("{}: {} has no {}{}; allowed: {}, or add it to the file",
                                 change.what, file.name, formats::shown(change.member),
                                 formats::suggestion(change.member, names),
                                 fmt::join(names, ", ")));
    }
  }
}

/// The `settings` of a result do, and a file written by hand does not. A later release has more.
bool lists_nearly_all(Command command, std::span<const Assignment> assignments) {
  return 4 * assignments.size() >= 3 * used_settings(make_scenario(command, {})).size();
}

}  // namespace

ScenarioFile read_scenario(const std::string& path, const formats::Inputs& inputs) {
  ScenarioFile file = Reader(path, inputs).read();
  file.is_result = file.is_result || lists_nearly_all(file.command, file.assignments);
  return file;
}

std::vector<Assignment> overridden(const ScenarioFile& file, std::vector<Assignment> changes,
                                   RunOptions& options) {
  check_members(file, changes);
  std::vector<Assignment> standing = file.assignments;
  if (!changes.empty() && file.is_result) {
    drop_derived_defaults(file.command, standing);
  }
  for (const std::string_view name : {"config", "machine"}) {
    const Assignment* old = find_named(file.assignments, name);
    if (const Assignment* other = find_named(changes, name);
        other != nullptr && (old != nullptr || file.is_result)) {
      drop_what_follows(old, *other, file.command, standing);
    }
  }
  std::erase_if(standing, [&](const Assignment& assignment) {
    return (assignment.setting->binding.syntax.found_by_the_run &&
            (file.is_result || !changes.empty())) ||
           std::ranges::any_of(changes, [&](const Assignment& change) {
             return make_one_choice(change.name(), assignment.name());
           });
  });
  const std::size_t typed = changes.size();
  for (Assignment& assignment : standing) {
    if (file.is_result && assignment.setting->binding.syntax.output) {
      options.of_the_scenario.push_back(
          fmt::format("{}: repeating a result writes no file, so {} has no effect; give its flag",
                      assignment.where, assignment.name()));
    } else {
      changes.push_back(std::move(assignment));
    }
  }
  if (file.is_result || lists_nearly_all(file.command, changes)) {
    for (const Assignment& listed : std::span(changes).subspan(file.is_result ? typed : 0)) {
      options.repeated.settings.push_back(listed.name());
    }
  }
  return changes;
}

}  // namespace weft::cli
