#include "sw/cli/commands.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "sw/cli/ledger.hpp"
#include "sw/cli/settings.hpp"
#include "sw/experiments/translate.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

void check_board(Command command, const RunOptions& options) {
  if (options.engine != sysc::Engine::kFpga) {
    if (!options.device.empty()) {
      throw BadInput("--device requires --engine fpga");
    }
  } else if (!description_of(command).runs_on_a_board) {
    throw BadInput(
        "a board has one of each block; allowed with --engine fpga: translate, pace, ocs");
  } else if (options.device.empty()) {
    throw BadInput("--engine fpga requires --device, such as --device /dev/ttyUSB0");
  }
}

std::string run_command(Scenario& scenario, const RunOptions& options) {
  check_board(scenario.command, options);
  mmu::validate(scenario.run.peek().mmu);
  return description_of(scenario.command).run(scenario, options);
}

}  // namespace

const Description& description_of(Command command) {
  constexpr std::array kAll{&kTranslateCommand, &kCollectiveCommand, &kPaceCommand, &kMlccCommand,
                            &kOcsCommand,       &kCheckpointCommand, &kPodCommand,  &kReplayCommand,
                            &kTrainCommand,     &kDecodeCommand};
  static_assert(kAll.size() == kCommandNames.size());
  return *kAll.at(static_cast<std::size_t>(command));
}

std::vector<RunOption> options_of(Command command) {
  std::vector<RunOption> options;
  std::ranges::copy_if(run_options(), std::back_inserter(options), [&](const RunOption& option) {
    return option.flag != "--device" || description_of(command).runs_on_a_board;
  });
  return options;
}

bool names_a_file(const std::string& word, formats::Names names, const std::string& folder) {
  std::error_code ignored;
  return std::ranges::find(names, formats::folded(word)) == names.end() &&
         (word.find_first_of("./") != std::string::npos ||
          fs::exists(fs::path(folder) / word, ignored));
}

std::string run_scenario(Scenario scenario, RunOptions options) {
  Journal journal;
  if (options.wants_journal()) {
    options.journal = &journal;
  }
  Ledger ledger(scenario, options);
  return run_command(scenario, options);
}

Rehearsal rehearse(Scenario scenario, sysc::Engine engine) {
  if (engine == sysc::Engine::kFpga) {
    throw BadInput(
        "a board takes one run at a time; allowed here: --engine model, rtl or lockstep");
  }
  struct IsSetUp {};  // No handler of errors is to catch it.
  RunOptions options{.engine = engine, .progress = [](double) { throw IsSetUp(); }};
  Ledger ledger(scenario, options);
  try {
    run_command(scenario, options);
  } catch (const IsSetUp&) {  // NOLINT(bugprone-empty-catch): the usual end.
  }
  return {scenario, ledger.unread()};
}

}  // namespace weft::cli
