// The list of settings, and the means to build it.

#include <gmock/gmock.h>

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

using testing::ElementsAre;

/// TOML could hold neither as a table.
bool is_prefix(const std::string& value, const std::string& table) {
  return formats::folded(table).starts_with(formats::folded(value) + '.');
}

TEST(Settings, NoNameIsBothAValueAndATable) {
  ASSERT_TRUE(is_prefix("torus", "torus.shape"));
  for (std::size_t i = 0; i < kCommandNames.size(); ++i) {
    std::vector<std::string> names{"format", "command", "engine",   "json",       "waves",
                                   "result", "run",     "settings", "waves_block"};
    for (const Setting& setting : settings()) {
      if (setting.serves(static_cast<Command>(i))) {
        EXPECT_THAT(names, testing::Not(testing::Contains(setting.name))) << kCommandNames.at(i);
        names.push_back(setting.name);
      }
    }
    for (const std::string& value : names) {
      for (const std::string& table : names) {
        EXPECT_FALSE(is_prefix(value, table)) << value << " and " << table;
      }
    }
  }
}

TEST(Settings, AFamilyHasAValueForEachMember) {
  struct Job {
    unsigned gpus = 8;
  };
  std::map<std::string, Job> jobs;
  const Field<std::map<std::string, Job>> family{[&](Scenario&, Trail&) -> auto& {return jobs;
}
};  // namespace
const Setting setting{"job.*.gpus", kMlcc, "", each(family, count<unsigned>({1, 9}), &Job::gpus)};
Scenario scenario;
setting.binding_for("moe").set(scenario, "", "3");
setting.binding_for("Dense-1").set(scenario, "", "4");
EXPECT_THAT(setting.binding.members(scenario), ElementsAre("Dense-1", "moe"));
EXPECT_EQ(jobs.at("moe").gpus, 3);
EXPECT_EQ(setting.name_for("moe"), "job.moe.gpus");
EXPECT_EQ(setting.name_for(), "job.NAME.gpus");
EXPECT_EQ(setting.default_text(), "8");
}  // namespace weft::cli

TEST(Settings, ACommandBorrowsSettingsAndGroupsWithDefaultsOfItsOwn) {
  static constexpr std::array kOcs{Command::kOcs};
  SettingList list(settings().begin(), settings().end());
  const std::size_t before = list.size();
  borrow(list, Command::kMlcc, kOcs, {{"straggler."}, {"duty", "0.5"}});
  ASSERT_EQ(list.size(), before + 3);
  const Setting& duty = list.at(before);
  EXPECT_EQ(duty.own_default, "0.5");
  EXPECT_EQ(duty.default_note, "");
  EXPECT_TRUE(duty.serves(Command::kOcs));
  EXPECT_FALSE(duty.serves(Command::kMlcc));
  EXPECT_EQ(list.back().name, "straggler.delay");
}

}  // namespace
}  // namespace weft::cli
