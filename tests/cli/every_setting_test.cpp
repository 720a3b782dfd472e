// Changes each setting of each command. That must change the result, or give a warning or a
// refusal, or the reason why not stands in scenes.cpp.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <iterator>
#include <regex>
#include <set>
#include <sstream>

#include "model/core/errors.hpp"
#include "sw/cli/arguments.hpp"
#include "sw/cli/settings.hpp"
#include "tests/cli/scenes.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;

Invocation parsed(const std::string& command, const Names& changes) {
  std::istringstream text(
      std::regex_replace(command, std::regex("examples/"), WEFT_SOURCE_DIR "/examples/"));
  Names words{"weft"};
  for (std::string word; text >> word;) {
    const std::size_t equals = word.find('=');
    const auto replaces = [&](const std::string& change) {
      return change.starts_with(word.substr(0, equals + 1));
    };
    if (equals == std::string::npos) {
      words.push_back(word);
    } else if (std::ranges::none_of(changes, replaces)) {
      words.insert(words.end(), {"--set", word});
    }
  }
  for (const std::string& change : changes) {
    words.insert(words.end(), {"--set", change});
  }
  return std::get<Invocation>(parse_arguments(words));
}

js::value run(const std::string& command, const Names& changes) {
  return js::parse(run_scenario(parsed(command, changes).scenario, {.json = true}));
}

/// Values near and far from the present one.
Names others(const Setting& setting, const std::string& name, const std::string& present) {
  if (Names chosen = chosen_values(name); !chosen.empty()) {
    return chosen;
  }
  Names values;
  std::smatch parts;
  if (std::regex_match(present, parts, std::regex(R"(([0-9.]+(?:e[-+]\d+)?)([A-Za-z%]*))"))) {
    const double number = std::stod(parts[1]);
    for (const double other : {number * 2, number / 2, number / 16, number * 16, number + 1, 1.0}) {
      values.push_back(fmt::format("{}{}", other, parts.str(2)));
    }
  } else {
    const std::regex word("[^, ]+");
    const std::string& allowed = setting.binding.allowed;
    values.assign(std::sregex_token_iterator(allowed.begin(), allowed.end(), word), {});
  }
  std::erase(values, present);
  return values;
}

enum class Effect : std::uint8_t { kNone, kChanges, kWarns, kUnread, kRefused };

class Trial {
 public:
  explicit Trial(const Scene& scene) : scene_(scene), plain_(run(scene.command, {})) {}

  Effect effect_of(const Setting& setting, const std::string& name) {
    const js::value* listed = plain_.at("settings").as_object().if_contains(name);
    const std::optional<report::Value> own =
        setting.binding_for("a").get(parsed(scene_.command, {}).scenario);
    const std::string present =
        own ? text_of(*own)
            : (listed == nullptr
                   ? ""
                   : std::regex_replace(js::serialize(*listed), std::regex("\""), ""));
    const Names values = others(setting, name, present);
    EXPECT_THAT(values, testing::Not(testing::IsEmpty())) << name << " needs a chosen value";
    Effect effect = Effect::kRefused;
    for (const std::string& value : values) {
      try {
        effect = effect_of(name, fmt::format("{}={}", name, value));
      } catch (const BadInput&) {
        continue;
      }
      if (effect != Effect::kNone) {
        break;
      }
    }
    return effect;
  }

  /// The run agrees with its rehearsal, and says nothing false.
  void expect_the_unread_change_nothing() const {
    const js::value all = run(scene_.command, unread_);
    EXPECT_EQ(all.at("result"), plain_.at("result"));
    const std::string warnings = js::serialize(all.at("run").at("warnings"));
    for (const std::string& change : unread_) {
      EXPECT_THAT(warnings, testing::HasSubstr('"' + change.substr(0, change.find('=')) + " is "));
    }
  }

 private:
  Effect effect_of(const std::string& name, const std::string& change) {
    const Scenario scenario = parsed(scene_.command, {change}).scenario;
    if (std::ranges::count(rehearse(scenario, sysc::Engine::kModel).unread, name) > 0) {
      unread_.push_back(change);
      try {
        rehearse(parsed(scene_.command, unread_).scenario, sysc::Engine::kModel);
      } catch (const BadInput&) {  // It does not go with the others.
        unread_.pop_back();
      }
      return Effect::kUnread;
    }
    const js::value changed = run(scene_.command, {change});
    if (changed.at("result") != plain_.at("result")) {
      return Effect::kChanges;
    }
    return changed.at("run").at("warnings") == plain_.at("run").at("warnings") ? Effect::kNone
                                                                               : Effect::kWarns;
  }

  const Scene& scene_;
  js::value plain_;
  Names unread_;
};

/// The settings whose change shows nowhere.
std::set<std::string> silent_in(const Scene& scene) {
  const Command command = parsed(scene.command, {}).scenario.command;
  const std::regex only(scene.only);
  Trial trial(scene);
  std::set<std::string> silent;
  for (const Setting& setting : settings()) {
    const std::string name = setting.name_for("a");
    if (!setting.serves(command) || !std::regex_match(name, only)) {
      continue;
    }
    const Effect effect = setting.binding.syntax.output ? Effect::kChanges  // It writes a file.
                                                        : trial.effect_of(setting, name);
    if (effect == Effect::kNone) {
      silent.insert(name);
    }
  }
  trial.expect_the_unread_change_nothing();
  return silent;
}

class EverySetting : public testing::TestWithParam<Scene> {};

TEST_P(EverySetting, ChangesTheResultOrWarnsOrHasAReason) {
  std::set<std::string> explained;
  for (const Reason& reason : GetParam().reasons) {
    explained.insert(reason.settings.begin(), reason.settings.end());
  }
  EXPECT_THAT(silent_in(GetParam()), testing::ContainerEq(explained));
}

INSTANTIATE_TEST_SUITE_P(Scenes, EverySetting, testing::ValuesIn(scenes()),
                         [](const auto& scene) { return scene.param.name; });

TEST(EverySettingScenes, CoverEachCommandWhole) {
  std::set<Command> covered;
  for (const Scene& scene : scenes()) {
    if (scene.only == ".*" || scene.only == kBeyondACollective) {
      covered.insert(parsed(scene.command, {}).scenario.command);
    }
  }
  EXPECT_EQ(covered.size(), kCommandNames.size());
}

// `job.jitter` is not tracked, and a job that never computes has no use for it.
TEST(EverySettingScenes, FindASettingThatIsReadInVain) {
  const Scene scene{"", "mlcc jobs=1 duty=1 iteration=20us iterations=2", {}, "job.jitter|jobs"};
  EXPECT_THAT(silent_in(scene), testing::ElementsAre("job.jitter"));
}

}  // namespace
}  // namespace weft::cli
