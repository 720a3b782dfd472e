#include "sw/cli/commands.hpp"

#include <algorithm>
#include <filesystem>

#include "sw/cli/checkpoint_command.hpp"
#include "sw/cli/cluster_command.hpp"
#include "sw/cli/collective_command.hpp"
#include "sw/cli/ledger.hpp"
#include "sw/cli/nic_commands.hpp"
#include "sw/cli/ocs_command.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/replay_command.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/experiments/translate.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/translate_files.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

std::vector<mmu::Request> load_requests(const formats::TextFile& file, Warnings& warnings) {
  std::vector<mmu::Request> requests;
  for (const formats::Access& access : formats::read_requests(file, warnings)) {
    requests.push_back({.address = access.address, .write = access.write});
  }
  return requests;
}

fabric::SparseMemory load_memory(const formats::TextFile& file, Warnings& warnings) {
  fabric::SparseMemory memory;
  for (const auto& [address, word] : formats::read_memory(file, warnings)) {
    memory.write_word(address, word);
  }
  return memory;
}

std::string translate(Scenario& scenario, const RunOptions& options) {
  const fabric::PodSettings& pod = scenario.run->pod;
  const experiments::TranslateSettings settings{
      .mmu = scenario.run->mmu,
      .bench = {pod.period(), pod.cycles(pod.table_read_latency)},
      .root = scenario.root,
      .mode = scenario.run->table_mode,
      .merge_size = scenario.merge_size};
  const std::vector<mmu::Request> requests =
      load_requests(options.inputs->text(scenario.requests), *options.warnings);
  const fabric::SparseMemory memory =
      load_memory(options.inputs->text(scenario.memory), *options.warnings);

  experiments::TranslateResult result;
  report::RunFacts facts =
      simulate(scenario, options, 1, [&](sysc::Simulator& simulator, const Progress& progress) {
        result = experiments::run_translate(requests, memory, settings, simulator, progress);
      });
  scenario.merge_size = result.merge_size;
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, result, facts); },
                  .table = [&] { return report::table(requests, result, facts); },
                  .page = [&](const Journal& journal) { return report::page(result, journal); }});
}

std::string run_command(Scenario& scenario, const RunOptions& options) {
  mmu::validate(scenario.run.peek().mmu);
  switch (scenario.command) {
    case Command::kTranslate:
      return translate(scenario, options);
    case Command::kCollective:
      return collective(scenario, options);
    case Command::kPace:
      return pace(scenario, options);
    case Command::kMlcc:
      return mlcc(scenario, options);
    case Command::kOcs:
      return schedule_circuits(scenario, options);
    case Command::kCheckpoint:
      return run_checkpoints(scenario, options);
    case Command::kPod:
      return whole_pod(scenario, options);
    case Command::kReplay:
      break;
  }
  return replay_traces(scenario, options);
}

}  // namespace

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
