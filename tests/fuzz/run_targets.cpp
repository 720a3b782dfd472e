// The readers of what describes a run: scenarios, results, machines and sweep folders.
#include <array>

#include "sw/cli/scenario_file.hpp"
#include "sw/sweep/rows.hpp"
#include "tests/fuzz/targets.hpp"

namespace weft::fuzz {
namespace {

void scenario_or_result(Input bytes) {
  cli::ScenarioFile file = cli::read_scenario(saved("scenario.toml", bytes), formats::Inputs());
  // The input may not choose another file to be read.
  std::erase_if(file.assignments, [](const cli::Assignment& assignment) {
    return assignment.setting->binding.syntax.is_path(assignment.text);
  });
  cli::used_settings(cli::make_scenario(file.command, cli::overridden(file, {}, file.options)));
}

void machine_file(Input bytes) {
  const std::array given{
      cli::assignment_to(cli::Command::kTrain, "machine", saved("machine.toml", bytes))};
  cli::make_scenario(cli::Command::kTrain, given);
}

/// The input is the manifest of one folder, and the only point of another.
void sweep_folders(Input bytes) {
  const sweep::Grid grid(std::array<std::string, 1>{"size=1MiB"});
  const sweep::Identity identity{.grid = grid, .engine = "model"};
  may_refuse([&] { sweep::Folder(saved("old/sweep.json", bytes).parent_path(), identity); });

  static const sweep::Folder folder(saved("new/empty.part", "").parent_path(), identity);
  saved("new/points/0.json", bytes);
  may_refuse([&] { sweep::check_fidelity(grid, folder, "packet"); });
  const sweep::Rows rows(grid, folder, {});
  Warnings warnings;
  rows.warn(warnings);
  require(!rows.table("title").empty(), "a sweep has no table");
}

}  // namespace

Targets run_targets() {
  return {{"scenario", scenario_or_result}, {"machine", machine_file}, {"sweep", sweep_folders}};
}

}  // namespace weft::fuzz
