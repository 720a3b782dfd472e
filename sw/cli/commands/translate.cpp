// `weft translate`

#include <fmt/format.h>

#include "sw/cli/commands.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/translate_files.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

std::vector<mmu::Request> load_requests(const formats::TextFile& file, Warnings& warnings) {
  std::vector<mmu::Request> requests;
  for (const formats::Access& access : formats::read_requests(file, warnings)) {
    requests.push_back({.address = access.address, .write = access.write});
  }
  return requests;
}

store::SparseMemory load_memory(const formats::TextFile& file, Warnings& warnings) {
  store::SparseMemory memory;
  for (const auto& [address, word] : formats::read_memory(file, warnings)) {
    memory.write_word(address, word);
  }
  return memory;
}

std::string translate(Scenario& scenario, const RunOptions& options) {
  const store::RackSettings& pod = scenario.run->pod;
  const experiments::TranslateSettings settings{
      .mmu = scenario.run->mmu,
      .bench = {pod.period(), pod.cycles(pod.table_read_latency)},
      .root = scenario.root,
      .mode = scenario.run->table_mode,
      .merge_size = scenario.merge_size};
  const std::vector<mmu::Request> requests =
      load_requests(options.inputs->text(scenario.requests), *options.warnings);
  const store::SparseMemory memory =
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

constexpr std::array kTranslateFlags{Flag{"REQUESTS", "", "requests", true},
                                     Flag{"--memory", "FILE", "tables.memory", true},
                                     Flag{"--root", "ADDRESS", "tables.root", true},
                                     Flag{"--mode", "MODE", "tables.mode", true},
                                     Flag{"--config", "NAME", "config"},
                                     Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kTranslateCommand{
    .flags = kTranslateFlags,
    .summary = "Send requests through one Link MMU that walks your page table.",
    .examples =
        "  weft translate examples/requests.csv --memory examples/memory.csv \\\n"
        "      --root 0x80000000 --mode sv39x4\n",
    .run = translate,
    .runs_on_a_board = true};

}  // namespace weft::cli
