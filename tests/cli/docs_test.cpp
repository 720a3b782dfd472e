// Keeps the manual and `--help` true. docs_commands_test.cpp runs their examples.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include <fstream>
#include "sw/cli/settings.hpp"
#include "tests/cli/manual.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;

std::string manual() {
  std::string text;
  for (const std::string& page : manual_pages()) {
    text += contents(WEFT_SOURCE_DIR "/" + page) + '\n';
  }
  return text;
}

std::string settings_table(Command one, Command other) {
  std::string table =
      "| setting | command | default | allowed | meaning |\n|---|---|---|---|---|\n";
  for (const Setting& setting : settings()) {
    if ((setting.commands.front() == one || setting.commands.front() == other) &&
        !setting.borrowed && setting.commands.size() < kCommandNames.size()) {
      std::vector<std::string_view> commands;
      commands.reserve(setting.commands.size());
      for (const Command command : setting.commands) {
        commands.push_back(kCommandNames.at(static_cast<std::size_t>(command)));
      }
      table += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.name_for(),
                           fmt::join(commands, ", "), setting.default_text(),
                           setting.binding.allowed, setting.description);
    }
  }
  return table;
}

class Docs : public Shell {};

TEST_F(Docs, TheSettingsTableIsTheList) {
  if (mmu::named_configs().size() > 4 || nic::named_configs().size() > 4 ||
      ocs::named_configs().size() > 4) {
    GTEST_SKIP() << "this build added configurations";
  }
  using enum Command;
  const std::string path = WEFT_SOURCE_DIR "/docs/reference/settings.md";
  const std::string page = contents(path);
  std::string current;
  std::size_t at = 0;
  for (const auto& [one, other] : {std::pair(kTranslate, kCollective),
                                   {kPace, kMlcc},
                                   {kOcs, kOcs},
                                   {kCheckpoint, kCheckpoint},
                                   {kReplay, kReplay},
                                   {kTrain, kDecode},
                                   {kPod, kPod}}) {
    const std::size_t table = page.find("| setting |", at);
    current += page.substr(at, table - at) + settings_table(one, other);
    at = std::min(page.find("\n\n", table), page.size() - 1) + 1;
  }
  current += page.substr(at);
  if (std::getenv("WEFT_UPDATE_DOCS") != nullptr) {
    std::ofstream(path) << current;
  }
  EXPECT_TRUE(contents(path) == current) << "run this test with WEFT_UPDATE_DOCS=1";
}

TEST_F(Docs, TheManualNamesEveryFlagAndEveryKeyOfTheResult) {
  const std::string text = manual();
  std::istringstream names(
      run(fmt::format(
              "for c in {} sweep calibrate repro selftest; do weft $c --help; done | grep -o -e "
              "'--[a-z-]*'\n"
              "{{ {} --json; weft collective alltoall --json; "
              "weft collective allreduce --torus 3 --compare --json; "
              "weft pace examples/flows.csv --json; weft pod --set job.NAME.start=0s --json; "
              "weft checkpoint --compute 10 --write 2 --json; "
              "weft checkpoint --compute 10 --write 2 --cycles 1 --form packet --json; "
              "weft checkpoint --compute 10 --write 2 --plan --json; "
              "weft replay examples/trace --json; "
              "weft train examples/tiny_model.json --gpus 16 --batch 16 --sequence 64 --search "
              "--compare --json; "
              "weft decode examples/tiny_model.json --gpus 1 --batch 1 --json; "
              "weft checkpoint --compute 10 --write 2 --mtbf 99 --plan --json; "
              "weft mlcc --iterations 1 --compare --json; "
              "weft ocs examples/demand.csv --link-rate 1Gbps --compare --json; }} | "
              "grep -E -o '^ {{2,4}}\"[a-z_0-9.]+\":' | tr -d '\":'",
              fmt::join(kCommandNames, " "), kTranslateExample))
          .out);
  int count = 0;
  for (std::string name; names >> name; ++count) {
    EXPECT_TRUE(text.find('`' + name) != std::string::npos) << name;
  }
  EXPECT_GT(count, 200);
}

TEST_F(Docs, HelpAndVersionNeedNothingElse) {
  EXPECT_THAT(run("weft --version").out, testing::MatchesRegex("weft [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome help = run("weft translate --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("tables.merge_size"));
  EXPECT_THAT(help.out, testing::Not(HasSubstr("warm.lead")));
  EXPECT_EQ(run("weft help translate").out, help.out);
}

}  // namespace
}  // namespace weft::cli
