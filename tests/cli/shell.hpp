// Runs `weft` as a user does: from a shell, in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include <boost/json/value.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft::cli {

inline constexpr std::string_view kTranslateExample =
    "weft translate examples/requests.csv --memory examples/memory.csv --root 0x80000000 "
    "--mode sv39x4";

inline constexpr std::string_view kIdleGpus = "in no job";

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

std::string contents(const std::filesystem::path& path);

/// A folder of the outside data, or an empty path without `WEFT_TEST_DATA`.
std::filesystem::path test_data(std::string_view folder);

bool rtl_is_built(std::string_view config);
bool ocs_rtl_is_built(std::string_view config);
bool nic_rtl_is_built(std::string_view config);

/// The folder starts with a link to `examples`, and `weft` is on the path.
class Shell : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] Outcome run(std::string_view command) const;
  /// Adds `--json`, and throws unless the command succeeds in silence, or else with only warnings
  /// that hold `warning`.
  [[nodiscard]] boost::json::value run_json(std::string_view command,
                                            std::string_view warning = {}) const;
  /// Expects status 2, one line on standard error that holds `message`, and nothing else.
  void expect_refusal(std::string_view command, const std::string& message) const;
  /// Expects the same settings and result from a run that is given only the first run's settings:
  /// with `--set`, as JSON and as TOML.
  void expect_settings_repeat(std::string_view command) const;

  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const {
    return scratch_ / "home" / name;
  }
  void write(const std::string& name, std::string_view text) const;
  /// Copies an example with the first `from` replaced.
  void write_changed(const std::string& example, std::string_view from, std::string_view to) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// What is in the folder beside `examples`.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  std::filesystem::path scratch_;
};

}  // namespace weft::cli
