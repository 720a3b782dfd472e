// Runs every command of the manual, a page at a time and in the page's order. stand_ins.sh has the
// programs that cannot run here, each with its reason.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "tests/cli/manual.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Where a command does not run as it is written.
struct Change {
  std::string_view from;
  std::string_view to;
};

constexpr auto kChanges = std::to_array<Change>({
    // All claims take minutes at the papers' sizes, so one stands for them.
    {"weft repro --full", "weft repro --full translation.share"},
    // This needs a build of its own. .ci/run makes one with other sizes, and runs it in lockstep.
    {"--config mine", "--config fpga"},
    // No test opens a real device. stand_ins.sh starts a simulated board at this link.
    {"/dev/ttyUSB0", "simulated.tty"},
    // Weft is not installed.
    {"/usr/share/weft/", ""},
    // What the reader fills in.
    {"weft COMMAND", "weft collective"},
    {"FOLDER/points/N.json", "sizes/points/0.json"},
});

std::string page_text(const std::string& page) { return contents(WEFT_SOURCE_DIR "/" + page); }

bool all_rtl_is_built() {
  return std::ranges::all_of(std::array{"tiny", "fpga", "paper", "board"}, [](const char* config) {
    return rtl_is_built(config) && nic_rtl_is_built(config) && ocs_rtl_is_built(config);
  });
}

/// A build may leave out RTL and MPI. One that has all the RTL must run every example of an engine.
bool is_left_out([[maybe_unused]] const Example& example, const Outcome& outcome) {
#ifndef WEFT_HAS_MPI
  if (example.command.starts_with("mpirun")) {
    return true;
  }
#endif
  return !all_rtl_is_built() && (outcome.err.find("this build has no RTL") != std::string::npos ||
                                 outcome.err.find("weft-board-sim") != std::string::npos);
}

std::string command_to_run(const Example& example) {
  std::string command = example.command;
  for (const auto& [from, to] : kChanges) {
    if (const std::size_t at = command.find(from); at != std::string::npos) {
      command.replace(at, from.size(), to);
    }
  }
  // A sentence that says `weft mlcc` names a command, and gives no run.
  const bool is_name = example.in_a_sentence && command.starts_with("weft ") &&
                       std::ranges::count(command, ' ') == 1 && !command.starts_with("weft -");
  return is_name ? command + " --help" : command;
}

/// A sentence may also name a flag, as in `weft collective --torus`.
bool lacks_only_a_value(const Example& example, const Outcome& outcome) {
  const std::string last = example.command.substr(example.command.rfind(' ') + 1);
  return example.in_a_sentence &&
         outcome.err == fmt::format("weft: {} takes exactly one value\n", last);
}

/// An example that fails on purpose shows its error, or has a comment that says so.
int status_shown(const Example& example) {
  if (example.command.ends_with("# ends with status 1")) {
    return 1;
  }
  return example.output.starts_with("weft: ") && !example.output.starts_with("weft: warning") ? 2
                                                                                              : 0;
}

class Commands : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    ASSERT_EQ(
        run("mkdir build && ln -s '" WEFT_BIN_DIR "' build && ln -s '" WEFT_SOURCE_DIR "/rtl' .")
            .status,
        0);
  }

  /// One for each example that fails, or does not print what is shown.
  [[nodiscard]] std::vector<std::string> faults_of(const std::string& markdown,
                                                   bool shows_excerpts = false) const {
    std::vector<std::string> faults;
    for (const Example& example : examples_in(markdown)) {
      write("../example.sh", fmt::format("source \"$CHECKOUT/tests/cli/stand_ins.sh\"\n{}\n",
                                         command_to_run(example)));
      const Outcome outcome =
          run("CHECKOUT='" WEFT_SOURCE_DIR "' BUILD='" WEFT_BIN_DIR "/..' CTEST='" WEFT_CTEST
              "' bash -e -o pipefail ../example.sh </dev/null");
      if (is_left_out(example, outcome) || lacks_only_a_value(example, outcome)) {
        continue;
      }
      const auto prints = [&](const std::string& text) {
        return shows_excerpts ? text.find(example.output) != std::string::npos
                              : text.starts_with(example.output);
      };
      if (outcome.status != status_shown(example) ||
          !(prints(outcome.out + outcome.err) || prints(outcome.err + outcome.out))) {
        faults.push_back(fmt::format("line {}: {}\ngave status {} and:\n{}{}", example.line,
                                     example.command, outcome.status, outcome.out, outcome.err));
      }
    }
    return faults;
  }
};

class DocsPage : public Commands, public testing::WithParamInterface<std::string> {};

TEST_P(DocsPage, ItsCommandsRunAndPrintWhatItShows) {
  for (const std::string& fault :
       faults_of(page_text(GetParam()), GetParam() == "docs/guide/tutorial.md")) {
    ADD_FAILURE() << GetParam() << ", " << fault;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, DocsPage, testing::ValuesIn(manual_pages()), [](const auto& page) {
  std::string name = std::filesystem::path(page.param).replace_extension();
  std::ranges::replace_if(
      name, [](char c) { return c == '-' || c == '/'; }, '_');
  return name;
});

class DocsCommands : public Commands {};

TEST_F(DocsCommands, TheHelpsExamplesRun) {
  const std::string block = "```\n" + run("weft --help").out;
  EXPECT_GE(examples_in(block).size(), 4);
  EXPECT_THAT(faults_of(block), IsEmpty());
}

TEST_F(DocsCommands, TheManualHasManyAndNeedsEachChange) {
  std::vector<std::string> commands;
  for (const std::string& page : manual_pages()) {
    for (const Example& example : examples_in(page_text(page))) {
      commands.push_back(example.command);
    }
  }
  EXPECT_GT(commands.size(), 150);
  for (const Change& change : kChanges) {
    EXPECT_THAT(commands, testing::Contains(HasSubstr(change.from)));
  }
}

TEST_F(DocsCommands, EachKindOfPlantedFaultIsFound) {
  for (const char* page : {
           "Try `weft colective`.",
           "Try `weft collective --toros`.",
           "Try `weft collective alltoall\n--gpus 0`.",
           "```\nweft run missing.toml\n```",
           "1. Then:\n   ```sh\n   weft collective alltoall \\\n     --sise 1KiB\n   ```",
           "```sh\nfor n in 0 2; do\n  weft collective alltoall --gpus $n | cat\ndone\n```",
           "```sh\nweft mlcc --jobs 0 && true\n```",
           "```sh\nweft --version  # ends with status 1\n```",
           "```sh\nwefft --version\n```",
           "```console\n$ weft --version\nweft 0.0.0\n```",
           "`./run tests`",
           "`./run formal --quik`",
           "`./run bench packet`",
           "`./run studies storms none-such`",
           "`./run build -DWEFT_MMU_CONFIG=mine.cfg`",
           "`cmake --instal build`",
           "`srun -n 2 weft sweep examples/allreduce.toml`",
           "`sbatch examples/missing.sbatch`",
       }) {
    EXPECT_THAT(faults_of(page), ElementsAre(HasSubstr("gave status"))) << page;
  }
}

}  // namespace
}  // namespace weft::cli
