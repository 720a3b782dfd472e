// `weft decode`

#include <fmt/format.h>

#include "sw/cli/commands.hpp"
#include "sw/cli/declared_settings.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/model_run.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/model_config.hpp"
#include "sw/report/model_report.hpp"

namespace weft::cli {
namespace {

std::string decode(Scenario& scenario, const RunOptions& options) {
  const workload::Transformer model =
      formats::read_model(scenario.model, *options.inputs, *options.warnings);
  const experiments::ModelRun run = model_run(model, scenario, options);
  experiments::DecodeResult result;
  report::RunFacts facts =
      simulate(scenario, options, most_blocks(scenario),
               [&](sysc::Simulator& simulator, const Progress& progress) {
                 result = experiments::run_decode(run, scenario.decode, simulator, progress);
               });
  warn_unless_it_fits(result.memory, result.capacity, "raise --tp or --ep, or lower --batch",
                      *options.warnings);
  const std::string title =
      fmt::format("Decoding with {} on {}", scenario.model, gpus_text(scenario));
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, result, facts); },
                  .table = [&] { return report::table(title, result, facts); },
                  .page = [&](const Journal&) { return report::page(result); }});
}

constexpr std::array kDecodeFlags{Flag{"MODEL", "", "model", true},
                                  Flag{"--gpus", "N", "gpus", true},
                                  Flag{"--batch", "B", "batch", true},
                                  Flag{"--tokens", "T", "tokens"},
                                  Flag{"--sequence", "S", "sequence"},
                                  Flag{"--tp", "N", "tp"},
                                  Flag{"--ep", "N", "ep"},
                                  Flag{"--precision", "NAME", "precision"},
                                  Flag{"--warm", "KIND", "warm.kind"},
                                  Flag{"--config", "NAME", "config"},
                                  Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kDecodeCommand{
    kDecodeFlags, "Time the tokens of a model, and what translation costs them.",
    "  weft decode deepseek-v3 --machine gb200-nvl72 --gpus 32 --ep 32 --batch 256 --tokens 4\n",
    decode, true};

void add_decode(SettingList& list) {
  static constexpr std::array kDecode{Command::kDecode};
  borrow(list, Command::kTrain, kDecode,
         {{"batch"}, {"sequence", "4096"}, {"tp"}, {"ep"}, {"precision"}});
  add_declared(list, field(&Scenario::decode), kDecode);
  borrow(list, Command::kCollective, kDecode, {{"warm."}});
}

}  // namespace weft::cli
