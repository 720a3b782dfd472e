#include "tests/cli/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tb/mmu_rtl.hpp"
#include "tb/nic_rtl.hpp"
#include "tb/ocs_rtl.hpp"

namespace weft::cli {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

fs::path test_data(std::string_view folder) {
  const char* root = std::getenv("WEFT_TEST_DATA");
  return root == nullptr || *root == '\0' ? fs::path() : fs::absolute(root) / folder;
}

bool rtl_is_built(std::string_view config) {
  return tb::mmu_rtl_is_built(mmu::named_config(config));
}

bool nic_rtl_is_built(std::string_view config) {
  return tb::nic_rtl_is_built(nic::named_config(config));
}

bool ocs_rtl_is_built(std::string_view config) {
  return tb::ocs_rtl_is_built(ocs::named_config(config));
}

void Shell::SetUp() {
  std::string pattern = testing::TempDir() + "weft_XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  scratch_ = pattern;
  fs::create_directory(scratch_ / "home");
  fs::create_directory_symlink(WEFT_SOURCE_DIR "/examples", scratch_ / "home/examples");
}

void Shell::TearDown() { fs::remove_all(scratch_); }

Outcome Shell::run(std::string_view command) const {
  const std::string script =
      fmt::format("cd '{}/home' && PATH='{}':$PATH && {{\n{}\n}} >../out 2>../err",
                  scratch_.string(), WEFT_BIN_DIR, command);
  const int status =
      std::system(script.c_str());  // NOLINT(bugprone-command-processor): the shell is the point.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents(scratch_ / "out"),
          contents(scratch_ / "err")};
}

boost::json::value Shell::run_json(std::string_view command, std::string_view warning) const {
  const Outcome outcome = run(fmt::format("{} --json", command));
  bool is_as_expected = outcome.err.empty() == warning.empty();
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);) {
    is_as_expected = is_as_expected && line.find(warning) != std::string::npos;
  }
  if (outcome.status != 0 || !is_as_expected) {
    throw std::runtime_error(fmt::format("{}\ngave {}: {}", command, outcome.status, outcome.err));
  }
  return boost::json::parse(outcome.out);
}

void Shell::expect_refusal(std::string_view command, const std::string& message) const {
  SCOPED_TRACE(command);
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::StartsWith("weft: "));
  EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

void Shell::expect_settings_repeat(std::string_view command) const {
  const boost::json::value first = run_json(command);
  std::string again =
      fmt::format("weft {}", first.at("settings").at("command").as_string().c_str());
  std::string toml;
  for (const auto& [key, setting] : first.at("settings").as_object()) {
    toml += fmt::format("{} = {}\n", std::string(key), serialize(setting));
    again += key == "command" || key == "format"
                 ? ""
                 : fmt::format(" --set {}={}", std::string(key), serialize(setting));
  }
  write("../again.json", serialize(first));
  write("../again.toml", toml);
  for (const std::string& way : {again, std::string("cd .. && weft run again.json"),
                                 std::string("weft run ../again.toml")}) {
    const boost::json::value second = run_json(way);
    EXPECT_EQ(second.at("settings"), first.at("settings")) << way;
    EXPECT_EQ(second.at("result"), first.at("result")) << way;
  }
}

void Shell::write(const std::string& name, std::string_view text) const {
  std::ofstream(scratch_ / "home" / name) << text;
}

void Shell::write_changed(const std::string& example, std::string_view from,
                          std::string_view to) const {
  std::string text = read("examples/" + example);
  write(example, text.replace(text.find(from), from.size(), to));
}

std::string Shell::read(const std::string& name) const {
  return contents(scratch_ / "home" / name);
}

std::vector<std::string> Shell::files() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch_ / "home")) {
    names.push_back(entry.path().filename());
  }
  std::erase(names, "examples");
  return names;
}

}  // namespace weft::cli
